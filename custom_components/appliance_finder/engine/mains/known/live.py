"""Announces a washer's, dishwasher's or dryer's programme while it runs."""

from dataclasses import dataclass, replace

import numpy as np

from ...reports import EventType, Noticed, Report, Run
from ...units import BIN_S, MINUTE_S, Floats32
from .spans import RunShape, as_run
from .track import Share

TICK_BINS = 6
# A start needs the network to have been this sure for this long: a kettle is over by then.
SURE, SURE_BINS = 0.85, int(8 * MINUTE_S / BIN_S)
RUNNING = 0.5
# A programme is over when it has seemed so for this long.
QUIET_BINS = int(9 * MINUTE_S / BIN_S)
# A start was false if, looking back, the network believes in it less than this.
BELIEVED = 0.6
# Nothing can have started while the mains has moved less than a drum motor does.
STIR_W, STIR_BINS = 250.0, int(15 * MINUTE_S / BIN_S)


def stirring(mains_w: Floats32) -> bool:
    """Return whether the newest bins of a window could hold a programme."""
    return bool(np.nanmax(mains_w[-STIR_BINS:]) - np.nanmin(mains_w[-4 * STIR_BINS :]) > STIR_W)


@dataclass(slots=True)
class Programme:
    """The live state of one load."""

    # The open run's first bin, and its power from then until it was last seen at work.
    start: int | None = None
    so_far_w: Floats32 | None = None
    power_w: float = 0.0
    # Work before this bin has been announced.
    announced_until: int = 0

    def current(self, now: float) -> Run | None:
        """Return the announced run so far."""
        if self.start is None or self.so_far_w is None:
            return None
        run = as_run(self.start, self.so_far_w)
        return replace(run, end=max(now, run.end))

    def update(self, load: str, shape: RunShape, end: int, share: Share, out: list[Report]) -> None:
        """Take the estimate for the window that ends now, at bin `end`."""
        offset = end - len(share.running)
        unannounced = max(self.announced_until - offset, 0)
        active = share.running > RUNNING
        active[:unannounced] = False
        if self.start is None or self.so_far_w is None:
            latest = share.running[unannounced:][-SURE_BINS:]
            if len(latest) == SURE_BINS and latest.mean() > SURE:
                first = shape.spans(active)[-1][0]
                if share.power_w[first:].sum() * BIN_S >= shape.least_ws / 2:
                    self.start, self.so_far_w = offset + first, share.power_w[first:].copy()
                    self.power_w = float(share.power_w[-2:].mean())
                    out.append(
                        Noticed(
                            load, EventType.STARTED, end * BIN_S, as_run(self.start, self.so_far_w)
                        )
                    )
            return
        first = max(self.start - offset, 0)
        (working,) = active[first:].nonzero()
        last = first + int(working[-1]) + 1 if len(working) else first
        if len(working):
            older_w = np.zeros(offset + first - self.start, np.float32)
            older_w[: len(self.so_far_w)] = self.so_far_w[: len(older_w)]
            self.so_far_w = np.concatenate([older_w, share.power_w[first:last]])
        self.power_w = float(share.power_w[-2:].mean())
        if len(active) - last >= QUIET_BINS:
            # A run that began before this window has outlasted any mistake.
            believed = self.start < offset or (
                last > first and share.running[first:last].mean() > BELIEVED
            )
            real = believed and shape.fits(self.so_far_w)
            self._close(load, EventType.FINISHED if real else EventType.CANCELLED, end, out)

    def cancel(self, load: str, end: int, out: list[Report]) -> None:
        """Withdraw the announced run, if there is one."""
        self._close(load, EventType.CANCELLED, end, out)

    def _close(self, load: str, event: EventType, end: int, out: list[Report]) -> None:
        if self.start is not None and self.so_far_w is not None:
            out.append(Noticed(load, event, end * BIN_S, as_run(self.start, self.so_far_w)))
        self.start, self.so_far_w, self.power_w, self.announced_until = None, None, 0.0, end
