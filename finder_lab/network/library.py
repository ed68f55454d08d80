"""The prepared arrays that training homes are mixed from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SAMPLE_S = 5.0
SAMPLES_PER_BIN = 6


@dataclass(frozen=True)
class Appliance:
    """The uses of one appliance, each as power above standby every SAMPLE_S."""

    # A kind that the network names, or a group of loads that it must leave alone.
    group: str
    volts: int
    # The recording that it comes from, or "" if it is simulated.
    source: str
    level_w: float
    uses: list[NDArray[np.float32]]


@dataclass(frozen=True)
class House:
    """A real home in bins: its mains, then each kind's power, which is NaN if nobody metered it."""

    source: str
    levels_w: NDArray[np.float32]
    power_w: NDArray[np.float32]
    running: NDArray[np.float32]


@dataclass(frozen=True)
class Library:
    """All that training reads."""

    appliances: list[Appliance]
    houses: list[House]

    def without(self, source: str) -> "Library":
        """Return it with nothing from one home."""
        return Library(
            [appliance for appliance in self.appliances if appliance.source != source],
            [house for house in self.houses if house.source != source],
        )

    def save(self, path: Path) -> None:
        """Write it as plain arrays, to be trained on elsewhere."""
        uses = [use for appliance in self.appliances for use in appliance.uses]
        np.savez(
            path,
            groups=[appliance.group for appliance in self.appliances],
            volts=[appliance.volts for appliance in self.appliances],
            sources=[appliance.source for appliance in self.appliances],
            levels_w=[appliance.level_w for appliance in self.appliances],
            use_counts=[len(appliance.uses) for appliance in self.appliances],
            use_lengths=[len(use) for use in uses],
            uses=np.concatenate(uses),
            house_sources=[house.source for house in self.houses],
            house_levels_w=[house.levels_w for house in self.houses],
            house_lengths=[house.power_w.shape[1] for house in self.houses],
            house_power_w=np.hstack([house.power_w for house in self.houses]),
            house_running=np.hstack([house.running for house in self.houses]),
        )

    @classmethod
    def load(cls, path: Path) -> "Library":
        """Read what save() wrote."""
        with np.load(path) as file:
            uses = iter(np.split(file["uses"], np.cumsum(file["use_lengths"])[:-1]))
            names = ("groups", "volts", "sources", "levels_w", "use_counts")
            columns = (file[name].tolist() for name in names)
            appliances = [
                Appliance(group, volts, source, level_w, [next(uses) for _ in range(count)])
                for group, volts, source, level_w, count in zip(*columns, strict=True)
            ]
            cuts = np.cumsum(file["house_lengths"])[:-1]
            parts = (np.hsplit(file[name], cuts) for name in ("house_power_w", "house_running"))
            rows = zip(file["house_sources"].tolist(), file["house_levels_w"], *parts, strict=True)
            return cls(appliances, [House(*row) for row in rows])
