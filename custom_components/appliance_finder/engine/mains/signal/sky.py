"""Keeps clouds from passing for appliances when the solar sensor is slower than the meter."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

from ...units import HOUR_S
from ..steps.finder import Switching

SUN_UP_W = 50.0
REPORTS_KEPT = 4
# A clear sky changes no faster than this, plus the margin.
CLEAR_W_PER_S = 0.5
CLEAR_MARGIN_W = 150.0
CLOUDS_LINGER_S = 4 * HOUR_S


@dataclass(slots=True)
class Sky:
    """The solar sensor's last reports."""

    reports: list[tuple[float, float]] = field(default_factory=list)
    peak_w: float = 0.0
    cloudy_until: float = -math.inf

    @property
    def sun_is_up(self) -> bool:
        """Return whether the panels are making anything."""
        return bool(self.reports) and self.reports[-1][1] > SUN_UP_W

    def report(self, time: float, solar_w: float) -> None:
        """Take a reading."""
        if self.reports:
            before, before_w = self.reports[-1]
            if abs(solar_w - before_w) > CLEAR_W_PER_S * (time - before) + CLEAR_MARGIN_W:
                self.cloudy_until = time + CLOUDS_LINGER_S
        self.reports = [*self.reports[1 - REPORTS_KEPT :], (time, solar_w)]
        self.peak_w = max(self.peak_w, solar_w)

    def was_cloud(self, on: Switching) -> bool | None:
        """Return whether solar fell by about as much as this step up. None until it reports.

        It is also None for a step so small that the reports cannot rule the sun out.
        """
        for (before, before_w), (after, after_w) in pairwise(self.reports):
            if before < on.time <= after:
                has_fallen = before_w - after_w > on.delta_w / 2
                return has_fallen if has_fallen or on.delta_w > CLEAR_MARGIN_W else None
        return None
