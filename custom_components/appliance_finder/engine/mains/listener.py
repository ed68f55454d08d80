"""Announces the loads that a network knows better than their steps do, while they run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..reports import EventType, Noticed, Report, Run
from ..units import BIN_S, BINS_PER_HOUR, WS_PER_KWH, Floats32
from .catalogue import Load, kind_load
from .heating import Heating
from .network.inputs import LIVE_WINDOW_BINS
from .settler import Settler
from .signal.series import Series, known
from .solver import Period
from .spans import LAUNDRY, LONGEST_RUN_BINS, as_run
from .track import RUNNING, Share

# While nothing runs, the networks are asked only once the mains has moved this much.
STIR_W = 250.0
# A cold wash has no heater to wait for, but these do not seem to start without theirs.
ALWAYS_HEATING = ("dishwasher", "dryer")
# A programme is over when it has seemed so for this long.
QUIET_BINS = 18


@dataclass(frozen=True, slots=True)
class Rule:
    """When a network is asked, and what it must answer."""

    every_bins: int
    # A start needs it to have been this sure for this long, among the latest bins.
    sure: float
    sure_bins: int
    latest_bins: int

    def surest(self, running: Floats32) -> float:
        """Return the highest probability that was kept up for long enough."""
        if len(running) < self.sure_bins:
            return 0.0
        return float(np.convolve(running, np.ones(self.sure_bins), "valid").max()) / self.sure_bins


# A kettle is over before a programme can seem to have started.
PROGRAMME = Rule(every_bins=6, sure=0.92, sure_bins=16, latest_bins=40)
SLOW = Rule(every_bins=8, sure=0.75, sure_bins=8, latest_bins=8)
# A hob's rings go on and off, so the network is seldom sure of it, and least of all just now.
HOB = replace(SLOW, sure=0.6, latest_bins=16)


@dataclass(slots=True)
class OpenRun:
    """An announced run."""

    start: int
    # The bin after the last in which it was seen running.
    until: int
    recent: Series = field(default_factory=Series)
    # What it used before those bins, and what it draws now.
    earlier_ws: float = 0.0
    power_w: float = 0.0

    @property
    def run(self) -> Run:
        """Return it as far as it has got. A very long one has no curve."""
        power_w = known(self.recent.get(min(self.recent.start, self.until), self.until))
        if self.recent.start <= self.start:
            return as_run(self.start, power_w)
        used_ws = self.earlier_ws + float(power_w.sum()) * BIN_S
        return Run(self.start * BIN_S, self.until * BIN_S, used_ws / WS_PER_KWH)

    def take(self, end: int, share: Share) -> None:
        """Take an estimate that ends now."""
        power_w, before = share.power_w[self.start - end :], replace(self.recent)
        self.recent.put(end - len(power_w), power_w, LONGEST_RUN_BINS)
        self.earlier_ws += (
            float(known(before.power_w[: self.recent.start - before.start]).sum()) * BIN_S
        )
        self.power_w = float(share.power_w[-2:].mean() * (share.running[-1] > RUNNING))


@dataclass(slots=True)
class Listener:
    """Runs the networks on the newest bins, every few minutes while anything stirs."""

    runs: dict[str, OpenRun] = field(default_factory=dict)
    # For each load, the bin before which its work has been announced.
    closed_at: dict[str, int] = field(default_factory=dict)

    def current(self, load: str, now: float) -> Run | None:
        """Return a load's announced run so far."""
        return replace(self.runs[load].run, end=now) if load in self.runs else None

    def listen(
        self, settler: Settler, loads: Mapping[str, Load], end: int, out: list[Report]
    ) -> None:
        """Look at the bins up to now, for the loads that are announced from here."""
        self.runs = {id_: run for id_, run in self.runs.items() if id_ in loads}
        for rule in (PROGRAMME, SLOW):
            own = {
                id_: it for id_, it in loads.items() if (it.kind in LAUNDRY) == (rule is PROGRAMME)
            }
            if not own or not self._is_due(rule, settler, own, end):
                continue
            period = Period.of(settler.solver.signal, end - LIVE_WINDOW_BINS, end, end)
            for id_, share in _shares(rule, settler, period, own).items():
                its_rule = HOB if own[id_].kind == "stove" else rule
                if id_ in self.runs:
                    self._continue(its_rule, id_, own[id_], period, share, settler, out)
                else:
                    self._begin(its_rule, id_, own[id_], end, share, out)

    def _is_due(self, rule: Rule, settler: Settler, loads: Mapping[str, Load], end: int) -> bool:
        is_running = bool(loads.keys() & self.runs)
        # A start takes minutes to show anyway, so it is looked for half as often as a finish.
        if end % (rule.every_bins * (1 if is_running and rule is PROGRAMME else 2)):
            return False
        recent_w = settler.solver.signal.mains_w(end - BINS_PER_HOUR, end)
        if np.isnan(recent_w[-1]):
            return False
        risen_w = float(np.fmax.reduce(recent_w[-BINS_PER_HOUR // 4 :]) - np.fmin.reduce(recent_w))
        return is_running or risen_w > min(map(_stir_w, loads.values()))

    def _begin(
        self, rule: Rule, id_: str, load: Load, end: int, share: Share, out: list[Report]
    ) -> None:
        share = share[max(len(share.running) - (end - self.closed_at.get(id_, 0)), 0) :]
        if rule.surest(share.running[-rule.latest_bins :]) <= rule.sure:
            return
        first = load.shape.spans(share.running > RUNNING)[-1][0]
        if rule is not PROGRAMME or share.power_w[first:].sum() * BIN_S >= load.shape.least_ws / 2:
            self.runs[id_] = run = OpenRun(end - len(share.running) + first, end)
            run.take(end, share)
            out.append(Noticed(id_, EventType.STARTED, end * BIN_S, run.run))

    def _continue(
        self,
        rule: Rule,
        id_: str,
        load: Load,
        period: Period,
        share: Share,
        settler: Settler,
        out: list[Report],
    ) -> None:
        run, end = self.runs[id_], period.last
        # After an outage longer than the window, any work in it is another run.
        if run.recent.end >= period.first:
            run.take(end, share)
            share = share[run.start - end :]
            if len(working := np.flatnonzero(share.running > RUNNING)):
                run.until = end - len(share.running) + int(working[-1]) + 1
            quiet_bins = QUIET_BINS if rule is PROGRAMME else load.shape.pause_s / BIN_S
            if end - run.until < quiet_bins or _may_heat_again(id_, load, run, period, settler):
                return
        # A run that began before the window has outlasted any mistake.
        believed = run.start < period.first or rule.surest(share.running) > 2 * rule.sure - 1
        made = run.run
        real = believed and made.energy_kwh >= load.shape.least_kwh
        real &= made.duration_s >= load.shape.shortest_s
        out.append(
            Noticed(id_, EventType.FINISHED if real else EventType.CANCELLED, end * BIN_S, made)
        )
        self.closed_at[id_] = end if rule is PROGRAMME else run.until
        del self.runs[id_]


def _stir_w(load: Load) -> float:
    """Return the least rise with which a load can have started."""
    return max(STIR_W, load.level_w / 2 * (load.kind in ALWAYS_HEATING))


def _shares(
    rule: Rule, settler: Settler, period: Period, loads: Mapping[str, Load]
) -> dict[str, Share]:
    if rule is SLOW:
        found = settler.solver.slow_loads(period, settler.lowest_w, settler.memory, 0.0)
    else:
        found = settler.solver.kinds(period, settler.catalogue, LIVE_WINDOW_BINS)
    slots = {id_: kind_load(it.kind or "") for id_, it in loads.items()}
    return {id_: found[slot] for id_, slot in slots.items() if slot in found}


def _may_heat_again(id_: str, load: Load, run: OpenRun, period: Period, settler: Settler) -> bool:
    if load.kind != "dishwasher":
        return False
    if load.loan:
        last = settler.solver.signal.last_lent(id_, load.loan.since)
        past_w = settler.solver.signal.lent_w(id_, last - load.kept_bins, last)
    else:
        # The part of this run that has settled is no whole programme to learn from.
        past_w = load.track.power_w(run.start - load.kept_bins, run.start)
    heating = Heating.learn(past_w, load.level_w)
    return heating is not None and not heating.is_over(run.recent.power_w, period.mains_w)
