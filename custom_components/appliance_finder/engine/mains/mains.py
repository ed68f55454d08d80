"""The mains as the rest of the engine sees it."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..evidence import Evidence
from ..home import HOUSE_ROLES, Home, Role
from ..integrator import Integrator
from ..kinds import KindTable, Models
from ..reports import HOUSE, Booked, Fault, Report, Run, Verdict
from ..units import BIN_S, DAY_S, HOUR_S, WS_PER_KWH
from .always_on import AlwaysOn
from .faults import Checks
from .known.known_kinds import KnownKinds, Shares
from .known.roster import kind_load
from .known.verdicts import is_large
from .large.large_loads import UNDERLYING
from .lending import Lending
from .live import Live, Spotter
from .magnetron import microwave_level_w
from .naming import best_guess, name_load
from .settler import REVIEW_EVERY_S, Settler
from .steps import Switching
from .switchboard import Bin, Switchboard
from .teaching import add_load, loads_like

# A bin counts as seen when the meter was there for this share of it.
SEEN_SHARE = 0.5
# A kind that the network has found already is unlikely to be there twice. One that it has not is
# likelier for each of this load's uses that it took for that kind.
TAKEN_ODDS = 0.15
CLAIM_ODDS = 4.0
LONGEST_FILL_S = 14 * DAY_S


@dataclass(slots=True)
class Mains:
    """Finds appliances in what the plugs leave of the mains, live and settled."""

    board: Switchboard = field(default_factory=Switchboard)
    known: KnownKinds = field(default_factory=KnownKinds)
    settler: Settler = field(default_factory=Settler)
    live: Live = field(default_factory=Live)
    always_on: AlwaysOn = field(default_factory=AlwaysOn)
    checks: Checks = field(default_factory=Checks)
    # The verdicts on the loads that switch on and off.
    named: dict[str, Verdict] = field(default_factory=dict)
    deadline: float = math.inf
    # Each of the supply's sensors, for the evidence.
    sensors: dict[str, Integrator] = field(default_factory=dict)
    # False after a failure: the house is still measured, but nothing is looked for in it.
    is_searching: bool = True
    _evidence: Evidence = field(init=False, default_factory=Evidence)
    _table: KindTable = field(init=False, default_factory=lambda: KindTable({}, {}))
    _has_solar: bool = field(init=False, default=False)
    _phases: list[str] = field(init=False, default_factory=list)
    _thermometers: list[str] = field(init=False, default_factory=list)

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
        return (
            sum(self.settler.accounts.unbooked_w) * BIN_S + self.board.meter.bin_ws
        ) / WS_PER_KWH

    def configure(self, home: Home, models: Models, evidence: Evidence) -> None:
        """Take the home's sensors, the models, and where to keep what is seen."""
        self._evidence, self.board.keep = evidence, self._keep_step
        supply = (sensor.id for sensor in home.with_role(*HOUSE_ROLES))
        self.sensors = {it: self.sensors.get(it) or Integrator() for it in supply}
        self._table, self._has_solar = models.table, bool(home.with_role(Role.SOLAR))
        self.settler.zone = home.time_zone
        self.board.configure(home)
        self.known.configure(models, home.time_zone)
        grid = [sensor.id for sensor in home.with_role(Role.MAINS)]
        # Where export has sensors of its own, a phase shows nothing while it exports.
        self._phases = grid if len(grid) in (2, 3) and not home.with_role(Role.EXPORT) else []
        self._thermometers = [sensor.id for sensor in home.with_role(Role.TEMPERATURE)]
        if not self._thermometers:
            self.known.large.climate.outdoors_c = None

    def update(self, time: float, sensor_id: str, value: float | None, out: list[Report]) -> None:
        """Take a reading from the supply, or from a plug that it feeds directly."""
        board = self.board
        if sensor := self.sensors.get(sensor_id):
            sensor.update(time, value)
        elif sensor_id in self._thermometers:
            self.known.large.climate.outdoors_c = value
        board.update(time, sensor_id, value)
        self.deadline = board.deadline
        if board.happenings:
            self._announce(time, out)

    def wake(self, now: float, out: list[Report]) -> None:
        """Act on the time, because the deadline has passed."""
        self.board.wake(now)
        self.deadline = self.board.deadline
        if self.board.happenings:
            self._announce(now, out)

    def close_bin(
        self, end: float, plugs_w: float, lent_w: Mapping[str, float], out: list[Report]
    ) -> None:
        """End a bin, given the mean of all plugs in it and of each lent load."""
        board, settler = self.board, self.settler
        bin_ = board.close_bin(end, plugs_w, self.always_on.power_w or 0.0)
        self.deadline = board.deadline
        seen = bin_.covered >= SEEN_SHARE
        self.checks.add_bin(bin_, self._has_solar)
        board.has_hidden_solar = self.checks.negative.raised
        self.always_on.add_bin(end, bin_.remainder_w if seen and board.shows_floor(end) else None)
        settler.add_bin(bin_, out)
        sensors_w = {}
        for key, sensor in self.sensors.items():
            sensor.close_bin(end)
            mean_w = sensor.bins_w.pop()
            sensors_w[key], sensor.seen_bins = mean_w if sensor.seen_bins else math.nan, 0
        self._evidence.add_bin(end, bin_.prompt_w if seen else math.nan, plugs_w, sensors_w, lent_w)
        if self.is_searching:
            self.search(bin_, sensors_w, lent_w, out)
        else:
            board.take_uses(end)
            settler.clouded.clear()

    def search(
        self,
        bin_: Bin,
        sensors_w: Mapping[str, float],
        lent_w: Mapping[str, float],
        out: list[Report],
    ) -> None:
        """Look for the loads in a bin that has been measured."""
        board, settler, end = self.board, self.settler, bin_.end
        settler.loans.add_bin(lent_w)
        settler.pending += board.take_uses(end)
        if board.happenings or (self.available and self.live.is_due(end)):
            self._announce(end, out).review()
        remainder_w = max(bin_.prompt_w, 0.0) if bin_.covered >= SEEN_SHARE else math.nan
        if end % HOUR_S == 0 and self.always_on.lows_w:
            self.known.large.lowest_w = self.always_on.lowest_w
        phases_w = [sensors_w.get(phase, math.nan) for phase in self._phases]
        if shares := self.known.add_bin(end, remainder_w, bin_.plugs_w, lent_w, out, phases_w):
            self._commit(end, shares, out)
            self._settle(end, settler.claims.end, out)

    def retract(self, since: float, until: float, power_w: float, out: list[Report]) -> None:
        """Take a frozen sensor's power out of the house, between the edges of two bins."""
        read = Booked(HOUSE, since, np.full(round((until - since) / BIN_S), power_w))
        self.settler.accounts.book_house(until, out)
        self.settler.accounts.count(read)
        out.append(replace(read, power_w=-read.power_w))
        self._evidence.forget_mains_since(since)
        self.known.forget_since(since, out)

    def close(self, now: float, out: list[Report]) -> None:
        """Settle everything, at the end of a recording."""
        self.settler.accounts.book_house(now, out)
        self.settler.pending += self.board.close(now)
        self.live, self.deadline = Live(), self.board.deadline
        if shares := self.known.close():
            self._commit(now, shares, out)
        self._settle(now, math.inf, out)

    def verdicts(self) -> Mapping[str, Verdict]:
        """Return what each load that was found in the mains seems to be."""
        known = {
            load: replace(verdict, ready=verdict.ready and load in self.settler.offered)
            for load, verdict in self.known.verdicts().items()
        }
        return known | self.named

    def teach(self, load: str, kind: str | None) -> None:
        """Take the user's word for a load's kind. None withdraws it."""
        if own := self.settler.catalogue.loads.get(load):
            own.confirmed = kind is not None
        elif load in self.known.verdicts():
            self.known.teach(load, kind)
            if kind:
                self.settler.offer(load)

    def current(self, load: str, now: float) -> Run | None:
        """Return a load's announced run so far."""
        if self._is_networks(load):
            return self.known.current(load, now)
        return self.live.current(load, now)

    def power_w(self, load: str) -> float | None:
        """Return what a load draws, by the live estimate."""
        if not self.is_searching:
            return None
        return self.known.power_w(load) if self._is_networks(load) else self.live.power_w(load)

    def switched_w(self, load: str) -> float | None:
        """Return the step by which a load switches, if it is known by its steps."""
        catalogue = self.settler.catalogue
        signatures = catalogue.signatures(load) if load in catalogue.loads else []
        return signatures[0].power_w if signatures else None

    def faults(self) -> set[Fault]:
        """Return what is wrong with the sensors."""
        raised = {
            Fault.SLOW_METER: self.board.meter.is_slow,
            Fault.NEGATIVE_MAINS: self.checks.negative.raised and not self._has_solar,
            Fault.PLUGS_EXCEED_MAINS: self.checks.excess.raised,
        }
        return {fault for fault, is_raised in raised.items() if is_raised}

    def lend(self, load: str, kind: str) -> bool:
        """Start learning a plug's load, and return whether it could be followed in the mains."""
        return self._lending.lend(load, kind, self._table)

    def unlend(self, load: str) -> None:
        """Stop learning a plug's load."""
        self._lending.unlend(load)

    def follow(self, load: str, since: float, out: list[Report]) -> None:
        """Book a lent load from the mains, from the moment when its plug went."""
        self._lending.follow(load, max(since, self.board.meter.time - LONGEST_FILL_S), out)

    def unfollow(self, load: str, since: float, out: list[Report]) -> None:
        """Leave a load to its plug again, and take back what was booked since it returned."""
        self.live.running.pop(load, None)
        # Without its model, a load may be followed in name only.
        if load in self.settler.catalogue.history.followed:
            self._lending.unfollow(load, since, out)

    def follow_quality(self, load: str) -> float | None:
        """Return the energy F1 that a lent load would have in the mains, once that is known."""
        return self._lending.quality(load)

    def forget_run(self, load: str, run: Run) -> None:
        """Learn that a run was not this load's."""
        if load not in self.settler.catalogue.loads:
            self.known.forget_run(load, run)
        self.settler.catalogue.reject(load, run)

    def switchings(self, since: float) -> list[Switching]:
        """Return the latest steps that no plug made, from a time on."""
        return [step for step in self.board.switchings if step.time >= since]

    def loads_like(self, pairs: Sequence[tuple[Switching, Switching]]) -> list[str]:
        """Return the loads that could have made some steps, the likeliest first."""
        return loads_like(self.settler.catalogue, self._one_step(), pairs)

    def learn_load(
        self, pairs: Sequence[tuple[Switching, Switching]], unlike: Collection[str] = ()
    ) -> str:
        """Return the load that the user switched on and off, adding it if it is new."""
        known = next((it for it in self.loads_like(pairs) if it not in unlike), None)
        load = known or add_load(self.settler.catalogue, pairs)
        # The demonstration says nothing of how long it runs.
        self.board.discard([on for on, _ in pairs])
        return load

    @property
    def _lending(self) -> Lending:
        return Lending(self.settler, self.known)

    def _keep_step(self, step: Switching, plugged: bool) -> None:
        var = math.nan if step.reactive_var is None else step.reactive_var
        self._evidence.add_step(
            (step.time, step.delta_w, var, step.surge_w, step.rise_s, step.doubtful, plugged)
        )

    def _is_networks(self, load: str) -> bool:
        """Return whether the network makes a load's live estimate."""
        return load not in self.settler.catalogue.loads and self.known.is_live(load)

    def _one_step(self) -> list[str]:
        """Return the network's offered loads that switch in one step."""
        return [load for load in self.settler.offered if not self.known.is_live(load)]

    def _announce(self, now: float, out: list[Report]) -> Spotter:
        catalogue = self.settler.catalogue
        loads = [*self._one_step(), *catalogue.loads]
        spotter = Spotter(self.live, catalogue, loads, now, out)
        for happening in self.board.happenings if self.is_searching else ():
            spotter.take(happening)
        self.board.happenings.clear()
        return spotter

    def _commit(self, now: float, shares: Shares, out: list[Report]) -> None:
        settler = self.settler
        running = [
            running.so_far(now)
            for load, running in self.live.running.items()
            if load in settler.catalogue.loads
        ]
        settler.correct(shares, running, self.board.joiner.uses)
        self.known.commit(shares, out)
        large_w = (shares.power_w.get(kind_load(kind), 0.0) for kind in UNDERLYING)
        self.always_on.add_hour(shares.remainder_w - sum(large_w))
        settler.book_always_on(shares, self.always_on.power_w or 0.0, out)
        for load, verdict in self.known.verdicts().items():
            if verdict.ready and load not in settler.offered:
                twins = [
                    id_ for id_, own in self.named.items() if best_guess(own) == best_guess(verdict)
                ]
                remains = settler.catalogue.has_taken_over(load, twins)
                if not remains or is_large(self.known.roster.kinds[load]):
                    self.settler.offer(load)

    def _settle(self, now: float, until: float, out: list[Report]) -> None:
        catalogue = self.settler.catalogue
        programmes = [load for load in self.settler.offered if self.known.runs_programmes(load)]
        for use in self.settler.pending:
            use.unrest = self.board.unrest.around(use)
        self.settler.settle(now, until, programmes, self.known.awaited(), out)
        if now % REVIEW_EVERY_S == 0:
            self._hint_at_microwave()
        self.named = {load: it for load, it in self.named.items() if load in catalogue.loads}
        for load in catalogue.take_changed():
            uses = [use for label in catalogue.labels(load) for use in catalogue.history.of(label)]
            if uses and load not in self.settler.loans.by_load:
                self.named[load] = name_load(uses, self._table, self._network_odds(load))

    def _hint_at_microwave(self) -> None:
        load = kind_load("microwave")
        uses = self.settler.catalogue.history.uses
        if load not in self.settler.offered:
            free = [use for use in uses if use.load is None and use.claimant in (None, load)]
            self.known.hint("microwave", microwave_level_w(free))

    def _network_odds(self, load: str) -> dict[str, float]:
        """Return what the network makes of the chance that a load is each of its kinds."""
        claimed = self.settler.catalogue.loads[load].claimed
        lent = {loan.kind for loan in self.settler.loans.by_load.values()}
        return {
            best_guess(verdict): (
                TAKEN_ODDS
                if rival in self.settler.offered or best_guess(verdict) in lent
                else 1 + CLAIM_ODDS * claimed.get(rival, 0.0)
            )
            for rival, verdict in self.known.verdicts().items()
        }
