"""One load's settled estimate: what is booked to it, and how that is cut into runs."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...reports import Booked, Report, Settled
from ...units import BIN_S, Floats32
from .evidence import PROOFS, Evidence, Proof, Sighting
from .series import Series
from .spans import ANY_SHAPE, EDGE_BINS, LONGEST_RUN_BINS, RUN_SHAPES, RunShape, as_run, level_w
from .surroundings import Surroundings

RUNNING = 0.4
# A hob, or a car charger under passing cloud, makes bursts that look like these kinds.
BURSTS = ("kettle", "microwave")


@dataclass(frozen=True, slots=True)
class Share:
    """A load's power in some bins, and the probability that it is in the middle of a run."""

    power_w: Floats32
    running: Floats32

    def __getitem__(self, bins: slice) -> Share:
        return Share(self.power_w[bins], self.running[bins])

    def lowered(self, power_w: Floats32) -> Share:
        """Return it with less power. Where most of that is gone, it was not running."""
        return Share(power_w, self.running * (power_w >= self.power_w / 2))


@dataclass(slots=True)
class Track:
    """A load's bookings and runs."""

    load: str
    kind: str
    evidence: Evidence = field(default_factory=Evidence)
    # The chance that the home has this kind at all, where a network has said.
    chance: float = 1.0
    booked: Series = field(default_factory=Series)
    # The probability of running in the newest booked bins, back to the start of any unfinished run.
    unsettled: Floats32 = field(default_factory=lambda: np.zeros(0, np.float32))

    @property
    def shape(self) -> RunShape:
        """Return the limits of its runs."""
        return RUN_SHAPES.get(self.kind, ANY_SHAPE)

    @property
    def proof(self) -> Proof:
        """Return how its runs are weighed."""
        return PROOFS.get(self.kind, PROOFS["kettle"])

    def filled(self, share: Share, own_level_w: float, most_w: Floats32) -> Share:
        """Return a fridge's share with its compressor at full power while it runs.

        Under a busy mains the network knows that it is running, but gives it too little.
        """
        if not self.shape.cycles:
            return share
        expected_w = np.minimum(own_level_w * share.running * (share.running > 0.5), most_w)
        return Share(np.maximum(share.power_w, expected_w), share.running)

    def within_runs(self, share: Share, mains_w: Floats32, own_level_w: float) -> Share:
        """Return the share without whatever is not part of a believable run."""
        keep = np.zeros(len(mains_w), np.bool_)
        for start, end in self.shape.spans(share.running > RUNNING):
            whole = start > 0 and end < len(keep)
            if whole and not self.shape.fits(share.power_w[start:end]):
                continue
            if self.evidence.rejected:
                edges = slice(start, end + EDGE_BINS)
                found = _sighting(0, share.running[start:end], share.power_w[edges], mains_w[edges])
                if self.evidence.rules_out(found, own_level_w):
                    continue
            keep[start:end] = True
        return Share(share.power_w * keep, share.running * keep)

    def book(self, start: int, share: Share, history: Surroundings, out: list[Report]) -> None:
        """Book the next bins, and settle the runs that are then over."""
        if start != self.booked.end:
            self.settle(history, out, final=True)
        self.rebook(start, share.power_w, out)
        self.unsettled = np.concatenate([self.unsettled, share.running])
        self.settle(history, out, final=False)

    def rebook(self, start: int, power_w: Floats32, out: list[Report]) -> None:
        """Make these the powers of some bins, whatever was booked before."""
        change_w = np.floor(power_w) - self.booked_w(start, start + len(power_w))
        self.booked.put(start, power_w)
        if change_w.any():
            out.append(Booked(self.load, start * BIN_S, change_w.astype(np.float64)))

    def clear_since(self, since: int, out: list[Report]) -> None:
        """Take back what was booked from a bin on, so that it counts towards no run."""
        start = max(since, self.booked.start)
        if (count := self.booked.end - start) > 0:
            self.rebook(start, np.zeros(count, np.float32), out)
            self.unsettled[-count:] = 0

    def withdraw(self, since: int, history: Surroundings, out: list[Report]) -> None:
        """Take back what was booked from a bin on, and stop booking."""
        start = min(max(since, self.booked.start), self.booked.end)
        self.rebook(start, np.zeros(self.booked.end - start, np.float32), out)
        self.settle(history, out, final=True)
        self.booked = Series()

    def booked_w(self, start: int, end: int) -> Floats32:
        """Return what is booked in some bins."""
        return np.nan_to_num(self.booked.get(start, end), copy=False)

    def settle(self, history: Surroundings, out: list[Report], *, final: bool) -> None:
        """Report the runs that cannot resume. None can when it is `final`."""
        running, shape = self.unsettled, self.shape
        offset, done = self.booked.end - len(running), len(running)
        for start, end in shape.spans(running > 0):
            may_resume = (len(running) - end) * BIN_S <= shape.pause_s
            if may_resume and not final and len(running) - start < LONGEST_RUN_BINS:
                done = start
                break
            edges = offset + start, offset + end + EDGE_BINS
            power_w = self.booked_w(*edges)
            if shape.fits(power_w[: end - start]):
                out.append(Settled(self.load, as_run(offset + start, power_w[: end - start])))
                found = _sighting(
                    offset + start, running[start:end], power_w, history.mains.get(*edges)
                )
                doubtful = self._is_doubtful(history, offset + start, power_w[: end - start])
                confidence = 0.0 if doubtful else round(found.confidence * self.chance, 3)
                self.evidence.add(replace(found, confidence=confidence), self.proof)
        self.unsettled = running[done:].copy()

    def _is_doubtful(self, history: Surroundings, start: int, power_w: Floats32) -> bool:
        crowded = self.kind in BURSTS and history.is_crowded(start, power_w)
        return crowded or history.is_echo(start, power_w)


def _sighting(start: int, running: Floats32, power_w: Floats32, mains_w: Floats32) -> Sighting:
    # Where the mains is unknown, the estimate's own steps have to do.
    seen_w = power_w if np.isnan(mains_w).any() else mains_w
    confidence = float(np.average(running, weights=power_w[: len(running)] + 1))
    return Sighting(
        start * BIN_S,
        len(running) * BIN_S,
        round(level_w(power_w, seen_w), 1),
        round(confidence, 3),
    )
