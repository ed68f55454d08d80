"""Simulated appliances that are of none of our kinds, to which the answer is "not sure".

Without them, whatever is on a plug has to be the nearest kind, however far off that is.
"""

import numpy as np
from numpy.random import Generator

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S

from ..trace import Trace
from .sketch import log_uniform
from .small_parts import (
    ANY_TIME_H,
    MEALS_H,
    ROUND_THE_CLOCK_H,
    Maker,
    Steps,
    added,
    busy,
    draw_element_w,
    draw_standby_w,
    lay_out,
    pulses,
    ramp,
    unregulated,
    wander,
)


def _all_day(rng: Generator, start: float, days: int, on: Steps, off_s: float) -> Trace:
    """Repeat some steps, with rests between them, day and night."""
    lengths_s, levels_w = np.array([(off_s, 0), *on]).T
    count = int(1.3 * days * DAY_S / lengths_s.sum()) + 4
    lengths_s = (lengths_s * rng.lognormal(0, 0.15, (count, len(lengths_s)))).ravel()
    times = start - rng.uniform(0, off_s) + np.cumsum(lengths_s) - lengths_s
    return Trace(times, np.tile(levels_w, count).round(1)).between(start, start + days * DAY_S)


def water_cooler(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A compressor that chills a small tank in minutes. Most have a hot tank too."""
    cool_w, cool_s = log_uniform(rng, 60, 200), log_uniform(rng, 60, 420)
    cooling = [(1, cool_w * rng.uniform(1, 6)), *ramp(cool_s, cool_w * 1.1, cool_w, 4)]
    parts = [_all_day(rng, start, days, cooling, cool_s * log_uniform(rng, 4, 25))]
    if rng.random() < 0.6:
        heating = [(log_uniform(rng, 40, 300), log_uniform(rng, 350, 1200))]
        parts.append(_all_day(rng, start, days, heating, log_uniform(rng, 700, 4000)))
    return added(parts)


def kept_warm(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An aquarium or a water bed: a small element on a thermostat, perhaps with a pump and lamp."""
    on_s = log_uniform(rng, 30, 3000)
    heating = [(on_s, log_uniform(rng, 25, 400))]
    parts = [_all_day(rng, start, days, heating, on_s * log_uniform(rng, 0.7, 6) + 60)]
    if rng.random() < 0.5:
        lit = [(rng.uniform(6, 11) * HOUR_S, log_uniform(rng, 15, 120))]
        parts.append(lay_out(rng, start, days, lambda: lit, 1, (10.0,), log_uniform(rng, 3, 30)))
    return unregulated(rng, added(parts))


def cooker(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A rice cooker, slow cooker, waffle iron or the like: it heats up, and then holds its heat."""
    heat_w, heat_s = log_uniform(rng, 120, 1200), log_uniform(rng, 180, 2400)
    hold_s, on_s = log_uniform(rng, 60, 20000), log_uniform(rng, 8, 200)
    off = (on_s * log_uniform(rng, 0.7, 8), rng.choice([0, 2, rng.uniform(8, 45)]))

    def use() -> Steps:
        held = pulses(rng, hold_s * rng.lognormal(0, 0.4), (on_s, heat_w), off)
        return [(heat_s * rng.lognormal(0, 0.2), heat_w), *held]

    return lay_out(rng, start, days, use, rng.uniform(0.6, 1.5), MEALS_H, draw_standby_w(rng, 2))


def bread_maker(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """It kneads, keeps the dough warm while it rises, and bakes."""
    motor_w, heat_w = rng.uniform(50, 130), rng.uniform(400, 800)

    def use() -> Steps:
        steps = pulses(rng, 200, (3, motor_w), (3, 2)) + wander(rng, 1100, motor_w, 0.1, 8)
        steps += pulses(rng, rng.uniform(1, 2.5) * HOUR_S, (4, heat_w), (rng.uniform(60, 200), 2))
        return [*steps, (400, heat_w), *pulses(rng, 2700, (30, heat_w), (rng.uniform(20, 60), 2))]

    return lay_out(rng, start, days, use, 0.8, ANY_TIME_H, draw_standby_w(rng, 2))


def motor(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A blender, a tool, a garage door or a treadmill: spells of work at a load that varies."""
    motor_w, spell_s = log_uniform(rng, 40, 1200), log_uniform(rng, 8, 1500)
    spread, surge = log_uniform(rng, 0.02, 0.3), rng.uniform(1, 2.5)

    def use() -> Steps:
        steps: Steps = []
        for _ in range(rng.integers(1, 5)):
            speed_w = motor_w * rng.choice([1, 1, 0.7, 0.5])
            working = wander(rng, spell_s * rng.lognormal(0, 0.5), speed_w, spread, 5)
            steps += [(1, speed_w * surge), *working, (log_uniform(rng, 3, 300), 0)]
        return steps

    return lay_out(rng, start, days, use, rng.uniform(0.7, 4), ANY_TIME_H, draw_standby_w(rng, 6))


def fan(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A fan or an air purifier, which stays for hours at one of a few speeds."""
    top_w, spell_s = log_uniform(rng, 15, 120), log_uniform(rng, 20, 400) * MINUTE_S
    speeds = [top_w * rng.uniform(0.3, 0.85) ** step for step in range(3)]

    def use() -> Steps:
        count = rng.integers(2, 7)
        return [(spell_s * rng.lognormal(0, 0.8), rng.choice(speeds)) for _ in range(count)]

    per_day = rng.uniform(1, 2)
    return unregulated(rng, lay_out(rng, start, days, use, per_day, ROUND_THE_CLOCK_H))


def anything(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A machine that nobody makes: up to four phases of any power, length and texture."""
    top_w, pace_s = log_uniform(rng, 10, 3200), log_uniform(rng, 30, 12000)
    lesser_w = [top_w * log_uniform(rng, 0.02, 1) for _ in range(rng.integers(4))]
    return _made_up(rng, start, days, [top_w, *lesser_w], pace_s)


def any_programme(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A heater and motors take turns for hours, as in a washer or a dishwasher, but in any way."""
    heats_w = [draw_element_w(rng, 900, 2800, volts)] * rng.integers(1, 4)
    motors_w = [log_uniform(rng, 8, 500) for _ in range(rng.integers(2, 7))]
    return _made_up(rng, start, days, heats_w + motors_w, log_uniform(rng, 700, 3600), 1.5)


def _made_up(
    rng: Generator,
    start: float,
    days: int,
    levels_w: list[float],
    pace_s: float,
    most_a_day: float = 60,
) -> Trace:
    """Go through some levels in any order, each with a length and a texture of its own."""
    phases = [
        (
            rng.integers(5),
            pace_s * log_uniform(rng, 0.1, 1),
            level_w,
            rng.uniform(0.02, 0.9),
            log_uniform(rng, 0.005, 0.3),
        )
        for level_w in rng.permutation(levels_w).tolist()
    ]
    repeats = log_uniform(rng, 0.05, 0.7)

    def use() -> Steps:
        steps: Steps = []
        for texture, usual_s, level_w, share, small in phases:
            length_s = usual_s * rng.lognormal(0, repeats)
            beat_s = max(usual_s * small, 6)
            if texture == 0:
                steps += wander(rng, length_s, level_w, small / 10, 60)
            elif texture == 1:
                steps += wander(rng, length_s, level_w, small, 5 + 60 * share)
            elif texture == 2:
                steps += ramp(length_s, *rng.permutation([level_w, level_w * share]))
            elif texture == 3:
                steps += busy(rng, length_s, level_w * share, level_w, 2 * small)
            else:
                on, off = (beat_s * share, level_w), (beat_s * (1 - share), level_w * small**2)
                steps += pulses(rng, length_s, on, off)
        return steps

    per_day = log_uniform(rng, 0.8, min(DAY_S / pace_s / 3, most_a_day))
    hours = ROUND_THE_CLOCK_H if rng.random() < 0.4 else ANY_TIME_H
    standby_w = min(draw_standby_w(rng, 15), max(levels_w) / 4)
    return lay_out(rng, start, days, use, per_day, hours, standby_w)


# Each sort, and how many of it there are for one of the rarest.
ODDITIES: dict[Maker, int] = {
    **dict.fromkeys((water_cooler, kept_warm, cooker, bread_maker, motor, fan), 1),
    any_programme: 3,
    anything: 6,
}
