"""An entry's files: the snapshot, the journal, and one for each closed day. All of it blocks."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..const import DOMAIN
from ..engine import (
    DAY_S,
    Announced,
    Engine,
    MainsDay,
    PlugDay,
    Saved,
    decode,
    encode,
    unknown_fields,
)
from . import format_1
from .files import VERSION, StoreFile, StoreProblem

# Each takes a file's data from one format to the next.
_SNAPSHOT_MIGRATIONS = {1: format_1.snapshot}
_JOURNAL_MIGRATIONS = {1: format_1.journal}
_SUFFIX = ".json.gz"
# A day's file loses the curves that teach nothing more only after this long, to spare the disk.
_THINNED_AFTER_S = 31 * DAY_S


@dataclass(slots=True)
class Journal:
    """What must not be lost between two snapshots. It is written before the user sees any of it."""

    at: float | None = None
    announced: dict[str, Announced] = field(default_factory=dict)
    totals_kwh: dict[str, float] = field(default_factory=dict)
    # The names of appliances so new that Home Assistant may not have stored their subentries.
    new_names: dict[str, str] = field(default_factory=dict)


class Store:
    """Reads any released format, and writes the current one."""

    def __init__(self, folder: Path, entry_id: str) -> None:
        """Name the files."""
        self._folder, self._prefix = folder, f"{DOMAIN}.{entry_id}."
        self._snapshot, self._journal = self._file("snapshot"), self._file("journal")
        self._day_problems: dict[StoreProblem, Path] = {}
        # What each day's file holds.
        self._written: dict[str, frozenset[str]] = {}
        self.was_migrated = False

    @property
    def problems(self) -> dict[StoreProblem, Path]:
        """Return what is wrong, with the file that it concerns."""
        return self._day_problems | self._journal.problems | self._snapshot.problems

    def load(self, *, expected: bool) -> Saved:
        """Return what there is. `expected` says that there has been a snapshot before."""
        saved = self._snapshot.load(self._read_snapshot)
        if saved is None and expected and not self._snapshot.problems:
            self._snapshot.problems[StoreProblem.MISSING] = self._snapshot.path
        saved = saved or Saved()
        for what in ("mains", "plugs"):
            for path in sorted(self._folder.glob(f"{self._prefix}{what}-*{_SUFFIX}")):
                name, file = (
                    path.name.removeprefix(self._prefix).removesuffix(_SUFFIX),
                    StoreFile(path),
                )
                if (day := file.load(lambda _, data: data)) and name not in saved.days:
                    saved.days[name], self._written[name] = day, frozenset()
                self._day_problems |= file.problems
        return saved

    def load_journal(self) -> Journal:
        """Return the journal, or an empty one."""

        def read(version: int, data: Any) -> Journal:
            unknown: list[str] = []
            journal = decode(Journal, _migrated(_JOURNAL_MIGRATIONS, version, data), unknown)
            if unknown:
                self._journal.leave_to_newer()
            return journal

        return self._journal.load(read) or Journal()

    def opened(self, engine: Engine, saved: Saved) -> None:
        """Note what the files hold, now that the engine has read them."""
        for name, day in engine.closed_days().items():
            if name in self._written:
                # The engine may have been given curves that the file lacks.
                self._written[name] = frozenset(saved.days[name].get("curves", _contents(day)))

    def freeze(self) -> None:
        """Leave the snapshot and the evidence as they are, because the engine lacks them."""
        self._snapshot.frozen = True

    def save(self, engine: Engine) -> None:
        """Write the closed days that are new, and then the snapshot that relies on them."""
        if self._snapshot.frozen:
            return
        days = engine.closed_days()
        self._day_problems.pop(StoreProblem.UNWRITABLE, None)
        for name, day in days.items():
            written, contents = self._written.get(name, frozenset()), _contents(day)
            if contents - written or (
                contents != written and engine.now - day.start > _THINNED_AFTER_S
            ):
                file = self._file(name)
                if file.save(encode(day)):
                    self._written[name] = contents
                self._day_problems |= file.problems
        saved = engine.save(days=False)
        if self._snapshot.save(
            {"facts": saved.facts, "today": saved.today, "caches": saved.caches}
        ):
            for name in self._written.keys() - days.keys():
                del self._written[name]
                with suppress(OSError):
                    self._file(name).path.unlink()

    def save_journal(self, journal: Journal) -> None:
        """Write the journal."""
        self._journal.save(encode(journal))

    def remove(self) -> None:
        """Delete every file."""
        for path in self._folder.glob(f"{self._prefix}*"):
            path.unlink(missing_ok=True)

    def _file(self, name: str) -> StoreFile:
        return StoreFile(self._folder / f"{self._prefix}{name}{_SUFFIX}")

    def _read_snapshot(self, version: int, data: Any) -> Saved:
        data = _migrated(_SNAPSHOT_MIGRATIONS, version, data)
        if not isinstance(data, dict):
            raise ValueError("it holds no facts")
        saved = Saved(
            data.get("facts"), data.get("today"), data.get("days", {}), data.get("caches")
        )
        if unknown_fields(saved) or data.keys() - {"facts", "today", "days", "caches"}:
            self._snapshot.leave_to_newer()
        if version < VERSION:
            self.was_migrated = True
            path = self._snapshot.path
            with suppress(OSError):
                shutil.copy(path, path.with_name(f"{path.name}.format{version}"))
        return saved


def _migrated(migrations: dict[int, Any], version: int, data: Any) -> Any:
    try:
        for older in range(version, VERSION):
            data = migrations[older](data)
    except (TypeError, LookupError, AttributeError) as error:
        raise ValueError(f"it is not of format {version}: {error!r}") from error
    return data


def _contents(day: PlugDay | MainsDay) -> frozenset[str]:
    """Return what a day has, so that it is written again only with more, or a correction."""
    if isinstance(day, PlugDay):
        return frozenset(day.curves)
    return frozenset({*day.sensors_w, f"{day.seen_bins} {np.nansum(day.remainder_w):.0f}"})
