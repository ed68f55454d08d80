"""One load's settled estimate, and how it is cut into runs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..facts import Block
from ..units import BIN_S, BINS_PER_HOUR, Floats32
from .signal.series import Series, known
from .spans import EDGE_BINS, LONGEST_RUN_BINS, RunShape, level_w
from .steps.uses import Use

RUNNING = 0.4
KEPT_BINS = LONGEST_RUN_BINS + 2 * BINS_PER_HOUR
# Two runs may be one appliance's on one setting if their levels are this near.
SAME_LEVEL = 0.05


@dataclass(frozen=True, slots=True)
class Share:
    """A load's power in some bins, and the probability that it is in the middle of a run."""

    power_w: Floats32
    running: Floats32

    def __getitem__(self, bins: slice) -> Share:
        return Share(self.power_w[bins], self.running[bins])

    @classmethod
    def nothing(cls, bins: int) -> Share:
        """Return the share of a load that is off."""
        return cls(np.zeros(bins, np.float32), np.zeros(bins, np.float32))

    def lowered(self, power_w: Floats32) -> Share:
        """Return it with less power. Where most of that is gone, it was not running."""
        return Share(power_w, self.running * (power_w >= self.power_w / 2))

    def joined(self, other: Share) -> Share:
        """Return the greater of the two in each bin."""
        return Share(
            np.maximum(self.power_w, other.power_w), np.maximum(self.running, other.running)
        )

    def with_uses(self, first: int, own: Iterable[Use], others: Iterable[Use] = ()) -> Share:
        """Return it as it is in its own uses, and with nothing in others'. It begins at `first`."""
        power_w, running = self.power_w.copy(), self.running.copy()
        own_w = np.zeros_like(power_w)
        for is_own, uses in ((False, others), (True, own)):
            for start, drawn_w in (use.bins() for use in uses):
                at = round(start / BIN_S) - first
                bins = slice(max(at, 0), max(at + len(drawn_w), 0))
                own_w[bins] += is_own * drawn_w[max(-at, 0) :][: len(own_w[bins])]
                power_w[bins], running[bins] = own_w[bins], is_own
        return Share(power_w, running)

    def within_runs(
        self,
        shape: RunShape,
        start: int,
        mains_w: Floats32,
        rejected: Sequence[Block],
        own_w: float,
    ) -> Share:
        """Return it without whatever is not part of a believable run. It begins at bin `start`.

        A run that the user rejected is not one, and nor is its like, unless that has the load's
        own level.
        """
        keep = np.zeros(len(mains_w), np.bool_)
        for first, last in shape.spans((self.running > RUNNING) & np.isfinite(mains_w)):
            at_edge = first == 0 or last == len(keep)
            keep[first:last] = at_edge or shape.fits(self.power_w[first:last])
            edges, length_s = slice(first, last + EDGE_BINS), (last - first) * BIN_S
            for it in rejected:
                seen_w = level_w(self.power_w[edges], mains_w[edges])
                miss_w = abs(seen_w - it.power_w)
                alike = miss_w <= min(SAME_LEVEL * seen_w, abs(seen_w - own_w) / 2)
                alike &= abs(it.power_w - own_w) > SAME_LEVEL / 2 * own_w
                alike &= not at_edge and 1 / 2 <= length_s / it.edges_s[-1] <= 2
                if alike or -length_s < (start + first) * BIN_S - it.start < it.edges_s[-1]:
                    keep[first:last] = False
        keep &= np.isfinite(mains_w)
        return Share(self.power_w * keep, self.running * keep)


@dataclass(slots=True)
class Track:
    """A load's newest settled bins."""

    power: Series = field(default_factory=Series)
    # The probability of running in the last of them, back to the start of any unfinished run.
    running: Floats32 = field(default_factory=lambda: np.zeros(0, np.float32))

    def add(
        self, start: int, share: Share, shape: RunShape, kept_bins: int = 0, *, final: bool
    ) -> Iterator[tuple[int, Share]]:
        """Take the next bins, and yield each run that cannot resume, with its first bin."""
        if start != self.power.end:
            self.running = self.running[:0]
        self.power.put(start, share.power_w, max(kept_bins, KEPT_BINS + len(share.power_w)))
        running = np.concatenate([self.running, share.running])
        offset, self.running = self.power.end - len(running), running[:0]
        for first, last in shape.spans(running > 0):
            for at in range(first, last, LONGEST_RUN_BINS):
                end = min(at + LONGEST_RUN_BINS, last)
                may_resume = (len(running) - end) * BIN_S <= shape.pause_s
                if may_resume and not final and end - at < LONGEST_RUN_BINS:
                    self.running = running[at:].copy()
                elif shape.fits(power_w := self.power_w(offset + at, offset + end)):
                    yield offset + at, Share(power_w, running[at:end])

    def power_w(self, first: int, last: int) -> Floats32:
        """Return its power in some bins."""
        return known(self.power.get(first, last))
