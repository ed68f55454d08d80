"""Further sorts of the kinds that go on plugs, which the plug models train on too.

A kind that is simulated too narrowly loses its unusual members to whichever kind is next to them.
"""

from functools import partial

from numpy.random import Generator

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S

from ..trace import Trace
from . import cooling
from .laundry import MACHINES
from .sketch import Sketch, log_uniform
from .small_parts import (
    ANY_TIME_H,
    DAYTIME_H,
    MEALS_H,
    MORNING_H,
    ROUND_THE_CLOCK_H,
    Maker,
    Steps,
    draw_element_w,
    draw_standby_w,
    lay_out,
    pulses,
    ramp,
    wander,
)


def filter_coffee(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A boiler that stutters as it runs dry, over a flask, a pulsed plate or a plate of its own."""
    heat_w, brew_s = draw_element_w(rng, 600, 1500, volts), log_uniform(rng, 200, 650)
    keeps = rng.choice(["flask", "pulsed", "plate"], p=[0.3, 0.55, 0.15])
    warm_s, plate_w = log_uniform(rng, 300, 7200), rng.uniform(35, 90)
    top_up_s, stutters = log_uniform(rng, 6, 45), rng.random() < 0.5
    rest_s = top_up_s * rng.uniform(5, 20)

    def use() -> Steps:
        steps = ramp(brew_s * rng.lognormal(0, 0.25), heat_w, heat_w * 0.985, 3)
        if stutters:
            steps += pulses(rng, rng.uniform(20, 200), (top_up_s, heat_w), (rest_s / 4, 0))
        if keeps == "plate":
            steps.append((warm_s * rng.lognormal(0, 0.4), plate_w))
        elif keeps == "pulsed":
            steps += pulses(rng, warm_s * rng.lognormal(0, 0.5), (top_up_s, heat_w), (rest_s, 0))
        return steps

    return lay_out(rng, start, days, use, rng.uniform(0.9, 3), MORNING_H, draw_standby_w(rng, 1.5))


def flask_coffee(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A filter machine that fills a flask and switches off: a plain element, as a kettle is."""
    heat_w, litres = draw_element_w(rng, 1050, 1600, volts), rng.uniform(0.4, 1.25)

    def use() -> Steps:
        return ramp(4e5 * litres * rng.lognormal(0, 0.2) / heat_w, heat_w, heat_w * 0.985, 3)

    return lay_out(rng, start, days, use, rng.uniform(0.9, 3), MORNING_H, draw_standby_w(rng, 1.5))


def boiler_coffee(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A pad or espresso machine, whose boiler reheats after each cup and while it waits."""
    heat_w, pump_w = draw_element_w(rng, 850, 1900, volts), rng.uniform(15, 55)
    warm_up_s, cup_s = log_uniform(rng, 45, 330), rng.uniform(20, 70)
    waits_s, top_up_s = log_uniform(rng, 20, 6000), log_uniform(rng, 3, 35)
    rest = (top_up_s * log_uniform(rng, 5, 40), rng.choice([0, rng.uniform(0.5, 4)]))

    def use() -> Steps:
        steps = [(warm_up_s * rng.uniform(0.6, 1.1), heat_w)]
        for _ in range(rng.integers(1, 4)):
            steps += [(log_uniform(rng, 3, 120), rest[1]), (rng.uniform(1, 10), pump_w)]
            steps += [(cup_s * 0.6, heat_w + pump_w), (cup_s * rng.uniform(0.1, 0.8), heat_w)]
        waiting_s = waits_s * rng.lognormal(0, 0.5)
        return steps + (pulses(rng, waiting_s, (top_up_s, heat_w), rest) if waiting_s > 90 else [])

    return lay_out(rng, start, days, use, rng.uniform(1, 5), MORNING_H, draw_standby_w(rng, 2))


def slow_dishwasher(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A modern one, whose small pump circulates for hours and may take turns between its arms."""
    heater_w = rng.uniform(700, 1200) if volts < 200 else rng.triangular(1000, 2000, 2400)
    pump_w, drain_w, idle_w = log_uniform(rng, 12, 70), rng.uniform(12, 45), rng.uniform(1, 5)
    other_arm, arm_s = rng.choice([1, rng.uniform(0.5, 0.9)]), log_uniform(rng, 30, 300)
    wash_s, ripple = log_uniform(rng, 20, 150) * MINUTE_S, log_uniform(rng, 0.02, 0.12)
    heat_s, last_heat_s, prewash_s, rinse_s = rng.uniform(4, 19, 4) * MINUTE_S
    dry = (rng.uniform(5, 70) * MINUTE_S, rng.choice([idle_w, idle_w, rng.uniform(6, 25)]))
    prewashes = rng.random() < 0.7

    def circulate(duration_s: float) -> Steps:
        turns = int(duration_s * rng.lognormal(0, 0.1) / arm_s) + 1
        levels_w = (pump_w * (other_arm if turn % 2 else 1) for turn in range(turns))
        return [step for level_w in levels_w for step in wander(rng, arm_s, level_w, ripple, 20)]

    def bath(*parts: Steps) -> Steps:
        fill = [(rng.uniform(50, 120), idle_w + 4)]
        return [*fill, *(step for part in parts for step in part), (rng.uniform(25, 60), drain_w)]

    def heat(duration_s: float) -> Steps:
        return wander(rng, duration_s * rng.lognormal(0, 0.12), heater_w + pump_w, 0.004, 20)

    def use() -> Steps:
        steps = [(30, drain_w), *(bath(circulate(prewash_s)) if prewashes else [])]
        steps += bath(circulate(rng.uniform(0, 200)), heat(heat_s), circulate(wash_s))
        steps += bath(circulate(rinse_s)) + bath(heat(last_heat_s), circulate(150))
        return [*steps, dry, (rng.uniform(1, 40), drain_w)]

    hours = (8.0, 13.0, 20.0, 21.0)
    return lay_out(rng, start, days, use, rng.uniform(0.6, 1.1), hours, draw_standby_w(rng, 2))


def inverter_washer(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A modern one, whose motor needs little until it spins. Some washes are cold, or only rock."""
    motor_w, spin_w, idle_w = log_uniform(rng, 25, 130), log_uniform(rng, 180, 600), 5.0
    heater_w = 0.0 if volts < 200 else rng.uniform(1600, 2300)
    turn_s, wash_s = log_uniform(rng, 5, 35), log_uniform(rng, 12, 130) * MINUTE_S
    rest_s, rinse_s = log_uniform(rng, 3, 40), rng.uniform(4, 14) * MINUTE_S
    cold_share = rng.choice([0, 0.1, 0.1, 0.6])

    def tumble(duration_s: float, heat_w: float = 0.0) -> Steps:
        steps = pulses(rng, duration_s, (turn_s, motor_w), (rest_s, idle_w))
        return [(length_s, heat_w + w * rng.lognormal(0, 0.15)) for length_s, w in steps]

    def spin(duration_s: float, top_w: float) -> Steps:
        rising = ramp(duration_s * 0.6, motor_w, top_w, 8)
        return [(50, 30), *rising, *wander(rng, duration_s * 0.4, top_w * 0.85, 0.06, 10), (40, 25)]

    def use() -> Steps:
        steps = [(20, 30), (90, 9), *tumble(rng.uniform(60, 600))]
        if rng.random() >= cold_share:
            steps += tumble(log_uniform(rng, 200, 1400), heater_w)
        steps += tumble(wash_s * rng.lognormal(0, 0.3))
        for _ in range(rng.integers(2, 4)):
            steps += [*spin(rng.uniform(90, 240), spin_w * 0.6), (80, 9), *tumble(rinse_s)]
        return steps + spin(rng.uniform(240, 720), spin_w) + tumble(rng.uniform(20, 120))

    return lay_out(rng, start, days, use, rng.uniform(0.6, 1.1), DAYTIME_H, draw_standby_w(rng, 2))


def any_printer_3d(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A bed, perhaps on mains voltage, and a nozzle, each heated and then held warm."""
    bed_w = rng.uniform(600, 1200) if rng.random() < 0.3 else log_uniform(rng, 70, 350)
    nozzle_w, motors_w = rng.uniform(30, 70), log_uniform(rng, 12, 55)
    hold_w, heat_ws = min(log_uniform(rng, 25, 130), bed_w * 0.6), log_uniform(rng, 2e4, 9e4)
    chops, period_s = rng.random() < 0.5, log_uniform(rng, 6, 90)
    spread, every_s = log_uniform(rng, 0.04, 0.5), log_uniform(rng, 4, 30)

    def use() -> Steps:
        printing_s, base_w = log_uniform(rng, 1200, 30000), motors_w + nozzle_w * 0.45
        steps = ramp(heat_ws / bed_w, bed_w + 10, bed_w * 0.92 + 10, 4)
        steps += wander(rng, rng.uniform(40, 150), hold_w + nozzle_w + 10, spread, every_s)
        if chops:
            on_s = max(period_s * hold_w / bed_w, 1)
            held = pulses(rng, printing_s, (on_s, bed_w + base_w), (period_s - on_s, base_w))
            steps += [(length_s, w + rng.normal(0, nozzle_w / 8)) for length_s, w in held]
        else:
            steps += wander(rng, printing_s, hold_w + base_w, spread, every_s)
        return [*steps, (rng.uniform(60, 600), motors_w * 0.5)]

    per_day = rng.uniform(0.6, 2)
    return lay_out(rng, start, days, use, per_day, ANY_TIME_H, draw_standby_w(rng, 15))


def small_kettle(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A kettle of low power, or one with a control board that keeps its water hot for a while."""
    heat_w, litres = draw_element_w(rng, 900, 2400, volts), rng.uniform(0.4, 1.1)
    keeps_s = log_uniform(rng, 300, 1800) * (rng.random() < 0.3)

    def use() -> Steps:
        steps = ramp(4e5 * litres * rng.lognormal(0, 0.3) / heat_w, heat_w, heat_w * 0.988, 3)
        return steps + (pulses(rng, keeps_s, (10, heat_w), (280, 1)) if keeps_s else [])

    return lay_out(rng, start, days, use, rng.uniform(1, 5), MEALS_H + ANY_TIME_H)


def any_microwave(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """One of any size, which often only warms a cup. Its lamp and fan go on with the door open."""
    cook_w, fan_w = draw_element_w(rng, 750, 1700, volts), log_uniform(rng, 20, 90)
    usual_s, period_s = log_uniform(rng, 25, 200), rng.uniform(10, 40)
    droop, runs_on_s = rng.uniform(0.02, 0.12), log_uniform(rng, 2, 120)

    def use() -> Steps:
        steps: Steps = []
        for _ in range(rng.choice([1, 1, 2, 3])):
            cook_s, on_s = usual_s * rng.lognormal(0, 0.8), period_s * rng.uniform(0.3, 0.8)
            if rng.random() < 0.2:
                cooking = pulses(rng, 2 * cook_s, (on_s, cook_w), (period_s - on_s, fan_w))
            else:
                cooking = ramp(cook_s, cook_w, cook_w * (1 - droop * min(cook_s / 180, 1)), 6)
            steps += [(2.5, 2 * fan_w), *cooking, (runs_on_s * rng.lognormal(0, 0.6), fan_w / 2)]
            steps.append((log_uniform(rng, 5, 200), 0))
        return steps

    return lay_out(rng, start, days, use, rng.uniform(0.8, 4), MEALS_H, draw_standby_w(rng, 4))


def any_laundry(kind: str, rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """One of the very varied washers, dishwashers and dryers, which draw their own voltage."""
    sketch = Sketch(rng, start, draw_standby_w(rng, 3))
    programmes = list(MACHINES[kind](sketch).programmes().values())

    def use() -> None:
        programmes[rng.integers(len(programmes))]()

    return sketch.used(days, rng.uniform(0.6, 1.1), (*DAYTIME_H, 20.0), use)


def room_heater(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A radiator or fan heater, whose thermostat may work all day and at any pace."""
    heat_w, on_s = draw_element_w(rng, 400, 2200, volts), log_uniform(rng, 40, 1500)
    off = (on_s * log_uniform(rng, 0.4, 4), rng.choice([0, 0, 1, rng.uniform(10, 30)]))
    spell_s = log_uniform(rng, HOUR_S, DAY_S)

    def use() -> Steps:
        warming_up = (log_uniform(rng, 400, 3000), heat_w)
        return [warming_up, *pulses(rng, spell_s * rng.lognormal(0, 0.4), (on_s, heat_w), off)]

    return lay_out(rng, start, days, use, rng.uniform(0.9, 2), (6.5, *ANY_TIME_H))


def small_tank(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A water heater that makes up its losses round the clock, and works longer after a draw."""
    heat_w, top_up_s = draw_element_w(rng, 1200, 2400, volts), log_uniform(rng, 60, 900)

    def use() -> Steps:
        return [(top_up_s * rng.lognormal(0, 0.1) * rng.choice([1, 1, 1, 2, 5]), heat_w)]

    return lay_out(rng, start, days, use, rng.uniform(4, 16), ROUND_THE_CLOCK_H)


VARIANTS: dict[str, tuple[Maker, ...]] = {
    # Flasks count twice, which makes them as common as the small kettles that they look like.
    "coffee_machine": (filter_coffee, flask_coffee, flask_coffee, boiler_coffee),
    "dishwasher": (slow_dishwasher, partial(any_laundry, "dishwasher")),
    "washing_machine": (inverter_washer, partial(any_laundry, "washing_machine")),
    "dryer": (partial(any_laundry, "dryer"),),
    "microwave": (any_microwave,),
    "fridge": (cooling.fridge,),
    "printer_3d": (any_printer_3d,),
    "kettle": (small_kettle,),
    "heater": (room_heater,),
    "water_heater": (small_tank,),
}
