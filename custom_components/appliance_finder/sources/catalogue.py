"""Reads integrations.yaml, which says what each integration's power sensors measure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from homeassistant.util.yaml import load_yaml_dict

from ..engine import Meaning


@dataclass(frozen=True, slots=True)
class Rule:
    """A pattern for some of an integration's sensors, and what they measure."""

    meaning: Meaning
    pattern: str
    # A pattern for the device's model or own name.
    model: str
    rank: int


@dataclass(frozen=True, slots=True)
class Catalogue:
    """The file's rules, its lists of integrations, and its lists of words."""

    rules: dict[str, tuple[Rule, ...]]
    groups: dict[str, frozenset[str]]
    words: dict[str, frozenset[str]]

    def find(self, platform: str, key: str, unique_id: str, models: Sequence[str]) -> Rule | None:
        """Return the first rule that fits a sensor's key, or the end of its unique id."""
        for rule in self.rules.get(platform, ()):
            if rule.model and not any(fnmatchcase(model, rule.model) for model in models):
                continue
            if fnmatchcase(key, rule.pattern) or fnmatchcase(unique_id, f"*_{rule.pattern}"):
                return rule
        return None


@cache
def load_catalogue() -> Catalogue:
    """Read the file, once. This is not for the event loop."""
    data = load_yaml_dict(Path(__file__).with_name("integrations.yaml"))
    words = {name: frozenset(listed) for name, listed in data.pop("words").items()}
    rules = {name: tuple(_rules(it)) for name, it in (data["supplies"] | data["mixed"]).items()}
    return Catalogue(rules, {name: frozenset(listed) for name, listed in data.items()}, words)


def _rules(meanings: Mapping[str, Any]) -> Iterator[Rule]:
    lines = [(Meaning(meaning), line) for meaning, listed in meanings.items() for line in listed]
    for rank, (meaning, line) in enumerate(lines):
        patterns, _, model = line.partition(" @")
        patterns, _, charging = patterns.partition(" - ")
        yield from (Rule(meaning, pattern, model, rank) for pattern in patterns.split(" | "))
        if charging:
            yield Rule(Meaning.CHARGE, charging, model, rank)
