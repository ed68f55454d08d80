"""The settled uses of the last month: what loads are known by, settled and live."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from .accounts import HISTORY_S
from .steps import Switching
from .switch_on import SwitchOnClassifier
from .uses import Signature, Use

# Smaller uses are mostly lamps and fridges. They are many, so fewer days of them are kept.
LARGE_W = 200.0
MOST_LARGE = 600
MOST_SMALL = 200
# A load's latest uses are kept however old they are, so that it is known again next winter.
KEPT_PER_LOAD = 12
# Its signature comes from this many, so that it follows a drift.
SIGNATURE_USES = 24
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
    _classifiers: list[SwitchOnClassifier] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.relearn()

    def add(self, use: Use) -> None:
        """Keep a use, and learn from it."""
        self.uses.append(use)
        self._index(use)
        if self._classifiers:
            self._learn(use)

    def relearn(self) -> None:
        """Start again from the uses, after their labels have changed."""
        self._by_label, self._signatures, self._classifiers = {}, {}, []
        for use in self.uses:
            self._index(use)

    def of(self, load: str) -> list[Use]:
        """Return a load's latest uses."""
        return self._by_label.get(load, [])[-SIGNATURE_USES:]

    def signature(self, load: str) -> Signature | None:
        """Return what a load's uses are like, if it has any."""
        if load not in self._signatures and (uses := self.of(load)):
            self._signatures[load] = Signature.of(uses)
        return self._signatures.get(load)

    def name(self, on: Switching, stage: int) -> str | None:
        """Return the load that made a step, which has lasted to this stage."""
        if not self._classifiers:
            self._classifiers = [SwitchOnClassifier() for _ in STAGES_S]
            for use in self.uses:
                self._learn(use)
        return self._classifiers[stage].name(on)

    def prune(self, now: float, loads: Collection[str]) -> None:
        """Forget the oldest uses."""
        seen: Counter[str | bool | None] = Counter()
        kept = []
        for use in reversed(self.uses):
            large = use.power_w >= LARGE_W
            seen.update((large, use.label))
            fits = now - use.start < HISTORY_S and seen[large] <= (
                MOST_LARGE if large else MOST_SMALL
            )
            if fits or (use.label in loads and seen[use.label] <= KEPT_PER_LOAD):
                kept.append(use)
        self.uses = kept[::-1]
        self.relearn()

    def _index(self, use: Use) -> None:
        if label := use.label:
            self._by_label.setdefault(label, []).append(use)
            self._signatures.pop(label, None)

    def _learn(self, use: Use) -> None:
        if use.plugged and use.load not in self.followed:
            return
        for stage_s, classifier in zip(STAGES_S, self._classifiers, strict=True):
            if use.edges_s[1] >= stage_s:
                classifier.learn(use.on, use.label)
