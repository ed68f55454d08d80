"""Simulated heat pumps and air conditioners, with inverters or with fixed-speed compressors.

The weather sets a demand, as a share of the machine's capacity. A fixed-speed compressor meets it
by cycling. An inverter follows it, and cycles only below its lowest speed.
"""

from collections.abc import Iterator

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, Floats

from ..trace import Trace
from .sketch import log_uniform
from .timeline import STEP_S, Timeline
from .weather import outdoors


def heat_pump(
    rng: np.random.Generator, start: float, days: int, volts: int = 230, air: Trace | None = None
) -> Trace:
    """Return a heat pump, which may defrost itself and heat the hot water. `air` is in °C."""
    line, american = Timeline.of(rng, start, days), volts < 200
    air = air or outdoors(rng, start, days, rng.uniform(-4, 12))
    demand = (rng.uniform(14, 19) - air.at(line.times)) / rng.uniform(14, 30)
    demand = _scheduled(line, demand, (4.5, 8), (20, 24))
    if rng.random() < (0.7 if american else 0.25):
        rated_w = log_uniform(rng, 1200, 6500) if american else log_uniform(rng, 900, 4200)
        _fixed_speed(line, demand, rated_w)
    else:
        rated_w = log_uniform(rng, 700, 4800)
        _inverter(line, demand, rated_w)
    if rng.random() < 0.7:
        _defrost(line, rated_w, line.sometimes(0.5 if american else 0.12, 2, 15 if american else 6))
    if rng.random() < (0.05 if american else 0.65):
        _heat_water(line, rated_w)
    return line.trace()


def air_conditioner(
    rng: np.random.Generator, start: float, days: int, volts: int = 230, air: Trace | None = None
) -> Trace:
    """Return central air conditioning, or a room's unit. `air` is in °C."""
    line, american = Timeline.of(rng, start, days), volts < 200
    air = air or outdoors(rng, start, days, rng.uniform(20, 30))
    # The walls give their heat back some hours later.
    felt_c = air.at(np.maximum(line.times - rng.uniform(0.5, 4) * HOUR_S, air.times[0]))
    demand = _scheduled(
        line, (felt_c - rng.uniform(18, 24)) / rng.uniform(9, 22), (8, 18), (20, 26)
    )
    central = american and rng.random() < 0.85
    rated_w = log_uniform(rng, 1400, 6500) if central else log_uniform(rng, 500, 2600)
    if rng.random() < (0.88 if american else 0.35):
        _fixed_speed(line, demand, rated_w)
        if central and rng.random() < 0.25:
            _fixed_speed(line, demand * rng.uniform(0.3, 1), rated_w * rng.uniform(0.5, 1))
    else:
        _inverter(line, demand, rated_w)
    return line.trace()


def _scheduled(
    line: Timeline, demand: Floats, from_h: tuple[float, float], until_h: tuple[float, float]
) -> Floats:
    """Return the demand as the people in the house, and their thermostat's clock, change it."""
    rng = line.rng
    demand = demand * np.exp(rng.uniform(0, 0.25) * line.wander(log_uniform(rng, 1200, 15000)))
    hours = line.hours + line.sometimes(0.4, 0, 1.5) * line.wander(DAY_S / 2)
    if rng.random() < 0.45:
        first = rng.uniform(*from_h)
        since_h = (hours - first) % 24
        recovery = 1 + rng.uniform(0, 1.2) * np.exp(-since_h / rng.uniform(0.4, 2))
        wanted = since_h < rng.uniform(*until_h) - first
        demand = demand * np.where(wanted, recovery, line.sometimes(0.5, 0.3, 0.8))
    for _ in range(rng.choice([0, 0, 0, 0, 1, 2])):
        # Everybody is out, or the tariff is dear.
        demand = demand * ((hours - rng.uniform(7, 18)) % 24 > rng.uniform(1, 6))
    met: Floats = demand.clip(0, 1.1)
    return met


def _cycles(line: Timeline, duty: Floats, period_s: float) -> Iterator[tuple[float, float]]:
    """Yield the start and length of each run of a thermostat that keeps to a duty.

    `period_s` is that of a cycle at half duty.
    """
    rng = line.rng
    spread, longest_s = rng.uniform(0.03, 0.3), log_uniform(rng, 1.5, 100) * HOUR_S
    # Some run for a fixed part of a fixed period, and the rest between two temperatures.
    timed = rng.random() < 0.3
    ahead = int(10 * MINUTE_S / STEP_S)
    at = int(rng.integers(ahead))
    while at < len(duty):
        if duty[at] < 0.06:
            at += ahead
            continue
        share = min(float(duty[at]), 0.999)
        on_s = line.about(period_s * share if timed else period_s / 4 / (1 - share), spread)
        count = int(min(max(on_s, 4 * MINUTE_S), line.about(longest_s, 0.3)) / STEP_S)
        # A long run ends when the demand falls.
        (fallen,) = (duty[at : at + count] < 0.6 * share).nonzero()
        count = int(fallen[0]) if len(fallen) else count
        yield float(line.times[at]), count * STEP_S
        off_s = period_s * (1 - share) if timed else period_s / 4 / share
        at += count + int(line.about(max(off_s, 4 * MINUTE_S), spread) / STEP_S)


def _fixed_speed(line: Timeline, demand: Floats, rated_w: float) -> None:
    rng = line.rng
    fan_w, lead_s = rated_w * line.sometimes(0.7, 0.03, 0.22), line.sometimes(0.4, 10, 90)
    overrun_s = line.sometimes(0.7, 20, 150)
    # The pressure builds up after a start, and with the weather.
    rise, rise_s = rng.uniform(-0.12, 0.25), log_uniform(rng, 40, 900)
    level_w = rated_w * (1 + rng.uniform(-0.05, 0.3) * (demand - 0.5))
    level_w *= 1 + log_uniform(rng, 0.002, 0.025) * line.wander(log_uniform(rng, 20, 600))
    low_stage, low_s = line.sometimes(0.15, 0.25, 0.45), rng.uniform(4, 20) * MINUTE_S
    for on, duration_s in _cycles(line, demand, log_uniform(rng, 12, 130) * MINUTE_S):
        span, ages_s = line.span(on, duration_s)
        shape = (1 - rise * np.exp(-ages_s / rise_s)) * (1 - low_stage * (ages_s < low_s))
        line.power_w[span] += level_w[span] * shape * line.about(1, 0.015) - fan_w
        line.add(on - lead_s, lead_s + duration_s + overrun_s, fan_w)


def _inverter(line: Timeline, demand: Floats, rated_w: float) -> None:
    rng = line.rng
    lowest = rng.uniform(0.12, 0.45)
    speed = np.maximum(demand, lowest) ** rng.uniform(1, 1.3)
    speed *= np.exp(log_uniform(rng, 0.01, 0.25) * line.wander(log_uniform(rng, 200, 3600)))
    hunting = np.sin(2 * np.pi * line.times / log_uniform(rng, 600, 6000))
    speed *= 1 + line.sometimes(0.25, 0.03, 0.25) * hunting
    if steps := line.sometimes(0.35, 4, 25):
        speed = np.maximum(np.round(speed * steps), 1) / steps
    level_w = rated_w * speed
    level_w *= 1 + log_uniform(rng, 0.002, 0.04) * line.wander(log_uniform(rng, 10, 120))
    # It starts at a speed of its own, to spread its oil, and then finds the one that is needed.
    start_w, start_s = rated_w * line.sometimes(0.6, 0.3, 0.95), log_uniform(rng, 90, 1200)
    ramp_s, sharpness = log_uniform(rng, 10, 600), rng.choice([1, 1, 6])
    creep = line.sometimes(0.4, 0.05, 0.4)
    pump_w, overrun_s = line.sometimes(0.7, 15, 130), rng.uniform(30, 300)
    duty = np.minimum(demand / lowest, 1 - line.sometimes(0.3, 0.05, 0.4))
    for on, duration_s in _cycles(line, duty, log_uniform(rng, 25, 200) * MINUTE_S):
        span, ages_s = line.span(on, duration_s)
        starting = np.exp(-((ages_s / start_s) ** sharpness)) * (start_w > 0)
        run_w = level_w[span] * (1 - creep * np.exp(-ages_s / 1800))
        run_w += (start_w - run_w) * starting
        line.power_w[span] += run_w * np.minimum((ages_s + STEP_S) / ramp_s, 1)
        line.add(on - 60, 60 + duration_s + overrun_s, pump_w)


def _defrost(line: Timeline, rated_w: float, backup_kw: float) -> None:
    """Now and then stop, run in reverse to melt the ice, and then catch up."""
    rng = line.rng
    every_s, melt_s = log_uniform(rng, 40, 240) * MINUTE_S, rng.uniform(2, 10) * MINUTE_S
    melt, pause_s = rng.choice([0.05, *rng.uniform(0.2, 1.2, 2)]), line.sometimes(0.6, 20, 120)
    catch_up, catch_up_s = line.sometimes(0.7, 0.1, 0.6), rng.uniform(2, 15) * MINUTE_S
    icy = line.wander(DAY_S / 2) > rng.uniform(-2, 0.7)
    running_s = np.cumsum(icy & (line.power_w > 0.2 * rated_w)) * STEP_S
    gaps_s = every_s * rng.lognormal(0, rng.uniform(0.02, 0.3), int(running_s[-1] / every_s))
    for at in np.searchsorted(running_s[:-1], np.cumsum(gaps_s)):
        melted_s = pause_s + line.about(melt_s)
        span, ages_s = line.span(line.times[at], melted_s + pause_s + 3 * catch_up_s)
        after_s = ages_s - melted_s - pause_s
        melting = (ages_s >= pause_s) & (ages_s < melted_s)
        recovery = 1 + catch_up * np.exp(-after_s.clip(0) / catch_up_s)
        line.power_w[span] *= np.where(after_s > 0, recovery, np.where(melting, melt, 0.05))
        line.power_w[span] += 1000 * backup_kw * melting


def _heat_water(line: Timeline, rated_w: float) -> None:
    """Leave the rooms, and heat the tank with a power that climbs with its temperature."""
    rng = line.rng
    hours = rng.uniform(0, 24, rng.integers(1, 4)).tolist()
    usual_s, end_w = rng.uniform(25, 80) * MINUTE_S, rated_w * rng.uniform(0.75, 1.5)
    climb, ramp_s = rng.uniform(0, 0.55), log_uniform(rng, 10, 300)
    booster_w = line.sometimes(0.25, 1500, 4000)
    for on in line.daily(hours, 0.92, rng.choice([0, 0.3, 1.5])):
        duration_s = line.about(usual_s, 0.2)
        span, ages_s = line.span(on, duration_s)
        shape = (1 - climb * (1 - ages_s / duration_s)) * np.minimum(ages_s / ramp_s + 0.1, 1)
        line.power_w[span] = line.about(end_w, 0.04) * shape * rng.normal(1, 0.006, len(ages_s))
        if rng.random() < 0.2:
            line.add(on + duration_s, line.about(1500, 0.4), booster_w)
