"""Hands a load that was lent a plug to whichever follows it better: the network, or its steps."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..kinds import KindTable
from ..reports import Booked, Report
from .catalogue import Load
from .known.inputs import KINDS
from .known.known_kinds import KnownKinds
from .loans import StepLoan
from .settler import Settler


@dataclass(frozen=True, slots=True)
class Lending:
    """Both methods, which learn a load side by side while its plug is there."""

    settler: Settler
    known: KnownKinds

    def lend(self, load: str, kind: str, table: KindTable) -> bool:
        """Start learning a plug's load, and return whether it could be followed in the mains."""
        loans = self.settler.loans.by_load
        by_network = self.known.lend(load, kind)
        if not by_network and table.kinds[kind].block_w is None:
            return False
        loan = loans.setdefault(load, StepLoan(kind, by_network))
        loan.kind, loan.by_network = kind, by_network
        return True

    def unlend(self, load: str) -> None:
        """Stop learning a plug's load."""
        loan = self.settler.loans.by_load.pop(load, None)
        if loan and loan.by_network:
            self.known.unlend(load)

    def follow(self, load: str, since: float, out: list[Report]) -> None:
        """Book a lent load from the mains, from the moment when its plug went."""
        settler, catalogue = self.settler, self.settler.catalogue
        history = catalogue.history
        history.followed.append(load)
        if self._prefers_steps(load):
            catalogue.loads[load] = Load(confirmed=True)
        else:
            settler.offer(load)
        uses = [
            use
            for use in history.uses
            if use.start >= since and not use.plugged and catalogue.match(use, [load])
        ]
        if load in catalogue.loads:
            catalogue.gather(
                load, [u for u in uses if u.claimant not in settler.offered], settler.accounts, out
            )
            return
        for use in uses:
            catalogue.take_back(use, settler.accounts, out)
        history.relearn()
        booked = len(out)
        self.known.follow(load, since, out)
        self._count(out[booked:])

    def unfollow(self, load: str, since: float, out: list[Report]) -> None:
        """Leave a load to its plug again, and take back what was booked since it returned."""
        settler, catalogue = self.settler, self.settler.catalogue
        catalogue.history.followed.remove(load)
        if load in catalogue.loads:
            for use in catalogue.history.uses:
                if use.load == load and use.end > since and not use.plugged:
                    catalogue.take_back(use, settler.accounts, out)
            del catalogue.loads[load]
        else:
            settler.offered.remove(load)
            booked = len(out)
            self.known.unfollow(load, since, out)
            self._count(out[booked:])
        catalogue.history.relearn()

    def quality(self, load: str) -> float | None:
        """Return the energy F1 that a lent load would have in the mains, once that is known."""
        loan = self.settler.loans.by_load.get(load)
        if loan is None:
            return None
        return loan.quality if self._prefers_steps(load) else self.known.follow_quality(load)

    def _prefers_steps(self, load: str) -> bool:
        """Return whether a lent load is better followed by its steps than by the network."""
        loan = self.settler.loans.by_load[load]
        if load in self.settler.offered or load in self.settler.catalogue.loads:
            return load in self.settler.catalogue.loads
        if not loan.by_network or loan.kind in KINDS:
            return not loan.by_network
        return (loan.quality or 0.0) > (self.known.follow_quality(load) or 0.0)

    def _count(self, reports: Sequence[Report]) -> None:
        for report in reports:
            if isinstance(report, Booked):
                self.settler.accounts.count(report)
