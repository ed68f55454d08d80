"""Times in which nothing was seen, and taking one back when it was only the clock running ahead."""

import math
from copy import deepcopy

from .codec import with_times_moved
from .evidence import Evidence, day_name
from .facts import Gap
from .ledger import Ledger
from .state import State
from .units import BIN_S, DAY_S, HOUR_S, MINUTE_S, floor_to

# A shorter gap is a restart.
SHORTEST_GAP_S = 15 * MINUTE_S
# After this long with nothing seen, all has settled and every plug counts as gone.
_PAUSE_AFTER_S = 7 * HOUR_S
# A clock that has stood for this long is taken to be right.
_DOUBTED_S = 7 * DAY_S
_UNDONE_KEPT = 4


def look_for_gap(state: State) -> None:
    """Note when no sensor is available. After hours of that, time passes without any work."""
    sources = state.sources.values()
    if state.unseen_since is None and all(it.value is None for it in sources):
        state.unseen_since = max((it.since for it in sources), default=state.now)
    since = state.unseen_since
    if since is not None and state.now % HOUR_S == 0 and state.now - since >= _PAUSE_AFTER_S:
        state.paused = True
        # The pause may push every hour out of the ledger.
        _open(state, since).ledger = deepcopy(state.ledger)


def note_jump(state: State, since: float) -> None:
    """Note that the clock was seen to jump from a time."""
    state.gap = Gap(since, math.inf, jumped=True)


def end_gap(state: State, since: float) -> None:
    """Note that a sensor has reported, when none had since a time."""
    state.paused, state.unseen_since = False, None
    if state.now - since >= SHORTEST_GAP_S:
        _open(state, since).end = state.now
        state.evidence.close_mains_day()


def forget_old_gap(state: State) -> None:
    """Stop doubting a gap that is long past."""
    if state.gap and state.now - state.gap.end > _DOUBTED_S:
        state.gap = None


def gap_to_close(state: State, time: float) -> Gap | None:
    """Return the gap that would be left if it were really an earlier time, if there is one."""
    gap = state.gap
    if gap and min(gap.end, state.now) - (state.now - time) > gap.start - MINUTE_S:
        return gap
    return None


def rewound(state: State, time: float) -> State:
    """Return the facts and evidence as they are if it is really an earlier time.

    Whatever came after the gap moves back. With no gap to close, what lies in the future does.
    """
    gap = gap_to_close(state, time) or Gap(time, time)
    by_bins_s = math.ceil((state.now - time) / BIN_S) * BIN_S

    def move(moment: float) -> float:
        return moment - by_bins_s if moment > gap.start else moment

    new = with_times_moved(State.of(state), move)
    new.now, new.gap, new.unseen_since = time, None, None
    new.undone = [*state.undone, (min(gap.end, state.now), state.now)][-_UNDONE_KEPT:]
    new.tariff = state.tariff.moved_back(gap.start, by_bins_s)
    for runs in new.runs.values():
        runs.sort(key=lambda run: run.start)

    after = floor_to(gap.start, HOUR_S) + HOUR_S
    new.ledger = Ledger()
    new.ledger.advance(time)
    new.ledger.add(state.ledger.part(-math.inf, after))
    if gap.ledger:
        new.ledger.add(gap.ledger.part(-math.inf, min(after, state.ledger.start)))
    later_s = floor_to(time, HOUR_S) - floor_to(state.now, HOUR_S)
    new.ledger.add(state.ledger.part(after, math.inf, later_s))

    state.evidence.close_mains_day()
    moved = with_times_moved(state.evidence, move)
    new.evidence = Evidence(
        plug_days={day_name(day): day for day in moved.plug_days.values()},
        mains_days={day_name(day): day for day in moved.mains_days.values()},
        plugs_today=moved.plugs_today,
        levels=moved.levels,
    )
    return new


def _open(state: State, since: float) -> Gap:
    """Return the gap from a time on. One that was only a stop does not displace a jump."""
    if state.gap is None or (state.gap.start != since and not state.gap.jumped):
        state.gap = Gap(since, math.inf)
    return state.gap if state.gap.end == math.inf else Gap(since, math.inf)
