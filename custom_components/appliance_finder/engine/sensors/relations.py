"""What series of means say about each other: sums, copies, signs, constants and the sun."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..units import DAY_S, HOUR_S, Floats
from .means import MEAN_S

HOUR = round(HOUR_S / MEAN_S)
DAY = round(DAY_S / MEAN_S)


@dataclass(frozen=True, slots=True)
class Rule:
    """How close is the same, and how much evidence is enough."""

    # Below this a sensor is idle. It covers a clamp's offset and an inverter's draw at night.
    idle_w: float = 20.0
    # Two meters on one wire agree this well.
    tolerance: float = 0.05
    # A step is found in another sensor if that moves by the same, give or take this share.
    step_tolerance: float = 0.3
    least_step_w: float = 5.0
    # With fewer steps than this, two sensors may agree by chance.
    least_steps: int = 4
    # Few steps must all be found, and be this large, since a small one may match by chance.
    few_steps: int = 8
    clear_step_w: float = 50.0
    # Of many steps this share must be found. Other loads switch during the rest.
    found_share: float = 0.4
    sigmas: float = 3.0
    # Changes are taken over these numbers of means. The longer suits slow sensors, and the sun.
    lags: tuple[int, ...] = (1, 6)


RULE = Rule()


class Shown(Enum):
    """How one sensor's steps show in another."""

    SAME = auto()
    OPPOSITE = auto()
    ABSENT = auto()


def known(power_w: Floats) -> Floats:
    """Return the means that are known."""
    return np.extract(np.isfinite(power_w), power_w)


def level_w(power_w: Floats, share: float) -> float:
    """Return the power that this share of the means is below, or NaN."""
    values = known(power_w)
    return float(np.quantile(values, share)) if len(values) else math.nan


def share_below(power_w: Floats, limit_w: float) -> float:
    """Return the share of the known means that are below a limit."""
    values = known(power_w)
    return float(np.mean(values < limit_w)) if len(values) else 0.0


def negative_share(power_w: Floats) -> float:
    """Return the share of the energy that is negative, leaving idling aside."""
    values = known(power_w)
    values = values[np.abs(values) > 2 * RULE.idle_w]
    return float(-values[values < 0].sum() / np.abs(values).sum()) if len(values) else math.nan


def is_used(power_w: Floats) -> bool:
    """Return whether it has drawn or given any power to speak of."""
    return bool(np.any(np.abs(power_w) > RULE.least_step_w))


def is_constant(power_w: Floats) -> bool:
    """Return whether it has had just one value."""
    values = known(power_w)
    return bool(len(values)) and bool(np.ptp(values) < 0.05)


def count_steps(power_w: Floats) -> int:
    """Return how often it has changed by more than it might while idle."""
    return int(np.count_nonzero(np.abs(np.diff(power_w)) > RULE.idle_w))


def matches(one_w: Floats, other_w: Floats) -> bool | None:
    """Return whether two series are the same, or None if both have been idle."""
    both = np.isfinite(one_w) & np.isfinite(other_w)
    pair = np.stack([one_w[both], other_w[both]])
    # Over half an hour, a sensor that is minutes late agrees too.
    if (blocks := pair.shape[1] // RULE.lags[-1]) >= 2 * HOUR:
        pair = pair[:, -blocks * RULE.lags[-1] :].reshape(2, blocks, -1).mean(axis=2)
    size_w = np.abs(pair).max(axis=0)
    if not (active := size_w > RULE.idle_w).any():
        return None
    error_w = np.maximum(np.abs(pair[0] - pair[1])[active] - 2.0, 0)
    return bool(
        np.median(error_w / size_w[active]) <= RULE.tolerance
        and error_w.sum() <= 2 * RULE.tolerance * size_w[active].sum()
    )


def excess_share(inner_w: Floats, outer_w: Floats) -> float:
    """Return the share of one sensor's energy that another, said to include it, did not have."""
    active = (inner_w > RULE.least_step_w) & np.isfinite(outer_w)
    inner_w, outer_w = inner_w[active], np.maximum(outer_w[active], 0)
    excess_w = np.maximum(inner_w - outer_w * (1 + RULE.tolerance) - RULE.least_step_w, 0)
    return float(excess_w.sum() / inner_w.sum()) if len(inner_w) else 0.0


def shown(part_w: Floats, whole_w: Floats, *, stops_at_zero: bool = False) -> Shown | None:
    """Return how a sensor's steps show in another, or None if that cannot be told yet.

    A mains `stops_at_zero` when it cannot read export, or when a battery holds it there.
    """
    verdicts = [_shown_over(lag, part_w, whole_w, stops_at_zero) for lag in RULE.lags]
    found = next((it for it in verdicts if it in (Shown.SAME, Shown.OPPOSITE)), None)
    return found or (Shown.ABSENT if all(it is Shown.ABSENT for it in verdicts) else None)


def _shown_over(lag: int, part_w: Floats, whole_w: Floats, stops_at_zero: bool) -> Shown | None:
    steps_w, seen_w = part_w[lag:] - part_w[:-lag], whole_w[lag:] - whole_w[:-lag]
    usable = (np.abs(steps_w) >= RULE.least_step_w) & np.isfinite(seen_w)
    if stops_at_zero:
        is_clear = np.minimum(np.abs(whole_w[lag:]), np.abs(whole_w[:-lag])) > RULE.idle_w
        usable &= is_clear | (np.abs(seen_w - steps_w) < RULE.step_tolerance * np.abs(steps_w))
    if np.count_nonzero(usable) < 2:
        return None
    # The larger steps stand out best.
    size_w = float(np.quantile(np.abs(steps_w[usable]), 0.9))
    usable &= np.abs(steps_w) >= size_w / 3
    ratios = seen_w[usable] / steps_w[usable]
    # Over a lag, one switching gives up to that many steps in a row.
    rows = int(np.count_nonzero(usable[1:] & ~usable[:-1]))
    count = max(len(ratios) / lag, rows if lag == 1 else rows / 2)
    if count < 2 or (count < RULE.few_steps and size_w < RULE.clear_step_w):
        return None
    for verdict, ratio, least in (
        (Shown.SAME, 1, 2),
        (Shown.OPPOSITE, -1, RULE.least_steps),
        (Shown.ABSENT, 0, RULE.few_steps),
    ):
        if count >= least and _are_about_zero(ratios - ratio, count):
            return verdict
    # The longer lag need only bear out what the shorter one has shown.
    is_absent = lag > RULE.lags[0] and abs(np.median(ratios)) < RULE.step_tolerance
    return Shown.ABSENT if is_absent else None


def _are_about_zero(errors: Floats, count: float) -> bool:
    """Return whether most are. In a busy house it is enough that their median surely is."""
    chance = 1 / math.sqrt(count)
    needed = RULE.found_share + (1 - RULE.found_share) * chance
    if np.mean(np.abs(errors) < RULE.step_tolerance) >= needed:
        return True
    # A sign test at half a step on each side.
    inside = min(np.mean(errors < 0.5), np.mean(errors > -0.5))
    is_centred = abs(np.median(errors)) < RULE.step_tolerance
    return bool(is_centred and inside >= 0.5 + RULE.sigmas * chance / 2)


def sleeps(power_w: Floats) -> bool:
    """Return whether it has been idle for the same four hours of every day, as panels are."""
    limit_w = max(RULE.idle_w, 0.03 * level_w(np.abs(power_w), 0.99))
    awake = np.flatnonzero(np.abs(power_w) > limit_w) % DAY
    times = np.flatnonzero(np.bincount(awake, minlength=DAY))
    return not len(times) or bool(np.diff(times, append=times[0] + DAY).max() > 4 * HOUR)


def follows_the_sun(power_w: Floats) -> bool:
    """Return whether it rises and falls once every day, over hours, and sleeps in between."""
    days = len(known(power_w)) / DAY
    size_w = np.abs(np.nan_to_num(power_w))
    if days < 2 or not sleeps(power_w) or level_w(size_w, 0.99) < 4 * RULE.idle_w:
        return False
    day_w = np.bincount(np.arange(len(size_w)) % DAY, size_w).reshape(-1, HOUR).sum(axis=1)
    day_w = np.roll(day_w, len(day_w) // 2 - int(day_w.argmax())) / day_w.max()
    bright = np.count_nonzero(day_w > 0.05)
    return bool(
        np.count_nonzero(size_w > RULE.idle_w) >= days * 5 * HOUR
        # One rise and one fall, neither of them sudden.
        and np.abs(np.diff(day_w)).sum() < 2.5
        and np.abs(np.diff(day_w)).max() < 0.5
        and np.count_nonzero(day_w > 0.8) <= bright / 2
    )
