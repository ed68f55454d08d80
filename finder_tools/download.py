"""Reads what Home Assistant's History page downloads, also after a spreadsheet has saved it."""

import csv
import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from itertools import chain
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, MINUTE_S, Floats

from .trace import Trace

COLUMNS = ("entity_id", "state", "last_changed")
# Ten days of a large home are about 150 MB, and a browser cannot make a file of half the limit.
MAX_BYTES = 2**30
MAX_DAYS = 5 * 366
MAX_ENTITIES = 1000

_ENTITY_ID = re.compile(r"\w+\.\w+")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_MEANT_AS_NUMBER = re.compile(r"\W*\d")


class DownloadError(ValueError):
    """A file that cannot be read. The message is one line, for the user."""


@dataclass(frozen=True, slots=True)
class Download:
    """The readings of each entity."""

    traces: dict[str, Trace]
    # Hourly means, which Home Assistant puts where it has no readings left, and which are left out.
    hourly_rows: int


@dataclass(slots=True)
class _Numbers:
    """Reads states, and notices when a file leaves its decimal mark in doubt."""

    first_point: tuple[int, str] | None = None
    first_comma: tuple[int, str] | None = None
    comma_is_decimal: bool = False

    def read(self, row: int, text: str) -> float:
        if "," in text and _DECIMAL_COMMA.fullmatch(text.strip()):
            self.first_comma = self.first_comma or (row, text)
            self.comma_is_decimal |= not _MAYBE_THOUSANDS.fullmatch(text.strip())
            return float(text.replace(",", "."))
        try:
            value = float(text)
        except ValueError:
            if _MEANT_AS_NUMBER.match(text):
                raise DownloadError(
                    f"row {row}: the state {text!r} is not a plain number"
                ) from None
            return math.nan
        if self.first_point is None and "." in text:
            self.first_point = (row, text)
        return value

    def check(self) -> None:
        if self.first_comma and (self.first_point or not self.comma_is_decimal):
            row, text = self.first_comma
            raise DownloadError(
                f"row {row}: the comma in {text!r} may mark decimals or thousands; save the file"
                " with one decimal mark and no thousands separators"
            )


@dataclass(slots=True)
class _Column:
    times: array[float] = field(default_factory=lambda: array("d"))
    values: array[float] = field(default_factory=lambda: array("d"))


def read_download(path: Path, time_zone: tzinfo | None = None) -> Download:
    """Read a download. The time zone is for times that have lost their own."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise DownloadError("it is over 1 GiB; download a shorter period")
        with path.open(encoding="utf-8-sig", newline="") as file:
            columns = _read_columns(_rows(file), time_zone)
    except OSError as error:
        raise DownloadError(error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise DownloadError("it is not UTF-8 text; save it as 'CSV UTF-8'") from error
    traces, hourly_rows = {}, 0
    for entity, column in sorted(columns.items()):
        order = np.argsort(column.times, kind="stable")
        times, values = np.array(column.times)[order], np.array(column.values)[order]
        skip = _leading_hourly_rows(times)
        traces[entity] = Trace(times[skip:], values[skip:])
        hourly_rows += skip
    if not any(np.isfinite(trace.values).any() for trace in traces.values()):
        raise DownloadError(
            "it has only hourly means; choose a period within the last ten days"
            if hourly_rows
            else "it has no numeric readings"
        )
    return Download(traces, hourly_rows)


def _rows(lines: Iterable[str]) -> Iterator[tuple[int, str, str, str]]:
    """Yield the number, entity, state and time of each row that is not empty."""
    lines = iter(lines)
    first = next(lines, "")
    reader = csv.reader(chain([first], lines), delimiter=max(",;\t", key=first.count))
    try:
        header = [name.strip().lower() for name in next(reader, [])]
        if any(header.count(name) != 1 for name in COLUMNS):
            raise DownloadError(
                f"row 1: expected the header {','.join(COLUMNS)}, found {first.strip()[:60]!r}"
            )
        entity, state, time = map(header.index, COLUMNS)
        needed = max(entity, state, time) + 1
        for cells in reader:
            if len(cells) >= needed and cells[entity] and not any(cells[len(header) :]):
                yield reader.line_num, cells[entity], cells[state], cells[time]
            elif "".join(cells).strip():
                raise DownloadError(
                    f"row {reader.line_num}: expected an entity, a state and a time,"
                    f" found {','.join(cells)[:80]!r}"
                )
    except csv.Error as error:
        raise DownloadError(f"row {reader.line_num}: {error}") from error


def _read_columns(
    rows: Iterable[tuple[int, str, str, str]], time_zone: tzinfo | None
) -> dict[str, _Column]:
    columns: defaultdict[str, _Column] = defaultdict(_Column)
    numbers = _Numbers()
    earliest, latest = math.inf, -math.inf
    for row, cell, state, changed in rows:
        time = _timestamp(row, changed.strip(), time_zone)
        if not earliest <= time <= latest:
            earliest, latest = min(earliest, time), max(latest, time)
            if latest - earliest > MAX_DAYS * DAY_S:
                raise DownloadError(f"row {row}: {changed!r} is over five years from another row")
        if (entity := cell.strip()) not in columns:
            if not _ENTITY_ID.fullmatch(entity):
                raise DownloadError(f"row {row}: {cell[:60]!r} is not an entity id")
            if len(columns) == MAX_ENTITIES:
                raise DownloadError(f"row {row}: there are over {MAX_ENTITIES} entities")
        column = columns[entity]
        column.times.append(time)
        column.values.append(numbers.read(row, state))
    numbers.check()
    return columns


def _timestamp(row: int, text: str, time_zone: tzinfo | None) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise DownloadError(
            f"row {row}: the time {text[:60]!r} is not like 2026-03-02T07:10:00Z"
        ) from None
    if moment.tzinfo is None:
        if time_zone is None:
            raise DownloadError(f"row {row}: the time {text!r} has no zone; give --time-zone")
        moment = moment.replace(tzinfo=time_zone)
    return moment.timestamp()


def _leading_hourly_rows(times: Floats) -> int:
    """Count the hourly means that come before the first real reading."""
    on_hour = np.argmax(np.append(times % HOUR_S != 0, True))
    (hourly,) = np.nonzero(np.diff(times[:on_hour]) == HOUR_S)
    if len(hourly) < 2:
        return 0
    count = int(hourly[-1]) + 2
    # The first reading may fall on the hour too. A mean would be followed within the hour, and
    # only by chance within the minute.
    is_mean = count == len(times) or MINUTE_S < times[count] - times[count - 1] < HOUR_S
    return count if is_mean else count - 1


def as_download(traces: Mapping[str, Trace]) -> str:
    """Return traces as the History page would write them."""
    rows = [",".join(COLUMNS)]
    for entity, trace in traces.items():
        for time, value in zip(trace.times.tolist(), trace.values.tolist(), strict=True):
            moment = datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")
            state = "unavailable" if math.isnan(value) else repr(value)
            rows.append(f"{entity},{state},{moment.replace('+00:00', 'Z')}")
    return "\n".join(rows) + "\n"
