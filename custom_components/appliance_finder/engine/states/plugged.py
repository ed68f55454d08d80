"""Finds the times in which a plug has measured a load that follows a state."""

import math

import numpy as np

from ..units import BIN_S, Floats32
from .explained import Explained
from .load import StateLoad
from .regression import MOST_CHANGES, Window

# So many changes in a row must show on the other side, which is two uses.
CHANGES_TO_MOVE = 4
# A step is a load's if it is this near in size, and is none if it is this share of it.
NEAR = 0.4

type Periods = tuple[tuple[float, float], ...]


def plugged_periods(
    explained: Explained,
    load: StateLoad,
    plugs_w: Floats32,
    left_w: Floats32,
    start: float,
    window: Window,
) -> Periods:
    """Return when a load's changes showed in the plugs, and not in what those leave of the mains.

    Both are bins from `start` on. The steady loads have been taken out of `left_w`.
    """
    log = explained.log(load)
    times = log.between(start)[0][1:][-MOST_CHANGES:]
    bins = np.floor((times[:, None] - start + [-window.lead_s, window.lag_s]) / BIN_S) + np.array(
        [-1, 1]
    )
    inside = (bins[:, 0] >= 0) & (bins[:, 1] < len(plugs_w))
    times, bins = times[inside], bins[inside].astype(np.intp)
    if not len(times):
        return load.plugged
    moments = start + BIN_S * (bins + 0.5)
    own_w = np.diff(load.power_w(log.at(moments)))[:, 0]
    taken_w = 0.0 if load.modulation else load.power_w(explained.unplugged(load).at(moments))
    on_plugs_w, in_mains_w = (np.diff(it)[:, 0] for it in (plugs_w[bins], left_w[bins] + taken_w))
    near_w = NEAR * np.abs(own_w)
    is_on_plug = (np.abs(on_plugs_w - own_w) < near_w) & (np.abs(in_mains_w) < near_w)
    is_in_mains = (np.abs(in_mains_w - own_w) < near_w) & (np.abs(on_plugs_w - own_w) > near_w)
    votes = (is_on_plug * 1 - is_in_mains) * (np.abs(own_w) >= NEAR * load.usual_w)
    edges = [at for period in load.plugged for at in period if at <= times[0]]
    since, against = times[0], 0
    for after, vote in zip([*times[1:], math.inf], votes.tolist(), strict=True):
        if vote == (1 if len(edges) % 2 else -1):
            since, against = after, 0
        elif vote and (against := against + 1) == CHANGES_TO_MOVE:
            edges.append(float(since))
            since, against = after, 0
    periods = zip(edges[::2], [*edges[1::2], math.inf], strict=False)
    return tuple(it for it in periods if it[1] > start)
