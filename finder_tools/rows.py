"""Finds the rows of a History download among whatever a spreadsheet or a person put round them."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from custom_components.appliance_finder.engine import ATTRIBUTES

COLUMNS = ("entity_id", "state", "last_changed")

_ENTITY_ID = re.compile(r"[a-z_]+\.\w+", re.IGNORECASE)
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")
_HEADER_WITHIN_LINES = 50
# Home Assistant's states have at most 255 characters.
_LONGEST_LINE = 2**16

# A row's number, entity id, state and time, and any attributes that have columns.
type Row = tuple[int, str, str, str, dict[str, str] | None]


class DownloadError(ValueError):
    """A file that cannot be read. The message is one line, for the user."""


def read_rows(file: TextIO) -> Iterator[Row]:
    """Yield each reading. Titles, comments, totals and repeats of the header are passed over."""
    lines = _lines(file)
    above, delimiter, header = _find_header(lines)
    entity_at, state_at, time_at = map(header.index, COLUMNS)
    needed, width = max(entity_at, state_at, time_at) + 1, len(header)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    known: set[str] = set()
    more = [(at, name) for at, name in enumerate(header) if name in ATTRIBUTES]
    try:
        for cells in reader:
            whole = len(cells) >= needed and not any(cells[width:])
            entity = cells[entity_at].strip() if whole else ""
            if entity not in known and _ENTITY_ID.fullmatch(entity):
                known.add(entity)
            if entity in known:
                said = {name: cells[at] for at, name in more if at < len(cells)} if more else None
                yield above + reader.line_num, entity, cells[state_at], cells[time_at].strip(), said
            elif _is_meant_as_reading(cells, time_at):
                raise DownloadError(
                    f"row {above + reader.line_num}: expected an entity, a state and a time,"
                    f" found {','.join(cells)[:80]!r}"
                )
    except csv.Error as error:
        raise DownloadError(f"row {above + reader.line_num}: {error}") from error


def _lines(file: TextIO) -> Iterator[str]:
    number = 0
    while line := file.readline(_LONGEST_LINE):
        number += 1
        if len(line) == _LONGEST_LINE:
            raise DownloadError(f"row {number}: it is far too long for a row of a History download")
        yield line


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
