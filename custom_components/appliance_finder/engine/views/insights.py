"""The insights that still stand, with what they cost."""

from dataclasses import dataclass

from ..costs import bill
from ..insights.review import wasted_standby_w
from ..insights.rises import Insight, InsightType
from ..loads import Loads
from ..reports import EventType
from ..units import MINUTE_S, WS_PER_KWH, YEAR_S
from .usage import running_share


@dataclass(frozen=True, slots=True)
class InsightView:
    """An insight, or a run that has gone on for far too long."""

    type: str
    appliance: str | None
    since: float
    before_w: float
    after_w: float
    # What the difference comes to in a year, or what the run has used so far.
    kwh: float
    cost: float | None


def list_insights(loads: Loads) -> list[InsightView]:
    """Return them, the dearest first."""
    views = [view for it in loads.state.insights if (view := describe_insight(loads, it))]
    for key, appliance in loads.state.appliances.items():
        since = loads.running_since(appliance)
        is_long = since is not None and abs(since - appliance.warnings.long_start) <= MINUTE_S
        if is_long and (run := loads.appliance_current(appliance)):
            prices, power_w = bill.prices(loads), run.energy_kwh * WS_PER_KWH / run.duration_s
            spent = run.energy_kwh, prices.run_cost(run) if prices else None
            views.append(InsightView(EventType.RUNNING_LONG, key, run.start, 0.0, power_w, *spent))
    is_priced = all(it.cost is not None for it in views)
    return sorted(views, key=lambda it: -(it.cost or 0.0) if is_priced else -it.kwh)


def describe_insight(loads: Loads, insight: Insight) -> InsightView | None:
    """Return an insight with its year's energy and cost, unless it no longer stands."""
    state, after_w, share = loads.state, insight.after_w, 1.0
    appliance = state.appliances.get(insight.appliance or "")
    if insight.appliance and appliance is None:
        return None
    if appliance and insight.type is InsightType.HIGH_STANDBY:
        if not (after_w := wasted_standby_w(loads, appliance)):
            return None
        share -= running_share(loads.runs(appliance.loads), state.now)
    kwh = (after_w - insight.before_w) * share * YEAR_S / WS_PER_KWH
    price = bill.steady_price(loads, prices) if (prices := bill.prices(loads)) else None
    cost = None if price is None else kwh * price
    return InsightView(
        insight.type, insight.appliance, insight.since, insight.before_w, after_w, kwh, cost
    )
