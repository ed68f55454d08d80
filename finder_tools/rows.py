"""Finds the rows of a History download among whatever a spreadsheet or a person put round them."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched, chain, groupby, islice
from typing import TextIO

from custom_components.appliance_finder.engine import ATTRIBUTES

COLUMNS = ("entity_id", "state", "last_changed")

_ENTITY_ID = re.compile(r"[a-z_]+\.\w+", re.IGNORECASE)
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")
_HEADER_WITHIN_LINES = 50
# Home Assistant's states have at most 255 characters.
_LONGEST_LINE = 2**16
# Taking rows together leaves the loops to the standard library.
_ROWS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Rows:
    """Some of one entity's rows, in columns."""

    entity: str
    numbers: Sequence[int]
    states: Sequence[str]
    times: Sequence[str]
    attributes: dict[str, Sequence[str]]


class DownloadError(ValueError):
    """A file that cannot be read. The message is one line, for the user."""


def read_rows(file: TextIO) -> Iterator[Rows]:
    """Yield the readings. Titles, comments, totals and repeats of the header are passed over."""
    lines = chain.from_iterable(_lines(file))
    above, delimiter, header = _find_header(lines)
    _, state_at, time_at = map(header.index, COLUMNS)
    more = [(at, name) for at, name in enumerate(header) if name in ATTRIBUTES]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    first = above + 1
    try:
        for rows in batched(reader, _ROWS_AT_ONCE, strict=False):
            for entity, numbers, own in _by_entity(rows, first, header):
                columns = list(zip(*own, strict=False))
                times = list(map(str.strip, columns[time_at]))
                said: dict[str, Sequence[str]] = {name: columns[at] for at, name in more}
                yield Rows(entity, numbers, columns[state_at], times, said)
            first += len(rows)
    except csv.Error as error:
        raise DownloadError(f"row {above + reader.line_num}: {error}") from error


def _by_entity(
    rows: Sequence[list[str]], first: int, header: list[str]
) -> Iterator[tuple[str, Sequence[int], Sequence[list[str]]]]:
    """Yield each entity with the numbers of its rows, and their cells, filled up to the header."""
    entity_at, state_at, time_at = map(header.index, COLUMNS)
    needed, width = max(entity_at, state_at, time_at) + 1, len(header)
    entities = [
        cells[entity_at].strip() if len(cells) >= needed and not any(cells[width:]) else ""
        for cells in rows
    ]
    if min(map(len, rows)) < width:
        for cells in rows:
            cells += [""] * (width - len(cells))
    key = entities.__getitem__
    for entity, group in groupby(sorted(range(len(rows)), key=key), key):
        places = list(group)
        if _ENTITY_ID.fullmatch(entity):
            yield entity, [first + at for at in places], [rows[at] for at in places]
            continue
        for at in places:
            if _is_meant_as_reading(rows[at], time_at):
                raise DownloadError(
                    f"row {first + at}: expected an entity, a state and a time,"
                    f" found {','.join(rows[at]).rstrip(',')[:80]!r}"
                )


def _lines(file: TextIO) -> Iterator[tuple[str, ...]]:
    read = iter(partial(file.readline, _LONGEST_LINE), "")
    for count, lines in enumerate(batched(read, _ROWS_AT_ONCE, strict=False)):
        if _LONGEST_LINE in (lengths := list(map(len, lines))):
            number = count * _ROWS_AT_ONCE + lengths.index(_LONGEST_LINE) + 1
            raise DownloadError(f"row {number}: it is far too long for a row of a History download")
        yield lines


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Return the header's row number, its delimiter and its column names."""
    first = ""
    for number, line in enumerate(islice(lines, _HEADER_WITHIN_LINES), 1):
        first = first or line.strip()
        delimiter = max(",;\t", key=line.count)
        cells = next(csv.reader([line], delimiter=delimiter), [])
        names = ["_".join(re.findall("[a-z]+", cell.lower())) for cell in cells]
        if all(names.count(name) == 1 for name in COLUMNS):
            return number, delimiter, names
    raise DownloadError(f"row 1: expected the header {','.join(COLUMNS)}, found {first[:60]!r}")


def _is_meant_as_reading(cells: list[str], time_at: int) -> bool:
    if not cells or cells[0].startswith("#"):
        return False
    has_time = time_at < len(cells) and _DATE.match(cells[time_at].strip())
    return bool(has_time) or any(_ENTITY_ID.match(cell.strip()) for cell in cells)
