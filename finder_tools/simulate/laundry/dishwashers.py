"""Simulated dishwashers, with fast and slow pumps and every way of drying."""

from custom_components.appliance_finder.engine import MINUTE_S, Phase

from ..sketch import Sketch
from .machine import Machine, Play

# For each programme: how often a machine is used with it, and the range of its minutes of prewash,
# of heating and of washing.
_PROGRAMMES = {
    "normal": (0.8, (4, 15), (11, 17), (15, 45)),
    "eco": (0.6, (6, 30), (7, 14), (70, 160)),
    "intensive": (0.35, (8, 20), (22, 34), (25, 60)),
    "quick": (0.4, (0, 0), (5, 11), (2, 9)),
    "soak": (0.3, (4, 22), (9, 22), (10, 50)),
    "rinse": (0.07, (4, 20), (0, 0), (0, 0)),
}
# A weaker pump-out is no more than a fan or a display draws, and is not marked.
_MARKED_W = 17.0


class Dishwasher(Machine):
    """A dishwasher, and the programmes that its owner uses."""

    def __init__(self, sketch: Sketch) -> None:
        """Draw its parts."""
        super().__init__(sketch)
        self.heater_w = self.draw(650, 1200) if self.american else self.draw(1100, 2400)
        self.pump_w = self.draw(60, 400) if self.american else self.draw(20, 160)
        self.fill_s = self.draw(25, 170)
        # Some rest between baths, and some stop the pump to change spray arms.
        self.rest_s = self.maybe(0.5, 10, 300)
        self.spray = (self.draw(40, 400), self.draw(3, 70)) if self.chance(0.2) else None
        self.fan_w = self.maybe(0.4, 3, 20)
        self.heats_dry = self.chance(0.6 if self.american else 0.1)
        self.dry_w = self.heater_w * self.draw(0.25, 1)
        self.pump_outs = self.rng.choice([0, 1, 1, 1, 2])
        self.opened_early = self.maybe(0.4, 0.03, 0.3)

    def programmes(self) -> dict[str, Play]:
        """Draw the programmes."""
        names = [name for name, (share, *_) in _PROGRAMMES.items() if self.chance(share)]
        return {name: self._programme(name) for name in names or ["normal"]}

    def _programme(self, name: str) -> Play:
        prewash_s, heat_s, wash_s = (it[0] and self.minutes(*it) for it in _PROGRAMMES[name][1:])
        pump_w = max(self.pump_w * self.draw(0.35, 1), 12) if name == "eco" else self.pump_w
        prewash_heat_s = self.minutes(2, 8, 0.6 if name == "intensive" else 0.08)
        rinses, rinse_s = self.rng.choice([0, 1, 1, 1, 2]), self.minutes(2, 10)
        last_heat_s, last_s = self.minutes(3, 22, 0.93), self.minutes(0.3, 14, 0.7)
        top_up_s, soak_s = (
            self.minutes(1, 5, 0.25),
            self.rng.uniform(5, 50) * MINUTE_S * (name == "soak"),
        )
        dry_s = self.minutes(6, 70, 0.35 if name == "quick" else 0.95)
        dry_pause_s = self.minutes(1, 9)

        def play() -> tuple[float, float]:
            warmth = self.about(1, self.heat_looseness)
            self.enter(Phase.WASHING)
            self.drain()
            if prewash_s:
                self._bath(pump_w, (prewash_heat_s * warmth * (name != "rinse"), prewash_s))
            if name == "rinse":
                return self.sketch.time, self.sketch.time
            self.soak(self.about(soak_s, 0.15) + self.rest_s)
            self._bath(pump_w, (heat_s * warmth, wash_s / 2), (top_up_s, wash_s / 2))
            for _ in range(rinses):
                self.wait(self.rest_s)
                self._bath(pump_w, (0, rinse_s))
            self.wait(self.rest_s)
            self._bath(pump_w, (last_heat_s * warmth, last_s))
            return self._dry(dry_pause_s, dry_s)

        return play

    def _bath(self, pump_w: float, *steps: tuple[float, float]) -> None:
        """Fill, heat and circulate for each pair of times, and drain."""
        self.wait(self.timed(self.fill_s), self.valve_w)
        self.work(self.timed(70), pump_w, self.noise)
        self.interrupt()
        for heat_s, circulate_s in steps:
            self.enter(Phase.HEATING)
            self.work(heat_s, pump_w + self.heater_w, 0.02)
            self.enter(Phase.WASHING)
            end = self.sketch.time + self.timed(circulate_s)
            while (left_s := end - self.sketch.time) > 1:
                on_s, off_s = self.spray or (left_s, 0)
                self.work(min(on_s, left_s), self.about(pump_w, 0.04), self.noise)
                self.wait(off_s)
        self.drain()

    def _dry(self, pause_s: float, dry_s: float) -> tuple[float, float]:
        self.enter(Phase.DRYING)
        if dry_s and self.heats_dry:
            self.wait(pause_s)
            end = self.sketch.time + dry_s / 2
            while self.sketch.time < end:
                self.wait(self.rest_s / 2)
                self.work(2 * self.fill_s, self.dry_w, 0.02)
        work_end = end = self.sketch.time
        if self.chance(self.opened_early):
            self.wait(dry_s * self.rng.random(), self.fan_w)
        elif dry_s:
            for _ in range(self.pump_outs):
                self.wait(self.about(dry_s, 0.02) / self.pump_outs, self.fan_w)
                self.drain()
                end = self.sketch.time if self.drain_w > _MARKED_W else end
            self.wait(dry_s * (not self.pump_outs), self.fan_w)
        return work_end, end
