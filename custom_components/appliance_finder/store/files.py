"""One file of the store. Everything here blocks.

Each is gzipped JSON, `{"version": 2, "data": ...}`, replaced atomically. Home Assistant's own
Store indents and does not compress, which would wear an SD card about ten times as fast, and it
does not tell its caller when a write fails.
"""

import gzip
import zlib
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any

from homeassistant.helpers.json import json_bytes
from homeassistant.util import dt as dt_util
from homeassistant.util.file import WriteError, write_utf8_file_atomic
from homeassistant.util.json import json_loads_object

from ..const import LOGGER

VERSION = 2


class StoreProblem(StrEnum):
    """What can go wrong with a file. Each is a repair."""

    UNREADABLE = "store_unreadable"
    MISSING = "store_missing"
    NEWER = "store_newer"
    UNWRITABLE = "store_unwritable"


class StoreFile:
    """One file. It never overwrites what it could not read."""

    def __init__(self, path: Path) -> None:
        """Name the file."""
        self.path = path
        # Each problem, with the file that it concerns.
        self.problems: dict[StoreProblem, Path] = {}
        self.frozen = False

    def load[T](self, build: Callable[[int, Any], T]) -> T | None:
        """Return what `build` makes of the version and data. It raises if the shape is wrong."""
        try:
            stored = json_loads_object(gzip.decompress(self.path.read_bytes()))
            if not isinstance(version := stored.get("version"), int) or version < 1:
                raise ValueError("it has no version")
            if version > VERSION:
                self.leave_to_newer()
                return None
            return build(version, stored.get("data"))
        except FileNotFoundError:
            return None
        except (OSError, EOFError, ValueError, zlib.error) as error:
            LOGGER.error("Cannot read %s: %s", self.path, error)
            self._set_aside()
            return None

    def leave_to_newer(self) -> None:
        """Never write the file, because a later release has put more in it than this one knows."""
        self.frozen = True
        self.problems[StoreProblem.NEWER] = self.path

    def save(self, data: object) -> bool:
        """Replace the file and return True, or keep the old one and note the problem."""
        if self.frozen:
            return False
        packed = gzip.compress(json_bytes({"version": VERSION, "data": data}), 6)
        try:
            self.path.parent.mkdir(exist_ok=True)
            write_utf8_file_atomic(str(self.path), packed, private=True, mode="wb")
        except OSError, WriteError:
            self.problems[StoreProblem.UNWRITABLE] = self.path
            return False
        self.problems.pop(StoreProblem.UNWRITABLE, None)
        return True

    def _set_aside(self) -> None:
        aside = self.path.with_name(f"{self.path.name}.{dt_util.utcnow():%Y%m%d%H%M%S}.unreadable")
        try:
            self.problems[StoreProblem.UNREADABLE] = self.path.rename(aside)
        except OSError:
            self.frozen = True
            self.problems[StoreProblem.UNREADABLE] = self.path
