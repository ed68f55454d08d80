"""Simulated screens, computers, boxes, lamps and chargers.

Ranges come from rating plates and how each works, and cover today's models as well as old ones.
"""

import numpy as np
from numpy.random import Generator

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S

from ..trace import Trace
from .sketch import log_uniform
from .small_parts import (
    ANY_TIME_H,
    DAYTIME_H,
    EVENING_H,
    Maker,
    Steps,
    busy,
    draw_standby_w,
    lay_out,
    ramp,
    unregulated,
    wander,
    warming,
    with_wake_ups,
)


def _draw_backlight_sag(rng: Generator) -> float:
    """Return how much a backlight's draw falls as it warms: far more for tubes than for LEDs."""
    return rng.uniform(0.02, 0.12) if rng.random() < 0.55 else rng.uniform(-0.015, 0.03)


def tv(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A backlight that is fixed or dims in dark scenes, or a panel that lights each pixel."""
    screen_w, boot_s = log_uniform(rng, 38, 240), rng.uniform(4, 25)
    picture = rng.choice(["fixed", "dims", "pixels"], p=[0.27, 0.43, 0.3])
    spread, dark_share = log_uniform(rng, 0.04, 0.25), log_uniform(rng, 0.04, 0.5)
    sag = 0.0 if picture == "pixels" else _draw_backlight_sag(rng)
    board_w, boot_w = rng.uniform(10, 26), screen_w * rng.uniform(0.2, 0.7)
    lingers = [(log_uniform(rng, 10, 900), board_w)] if rng.random() < 0.5 else []

    def use() -> Steps:
        watching_s = log_uniform(rng, 900, 18000)
        if picture == "dims":
            watching = busy(rng, watching_s, screen_w, screen_w * 0.25, dark_share)
        elif picture == "pixels":
            watching = wander(rng, watching_s, screen_w, spread, 15)
        else:
            watching = wander(rng, watching_s, screen_w, 0.003, 60)
        return [(boot_s, boot_w), *warming(watching, sag), *lingers]

    hours = (9.0, 13.0, *EVENING_H, *EVENING_H)
    trace = lay_out(rng, start, days, use, rng.uniform(1, 3.5), hours, draw_standby_w(rng, 4))
    # Some wake their board to fetch the programme guide.
    return with_wake_ups(rng, trace, board_w, 1.5) if rng.random() < 0.4 else trace


def monitor(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A steady backlight that blinks as its computer boots, and sleeps when its user walks off."""
    screen_w, ripple = log_uniform(rng, 14, 85), log_uniform(rng, 0.002, 0.02)
    sag, standby_w = _draw_backlight_sag(rng), draw_standby_w(rng, 2)
    spell_s, wake_s = log_uniform(rng, 1200, 12000), rng.uniform(1, 4)

    def use() -> Steps:
        steps: Steps = [(wake_s, screen_w * 0.5)]
        for _ in range(rng.choice([0, 0, 1, 2])):
            steps += [(rng.uniform(5, 30), screen_w), (rng.uniform(1, 6), screen_w * 0.25)]
        for _ in range(rng.integers(1, 3 + int(20000 / spell_s))):
            lit = wander(rng, spell_s * rng.lognormal(0, 0.7), screen_w, ripple, 120)
            steps += [*warming(lit, sag), (log_uniform(rng, 20, 3600), 0)]
        return steps

    hours = DAYTIME_H if rng.random() < 0.7 else ANY_TIME_H
    return lay_out(rng, start, days, use, rng.uniform(1, 2), hours, standby_w)


def projector(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A lamp that strikes, holds steady and is cooled by a fan afterwards."""
    lamp_w, cooling = rng.uniform(160, 330), (rng.uniform(30, 150), rng.uniform(12, 35))
    strike_s = rng.uniform(40, 80)

    def use() -> Steps:
        showing = wander(rng, rng.uniform(2400, 11000), lamp_w, 0.003, 120)
        return [*ramp(strike_s, lamp_w * 0.3, lamp_w, 8), *showing, cooling]

    hours = (10.0, 14.0, *EVENING_H)
    return lay_out(rng, start, days, use, rng.uniform(0.5, 1.1), hours, draw_standby_w(rng, 7))


def audio(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An amplifier: its transformer surges, its bias creeps up, and the music adds little."""
    idle_w, loud = log_uniform(rng, 9, 70), log_uniform(rng, 1.05, 1.7)
    share, creep = log_uniform(rng, 0.02, 0.4), rng.uniform(-0.02, 0.14)
    has_transformer, relay_s = rng.random() < 0.7, rng.uniform(2, 8)

    def use() -> Steps:
        surge = [(1.0, idle_w * rng.uniform(1, 2.6))] if has_transformer else []
        playing = busy(rng, log_uniform(rng, 900, 16000), idle_w, idle_w * loud, share)
        return [*surge, (relay_s, idle_w * 0.88), *warming(playing, -creep)]

    hours = ANY_TIME_H + EVENING_H
    standby_w = idle_w if rng.random() < 0.05 else draw_standby_w(rng, 3)
    trace = lay_out(rng, start, days, use, rng.uniform(0.8, 2.5), hours, standby_w)
    return unregulated(rng, trace) if has_transformer else trace


def media_box(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A receiver or player, whose standby is often most of its draw."""
    on_w, ripple = log_uniform(rng, 7, 42), log_uniform(rng, 0.01, 0.06)
    stays_warm = rng.random() < 0.6
    standby_w = min(on_w, 20) * rng.uniform(0.3, 0.92) if stays_warm else draw_standby_w(rng, 4)
    on_w = min(on_w, 3 * standby_w) if stays_warm else on_w

    def use() -> Steps:
        booting = wander(rng, rng.uniform(10, 60), on_w * 0.9, 0.15, 6)
        return booting + wander(rng, log_uniform(rng, 1800, 14000), on_w, ripple, 90)

    hours = (10.0, 15.0, *EVENING_H, *EVENING_H)
    trace = lay_out(rng, start, days, use, rng.uniform(0.8, 2.5), hours, standby_w)
    # Some wake to record, or to fetch the programme guide.
    return with_wake_ups(rng, trace, on_w * 0.85, 3) if rng.random() < 0.4 else trace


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
    """A computer with a high floor, busiest as it boots and shuts down. Some are never off."""
    idle_w, share = log_uniform(rng, 32, 160), log_uniform(rng, 0.03, 0.6)
    most_w, boot_s = idle_w + log_uniform(rng, 35, 220), rng.uniform(25, 120)
    working_w, plays = (2 * idle_w + most_w) / 3, rng.random() < 0.35

    def use() -> Steps:
        steps = wander(rng, boot_s, working_w, 0.12, 5)
        steps += busy(rng, log_uniform(rng, 1200, 32000), idle_w, most_w, share)
        if plays and rng.random() < 0.6:
            steps += wander(rng, log_uniform(rng, 1200, 9000), most_w * 0.9, 0.05, 20)
            steps += busy(rng, log_uniform(rng, 120, 5000), idle_w, most_w, share)
        return steps + wander(rng, 20, working_w, 0.1, 5)

    hours = DAYTIME_H if rng.random() < 0.5 else ANY_TIME_H
    if rng.random() < 0.15:
        trace = lay_out(rng, start, days, use, rng.uniform(0.5, 2), hours, idle_w)
        return with_wake_ups(rng, trace, working_w, 30, (3, 120))
    # A screen's or a speaker's standby may be behind the same plug.
    resting_w = rng.uniform(0.8, 5) if rng.random() < 0.85 else rng.uniform(5, idle_w / 4)
    return lay_out(rng, start, days, use, rng.uniform(0.9, 2.2), hours, resting_w)


def laptop(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A computer with a low floor, which often starts by charging its battery."""
    idle_w, share = log_uniform(rng, 7, 40), log_uniform(rng, 0.12, 0.7)
    supply_w, charges = max(rng.uniform(42, 90), idle_w + 25), rng.uniform(0, 0.9)

    def use() -> Steps:
        steps = wander(rng, 60, (idle_w + supply_w) / 2, 0.15, 5)
        if rng.random() < charges:
            steps += wander(rng, log_uniform(rng, 300, 3600), supply_w * 0.9, 0.04, 30)
            for length_s, level_w in ramp(rng.uniform(1500, 3600), supply_w * 0.85, idle_w):
                steps += busy(rng, length_s, level_w, supply_w, 0.2)
        return steps + busy(rng, log_uniform(rng, 1800, 25000), idle_w, supply_w, share)

    if rng.random() < 0.12:
        trace = lay_out(rng, start, days, use, rng.uniform(0.9, 2), ANY_TIME_H, idle_w * 0.85)
        return with_wake_ups(rng, trace, (idle_w + supply_w) / 2, 30, (3, 120))
    return lay_out(rng, start, days, use, rng.uniform(0.9, 2), ANY_TIME_H, draw_standby_w(rng, 1.5))


def storage(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Disks that spin up with a surge, on a board that stays on."""
    board_w, disks_w = log_uniform(rng, 1, 24), log_uniform(rng, 4, 20)
    spinning_w, share = board_w + disks_w, log_uniform(rng, 0.03, 0.3)
    spell_s = log_uniform(rng, 900, 15000)

    def use() -> Steps:
        spinning = busy(rng, spell_s * rng.lognormal(0, 0.6), spinning_w, spinning_w * 1.4, share)
        return [(rng.uniform(5, 12), board_w + disks_w * 2.4), *spinning]

    per_day = max(rng.uniform(0.1, 0.6) * DAY_S / spell_s, 1)
    return lay_out(rng, start, days, use, min(per_day, 14), tuple(range(1, 24, 2)), board_w)


def network(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A router or switch, which hardly changes."""
    level_w, ripple = log_uniform(rng, 5, 16), log_uniform(rng, 0.01, 0.05)
    times = start + np.arange(0, days * DAY_S, 2 * MINUTE_S)
    # Each port that has a live computer on it adds a little.
    ports = rng.integers(0, 3, days * 8 + 1)[((times - start) // (3 * HOUR_S)).astype(int)]
    power_w = level_w * rng.normal(1, ripple, len(times)) + ports * rng.uniform(0, 0.4)
    return Trace(times, np.round(power_w, 1)).changes()


def lamp(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An LED or a filament: on at once, flat but for the mains voltage, and nothing when off."""
    filament = rng.random() < 0.5
    level_w = log_uniform(rng, 20, 250) if filament else log_uniform(rng, 5.5, 30)
    dimmer, spell_s = rng.random() < 0.15, log_uniform(rng, 900, 15000)

    def use() -> Steps:
        return [
            (spell_s * rng.lognormal(0, 0.8), level_w * (rng.uniform(0.4, 1) if dimmer else 1))
            for _ in range(rng.integers(1, 3) if dimmer else 1)
        ]

    hours = (6.5, 22.5, *EVENING_H) if rng.random() < 0.8 else DAYTIME_H + EVENING_H
    trace = lay_out(rng, start, days, use, rng.uniform(1, 2 + 4000 / spell_s), hours)
    return unregulated(rng, trace) if filament else trace


def charger(rng: Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A phone's charge: level, then tapering away."""
    level_w = log_uniform(rng, 4, 22)

    def use() -> Steps:
        bulk = wander(rng, log_uniform(rng, 900, 4500), level_w, 0.06, 120)
        return bulk + ramp(rng.uniform(1800, 4500), level_w, 0.7)

    return lay_out(rng, start, days, use, rng.uniform(0.9, 2), (13.0, 18.0, 22.5, 23.0))


MAKERS: dict[str, Maker] = {
    maker.__name__: maker
    for maker in (
        *(tv, monitor, projector, audio, media_box, game_console),
        *(desktop, laptop, storage, network, lamp, charger),
    )
}
