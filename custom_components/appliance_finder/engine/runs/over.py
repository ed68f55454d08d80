"""Says whether a washer, dishwasher or dryer that has fallen silent has finished.

Boosted trees give the odds. Their nodes lie end to end, and both of a leaf's `children` are itself.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kinds import RunStyle
from ..units import MINUTE_S, Floats
from .endings import DISH_SOAK_S, has_cooled, is_pre_rinse
from .rejoin import DRYING_S
from .rules import LONGEST_SILENCE_S
from .signs import Silence

type Weights = Mapping[str, NDArray[Any]]

DEPTH = 6
# The log odds that a finish needs, by the seconds since the work stopped. They fall while a notice
# can still come within ten minutes. After that it is late anyway, and had better be right.
_STOPPED_S = (30, 240, 280, 400, 480, 570, 600, 3000, 3400)
_NEEDED = (4, 3.2, 2, 2, 0, 0, 2.5, 2.5, 0)
# They do not fall below this where it has mostly gone on before.
_NEEDED_IN_A_PAUSE = 3.5
# Nor below these for a washer whose drum has lately turned, and for one that may be soaking.
_NEEDED_IN_A_WASH = (2.0, 0.75)
# Where it has never ended before, it waits this long whatever the odds: longer than a fill, and
# shorter than it takes to swap loads.
_UNFAMILIAR_S = 4.7 * MINUTE_S
# A slow pump, which only hums, stops for up to this long between two baths.
_FILL_S = 3 * MINUTE_S
# A slow plug can make a rinse look like a crease guard. Unless the washer is known for one, it
# takes this many readings of stirring, or this many of silence.
_READINGS = (15, 5)
# Without weights, it goes by the clock.
_PLAIN_WAIT_S = 8 * MINUTE_S
# The least and the most time between two looks. It is twice that while the odds lack this much.
_LOOK_S = (15.0, 90.0)
_FAR_OFF = 4.0


def wait_s(model: Weights, silence: Silence) -> float:
    """Return how long to wait before looking again, or zero to announce the finish now."""
    if not model:
        return max(_PLAIN_WAIT_S - silence.silent_s, 0)
    if (least_s := least_wait_s(silence)) > 0:
        return least_s
    lacking = _lacking(model, silence)
    return 0 if lacking < 0 else next_look_s(silence) * (2 if lacking > _FAR_OFF else 1)


def least_wait_s(silence: Silence) -> float:
    """Return how much longer the silence must last before the odds count."""
    style, stopped_s, waits_s = silence.style, silence.stopped_s, [0.0]
    if style is RunStyle.DRYER:
        pauses = silence.open_run.pauses
        if len(pauses) > 1 and not has_cooled(silence.minutes_w):
            # A thermostat that stops everything rests for longer as the load dries.
            waits_s.append(min(2 * pauses[-1][1], _PLAIN_WAIT_S) - stopped_s)
    elif not silence.is_familiar:
        is_soak = style is RunStyle.DISHWASHER and is_pre_rinse(silence.minutes_w)
        waits_s.append((DISH_SOAK_S if is_soak else _UNFAMILIAR_S) - stopped_s)
        if unhummed_s := silence.now - silence.open_run.hummed_at:
            waits_s.append(_FILL_S - unhummed_s)
    if silence.worked.guarded and silence.guarded_share <= 1 / 2:
        stirring_s, silent_s = (count * silence.step_s for count in _READINGS)
        waits_s.append(min(stirring_s - stopped_s, silent_s - silence.silent_s))
    return max(waits_s)


def next_look_s(silence: Silence) -> float:
    """Return how soon the odds are worth working out again."""
    return min(max(_LOOK_S[0], silence.stopped_s / 6), _LOOK_S[1])


def _lacking(model: Weights, silence: Silence) -> float:
    """Return how far the log odds are below those that a finish needs."""
    signs = silence.signs()
    is_usual_pause = signs["near_pauses"] > signs["near_endings"]
    longest_s = DRYING_S if is_usual_pause else DISH_SOAK_S
    if signs["silent_s"] >= LONGEST_SILENCE_S or signs["unhummed_s"] >= longest_s:
        return -math.inf
    needed = float(np.interp(signs["stopped_s"], _STOPPED_S, _NEEDED))
    if is_usual_pause:
        needed = max(needed, _NEEDED_IN_A_PAUSE)
    if signs["washer"]:
        needed = max(needed, _NEEDED_IN_A_WASH[int(signs["silent_s"] >= _FILL_S)])
    return needed - log_odds(model, np.array([signs[name] for name in model["signs"].tolist()]))


def log_odds(model: Weights, row: Floats) -> float:
    """Return the log odds that a run is over, for its signs in the model's order."""
    nodes, children = model["roots"], model["children"].ravel()
    for _ in range(DEPTH):
        is_above = row.take(model["columns"].take(nodes)) > model["splits"].take(nodes)
        nodes = children.take(2 * nodes.astype(np.intp) + is_above)
    return float(model["bias"] + model["values"][nodes].sum())
