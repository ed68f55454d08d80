"""Finds the entities that stand for one load: copies, lamps on one switch, and groups."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..units import Floats, Ints
from .log import Log

# Two entities switch together if they do so within this time, and always if this share of times.
TOGETHER_S, ALWAYS = 15.0, 0.85
# A group shares at least this much of its switching with each member that makes it hard to tell.
MEMBER = 0.1
# Of an entity that switches all day, the latest times are enough.
MOST_SWITCHINGS = 400


def switchings(log: Log) -> Floats:
    """Return when it came on, and with a minus sign when it went off."""
    times, levels = log.between()
    on = np.sign(levels)
    turned = np.nan_to_num(np.diff(on))
    signed: Floats = (times[1:] * turned)[turned != 0]
    return signed


def loads_among(logs: Mapping[str, Log], preferred: Sequence[str]) -> list[tuple[str, ...]]:
    """Return the entities of each load, in the order of `preferred`. Groups are left out."""
    times = {key: found for key in preferred if len(found := switchings(logs[key]))}
    keys = list(times)
    shares = _shares(list(times.values()))
    loads: dict[int, list[str]] = {}
    for at, key in enumerate(keys):
        twins = np.flatnonzero(np.minimum(shares[at], shares[:, at]) >= ALWAYS).tolist()
        loads.setdefault(next((it for it in twins if it in loads), at), []).append(key)

    def is_group(at: int) -> bool:
        near = [keys[it] for it in np.flatnonzero(shares[at] >= MEMBER) if it in loads and it != at]
        members = [it for it in near if _is_within(logs[it], times[it], logs[keys[at]])]
        if len(members) < 2:
            return False
        theirs = np.hstack([times[it] for it in members])
        return bool(_shares([times[keys[at]], theirs])[0, 1] >= ALWAYS)

    return [tuple(entities) for at, entities in loads.items() if not is_group(at)]


def _shares(times: Sequence[Floats]) -> Floats:
    """Return for each two the share of the first's switchings that the second makes too."""
    count = len(times)
    owners = np.repeat(np.arange(count), [len(it) for it in times])
    every = np.concatenate([np.zeros(0), *times])
    order = np.argsort(every, kind="stable")
    every, owners, shares = every[order], owners[order], np.zeros((count, count))
    for at, all_own in enumerate(times):
        own = all_own[-MOST_SWITCHINGS:]
        first = np.searchsorted(every, own - TOGETHER_S)
        lengths = np.searchsorted(every, own + TOGETHER_S, "right") - first
        which, places = ranges(first, lengths)
        others = np.unique(which * count + owners[places]) % count
        shares[at] = np.bincount(others, minlength=count) / len(own)
    return shares


def ranges(first: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return every number in some ranges, after which range it is in."""
    which = np.repeat(np.arange(len(first)), lengths)
    return which, np.arange(len(which)) + (first - np.cumsum(lengths) + lengths)[which]


def _is_within(log: Log, times: Floats, other: Log) -> bool:
    """Return whether another entity is on whenever this one comes on or is about to go off."""
    moments = np.abs(times) + np.sign(times) * TOGETHER_S
    on = log.at(moments) > 0
    return bool(on.any() and np.mean(other.at(moments[on]) > 0) >= ALWAYS)
