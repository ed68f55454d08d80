"""Pairs each step up with the step down that ends it."""

from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

from ...units import DAY_S
from .finder import Switching

# A load draws less at the end than at the start: an element warms up, a compressor unloads.
PAIR_SHARE = 0.12
PAIR_MARGIN_W = 18.0
# Sums of steps match by chance more often, so they must match better, and be large.
SUM_SHARE = 0.06
LEAST_SUM_W = 300.0
# Of two steps that match about equally, the later is likelier. One place back costs this much.
AGE_COST = 0.04
# A step down this many times the one after it was the real end.
INCIDENTAL = 3.0
MOST_OPEN = 16
MOST_STRAYS = 6
LONGEST_S = 0.75 * DAY_S
# The mains has fallen below a load's draw when it is under this share of it.
BELOW_SHARE = 0.75


@dataclass(frozen=True, slots=True)
class Operation:
    """Something that switched on, and later off."""

    on: Switching
    end: float
    power_w: float
    # False if its own step down was not seen, so that its end is a guess.
    paired: bool = True

    @classmethod
    def between(cls, on: Switching, off: Switching) -> Self:
        """Return the operation that two steps of about one size make."""
        return cls(on, off.time, (on.delta_w - off.delta_w) / 2)

    @property
    def duration_s(self) -> float:
        """Return how long it was on."""
        return self.end - self.on.time


@dataclass(slots=True)
class Pairing:
    """The steps up that have not ended yet."""

    open: list[Switching] = field(default_factory=list)
    # Steps down that matched nothing.
    strays: list[Switching] = field(default_factory=list)

    def add(self, step: Switching) -> list[Operation]:
        """Take a step, and return the operations that it ends."""
        if step.delta_w > 0:
            self.open.append(step)
            if len(self.open) <= MOST_OPEN:
                return []
            return [self._guess(min(self.open[:-1], key=lambda on: on.delta_w), step.time)]
        ended = self._end_one(step) or self._end_two(step) or self._end_in_stages(step)
        if not ended:
            self.strays = [*self.strays[1 - MOST_STRAYS :], step]
        return ended

    def check(self, now: float, room_w: float) -> list[Operation]:
        """End what cannot still be on, when the mains is only `room_w` above its floor."""
        ended = []
        while self.open:
            excess_w = sum([on.delta_w for on in self.open]) - room_w
            if excess_w <= PAIR_MARGIN_W and now - self.open[0].time < LONGEST_S:
                break
            over = [
                on
                for on in self.open
                if room_w < BELOW_SHARE * on.delta_w - PAIR_MARGIN_W
                or excess_w > BELOW_SHARE * on.delta_w + PAIR_MARGIN_W
                or now - on.time >= LONGEST_S
            ]
            if not over:
                break
            on = min(over, key=lambda on: abs(on.delta_w - excess_w))
            ended.append(self._guess(on, now, room_w=on.delta_w - excess_w))
        return ended

    def end_all(self, now: float) -> list[Operation]:
        """End everything, because what happens next will not be seen."""
        self.strays = []
        return [self._guess(on, now) for on in list(self.open)]

    def vouch_for(self, on: Switching) -> None:
        """Note that an open step was no cloud."""
        self.open[self.open.index(on)] = replace(on, doubtful=False)

    def _end_one(self, off: Switching) -> list[Operation]:
        costs = {}
        for age, on in enumerate(reversed(self.open)):
            miss = abs(on.delta_w + off.delta_w) / (PAIR_SHARE * on.delta_w + PAIR_MARGIN_W)
            if miss <= 1:
                costs[on] = miss + AGE_COST * age + _reactive_miss(on, off)
        if not costs:
            return []
        on = min(costs, key=costs.__getitem__)
        self.open.remove(on)
        return [Operation.between(on, off)]

    def _end_two(self, off: Switching) -> list[Operation]:
        """End two steps up at once: a load that was turned up, or two that stop together."""
        if -off.delta_w < LEAST_SUM_W:
            return []
        for pair in combinations(reversed(self.open), 2):
            if _sums_match(pair[0].delta_w + pair[1].delta_w, off.delta_w):
                self.open = [on for on in self.open if on not in pair]
                return [Operation(on, off.time, on.delta_w) for on in reversed(pair)]
        return []

    def _end_in_stages(self, off: Switching) -> list[Operation]:
        """End a step up that was turned down before it was turned off."""
        for on in reversed(self.open):
            for stray in reversed(self.strays):
                drop_w = stray.delta_w + off.delta_w
                if stray.time > on.time and _sums_match(on.delta_w, drop_w):
                    self.open.remove(on)
                    self.strays.remove(stray)
                    if stray.delta_w < INCIDENTAL * off.delta_w:
                        return [Operation(on, stray.time, on.delta_w)]
                    lower = Switching(stray.time, -off.delta_w, doubtful=off.doubtful)
                    return [
                        Operation(on, stray.time, on.delta_w),
                        Operation(lower, off.time, lower.delta_w),
                    ]
        return []

    def _guess(self, on: Switching, now: float, room_w: float = 0.0) -> Operation:
        """End it at the last sizeable step down that matched nothing, or else now.

        If that step was too small, and the mains has room for the rest, then the rest came on in
        its place: a lower setting, or the load that hid its end.
        """
        self.open.remove(on)
        for stray in reversed(self.strays):
            if stray.time > on.time and -stray.delta_w > (1 - BELOW_SHARE) * on.delta_w:
                self.strays.remove(stray)
                rest_w = on.delta_w + stray.delta_w
                replaced = LEAST_SUM_W <= rest_w <= room_w / BELOW_SHARE
                if replaced:
                    self.open.append(Switching(stray.time, rest_w, doubtful=stray.doubtful))
                return Operation(on, stray.time, on.delta_w, paired=replaced)
        return Operation(on, max(now, on.time), on.delta_w, paired=False)


def _sums_match(up_w: float, down_w: float) -> bool:
    return up_w >= LEAST_SUM_W and abs(up_w + down_w) <= SUM_SHARE * up_w


def _reactive_miss(on: Switching, off: Switching) -> float:
    if on.reactive_var is None or off.reactive_var is None:
        return 0.0
    return min(abs(on.reactive_var + off.reactive_var) / (on.delta_w / 2 + PAIR_MARGIN_W), 1.0)
