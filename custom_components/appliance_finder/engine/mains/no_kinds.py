"""Settles the mains by the hour without a network, so it knows no kinds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..kinds import Models
from ..reports import Report, Run, Verdict
from ..units import BIN_S, HOUR_S, Floats


@dataclass(frozen=True, slots=True)
class Shares:
    """An hour of the remainder, and each load's part of it."""

    start: float
    remainder_w: Floats
    power_w: dict[str, Floats]


@dataclass(slots=True)
class KnownKinds:
    """The unsettled bins."""

    bins_w: list[float] = field(default_factory=list)

    def add_bin(
        self, end: float, remainder_w: float, lent_w: Mapping[str, float], out: list[Report]
    ) -> Shares | None:
        self.bins_w.append(remainder_w)
        return self.close(end, out) if end % HOUR_S == 0 else None

    def close(self, now: float, out: list[Report]) -> Shares | None:
        bins_w, self.bins_w = self.bins_w, []
        return Shares(now - BIN_S * len(bins_w), np.array(bins_w), {}) if bins_w else None

    def verdicts(self) -> Mapping[str, Verdict]:
        return {}

    def is_live(self, load: str) -> bool:
        return False

    def lend(self, load: str, kind: str) -> bool:
        return False

    def current(self, load: str, now: float) -> Run | None:
        return None

    def power_w(self, load: str) -> float | None:
        return None

    def follow_quality(self, load: str) -> float | None:
        return None

    def configure(self, models: Models) -> None: ...
    def commit(self, shares: Shares, out: list[Report]) -> None: ...
    def teach(self, load: str, kind: str | None) -> None: ...
    def unlend(self, load: str) -> None: ...
    def follow(self, load: str, since: float, out: list[Report]) -> None: ...
    def unfollow(self, load: str, since: float, out: list[Report]) -> None: ...
    def forget_run(self, load: str, run: Run) -> None: ...
