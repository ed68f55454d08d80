"""Reads the example runs that users have contributed, as recordings to train on."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import (
    DAY_S,
    EXAMPLES,
    HOUR_S,
    UNKNOWN,
    CommandError,
    Examples,
    RunStyle,
)
from custom_components.appliance_finder.models import load_models
from finder_tools.trace import Trace

from .recordings import PlugRecording, plug_recordings

_START, _DAYS = 20_000 * DAY_S, 7
_AWAKE_S = 7 * HOUR_S, 22 * HOUR_S
# Long enough for two runs not to be taken for one.
_APART_S = 1.5 * HOUR_S
_REASONS = {
    "file_too_large": "it is too large",
    "file_too_new": "it is from a newer release",
    "file_of_other_kind": "it is not a file of example runs",
}


@dataclass(frozen=True, slots=True)
class Contributed(PlugRecording):
    """One file of example runs."""

    examples: Examples
    # Whether each run follows straight after the last, as a fridge's cycles do.
    is_continuous: bool

    def trace(self) -> Trace:
        """Lay the runs out over a week or more, since the file does not say when they ran."""
        rng, runs = np.random.default_rng(zlib.crc32(self.appliance.encode())), self.examples.runs
        idle_w = float(np.median([min(it.power_w[0], it.power_w[-1]) for it in runs]))
        # A marked run has no standby around it.
        idle_w *= idle_w < max(max(it.power_w) for it in runs) / 10
        order, count = rng.permutation(len(runs)), max(len(runs), _DAYS)
        times, values, free, at = [[_START]], [[idle_w]], _START + 1, 0
        while at < count or (self.is_continuous and free < _START + _DAYS * DAY_S):
            if not self.is_continuous:
                due_s = _awake_s((at + rng.random()) * _DAYS / count)
                free = max(free + _APART_S, _START + round(due_s))
            run, at = runs[order[at % len(runs)]], at + 1
            *edges, free = (free + np.cumsum([0, *run.lengths_s])).tolist()
            times += [edges] if self.is_continuous else [edges, [free]]
            values += [list(run.power_w)] if self.is_continuous else [list(run.power_w), [idle_w]]
        times.append([free if self.is_continuous else free + _APART_S])
        return Trace(np.concatenate(times), np.concatenate([*values, [np.nan]])).changes()


def _awake_s(days: float) -> float:
    """Return the time by which so many days' waking hours have passed."""
    first_s, last_s = _AWAKE_S
    return days // 1 * DAY_S + first_s + days % 1 * (last_s - first_s)


def training_recordings(data: Path) -> list[PlugRecording]:
    """List the single-appliance recordings, and then the contributed ones."""
    return [*plug_recordings(data), *contributed(data / "examples")]


def contributed(folder: Path) -> list[Contributed]:
    """Read a folder's files, if there is one. Raise OSError for a file that cannot be used."""
    paths, found = sorted(folder.glob("*.json")), []
    kinds = load_models().table.kinds if paths else {}
    for path in paths:
        try:
            examples = EXAMPLES.read(path.read_bytes())
            if (kind := examples.kind) not in kinds:
                raise CommandError("file_too_new")
        except CommandError as error:
            raise OSError(f"{path}: {_REASONS.get(error.reason, 'it is damaged')}") from error
        if kind != UNKNOWN:
            is_continuous = kinds[kind].runs in (RunStyle.CYCLING, RunStyle.STEADY)
            name = f"examples-{path.stem}"
            found.append(
                Contributed(path, kind, name, "examples", kind, True, examples, is_continuous)
            )
    return found
