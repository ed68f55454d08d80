"""One line of the speed tables."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    """A measurement, and perhaps a baseline from the same run."""

    measure: str
    value: float
    unit: str
    baseline: float | None = None
    baseline_name: str = ""

    def cells(self) -> tuple[str, str, str, str]:
        """Return it as text."""
        ours = f"{self.value:.1f} {self.unit}"
        if self.baseline is None:
            return self.measure, ours, "", ""
        baseline = f"{self.baseline:.1f} {self.unit} ({self.baseline_name})"
        return self.measure, ours, baseline, f"{self.value / self.baseline:.2f}"
