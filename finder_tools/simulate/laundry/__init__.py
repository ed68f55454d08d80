"""Very varied washers, dishwashers and dryers, each with several programmes, on any sort of plug.

The model of when a run is over learns from these. It is scored on the machines in `odd.py`.
"""

from bisect import bisect_left

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S

from ...trace import Trace
from ..sketch import Sketch
from .dishwashers import Dishwasher
from .dryers import Dryer
from .machine import Machine, MarkedRun
from .washers import Washer

MACHINES: dict[str, type[Washer | Dishwasher | Dryer]] = {
    "washing_machine": Washer,
    "dishwasher": Dishwasher,
    "dryer": Dryer,
}
_STOPPED_SHARE = 0.007


def varied_machine(kind: str, seed: int, start: float, count: int) -> tuple[Trace, list[MarkedRun]]:
    """Return what a plug reports while a machine makes that many runs."""
    rng = np.random.default_rng([seed, *kind.encode()])
    sketch = Sketch(rng, start, rng.choice([0, rng.uniform(0, 2.5), rng.exponential(3)]))
    machine = MACHINES[kind](sketch)
    programmes = machine.programmes()
    liking = rng.dirichlet(np.full(len(programmes), 0.8))
    # After a run it stays as it was, or lights a display or its drum, until it is switched off.
    levels_w = machine.awake_w, machine.draw(1, 10), machine.draw(10, 30)
    lit_w = rng.choice(levels_w, p=(0.45, 0.35, 0.2))
    lit_s, runs = machine.minutes(0.5, 180, 0.75), []
    sketch.rest(HOUR_S)
    for name in rng.choice(list(programmes), count, p=liking).tolist():
        begun, machine.phases = sketch.time, []
        run = MarkedRun(begun, *programmes[name](), sketch.time, name, tuple(machine.phases))
        runs.append(_stopped(run, machine) if machine.chance(_STOPPED_SHARE) else run)
        sketch.hold(sketch.about(lit_s, 0.5), max(lit_w, sketch.standby_w))
        sketch.rest(rng.uniform(2.5, 5) * HOUR_S)
    true = sketch.trace(start, sketch.time)
    # A plug goes on reading after the last change.
    true = Trace(np.append(true.times, sketch.time), np.append(true.values, true.values[-1]))
    return _reported(true, machine), runs


def _stopped(run: MarkedRun, machine: Machine) -> MarkedRun:
    """Let somebody switch the machine off on the way. What is left is of no programme."""
    sketch = machine.sketch
    sketch.time = end = run.start + (run.work_end - run.start) * machine.draw(0.04, 0.9)
    kept = bisect_left(sketch.times, end)
    del sketch.times[kept:], sketch.values[kept:]
    return MarkedRun(run.start, end, end, end)


def _reported(true: Trace, machine: Machine) -> Trace:
    """Return the power as a plug gives it: polled or averaged, noisy and rounded."""
    step_s = machine.draw(1.5, 20) if machine.chance(0.65) else machine.rng.uniform(20, 65)
    trace = true.polled(step_s)
    if machine.chance(0.5 if step_s > 20 else 0.2):
        trace = Trace(trace.times, true.means(true.times[0] - step_s, step_s, len(trace.times)))
    if noise_w := machine.maybe(0.4, 0.1, 1):
        # It wanders slowly, so that an idle plug does not report at every step.
        drift = ((trace.times - trace.times[0]) // 40).astype(int)
        wander_w = machine.rng.normal(0, noise_w, drift[-1] + 1)[drift]
        trace = Trace(trace.times, (trace.values + wander_w).clip(0))
    unit_w = machine.rng.choice([0.1, 0.1, 1, 2.1])
    return Trace(trace.times, np.round(trace.values / unit_w) * unit_w).changes()
