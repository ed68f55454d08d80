"""What ran in a stretch of the mains that the user has selected."""

from dataclasses import dataclass

from ..loads import Loads
from ..mains.marking import Marking
from ..teaching import searching_mains, snapped
from ..units import BIN_S, WS_PER_KWH


@dataclass(frozen=True, slots=True)
class Selection:
    """A stretch, snapped to the steps."""

    start: float
    end: float
    energy_kwh: float
    peak_w: float
    # The appliances that it is counted as now, the closest first.
    appliances: list[str]


def describe_selection(loads: Loads, start: float, end: float) -> Selection:
    """Describe the run that a loose stretch means, or raise CommandError."""
    mains, mark = searching_mains(loads), snapped(loads, start, end)
    owners = map(loads.state.owner, Marking(mains.settler, mains.now).likeness(mark))
    energy_kwh = sum(mark.curve_w) * BIN_S / WS_PER_KWH
    return Selection(mark.start, mark.end, energy_kwh, max(mark.curve_w), [*filter(None, owners)])
