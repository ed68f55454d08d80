"""Simulated small appliances: electronics, lamps, chargers and things on the worktop.

Ranges come from rating plates and how each works, and cover today's models as well as old ones.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..engine.units import DAY_S, HOUR_S, MINUTE_S
from ..trace import Trace
from .sketch import log_uniform
from .small_parts import Steps, busy, draw_element_w, draw_standby_w, lay_out, pulses, ramp, wander

type Maker = Callable[..., Trace]

MEALS_H = (7.5, 12.5, 18.5)
MORNING_H = (7.0, 8.0, 9.5, 14.5)
DAYTIME_H = (9.0, 11.0, 14.0, 17.0)
EVENING_H = (17.5, 19.0, 20.0, 21.0)
ANY_TIME_H = (9.0, 13.0, 16.0, 19.0, 21.0)


def coffee_machine(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A filter machine with a hotplate, or a pump machine with a thermoblock."""
    drips = rng.random() < 0.3
    heat_w = (
        draw_element_w(rng, 750, 1200, volts) if drips else draw_element_w(rng, 1100, 1600, volts)
    )
    warm_up_s, pump_w = log_uniform(rng, 22, 100), rng.uniform(25, 60)
    stays_on_s, top_up_s = log_uniform(rng, 100, 2400), log_uniform(rng, 3, 14)
    rest = (top_up_s * rng.uniform(8, 25), rng.uniform(0.5, 4))

    def use() -> Steps:
        if drips:
            brew = ramp(rng.uniform(240, 600), heat_w, heat_w * 0.98, 3)
            return brew + pulses(rng, stays_on_s + 600, (top_up_s + 8, heat_w), (rest[0] + 90, 0))
        steps = [(warm_up_s * rng.uniform(0.7, 1.1), heat_w)]
        for _ in range(rng.integers(1, 3)):
            steps.append((rng.uniform(5, 60), rest[1]))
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


def tv(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A backlight that is fixed, or follows the picture."""
    screen_w, boot_s = log_uniform(rng, 40, 200), rng.uniform(4, 20)
    spread = 0.004 if rng.random() < 0.35 else log_uniform(rng, 0.02, 0.25)
    lingers = [(rng.uniform(30, 900), rng.uniform(10, 22))] if rng.random() < 0.5 else []

    def use() -> Steps:
        watching = wander(rng, log_uniform(rng, 1800, 16000), screen_w, spread, 25)
        return [(boot_s, screen_w * 0.35), *watching, *lingers]

    return lay_out(
        rng, start, days, use, rng.uniform(1, 3), (13.0, *EVENING_H), draw_standby_w(rng, 2)
    )


def monitor(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A steady backlight that sleeps whenever its user walks off."""
    screen_w, ripple = log_uniform(rng, 14, 60), log_uniform(rng, 0.003, 0.03)

    def use() -> Steps:
        steps: Steps = []
        for _ in range(rng.integers(1, 6)):
            steps += wander(rng, log_uniform(rng, 900, 9000), screen_w, ripple, 120)
            steps.append((log_uniform(rng, 60, 3000), 0))
        return steps

    return lay_out(rng, start, days, use, rng.uniform(1, 2), DAYTIME_H, draw_standby_w(rng, 1.5))


def projector(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A lamp that strikes, holds steady and is cooled by a fan afterwards."""
    lamp_w, cooling = rng.uniform(160, 330), (rng.uniform(30, 150), rng.uniform(12, 35))

    def use() -> Steps:
        showing = wander(rng, rng.uniform(3600, 11000), lamp_w, 0.005, 120)
        return [*ramp(50, lamp_w * 0.3, lamp_w, 5), *showing, cooling]

    return lay_out(rng, start, days, use, rng.uniform(0.5, 1.1), EVENING_H, draw_standby_w(rng, 7))


def audio(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An amplifier, which draws little more when playing than when silent."""
    idle_w, loud = log_uniform(rng, 10, 60), log_uniform(rng, 1.05, 1.5)

    def use() -> Steps:
        return busy(rng, log_uniform(rng, 1800, 16000), idle_w, idle_w * loud, 0.2)

    return lay_out(rng, start, days, use, rng.uniform(0.8, 2.5), ANY_TIME_H, draw_standby_w(rng, 3))


def media_box(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A receiver or player, whose standby is often most of its draw."""
    on_w = log_uniform(rng, 8, 30)
    standby_w = on_w * rng.uniform(0.4, 0.9) if rng.random() < 0.6 else draw_standby_w(rng, 3)

    def use() -> Steps:
        return wander(rng, log_uniform(rng, 2400, 14000), on_w, 0.04, 90)

    return lay_out(rng, start, days, use, rng.uniform(1, 2.5), EVENING_H, standby_w)


def game_console(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Menus, and games that hold it near its limit."""
    game_w = rng.uniform(75, 210)
    menu_w = game_w * rng.uniform(0.3, 0.85)

    def use() -> Steps:
        steps: Steps = []
        for _ in range(rng.integers(1, 4)):
            steps += wander(rng, log_uniform(rng, 60, 900), menu_w, 0.04, 20)
            steps += wander(
                rng, log_uniform(rng, 900, 5000), game_w * rng.uniform(0.85, 1), 0.04, 20
            )
        return steps

    return lay_out(rng, start, days, use, rng.uniform(0.6, 1.5), EVENING_H, draw_standby_w(rng, 4))


def desktop(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A computer with a high floor. Some are never shut down."""
    idle_w, share = log_uniform(rng, 35, 140), log_uniform(rng, 0.05, 0.6)
    most_w = idle_w + log_uniform(rng, 40, 220)

    def use() -> Steps:
        boot = wander(rng, 70, (2 * idle_w + most_w) / 3, 0.12, 6)
        return boot + busy(rng, log_uniform(rng, 3600, 36000), idle_w, most_w, share)

    per_day = rng.uniform(0.9, 2)
    resting_w = idle_w if rng.random() < 0.15 else rng.uniform(0.8, 5)
    return lay_out(rng, start, days, use, per_day, DAYTIME_H, resting_w)


def laptop(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A computer with a low floor, which often starts by charging its battery."""
    idle_w, supply_w = log_uniform(rng, 8, 30), rng.uniform(45, 90)

    def use() -> Steps:
        steps: Steps = []
        if rng.random() < 0.6:
            steps += wander(rng, log_uniform(rng, 300, 3600), supply_w * 0.9, 0.04, 30)
            for length_s, level_w in ramp(rng.uniform(1500, 3600), supply_w * 0.85, idle_w):
                steps += busy(rng, length_s, level_w, supply_w, 0.2)
        return steps + busy(rng, log_uniform(rng, 1800, 25000), idle_w, supply_w, 0.35)

    return lay_out(rng, start, days, use, rng.uniform(0.9, 2), ANY_TIME_H, draw_standby_w(rng, 1.5))


def printer(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An inkjet's motors, or a laser's fuser."""
    laser = rng.random() < 0.55
    work_w = rng.uniform(400, 900) if laser else rng.uniform(12, 28)
    ready = (log_uniform(rng, 60, 900), rng.uniform(8, 30) if laser else rng.uniform(3, 7))

    def use() -> Steps:
        printing = wander(rng, log_uniform(rng, 12, 120), work_w * 0.6, 0.45, 3)
        return [(rng.uniform(5, 18), work_w), *printing, ready]

    return lay_out(rng, start, days, use, rng.uniform(0.6, 4), DAYTIME_H, rng.uniform(1, 6))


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


def storage(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Disks that spin up with a surge, on a board that stays on."""
    board_w, disks_w = log_uniform(rng, 2, 22), log_uniform(rng, 5, 22)

    def use() -> Steps:
        spinning_w = board_w + disks_w
        spinning = busy(rng, log_uniform(rng, 900, 30000), spinning_w, spinning_w * 1.4, 0.15)
        return [(rng.uniform(5, 12), board_w + disks_w * 2.4), *spinning]

    return lay_out(rng, start, days, use, rng.uniform(1, 6), (2.0, *ANY_TIME_H), board_w)


def network(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A router or switch, which hardly changes."""
    level_w, ripple = log_uniform(rng, 5, 18), log_uniform(rng, 0.01, 0.05)
    times = start + np.arange(0, days * DAY_S, 2 * MINUTE_S)
    return Trace(times, np.round(level_w * rng.normal(1, ripple, len(times)), 1)).changes()


def lamp(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An LED or a filament: on at once, flat, and nothing when off."""
    level_w = log_uniform(rng, 5.5, 22) if rng.random() < 0.65 else log_uniform(rng, 25, 150)

    def use() -> Steps:
        return wander(rng, log_uniform(rng, 900, 20000), level_w, 0.006, 400)

    return lay_out(rng, start, days, use, rng.uniform(1, 3), (6.5, *EVENING_H))


def charger(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A phone's charge: level, then tapering away."""
    level_w = log_uniform(rng, 4, 22)

    def use() -> Steps:
        bulk = wander(rng, log_uniform(rng, 900, 4500), level_w, 0.06, 120)
        return bulk + ramp(rng.uniform(1800, 4500), level_w, 0.7)

    return lay_out(rng, start, days, use, rng.uniform(0.9, 2), (13.0, 18.0, 22.5, 23.0))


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
    """A fridge that never rests: an inverter that changes speed, or an overworked compressor."""
    times = start + np.arange(0, days * DAY_S, 2 * MINUTE_S)
    hours = start + np.arange(0, days * DAY_S, HOUR_S)
    power_w = log_uniform(rng, 35, 130) * np.interp(times, hours, rng.normal(1, 0.015, len(hours)))
    if rng.random() < 0.5:
        speeds = rng.choice([0.6, 0.6, 0.8, 1.0], len(hours))
        power_w *= speeds[((times - start) / HOUR_S / rng.uniform(1, 3)).astype(int)]
    return Trace(times, np.round(power_w, 1)).changes()


MAKERS: dict[str, Maker] = {
    maker.__name__: maker
    for maker in (
        *(coffee_machine, toaster, air_fryer, iron, vacuum, hair_dryer, dehumidifier),
        *(tv, monitor, projector, audio, media_box, game_console, lamp, charger, ebike_charger),
        *(desktop, laptop, printer, printer_3d, storage, network),
    )
}
