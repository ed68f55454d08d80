"""Reads what Home Assistant's History page downloads, also after a spreadsheet has saved it."""

import math
import re
from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from operator import attrgetter
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    DOMAINS,
    HOUR_S,
    MINUTE_S,
    Floats,
    level_of,
)

from .rows import COLUMNS, DownloadError, Rows, read_rows
from .trace import Trace

# Ten days of a large home are about 150 MB, and a browser cannot make a file of half the limit.
# The limits are for all the files together, which then need under 2 GB of memory.
MAX_BYTES = 2**30
MAX_ROWS = 20_000_000
MAX_DAYS = 5 * 366
MAX_ENTITIES = 1000
_YEARS = range(1970, 2200)

_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_MEANT_AS_NUMBER = re.compile(r"\W*\d")
_MINUS_SIGNS = str.maketrans("−–", "--")


@dataclass(slots=True)
class _Notation:
    """How one entity's numbers are written. A pair is the first place and state of its sort.

    A date or a version number is no fault until its entity is taken for power.
    """

    point: bool = False
    comma: tuple[str, str] | None = None
    unreadable: tuple[str, str] | None = None
    comma_is_decimal: bool = False

    def read(self, path: Path, rows: Rows) -> list[float]:
        try:
            return self._read_plain(rows.states)
        except ValueError:
            return [self._read_one(path, *it) for it in zip(rows.numbers, rows.states, strict=True)]

    def _read_plain(self, texts: Sequence[str]) -> list[float]:
        values = list(map(float, texts))
        self.point = self.point or "." in "".join(texts)
        return values

    def _read_one(self, path: Path, row: int, text: str) -> float:
        text = text.strip().translate(_MINUS_SIGNS)
        with suppress(ValueError):
            return self._read_plain([text])[0]
        if _DECIMAL_COMMA.fullmatch(text):
            self.comma = self.comma or (f"{path}: row {row}", text)
            self.comma_is_decimal |= not _MAYBE_THOUSANDS.fullmatch(text)
            return float(text.replace(",", "."))
        if self.unreadable is None and _MEANT_AS_NUMBER.match(text):
            self.unreadable = f"{path}: row {row}", text
        return math.nan


@dataclass(slots=True)
class _Column:
    """One entity's rows in one file."""

    times: array[float] = field(default_factory=lambda: array("d"))
    values: array[float] = field(default_factory=lambda: array("d"))
    notation: _Notation = field(default_factory=_Notation)
    # Set for an entity whose states are levels.
    domain: str | None = None
    levels: array[float] = field(default_factory=lambda: array("d"))


@dataclass(frozen=True, slots=True)
class Download:
    """The readings of each entity. A state that is not a number is NaN."""

    traces: dict[str, Trace]
    # Hourly means, which Home Assistant puts where it has no readings left, and which are left out.
    hourly_rows: int
    # For each file, by entity.
    notations: list[dict[str, _Notation]]
    # Of lights, thermostats and the like.
    levels: dict[str, Trace]

    def check_numbers(self, entities: Iterable[str]) -> None:
        """Raise DownloadError if a number of these entities was unreadable or is in doubt."""
        wanted = set(entities)
        for by_entity in self.notations:
            used = [notation for entity, notation in by_entity.items() if entity in wanted]
            for place, text in filter(None, (it.unreadable for it in used)):
                raise DownloadError(f"{place}: the state {text[:60]!r} is not a plain number")
            is_decimal = any(it.comma_is_decimal for it in by_entity.values())
            if not is_decimal or any(it.point for it in used):
                for place, text in filter(None, (it.comma for it in used)):
                    raise DownloadError(
                        f"{place}: the comma in {text!r} may mark decimals or thousands; save the"
                        " file with one decimal mark and no thousands separators"
                    )


@dataclass(slots=True)
class _Reader:
    """Reads one file after another, and holds them all to the limits."""

    time_zone: tzinfo | None
    size: int = 0
    rows: int = 0
    earliest: float = math.inf
    latest: float = -math.inf
    entities: set[str] = field(default_factory=set)

    def read(self, path: Path) -> dict[str, _Column]:
        try:
            self.size += path.stat().st_size
            if self.size > MAX_BYTES:
                raise DownloadError("the download is over 1 GiB; choose a shorter period")
            with path.open(encoding="utf-8-sig", newline="") as file:
                return self._read_columns(path, read_rows(file))
        except DownloadError as error:
            raise DownloadError(f"{path}: {error}") from error
        except UnicodeDecodeError as error:
            raise DownloadError(f"{path}: it is not UTF-8 text; save it as 'CSV UTF-8'") from error

    def _read_columns(self, path: Path, found: Iterable[Rows]) -> dict[str, _Column]:
        columns: dict[str, _Column] = {}
        for rows in found:
            self.rows += len(rows.numbers)
            if self.rows > MAX_ROWS:
                raise DownloadError(f"there are over {MAX_ROWS:,} rows; choose a shorter period")
            if (column := columns.get(rows.entity)) is None:
                domain = rows.entity.partition(".")[0].lower()
                column = columns[rows.entity] = _Column(
                    domain=domain if domain in DOMAINS else None
                )
                self.entities.add(rows.entity)
                if len(self.entities) > MAX_ENTITIES:
                    row = rows.numbers[0]
                    raise DownloadError(f"row {row}: there are over {MAX_ENTITIES} entities")
            column.times.fromlist(self._read_times(rows))
            column.values.fromlist(column.notation.read(path, rows))
            if column.domain:
                for at, state in enumerate(rows.states):
                    said = {name: cells[at] for name, cells in rows.attributes.items()}
                    level = level_of(column.domain, state.strip().lower(), said)
                    column.levels.append(math.nan if level is None else level)
        return columns

    def _read_times(self, rows: Rows) -> list[float]:
        moments = _moments(rows, self.time_zone)
        times = list(map(datetime.timestamp, moments))
        for at in sorted({0, times.index(min(times)), times.index(max(times))}):
            row, text = rows.numbers[at], rows.times[at]
            self.earliest, self.latest = min(self.earliest, times[at]), max(self.latest, times[at])
            if moments[at].year not in _YEARS:
                raise DownloadError(f"row {row}: the year of {text!r} cannot be right")
            if self.latest - self.earliest > MAX_DAYS * DAY_S:
                raise DownloadError(f"row {row}: {text!r} is over five years from another row")
        return times


def read_downloads(
    paths: Sequence[Path], time_zone: tzinfo | None = None, hourly: Collection[str] = ()
) -> Download:
    """Read some downloads as one. The time zone is for times that have lost their own.

    The `hourly` entities, such as prices, may really change on the hour alone.
    """
    reader = _Reader(time_zone)
    parts: dict[str, list[Trace]] = {}
    levels: dict[str, list[Trace]] = {}
    notations, hourly_rows = [], 0
    for path in dict.fromkeys(paths):
        columns = reader.read(path)
        notations.append({entity: column.notation for entity, column in columns.items()})
        while columns:
            entity, column = columns.popitem()
            if column.domain:
                own = _in_order(np.frombuffer(column.times), np.frombuffer(column.levels))
                levels.setdefault(entity, []).append(own)
            trace = _in_order(np.frombuffer(column.times), np.frombuffer(column.values))
            # One file may have hourly means for a time of which another has the readings.
            skip = 0 if entity in hourly or column.domain else _leading_hourly_rows(trace.times)
            parts.setdefault(entity, []).append(Trace(trace.times[skip:], trace.values[skip:]))
            hourly_rows += skip
    traces = {entity: _join(parts.pop(entity)) for entity in sorted(parts)}
    return Download(
        traces, hourly_rows, notations, {it: _join(levels[it]) for it in sorted(levels)}
    )


def _in_order(times: Floats, values: Floats) -> Trace:
    if (times[1:] >= times[:-1]).all():
        return Trace(times, values)
    order = np.argsort(times, kind="stable")
    return Trace(times[order], values[order])


def _join(parts: list[Trace]) -> Trace:
    if len(parts) == 1:
        return parts[0]
    times = np.concatenate([part.times for part in parts])
    values = np.concatenate([part.values for part in parts])
    parts.clear()
    return _in_order(times, values)


def _moments(rows: Rows, time_zone: tzinfo | None) -> list[datetime]:
    with suppress(ValueError):
        moments = list(map(datetime.fromisoformat, rows.times))
        if all(map(attrgetter("tzinfo"), moments)):
            return moments
    return [_moment(*it, time_zone) for it in zip(rows.numbers, rows.times, strict=True)]


def _moment(row: int, text: str, time_zone: tzinfo | None) -> datetime:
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
    return moment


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
