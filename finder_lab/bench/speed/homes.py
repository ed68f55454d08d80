"""Homes of any size, put together from the recordings."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, Floats, Home, Role, Sensor, StateEntity
from finder_tools.trace import Trace

from ...recordings import house, plug_recordings

START = 1772409600.0
_SEED = 7
_SWITCHINGS_A_DAY = 6
# One light in this many is large enough to show in the mains.
_SEEN_LIGHTS, _LIGHT_W = 10, 30.0


def _looped(trace: Trace, times: Floats) -> Floats:
    """Return a recording's values at any times, by repeating its whole days."""
    first = np.ceil(trace.times[0] / DAY_S) * DAY_S
    period_s = max((trace.times[-1] - first) // DAY_S, 1) * DAY_S
    return np.nan_to_num(trace.at(first + times % period_s))


def _light(number: int, start: float, span_s: float) -> Trace:
    rng = np.random.default_rng(number)
    after_s = rng.uniform(0, span_s, rng.poisson(_SWITCHINGS_A_DAY * span_s / DAY_S))
    return Trace(start + np.append(0, np.sort(after_s)), np.resize([0.0, 1.0], len(after_s) + 1))


def built_home(
    data: Path,
    start: float,
    span_s: float,
    *,
    plugs: int,
    phases: int,
    plug_s: float,
    mains_s: float,
    lights: int = 0,
) -> tuple[Home, dict[str, Trace]]:
    """Return a home in which every reading differs from the last, which is the dearest case."""
    recordings = plug_recordings(data)
    order = cycle(np.random.default_rng(_SEED).permutation(len(recordings)))
    loads = [recordings[next(order)].trace() for _ in range(plugs)]
    background = house(data, "gjw")["mains"]

    states = {f"light.lamp_{it}": _light(it, start, span_s) for it in range(lights)}

    def sensor(
        every_s: float, offset: float, parts: list[Trace], lit: Sequence[Trace] = ()
    ) -> Trace:
        times = np.arange(start + offset * every_s, start + span_s, every_s, dtype=np.float64)
        power_w = sum(_looped(part, times) for part in parts) + np.arange(len(times)) % 2 / 10
        return Trace(times, (power_w + _LIGHT_W * sum(it.at(times) for it in lit)).round(1))

    traces = {
        f"sensor.plug_{number}_power": sensor(plug_s, number / plugs, [load])
        for number, load in enumerate(loads)
    }
    sensors = [Sensor(entity_id, Role.PLUG) for entity_id in traces]
    for phase in range(phases):
        sensors.append(Sensor(f"sensor.meter_l{phase + 1}_power", Role.MAINS))
        parts = [*loads[phase::phases], *([] if phase else [background])]
        lit = list(states.values())[::_SEEN_LIGHTS][phase::phases]
        traces[sensors[-1].id] = sensor(mains_s, phase / phases, parts, lit)
    entities = tuple(StateEntity(it, "light", it.partition(".")[2], "Hall") for it in states)
    return Home(tuple(sensors), states=entities), traces | states
