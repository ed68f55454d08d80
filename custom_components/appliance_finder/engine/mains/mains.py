"""Takes the supply's readings, and says when each part of the search has its turn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..evidence import Evidence
from ..home import HOUSE_ROLES, Home, Role
from ..integrator import Integrator
from ..kinds import Models
from ..reports import HOUSE, Booked, Fault, Report, Solved
from ..units import BIN_S, BINS_PER_HOUR, WS_PER_KWH
from .found import FoundLoads
from .judging import Judging
from .lending import Lending
from .settler import REVIEW_BINS
from .signal.accounts import Accounts
from .signal.always_on import AlwaysOn
from .signal.faults import Checks
from .signal.series import bin_at, next_hour
from .signal.stretch import Signal
from .steps import Switching
from .steps.spotter import Live, Spotter
from .windows import AHEAD_BINS

# A bin counts as seen when the meter was there for this share of it.
SEEN_SHARE = 0.5


@dataclass(slots=True)
class Mains(FoundLoads):
    """Finds appliances in what the plugs leave of the mains, live and settled."""

    accounts: Accounts = field(default_factory=Accounts)
    always_on: AlwaysOn = field(default_factory=AlwaysOn)
    checks: Checks = field(default_factory=Checks)
    deadline: float = math.inf
    # Each of the supply's sensors, for the evidence.
    sensors: dict[str, Integrator] = field(default_factory=dict)
    outdoors_c: float | None = None
    # True in history that nobody waits on: it settles seldom, and announces nothing.
    is_hurried: bool = False
    _signal: Signal = field(init=False, default_factory=Signal)
    _has_solar: bool = field(init=False, default=False)

    @property
    def available(self) -> bool:
        """Return whether the meter is reporting."""
        return self.board.meter.house_w is not None

    @property
    def house_w(self) -> float | None:
        """Return what the whole house draws."""
        house_w = self.board.meter.house_w
        return None if house_w is None else max(house_w, 0.0)

    @property
    def always_on_w(self) -> float | None:
        """Return what the house draws all the time, apart from its plugs."""
        return self.always_on.power_w

    @property
    def unbooked_kwh(self) -> float:
        """Return what the house has used that the ledger has not been given yet."""
        return (sum(self.accounts.unbooked_w) * BIN_S + self.board.meter.bin_ws) / WS_PER_KWH

    def configure(self, home: Home, models: Models, evidence: Evidence) -> None:
        """Take the home's sensors, the models, and where to keep what is seen."""
        self._signal, self.board.keep = Signal.of(home, evidence), self._keep_step
        supply = (sensor.id for sensor in home.with_role(*HOUSE_ROLES))
        self.sensors = {it: self.sensors.get(it) or Integrator() for it in supply}
        self._has_solar = bool(home.with_role(Role.SOLAR))
        self.board.configure(home)
        self.settler.configure(self._signal, models, home.time_zone)
        if not self._signal.thermometer:
            self.outdoors_c = None

    def update(self, time: float, sensor_id: str, value: float | None, out: list[Report]) -> None:
        """Take a reading from any sensor."""
        board = self.board
        if sensor := self.sensors.get(sensor_id):
            sensor.update(time, value)
        elif sensor_id == self._signal.thermometer:
            self.outdoors_c = value
        board.update(time, sensor_id, value)
        self.deadline = board.deadline
        if board.happenings:
            self._announce(time, out)

    def update_plug(self, time: float, plug: str, power_w: float | None, out: list[Report]) -> None:
        """Take a plug's reading by a shorter way."""
        self.board.update_plug(time, plug, power_w)
        if self.board.happenings:
            self._announce(time, out)

    def wake(self, now: float, out: list[Report]) -> None:
        """Act on the time, because the deadline has passed."""
        self.board.wake(now)
        self.deadline = self.board.deadline
        if self.board.happenings:
            self._announce(now, out)

    def close_bin(
        self,
        end: float,
        plugs_w: float,
        lent_w: Mapping[str, float],
        quiet_until: float,
        out: list[Report],
    ) -> None:
        """End a bin, given the mean of all plugs in it and of each lent load."""
        board = self.board
        bin_ = board.close_bin(end, plugs_w, self.always_on.power_w or 0.0)
        self.deadline = board.deadline
        seen = bin_.covered >= SEEN_SHARE
        self.checks.add_bin(bin_, self._has_solar)
        board.has_hidden_solar = self.checks.negative.raised
        self.always_on.add_bin(end, bin_.remainder_w if seen and board.shows_floor(end) else None)
        self.accounts.add_bin(bin_, out)
        sensors_w = {} if self.outdoors_c is None else {self._signal.thermometer: self.outdoors_c}
        for key, sensor in self.sensors.items():
            sensor.close_bin(end)
            mean_w = sensor.bins_w.pop()
            sensors_w[key], sensor.seen_bins = mean_w if sensor.seen_bins else math.nan, 0
        remainder_w = bin_.prompt_w if seen else math.nan
        self._signal.evidence.add_bin(end, remainder_w, plugs_w, sensors_w, lent_w)
        if not self.is_searching:
            board.take_uses(end)
            return
        loads = self.settler.catalogue.loads
        for load in lent_w:
            if load in loads and (loan := loads[load].loan):
                loan.seen_bins += 1
        if bin_.clouded:
            self.settler.note_cloud(end)
        self.is_hurried = quiet_until > end + REVIEW_BINS * BIN_S and not any(
            it.confirmed and it.offered for it in loads.values()
        )
        self.search(bin_at(end), out)

    def search(self, now: int, out: list[Report]) -> None:
        """Look for the loads, now that the evidence reaches to a bin."""
        board, settler, end = self.board, self.settler, now * BIN_S
        if now != self.now + 1:
            # After a jump in time, what came before can wait for nothing more.
            self._settle(self.now, out, final=True)
            settler.settled, settler.began = now - 1, settler.began or now
        self.now = now
        settler.pending += board.take_uses(end)
        if board.happenings or (self.available and self.watcher.live.is_due(end)):
            self._announce(end, out).review()
        if not self.is_hurried:
            self.watcher.listen(settler, now, out)
        if now % (REVIEW_BINS if self.is_hurried else BINS_PER_HOUR) == 0:
            self._settle(now - AHEAD_BINS, out, final=False)
            if not self.is_hurried:
                Lending(settler).look_after(now)
            if now % REVIEW_BINS == 0:
                Judging(settler).review(now)
        if settler.stale_from is not None and not self.is_hurried:
            settler.solve_again(now, self._unfinished(), out)

    def retract(self, since: float, until: float, power_w: float, out: list[Report]) -> None:
        """Take a frozen sensor's power out of the house, between the edges of two bins."""
        self.accounts.book_house(until, out)
        out.append(Booked(HOUSE, since, np.full(round((until - since) / BIN_S), -power_w)))
        self._signal.evidence.forget_mains_since(since)
        for id_, load in self.settler.catalogue.offered.items():
            first = next_hour(max(bin_at(since), load.loan.since if load.loan else 0))
            if (count := self.settler.settled - first) > 0:
                out.append(Solved(id_, first * BIN_S, np.zeros(count), ()))
        self.settler.doubt(bin_at(since))

    def close(self, now: float, out: list[Report]) -> None:
        """Settle everything, at the end of a recording."""
        settler = self.settler
        self.accounts.book_house(now, out)
        settler.pending += self.board.close(now)
        self.watcher.live, self.deadline = Live(), self.board.deadline
        if self.is_searching and settler.settled < self.now:
            self._settle(self.now - AHEAD_BINS, out, final=False)
            Judging(settler).review(self.now)
            if settler.stale_from is not None:
                settler.solve_again(self.now, (), out)
            self._settle(self.now, out, final=True)

    def faults(self) -> set[Fault]:
        """Return what is wrong with the sensors."""
        raised = {
            Fault.SLOW_METER: self.board.meter.is_slow,
            Fault.NEGATIVE_MAINS: self.checks.negative.raised and not self._has_solar,
            Fault.PLUGS_EXCEED_MAINS: self.checks.excess.raised,
        }
        return {fault for fault, is_raised in raised.items() if is_raised}

    def _keep_step(self, step: Switching, plugged: bool) -> None:
        var = math.nan if step.reactive_var is None else step.reactive_var
        self._signal.evidence.add_step(
            (step.time, step.delta_w, var, step.surge_w, step.rise_s, step.doubtful, plugged)
        )

    def _announce(self, now: float, out: list[Report]) -> Spotter:
        spotter = self.watcher.spotter(self.settler.catalogue, now, out, quiet=self.is_hurried)
        for happening in self.board.happenings if self.is_searching else ():
            spotter.take(happening)
        self.board.happenings.clear()
        return spotter

    def _settle(self, until: int, out: list[Report], *, final: bool) -> None:
        settler, always_on = self.settler, self.always_on
        if (first := settler.settled) >= until:
            return
        settler.meter_interval_s = self.board.meter.interval_s or settler.meter_interval_s
        if always_on.lowest_w is not None:
            settler.lowest_w = always_on.lowest_w
        room_w, left_w = settler.settle(until, self.now, self._unfinished(), out, final=final)
        for at in range(0, len(left_w), BINS_PER_HOUR):
            always_on.add_hour(left_w[at : at + BINS_PER_HOUR])
        self.accounts.book_always_on(first * BIN_S, room_w, always_on.power_w or 0.0, out)
