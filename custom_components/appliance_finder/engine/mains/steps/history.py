"""The settled uses of the last month: what loads are known by, settled and live."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from ...units import DAY_S
from .finder import Switching
from .signature import Signature
from .switch_on import SwitchOnClassifier
from .uses import Use, load_of

HISTORY_S = 30 * DAY_S
# Smaller uses are mostly lamps and fridges. They are many, so fewer days of them are kept.
LARGE_W = 180.0
# Large and small steps are searched apart, and those near the border are in both.
SIZE_OVERLAP = 1.2
# For each doubling of power, so that many weak uses never push out a few strong ones.
MOST_LARGE = 150
MOST_SMALL = 60
# A load's latest uses are kept however old they are, so that it is known again next winter.
KEPT_PER_LOAD = 12
# Its signature comes from this many, or a week's if that is more. So it follows a drift, but a
# busy load does not wander off among its neighbours.
SIGNATURE_USES = 20
SIGNATURE_S = 7 * DAY_S
# A step is named at once, and again each time that it has outlasted more of the examples.
STAGES_S = (0.0, 45.0, 360.0, 1800.0)


@dataclass(slots=True)
class History:
    """Uses in the order in which they settled."""

    uses: list[Use] = field(default_factory=list)
    # Loads on plugs that are now looked for in the mains.
    followed: list[str] = field(default_factory=list)
    _by_label: dict[str, list[Use]] = field(init=False, default_factory=dict)
    _signatures: dict[str, Signature] = field(init=False, default_factory=dict)
    # By stage, and by whether the step is large.
    _classifiers: dict[tuple[int, bool], SwitchOnClassifier] = field(
        init=False, default_factory=dict
    )

    def __post_init__(self) -> None:
        self.relearn()

    def add(self, use: Use) -> None:
        """Keep a use, and learn from it."""
        self.uses.append(use)
        self._index(use)
        for key in self._classifiers:
            self._learn(use, key)

    def relearn(self) -> None:
        """Start again from the uses, after their labels have changed."""
        self._by_label, self._signatures, self._classifiers = {}, {}, {}
        for use in self.uses:
            self._index(use)

    def of(self, load: str) -> list[Use]:
        """Return a load's latest uses, without the small ones that only came along with it."""
        uses = _substantial(self._by_label.get(load, []))
        older = [use for use in uses[:-SIGNATURE_USES] if use.start > uses[-1].start - SIGNATURE_S]
        return older + uses[-SIGNATURE_USES:]

    def signature(self, load: str) -> Signature | None:
        """Return what a load's uses are like, if it has any."""
        if load not in self._signatures and (uses := self.of(load)):
            self._signatures[load] = Signature.of(uses)
        return self._signatures.get(load)

    def name(self, on: Switching, stage: int) -> str | None:
        """Return the load that made a step, which has lasted to this stage."""
        key = stage, on.delta_w >= LARGE_W
        if key not in self._classifiers:
            self._classifiers[key] = SwitchOnClassifier()
            for use in self.uses:
                self._learn(use, key)
        return self._classifiers[key].name(on)

    def prune(self, now: float, loads: Collection[str]) -> None:
        """Forget the oldest uses."""
        seen: Counter[str | int | None] = Counter()
        kept = []
        for use in reversed(self.uses):
            octave = math.floor(math.log2(use.power_w / LARGE_W))
            seen.update((octave, use.load))
            most = MOST_SMALL if octave < 0 else MOST_LARGE
            fits = now - use.start < HISTORY_S and seen[octave] <= most
            if fits or (use.load in loads and seen[use.load] <= KEPT_PER_LOAD):
                kept.append(use)
        self.uses = kept[::-1]
        self.relearn()

    def _index(self, use: Use) -> None:
        if label := use.load:
            self._by_label.setdefault(label, []).append(use)
            self._signatures.pop(label, None)

    def _learn(self, use: Use, key: tuple[int, bool]) -> None:
        stage, large = key
        size = use.on.delta_w / LARGE_W
        if (
            (size > 1 / SIZE_OVERLAP if large else size < SIZE_OVERLAP)
            and use.edges_s[1] >= STAGES_S[stage]
            and (not use.plugged or use.load in self.followed)
        ):
            self._classifiers[key].learn(use.on, use.load and load_of(use.load))


def _substantial(uses: list[Use]) -> list[Use]:
    """Return the uses that have over half of the power at which most of their energy was used.

    A car's sessions take in the fridge's cycles, which would otherwise outnumber them.
    """
    if not uses:
        return []
    power_w, energy_ws = np.transpose([(it.power_w, it.energy_ws) for it in uses])
    main_w = np.quantile(power_w, 0.5, weights=energy_ws, method="inverted_cdf")
    return [it for it in uses if it.power_w > main_w / 2]
