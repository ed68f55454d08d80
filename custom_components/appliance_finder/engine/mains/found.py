"""What the rest of the engine asks and tells about the loads in the mains."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..reports import UNKNOWN, Candidate, Report, Run, Solved, Verdict
from ..units import BIN_S
from .examples import LEARNT_BINS
from .labelling import leave_to_states, withdraw
from .lending import Lending
from .settler import Settler
from .signal.series import bin_at
from .steps import Switching
from .steps.operations import Operation
from .steps.switchboard import Switchboard
from .steps.uses import Use
from .teaching import add_load, loads_like
from .watcher import Watcher


@dataclass(slots=True)
class FoundLoads:
    """The loads in the mains, live and settled, and what the user and the plugs teach of them."""

    board: Switchboard = field(default_factory=Switchboard)
    settler: Settler = field(default_factory=Settler)
    watcher: Watcher = field(default_factory=Watcher)
    # The bin after the last that it has searched.
    now: int = 0
    # False after a failure: the house is still measured, but nothing is looked for in it.
    is_searching: bool = True

    def solved(self) -> list[Solved]:
        """Return every offered load's past, as it now seems."""
        out: list[Report] = []
        self.settler.doubt()
        self.settler.solve_again(self.now, self._unfinished(), out)
        return [it for it in out if isinstance(it, Solved)]

    def redraw(self, out: list[Report]) -> None:
        """Solve the past again now, if it is in doubt."""
        if self.is_searching and self.settler.stale_from is not None:
            self.settler.solve_again(self.now, self._unfinished(), out)

    def verdicts(self) -> Mapping[str, Verdict]:
        """Return what each load that was found in the mains seems to be."""
        return {
            id_: replace(load.verdict, ready=load.offered)
            if load.verdict
            else Verdict(
                (Candidate(load.kind or UNKNOWN, 0.0),), ready=load.offered and load.is_slot
            )
            for id_, load in self.settler.catalogue.loads.items()
            if not load.loan
        }

    def teach(self, load: str, kind: str | None) -> None:
        """Take the user's word that a load is real, whatever they call it. None withdraws it."""
        if own := self.settler.catalogue.loads.get(load):
            own.confirmed = kind is not None
            if kind and not own.offered:
                own.offered = True
                own.learn_level()
                self.settler.doubt()

    def current(self, load: str, now: float) -> Run | None:
        """Return a load's announced run so far."""
        return self.watcher.current(load, now)

    def settled_until(self, load: str) -> float | None:
        """Return the time from which a load may have run without that being among its runs."""
        own = self.settler.catalogue.loads.get(load)
        return (self.settler.settled - len(own.track.running)) * BIN_S if own else None

    def power_w(self, load: str) -> float | None:
        """Return what a load draws, by the live estimate."""
        return self.watcher.power_w(load, self.board.prompt_w) if self.is_searching else None

    def switched_w(self, load: str) -> float | None:
        """Return the step by which a load switches, if it is known by its steps."""
        catalogue = self.settler.catalogue
        own = catalogue.loads.get(load)
        signatures = catalogue.signatures(load) if own and own.is_followed else []
        return signatures[0].power_w if signatures else None

    def phase(self, load: str) -> str | None:
        """Return the sensor of the phase that a load is on, if it is on just one."""
        own, phases = self.settler.catalogue.loads.get(load), self.settler.solver.signal.phases
        index = own.phase if own else None
        return phases[index] if index is not None and index < len(phases) else None

    def lend(self, load: str, kind: str) -> bool:
        """Start learning a plug's load, and return whether it could be followed in the mains."""
        return Lending(self.settler).lend(load, kind, self.now)

    def unlend(self, load: str) -> None:
        """Stop learning a plug's load."""
        self.settler.catalogue.loads.pop(load, None)

    def follow(self, load: str, since: float, out: list[Report]) -> None:
        """Book a lent load from the mains, from the moment when its plug went."""
        Lending(self.settler).follow(load, max(bin_at(since), self.now - LEARNT_BINS))
        if self.is_searching:
            self.settler.solve_again(self.now, self._unfinished(), out, unplugged=load)

    def unfollow(self, load: str, since: float, out: list[Report]) -> None:
        """Leave a load to its plug again, and take back what was booked since it returned."""
        self.watcher.forget(load)
        if load in self.settler.catalogue.history.followed:
            Lending(self.settler).unfollow(load, bin_at(since), self.now, out)

    def follow_quality(self, load: str) -> float | None:
        """Return the energy F1 that a lent load would have in the mains, once that is known."""
        own = self.settler.catalogue.loads.get(load)
        return own.loan.quality if own and own.loan else None

    def forget_run(self, load: str, run: Run) -> None:
        """Learn that a run was not this load's."""
        if load in self.settler.catalogue.loads:
            self.settler.reject(load, run)

    def leave_to_states(self) -> None:
        """Give up the uses that the states now explain, and have the past solved again."""
        leave_to_states(self.settler.catalogue, self.settler.solver.signal)
        self.settler.doubt()

    def withdraw(self, load: str) -> None:
        """Leave a load to the state that it has turned out to follow."""
        withdraw(self.settler.catalogue, load)

    def switchings(self, since: float) -> list[Switching]:
        """Return the latest steps that no plug made, from a time on."""
        return [step for step in self.board.switchings if step.time >= since]

    def loads_like(self, pairs: Sequence[tuple[Switching, Switching]]) -> list[str]:
        """Return the loads that could have made some steps, the likeliest first."""
        return loads_like(self.settler.catalogue, pairs)

    def learn_load(
        self, pairs: Sequence[tuple[Switching, Switching]], unlike: Collection[str] = ()
    ) -> str:
        """Return the load that the user switched on and off, adding it if it is new."""
        known = next((it for it in self.loads_like(pairs) if it not in unlike), None)
        load = known or add_load(self.settler.catalogue, pairs)
        # The demonstration says nothing of how long it runs.
        self.board.discard([on for on, _ in pairs])
        return load

    def _unfinished(self) -> list[Use]:
        """Return the uses that may still grow."""
        still_on = (Operation(on, self.now * BIN_S, on.delta_w) for on in self.board.pairing.open)
        return [*self.board.joiner.uses, *map(Use.of, still_on)]
