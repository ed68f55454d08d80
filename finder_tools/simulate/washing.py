"""Simulated dishwashers, washing machines and dryers, old and new, for 230 V and 120 V."""

from dataclasses import dataclass

import numpy as np

from custom_components.appliance_finder.engine import MINUTE_S

from ..trace import Trace
from .sketch import Sketch, log_uniform


def dishwasher(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a dishwasher: it heats its wash and its last rinse, then dries."""
    sketch = Sketch(rng, start, rng.uniform(0, 2))
    about, american = sketch.about, volts < 200
    heater_w = rng.uniform(650, 1400) if american else rng.triangular(1100, 2050, 2700)
    pump_w = log_uniform(rng, 70, 450) if american else log_uniform(rng, 25, 160)
    drain_w = pump_w if american and rng.random() < 0.5 else rng.uniform(15, 60)
    prewashes = rng.choice([0, 1, 1, 1, 2, 2] if american else [0, 1, 1, 1])
    rinses = rng.choice([1, 1, 2])
    prewash_s, rinse_s = rng.uniform(2, 9 if american else 14, 2) * MINUTE_S
    wash_s = log_uniform(rng, *((2, 25) if american else (4, 70))) * MINUTE_S
    heat_s, last_heat_s = rng.uniform(7, 32 if american else 22, 2) * MINUTE_S
    # Some heat in stages, top the heat up during the wash, or warm a rinse.
    stages, top_ups = rng.choice([1, 1, 1, 2, 3]), rng.choice([0, 0, 0, 1, 2])
    warm_rinse_s = rng.uniform(60, 300) * (rng.random() < 0.25)
    heats_last = rng.random() < (0.85 if american else 0.97)
    dry_s = rng.uniform(10, 35) * MINUTE_S
    heated_dry = rng.random() < (0.55 if american else 0.1)
    dry_w = heater_w * min(rng.uniform(0.6, 1.4), 1)
    dry_pulse_s = rng.uniform(40, 240) * (not american or rng.random() < 0.3)
    fill_s, noise_w = rng.uniform(40, 130), pump_w * rng.uniform(0.01, 0.08)

    def circulate(duration_s: float, heat_w: float = 0.0) -> None:
        if duration_s:
            sketch.ramp(about(duration_s), pump_w + heat_w, pump_w + heat_w, noise_w + heat_w / 200)

    def change_water() -> None:
        sketch.hold(about(45), drain_w)
        sketch.hold(about(fill_s), 9)

    def use() -> None:
        heat_w, hotter = about(heater_w, 0.015), about(1, 0.15)
        for _ in range(prewashes):
            change_water()
            circulate(prewash_s)
        change_water()
        for _ in range(stages):
            circulate(150)
            circulate(heat_s * hotter / stages, heat_w)
        for _ in range(top_ups):
            circulate(wash_s / (top_ups + 1))
            circulate(100, heat_w)
        circulate(wash_s / (top_ups + 1))
        for _ in range(rinses):
            change_water()
            circulate(warm_rinse_s, heat_w)
            circulate(rinse_s)
        change_water()
        circulate(60)
        circulate(last_heat_s, heat_w * heats_last)
        circulate(120)
        sketch.hold(about(45), drain_w)
        if heated_dry:
            sketch.hold(about(90), 4)
            if dry_pulse_s:
                sketch.pulse(dry_s * (1 if american else 0.3), dry_pulse_s, dry_w, 90, 4)
            else:
                sketch.ramp(about(dry_s, 0.03), dry_w, dry_w, dry_w / 200)
        else:
            sketch.hold(about(dry_s, 0.03), 3)
            sketch.hold(about(35), drain_w)

    return sketch.used(days, rng.uniform(0.5, 1.1), (8, 13, 20, 21), use)


@dataclass(frozen=True, slots=True)
class _Drum:
    """A front loader's drum, which turns one way, rests, and turns back."""

    sketch: Sketch
    motor_w: float
    turn_s: float
    rest_s: float
    spin_w: float

    def tumble(self, duration_s: float, heater_w: float = 0.0, load: float = 1.0) -> None:
        sketch, end = self.sketch, self.sketch.time + duration_s
        while sketch.time < end:
            for _ in range(2):
                motor_w = sketch.about(self.motor_w * load, 0.15)
                sketch.hold(sketch.about(self.turn_s / 2, 0.03), heater_w + motor_w)
            sketch.hold(self.rest_s, heater_w + 6)

    def spin(self, duration_s: float, speed: float) -> None:
        sketch, top_w = self.sketch, self.sketch.about(self.spin_w * speed)
        sketch.hold(sketch.about(50), 35)
        sketch.ramp(sketch.about(70, 0.5), self.motor_w * 0.6, self.motor_w, self.motor_w / 5)
        sketch.ramp(duration_s * 0.3, top_w * 0.4, top_w * 0.8, top_w / 12)
        sketch.ramp(duration_s * 0.2, top_w * 0.7, top_w * 1.15, top_w / 15)
        sketch.ramp(duration_s * 0.5, top_w, top_w * 0.85, top_w / 40)
        sketch.hold(sketch.about(40), 30)


def washing_machine(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a washing machine. At 120 V it takes hot water from the tap, and may load on top."""
    sketch = Sketch(rng, start, rng.uniform(0, 3))
    about, american = sketch.about, volts < 200
    per_day, hours = rng.uniform(0.5, 1.1), (8, 10, 14, 18)
    if american and rng.random() < 0.5:
        return _top_loader(sketch, days, per_day, hours)
    drum = _Drum(
        sketch,
        motor_w=log_uniform(rng, 55, 300),
        turn_s=log_uniform(rng, 6, 40),
        rest_s=log_uniform(rng, 3, 16),
        spin_w=log_uniform(rng, 250, 750),
    )
    heater_w = 0.0 if american else rng.triangular(1500, 2000, 2500)
    usual_heat_s, usual_wash_s = log_uniform(rng, 6, 22) * 60, log_uniform(rng, 10, 70) * 60
    rinses, rinse_s = rng.integers(2, 5), rng.uniform(3, 9) * MINUTE_S
    top_ups, stages = rng.choice([0, 0, 1, 2, 4]), rng.choice([1, 1, 1, 2, 3])
    wetting_s, spin_s = rng.uniform(1, 10) * MINUTE_S, rng.uniform(4, 11) * MINUTE_S
    gentle_heating = rng.choice([1.0, 1.0, 0.4])

    def use() -> None:
        heat_w, load = about(heater_w, 0.015), about(1, 0.12)
        heat_s = about(usual_heat_s * rng.choice([0.5, 1, 1, 1, 1.8]))
        wash_s = about(usual_wash_s * rng.choice([0.5, 1, 1, 1]))
        sketch.hold(about(25), 30)
        sketch.hold(about(70), 10)
        for stage in range(stages):
            drum.tumble(about(90 if stage else wetting_s), load=load)
            drum.tumble(heat_s / stages, heat_w, load * gentle_heating)
        for _ in range(top_ups):
            drum.tumble(about(wash_s / (top_ups + 1), 0.2), load=load)
            drum.tumble(about(70, 0.4), heat_w, load)
        drum.tumble(wash_s / (top_ups + 1), load=load)
        for _ in range(rinses):
            drum.spin(about(110, 0.2), 0.65)
            sketch.hold(about(70), 10)
            drum.tumble(about(rinse_s), load=load)
        drum.spin(about(spin_s), 1.0)
        drum.tumble(about(45, 0.3), load=0.6)

    return sketch.used(days, per_day, hours, use)


def _top_loader(sketch: Sketch, days: int, per_day: float, hours: tuple[int, ...]) -> Trace:
    rng, about = sketch.rng, sketch.about
    agitate_w, spin_w = rng.uniform(330, 680), rng.uniform(400, 700)
    fill_s, wash_s = rng.uniform(150, 330), rng.uniform(7, 16) * MINUTE_S

    def use() -> None:
        load = about(1, 0.06)
        for agitate_s, spin_s in ((wash_s, 150), (wash_s / 3.5, 360)):
            sketch.hold(about(fill_s), 12)
            sketch.ramp(about(agitate_s), agitate_w * load, agitate_w * load * 0.95, agitate_w / 25)
            sketch.hold(about(8), 6)
            sketch.ramp(about(110), spin_w * 0.8, spin_w * 0.7, 8)
            sketch.ramp(about(50), spin_w * 1.3, spin_w, 15)
            sketch.ramp(about(spin_s), spin_w * 0.9, spin_w * 0.8, 6)

    return sketch.used(days, per_day, hours, use)


def dryer(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a tumble dryer with a heater (on both legs at 120 V) or with a heat pump."""
    sketch = Sketch(rng, start, rng.uniform(0, 1.5))
    about, american = sketch.about, volts < 200
    motor_w = rng.uniform(200, 330) if american else rng.uniform(110, 270)
    heat_pump = not american and rng.random() < 0.35
    heater_w = rng.uniform(4200, 5500) if american else rng.uniform(1600, 2700)
    compressor_w = rng.uniform(350, 750)
    usual_s = MINUTE_S * (rng.uniform(80, 160) if heat_pump else rng.uniform(35, 95))
    # The heater stays on while the load is wet, and then its thermostat cycles it.
    wet_part, on_s, off_s = rng.uniform(0.1, 0.85), rng.uniform(60, 300), rng.uniform(40, 180)
    low_heat = rng.choice([0, 0, 0.45])
    reverse_s = rng.uniform(100, 600) if not american and rng.random() < 0.6 else np.inf
    cool_s, guard_every_s = rng.uniform(3, 10) * MINUTE_S, rng.uniform(2, 10) * MINUTE_S
    guarded = rng.random() < 0.5

    def turn(duration_s: float, from_w: float, to_w: float) -> None:
        levels = motor_w + np.linspace(from_w, to_w, int(duration_s / reverse_s) + 2)
        for index in range(len(levels) - 1):
            if index:
                sketch.hold(about(6), 5)
                sketch.hold(about(12), motor_w + from_w * heat_pump)
            part_s = duration_s / (len(levels) - 1)
            sketch.ramp(part_s, levels[index], levels[index + 1], 4 + from_w / 200)

    def use() -> None:
        duration_s, heat_w = about(usual_s, 0.2), about(heater_w, 0.015)
        end = sketch.time + duration_s
        turn(about(20), 0, 0)
        if heat_pump:
            turn(duration_s * 0.3, compressor_w * 0.55, compressor_w)
            turn(duration_s * 0.7, compressor_w, about(compressor_w, 0.06))
        else:
            turn(duration_s * wet_part, heat_w, heat_w * 0.985)
            while sketch.time < end:
                turn(about(off_s), heat_w * low_heat, heat_w * low_heat)
                turn(about(on_s) * (0.5 + (end - sketch.time) / duration_s), heat_w, heat_w)
        turn(cool_s, 0, 0)
        if guarded:
            sketch.hold(guard_every_s, 3)
            sketch.pulse(rng.uniform(5, 50) * MINUTE_S, 15, motor_w, guard_every_s, 3)

    return sketch.used(days, rng.uniform(0.4, 0.8), (11, 16, 20), use)


def two_coil_dryer(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Return a dryer whose thermostat drops one of two coils, and that ends on the other alone."""
    sketch = Sketch(rng, start, rng.uniform(0, 1.5))
    about, motor_w = sketch.about, rng.uniform(130, 330)
    both_w = rng.uniform(4200, 5600) if volts < 200 else rng.uniform(1800, 2800)
    low, period_s = rng.uniform(0.28, 0.62), log_uniform(rng, 70, 400)
    wet_s, cycling_s = log_uniform(rng, 4, 35) * MINUTE_S, rng.uniform(8, 35) * MINUTE_S
    low_s, cool_s = rng.uniform(0, 25) * MINUTE_S, rng.uniform(2, 9) * MINUTE_S

    def turn(duration_s: float, heat_w: float) -> None:
        sketch.ramp(duration_s, motor_w + heat_w, motor_w + heat_w * 0.99, 4 + heat_w / 200)

    def use() -> None:
        heat_w, load = about(both_w, 0.015), about(1, 0.35)
        turn(about(wet_s * load, 0.3), heat_w)
        for duty in np.linspace(0.7, 0.25, int(cycling_s * load / period_s) + 1):
            turn(about(period_s * (1 - duty)), heat_w * low)
            turn(about(period_s * duty), heat_w)
        turn(about(low_s + 30, 0.4), heat_w * low)
        turn(cool_s, 0)

    return sketch.used(days, rng.uniform(0.4, 1), (11, 16, 20), use)
