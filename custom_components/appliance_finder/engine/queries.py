"""The reading half of the engine's door."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from . import guided, status
from .announcer import Announced
from .backup import back_up
from .codec import encode
from .commands import CommandError
from .costs import bill
from .costs.cheapest import Cheapest, Slot, cheapest_start
from .costs.prices import Prices
from .grouping import finished_runs
from .home import Home
from .insights.rises import Insight
from .kinds import Kind, Models
from .loads import Loads
from .long_view.hours import Kept, kept_hours
from .mains.steps import Switching
from .plugs.profile import Change, Habits
from .reports import Fault, Run, Verdict
from .runs.rules import LAUNDRY
from .sensors.balance import Balance, balance
from .state import is_plug_load
from .suggestions import Suggestion, describe_load, list_suggestions
from .typical import typical_run
from .units import Floats
from .views.diagnostics import diagnostics
from .views.energy import Hours
from .views.estimates import Estimates
from .views.insights import InsightView, describe_insight
from .views.overview import Overview, overview
from .views.selection import Selection, describe_selection
from .views.timeline import Lessons, Timeline, lessons, timeline
from .views.usage import most_ordinary


class Queries:
    """What can be asked of an engine. Nothing here changes it."""

    _loads: Loads

    @property
    def now(self) -> float:
        """Return the time that it has reached."""
        return self._loads.state.now

    @property
    def began(self) -> float | None:
        """Return the time of its first reading."""
        return self._loads.state.began

    @property
    def home(self) -> Home:
        """Return the sensors that it reads."""
        return self._loads.home

    @property
    def models(self) -> Models:
        """Return the models that it was given."""
        return self._loads.models

    @property
    def kinds(self) -> dict[str, Kind]:
        """Return what is known about each kind."""
        return self._loads.models.table.kinds

    def appliances(self) -> dict[str, status.ApplianceStatus]:
        """Describe each confirmed appliance."""
        return {key: self.appliance(key) for key in self._loads.state.appliances}

    def appliance(self, key: str) -> status.ApplianceStatus:
        """Describe one confirmed appliance."""
        return status.appliance_status(self._loads, key)

    def backups(self) -> dict[str, Any]:
        """Return the little that Adopt needs to bring each appliance back, as JSON values."""
        return {key: encode(it) for key, it in back_up(self._loads.state).items()}

    def undone(self) -> list[tuple[float, float]]:
        """Return the periods that the clock showed while it was ahead."""
        return list(self._loads.state.undone)

    def appliance_ids(self) -> list[str]:
        """Return the id of each confirmed appliance."""
        return list(self._loads.state.appliances)

    def owner(self, load: str) -> str | None:
        """Return the appliance that a load is part of."""
        return self._loads.state.owner(load)

    def load_on(self, plug: str) -> str:
        """Return the load that a plug feeds, or fed when it was last there."""
        return self._loads.state.plugs[plug].load

    def runs(self, load: str) -> list[Run]:
        """Return a load's recent settled runs, oldest first."""
        return self._loads.runs([load])

    def current(self, key: str) -> Run | None:
        """Return an appliance's open run."""
        return self._loads.appliance_current(self._loads.state.appliances[key])

    def programme_of(self, key: str, run: Run) -> str | None:
        """Return the programme of one of an appliance's runs, even if it is no longer kept."""
        appliance = self._loads.state.appliances[key]
        style, runs = self._loads.style(appliance.kind), finished_runs(self._loads, appliance)
        if style not in LAUNDRY:
            return None
        kept = next((it for it in runs if it.curve_w and it.overlaps(run)), None)
        return kept.programme if kept else appliance.programmes.match(style, run, runs)

    def follow_quality(self, load: str) -> float | None:
        """Return the energy F1 that a lent load would have in the mains, once that is known."""
        mains = self._loads.state.mains
        return mains.follow_quality(load) if mains else None

    def live(self) -> dict[str, status.LiveStatus]:
        """Return the power of each appliance, always-on and other, and whether it is running."""
        return status.live_status(self._loads)

    def balance(self) -> Balance | None:
        """Return how grid, solar and battery add up to the house now, if there is a mains."""
        sources = self._loads.state.sources
        return balance(self.home, {sensor: it.value for sensor, it in sources.items()})

    def available(self) -> set[str]:
        """Return the sensors that have a value."""
        return {key for key, it in self._loads.state.sources.items() if it.value is not None}

    def totals_kwh(self) -> dict[str, float]:
        """Return what each energy sensor has counted."""
        return status.totals_kwh(self._loads)

    def prices(self) -> Prices | None:
        """Return the last month's prices, or None if it has never been given any."""
        return bill.prices(self._loads)

    def costs(self, key: str, prices: Prices) -> bill.Costs:
        """Return what an appliance's last run cost, and all its use since it was confirmed."""
        appliance = self._loads.state.appliances[key]
        last_run = status.last_run(appliance, self._loads.runs(appliance.loads))
        return bill.costs(self._loads, prices, appliance, last_run)

    def cheapest_start(
        self, key: str, programme: str | None, slots: list[Slot], earliest: float, finish_by: float
    ) -> Cheapest:
        """Return when an appliance's typical run costs least, or raise CommandError."""
        if (appliance := self._loads.state.appliances.get(key)) is None:
            raise CommandError("unknown_appliance")
        if programme and appliance.programmes.get(programme) is None:
            raise CommandError("unknown_programme")
        runs = [
            it for it in finished_runs(self._loads, appliance) if programme in (None, it.programme)
        ]
        if (typical := typical_run(runs)) is None:
            raise CommandError("no_typical_run")
        return cheapest_start(most_ordinary(runs, typical) or runs[-1], slots, earliest, finish_by)

    def describe_insight(self, insight: Insight) -> InsightView | None:
        """Return an insight with what it costs in a year, unless it no longer stands."""
        return describe_insight(self._loads, insight)

    def announced(self) -> dict[str, Announced]:
        """Return what the user has been told of each appliance."""
        appliances = self._loads.state.appliances
        return {key: deepcopy(it.announcer.announced) for key, it in appliances.items()}

    def suggestions(self) -> list[Suggestion]:
        """Return what there is to ask the user, the most useful first."""
        return list_suggestions(self._loads)

    def describe(self, load: str) -> Suggestion | None:
        """Describe a load as it would be suggested, unless nothing is watching it."""
        return describe_load(self._loads, load)

    def plugged_in(self) -> dict[str, str | None]:
        """Return the kind on each plug: the user's word, or a sure guess, or None."""
        return status.plugged_in(self._loads)

    def verdict(self, plug: str) -> Verdict:
        """Return what a plug seems to feed, whatever the user has said."""
        return self._loads.state.recogniser.verdict(plug)

    def change(self, plug: str) -> Change | None:
        """Return since when a plug seems to feed something else, if it does."""
        return self._loads.state.recogniser.change(plug)

    def habits(self, plug: str) -> Habits:
        """Return where and with what a plug's appliance is used."""
        return self._loads.state.recogniser.habits(plug)

    def faults(self) -> set[tuple[Fault, str | None]]:
        """Return what is wrong with the home's sensors, with the sensor if it is one alone."""
        return status.faults(self._loads)

    def hours(self) -> Hours:
        """Return the last month's energy, shared out by hour."""
        return Hours.read(self._loads)

    def kept_hours(self, hours: Hours) -> dict[str, Kept]:
        """Return the hours' energy and cost by appliance, and for always-on and the house."""
        return kept_hours(self._loads, hours)

    def estimated(self) -> set[str]:
        """Return the appliances of whose energy some is, or has lately been, from the mains."""
        state = self._loads.state
        return {
            key
            for key, own in state.loads_by_appliance().items()
            if not all(map(is_plug_load, own)) or Estimates.of(state, own).kwh.any()
        }

    def hours_on_plug(self, hours: Hours, key: str, plug: str) -> Floats:
        """Return the part of an appliance's hours that belongs to one of its plugs."""
        return hours.on_plug(self._loads, key, plug)

    def plugs_of(self, load: str) -> set[str]:
        """Return every plug that a load has been on."""
        return {plug for _, plug in self._loads.state.stays.get(load, ())}

    def find_switching(
        self, since: float, earlier: Sequence[Switching]
    ) -> Switching | guided.Unseen:
        """Return the next step in a series that the user makes by switching on and off."""
        return guided.find_switching(self._loads, since, earlier)

    def appliance_like(self, on: Switching, off: Switching) -> str | None:
        """Return the appliance that could have made such a pair of steps, if there is one."""
        state = self._loads.state
        alike = state.mains.loads_like([(on, off)]) if state.mains else []
        return next(filter(None, map(state.owner, alike)), None)

    def selection(self, start: float, end: float) -> Selection:
        """Return the run that a loose stretch of the mains means, or raise CommandError."""
        return describe_selection(self._loads, start, end)

    def timeline(self, start: float, end: float, points: int, phase: int | None = None) -> Timeline:
        """Return the mains and each appliance's part of it, or raise CommandError."""
        return timeline(self._loads, start, end, points, phase)

    def lessons(self) -> Lessons:
        """Return what the user has said of the mains and what is unexplained, or raise that too."""
        return lessons(self._loads)

    def switching_wait_s(self) -> float:
        """Return how long the meter may take to show such a step."""
        return guided.patience_s(self._loads)

    def overview(self, suggestions: Sequence[Suggestion] = ()) -> Overview:
        """Return all that the panel and the report show."""
        return overview(self._loads, suggestions)

    def diagnostics(self) -> dict[str, Any]:
        """Return a summary for bug reports, with no names and no times of use."""
        return diagnostics(self._loads)
