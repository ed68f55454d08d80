"""Turns readings into operations and uses, leaving out what plugs and clouds do."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo

from ...home import Home, Role
from ...units import BIN_S, MINUTE_S
from ..signal.meter import LONGEST_INTERVAL_S, SURGE_S, Meter
from ..signal.sky import Sky
from .finder import StepFinder, Switching
from .operations import Operation, Pairing
from .plug_steps import PlugSteps
from .uses import ELSEWHERE, LONGEST_PAUSE_S, Joiner, Use

# After a shorter drop-out, a changed level is taken as a step.
BRIEF_OUTAGE_S = 3 * MINUTE_S
# After a longer one, a load that seems to be on is not taken to be in the same run.
LONG_OUTAGE_S = 30 * MINUTE_S
OUTAGES_KEPT = 8
# Local hours in which panels that have no sensor may be at work.
DAYLIGHT_HOURS = range(5, 21)
DARK_HOURS = (22, 23, 0, 1, 2, 3)
SWITCHINGS_KEPT = 60


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """A step up that turned out to be a plug's, or a cloud."""

    on: Switching


type Happening = Switching | Operation | Withdrawn


@dataclass(slots=True)
class Bin:
    """One bin of the supply."""

    end: float
    # The mean while it was available, and the share of the bin that this was.
    house_w: float
    covered: float
    plugs_w: float
    # The best guess at what the plugs leave, free of their lag and of stale solar.
    remainder_w: float
    # The same without waiting for plugs that have not reported, which would blur every load of a
    # size that a plug has ever drawn. The network knows a programme by that detail.
    prompt_w: float
    # If the house includes an old solar reading, the least that it can really have drawn.
    least_w: float | None
    # Whether the sun may be hiding in the readings, and whether clouds may be in the remainder.
    sunlit: bool
    clouded: bool


@dataclass(slots=True)
class Switchboard:
    """Everything between the sensors and a list of uses."""

    meter: Meter = field(default_factory=Meter)
    sky: Sky = field(default_factory=Sky)
    finder: StepFinder = field(default_factory=StepFinder)
    plugs: PlugSteps = field(default_factory=PlugSteps)
    pairing: Pairing = field(default_factory=Pairing)
    joiner: Joiner = field(default_factory=Joiner)
    # The same for the steps that plugs made, which show how their loads look in the mains.
    plug_pairing: Pairing = field(default_factory=Pairing)
    plug_joiner: Joiner = field(default_factory=Joiner)
    switchings: list[Switching] = field(default_factory=list)
    down_since: float | None = None
    outages: list[tuple[float, float]] = field(default_factory=list)
    remainder_w: float = 0.0
    prompt_w: float = 0.0
    # What the house drew at the last report of a slow solar sensor, and the steps since.
    anchor_w: float = 0.0
    anchored_at: float = -math.inf
    has_hidden_solar: bool = False
    # What the live estimate has not been told yet.
    happenings: list[Happening] = field(init=False, default_factory=list)
    # Is given each step, and whether a plug made it.
    keep: Callable[[Switching, bool], None] | None = field(init=False, default=None)
    _zone: tzinfo = field(init=False, default=UTC)

    @property
    def deadline(self) -> float:
        """Return when a step will next be due."""
        if waiting := self.plugs.waiting:
            return min(self.finder.deadline, waiting[0][1])
        return self.finder.deadline

    def configure(self, home: Home) -> None:
        """Take the home's sensors."""
        self._zone = home.time_zone
        before_w = self.meter.house_w
        self.meter.configure(home)
        if self.meter.house_w != before_w:
            self.finder.restart()
        plugs = [sensor.id for sensor in home.with_role(Role.PLUG)]
        self.plugs.configure([s.id for s in home.with_role(Role.PLUG) if s.parent not in plugs])

    def update_plug(self, time: float, plug: str, power_w: float | None) -> None:
        """Take a reading from a plug that the supply feeds directly."""
        if late := self.plugs.update(time, plug, power_w):
            self._withdraw(late)
            self._pair_for_plug(late)

    def update(self, time: float, sensor_id: str, value: float | None) -> None:
        """Take a reading."""
        meter = self.meter
        if sensor_id not in meter.paces:
            self.update_plug(time, sensor_id, value)
            return
        if time >= self.finder.deadline:
            self.wake(time)
        solar_w = meter.solar_w
        meter.update(time, sensor_id, value)
        house_w = meter.house_w
        if house_w is None:
            self.down_since = time if self.down_since is None else self.down_since
            return
        if self.down_since is not None:
            if time - self.down_since > BRIEF_OUTAGE_S:
                self.finder.restart()
                self.outages = [*self.outages[1 - OUTAGES_KEPT :], (self.down_since, time)]
                if time - self.down_since > LONG_OUTAGE_S:
                    self._end(self.pairing.end_all(self.down_since))
            self.down_since = None
        if meter.solar_w != solar_w and meter.solar_is_slow:
            self.finder.shift(meter.solar_w - solar_w)
            self.sky.report(time, meter.solar_w)
            self.anchor_w, self.anchored_at = house_w, time
        elif step := self.finder.update(
            time, house_w, meter.reported_var, meter.settle_s, meter.only is not None
        ):
            self._take(step)
            self.wake(time)

    def wake(self, now: float) -> None:
        """Pass on the steps that are due."""
        if now >= self.finder.deadline and (step := self.finder.finish(self.meter.reactive_var())):
            self._take(step)
        if not self.plugs.waiting:
            return
        for step, plugged in self.plugs.release(now, self.meter.settle_s + SURGE_S):
            if self.keep:
                self.keep(step, plugged)
            self.pair(step, plugged)

    def pair(self, step: Switching, plugged: bool) -> None:
        """Take a step, now that it is known whether a plug made it."""
        if plugged:
            self._pair_for_plug(step)
            return
        if self.switchings:
            step = replace(step, quiet_s=max(step.time - self.switchings[-1].time, 0.0))
        self.switchings = [*self.switchings[1 - SWITCHINGS_KEPT :], step]
        if step.delta_w > 0:
            self.happenings.append(step)
        self._end(self.pairing.add(step))

    def end_beyond(self, now: float, room_w: float) -> None:
        """End what cannot still be on, when the mains is only that far above its floor."""
        self._end(self.pairing.check(now, room_w))

    def close_bin(self, end: float, plugs_w: float, floor_w: float) -> Bin:
        """End a bin, and any operation that the mains has fallen below."""
        self.wake(end)
        house_w, covered = self.meter.close_bin(end)
        stale = self._solar_is_stale
        sunlit = stale or self._is_hidden_sun_up(end)
        swing_w = self.plugs.swing_w(end - BIN_S, self.meter.settle_s)
        doubt_w = swing_w + self._awaited_w(end)
        if covered:
            # The remainder moves only as far as it surely has, whatever the plugs' lag.
            measured_w = (self.anchor_w if stale else house_w) - plugs_w
            self.remainder_w = min(
                max(self.remainder_w, measured_w - doubt_w), measured_w + doubt_w
            )
            self.prompt_w = min(max(self.prompt_w, measured_w - swing_w), measured_w + swing_w)
        if self.pairing.open:
            self._check_open(end, plugs_w, floor_w - doubt_w, stale, sunlit)
        least_w = None
        if stale and covered == 1:
            sure_w = sum(on.delta_w for on in self.pairing.open if not on.doubtful)
            least_w = plugs_w + floor_w + min(sure_w, max(self.remainder_w - floor_w, 0.0))
        seldom = self.meter.solar_interval_s > LONGEST_INTERVAL_S
        clouded = sunlit and (not stale or (seldom and end < self.sky.cloudy_until))
        return Bin(
            end,
            house_w,
            covered,
            plugs_w,
            self.remainder_w,
            self.prompt_w,
            least_w,
            sunlit,
            clouded,
        )

    def take_uses(self, now: float) -> list[Use]:
        """Remove and return the uses that are over, those of plugs too."""
        if not self.joiner.uses and not self.plug_joiner.uses:
            return []
        now -= self.meter.settle_s + LONGEST_INTERVAL_S
        uses = self.joiner.take_over(now, self.pairing.open)
        for use in uses:
            if self.plugs.made(use.power_w, use.start - LONGEST_PAUSE_S, use.end + LONGEST_PAUSE_S):
                use.load = ELSEWHERE
        for use in self.plug_joiner.take_over(now, self.plug_pairing.open):
            use.plugged = True
            uses.append(use)
        return uses

    def discard(self, steps: Collection[Switching]) -> None:
        """Forget the unfinished uses that began with any of these steps."""
        times = {step.time for step in steps}
        self.joiner.uses = [use for use in self.joiner.uses if use.start not in times]

    def close(self, now: float) -> list[Use]:
        """End everything, and return the last uses."""
        self.wake(now + LONGEST_INTERVAL_S * 2)
        self._end(self.pairing.end_all(now if self.down_since is None else self.down_since))
        self.plug_pairing.end_all(now)
        self.happenings.clear()
        return self.take_uses(math.inf)

    def shows_floor(self, time: float) -> bool:
        """Return whether no unreported sun can be lowering the readings, even at dawn."""
        if not self.meter.solar_is_slow and not self.has_hidden_solar:
            return True
        return (
            not self.sky.sun_is_up and datetime.fromtimestamp(time, self._zone).hour in DARK_HOURS
        )

    @property
    def _solar_is_stale(self) -> bool:
        """Return whether the house includes a solar reading that clouds may have outdated."""
        return self.meter.solar_is_slow and self.sky.sun_is_up

    def _is_hidden_sun_up(self, time: float) -> bool:
        return (
            self.has_hidden_solar
            and datetime.fromtimestamp(time, self._zone).hour in DAYLIGHT_HOURS
        )

    def _take(self, step: Switching) -> None:
        within_sun = self._solar_is_stale and abs(step.delta_w) < self.sky.peak_w
        if within_sun or self._is_hidden_sun_up(step.time):
            # A cloud takes its time, and a switch does not.
            if step.rise_s > self.meter.interval_s + SURGE_S:
                return
            step = replace(step, doubtful=True)
        if step.time > self.anchored_at and self.meter.solar_interval_s > LONGEST_INTERVAL_S:
            self.anchor_w += step.delta_w
        self.plugs.hold(step)

    def _check_open(
        self, now: float, plugs_w: float, floor_w: float, stale: bool, sunlit: bool
    ) -> None:
        if self.down_since is not None:
            return
        if stale:
            for on in [on for on in self.pairing.open if on.doubtful]:
                if cloud := self.sky.was_cloud(on):
                    self._withdraw(on)
                elif cloud is not None:
                    self.pairing.vouch_for(on)
        if (
            self.deadline != math.inf
            and self._moving_since() > now - 2 * self.meter.settle_s - BIN_S
        ):
            return
        level_w = max(self.remainder_w, (self.meter.house_w or 0.0) - plugs_w)
        if sunlit:
            level_w = self.anchor_w - plugs_w if self.anchored_at > now - BIN_S else math.inf
        room_w = level_w - floor_w
        # What is off after an outage was last seen before it.
        just_back = self.outages and now - self.outages[-1][1] <= 2 * BIN_S
        self.end_beyond(self.outages[-1][0] if just_back else now, room_w)

    def _awaited_w(self, now: float) -> float:
        """Return how much of the last bin the plugs may be about to report."""
        if not self.plugs.trails:
            return 0.0
        sizes_w = [abs(step.delta_w) for step, _ in self.plugs.waiting]
        if self.finder.deadline != math.inf:
            sizes_w.append(abs(self.finder.latest_w - (self.finder.level_w or 0.0)))
        return sum(size_w for size_w in sizes_w if self.plugs.made(size_w, -math.inf, now))

    def _moving_since(self) -> float:
        return self.plugs.waiting[-1][0].time if self.plugs.waiting else self.finder.start

    def _end(self, operations: list[Operation]) -> None:
        for operation in operations:
            self.happenings.append(operation)
            for seen in self._seen_parts(operation):
                self.joiner.add(seen)

    def _seen_parts(self, operation: Operation) -> Iterator[Operation]:
        """Cut the outages out of an operation."""
        for since, until in self.outages:
            if operation.on.time < since < operation.end:
                yield replace(operation, end=since, paired=False)
                if operation.end < until + 2 * BIN_S:
                    return
                operation = replace(operation, on=replace(operation.on, time=until), paired=False)
        yield operation

    def _withdraw(self, step: Switching) -> None:
        # Phases can step at the same instant, so the time alone does not tell steps apart.
        which = step.time, step.delta_w
        kept = [on for on in self.pairing.open if (on.time, on.delta_w) != which]
        if len(kept) < len(self.pairing.open):
            self.pairing.open = kept
            self.happenings.append(Withdrawn(step))

    def _pair_for_plug(self, step: Switching) -> None:
        for operation in self.plug_pairing.add(step):
            if operation.paired:
                self.plug_joiner.add(operation)
        self.plug_pairing.check(step.time, (self.meter.house_w or 0.0) + abs(step.delta_w))
