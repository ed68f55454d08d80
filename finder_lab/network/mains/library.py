"""The prepared arrays that training homes are mixed from."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DAYS, SAMPLES_PER_BIN, SAMPLES_PER_HOUR = 6, 3, 360
SAMPLES = DAYS * 24 * SAMPLES_PER_HOUR
APPLIANCE = np.dtype([("group", "U20"), ("american", "?"), ("cools", "?"), ("level_w", "f4")])
# A place is for one appliance of a group, which a home may or may not have. See `Group`.
PLACE = np.dtype(
    [("group", "U20"), ("chance", "f4", 2)]
    + [(name, "f4") for name in ("scale", "stretch", "rarity", "balanced", "followed")]
)


@dataclass(frozen=True)
class Library:
    """All that training reads. A power is positive within runs, and negated outside them."""

    places: NDArray[Any]
    appliances: NDArray[Any]
    # As (appliance, sample).
    power_w: NDArray[np.float16]
    # Real homes, one after another, as rows of bins: the hour, the mains, and each of the small
    # kinds, which is NaN where nobody metered it.
    houses_w: NDArray[np.float32]
    # Each one's name, its first and last bin, and the levels of its kinds.
    house_names: NDArray[np.str_]
    house_bins: NDArray[np.int64]
    house_levels_w: NDArray[np.float32]

    def without(self, home: str) -> "Library":
        """Return it without one real home."""
        kept = ~np.char.startswith(self.house_names, home)
        names = "house_names", "house_bins", "house_levels_w"
        return replace(self, **{name: getattr(self, name)[kept] for name in names})

    def save(self, folder: Path) -> None:
        """Write it as plain arrays."""
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))

    @classmethod
    def is_in(cls, folder: Path) -> bool:
        """Return whether all of it has been saved."""
        return all((folder / f"{it.name}.npy").exists() for it in fields(cls))

    @classmethod
    def load(cls, folder: Path) -> "Library":
        """Read what save() wrote."""
        return cls(*(np.asarray(np.load(folder / f"{it.name}.npy", "r")) for it in fields(cls)))
