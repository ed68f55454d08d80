"""Shares out each bin, so that the parts never exceed the whole."""

from collections.abc import Mapping

import numpy as np

from ..units import Floats32
from .track import Share

# Even a load that is certain to be running may have been given too much.
LEAST_DOUBT = 0.01


def allocate(room_w: Floats32, proposed: Mapping[str, Share]) -> dict[str, Share]:
    """Return the shares, lowered to fit the room. The least certain give way the most."""
    if not proposed:
        return {}
    power_w = np.minimum([it.power_w for it in proposed.values()], room_w)
    doubt = 1 + LEAST_DOUBT - np.array([it.running for it in proposed.values()])
    # The last round takes whatever is still too much from all alike.
    for weight in (doubt, doubt, 1):
        giving_w = power_w * weight
        over_w = (power_w.sum(0) - room_w).clip(0)
        power_w = (power_w - giving_w * (over_w / giving_w.sum(0).clip(1e-6))).clip(0)
    pairs = zip(proposed.items(), power_w, strict=True)
    return {load: share.lowered(kept_w) for (load, share), kept_w in pairs}
