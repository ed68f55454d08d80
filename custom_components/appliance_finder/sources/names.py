"""Reads what a sensor measures from the words that its integration and the user give it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from ..engine import Meaning, Role

type Vocabulary = Mapping[str, frozenset[str]]

_PHASE = re.compile(
    r"(?:^|_)(?:l(?P<line>[123])n?"
    r"|(?:ph|phase|leg)_?l?(?P<named>[abc123]|one|two|three)|phase)(?=_|$)"
)
_LETTERS = dict(zip(["1", "2", "3", "one", "two", "three"], "abcabc", strict=True))
_TARIFF = re.compile(r"(?:^|_)(?:t|tarif+_?|tier_?)(?:\d|low|high|normal)(?=_|$)")
_SUPPLY_WORDS = ("export", "grid", "house", "solar", "battery")
_DIRECTIONS = frozenset({"charge", "charging", "discharge", "discharging"})


@dataclass(frozen=True, slots=True)
class Name:
    """A sensor's key, such as "kitchen_power_l2", taken apart."""

    words: frozenset[str]
    # What is left without the phase and the words for power and energy.
    rest: tuple[str, ...]
    # "a", "b" or "c"; "?" for a phase that is not named; or nothing.
    phase: str

    @classmethod
    def read(cls, key: str, vocabulary: Vocabulary, *, has_phases: bool = True) -> Self:
        """Take a key apart. On some devices "l1" is an outlet, and not a phase."""
        phase, text = "", _TARIFF.sub("", key)
        if has_phases and (match := _PHASE.search(text)):
            label = match["line"] or match["named"] or "?"
            phase, text = _LETTERS.get(label, label), _PHASE.sub("", text)
        # "pv1" is "pv" and "1".
        words = re.findall(r"[^\W\d_]+|\d+", text)
        rest = tuple(word for word in words if word not in vocabulary["filler"])
        return cls(frozenset(words), rest, phase)

    def channel(self, vocabulary: Vocabulary) -> str:
        """Return the part that names a circuit or an outlet."""
        said = frozenset().union(*(vocabulary[it] for it in _SUPPLY_WORDS))
        is_supply = self.meaning(vocabulary) is not Meaning.LOAD
        return "_".join(it for it in self.rest if not (is_supply and it in said | _DIRECTIONS))

    def rank(self, vocabulary: Vocabulary) -> int:
        """Put a total first, then plain power, then its other readings and its two directions."""
        if self.words & _DIRECTIONS:
            return 3
        return 0 if self.words & vocabulary["total"] else 1 if "power" in self.words else 2

    def meaning(self, vocabulary: Vocabulary) -> Meaning:
        """Return what it says. Any word of the user's own, such as a room, makes it a load."""
        rest = {word for word in self.rest if not word.isdigit() and len(word) > 1}
        has = {name for name in (*_SUPPLY_WORDS, "nothing") if rest & vocabulary[name]}
        others = rest.difference(*(vocabulary[it] for it in (*has, "qualifier", "inverter")))
        if others - _DIRECTIONS or not has:
            return Meaning.LOAD
        if "nothing" in has:
            return Meaning.NOTHING
        if "battery" in has:
            is_charge = bool(rest & {"charge", "charging"})
            return Meaning.UNCLEAR if len(has) > 1 else _battery(is_charge)
        if "solar" in has:
            return Meaning.UNCLEAR if has & {"grid", "house"} else Meaning.SOLAR
        if "export" in has or ("grid" in has and "to" in self.words):
            return Meaning.EXPORT
        return Meaning.HOUSE if "house" in has else Meaning.GRID


def _battery(is_charge: bool) -> Meaning:
    return Meaning.CHARGE if is_charge else Meaning.BATTERY


def suggested_role(name: str, vocabulary: Vocabulary) -> Role | None:
    """Return the role that the user's name for a sensor suggests."""
    words = set(name.split("_"))
    if words & vocabulary["named_load"]:
        return Role.PLUG
    if any(f"_{it}_" in f"_{name}_" for it in vocabulary["named_mains"]):
        return Role.MAINS
    own = {it for it in words if it.isalpha() and len(it) > 1}
    own -= vocabulary["filler"] | vocabulary["brand"]
    is_solar = own & (vocabulary["solar"] | {"inverter", "wechselrichter"})
    return (
        Role.SOLAR if is_solar and own <= vocabulary["solar"] | vocabulary["named_solar"] else None
    )
