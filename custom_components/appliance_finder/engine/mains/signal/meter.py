"""Adds up phases, export, solar and batteries into what the house draws."""

import math
from dataclasses import dataclass, field

from ...home import Home, Role, Sensor
from ...pace import Pace
from ...units import BIN_S

# No meter that is worth following reports less often. Longer gaps are a steady load.
LONGEST_INTERVAL_S = 75.0
# From here on, whole uses of a kettle fall between two readings.
SLOW_INTERVAL_S = 110.0
# A level must outlast a motor's starting surge.
SURGE_S = 4.0
# How far apart phases may report, until their pace is known.
UNKNOWN_SKEW_S = 12.0
# Readings this close together are one report from one device.
SAME_REPORT_S = 0.5


@dataclass(slots=True)
class Meter:
    """The supply's sensors. Solar or a battery that is unavailable is asleep, and gives nothing."""

    values: dict[str, float] = field(default_factory=dict)
    paces: dict[str, Pace] = field(default_factory=dict)
    # None while a grid sensor is unavailable. Negative if there are panels with no sensor.
    house_w: float | None = None
    solar_w: float = 0.0
    # The reactive power at the end of the last complete report.
    reported_var: float | None = None
    time: float = 0.0
    bin_ws: float = 0.0
    bin_covered_s: float = 0.0
    # How long a level must hold before every sensor has had its say.
    settle_s: float = field(init=False, default=SURGE_S)
    interval_s: float = field(init=False, default=0.0)
    # Whether solar reports too seldom for its held value to be added to the grid's.
    solar_is_slow: bool = field(init=False, default=False)
    solar_interval_s: float = field(init=False, default=0.0)
    # The mains, export, solar and battery sensors.
    _ids: tuple[list[str], ...] = field(init=False, default=([], [], [], []))
    _companions: list[Sensor] = field(init=False, default_factory=list)
    # The sensor that gives the whole supply, if one does.
    only: str | None = field(init=False, default=None)

    def configure(self, home: Home) -> None:
        """Take the home's sensors, and forget any that have gone."""
        supply = Role.MAINS, Role.EXPORT, Role.SOLAR, Role.BATTERY
        self._ids = tuple([sensor.id for sensor in home.with_role(role)] for role in supply)
        grid = self._ids[0]
        # Each phase counts once, by the most telling of its sensors.
        companions = {
            sensor.parent: sensor
            for role in (Role.POWER_FACTOR, Role.APPARENT, Role.REACTIVE)
            for sensor in home.with_role(role)
            if sensor.parent in grid
        }
        self._companions = list(companions.values())
        powers = [sensor.id for sensor in home.with_role(*supply)]
        self.only = powers[0] if len(powers) == 1 and grid else None
        kept = [*powers, *(sensor.id for sensor in self._companions)]
        self.paces = {sensor: self.paces.get(sensor, Pace()) for sensor in kept}
        self.values = {sensor: value for sensor, value in self.values.items() if sensor in kept}
        self._add_up()
        self._judge_paces()

    def update(self, time: float, sensor_id: str, value: float | None) -> None:
        """Take a reading from one of the sensors in `paces`."""
        if self._companions and time - self.time > SAME_REPORT_S:
            self.reported_var = self.reactive_var()
        self._integrate(time)
        if value is None:
            self.values.pop(sensor_id, None)
            self.paces[sensor_id].last = None
        else:
            self.values[sensor_id] = value
            if self.paces[sensor_id].note(time):
                self._judge_paces()
        if sensor_id == self.only:
            self.house_w = value
        else:
            self._add_up()

    def close_bin(self, end: float) -> tuple[float, float]:
        """Return the mean power while available in the bin, and what share of it that was."""
        self._integrate(end)
        area_ws, covered_s = self.bin_ws, self.bin_covered_s
        self.bin_ws = self.bin_covered_s = 0.0
        return area_ws / covered_s if covered_s else 0.0, min(covered_s / BIN_S, 1.0)

    def reactive_var(self) -> float | None:
        """Return the reactive power of all phases, if it is known and keeps up with the power."""
        total_var = 0.0
        for sensor in self._companions:
            value, power_w = self.values.get(sensor.id), self.values.get(sensor.parent or "")
            if value is None or power_w is None:
                return None
            if sensor.role is Role.REACTIVE:
                total_var += value
                continue
            if sensor.role is Role.POWER_FACTOR:
                value = power_w / value if value else power_w
            total_var += math.sqrt(max(value * value - power_w * power_w, 0.0))
        return total_var if self._companions else None

    @property
    def is_slow(self) -> bool:
        """Return whether the meter is polled too seldom for much to be found."""
        paces = [self.paces[sensor] for sensor in self._ids[0]]
        return bool(paces) and all(p.polled and p.interval_s >= SLOW_INTERVAL_S for p in paces)

    def _integrate(self, time: float) -> None:
        if self.house_w is not None:
            self.bin_ws += self.house_w * (time - self.time)
            self.bin_covered_s += time - self.time
        self.time = time

    def _add_up(self) -> None:
        values, (grid, export, solar, battery) = self.values, self._ids
        self.solar_w = sum([values.get(sensor, 0.0) for sensor in solar]) if solar else 0.0
        try:
            grid_w = sum([values[sensor] for sensor in grid])
            if export:
                # A mains sensor that goes negative has already counted the export.
                grid_w = max(grid_w, 0.0) - sum([values[sensor] for sensor in export])
        except KeyError:
            self.house_w = None
            return
        battery_w = sum([values.get(sensor, 0.0) for sensor in battery]) if battery else 0.0
        self.house_w = grid_w + self.solar_w + battery_w if grid else None

    def _judge_paces(self) -> None:
        def followed_s(sensors: list[str]) -> float:
            intervals_s = (self.paces[sensor].interval_s for sensor in sensors)
            return max((it for it in intervals_s if it <= LONGEST_INTERVAL_S), default=0.0)

        grid, _, solar, battery = self._ids
        self.interval_s = followed_s(grid)
        self.solar_interval_s = max((self.paces[it].interval_s for it in solar), default=0.0)
        self.solar_is_slow = self.solar_interval_s > max(1.5 * self.interval_s, UNKNOWN_SKEW_S)
        if self.only:
            self.settle_s = max(1.2 * self.interval_s, SURGE_S)
            return
        slowest_s = followed_s(grid + battery + ([] if self.solar_is_slow else solar))
        self.settle_s = max(1.5 * slowest_s, SURGE_S) if slowest_s else UNKNOWN_SKEW_S
