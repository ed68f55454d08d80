"""Works out what is on each plug of a home, and learns from what the user says."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..evidence import Evidence
from ..home import Home, Role, Sensor
from ..kinds import Models
from ..reports import UNKNOWN, Run, Verdict
from ..units import DAY_S
from . import changes, context, edim
from .judge import judge
from .known import Known
from .learner import Learner, Others
from .pairs import partners
from .profile import NO_IDEA, Change, Day, Habits, Profile, Visit
from .signal import Spans

VISITS_KEPT = 6


@dataclass(slots=True)
class Recogniser:
    """Every plug's profile, and the loads that the user has named."""

    profiles: dict[str, Profile] = field(default_factory=dict)
    known: dict[str, Known] = field(default_factory=dict)
    learner: Learner = field(default_factory=Learner, init=False, compare=False)

    def profile(self, plug: str) -> Profile:
        """Return the profile that a plug's readings go to."""
        if plug not in self.profiles:
            self.profiles[plug] = Profile()
        return self.profiles[plug]

    def drop(self, plug: str) -> None:
        """Forget a plug, but not what was taught about its load."""
        self.profiles.pop(plug, None)

    def verdict(self, plug: str) -> Verdict:
        """Return what a plug seems to feed."""
        return self.profiles[plug].verdict if plug in self.profiles else NO_IDEA

    def habits(self, plug: str) -> Habits:
        """Return where and with what its appliance is used."""
        return self.profiles[plug].habits if plug in self.profiles else Habits()

    def change(self, plug: str) -> Change | None:
        """Return the change of appliance that the user should be asked about, if any."""
        return self.profiles[plug].change if plug in self.profiles else None

    def review(self, now: float, home: Home, models: Models, evidence: Evidence) -> None:
        """Bring up to date the plugs that have shown something new."""
        self._review(now, home, models, evidence, everything=False)

    def conclude(self, now: float, home: Home, models: Models, evidence: Evidence) -> None:
        """Bring every plug up to date."""
        self._review(now, home, models, evidence, everything=True)

    def assign(self, plug: str, load: str) -> None:
        """Say which load a plug feeds."""
        self.profile(plug).load = load

    def teach(self, load: str, kind: str | None) -> None:
        """Learn that a load is of this kind, or forget its label."""
        if kind is None:
            self.known.pop(load, None)
        elif load in self.known:
            self.known[load].kind = kind
        else:
            self.known[load] = Known(kind)
            for profile in self._feeding(load):
                self._vouch_for(profile)
        for profile in self.profiles.values():
            profile.judged_as = None
            if profile.change and kind is None and load in (profile.load, profile.change.load):
                profile.change = None

    def accept_change(self, plug: str, load: str) -> None:
        """Learn that a plug has fed this load since its change."""
        profile = self.profile(plug)
        if (change := profile.change) is None:
            return
        if old := self.known.get(profile.load):
            old.examples = [each for each in old.examples if each.start + DAY_S <= change.since]
            old.last_use = min(old.last_use, change.since)
        visits: list[Visit] = []
        for vacated in self._feeding(load):
            if vacated is not profile:
                visits = vacated.visits
                vacated.forget_before(change.since)
                vacated.load = UNKNOWN
        profile.forget_before(change.since)
        profile.load, profile.verdict, profile.visits = load, change.verdict, visits
        self._vouch_for(profile)

    def dismiss_change(self, plug: str) -> None:
        """Learn that a plug still feeds the same appliance."""
        profile = self.profile(plug)
        if profile.change and profile.change.load:
            profile.ruled_out.append(profile.change.load)
        self._vouch_for(profile)

    def forget_run(self, load: str, run: Run, models: Models) -> None:
        """Unlearn a run that was not this load's, and with it the rest of a day that is over."""
        if known := self.known.get(load):
            known.examples = [
                each for each in known.examples if not 0 <= run.start - each.start < DAY_S
            ]
        for profile in self._feeding(load):
            profile.days = [day for day in profile.days if not 0 <= run.start - day.start < DAY_S]
            profile.outline.erase(run.start, run.end)
            if profile.today:
                profile.look(max(profile.looked_at, profile.outline.time), models.plug_network)
            profile.change = profile.judged_as = None

    def _feeding(self, load: str) -> list[Profile]:
        return [profile for profile in self.profiles.values() if profile.load == load]

    def _vouch_for(self, profile: Profile) -> None:
        """Take the user's word that everything seen on a plug so far was its load."""
        profile.change, profile.answered_at = None, profile.looked_at
        if known := self.known.get(profile.load):
            for day in changes.shown_days(profile.seen_days()):
                known.learn(day, self._plug_of(profile))

    def _review(
        self, now: float, home: Home, models: Models, evidence: Evidence, *, everything: bool
    ) -> None:
        plugs = [plug for plug in home.with_role(Role.PLUG) if plug.id in self.profiles]
        pair_up = everything
        for plug in plugs:
            profile = self.profiles[plug.id]
            keep = partial(evidence.add_curve, plug.id)
            pair_up |= profile.close_day(now, home.time_zone, models.plug_network, keep)
            if everything or profile.worth_a_look(now):
                profile.look(now, models.plug_network)
        if pair_up:
            self.pair_up()
            evidence.keep_curves(self._teaching_days())
        stale = [p for p in plugs if self.profiles[p.id].judged_as != (p.name, p.area)]
        if not stale or not models.plug_forest:
            return
        # Every appliance is placed on its own plug before any is looked for on another.
        compared = {plug.id: self._learn(self.profiles[plug.id], models) for plug in stale}
        self.learner.learn(self.known, models.plug_forest)
        dense = edim.power_dense_locations(
            (plug.area, days[-1].energy_ws)
            for plug in plugs
            if plug.area and (days := self.profiles[plug.id].days)
        )
        for plug in stale:
            self._judge(plug, self._place(plug, dense, models), compared[plug.id], now, models)

    def _teaching_days(self) -> set[tuple[str, float]]:
        """Return each day that is still in use, as its plug and its start."""
        shown = {(plug, day.start) for plug, it in self.profiles.items() for day in it.days}
        return shown | {
            (it.plug, it.start) for known in self.known.values() for it in known.examples
        }

    def _plug_of(self, profile: Profile) -> str:
        return next(plug for plug, it in self.profiles.items() if it is profile)

    def pair_up(self) -> None:
        """Work out which plugs are used together."""
        uses = {plug: profile.uses() for plug, profile in self.profiles.items()}
        together = partners(uses, edim.used_in_parallel)
        after = partners(uses, edim.used_in_sequence)
        for plug, it in self.profiles.items():
            it.habits = replace(it.habits, runs_with=together[plug], runs_after=after[plug])

    def _learn(self, profile: Profile, models: Models) -> changes.Comparison | None:
        known = self.known.get(profile.load)
        # With no example to go by, a newcomer that is waiting would be learnt as this appliance.
        if known is None or (profile.change and not known.examples):
            return None
        seen = changes.compare(profile, known, models)
        for day in changes.proven_days(profile, known, models):
            if day.start >= known.learnt_until:
                known.learn(day, self._plug_of(profile))
                known.learnt_until = day.start + 1
        if seen.familiar:
            known.last_use = max(known.last_use, seen.familiar[-1].last_use)
        if not seen.strange and profile.today and len(profile.today.uses):
            known.last_use = max(known.last_use, profile.today.last_use)
        known.thin(models.plug_forest)
        return seen

    def _place(self, plug: Sensor, dense: set[str], models: Models) -> context.Context:
        """Note where a plug's appliance has been used, and return all that is known around it."""
        profile = self.profiles[plug.id]
        uses, visits = profile.uses(), profile.visits
        newly_here = not visits or (visits[-1].area != plug.area and uses.starts.size > 0)
        if plug.area and uses and newly_here and (not visits or uses.starts[-1] > visits[-1].end):
            visits.append(Visit(plug.area, float(uses.starts[-1]), float(uses.ends[-1])))
            del visits[:-VISITS_KEPT]
        by_area = defaultdict(list)
        for visit in visits:
            by_area[visit.area].append((visit.start, visit.end))
        located = {area: Spans(*np.array(times).T) for area, times in by_area.items()}
        named = context.named_kinds(plug.name, models.table)
        profile.habits = replace(
            profile.habits,
            rooms=edim.usage_locations(located),
            named_for=named[0] if named else None,
        )
        return context.Context(
            name=plug.name,
            areas=frozenset({plug.area} if plug.area else edim.places_of_use(located)),
            power_dense=plug.area in dense,
            runs_with=self._kinds_on(profile.habits.runs_with),
            runs_after=self._kinds_on(profile.habits.runs_after),
        )

    def _kinds_on(self, plugs: tuple[str, ...]) -> frozenset[str]:
        profiles = [self.profiles[plug] for plug in plugs if plug in self.profiles]
        return frozenset(
            self.known[each.load].kind
            if each.load in self.known
            else each.verdict.candidates[0].kind
            for each in profiles
            if each.load in self.known or each.verdict.sure
        )

    def _others(self, *but: str) -> Others:
        return Others(
            {load: it for load, it in self.known.items() if load not in but}, self.learner
        )

    def _judge(
        self,
        plug: Sensor,
        about: context.Context,
        seen: changes.Comparison | None,
        now: float,
        models: Models,
    ) -> None:
        profile = self.profiles[plug.id]
        taught, movable = self._others(profile.load), self._others(profile.load, *profile.ruled_out)
        # Where the user has given the kind, a twin has nothing to add.
        twins = self._others(*self.known) if profile.load in self.known else taught

        def newcomer(days: list[Day]) -> Verdict:
            # The plug's name and partners were its last appliance's.
            return judge(
                days, profile.looked_at, context.Context(areas=about.areas), taught, models
            )

        profile.judged_as = (plug.name, plug.area)
        verdict = judge(profile.seen_days(), profile.looked_at, about, twins, models)
        profile.has_lost_days &= not verdict.ready
        if not profile.has_lost_days:
            profile.verdict = verdict
        if (
            profile.change
            and seen is None
            and (profile.has_lost_days or profile.load in self.known)
        ):
            return
        if seen is None:
            change = changes.arrival(profile, movable, now, newcomer, models.plug_forest)
        else:
            own = self.known[profile.load]
            change = changes.replacement(seen, own, movable, now, newcomer, models)
        if change and profile.change and not (seen and seen.holds_the_change):
            # The days around the change are no longer kept, but its time was worked out then.
            change = replace(change, since=min(change.since, profile.change.since))
        profile.change = change
