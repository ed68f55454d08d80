"""Everything that the panel and the report show. frontend/src/types.ts mirrors it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..costs.bill import measured_kwh_from
from ..home import Role
from ..kinds import RunStyle
from ..loads import Loads
from ..rates import Steady, mean_daily_kwh, steady
from ..reports import Verdict
from ..runs.phases import Phase
from ..state import is_plug_load
from ..status import ProgrammeStatus, appliance_status
from ..suggestions import Suggestion
from ..units import WS_PER_KWH, YEAR_S
from .costs import CostsView, describe_costs
from .energy import Hours, Periods, by_day, by_hour
from .estimates import Estimates
from .insights import InsightView, list_insights
from .learning import Learning, describe_learning
from .reasons import Company, Reason, company, mains_reasons, plug_reasons
from .usage import Usage, describe_usage, listed, running_share


@dataclass(frozen=True, slots=True)
class SuggestionView:
    """A suggestion, and the evidence for it."""

    id: str
    # The plug's name; None for a load in the mains.
    plug: str | None
    replaces: str | None
    moved: str | None
    verdict: Verdict
    reasons: list[Reason]
    usage: Usage
    steady: Steady | None
    daily_kwh: float


@dataclass(frozen=True, slots=True)
class Standby:
    """What an appliance draws between its runs."""

    power_w: float
    yearly_kwh: float


@dataclass(frozen=True, slots=True)
class ApplianceView:
    """A confirmed appliance."""

    id: str
    kind: str
    # The name of the plug that measures it.
    plug: str | None
    had_plug: bool
    # Whether any of its power is estimated from the mains now.
    in_mains: bool
    # What the evidence alone makes of it, whatever the user said.
    verdict: Verdict | None
    reasons: list[Reason]
    usage: Usage
    steady: Steady | None
    daily_kwh: float
    company: Company
    standby: Standby | None
    # These are as in ApplianceStatus.
    run_count: int
    remaining_s: float | None
    finishes_at: float | None
    progress: float | None
    programme: str | None
    phase: Phase | None
    programmes: tuple[ProgrammeStatus, ...]
    waiting_since: float | None
    # Whether the mains could take over from its plug, and the energy F1 to expect then.
    lent: bool
    follow_quality: float | None


@dataclass(frozen=True, slots=True)
class Overview:
    """A home at one moment."""

    now: float
    began: float | None
    time_zone: str
    has_mains: bool
    hourly: Periods
    daily: Periods
    appliances: list[ApplianceView]
    suggestions: list[SuggestionView]
    learning: Learning
    costs: CostsView | None
    # In a home without prices: each appliance's kWh from the grid, solar and battery.
    kwh_from: dict[str, list[float]]
    insights: list[InsightView]


def overview(loads: Loads, suggestions: Sequence[Suggestion] = ()) -> Overview:
    """Describe the home, with the suggestions that the user has not ignored."""
    hours = Hours.read(loads)
    hourly, daily = by_hour(hours, loads), by_day(hours, loads)
    runs = {key: listed(loads.runs(it)) for key, it in loads.state.loads_by_appliance().items()}
    runs |= {it.id: listed(it.runs) for it in suggestions}
    costs = describe_costs(loads, hours, (hourly, daily), runs)
    return Overview(
        now=loads.state.now,
        began=loads.state.began,
        time_zone=str(loads.home.time_zone),
        has_mains=bool(loads.home.with_role(Role.MAINS)),
        hourly=hourly,
        daily=daily,
        appliances=[_appliance(loads, key) for key in loads.state.appliances],
        suggestions=[_suggestion(loads, it) for it in suggestions],
        learning=describe_learning(loads),
        costs=costs,
        kwh_from={} if costs else measured_kwh_from(loads),
        insights=list_insights(loads),
    )


def _plug_name(loads: Loads, plug: str | None) -> str | None:
    return next((sensor.name for sensor in loads.home.sensors if sensor.id == plug), None)


def _reasons(loads: Loads, load: str, plug: str | None, kind: str, usage: Usage) -> list[Reason]:
    return plug_reasons(loads, plug, kind) if plug else mains_reasons(loads, load, kind, usage)


def _suggestion(loads: Loads, suggestion: Suggestion) -> SuggestionView:
    estimated = () if suggestion.plug else suggestion.runs
    switched_w = loads.switched_w(suggestion.id)
    usage = describe_usage(suggestion.runs, loads.home.time_zone, estimated, switched_w)
    return SuggestionView(
        id=suggestion.id,
        plug=_plug_name(loads, suggestion.plug),
        replaces=suggestion.replaces,
        moved=suggestion.moved,
        verdict=suggestion.verdict,
        reasons=_reasons(loads, suggestion.id, suggestion.plug, suggestion.kind, usage),
        usage=usage,
        steady=suggestion.steady,
        daily_kwh=suggestion.daily_kwh,
    )


def _appliance(loads: Loads, key: str) -> ApplianceView:
    state, status = loads.state, appliance_status(loads, key)
    appliance, plug = state.appliances[key], status.plug
    load = state.plugs[plug].load if plug else appliance.loads[0]
    runs = loads.runs(appliance.loads)
    estimated = Estimates.of(state, appliance.loads).runs
    usage = describe_usage(runs, loads.home.time_zone, estimated, loads.switched_w(load))
    verdict = loads.verdict(load) if plug or not is_plug_load(load) else None
    standby = None
    # What is meant to stay on has no standby.
    if plug and loads.style(appliance.kind) is not RunStyle.STEADY:
        power_w = state.plugs[plug].tracker.standby_w
        idle_s = YEAR_S * (1 - running_share(runs, state.now))
        standby = Standby(power_w, power_w * idle_s / WS_PER_KWH)
    lent = load in state.lent
    return ApplianceView(
        id=key,
        kind=appliance.kind,
        plug=_plug_name(loads, plug),
        had_plug=any(map(is_plug_load, appliance.loads)),
        in_mains=any(it in state.followed or not is_plug_load(it) for it in appliance.loads),
        verdict=verdict,
        reasons=_reasons(loads, load, plug, verdict.candidates[0].kind, usage) if verdict else [],
        usage=usage,
        steady=steady(state, plug) if plug else None,
        daily_kwh=sum(mean_daily_kwh(state, it, 0) for it in appliance.loads),
        company=company(loads, plug),
        standby=standby,
        run_count=status.run_count,
        remaining_s=status.remaining_s,
        finishes_at=status.finishes_at,
        progress=status.progress,
        programme=status.programme,
        phase=status.phase,
        programmes=status.programmes,
        waiting_since=status.waiting_since,
        lent=lent,
        follow_quality=state.mains.follow_quality(load) if state.mains and lent else None,
    )
