"""Gives the discovery of loads what it needs of the settled view: trial runs, and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

import numpy as np

from ..reports import Verdict
from ..units import BIN_S, DAY_S, Floats
from .catalogue import JUDGED_RUNS, JUDGED_S, Load, kind_load
from .discovery import Review
from .examples import Background
from .offers import Case, verdict
from .settler import Settler
from .sightings import NO_SIGHTINGS, Column, sighting
from .signal.series import BINS_PER_DAY
from .spans import ANY_SHAPE
from .steps.signature import Signature
from .steps.uses import Use
from .track import Track

# A cluster is tried out on this much of the evidence.
TRIED_BINS = 7 * BINS_PER_DAY
# A kind that the home has already is less likely to be there twice, unless it is a fridge.
SECOND_ODDS = 0.2
# A cluster is likelier to be a kind for which a network took its uses.
CLAIM_ODDS = 5.0
# The user's word that the home has a kind, which no load has been found to be.
HAS_ODDS = 40.0


@dataclass(frozen=True, slots=True)
class Judging:
    """The settled view's loads, as candidates to be offered."""

    settler: Settler

    def review(self, now: int) -> None:
        """Look for new loads, and judge the known ones again."""
        settler = self.settler
        if now // BINS_PER_DAY != settler.reviewed // BINS_PER_DAY:
            settler.catalogue.prune(now * BIN_S)
            settler.learn(again=True)
        settler.reviewed = now
        review = Review(
            now * BIN_S, settler.zone, settler.catalogue, self._verdict, partial(self._try_out, now)
        )
        if settler.discovery.review(review):
            settler.doubt()

    def _try_out(self, now: int, signature: Signature, uses: Sequence[Use]) -> Floats:
        settler = self.settler
        track, rows, plain = Track(), [NO_SIGHTINGS], [use for use in uses if use.clear]
        first = settler.solver.signal.first_bin(settler.settled - TRIED_BINS, settler.settled)
        shape = replace(ANY_SHAPE, pause_s=max(signature.pause_s, ANY_SHAPE.pause_s))
        traits = Background.of(settler.solver.signal, settler.settled).traits_of_uses(uses)
        for period in settler.days(first, now):
            share = settler.solver.follow(period, traits).with_uses(period.first, plain)
            share = share.within_runs(shape, period.first, period.mains_w, (), 0.0)
            runs = track.add(period.first, share, shape, final=period.last == settler.settled)
            rows += filter(settler.is_evidence, (sighting(*it, period.stretch) for it in runs))
        return np.vstack(rows)

    def _verdict(self, load: Load, uses: Sequence[Use]) -> Verdict | None:
        settler = self.settler
        if settler.judge is None:
            return None
        now, first = settler.settled * BIN_S, float(load.sightings[0, Column.START])
        since = max(
            settler.began * BIN_S,
            now - (JUDGED_S if load.verdict or load.kind else TRIED_BINS * BIN_S),
        )
        since = first if len(load.sightings) == JUDGED_RUNS else min(since, first)
        offset = datetime.fromtimestamp(now, settler.zone).utcoffset()
        case = Case(
            load.kind,
            load.sightings,
            uses,
            max(now - since, BIN_S) / DAY_S,
            offset.total_seconds() if offset else 0.0,
            settler.meter_interval_s,
            settler.memory,
        )
        found = self._kinds_besides(load)
        odds = dict.fromkeys(found - {"fridge"}, SECOND_ODDS)
        for id_, share in load.shared_with.items():
            if (host := settler.catalogue.loads.get(id_)) and host.kind and not host.offered:
                odds.setdefault(host.kind, 1 + CLAIM_ODDS * share)
        for kind, has in settler.has.items():
            # A kind that a network looks for is only put on that network's load, lest a wrong
            # answer rename another appliance.
            is_own = kind == load.kind or kind_load(kind) not in settler.catalogue.loads
            if not has or (is_own and kind not in found):
                odds[kind] = HAS_ODDS * has
        return verdict(case, settler.judge.chances(case), odds, settler.table)

    def _kinds_besides(self, load: Load) -> set[str]:
        others = [it for it in self.settler.catalogue.loads.values() if it is not load]
        kinds = {it.kind for it in others if it.loan and it.kind}
        kinds |= {
            it.verdict.candidates[0].kind
            for it in others
            if it.offered and it.verdict and it.verdict.sure
        }
        return kinds
