"""Works out how often a sensor reports, although repeated values never arrive."""

import math
from dataclasses import dataclass, field

GAPS_PER_BLOCK = 12
# A quiet night shows few changes, so the pace is the quickest of several blocks.
BLOCKS = 8
# A polled sensor's usual gap is within this factor of its shortest.
POLLED_SPREAD = 1.25


@dataclass(slots=True)
class Pace:
    """The gaps between one sensor's readings."""

    # Infinite until a block of gaps has been seen.
    interval_s: float = math.inf
    # Whether it reports by the clock, rather than whenever its value changes.
    polled: bool = False
    last: float | None = None
    gaps_s: list[float] = field(default_factory=list)
    blocks_s: list[float] = field(default_factory=list)

    @property
    def so_far_s(self) -> float | None:
        """Return the interval, or until that is known the shortest gap, if there has been one."""
        return self.interval_s if self.blocks_s else min(self.gaps_s, default=None)

    def note(self, time: float) -> bool:
        """Count a reading, and return whether the interval has changed."""
        last, self.last = self.last, time
        if last is None or time <= last:
            return False
        gaps_s = self.gaps_s
        gaps_s.append(time - last)
        if len(gaps_s) < GAPS_PER_BLOCK:
            return False
        gaps_s.sort()
        short_s, before_s = gaps_s[GAPS_PER_BLOCK // 6], self.interval_s
        self.polled = gaps_s[GAPS_PER_BLOCK * 2 // 3] <= POLLED_SPREAD * short_s
        self.blocks_s.append(short_s)
        del self.blocks_s[:-BLOCKS], gaps_s[:]
        self.interval_s = min(self.blocks_s)
        return self.interval_s != before_s
