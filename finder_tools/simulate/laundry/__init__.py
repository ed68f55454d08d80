"""Very varied washers, dishwashers and dryers, each with several programmes, on any sort of plug.

The model of when a run is over learns from these. It is scored on the machines in `odd.py`.
"""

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


def varied_machine(kind: str, seed: int, start: float, count: int) -> tuple[Trace, list[MarkedRun]]:
    """Return what a plug reports while a machine makes that many runs."""
    rng = np.random.default_rng([seed, *kind.encode()])
    sketch = Sketch(rng, start, rng.choice([0, rng.uniform(0, 2.5), rng.exponential(3)]))
    machine = MACHINES[kind](sketch)
    programmes = machine.programmes()
    liking = rng.dirichlet(np.full(len(programmes), 1.5))
    # After a run it stays as it was, or lights a display or its drum, until it is switched off.
    levels_w = machine.awake_w, machine.draw(1, 14), machine.draw(14, 30)
    lit_w = rng.choice(levels_w, p=(0.5, 0.38, 0.12))
    lit_s, runs = machine.minutes(0.5, 180, 0.75), []
    sketch.rest(HOUR_S)
    for name in rng.choice(list(programmes), count, p=liking).tolist():
        begun, machine.phases = sketch.time, []
        runs.append(MarkedRun(begun, *programmes[name](), sketch.time, name, tuple(machine.phases)))
        sketch.hold(sketch.about(lit_s, 0.5), max(lit_w, sketch.standby_w))
        sketch.rest(rng.uniform(2.5, 5) * HOUR_S)
    sketch.rest(1)
    return _reported(sketch.trace(start, sketch.time), machine), runs


def _reported(true: Trace, machine: Machine) -> Trace:
    """Return the power as a plug gives it: polled or averaged, and rounded."""
    step_s = machine.draw(1.5, 20) if machine.chance(0.75) else machine.draw(20, 65)
    trace = true.polled(step_s)
    if machine.chance(0.25):
        trace = Trace(trace.times, true.means(true.times[0] - step_s, step_s, len(trace.times)))
    unit_w = machine.rng.choice([0.1, 0.1, 1, 2.1])
    return Trace(trace.times, np.round(trace.values / unit_w) * unit_w).changes()
