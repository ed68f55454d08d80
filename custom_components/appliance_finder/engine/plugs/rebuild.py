"""Copies the facts out of what is known of the plugs, and works the rest out again from them."""

import math
from collections.abc import Mapping
from dataclasses import replace

from ..evidence import Curve, Evidence, PlugDay
from ..facts import PlugFacts, Taught
from ..home import Home
from ..kinds import Models
from ..units import DAY_S
from .changes import shown_days
from .features import Activity
from .known import Known
from .outline import Outline
from .profile import Day, Profile, day_around
from .recogniser import Recogniser
from .signal import Signal


def plug_facts(profile: Profile, load: str) -> PlugFacts:
    """Return what a profile knows that the evidence does not."""
    return PlugFacts(
        load,
        change=profile.change,
        verdict=profile.verdict,
        answered_at=profile.answered_at,
        ruled_out=tuple(profile.ruled_out),
        visits=tuple(profile.visits),
        days=tuple(day.start for day in profile.days),
    )


def taught_facts(recogniser: Recogniser) -> dict[str, Taught]:
    """Return which days each named load is known by."""
    return {
        load: Taught(
            tuple((it.plug, it.start) for it in known.examples), known.last_use, known.learnt_until
        )
        for load, known in recogniser.known.items()
    }


def days_in_progress(recogniser: Recogniser, now: float) -> list[PlugDay]:
    """Return today's curves. After a change of time zone, not all days begin together."""
    days: dict[float, PlugDay] = {}
    for plug, it in recogniser.profiles.items():
        if it.day_start > -math.inf:
            days.setdefault(it.day_start, PlugDay(it.day_start)).curves[plug] = it.curve(now)
    return list(days.values())


def rebuild_recogniser(
    plugs: Mapping[str, PlugFacts],
    taught: Mapping[str, Taught],
    kinds: Mapping[str, str],
    evidence: Evidence,
    now: float,
    home: Home,
    models: Models,
) -> Recogniser:
    """Describe the days again, with these models. `kinds` has the user's word for each load."""
    made: dict[tuple[str, float], Day | None] = {}

    def day(plug: str, start: float) -> Day | None:
        if (plug, start) not in made:
            curve = evidence.curve(plug, start)
            made[plug, start] = described(curve, start, models) if curve else None
        return made[plug, start]

    recogniser = Recogniser()
    for plug, facts in plugs.items():
        days = [found for start in facts.days if (found := day(plug, start))]
        used = [it.first_use for it in days if it.activity is Activity.USED]
        profile = recogniser.profiles[plug] = Profile(
            load=facts.load,
            days=days,
            first_use=min(used, default=math.inf),
            verdict=facts.verdict,
            visits=list(facts.visits),
            change=facts.change,
            answered_at=facts.answered_at,
            ruled_out=list(facts.ruled_out),
            has_lost_days=len(days) < len(facts.days) or (facts.verdict.ready and not days),
        )
        today = next((it for it in evidence.plugs_today if plug in it.curves), None)
        if today:
            profile.outline = Outline.resuming(today.curves[plug], now)
            profile.day_start = today.start
            profile.day_end = day_around(today.start + DAY_S / 2, home.time_zone)[1]
            profile.look(now, models.plug_network)
    for load, kind in kinds.items():
        facts_of_load = taught.get(load, Taught((), -math.inf, -math.inf))
        known = recogniser.known[load] = Known(
            kind, [], facts_of_load.last_use, facts_of_load.learnt_until
        )
        for plug, start in facts_of_load.days:
            if found := day(plug, start):
                known.learn(found, plug)
        if len(known.examples) < len(facts_of_load.days):
            _make_up_for_lost_examples(known, load, recogniser)
    recogniser.pair_up()
    return recogniser


def described(curve: Curve, start: float, models: Models) -> Day | None:
    """Return what the models make of a day in the evidence."""
    times, power_w = curve.readings()
    day = Day.described(Signal.of(times, power_w, times[-1]), start, models.plug_network)
    return replace(day, power_factor=curve.power_factor) if day else None


def _make_up_for_lost_examples(known: Known, load: str, recogniser: Recogniser) -> None:
    """Learn the days on its plug that had been accepted as its own."""
    for plug, profile in recogniser.profiles.items():
        until = min(
            known.learnt_until, profile.change.since - DAY_S if profile.change else math.inf
        )
        for day in shown_days(profile.days) if profile.load == load else ():
            if day.start < until:
                known.learn(day, plug)
