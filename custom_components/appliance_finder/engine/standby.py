"""Works out what an appliance draws while it does nothing."""

from .plugs.signal import quantiles
from .units import Floats

# A power cut, or a moment with the plug switched off, takes up less of the time than this.
_SHARE = 0.03


def standby_w(power_w: Floats, durations_s: Floats) -> float:
    """Return the lowest level that is kept for a fair share of the time."""
    return float(quantiles(power_w, (_SHARE,), durations_s)[0])
