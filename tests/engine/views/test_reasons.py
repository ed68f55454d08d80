"""The evidence that the panel gives for a kind."""

import pytest

from custom_components.appliance_finder.engine import Engine, Home, NamePlug, Role, Run, Sensor
from custom_components.appliance_finder.engine.plugs.profile import Habits
from custom_components.appliance_finder.engine.views.reasons import mains_reasons, plug_reasons
from custom_components.appliance_finder.engine.views.usage import describe_usage


@pytest.mark.parametrize(
    ("kind", "reasons"),
    [
        ("dryer", [("plug_name", "Dryer plug"), ("runs_after", "washing_machine")]),
        ("audio", [("usual_room", "Living room"), ("runs_with", "tv")]),
        ("kettle", []),
    ],
)
def test_a_plugs_surroundings_count_only_for_the_kinds_that_they_suit(models, kind, reasons):
    others = [Sensor(it, Role.PLUG, it) for it in ("washing_machine", "tv", "unnamed")]
    engine = Engine(Home((Sensor("plug", Role.PLUG, "Dryer plug", "Living room"), *others)), models)
    for other in others[:2]:
        engine.command(NamePlug(other.id, other.id))
    engine._state.recogniser.profile("plug").habits = Habits(
        runs_with=("tv", "unnamed"), runs_after=("washing_machine",), named_for="dryer"
    )

    found = [(it.why, it.name) for it in plug_reasons(engine._loads, "plug", kind)]

    assert found == [("plug_power", ""), *reasons]


@pytest.mark.parametrize(
    ("load", "seconds", "reasons"),
    [
        ("mains:kettle", 150, ["mains_shape"]),
        ("mains:1772409600", 150, ["mains_steps", "usual_block"]),
        ("mains:1772409600", 15_000, ["mains_steps"]),
    ],
)
def test_a_load_in_the_mains_says_how_it_was_found(models, load, seconds, reasons):
    loads = Engine(Home((Sensor("mains", Role.MAINS),)), models)._loads
    usage = describe_usage([Run(0, seconds, 2.2 * seconds / 3600)], loads.home.time_zone)

    assert [it.why for it in mains_reasons(loads, load, "kettle", usage)] == reasons
