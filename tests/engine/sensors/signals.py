"""A home's true five-minute means, from which its sensors' readings are made up."""

from functools import cache

import numpy as np

HOUR, DAY = 12, 288
DAYS = 3
# A night, a noon and an evening of the last day.
MOMENTS = [(DAYS - 1) * DAY + hour * HOUR for hour in (3, 12, 20)]


@cache
def signals(*, solar=False, battery=False, seed=0):
    rng = np.random.default_rng(seed)
    count = DAYS * DAY + 1
    hour = np.arange(count) % DAY / HOUR

    def load(power_w, length, times_a_day, idle_w=0.0):
        found = np.full(count, idle_w)
        for start in rng.choice(count, times_a_day * DAYS, replace=False):
            found[start : start + length] = power_w * rng.uniform(0.93, 1.07)
        return found

    made = {
        "kettle": load(1300, 1, 5),
        "fridge": load(90, 3, 24),
        "washer": load(900, 9, 2),
        "dryer": load(2100, 12, 1),
        "tv": load(110, 24, 3, idle_w=1),
        "desk": load(180, 14, 4, idle_w=12),
        "server": load(140, 2, 20, idle_w=60),
        "heat": load(1500, 8, 6),
        "car": load(6900, 18, 1),
    }
    rest = [rng.uniform(50, 80) + load(250, 4, 12) + rng.normal(0, 3, count) for _ in range(3)]
    shared = (made["heat"] + made["car"]) / 3
    phases = [
        rest[0] + shared + made["kettle"] + made["tv"] + made["server"],
        rest[1] + shared + made["fridge"] + made["washer"],
        rest[2] + shared + made["dryer"] + made["desk"],
    ]
    house = sum(phases)
    clouds = np.convolve(rng.uniform(0.2, 1, count), np.ones(3) / 3, "same")
    sun = 5000 * solar * np.maximum(np.sin((hour - 6) / 12 * np.pi), 0) * clouds
    stored, discharge = 20_000.0, np.zeros(count)
    for index in range(count * battery):
        wanted = np.clip(house[index] - sun[index], -2500, 2500)
        discharge[index] = np.clip(wanted, stored - 60_000, stored)
        stored -= discharge[index]
    grid = house - sun - discharge
    made |= {"house": house, "solar": sun, "battery": discharge, "grid": grid}
    made |= {"import": np.maximum(grid, 0), "export": np.maximum(-grid, 0)}
    made |= {"discharge": np.maximum(discharge, 0), "charge": np.maximum(-discharge, 0)}
    # The car also charges away from home, and a panel is on another roof.
    made |= {"away": load(50_000, 5, 1), "elsewhere": load(400, 5, 8)}
    for number, phase in enumerate(phases, 1):
        net = phase - (sun + discharge) / 3
        made |= {f"house{number}": phase, f"grid{number}": net}
        made |= {f"import{number}": np.maximum(net, 0), f"export{number}": np.maximum(-net, 0)}
    return made
