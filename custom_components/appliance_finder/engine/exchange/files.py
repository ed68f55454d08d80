"""Writes and reads a versioned JSON file, and refuses one that could do harm."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from typing import Any

from ..codec import decode, encode, stored_fields
from ..commands import CommandError

# Sixteen lent loads and fifty restless plugs come to about half of this.
LARGEST_FILE_BYTES = 20_000_000
LONGEST_TEXT = 1000
# By the last word of a field's name, which is its unit: the range of its numbers.
_RANGES = {"w": (-1e6, 1e6), "dw": (-1, 1e7), "var": (-1e6, 1e6), "s": (0, 1e8)}
# Times and everything else. This is the year 2128.
_ANY_RANGE = (0, 5e9)


@dataclass(frozen=True, slots=True)
class FileFormat[T]:
    """A file that holds one dataclass, whose fields follow `format` and `version`."""

    name: str
    version: int
    shape: type[T]

    def write(self, contents: T) -> str:
        """Return the file's text."""
        whole = {"format": self.name, "version": self.version, **encode(contents)}
        return json.dumps(whole, ensure_ascii=False, separators=(",", ":"))

    def read(self, content: bytes) -> T:
        """Return what a file holds, or raise CommandError."""
        if len(content) > LARGEST_FILE_BYTES:
            raise CommandError("file_too_large")
        try:
            data = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise CommandError("file_unreadable") from error
        if not isinstance(data, dict) or data.pop("format", None) != self.name:
            raise CommandError("file_of_other_kind")
        version, unknown = data.pop("version", None), list[str]()
        if type(version) is not int or version < 1:
            raise CommandError("file_unreadable")
        if version > self.version:
            raise CommandError("file_too_new")
        try:
            contents = decode(self.shape, data, unknown)
            is_sound = all(_checks(contents, ""))
        except (ValueError, OverflowError) as error:
            raise CommandError("file_unreadable") from error
        if unknown:
            raise CommandError("file_too_new")
        if not is_sound:
            raise CommandError("file_unreadable")
        return contents


def _checks(value: Any, field: str) -> Iterator[bool]:
    """Yield whether each number is within reason, each text can be stored, and each part fits."""
    low, high = _RANGES.get(field.rpartition("_")[2], _ANY_RANGE)
    if isinstance(value, str):
        # JSON can hold half of a character, for which this raises.
        yield len(value.encode().decode()) <= LONGEST_TEXT
    elif isinstance(value, int | float):
        yield low <= value <= high
    elif isinstance(value, tuple) and value and type(value[0]) is int:
        yield low <= min(value) and max(value) <= high
    elif isinstance(value, tuple | dict):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _checks(item, field)
    elif is_dataclass(value):
        shape: Any = type(value)
        for name in stored_fields(shape):
            yield from _checks(getattr(value, name), name)
        yield getattr(value, "is_sound", True)
