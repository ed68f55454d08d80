"""One line of the speed tables."""

from dataclasses import dataclass

HEADER = ("Measure", "Ours", "Notes")


@dataclass(frozen=True, slots=True)
class Row:
    """A measurement, and perhaps a baseline from the same run."""

    measure: str
    value: float
    unit: str
    baseline: float | None = None
    note: str = ""

    def cells(self) -> tuple[str, str, str]:
        """Return it as text."""
        note = self.note
        if self.baseline is not None:
            note = f"{self.value / self.baseline:.2f} × {note} ({self.baseline:.1f} {self.unit})"
        return self.measure, f"{self.value:.{2 if self.value < 10 else 1}f} {self.unit}", note
