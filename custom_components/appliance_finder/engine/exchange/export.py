"""Gathers all that the user has taught. The facts must have been copied out of the caches."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..facts import Appliance, MainsLoad
from ..grouping import finished_runs
from ..loads import Loads
from ..mains.catalogue import Catalogue, kind_load
from ..mains.examples import LEARNT_BINS
from ..mains.signal.series import BINS_PER_DAY
from ..mains.signal.stretch import Signal
from ..state import State, is_plug_load
from ..states.load import LIGHTS
from ..units import BIN_S
from .contents import (
    ExampleDay,
    Export,
    ExportedAppliance,
    ExportedLoad,
    Ignored,
    Label,
    LentDay,
    NamedProgramme,
    Surroundings,
    as_whole,
)


def export(
    loads: Loads, labels: Mapping[str, Label], ignored: Mapping[str, str], here: Surroundings
) -> Export:
    """Return the appliances that have a label, and the suggestions that have these titles."""
    state = loads.state
    appliances = tuple(
        _appliance(loads, it, labels[key]) for key, it in state.appliances.items() if key in labels
    )
    unwanted = (Ignored(it, _load(loads, key)) for key, it in ignored.items())
    whole = Export(
        appliances,
        tuple(it for it in unwanted if _can_be_found(it.load) and not state.owner(it.load.id)),
        dict(state.has),
        lent_days=_lent_days(state),
    )
    # Nothing is said of the rest of the home.
    used = {it for own in appliances for it in (own.lights_of, own.label.area, own.label.door)}
    for load in whole.loads():
        used |= {load.plug, *((*load.state.entities, load.state.estimate) if load.state else ())}
    entities = {key: it for key, it in here.entities.items() if key in used}
    areas = {key: it for key, it in here.areas.items() if key in used}
    return replace(whole, surroundings=Surroundings(entities, areas))


def _can_be_found(load: ExportedLoad) -> bool:
    return bool(load.plug or load.state or load.id == LIGHTS) or (
        load.mains is not None and not is_plug_load(load.id)
    )


def _appliance(loads: Loads, appliance: Appliance, label: Label) -> ExportedAppliance:
    names, runs = appliance.all_origins(), finished_runs(loads, appliance)
    own = (
        replace(_load(loads, load), origins=tuple(key for key, it in names.items() if it == load))
        for load in appliance.loads
    )
    programmes = (
        NamedProgramme(it.name, it.example or next(reversed(it.latest(runs)), None))
        for it in appliance.programmes.known
        if it.name
    )
    return ExportedAppliance(
        appliance.kind, label, tuple(own), tuple(programmes), appliance.lights_of
    )


def _load(loads: Loads, load: str) -> ExportedLoad:
    state = loads.state
    if own := state.state_loads.get(load):
        return ExportedLoad(load, state=replace(own, since=0.0, plugged=()))
    found, mains = loads.plug(load), state.mains_loads.get(load)
    plug = found[0] if found and found[0] not in state.absent else None
    if mains is None and not is_plug_load(load) and state.owner(load):
        # It has outlived a lost store, with nothing to be known by.
        slot = Catalogue().loads.get(load)
        load, mains = (load, MainsLoad(slot.kind)) if slot else (kind_load(load), MainsLoad())
    taught = state.taught[load].days if load in state.taught else ()
    curves = ((start, state.evidence.curve(its, start)) for its, start in taught)
    days = (ExampleDay.of(start, it) for start, it in curves if it)
    return ExportedLoad(
        load,
        plug=plug,
        ruled_out=tuple(state.recogniser.profile(plug).ruled_out) if plug else (),
        days=tuple(it for it in days if it.is_sound),
        # What it seems to be is for the other installation's models to say.
        mains=mains and replace(mains, verdict=None),
    )


def _lent_days(state: State) -> tuple[LentDay, ...]:
    """Return the days from which the lent loads are learnt."""
    signal, days = Signal(state.evidence), dict[int, dict[str, tuple[int, ...]]]()
    for load in state.lent:
        last = signal.last_lent(load, int(state.now // BIN_S) + 1)
        for first in range((last - LEARNT_BINS) // BINS_PER_DAY * BINS_PER_DAY, last, BINS_PER_DAY):
            if np.isfinite(lent_w := signal.lent_w(load, first, first + BINS_PER_DAY)).any():
                days.setdefault(first, {})[load] = as_whole(lent_w)
    return tuple(
        LentDay(first * BIN_S, as_whole(signal.mains_w(first, first + BINS_PER_DAY)), lent_w)
        for first, lent_w in sorted(days.items())
    )
