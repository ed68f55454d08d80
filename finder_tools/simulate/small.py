"""Simulated small appliances that heat, move or charge something.

Ranges come from rating plates and how each works, and cover today's models as well as old ones.
"""

import numpy as np
from numpy.random import Generator

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S

from ..trace import Trace
from . import electronics
from .sketch import log_uniform
from .small_parts import (
    ANY_TIME_H,
    DAYTIME_H,
    EVENING_H,
    MEALS_H,
    MORNING_H,
    Maker,
    Steps,
    draw_element_w,
    draw_standby_w,
    lay_out,
    pulses,
    ramp,
    unregulated,
    wander,
    with_wake_ups,
)


def coffee_machine(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A filter machine with a hotplate, or a pump machine with a thermoblock."""
    drips = rng.random() < 0.3
    heat_w = (
        draw_element_w(rng, 750, 1200, volts) if drips else draw_element_w(rng, 1100, 1600, volts)
    )
    warm_up_s, pump_w = log_uniform(rng, 22, 100), rng.uniform(25, 60)
    stays_on_s, top_up_s = log_uniform(rng, 100, 2400), log_uniform(rng, 3, 14)
    rest = (top_up_s * rng.uniform(8, 25), rng.uniform(0.5, 4))
    grinder_w = rng.choice([0, rng.uniform(60, 180)])
    # An office's machine is switched on in the morning, and kept hot between cups.
    shared = not drips and rng.random() < 0.25

    def use() -> Steps:
        if drips:
            brew = ramp(rng.uniform(240, 600), heat_w, heat_w * 0.98, 3)
            return brew + pulses(rng, stays_on_s + 600, (top_up_s + 8, heat_w), (rest[0] + 90, 0))
        steps = [(warm_up_s * rng.uniform(0.7, 1.1), heat_w)]
        for _ in range(rng.integers(4, 20) if shared else rng.integers(1, 3)):
            if shared:
                steps += pulses(rng, log_uniform(rng, 100, 3600), (top_up_s, heat_w), rest)
            steps += [(rng.uniform(5, 60), rest[1]), (rng.uniform(5, 10), grinder_w)]
            steps += pulses(rng, rng.uniform(20, 45), (8, heat_w + pump_w), (3, pump_w))
        return steps + pulses(rng, stays_on_s, (top_up_s, heat_w), rest)

    return lay_out(rng, start, days, use, rng.uniform(1, 4), MORNING_H, draw_standby_w(rng, 2))


def toaster(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A timer and a wire that draws a little less as it glows."""
    heat_w = draw_element_w(rng, *((650, 1100) if rng.random() < 0.8 else (1100, 1700)), volts)
    toast_s = rng.uniform(90, 210)

    def use() -> Steps:
        steps: Steps = []
        for _ in range(rng.choice([1, 1, 2, 3])):
            steps += [(5, heat_w * 1.025), (toast_s * rng.lognormal(0, 0.15), heat_w)]
            steps.append((rng.uniform(15, 200), 0))
        return steps

    return lay_out(rng, start, days, use, rng.uniform(0.7, 2), (7.0, 7.5, 8.5, 12.5, 18.0))


def air_fryer(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A fan that runs throughout, under an element that preheats and then pulses."""
    heat_w, fan_w = draw_element_w(rng, 1250, 2000, volts), rng.uniform(22, 55)
    on_s = rng.uniform(15, 50)
    off_s = on_s * rng.uniform(0.6, 1.6)

    def use() -> Steps:
        cooking = pulses(rng, rng.uniform(420, 1400), (on_s, heat_w), (off_s, fan_w))
        return [(rng.uniform(150, 320), heat_w), *cooking, (rng.uniform(15, 60), fan_w)]

    return lay_out(
        rng, start, days, use, rng.uniform(0.6, 1.5), MEALS_H[1:], draw_standby_w(rng, 1)
    )


def iron(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A soleplate on a thermostat, with nothing between pulses."""
    heat_w, on_s = draw_element_w(rng, 1200, 2600, volts), rng.uniform(10, 28)

    def use() -> Steps:
        off = (on_s * rng.uniform(1.5, 4), 0)
        return [
            (on_s * 3.5, heat_w),
            *pulses(rng, log_uniform(rng, 400, 3600), (on_s, heat_w), off),
        ]

    return lay_out(rng, start, days, use, rng.uniform(0.4, 0.9), ANY_TIME_H)


def vacuum(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A motor whose load follows the nozzle, switched off to move furniture."""
    motor_w = draw_element_w(rng, 550, 1900, volts)

    def use() -> Steps:
        steps: Steps = []
        for _ in range(rng.integers(1, 6)):
            steps += [(1, motor_w * 1.4), *wander(rng, log_uniform(rng, 40, 500), motor_w, 0.05, 5)]
            steps.append((log_uniform(rng, 10, 240), 0))
        return steps

    return lay_out(rng, start, days, use, rng.uniform(0.4, 0.9), DAYTIME_H)


def hair_dryer(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Short spells on full or half heat."""
    heat_w = draw_element_w(rng, 1200, 2200, volts)

    def use() -> Steps:
        steps: Steps = []
        for _ in range(rng.integers(2, 6)):
            steps.append((log_uniform(rng, 15, 200), heat_w * rng.choice([1, 1, 0.65, 0.5, 0.3])))
            if rng.random() < 0.6:
                steps.append((log_uniform(rng, 4, 60), 0))
        return steps

    return lay_out(rng, start, days, use, rng.uniform(0.6, 1.5), (6.5, 7.5, 21.0))


def printer(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An inkjet's motors, or a laser's fuser."""
    laser = rng.random() < 0.55
    work_w = rng.uniform(400, 900) if laser else rng.uniform(12, 28)
    ready_s, standby_w = log_uniform(rng, 60, 1800), log_uniform(rng, 1, 12 if laser else 5)
    ready_w, motors_w = standby_w + rng.uniform(2, 15 if laser else 4), rng.uniform(50, 130)
    # Older lasers keep their fuser hot for the next job.
    reheat_s = rng.uniform(1, 3) if laser and rng.random() < 0.4 else 0.0

    def use() -> Steps:
        steps: Steps = []
        for _ in range(rng.choice([1, 1, 2, 4])):
            steps.append((rng.uniform(5, 18), work_w))
            steps += wander(rng, log_uniform(rng, 12, 150), work_w * 0.55, 0.45, 3)
            steps.append((rng.uniform(3, 15), motors_w if laser else work_w * 0.6))
            waiting_s = ready_s * rng.uniform(0.2, 1)
            if reheat_s:
                steps += pulses(rng, waiting_s, (reheat_s, work_w), (reheat_s * 15, ready_w))
            else:
                steps.append((waiting_s, ready_w))
        return steps

    hours = DAYTIME_H + ANY_TIME_H
    return lay_out(rng, start, days, use, rng.uniform(0.6, 4), hours, standby_w)


def printer_3d(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A bed that heats flat out, and is then held warm for hours."""
    bed_w, motors_w = log_uniform(rng, 200, 400), rng.uniform(30, 60)
    chops = rng.random() < 0.4

    def use() -> Steps:
        printing_s = log_uniform(rng, 2400, 25000)
        heating = ramp(rng.uniform(120, 400), bed_w, bed_w * 0.9, 4)
        if chops:
            return heating + pulses(rng, printing_s, (9, bed_w), (20, motors_w))
        return heating + wander(rng, printing_s, motors_w + bed_w * 0.22, 0.25, 10)

    return lay_out(
        rng, start, days, use, rng.uniform(0.5, 1.3), ANY_TIME_H, draw_standby_w(rng, 12)
    )


def ebike_charger(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Constant current into a rising voltage, then a taper."""
    level_w = log_uniform(rng, 85, 260)

    def use() -> Steps:
        bulk = ramp(rng.uniform(3600, 14000), level_w * rng.uniform(0.82, 0.93), level_w, 20)
        return bulk + ramp(rng.uniform(1800, 4200), level_w, level_w * 0.08, 20)

    return lay_out(
        rng, start, days, use, rng.uniform(0.4, 0.9), EVENING_H, draw_standby_w(rng, 1.5)
    )


def dehumidifier(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A fan, and a compressor that works harder as its coils warm."""
    compressor_w, fan_w = log_uniform(rng, 170, 550), rng.uniform(18, 50)
    cycle_s = log_uniform(rng, 900, 7000)

    def use() -> Steps:
        drying = ramp(480, compressor_w * 0.78, compressor_w, 6)
        drying += wander(rng, cycle_s * rng.lognormal(0, 0.3), compressor_w, 0.01, 200)
        return [(rng.uniform(20, 180), fan_w), *drying, (rng.uniform(60, 300), fan_w)]

    per_day = rng.uniform(0.15, 0.6) * DAY_S / cycle_s
    return lay_out(rng, start, days, use, per_day, tuple(range(2, 23, 2)), draw_standby_w(rng, 2))


def steady_fridge(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A fridge that never rests: an inverter that changes speed, or an overworked compressor.

    A frost-free one also heats its coil now and then.
    """
    times = start + np.arange(0, days * DAY_S, 2 * MINUTE_S)
    hours = start + np.arange(0, days * DAY_S, HOUR_S)
    power_w = log_uniform(rng, 30, 150) * np.interp(times, hours, rng.normal(1, 0.015, len(hours)))
    if rng.random() < 0.5:
        speeds = rng.choice([0.6, 0.6, 0.8, 1.0], len(hours))
        power_w *= speeds[((times - start) / HOUR_S / rng.uniform(1, 3)).astype(int)]
    trace = unregulated(rng, Trace(times, power_w))
    if rng.random() < 0.4:
        return with_wake_ups(rng, trace, rng.uniform(160, 300), 0.8, (600, 1500))
    return trace


MAKERS: dict[str, Maker] = electronics.MAKERS | {
    maker.__name__: maker
    for maker in (
        *(coffee_machine, toaster, air_fryer, iron, vacuum, hair_dryer, dehumidifier),
        *(ebike_charger, printer, printer_3d),
    )
}
