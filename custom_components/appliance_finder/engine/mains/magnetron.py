"""Knows a microwave from a toaster of its power, which in 30 s means the network cannot.

A magnetron draws a few percent less as its magnets warm, so it switches off by a smaller step than
it came on with. A heating element hardly sags. A meter that reports means hides the difference.
"""

import math
from collections.abc import Sequence
from statistics import median, pstdev

from ..units import DAY_S
from .unrest import are_restless
from .uses import Use, same_power

# Between these it is a magnetron's sag. More is two loads' steps that were paired by mistake.
LEAST_SAG, MOST_SAG = 0.018, 0.1
ELEMENT_SAG = 0.006
# A shorter use than this has had less time to warm, and need only show its part of the least.
WARMING_S = 90.0
# Other loads blur each use's steps, but seldom enough to hide the sag in more than this share.
BLURRED_SHARE = 0.25
POWER_W, LONGEST_S = (850.0, 2000.0), 600.0
LEAST_USES, LATEST_USES, LEAST_DAYS = 4, 20, 2
# Its time is set for each dish, so the logarithms of its times on spread at least this much.
VARIETY = 0.35


def sags(uses: Sequence[Use]) -> bool | None:
    """Return whether some uses sag as a magnetron does, or None if that is not plain."""
    plain = [use for use in uses if use.clear and use.pulses == 1]
    if len(plain) < LEAST_USES:
        return None
    shares = sorted(use.sag for use in plain)
    if median(shares) < ELEMENT_SAG:
        return False
    warmed = min(max(median(use.on_s for use in plain) / WARMING_S, 2 / 3), 1)
    mostly = shares[int(BLURRED_SHARE * len(shares))] >= ELEMENT_SAG
    return True if mostly and warmed * LEAST_SAG <= median(shares) <= MOST_SAG else None


def microwave_level_w(uses: Sequence[Use]) -> float:
    """Return the step by which a microwave among the uses switches off, or zero if none shows."""
    low_w, high_w = POWER_W
    brief = [u for u in uses if u.clear and low_w < u.power_w < high_w and u.on_s < LONGEST_S]
    best: list[Use] = []
    for centre in brief[-LATEST_USES:]:
        alike = [use for use in brief if same_power(use.power_w, centre.power_w)][-LATEST_USES:]
        if (
            len(alike) > len(best)
            and sags(alike)
            and len({use.start // DAY_S for use in alike}) >= LEAST_DAYS
            and pstdev(math.log(use.on_s) for use in alike) >= VARIETY
            and not are_restless(alike)
        ):
            best = alike
    return median(use.power_w * (1 - use.sag / 2) for use in best) if best else 0.0
