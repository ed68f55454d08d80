"""Learns how long a thermostat or a timer rests in the middle of one use."""

from dataclasses import dataclass, field

from ..units import MINUTE_S

_KEPT_RESTS = 40
# Until it is known better: long enough for an iron to cool from its first heating.
_FIRST_WAIT_S = 5 * MINUTE_S
_KNOWN_AFTER_USES = 6
# A longer rest ends a run, however regular it is.
_MAX_REST_S = 30 * MINUTE_S
# Three rests in a row that are this alike are a machine's doing, not a person's.
_ALIKE = 1.35
_HEADROOM = 1.5


@dataclass(slots=True)
class Rhythm:
    """The latest rests between spells of work, within runs and between them."""

    rests_s: list[int] = field(default_factory=list)

    def add(self, rest_s: float) -> None:
        """Remember a rest."""
        self.rests_s.append(round(min(rest_s, _MAX_REST_S)))
        del self.rests_s[:-_KEPT_RESTS]

    def wait_s(self) -> float:
        """Return a silence that is longer than its rests within one use."""
        rests_s = self.rests_s
        threes = zip(rests_s, rests_s[1:], rests_s[2:], strict=False)
        regular_s = [max(t) for t in threes if max(t) < min(_ALIKE * min(t), _MAX_REST_S)]
        wait_s = _HEADROOM * max(regular_s, default=0)
        short_s = sorted(rest_s for rest_s in rests_s if rest_s < _FIRST_WAIT_S)
        uses = len(rests_s) - len(short_s)
        if uses < _KNOWN_AFTER_USES:
            return max(wait_s, _FIRST_WAIT_S)
        if len(short_s) > uses:
            # Most uses have rests. The longest two may be somebody coming back for more.
            return max(wait_s, _HEADROOM * short_s[-3])
        return wait_s
