"""Runs a clustering rule alone, on the uses that the product's own steps and pairing give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC
from itertools import groupby

from custom_components.appliance_finder.engine import BIN_S, DAY_S, Home, Role, Sensor, floor_to
from custom_components.appliance_finder.engine.mains.discovery import is_worth_clustering
from custom_components.appliance_finder.engine.mains.signal.always_on import AlwaysOn
from custom_components.appliance_finder.engine.mains.steps.clustering import Clustering, Plan, Rule
from custom_components.appliance_finder.engine.mains.steps.signature import REACH, Signature
from custom_components.appliance_finder.engine.mains.steps.switchboard import Switchboard
from custom_components.appliance_finder.engine.mains.steps.uses import Use
from finder_tools.replay import merge
from finder_tools.trace import Trace

MAINS = "mains"
METERED = Home((Sensor(MAINS, Role.MAINS),))


@dataclass(frozen=True, slots=True)
class Found:
    """A cluster that met the rule."""

    at: float
    plan: Plan
    uses: list[Use]


def uses_in(mains: Trace) -> list[Use]:
    """Return the uses that were seen from start to end."""
    board, always_on, uses = Switchboard(), AlwaysOn(), []
    board.configure(METERED)
    end = floor_to(float(mains.times[0]), BIN_S) + BIN_S
    for reading in merge({MAINS: mains}):
        while end <= reading[0]:
            bin_ = board.close_bin(end, 0.0, always_on.power_w or 0.0)
            always_on.add_bin(end, bin_.remainder_w if bin_.covered == 1 else None)
            uses += board.take_uses(end)
            board.happenings.clear()
            end += BIN_S
        board.update(*reading)
    return [use for use in uses if use.clear]


def finds(rule: Rule, uses: Sequence[Use]) -> Iterator[Found]:
    """Cluster the uses, with a review each day. A find takes the later uses that are like it."""
    clustering = Clustering()
    by_start = {use.start: use for use in uses}
    signatures: list[Signature] = []
    for day, todays in groupby(sorted(uses, key=lambda use: use.end), lambda use: use.end // DAY_S):
        for use in todays:
            if is_worth_clustering(use) and all(it.miss(use) > REACH for it in signatures):
                clustering.add(rule, use, UTC)
        now = (day + 1) * DAY_S
        recent = [use for use in uses if now - rule.outlier_life_s < use.end <= now]
        while found := clustering.review(rule, now, recent, UTC):
            members = [by_start[start] for start in found[0].members]
            signatures.append(Signature.of(members))
            clustering.remove(found[0].members)
            yield Found(now, found[0].plan, members)
