"""Whatever befalls a home, in any order, its statistics are what was used and no total falls."""

from unittest.mock import patch

import numpy as np
import pytest

from tests.integration.house import DAY, HOUR, MAINS, MINUTE, PLUG, T0, heard
from tests.integration.test_energy_dashboard import bars, rows
from tests.integration.test_failures import DOOR, OTHER_PARTS, TRACKER

SPARE = "sensor.spare_plug_power"
NAMES = {PLUG: "Kettle", SPARE: "Toaster"}


class Home:
    """Two appliances and a meter, and the truth about what they used."""

    def __init__(self, house, rng):
        self.house, self.rng = house, rng
        self.hour, self.backup = 1, None
        self.used_kwh = {plug: {} for plug in NAMES}
        self.shown_kwh = dict.fromkeys(NAMES, 0.0)

    def pick(self, items):
        return items[self.rng.integers(len(items))]

    async def use(self):
        """Use one of them in the next hour."""
        plug, minutes = self.pick([*NAMES]), int(self.rng.integers(2, 7))
        start = T0 + self.hour * HOUR + 20 * MINUTE
        for time, power_w in ((start, 1200), (start + minutes * MINUTE, 0)):
            await self.house.play([(time, plug, power_w), (time, MAINS, 100 + power_w)])
        self.used_kwh[plug][self.hour] = round(0.02 * minutes, 2)
        self.hour += 2
        await self.house.wait(HOUR)

    async def choose(self, **sensors):
        await self.house.reconfigure(**sensors)
        await self.house.wait(6, step=3)

    async def check(self):
        await self.house.wait(15 * MINUTE)
        for plug, name in NAMES.items():
            assert await bars(self.house, name) == self.used_kwh[plug]
            assert all(it["start"] < T0 + self.hour * HOUR for it in await rows(self.house, name))
            total_kwh = self.house.number(f"sensor.{name.lower()}_energy")
            assert self.shown_kwh[plug] <= total_kwh <= sum(self.used_kwh[plug].values()) + 0.003
            self.shown_kwh[plug] = total_kwh

    async def crash(self):
        await self.house.crash()
        await self.use()
        await self.house.start()

    async def lose_files(self):
        await self.house.stop()
        kept = {path: it for path, it in self.house.files().items() if self.rng.random() < 0.4}
        self.house.put_back(kept)
        await self.house.start()

    async def restore_backup(self):
        await self.house.stop()
        self.house.put_back(self.backup)
        await self.house.start()

    async def forget_history(self):
        await self.house.forget_history()

    async def pair_again(self):
        await self.house.pair_again(self.pick([MAINS, *NAMES]))

    async def take_out_a_plug(self):
        await self.choose(mains=[MAINS], plug=[self.pick([*NAMES])])
        await self.use()
        await self.choose(mains=[MAINS], plug=[*NAMES])

    async def take_out_the_mains(self):
        await self.choose(plug=[*NAMES])
        await self.use()
        await self.choose(mains=[MAINS], plug=[*NAMES])

    async def run_the_clock_ahead(self):
        self.house.clock_error_s = self.pick([3 * HOUR, 2 * DAY, 90 * DAY])
        await self.house.wait(MINUTE)
        await self.use()
        self.house.clock_error_s = 0
        await self.house.wait(MINUTE)

    async def start_with_the_clock_behind(self):
        await self.house.stop()
        self.house.clock_error_s = -self.pick([3 * HOUR, 2 * DAY, 900 * DAY])
        await self.house.start()
        await self.house.wait(20)
        self.house.clock_error_s = 0
        await self.house.wait(4, step=2)

    async def fail(self):
        with patch(self.pick([TRACKER, DOOR, *OTHER_PARTS]), side_effect=ZeroDivisionError):
            await self.use()
        await self.house.wait(MINUTE)


MISHAPS = [
    *(Home.crash, Home.lose_files, Home.restore_backup, Home.forget_history, Home.pair_again),
    *(Home.take_out_a_plug, Home.take_out_the_mains, Home.run_the_clock_ahead),
    *(Home.start_with_the_clock_behind, Home.fail),
]


@pytest.mark.parametrize("seed", range(3))
async def test_no_recorded_hour_changes_without_a_cause_and_no_total_falls(house, seed):
    house.expects_failures = True
    rng = np.random.default_rng(seed)
    home = Home(house, rng)
    for entity_id in (MAINS, *NAMES):
        house.sensor(entity_id)
    await house.install(mains=[MAINS], plug=[*NAMES])
    for plug, name in NAMES.items():
        await house.add_by_hand(plug, name.lower())
    calls = await house.automation("event.kettle_activity")
    await home.use()
    home.backup = house.files()

    for index in rng.permutation(len(MISHAPS)):
        print(MISHAPS[index].__name__)
        await MISHAPS[index](home)
        await home.use()
        await home.check()

    said = heard(calls)
    assert len(said) >= 4 and said[0::2] == ["started"] * (len(said) // 2)
    assert "started" not in said[1::2]
