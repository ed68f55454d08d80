"""Turns the state into its three tiers, as JSON values, and back."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from .codec import ShapeError, decode, encode, schema, stored_fields
from .evidence import Evidence, MainsDay, PlugDay, day_name
from .facts import Facts
from .kinds import Models
from .state import State


@dataclass(slots=True)
class Saved:
    """All that an engine knows, as JSON values. A store may keep the closed days apart."""

    facts: Any = None
    # The evidence of the day in progress, and of each closed day by name.
    today: Any = None
    days: dict[str, Any] = field(default_factory=dict)
    caches: Any = None


def stamp(models: Models) -> dict[str, str]:
    """Return what the caches depend on: the classes that they are made of, and the models."""
    return {"schema": _cache_schema()} | {name: it.id for name, it in models.origins.items()}


def save(state: State, models: Models, *, days: bool, caches: bool) -> Saved:
    """Return the tiers. The facts must have been copied out of the caches."""
    facts, evidence = stored_fields(Facts), state.evidence
    names = [name for name in stored_fields(State) if name not in facts]
    return Saved(
        facts={name: encode(getattr(state, name)) for name in facts},
        today=encode(replace(evidence, plug_days={}, mains_days={})),
        days={name: encode(day) for name, day in closed_days(state).items()} if days else {},
        caches={"stamp": stamp(models), "state": {it: encode(getattr(state, it)) for it in names}}
        if caches
        else None,
    )


def closed_days(state: State) -> dict[str, PlugDay | MainsDay]:
    """Return the evidence that no longer changes."""
    return {**state.evidence.plug_days, **state.evidence.mains_days}


def unknown_fields(saved: Saved) -> list[str]:
    """Return the fields that only a later release knows, or raise ShapeError."""
    unknown: list[str] = []
    decode(Facts, saved.facts, unknown)
    decode(Evidence, saved.today, unknown)
    return unknown


def read(saved: Saved, models: Models) -> tuple[State, bool]:
    """Return the state, and whether it has its caches. Broken facts raise ShapeError."""
    state = _with_caches(saved, models)
    has_caches = state is not None
    if state is None:
        facts = Facts() if saved.facts is None else decode(Facts, saved.facts, [])
        state = State.of(facts)
    if saved.today is not None:
        state.evidence = decode(Evidence, saved.today, [])
    for name, stored in saved.days.items():
        try:
            if name.startswith("plugs"):
                plugs = decode(PlugDay, stored, [])
                state.evidence.plug_days[day_name(plugs)] = plugs
            else:
                state.evidence.add_mains_day(decode(MainsDay, stored, []))
        except ShapeError:
            # One day's evidence is not worth the rest.
            continue
    return state, has_caches


def _with_caches(saved: Saved, models: Models) -> State | None:
    try:
        if saved.caches["stamp"] == stamp(models):
            return decode(State, saved.facts | saved.caches["state"])
    except ShapeError, TypeError, LookupError:
        pass
    return None


@cache
def _cache_schema() -> str:
    return hashlib.sha256(json.dumps(schema(State)).encode()).hexdigest()[:12]
