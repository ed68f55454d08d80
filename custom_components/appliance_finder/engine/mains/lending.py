"""Learns the loads that are on plugs, and follows them in the mains once their plugs have gone."""

from dataclasses import dataclass

import numpy as np

from ..reports import Booked, Report
from ..units import BIN_S
from .catalogue import Load, kind_load
from .network.inputs import KINDS
from .network.loan import LEARNT_BINS, Loan
from .settler import Settler
from .sightings import Column, conviction
from .spans import LAUNDRY
from .track import Track

# These kinds may be anything, so they are learnt although they have no usual power.
OPEN_KINDS = ("other", "unknown")
# Each takes a few seconds to fit, and a pass of a network each hour once it is followed.
MOST_LOANS = 16
# A second appliance of a lent kind has shown itself by this many certain runs.
TWIN_RUNS = 2


@dataclass(frozen=True, slots=True)
class Lending:
    """The settled view's lent loads."""

    settler: Settler

    def lend(self, id_: str, kind: str, now: int) -> bool:
        """Start learning a plug's load, and return whether it could be followed in the mains."""
        settler, loads = self.settler, self.settler.catalogue.loads
        known = loads.get(id_)
        if known and known.kind == kind:
            return True
        large = kind in (*KINDS, *OPEN_KINDS) or settler.table.kinds[kind].block_w is not None
        others = sum(it.loan is not None and it is not known for it in loads.values())
        if not (known and known.offered) and (not large or others >= MOST_LOANS):
            loads.pop(id_, None)
            return False
        load = loads.setdefault(id_, Load(confirmed=True))
        loan = load.loan = load.loan or Loan(lent_at=now)
        load.kind, load.by_steps = kind, kind not in LAUNDRY
        loan.slot = KINDS.index(kind) if kind in KINDS else None
        if known:
            loan.head = loan.quality = None
            loan.tell(loan.habits, settler.catalogue.levels_w())
            self.fit(id_, loan.since if load.offered else now)
        return True

    def look_after(self, now: int) -> None:
        """Fit one load that is due for it, and note which have another of their kind."""
        loads = self.settler.catalogue.loads
        on_plugs = {id_: it.loan for id_, it in loads.items() if it.loan and not it.offered}
        if due := next((id_ for id_, loan in on_plugs.items() if loan.fit_is_due), None):
            self.fit(due, now)
        for id_, loan in on_plugs.items():
            twin = loads.get(kind_load(loads[id_].kind or ""))
            # Once its plug has stopped reporting, the twin may be the load itself.
            if twin and np.isfinite(self.settler.solver.signal.lent_w(id_, now - 1, now)).all():
                since = twin.sightings[twin.sightings[:, Column.START] > loan.lent_at * BIN_S]
                loan.has_twin = bool(twin.offered and conviction(since).sum() >= TWIN_RUNS)

    def fit(self, id_: str, until: int) -> None:
        """Learn a load from what its plug measured before a bin."""
        solver, catalogue = self.settler.solver, self.settler.catalogue
        load, last = catalogue.loads[id_], solver.signal.last_lent(id_, until)
        if load.loan and (network := solver.network_for(load.loan)):
            plug_w = solver.signal.lent_w(id_, last - LEARNT_BINS, last)
            rest_w = solver.signal.mains_w(last - LEARNT_BINS, last)
            load.loan.fit(network, load.shape, plug_w, rest_w, catalogue.levels_w())
            load.loan.fitted_until, load.level_w = last, load.loan.habits[0]

    def follow(self, id_: str, since: int) -> None:
        """Look for a lent load in the mains, from the bin at which its plug went."""
        catalogue = self.settler.catalogue
        load = catalogue.loads[id_]
        if load.loan:
            load.offered, load.loan.since = True, since
            if load.loan.fitted_until > since:
                load.loan.quality = None
            if not load.loan.is_fitted:
                self.fit(id_, since)
        catalogue.history.followed.append(id_)
        free = (
            it for it in catalogue.history.uses if it.load is None and it.start >= since * BIN_S
        )
        catalogue.gather(id_, [use for use in free if catalogue.match(use, [id_])])
        self.settler.doubt(since)

    def unfollow(self, id_: str, since: int, now: int, out: list[Report]) -> None:
        """Leave a load to its plug again, and take back what was booked since that returned."""
        catalogue, settled = self.settler.catalogue, self.settler.settled
        load = catalogue.loads[id_]
        if load.loan and (first := max(since, load.track.power.start)) < load.track.power.end:
            seen = np.isfinite(self.settler.solver.signal.mains_w(first, settled))
            booked_w = load.loan.as_on_plug(first, load.track.power_w(first, settled)) * seen
            out.append(Booked(id_, first * BIN_S, -booked_w.astype(np.float64)))
        if load.loan:
            load.loan.lent_at = now
        load.offered, load.track = False, Track()
        catalogue.history.followed.remove(id_)
        catalogue.history.relearn()
