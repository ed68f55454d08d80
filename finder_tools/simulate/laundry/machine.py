"""What simulated washers, dishwashers and dryers share, and how their runs are marked."""

from collections.abc import Callable
from dataclasses import dataclass

from custom_components.appliance_finder.engine import MINUTE_S, Phase

from ..sketch import Sketch, log_uniform


@dataclass(frozen=True, slots=True)
class MarkedRun:
    """When a run began, when its main work ended, its last pump-out, and its last tumble."""

    start: float
    work_end: float
    end: float
    quiet_from: float
    # Only a simulation knows these: its programme, and when each phase began.
    programme: str = ""
    phases: tuple[tuple[float, Phase], ...] = ()


# Plays one run, and returns when its main work ended and when all of it did.
type Play = Callable[[], tuple[float, float]]


class Machine:
    """The parts that are the same in all of one machine's programmes."""

    def __init__(self, sketch: Sketch) -> None:
        """Draw its electronics, its valve and its drain pump."""
        self.sketch, self.rng, self.about = sketch, sketch.rng, sketch.about
        self.phases: list[tuple[float, Phase]] = []
        self.american = self.chance(0.2)
        # Old ones have a clockwork timer, and draw nothing while they wait.
        self.awake_w = sketch.standby_w + self.maybe(0.8, 0.5, 7)
        self.sleeps = self.chance(0.3)
        self.valve_w = self.maybe(0.93, 3, 12)
        self.drain_w, self.drain_s = self.draw(13, 70), self.draw(15, 100)
        self.noise = self.maybe(0.85, 0.01, 0.12)
        # How much its timings, and its heating, differ from one run to the next.
        self.looseness, self.heat_looseness = self.draw(0.01, 0.12), self.draw(0.05, 0.18)

    def chance(self, share: float) -> bool:
        """Return true that often."""
        return self.rng.random() < share

    def draw(self, low: float, high: float) -> float:
        """Return a value in a range, as likely near one end as near the other in proportion."""
        return log_uniform(self.rng, low, high)

    def maybe(self, share: float, low: float, high: float) -> float:
        """Return such a value that often, and otherwise zero."""
        return self.draw(low, high) * self.chance(share)

    def minutes(self, low: float, high: float, share: float = 1.0) -> float:
        """Return the same for a length of time, in seconds."""
        return self.maybe(share, low, high) * MINUTE_S

    def timed(self, duration_s: float) -> float:
        """Return a step's length in this run."""
        return self.about(duration_s, self.looseness)

    def enter(self, phase: Phase) -> None:
        """Mark the start of a phase."""
        self.phases.append((self.sketch.time, phase))

    def wait(self, duration_s: float, extra_w: float = 0.0) -> None:
        """Do nothing, or nothing more than hold a valve open."""
        if duration_s:
            self.sketch.hold(duration_s, self.awake_w + extra_w)

    def soak(self, duration_s: float) -> None:
        """Leave the load alone. Some machines go to sleep meanwhile."""
        if duration_s:
            self.sketch.hold(duration_s, self.sketch.standby_w if self.sleeps else self.awake_w)

    def work(self, duration_s: float, power_w: float, wobble: float = 0.03) -> None:
        """Run a motor or a heater."""
        if duration_s:
            self.sketch.ramp(duration_s, power_w, power_w, wobble * min(power_w, 400))

    def drain(self) -> None:
        """Pump out."""
        self.work(self.timed(self.drain_s), self.about(self.drain_w, 0.05))

    def interrupt(self) -> None:
        """Now and then, let somebody open the door to add something."""
        self.wait(self.minutes(0.3, 15, 0.01))
