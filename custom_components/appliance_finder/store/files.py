"""The two files that hold what has been learnt. Everything here blocks.

Each is gzipped JSON, `{"version": 1, "data": ...}`, replaced atomically. Home Assistant's own
Store indents and does not compress, which would wear an SD card about ten times as fast, and it
does not tell its caller when a write fails.
"""

import gzip
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from homeassistant.helpers.json import json_bytes
from homeassistant.util import dt as dt_util
from homeassistant.util.file import WriteError, write_utf8_file_atomic
from homeassistant.util.json import json_loads_object

from ..const import DOMAIN, LOGGER
from ..engine import Announced

VERSION = 1


class StoreProblem(StrEnum):
    """What can go wrong with a file. Each is a repair."""

    UNREADABLE = "store_unreadable"
    NEWER = "store_newer"
    UNWRITABLE = "store_unwritable"


@dataclass(slots=True)
class Journal:
    """What must not be lost between two snapshots. It is written before the user sees any of it."""

    announced: dict[str, Announced] = field(default_factory=dict)
    totals_kwh: dict[str, float] = field(default_factory=dict)
    # The names of appliances so new that Home Assistant may not have stored their subentries.
    new_names: dict[str, str] = field(default_factory=dict)


class StoreFile:
    """One file. It never overwrites what it could not read."""

    def __init__(self, folder: Path, entry_id: str, name: str) -> None:
        """Name the file."""
        self.path = folder / f"{DOMAIN}.{entry_id}.{name}.json.gz"
        # Each problem, with the file that it concerns.
        self.problems: dict[StoreProblem, Path] = {}
        self._frozen = False

    def load[T](self, build: Callable[[Any], T]) -> T | None:
        """Return what `build` makes of the data. It raises ValueError if the shape is wrong."""
        try:
            stored = json_loads_object(gzip.decompress(self.path.read_bytes()))
            if not isinstance(version := stored.get("version"), int):
                raise ValueError("it has no version")
            if version > VERSION:
                self._frozen = True
                self.problems[StoreProblem.NEWER] = self.path
                return None
            return build(stored.get("data"))
        except FileNotFoundError:
            return None
        except (OSError, EOFError, ValueError, zlib.error) as error:
            LOGGER.error("Cannot read %s: %s", self.path, error)
            self._set_aside()
            return None

    def save(self, data: object) -> None:
        """Replace the file, or keep the old one and note the problem."""
        if self._frozen:
            return
        packed = gzip.compress(json_bytes({"version": VERSION, "data": data}), 6)
        try:
            self.path.parent.mkdir(exist_ok=True)
            write_utf8_file_atomic(str(self.path), packed, private=True, mode="wb")
        except OSError, WriteError:
            self.problems[StoreProblem.UNWRITABLE] = self.path
        else:
            self.problems.pop(StoreProblem.UNWRITABLE, None)

    def _set_aside(self) -> None:
        aside = self.path.with_name(f"{self.path.name}.{dt_util.utcnow():%Y%m%d%H%M%S}.unreadable")
        try:
            self.problems[StoreProblem.UNREADABLE] = self.path.rename(aside)
        except OSError:
            self._frozen = True
            self.problems[StoreProblem.UNREADABLE] = self.path


def store_files(folder: Path, entry_id: str) -> tuple[StoreFile, StoreFile]:
    """Return an entry's snapshot and journal."""
    return StoreFile(folder, entry_id, "snapshot"), StoreFile(folder, entry_id, "journal")
