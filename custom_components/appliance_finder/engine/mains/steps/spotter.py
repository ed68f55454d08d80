"""Announces loads that switch in one step, as they start and stop."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...reports import EventType, Noticed, Report, Run
from ..catalogue import Catalogue
from .finder import Switching
from .history import STAGES_S
from .operations import Operation
from .signature import REACH
from .switchboard import Happening, Withdrawn
from .uses import MOST_PULSES, Use, same_power

# A start was false if the run is shorter or longer than the load's own by this further factor.
DURATION_SLACK = 1.5
# The step up that ends a pause takes about this long to be noticed.
NOTICE_S = 20.0
# A step up is one reading of a load's power, where a use has two, so it is given more room.
STEP_REACH = 1.3 * REACH


@dataclass(slots=True)
class Running:
    """A run that has been announced."""

    # The last edge is not final while it is on.
    use: Use
    # The step that is on now. None in a pause.
    on: Switching | None

    def so_far(self, now: float) -> Use:
        """Return the use up to now."""
        if self.on is None:
            return self.use
        edges_s = self.use.edges_s
        return replace(
            self.use, edges_s=[*edges_s[:-1], max(round(now - self.use.start), edges_s[-1])]
        )


@dataclass(slots=True)
class Live:
    """The runs in progress, by load."""

    running: dict[str, Running] = field(default_factory=dict)
    # Steps that are on, each with the stage at which it was last named.
    watched: list[tuple[Switching, int]] = field(default_factory=list)

    def is_due(self, now: float) -> bool:
        """Return whether the time alone may change anything."""
        return bool(self.running) or any(
            _has_outlasted(on, stage, now) for on, stage in self.watched
        )

    def current(self, load: str, now: float) -> Run | None:
        """Return a load's run so far."""
        if load not in self.running:
            return None
        return self.running[load].so_far(now).run()

    def power_w(self, load: str) -> float:
        """Return what a load draws."""
        running = self.running.get(load)
        return running.on.delta_w if running and running.on else 0.0


@dataclass(frozen=True, slots=True)
class Spotter:
    """One moment of the live estimate."""

    live: Live
    catalogue: Catalogue
    # The loads that are announced from here.
    loads: Sequence[str]
    now: float
    out: list[Report]

    def take(self, happening: Happening) -> None:
        """Act on a step up, or its end."""
        if isinstance(happening, Switching):
            self._switch_on(happening)
            return
        time = happening.on.time
        self.live.watched = [(on, stage) for on, stage in self.live.watched if on.time != time]
        if load := self._load_on(happening.on):
            if isinstance(happening, Withdrawn):
                self._withdraw(load)
            else:
                self._switch_off(load, happening)

    def review(self) -> None:
        """End runs that have paused or lasted too long, and name steps that have lasted."""
        for load, running in list(self.live.running.items()):
            signatures = self.catalogue.signatures(load)
            if not signatures or load not in self.loads:
                self._close(load, EventType.CANCELLED)
            elif running.on is None:
                if self.now > running.use.end + max(it.pause_s for it in signatures) + NOTICE_S:
                    self._finish(load)
            elif self.now - running.on.time > DURATION_SLACK * max(
                it.longest_s for it in signatures
            ):
                self._close(load, EventType.CANCELLED)
        for index, (on, stage) in enumerate(self.live.watched):
            if _has_outlasted(on, stage, self.now):
                self.live.watched[index] = on, stage + 1
                self._name(on, stage + 1)

    def _switch_on(self, on: Switching) -> None:
        for running in self.live.running.values():
            use = running.use
            if running.on is None and same_power(on.delta_w, use.power_w):
                # A very long run keeps one long last pulse, in place of more and more short ones.
                if use.pulses < 2 * MOST_PULSES:
                    use.add_pulse(on.time, 1)
                running.on = on
                return
        if any(self._fits(load, on) for load in self.loads):
            self.live.watched.append((on, 0))
            self._name(on, 0)

    def _name(self, on: Switching, stage: int) -> None:
        idle = [it for it in self.loads if it not in self.live.running and self._fits(it, on)]
        if not idle:
            return
        load = self.catalogue.history.name(on, stage)
        if load not in idle and stage == 0 and load not in self.live.running:
            load = self._taught(on)
        if load is None or load not in idle:
            return
        if mistaken := self._load_on(on):
            self._close(mistaken, EventType.CANCELLED)
        self.live.running[load] = running = Running(Use(on, on.delta_w, [0, 1]), on)
        self.out.append(Noticed(load, EventType.STARTED, self.now, running.so_far(self.now).run()))

    def _taught(self, on: Switching) -> str | None:
        """Return a load that the user showed, and that has too few uses to outvote anything."""
        misses = {
            id_: load.taught.power_miss(on.delta_w)
            for id_, load in self.catalogue.loads.items()
            if load.taught and self.catalogue.is_new(id_) and load.taught.fits(on, REACH)
        }
        return min(misses, key=misses.__getitem__, default=None)

    def _fits(self, load: str, on: Switching) -> bool:
        return any(signature.fits(on, STEP_REACH) for signature in self.catalogue.signatures(load))

    def _load_on(self, on: Switching) -> str | None:
        for load, running in self.live.running.items():
            if running.on and running.on.time == on.time:
                return load
        return None

    def _switch_off(self, load: str, operation: Operation) -> None:
        running = self.live.running[load]
        running.use, running.on = running.so_far(operation.end), None
        if not any(signature.pause_s for signature in self.catalogue.signatures(load)):
            self._finish(load)

    def _withdraw(self, load: str) -> None:
        running = self.live.running[load]
        if running.use.pulses == 1:
            self._close(load, EventType.CANCELLED)
        else:
            running.on = None
            del running.use.edges_s[-2:]

    def _finish(self, load: str) -> None:
        on_s = self.live.running[load].use.on_s * DURATION_SLACK
        real = any(on_s >= signature.shortest_s for signature in self.catalogue.signatures(load))
        self._close(load, EventType.FINISHED if real else EventType.CANCELLED)

    def _close(self, load: str, type_: EventType) -> None:
        run = self.live.running.pop(load).so_far(self.now).run()
        self.out.append(Noticed(load, type_, self.now, run))


def _has_outlasted(on: Switching, stage: int, now: float) -> bool:
    return stage + 1 < len(STAGES_S) and now - on.time >= STAGES_S[stage + 1]
