"""What the user is told about a plug that they have said nothing about."""

import json
from dataclasses import replace
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from custom_components.appliance_finder.engine import Home, Role, Sensor, encode
from custom_components.appliance_finder.engine.plugs.context import named_kinds
from custom_components.appliance_finder.engine.plugs.profile import day_around
from finder_lab.recordings import plug_recordings
from finder_tools.simulate.odd import odd_machine
from finder_tools.simulate.oddities import bread_maker, kept_warm, motor, water_cooler
from finder_tools.simulate.small_parts import added
from finder_tools.simulate.variants import (
    any_printer_3d,
    boiler_coffee,
    filter_coffee,
    flask_coffee,
)
from finder_tools.trace import Trace


def daily(home, days, *pairs):
    """The same hours and watts on each day."""
    return home.steps((0, 0), *((24 * day + h, w) for day in range(days) for h, w in pairs))


def test_a_kettle_is_suggested_within_an_hour_of_its_first_boil(house):
    home = house("plug")
    home.live(8 / 24, plug=home.steps((0, 0), (7, 2800), (7.04, 0)))
    (card,) = home.cards()
    assert (card.kind, card.verdict.sure) == ("kettle", True)


def test_a_washer_is_suggested_after_its_first_wash_and_not_during_it(house):
    home = house("plug")
    washer = home.appliance("washing_machine")
    working = washer.times[washer.values > 20]
    ends = working[np.argmax(np.diff(working) > 3600)]
    home.live((ends - home.now) / 86400, plug=washer)
    assert not home.cards()
    home.live(1.5 / 24, plug=washer)
    assert [card.kind for card in home.cards()] == ["washing_machine"]


@pytest.mark.parametrize("every_s", [5, 60])
@pytest.mark.parametrize(
    "kind",
    ["fridge", "dishwasher", "dryer", "air_fryer", "ebike_charger", "dehumidifier", "laptop"],
)
def test_simulated_appliances_are_named_however_often_they_report(house, kind, every_s):
    home, days = house("plug"), 14 if kind == "ebike_charger" else 6
    home.live(days, plug=home.appliance(kind, days=days).polled(every_s).changes())
    assert [card.kind for card in home.cards()] == [kind]


@pytest.mark.parametrize(
    "name", ["eco1-fridge", "redd1-fridge", "redd1-microwave", "eco1-coffee_machine"]
)
def test_real_appliances_that_the_models_never_saw_are_named(house, data, name):
    (recording,) = (each for each in plug_recordings(data) if each.appliance == name)
    assert not recording.may_ship
    home, trace = house("plug"), recording.trace()
    shift_s = home.start - trace.times[0] // 86400 * 86400
    home.live(5, plug=Trace(trace.times + shift_s, trace.values))
    assert [card.kind for card in home.cards()] == [recording.kind]


@pytest.mark.parametrize("power_w", [0, 0.4, 3, np.nan])
def test_a_plug_that_is_off_for_a_week_gets_no_suggestion_whatever_its_name(house, power_w):
    home = house(Sensor("plug", Role.PLUG, "Washing machine", "Laundry"))
    home.live(8, plug=home.steps((0, power_w)))
    verdict = home.verdict("plug")
    assert (home.cards(), verdict.sure, len(verdict.candidates)) == ([], False, 3)


@pytest.mark.parametrize(
    "kinds",
    [
        ("tv", "game_console", "lamp"),
        ("desktop", "audio", "lamp"),
        ("kettle", "toaster", "microwave"),
    ],
)
def test_a_power_strip_with_three_things_is_not_sure(house, kinds):
    home = house("strip")
    parts = [home.appliance(kind, seed, days=7) for seed, kind in enumerate(kinds)]
    home.live(7, strip=added(parts))
    (card,) = home.cards()
    assert not card.verdict.sure


def five_of(house, make):
    """The verdicts on five appliances after three days."""
    home = house(*"abcde")
    rng = np.random.default_rng(0)
    home.live(3, **{plug: make(rng, home.start, 3).polled(10).changes() for plug in "abcde"})
    return [home.verdict(plug) for plug in "abcde"]


def test_at_most_a_tenth_of_appliances_of_no_known_kind_get_a_sure_name(house):
    makers = (water_cooler, kept_warm, bread_maker, motor)
    verdicts = [verdict for make in makers for verdict in five_of(house, make)]
    assert sum(verdict.sure for verdict in verdicts) <= len(verdicts) / 10


@pytest.mark.parametrize(
    ("make", "kinds"),
    [
        (filter_coffee, {"coffee_machine"}),
        (boiler_coffee, {"coffee_machine"}),
        (any_printer_3d, {"printer_3d"}),
    ],
)
def test_coffee_machines_are_no_irons_or_toasters_and_3d_printers_no_washers(house, make, kinds):
    sure = {it.candidates[0].kind for it in five_of(house, make) if it.sure}
    assert sure and sure <= kinds


def test_a_coffee_machine_that_only_fills_a_flask_is_no_sure_kettle(house):
    verdicts = five_of(house, flask_coffee)
    assert {it.candidates[0].kind for it in verdicts if it.sure} <= {"coffee_machine"}
    assert all("coffee_machine" in [each.kind for each in it.candidates] for it in verdicts)


@pytest.mark.parametrize("seed", range(3))
def test_an_eco_dishwasher_is_no_washing_machine(house, seed):
    home = house("plug")
    home.live(3, plug=odd_machine(["eco"], seed, home.start, 3)[0])
    assert [card.kind for card in home.cards()] == ["dishwasher"]


def test_an_unclear_load_waits_for_a_few_days_of_use(house):
    home = house("plug")
    flat = daily(home, 6, (14, 42), (17, 0))
    home.live(1, plug=flat)
    assert not home.cards()
    home.live(4, plug=flat)
    assert len(home.cards()) == 1


def test_the_area_changes_the_ranking(house):
    def ranking(area, power_w):
        home = house(Sensor("plug", Role.PLUG, area=area))
        home.live(1, plug=daily(home, 1, (7.5, power_w), (7.52, 0), (7.525, power_w), (7.55, 0)))
        return [it.kind for it in home.verdict("plug").candidates]

    def rank(kinds):
        return [*kinds, "hair_dryer"].index("hair_dryer")

    gains = [rank(ranking("Küche", w)) - rank(ranking("Bathroom", w)) for w in (1100, 1400, 2100)]
    assert min(gains) >= 0 and max(gains) > 0


def test_a_name_settles_an_unclear_load_but_does_not_overrule_a_clear_one(house):
    home = house(Sensor("a", Role.PLUG, "Verstärker"), Sensor("b", Role.PLUG, "Verstärker"))
    home.live(3, a=daily(home, 3, (14, 42), (17, 0)), b=home.appliance("kettle"))
    assert [home.verdict(plug).candidates[0].kind for plug in "ab"] == ["audio", "kettle"]
    assert home.habits("b").named_for == "audio"


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("Dishwasher power", ["dishwasher"]),
        ("hair_dryer_plug", ["hair_dryer"]),
        ("Steckdose Wäschetrockner", ["dryer"]),
        ("Prise lave-linge", ["washing_machine"]),
        ("FRIGORIFICO", ["fridge"]),
        ("TV2", ["tv"]),
        ("3D-Drucker", ["printer_3d"]),
        ("Стиральная машина", ["washing_machine"]),
        ("厨房冰箱功率", ["fridge"]),
        ("Environment sensor", []),
        ("Plug four AC power", []),
        ("Power monitor", []),
        ("Smart plug energy monitoring", []),
        ("", []),
    ],
)
def test_kinds_are_found_in_names(models, name, kinds):
    assert named_kinds(name, models.table) == kinds


def test_the_table_refers_only_to_its_own_kinds_and_rooms(models):
    table = models.table
    for kind in table.kinds.values():
        assert {*kind.follows, *kind.accompanies} <= set(table.kinds)
        assert set(kind.rooms) <= set(table.rooms)
    for model in (models.plug_forest, models.plug_network):
        assert set(model["kinds"]) == set(table.kinds) - {"unknown"}


def test_a_load_that_is_on_with_a_computer_is_likelier_its_monitor(house):
    together, alone = house("computer", "screen"), house("computer", "screen")
    computer = together.appliance("desktop")
    screen = Trace(computer.times, np.where(computer.values > 20, 42.0, 0.0)).changes()
    together.live(7, computer=computer, screen=screen)
    alone.live(7, screen=screen)
    assert together.habits("screen").runs_with == ("computer",)
    assert together.chance("screen", "monitor") > alone.chance("screen", "monitor")


def test_habits_tell_a_sequence_from_a_load_that_is_always_around(house):
    home = house("first", "second", "fridge")
    first, second = daily(home, 6, (9, 500), (11, 0)), daily(home, 6, (11.3, 800), (12.5, 0))
    home.live(6, first=first, second=second, fridge=home.appliance("fridge"))
    assert (home.habits("second").runs_after, home.habits("second").runs_with) == (("first",), ())
    assert home.habits("first").runs_after == ()


def test_the_rooms_that_an_appliance_was_used_in_are_kept_in_order(house):
    home = house(Sensor("plug", Role.PLUG, area="Hall"))
    use = daily(home, 4, (10, 900), (10.2, 0))
    home.live(2, plug=use)
    home.engine.configure(Home((Sensor("plug", Role.PLUG, area="Bedroom"),)))
    home.live(2, plug=use)
    assert home.habits("plug").rooms == ("Hall", "Bedroom")


@pytest.mark.parametrize(
    ("role", "value"), [(Role.REACTIVE, -900), (Role.APPARENT, 1400), (Role.POWER_FACTOR, 0.82)]
)
def test_a_poor_power_factor_rules_out_a_heating_element(house, role, value):
    home = house("plain", "plug", Sensor("phase", role, parent="plug"))
    burst = daily(home, 3, (7.5, 1100), (7.55, 0))
    home.live(3, plain=burst, plug=burst, phase=daily(home, 3, (7.501, value), (7.551, 0)))
    assert home.verdict("plain").candidates[0].kind in ("kettle", "toaster")
    assert home.verdict("plug").candidates[0].kind not in ("kettle", "toaster")


def test_without_a_forest_nothing_is_suggested(house, models):
    home = house("plug", models=replace(models, plug_forest={}))
    home.live(5, plug=home.appliance("kettle"))
    assert (home.cards(), len(home.verdict("plug").candidates)) == ([], 3)


def test_without_the_network_the_forest_still_names_a_plug(house, models):
    home = house("plug", models=replace(models, plug_network={}))
    home.live(5, plug=home.appliance("kettle"))
    assert [card.kind for card in home.cards()] == ["kettle"]


@pytest.mark.parametrize("kind", ["fridge", "desktop"])
def test_what_is_stored_for_a_plug_stops_growing(house, kind):
    home, sizes = house("plug"), []
    for _ in range(2):
        home.live(14, plug=home.appliance(kind))
        sizes.append(len(json.dumps(encode(home.engine._state.recogniser), separators=(",", ":"))))
    assert max(sizes) < 20_000


def test_a_day_follows_the_clocks_when_they_change():
    noon_before_the_change = 1_774_699_200
    start, end = day_around(noon_before_the_change, ZoneInfo("Europe/Berlin"))
    assert (start, end - start) == (noon_before_the_change - 9 * 3600, 23 * 3600)
