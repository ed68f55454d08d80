"""Reads the folder of real recordings."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from finder_tools.trace import Trace


def data_folder() -> Path:
    """Return where the recordings are, unless the command line says otherwise."""
    beside_checkout = Path(__file__).parents[2] / "shared" / "data"
    return Path(os.environ.get("APPLIANCE_FINDER_DATA", beside_checkout))


@dataclass(frozen=True, slots=True)
class PlugRecording:
    """One row of plugs/index.csv."""

    path: Path
    kind: str
    appliance: str
    source: str
    source_label: str
    may_ship: bool

    def trace(self) -> Trace:
        """Read its power."""
        (trace,) = read_channels(self.path).values()
        return trace


def read_index(path: Path) -> list[dict[str, str]]:
    """Read one of the folder's CSV files."""
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def plug_recordings(data: Path) -> list[PlugRecording]:
    """List the single-appliance recordings."""
    return [
        PlugRecording(
            path=data / "plugs" / row["file"],
            kind=row["kind"],
            appliance=row["appliance"],
            source=row["source"],
            source_label=row["source_label"],
            may_ship=row["may_ship"] == "True",
        )
        for row in read_index(data / "plugs" / "index.csv")
    ]


def house(data: Path, name: str) -> dict[str, Trace]:
    """Read a home's mains and appliance channels."""
    return read_channels(data / "houses" / f"{name}.parquet")


def read_channels(path: Path) -> dict[str, Trace]:
    """Read every channel of a recording, taking its wall clock as UTC."""
    # Imported late, because the command needs this module even where pyarrow is not installed.
    from pyarrow import parquet

    table = parquet.read_table(path)
    times = table["time"].to_numpy().astype("datetime64[ms]").astype(np.int64) / 1000
    return {
        name: Trace(times, table[name].to_numpy().astype(np.float64)).changes()
        for name in table.column_names
        if name != "time"
    }
