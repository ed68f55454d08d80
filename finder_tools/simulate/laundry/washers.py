"""Simulated washers: front and top loaders, and washer-dryers."""

from custom_components.appliance_finder.engine import MINUTE_S, Phase

from ..sketch import Sketch
from .machine import Machine, Play

# For each programme: how often a machine is used with it, and the range of its minutes of heating,
# of washing and of the last spin.
_PROGRAMMES = {
    "warm": (0.9, (7, 15), (15, 70), (4, 14)),
    "hot": (0.5, (22, 40), (15, 70), (4, 14)),
    "eco": (0.3, (4, 12), (100, 170), (6, 16)),
    "quick": (0.5, (1, 5), (2, 10), (1.5, 6)),
    "wool": (0.45, (2, 7), (8, 30), (1, 5)),
    "soak": (0.3, (7, 25), (15, 50), (4, 12)),
    "rinse": (0.12, (0, 0), (0, 0), (3, 12)),
    "wash and dry": (0.2, (6, 20), (15, 50), (5, 14)),
}


class Washer(Machine):
    """A washer, and the programmes that its owner uses."""

    def __init__(self, sketch: Sketch) -> None:
        """Draw its parts."""
        super().__init__(sketch)
        self.top_loader = self.american and self.chance(0.6)
        self.heater_w = 0.0 if self.american else self.draw(1300, 2500)
        self.motor_w = self.draw(280, 650) if self.top_loader else self.draw(35, 330)
        self.spin_w = max(self.draw(110, 750), self.motor_w * self.draw(0.7, 1.4))
        # Some spins draw most while they speed up, and some at their very end.
        self.cruise, self.cruise_end = self.draw(0.5, 1.4), self.draw(0.8, 1.25)
        # A simple one pumps out while it spins, and does not spread the load first.
        self.is_simple = self.chance(0.25)
        self.turn_s, self.rest_s = self.draw(5, 50), self.draw(2, 22)
        self.fill_s = self.draw(100, 400) if self.top_loader else self.draw(25, 200)
        self.rinse_speed = self.draw(0.3, 1.2) * self.chance(0.9)
        self.coast_s, self.loosen_s = self.maybe(0.45, 8, 100), self.maybe(0.5, 30, 420)
        self.turns_while_heating, self.top_ups = self.chance(0.8), self.rng.choice([0, 0, 1, 3])
        self.guard = (self.draw(3, 35), self.draw(35, 700)) if self.chance(0.35) else None
        self.waits_to_fill, self.load = self.rng.choice([0.3, 1, 1, 1]), 1.0

    def programmes(self) -> dict[str, Play]:
        """Draw the programmes."""
        names = [name for name, (share, *_) in _PROGRAMMES.items() if self.chance(share)]
        if self.american:
            # It takes hot water from the tap, so that makes no programme of its own.
            names = [name for name in names if name not in ("hot", "wash and dry")]
        cotton_s = self.minutes(*_PROGRAMMES["warm"][2])
        return {name: self._programme(name, cotton_s) for name in names or ["warm"]}

    def _programme(self, name: str, cotton_s: float) -> Play:
        heat_s, wash_s, spin_s = (it[0] and self.minutes(*it) for it in _PROGRAMMES[name][1:])
        wash_s = cotton_s if name in ("warm", "hot") else wash_s
        brief, gentle = name in ("quick", "rinse"), name == "wool"
        heat_s *= bool(self.heater_w) and self.chance(0.55 if brief or gentle else 0.97)
        rhythm = (self.draw(1.5, 12), self.draw(18, 170)) if gentle else (self.turn_s, self.rest_s)
        if name == "eco" or (not gentle and self.chance(0.12)):
            rhythm = self.turn_s, self.rest_s * self.draw(1, 6)
        rinses = self.rng.integers(1, 3 if brief or self.top_loader else 5)
        rinse_s = self.minutes(1, 4) if brief else self.minutes(2.5, 11)
        speed = self.draw(0.2, 0.8) if gentle else self.draw(0.6 if brief else 0.85, 1)
        rinse_speed = self.rinse_speed * speed * (not gentle or self.chance(0.35))
        soak_s = self.minutes(4, 30) * (name == "soak")
        soak_at = self.rng.choice(["prewash", "wash", "rinse"], p=(0.35, 0.55, 0.1))
        dry = self._drying() if name == "wash and dry" else None

        def play() -> tuple[float, float]:
            self.load = self.about(1, 0.12)
            self.enter(Phase.WASHING)
            if soak_s and soak_at == "prewash":
                self._bath(0, 2 * rinse_s, rhythm)
                self._spin(self.timed(100), rinse_speed)
                self.soak(self.timed(soak_s))
            if wash_s:
                self._bath(self.about(heat_s, self.heat_looseness), wash_s, rhythm)
            self.soak(self.timed(soak_s) * (soak_at == "wash"))
            for rinse in range(rinses):
                self._spin(self.timed(100), rinse_speed)
                self.soak(self.timed(soak_s) * (soak_at == "rinse" and rinse == 0))
                self._bath(0, rinse_s, rhythm)
            # A load that will not balance gets a slow spin.
            self._spin(self.timed(spin_s), speed * (self.draw(0.3, 1) if self.chance(0.12) else 1))
            self._turn(self.loosen_s * (not gentle), rhythm)
            end = dry()[1] if dry else self.sketch.time
            if self.guard and not gentle:
                self._turn(self.minutes(3, 150), self.guard)
            return end, end

        return play

    def _turn(self, duration_s: float, rhythm: tuple[float, float], beside_w: float = 0.0) -> None:
        end = self.sketch.time + duration_s
        while self.sketch.time < end:
            motor_w = self.about(self.motor_w * self.load, 2 * self.noise)
            self.wait(self.about(rhythm[1], 0.04), beside_w)
            self.wait(self.about(rhythm[0], 0.04), beside_w + motor_w)

    def _bath(self, heat_s: float, wash_s: float, rhythm: tuple[float, float]) -> None:
        self.enter(Phase.WASHING)
        # Some begin to turn while the water runs in.
        self.wait(self.about(self.fill_s, 0.15) * self.chance(self.waits_to_fill), self.valve_w)
        self.interrupt()
        if self.top_loader and rhythm[1] < self.turn_s:
            self.work(self.timed(wash_s), self.motor_w * self.load)
            return
        if heat_s:
            self._turn(self.timed(3 * MINUTE_S), rhythm)
            self._heat(heat_s, rhythm)
        parts = 1 + self.top_ups * (heat_s > 0 and wash_s > 15 * MINUTE_S)
        for part in range(parts):
            self._heat(self.about(60, 0.4) * (part > 0), rhythm)
            self._turn(self.timed(wash_s) / parts, rhythm)

    def _heat(self, duration_s: float, rhythm: tuple[float, float]) -> None:
        self.enter(Phase.HEATING)
        if self.turns_while_heating:
            self._turn(duration_s, rhythm, self.heater_w)
        else:
            self.work(duration_s, self.heater_w)
        self.enter(Phase.WASHING)

    def _spin(self, duration_s: float, speed: float) -> None:
        if not (self.is_simple and speed):
            self.drain()
        if not speed:
            return
        top_w = max(self.about(self.spin_w * speed), 1.5 * self.drain_w)
        # It spreads the load, and tries again if that is out of balance.
        for attempt in range(0 if self.is_simple else self.rng.geometric(0.7)):
            self.wait(self.draw(3, 45) * (attempt > 0))
            self.work(self.draw(20, 90), self.drain_w + self.motor_w * 0.6, 0.2)
        self.enter(Phase.SPINNING)
        rise_s, cruise_w = min(duration_s / 2, self.draw(30, 200)), top_w * self.cruise
        self.sketch.ramp(rise_s, top_w * 0.5, top_w * 1.1, top_w * self.noise)
        last_w = cruise_w * self.cruise_end
        self.sketch.ramp(duration_s - rise_s, cruise_w, last_w, top_w * self.noise / 2)
        self.work(self.coast_s * (self.loosen_s < 60), self.drain_w)
        self.wait(self.coast_s * (self.loosen_s >= 60))

    def _drying(self) -> Play:
        pause_s, dry_s, cool_s = self.minutes(0.1, 5), self.minutes(30, 180), self.minutes(2, 15)
        heat_pump, fan_w = self.chance(0.3), self.draw(20, 110)
        heat_w = self.draw(300, 700) if heat_pump else self.draw(700, 1700)
        on_s, off_s = self.minutes(1, 15), self.minutes(0.3, 4) * (not heat_pump)
        rhythm = 2 * self.turn_s, self.rest_s

        def play() -> tuple[float, float]:
            self.wait(self.timed(pause_s))
            self.enter(Phase.DRYING)
            dry = self.sketch.time + self.about(dry_s, 0.15)
            while self.sketch.time < dry:
                self._turn(on_s, rhythm, fan_w + heat_w)
                self._turn(off_s, rhythm, fan_w)
            self._turn(cool_s, rhythm, fan_w)
            return self.sketch.time, self.sketch.time

        return play
