"""Simulated washers and dishwashers with odd programmes, to score when runs are said to end.

Nothing is trained on them. Each machine has its own parts and timings, and repeats its programmes
with the differences that load and water make.
"""

from collections.abc import Callable, Sequence

import numpy as np

from custom_components.appliance_finder.engine import HOUR_S, MINUTE_S

from ..trace import Trace
from .laundry.machine import MarkedRun, Play
from .sketch import Sketch, log_uniform


class _Machine:
    """What washers and dishwashers share: a display, a valve, a drain pump and a heater."""

    def __init__(self, sketch: Sketch) -> None:
        rng = sketch.rng
        self.sketch, self.rng, self.about = sketch, rng, sketch.about
        self.awake_w = sketch.standby_w + rng.uniform(1, 4)
        self.valve_w, self.fill_s = rng.uniform(4, 9), rng.uniform(40, 130)
        self.drain_w, self.drain_s = log_uniform(rng, 15, 45), rng.uniform(25, 70)
        self.heater_w = rng.uniform(1500, 2300)

    def minutes(self, low: float, high: float) -> float:
        return self.rng.uniform(low, high) * MINUTE_S

    def steady(self, duration_s: float, power_w: float) -> None:
        self.sketch.ramp(duration_s, power_w, power_w, min(0.03 * power_w, 8))

    def fill(self) -> None:
        self.sketch.hold(self.about(self.fill_s), self.awake_w + self.valve_w)

    def drain(self) -> None:
        self.steady(self.about(self.drain_s), self.about(self.drain_w, 0.04))


class _Washer(_Machine):
    def __init__(self, sketch: Sketch) -> None:
        super().__init__(sketch)
        rng = self.rng
        self.motor_w, self.spin_w = log_uniform(rng, 45, 220), log_uniform(rng, 250, 650)
        self.turn_s, self.rest_s = rng.uniform(8, 30), rng.uniform(4, 14)
        self.rinse_count, self.rinse_s = rng.integers(2, 4), self.minutes(3, 8)

    def turn(self, duration_s: float, on_s: float, off_s: float, beside_w: float = 0.0) -> None:
        end = self.sketch.time + duration_s
        while self.sketch.time < end:
            self.sketch.hold(self.about(off_s, 0.03), self.awake_w + beside_w)
            self.sketch.hold(self.about(on_s, 0.03), self.about(self.motor_w) + beside_w)

    def tumble(self, duration_s: float, beside_w: float = 0.0) -> None:
        self.turn(self.about(duration_s), self.turn_s, self.rest_s, beside_w)

    def spin(self, duration_s: float, speed: float) -> None:
        top_w = self.about(self.spin_w * speed)
        self.drain()
        self.tumble(45, self.drain_w)
        self.sketch.ramp(duration_s / 2, top_w / 2, top_w, top_w / 15)
        self.sketch.ramp(duration_s / 2, top_w, top_w * 0.85, top_w / 40)
        self.steady(30, self.drain_w)

    def wash(self, heat_s: float, wash_s: float, spin_s: float) -> None:
        self.fill()
        self.tumble(150)
        self.tumble(heat_s, self.heater_w)
        self.tumble(wash_s)
        for _ in range(self.rinse_count):
            self.spin(self.about(90), 0.6)
            self.fill()
            self.tumble(self.rinse_s)
        self.spin(self.about(spin_s), 1)


class _Dishwasher(_Machine):
    def __init__(self, sketch: Sketch, pump_w: float) -> None:
        super().__init__(sketch)
        self.pump_w = pump_w
        self.heat_s, self.last_heat_s = self.minutes(7, 18), self.minutes(7, 16)

    def bath(self, heat_s: float, circulate_s: float) -> None:
        self.fill()
        self.steady(self.about(90), self.pump_w)
        if heat_s:
            self.steady(self.about(heat_s), self.pump_w + self.heater_w)
        self.steady(self.about(circulate_s, 0.03), self.about(self.pump_w, 0.04))
        self.drain()

    def wash(self, wash_s: float, dry_s: float) -> float:
        """Wash, rinse cold, rinse hot and dry. Return when the last rinse had drained."""
        self.bath(self.heat_s, wash_s)
        self.bath(0, 4 * MINUTE_S)
        self.bath(self.last_heat_s, MINUTE_S)
        work_end = self.sketch.time
        if dry_s:
            self.sketch.hold(self.about(dry_s, 0.02), self.awake_w)
            self.drain()
        return work_end


def _wool(sketch: Sketch) -> Play:
    """Rock the drum now and then in cold or lukewarm water, and spin gently."""
    washer = _Washer(sketch)
    rock_s, rest_s = sketch.rng.uniform(2, 8), sketch.rng.uniform(25, 110)
    heat_s = washer.minutes(2, 5) * (sketch.rng.random() < 0.4)
    wash_s, spin_s, speed = (
        washer.minutes(12, 25),
        washer.minutes(2, 5),
        sketch.rng.uniform(0.3, 0.7),
    )

    def run() -> tuple[float, float]:
        washer.fill()
        washer.turn(3 * MINUTE_S, rock_s, rest_s)
        washer.turn(sketch.about(heat_s), rock_s, rest_s, washer.heater_w)
        washer.turn(sketch.about(wash_s, 0.03), rock_s, rest_s)
        for _ in range(washer.rinse_count):
            washer.drain()
            washer.fill()
            washer.turn(washer.rinse_s, rock_s, rest_s)
        washer.spin(sketch.about(spin_s), speed)
        return sketch.time, sketch.time

    return run


def _quick(sketch: Sketch) -> Play:
    """Wash for a quarter to half an hour in all, with little or no heating."""
    washer = _Washer(sketch)
    washer.rinse_count, washer.rinse_s = sketch.rng.integers(1, 3), washer.minutes(1.5, 3)
    heat_s = washer.minutes(1, 5) * (sketch.rng.random() < 0.7)
    wash_s, spin_s = washer.minutes(2, 7), washer.minutes(2, 5)

    def run() -> tuple[float, float]:
        washer.wash(heat_s, wash_s, spin_s)
        return sketch.time, sketch.time

    return run


def _crease_guard(sketch: Sketch) -> Play:
    """Wash as usual, then turn the drum now and then until somebody opens the door."""
    washer = _Washer(sketch)
    heat_s, wash_s, spin_s = washer.minutes(6, 20), washer.minutes(15, 50), washer.minutes(4, 10)
    on_s, off_s = sketch.rng.uniform(5, 25), log_uniform(sketch.rng, 45, 400)
    longest_s = washer.minutes(30, 120)

    def run() -> tuple[float, float]:
        washer.wash(heat_s, wash_s, spin_s)
        end = sketch.time
        washer.turn(min(longest_s, washer.minutes(5, 200)), on_s, off_s)
        return end, end

    return run


def _wash_and_dry(sketch: Sketch) -> Play:
    """Wash, loosen the load, dry it with a heater or a heat pump, and cool it."""
    washer, rng = _Washer(sketch), sketch.rng
    heat_s, wash_s, spin_s = washer.minutes(6, 20), washer.minutes(15, 50), washer.minutes(4, 10)
    pause_s, dry_s, cool_s = washer.minutes(0.2, 4), washer.minutes(45, 150), washer.minutes(4, 12)
    heat_pump, fan_w = rng.random() < 0.3, rng.uniform(30, 90)
    dry_w = rng.uniform(350, 650) if heat_pump else rng.uniform(900, 1500)
    on_s, off_s = washer.minutes(2, 10), washer.minutes(0.5, 3) * (not heat_pump)

    def run() -> tuple[float, float]:
        washer.wash(heat_s, wash_s, spin_s)
        washer.tumble(MINUTE_S)
        sketch.hold(sketch.about(pause_s), washer.awake_w)
        dry = sketch.time + sketch.about(dry_s, 0.2)
        while sketch.time < dry:
            washer.tumble(on_s, fan_w + dry_w)
            washer.tumble(off_s, fan_w)
        washer.tumble(cool_s, fan_w)
        washer.drain()
        return sketch.time, sketch.time

    return run


def _eco(sketch: Sketch) -> Play:
    """Circulate for an hour or two on a slow pump, and perhaps dry in silence."""
    machine = _Dishwasher(sketch, log_uniform(sketch.rng, 14, 45))
    prewash_s, wash_s = machine.minutes(5, 25), machine.minutes(50, 130)
    dry_s = machine.minutes(15, 50) * (sketch.rng.random() < 0.6)

    def run() -> tuple[float, float]:
        machine.drain()
        machine.bath(0, prewash_s)
        return machine.wash(wash_s, dry_s), sketch.time

    return run


def _pre_rinse(sketch: Sketch) -> Play:
    """Rinse cold, let the dishes soak for a time that varies, and then wash."""
    machine = _Dishwasher(sketch, log_uniform(sketch.rng, 30, 120))
    rinse_s, soak_s, wash_s = (
        machine.minutes(5, 18),
        machine.minutes(8, 35),
        machine.minutes(10, 45),
    )
    dry_s = machine.minutes(15, 35) * (sketch.rng.random() < 0.4)

    def run() -> tuple[float, float]:
        machine.drain()
        machine.bath(0, rinse_s)
        sketch.hold(sketch.about(soak_s, 0.2), machine.awake_w)
        return machine.wash(wash_s, dry_s), sketch.time

    return run


# Each programme's kind of appliance, and how to make a machine that runs it.
ODD_PROGRAMMES: dict[str, tuple[str, Callable[[Sketch], Play]]] = {
    "wool": ("washing_machine", _wool),
    "eco": ("dishwasher", _eco),
    "quick": ("washing_machine", _quick),
    "pre-rinse": ("dishwasher", _pre_rinse),
    "crease guard": ("washing_machine", _crease_guard),
    "wash-and-dry": ("washing_machine", _wash_and_dry),
}


def odd_machine(
    programmes: Sequence[str], seed: int, start: float, count: int
) -> tuple[Trace, list[MarkedRun]]:
    """Return what a plug reads every 2 to 15 s while a machine makes that many runs."""
    rng = np.random.default_rng([seed, *"".join(programmes).encode()])
    sketch, runs, plays = Sketch(rng, start, rng.uniform(0, 2)), [], {}
    parts = rng.bit_generator.state
    for name in programmes:
        # Each programme draws the same parts.
        rng.bit_generator.state = parts
        plays[name] = ODD_PROGRAMMES[name][1](sketch)
    # Its display may stay lit for a while after the end.
    lit_w, lit_s = sketch.standby_w + rng.uniform(0, 6), log_uniform(rng, 60, 2 * HOUR_S)
    sketch.rest(HOUR_S)
    for name in np.random.default_rng(seed).choice(programmes, count).tolist():
        begun = sketch.time
        runs.append(MarkedRun(begun, *plays[name](), sketch.time, name))
        sketch.hold(lit_s, lit_w)
        sketch.rest(rng.uniform(3, 20) * HOUR_S)
    sketch.rest(1)
    return sketch.trace(start, sketch.time).polled(log_uniform(rng, 2, 15)).changes(), runs
