"""Simulated dryers, with a heater or a heat pump."""

import math

from custom_components.appliance_finder.engine import Phase

from ..sketch import Sketch
from .machine import Machine, Play

# For each programme: how often a machine is used with it, and its heat and length as shares.
_PROGRAMMES = {"cupboard dry": (1, 1, 1), "gentle": (0.4, 0.55, 0.8), "airing": (0.2, 0, 0.25)}


class Dryer(Machine):
    """A dryer, and the programmes that its owner uses."""

    def __init__(self, sketch: Sketch) -> None:
        """Draw its parts."""
        super().__init__(sketch)
        self.heat_pump = not self.american and self.chance(0.4)
        self.motor_w = self.draw(70, 330)
        self.heat_w = self.draw(2500, 5500) if self.american else self.draw(1400, 2800)
        self.dry_s = self.minutes(25, 110)
        if self.heat_pump:
            self.heat_w, self.dry_s = self.draw(250, 800), self.minutes(70, 220)
        self.turn_s = self.draw(40, 700) if self.chance(0.5) else math.inf
        self.reverse_s, self.cool_s = self.draw(2, 30), self.minutes(1, 14, 0.85)
        # Once the load is warm, a thermostat cycles the heater. In some it stops the drum too.
        self.wet_share = 1 if self.heat_pump or self.chance(0.25) else self.draw(0.2, 1)
        self.on_s, self.off_s = self.draw(50, 400), self.draw(25, 200)
        self.stops_all = not self.heat_pump and self.chance(0.25)
        self.guard = (self.draw(4, 40), self.draw(30, 750)) if self.chance(0.65) else None

    def programmes(self) -> dict[str, Play]:
        """Draw the programmes."""
        return {
            name: self._programme(self.heat_w * heat, self.dry_s * length)
            for name, (share, heat, length) in _PROGRAMMES.items()
            if self.chance(share)
        }

    def _programme(self, heat_w: float, usual_s: float) -> Play:
        def play() -> tuple[float, float]:
            dry_s, off_s = self.about(usual_s, 0.22), self.off_s
            dry = self.sketch.time + dry_s
            self.enter(Phase.DRYING)
            self._turn(dry_s * self.wet_share / 3, heat_w * (0.75 if self.heat_pump else 1))
            self.interrupt()
            self._turn(dry_s * self.wet_share * 2 / 3, heat_w)
            while self.sketch.time < dry:
                if self.stops_all:
                    self.wait(off_s := min(off_s * self.draw(1, 1.7), 400))
                else:
                    self._turn(self.about(off_s), 0)
                self._turn(self.about(self.on_s), heat_w)
            if not self.stops_all and self.chance(0.9):
                self._turn(self.timed(self.cool_s), 0)
            end = self.sketch.time
            guarded = end + self.minutes(2, 120)
            while self.guard and self.sketch.time < guarded:
                self.wait(self.guard[1])
                self.work(self.guard[0], self.motor_w)
            return end, end

        return play

    def _turn(self, duration_s: float, heat_w: float) -> None:
        end = self.sketch.time + duration_s
        while (left_s := end - self.sketch.time) > 1:
            self.work(min(self.turn_s, left_s), self.motor_w + heat_w)
            self.wait(self.reverse_s * (left_s > self.turn_s), heat_w * self.heat_pump)
