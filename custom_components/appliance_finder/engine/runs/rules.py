"""What each style of appliance is known to do, before anything has been seen of this one."""

import math
from dataclasses import dataclass

from ..kinds import RunStyle
from ..units import HOUR_S, MINUTE_S

LAUNDRY = frozenset({RunStyle.WASHER, RunStyle.DISHWASHER, RunStyle.DRYER})
SESSIONS = frozenset({RunStyle.SESSION, RunStyle.UNKNOWN})
# A programme's displays, delay timers and valves draw up to 20 W. Motors and most pumps draw more.
LAUNDRY_IDLE_W = 22.0
# No programme rests, or circulates on a slow pump, for this long.
LONGEST_SILENCE_S = 3 * HOUR_S


@dataclass(frozen=True, slots=True)
class Rules:
    """Where one style's runs start and end."""

    # It is at work when it draws this much more than its standby level.
    margin_w: float
    # A level that it never goes below is standby up to this, and work beyond it.
    max_standby_w: float
    # A start is real after this much work, or this much energy.
    confirm_s: float
    confirm_ws: float
    # No shorter silence ends a run.
    wait_s: float
    # After a longer outage, whatever it is doing is another run.
    max_outage_s: float
    # No shorter run is reported as running long, whatever its history.
    long_s: float


_LAUNDRY = Rules(
    margin_w=5,
    max_standby_w=30,
    confirm_s=2 * MINUTE_S,
    confirm_ws=40_000,  # 20 s of heating
    wait_s=30,
    max_outage_s=2 * HOUR_S,
    long_s=5 * HOUR_S,
)

# A margin of 3 W clears plugs that flicker in steps of 2 W, and still sees an LED lamp.
RULES = {
    RunStyle.WASHER: _LAUNDRY,
    RunStyle.DISHWASHER: _LAUNDRY,
    RunStyle.DRYER: _LAUNDRY,
    # A door light is on for under a minute and a half; a sump pump is done in seconds.
    RunStyle.CYCLING: Rules(12, 20, 90, 6_000, 45, HOUR_S / 2, 3 * HOUR_S),
    RunStyle.BURST: Rules(20, 30, 20, 3_000, 15, HOUR_S / 2, 20 * MINUTE_S),
    RunStyle.PULSED: Rules(15, 30, 45, 4_000, 45, HOUR_S, HOUR_S),
    RunStyle.SESSION: Rules(3, 25, 20, 3_000, MINUTE_S, 2 * HOUR_S, 12 * HOUR_S),
    RunStyle.STEADY: Rules(1, 0, MINUTE_S, math.inf, 5 * MINUTE_S, math.inf, math.inf),
    RunStyle.UNKNOWN: Rules(3, 25, 30, 4_000, 3 * MINUTE_S, 2 * HOUR_S, 12 * HOUR_S),
}
