"""Describes a washer, dishwasher or dryer that has fallen silent, for the model of its ending.

Powers and times are mostly set against the appliance's own: those of this run, and of earlier ones.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from statistics import median
from typing import Self

import numpy as np

from ..kinds import RunStyle
from ..units import MINUTE_S, Floats
from .endings import count_heatings, heating, near_heating
from .open_run import OpenRun
from .stops import Point, Stops

type Signs = dict[str, float]

# A point that is further off than this says nothing.
_FAR = 8.0
# A pause may come this far from where it did before, and last this much longer.
_PAUSE_DISTANCE = 1.5
_PAUSE_STRETCH = 1.2
# Loosening the load, and unlocking the door, take up to this many minutes after a spin.
_AFTER_SPIN = 9
# A pause may begin with turns of the drum for this long, which look like a crease guard.
_LOOSEN_S = 150.0
# The silence is described in slices, up to this far back.
_SLICE_S = 30.0
_WATCHED_S = 8 * MINUTE_S


@dataclass(frozen=True, slots=True)
class Silence:
    """A run that has fallen silent, as it is at one moment."""

    style: RunStyle
    open_run: OpenRun
    past: Sequence[Stops]
    power_w: float
    standby_w: float
    step_s: float
    now: float
    # The run without what may be a crease guard, its power in each minute, and how far it got.
    worked: OpenRun
    minutes_w: Floats
    here: Point

    @classmethod
    def of(
        cls,
        style: RunStyle,
        open_run: OpenRun,
        past: Sequence[Stops],
        power_w: float,
        standby_w: float,
        step_s: float,
        now: float,
    ) -> Self:
        """Look at a run."""
        worked = open_run.without_crease_guard(now) if style is RunStyle.WASHER else open_run
        minutes_w = worked.minutes_w(now)
        here = Point.after(minutes_w)
        return cls(style, open_run, past, power_w, standby_w, step_s, now, worked, minutes_w, here)

    @property
    def silent_s(self) -> float:
        """Return how long it has been seen to do nothing."""
        return self.now - self.open_run.end - self.open_run.unseen_s

    @property
    def stopped_s(self) -> float:
        """Return how long it has done nothing but turn the drum now and then."""
        return self.now - self.worked.end - self.open_run.unseen_s

    @property
    def is_familiar(self) -> bool:
        """Return whether the appliance has ended at about this point before."""
        return any(self.here.distance(it.ending) <= 1 for it in self.past)

    @property
    def guarded_share(self) -> float:
        """Return the share of its past runs that a crease guard followed."""
        return sum(it.guarded for it in self.past) / max(len(self.past), 1)

    def signs(self) -> Signs:
        """Return all that bears on whether the run is over."""
        open_run, worked, now = self.open_run, self.worked, self.now
        power_w, standby_w = self.power_w, self.standby_w
        silent_s, silent_w = self.silent_s, open_run.silent_w(now)
        work = _work(self.minutes_w, self.here)
        stirring_w = (open_run.energy_ws - worked.end_ws) / max(now - worked.end, 1)
        idle_w = median(it.idle_w for it in self.past) if self.past else standby_w
        return {
            "washer": self.style is RunStyle.WASHER,
            "dishwasher": self.style is RunStyle.DISHWASHER,
            "dryer": self.style is RunStyle.DRYER,
            "step_s": self.step_s,
            "silent_s": silent_s,
            "silent_steps": silent_s / self.step_s,
            "stopped_s": self.stopped_s,
            "stopped_steps": self.stopped_s / self.step_s,
            "unhummed_s": min(now - open_run.hummed_at, silent_s),
            "guard_stirs": (open_run.stirs - open_run.steady_stirs) * worked.guarded,
            "guard_w": (open_run.end_ws - worked.end_ws) / max(open_run.end - worked.end, 1),
            "guard_over_motor": _ratio(stirring_w, work["motor_w"]),
            "over_standby_w": power_w - standby_w,
            "silent_over_standby_w": silent_w - standby_w,
            "over_idle_w": power_w - idle_w,
            "over_rest_w": power_w - min(open_run.rest_w, open_run.fell_to_w),
            "rest_over_standby_w": min(open_run.rest_w, open_run.fell_to_w) - standby_w,
            "sunk_w": open_run.fell_to_w - power_w,
            "over_motor": _ratio(silent_w, work["motor_w"]),
            **work,
            **_silence(open_run, worked, standby_w, now),
            **_rhythm(open_run, worked, silent_s),
            **_memory(self.here, self.past, max(silent_s, self.stopped_s - _LOOSEN_S)),
            "guarded_share": self.guarded_share,
        }


def _work(minutes_w: Floats, here: Point) -> Signs:
    """Describe what it has done: a washer ends with a spin, and a dishwasher with a hot rinse."""
    hot, near = heating(minutes_w), near_heating(minutes_w)
    unheated_w = np.where(near, 0, minutes_w)
    ranked_w = np.sort(minutes_w if near.all() else minutes_w[~near])
    motor_w = float(ranked_w[len(ranked_w) * 2 // 5])
    sustained_w = np.convolve(unheated_w, [0.5, 0.5])
    latest_w, fastest_w = sustained_w[-_AFTER_SPIN - 1 :].max(), sustained_w.max()
    fast = sustained_w > max(1.5 * motor_w, 0.4 * fastest_w)
    last_w = minutes_w[-1]
    return {
        "minutes": here.minute,
        "wh": here.wh,
        "cooling": here.cooling,
        "heatings": count_heatings(minutes_w),
        "heated_minutes": hot.sum(),
        "since_first_heating": (len(hot) - hot.argmax()) * hot.any(),
        "top_w": minutes_w.max(),
        "motor_w": motor_w,
        "last_w": last_w,
        "last_over_top": _ratio(minutes_w[-2:].max(), minutes_w.max()),
        "last_over_motor": _ratio(last_w, motor_w),
        "last_over_latest": _ratio(last_w, latest_w),
        "lately_over_motor": _ratio(here.lately_w, motor_w),
        "latest_w": latest_w,
        "latest_over_motor": _ratio(latest_w, motor_w),
        "latest_over_earlier": _ratio(latest_w, sustained_w[: -_AFTER_SPIN - 1].max(initial=0)),
        "since_fastest": sustained_w[::-1].argmax(),
        "spins": np.sum(fast[1:] & ~fast[:-1]),
        "fast_minutes": fast[-2 * _AFTER_SPIN :].sum(),
        "last_fast_minutes": np.append(fast[::-1][fast[::-1].argmax() :], False).argmin(),
    }


def _silence(open_run: OpenRun, worked: OpenRun, standby_w: float, now: float) -> Signs:
    """Describe the last minutes. A plug that sends means shows a slow drum as low and uneven."""
    since = max(worked.end + _SLICE_S / 2, now - _WATCHED_S)
    edges = np.linspace(since, now, max(round((now - since) / _SLICE_S), 1) + 1)
    slices_w = np.diff(open_run.used_ws(edges, now)) / max(edges[1] - edges[0], 1)
    ranked_w = np.sort(slices_w)
    return {
        "lowest_w": ranked_w[0] - standby_w,
        "middle_w": ranked_w[len(ranked_w) // 2] - standby_w,
        "unrest_w": ranked_w[len(ranked_w) * 3 // 4] - ranked_w[len(ranked_w) // 4],
    }


def _rhythm(open_run: OpenRun, worked: OpenRun, silent_s: float) -> Signs:
    """Describe its spells and pauses in this run."""
    longest_s = max((length_s for _, length_s in worked.pauses), default=0)
    paused_at, paused_s = worked.pauses[-1] if worked.pauses else (worked.start, 0)
    return {
        "stirs": open_run.stirs,
        "stir_s": max(open_run.end - open_run.stir_start, 0),
        "busy_share": open_run.busy_s / max(open_run.spell_end - open_run.start, 1),
        "pauses": len(worked.pauses),
        "longest_pause_s": longest_s,
        "over_longest_pause": _ratio(silent_s, longest_s),
        "last_pause_s": paused_s,
        "since_pause_s": worked.end - paused_at - paused_s,
    }


def _memory(here: Point, past: Sequence[Stops], stopped_s: float) -> Signs:
    """Describe what its earlier runs did at about this point."""
    endings = [(here.distance(it.ending), it.ending) for it in past]
    ending_distance, nearest = min(endings, key=itemgetter(0), default=(_FAR, None))
    # The pauses that would not be over yet: how far off, where, how long, and in which run.
    pauses = [
        (here.distance(at), at, length_s, it.start)
        for it in past
        for at, length_s in it.pauses
        if _PAUSE_STRETCH * length_s + 15 > stopped_s
    ]
    pause_distance, closest, *_ = min(pauses, key=itemgetter(0), default=(_FAR, None))
    near = [it for it in pauses if it[0] <= _PAUSE_DISTANCE]
    longest_s = max((length_s for _, _, length_s, _ in near), default=0)
    lengths = [it.ending.minute for it in past] or [here.minute]
    unlike_ending = _least_unlike(here, endings)
    unlike_pause = _least_unlike(here, [it[:2] for it in pauses])
    return {
        "past_runs": len(past),
        "unlike_ending": unlike_ending,
        "unlike_pause": unlike_pause,
        "ending_over_pause": unlike_pause - unlike_ending,
        "ending_distance": min(ending_distance, _FAR),
        "near_endings": sum(distance <= 1 for distance, _ in endings),
        "over_ending": _ratio(here.lately_w, nearest.lately_w) if nearest else 0,
        "over_ending_minutes": _ratio(here.minute, nearest.minute) if nearest else 0,
        "pause_distance": min(pause_distance, _FAR),
        "over_pause": _ratio(here.lately_w, closest.lately_w) if closest else 0,
        "near_pauses": len({start for *_, start in near}),
        "pause_left_s": max(longest_s - stopped_s, -MINUTE_S),
        "over_longest": _ratio(here.minute, max(lengths)),
        "over_shortest": _ratio(here.minute, min(lengths)),
    }


def _least_unlike(here: Point, others: Sequence[tuple[float, Point]]) -> float:
    """Return the least distance, with what it drew just before: a spin sets an ending apart."""
    least = _FAR
    for distance, there in others:
        if distance < least:
            least = min(least, distance + 2 * abs(_ratio(here.lately_w, there.lately_w)))
    return least


def _ratio(value: float, other: float) -> float:
    """Return the logarithm of a ratio, which is steady where both are small."""
    return math.log((max(value, 0) + 5) / (max(other, 0) + 5))
