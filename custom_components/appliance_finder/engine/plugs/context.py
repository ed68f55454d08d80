"""Evidence that is not in the power: a plug's name, its area, and what it is used with.

No recording has any of these, so the odds here are judgement and not measurement.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..kinds import KindTable
from ..units import Floats

# A name is strong evidence, but plugs get reused: clear power evidence must be able to beat it.
NAMED_ODDS = 60.0
USUAL_ROOM_ODDS = 3.0
PARTNER_ODDS = 3.0
# An area with an unknown name, in which much energy is used, is likely a kitchen or a laundry.
POWER_DENSE_ODDS = 1.5
POWER_DENSE_ROOMS = frozenset({"kitchen", "laundry"})
# Shorter words turn up inside unrelated ones, so they must stand alone.
COMPOUND_LETTERS = 6
# What makers call the plug itself.
PLUG_WORDS = re.compile(r"(power|energy|energie|strom) ?monitor|monitoring")


@dataclass(frozen=True, slots=True)
class Context:
    """What is known about a plug apart from its own power."""

    name: str = ""
    areas: frozenset[str] = frozenset()
    power_dense: bool = False
    # The kinds of the appliances that it runs with, and after.
    runs_with: frozenset[str] = frozenset()
    runs_after: frozenset[str] = frozenset()


def log_odds(context: Context, kinds: list[str], table: KindTable) -> Floats:
    """Return how much the context favours each kind."""
    named = named_kinds(context.name, table)
    rooms = {room for area in context.areas for room in _mentioned(area, table.rooms)}
    rooms = rooms or set(_mentioned(context.name, table.rooms))
    room_odds = USUAL_ROOM_ODDS
    if not rooms and context.power_dense:
        rooms, room_odds = set(POWER_DENSE_ROOMS), POWER_DENSE_ODDS
    rows = [table.kinds[kind] for kind in kinds]
    paired = [
        bool(context.runs_with & set(row.accompanies) or context.runs_after & set(row.follows))
        for row in rows
    ]
    odds: Floats = (
        np.log(NAMED_ODDS) * np.array([kind in named for kind in kinds])
        + np.log(room_odds) * np.array([not rooms.isdisjoint(row.rooms) for row in rows])
        + np.log(PARTNER_ODDS) * np.array(paired)
    )
    return odds


def named_kinds(name: str, table: KindTable) -> list[str]:
    """Return the kinds that a name mentions, the one with the longest word first."""
    name = PLUG_WORDS.sub(" ", _plain(name))
    return _mentioned(name, {kind: row.words for kind, row in table.kinds.items()})


def _mentioned(text: str, words: Mapping[str, tuple[str, ...]]) -> list[str]:
    """Return the keys that have a word in the text. "Dishwasher" does not mention a washer."""
    if not text:
        return []
    rest = f" {_plain(text)} "
    found = [(word, key) for key, each in words.items() for word in _patterns(each) if word in rest]
    keys = []
    for word, key in sorted(found, key=lambda match: -len(match[0].strip())):
        if word in rest:
            rest = rest.replace(word, " | ")
            keys.append(key)
    return list(dict.fromkeys(keys))


@lru_cache(maxsize=128)
def _patterns(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        plain
        if len(plain := _plain(word)) >= COMPOUND_LETTERS
        or unicodedata.east_asian_width(word[0]) == "W"
        else f" {plain} "
        for word in words
    )


def _plain(text: str) -> str:
    """Return it in lower case, without accents, with one space between words and numbers."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", bare))
