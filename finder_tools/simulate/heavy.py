"""Simulated heavy loads, and solar panels. Each call makes a new random appliance."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, Floats

from ..trace import Trace

# When it switches on, for how long, and at what power.
type Block = tuple[float, float, float]
type Maker = Callable[[np.random.Generator, float, int, int], Trace]

# The supply wanders, so a heating element's power differs a little from one use to the next.
SUPPLY_SPREAD = 0.012
MOTOR_START_S = 2.0


def from_blocks(blocks: Iterable[Block], start: float, days: int) -> Trace:
    """Return a load that draws nothing outside the blocks. Overlapping ones are left out."""
    times, values = [start], [0.0]
    for on, duration_s, power_w in sorted(blocks):
        if on < times[-1] or on + duration_s >= start + days * DAY_S:
            continue
        if on == times[-1]:
            del times[-1], values[-1]
        times += [on, on + duration_s]
        values += [round(power_w), 0.0]
    return Trace(np.array(times), np.array(values, dtype=np.float64)).changes()


def _uses(
    rng: np.random.Generator, start: float, days: int, hours: Iterable[float], chance: float
) -> list[float]:
    """Return when it is used: on some days, near each of the usual hours."""
    return sorted(
        round(start + day * DAY_S + (hour + rng.normal(0, 0.6)) * HOUR_S)
        for hour in hours
        for day in range(days)
        if rng.random() < chance
    )


def _supplied(rng: np.random.Generator, power_w: float) -> float:
    return power_w * rng.normal(1, SUPPLY_SPREAD)


def _thermostat(
    rng: np.random.Generator, use: Block, first_s: float, on_s: float, off_s: float
) -> Iterator[Block]:
    """Cut one use into a warm-up and the pulses that hold the temperature."""
    time, duration_s, power_w = use
    end, pulse_s = time + duration_s, first_s
    while time < end - 10:
        pulse_s = round(min(pulse_s * rng.uniform(0.85, 1.15), end - time))
        yield time, pulse_s, power_w
        time += pulse_s + round(off_s * rng.uniform(0.8, 1.2))
        pulse_s = on_s


def _motor(rng: np.random.Generator, use: Block) -> Iterator[Block]:
    """Add the surge of a starting motor."""
    on, duration_s, power_w = use
    yield on, MOTOR_START_S, power_w * rng.uniform(1.3, 3)
    yield on + MOTOR_START_S, round(duration_s), power_w


def oven(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A long warm-up, then thermostat pulses."""
    power_w = rng.uniform(1900, 3300) if volts > 200 else rng.uniform(2400, 4200)
    rhythm_s = rng.uniform(420, 900), rng.uniform(40, 150), rng.uniform(90, 300)
    blocks: list[Block] = []
    for on in _uses(rng, start, days, [rng.uniform(16.5, 19)], rng.uniform(0.4, 0.9)):
        use = on, rng.uniform(25, 90) * MINUTE_S, _supplied(rng, power_w)
        blocks += _thermostat(rng, use, *rhythm_s)
    return from_blocks(blocks, start, days)


def stove(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """Two rings, each pulsed by its regulator at whatever the cook has set."""
    rings_w = rng.uniform(1000, 1500), rng.uniform(1700, 2400)
    period_s = rng.uniform(25, 70)
    blocks: list[Block] = []
    for on in _uses(rng, start, days, [12.3, rng.uniform(17.5, 19.5)], rng.uniform(0.4, 0.9)):
        duty = rng.uniform(0.25, 0.7)
        use = on, rng.uniform(8, 40) * MINUTE_S, _supplied(rng, rng.choice(rings_w))
        first_s = rng.uniform(120, 420)
        blocks += _thermostat(rng, use, first_s, duty * period_s, (1 - duty) * period_s)
    return from_blocks(blocks, start, days)


def heater(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A room heater with a thermostat, on for some hours in the morning or evening."""
    power_w = rng.uniform(700, 2400 if volts > 200 else 1500)
    rhythm_s = rng.uniform(1200, 3000), rng.uniform(300, 1200), rng.uniform(300, 900)
    blocks: list[Block] = []
    for on in _uses(rng, start, days, [6.5, rng.uniform(17, 20)], rng.uniform(0.5, 0.95)):
        use = on, rng.uniform(1, 4) * HOUR_S, _supplied(rng, power_w)
        blocks += _thermostat(rng, use, *rhythm_s)
    return from_blocks(blocks, start, days)


def water_heater(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A tank that reheats after hot water is drawn, morning and evening."""
    power_w = rng.uniform(1800, 3300) if volts > 200 else rng.uniform(3500, 5500)
    usual_s = rng.uniform(20, 70) * MINUTE_S
    hours = rng.uniform(2, 8), rng.uniform(19, 22)
    blocks = [
        (on, round(usual_s * rng.lognormal(0, 0.3)), _supplied(rng, power_w))
        for on in _uses(rng, start, days, hours, 0.95)
    ]
    return from_blocks(blocks, start, days)


def shower(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An electric shower: a few minutes at a very high power."""
    power_w, usual_s = rng.uniform(7000, 10500), rng.uniform(240, 540)
    blocks = [
        (on, round(usual_s * rng.lognormal(0, 0.25)), _supplied(rng, power_w))
        for on in _uses(rng, start, days, [7, 21.5], rng.uniform(0.7, 1))
    ]
    return from_blocks(blocks, start, days)


def pump(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A well or sump pump that runs briefly at any hour, or a pool pump on a timer."""
    power_w = rng.uniform(350, 1200)
    if rng.random() < 0.3:
        first, usual_s = round(start + rng.uniform(7, 12) * HOUR_S), rng.uniform(2, 6) * HOUR_S
        uses = [(first + day * DAY_S, usual_s) for day in range(days)]
    else:
        usual_s = rng.uniform(45, 240)
        times = start + rng.uniform(0, days * DAY_S, int(days * rng.uniform(4, 14)))
        uses = [(round(time), usual_s * rng.lognormal(0, 0.15)) for time in times]
    blocks = [
        b for on, lasts_s in uses for b in _motor(rng, (on, lasts_s, _supplied(rng, power_w)))
    ]
    return from_blocks(blocks, start, days)


def air_conditioner(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A fixed-speed compressor that cycles through the afternoon."""
    power_w = rng.uniform(600, 3200)
    rhythm_s = rng.uniform(1200, 2400), rng.uniform(480, 1200), rng.uniform(420, 1200)
    blocks: list[Block] = []
    for on in _uses(rng, start, days, [rng.uniform(11, 14)], 0.85):
        use = on, rng.uniform(4, 9) * HOUR_S, power_w * rng.normal(1, 0.03)
        for cycle in _thermostat(rng, use, *rhythm_s):
            blocks += _motor(rng, cycle)
    return from_blocks(blocks, start, days)


def ev_charger(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A car that charges at a fixed power, or (one in four) one that follows the sun."""
    if rng.random() < 0.25:
        return sun_following_ev_charger(rng, solar(rng, start, days))
    return plain_ev_charger(rng, start, days, volts)


def plain_ev_charger(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """A car that charges for hours at a fixed power, most nights."""
    power_w = rng.choice([2300, 3680, 7400, 11000] if volts > 200 else [1440, 5760, 7680, 9600])
    blocks = [
        (on, round(rng.uniform(1.2, 5) * HOUR_S), _supplied(rng, power_w))
        for on in _uses(rng, start, days, [rng.uniform(18, 25)], rng.uniform(0.5, 0.95))
    ]
    return from_blocks(blocks, start, days)


def sun_following_ev_charger(rng: np.random.Generator, sun: Trace) -> Trace:
    """A car that takes what the panels can spare, in whole amps from 6 to 16."""
    times = np.arange(sun.times[0], sun.times[-1], rng.choice([30.0, 60.0, 120.0]))
    amps = np.minimum((sun.at(times) - rng.uniform(200, 500)) // 230, 16)
    day = ((times - times[0]) // DAY_S).astype(int)
    at_home = (rng.random(day[-1] + 1) < 0.7)[day]
    return Trace(times, np.where(at_home & (amps >= 6), amps * 230, 0.0)).changes()


def heat_pump(rng: np.random.Generator, start: float, days: int, volts: int = 230) -> Trace:
    """An inverter that follows the weather for most of the day, and stops to defrost or rest."""
    times = np.arange(start, start + days * DAY_S, 20.0, dtype=np.float64)
    night = np.cos(2 * np.pi * (times - start - 4 * HOUR_S) / DAY_S)
    demand = 1 + 0.3 * night + 0.25 * _wander(rng, times, DAY_S) + 0.15 * _wander(rng, times, 900)
    power_w = rng.uniform(600, 1800) * np.clip(demand, 0.35, 2.2)
    running_s = rng.uniform(1, 8) * HOUR_S
    time = start
    while time < times[-1]:
        rest_s = rng.uniform(5, 40) * MINUTE_S
        power_w *= np.clip((times - time - rest_s) / 180, 0, 1) + (times < time)
        time += rest_s + running_s * rng.uniform(0.5, 1.5)
    return Trace(times, np.round(power_w + rng.uniform(8, 25))).changes()


def solar(
    rng: np.random.Generator, start: float, days: int, volts: int = 230, step_s: float = 10.0
) -> Trace:
    """What a roof of panels makes, under clouds that pass in seconds."""
    times = np.arange(start, start + days * DAY_S, step_s, dtype=np.float64)
    hours = times % DAY_S / HOUR_S
    clear_w = rng.uniform(3000, 6000) * np.sin(np.pi * np.clip((hours - 6) / 13, 0, 1)) ** 1.5
    cover = (
        _wander(rng, times, 240) + 0.3 * _wander(rng, times, 40) + _wander(rng, times, DAY_S / 2)
    )
    return Trace(times, np.round(clear_w * (1 - 0.75 * np.clip(2 * cover, 0, 1)))).changes()


def _wander(rng: np.random.Generator, times: Floats, scale_s: float) -> Floats:
    """Return noise of about unit size that changes over the given time."""
    knots = np.arange(times[0], times[-1] + 2 * scale_s, scale_s)
    return np.interp(times, knots, rng.normal(size=len(knots)))


MAKERS: dict[str, Maker] = {
    "oven": oven,
    "stove": stove,
    "heater": heater,
    "water_heater": water_heater,
    "shower": shower,
    "pump": pump,
    "ev_charger": ev_charger,
    "heat_pump": heat_pump,
    "air_conditioner": air_conditioner,
}
