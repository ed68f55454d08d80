"""Decides which loads are offered, and as what, with a model that was trained on whole homes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kinds import KindTable
from ..reports import UNKNOWN, Candidate, Verdict
from ..units import DAY_S, WS_PER_KWH, Floats
from .network.inputs import KINDS
from .sightings import Column, conviction, phase_shares, usual_level_w
from .slow.inputs import KINDS as SLOW_KINDS
from .slow.network import Memory
from .steps.uses import Use

# The model's answer for a load that is no one appliance.
MIXED = "mixed"
# How likely a load must be to be one appliance, and its kind to be shown.
REAL, SURE = 0.75, 0.9
# A card is worth showing for this much a day, or for less if it has a name.
LEAST_DAILY_KWH, LEAST_NAMED_DAILY_KWH = 0.08, 0.03
# A load must have been seen over this long, and one with no name for twice that, as it may yet get
# one. Only a car is plain from its first use.
PATIENCE_S = DAY_S
# A starting motor overshoots by this share of its power. A meter catches that only now and then.
SURGE = 0.25
# Which of the features is the mean logarithm of the peak power.
LOG_PEAK = 26


@dataclass(frozen=True, slots=True)
class Case:
    """All that a load is judged on."""

    # Which of the networks' kinds it stands for, or None for a cluster.
    kind: str | None
    sightings: Floats
    uses: Sequence[Use]
    # For how long the mains has been seen since the first of the sightings could have been made.
    days: float
    utc_offset_s: float
    meter_interval_s: float
    memory: Memory

    @property
    def daily_kwh(self) -> float:
        """Return what it uses in a day."""
        return float(self.sightings[:, Column.ENERGY_KWH].sum()) / max(self.days, 1)

    def features(self) -> Floats:
        """Return what the model reads."""
        rows, memory, kinds = self.sightings, self.memory, (*KINDS, *SLOW_KINDS, None)
        start, length_s, kwh, level_w, peak_w, confidence, movement, crowd_w, outdoors_c, plugs = (
            rows[:, : Column.PHASE_1].T
        )
        weights, sure = kwh / kwh.sum(), conviction(rows)

        def moments(values: Floats) -> tuple[float, float]:
            mean = float(weights @ values)
            return mean, math.sqrt(weights @ (values - mean) ** 2)

        angle = math.tau * (start + length_s / 2 + self.utc_offset_s) / DAY_S
        gaps_s = np.diff(start) if len(rows) > 1 else np.array([DAY_S])
        shares, measured = phase_shares(rows), np.isfinite(outdoors_c)
        found = [
            *(self.kind == kind for kind in kinds),
            *np.log([len(rows), self.days, self.daily_kwh + 1e-3, sure.sum() + 0.1]),
            *np.log([len(set((start // DAY_S).tolist())), (sure @ kwh) + 0.01]),
            math.log(self.meter_interval_s + 3),
            *moments(confidence),
            confidence.max(),
            *(usual_level_w(rows, spread)[1] for spread in (0.03, 0.12)),
            *moments(np.log(level_w + 20)),
            *moments(np.log(peak_w + 20)),
            *moments(np.log(length_s)),
            *moments(np.log(kwh)),
            moments(np.log(movement + 1))[0],
            moments(np.log(crowd_w + 30))[0],
            moments(np.minimum(np.abs(plugs), 3))[0],
            *(weights @ wave(turns * angle) for turns in (1, 2) for wave in (np.sin, np.cos)),
            np.log(gaps_s).mean(),
            np.log(gaps_s).std(),
            shares is not None,
            shares.min() * len(shares) if shares is not None else 0,
            measured.any(),
            np.tanh((outdoors_c[measured].mean() - 17) / 6) if measured.any() else 0,
            memory.chances.get(self.kind or "", 0.5),
            memory.cooling_w / (memory.pump_w + 1) if self.kind == "heat_pump" else 0.5,
            *self._of_uses(float(start[0]), float(kwh.sum())),
        ]
        return np.array(found, np.float64)

    def _of_uses(self, since: float, kwh: float) -> list[float]:
        """Return what the steps show, which is finer than the bins."""
        uses = [it for it in self.uses if it.clear and it.start >= since - 60]
        if not uses:
            return [0.0] * 9
        power_w, on_s, pulses, sag, surge = np.transpose(
            [(it.power_w, it.on_s, it.pulses, it.sag, it.on.surge_w / it.power_w) for it in uses]
        )
        off_usual = np.abs(np.log(power_w / np.median(power_w)))
        return [
            math.log1p(len(uses)),
            min(float(power_w @ on_s) / WS_PER_KWH / kwh, 1.5),
            math.log(np.median(power_w) / 500),
            math.log(np.median(off_usual) + 0.003) + 3,
            math.log(np.median(on_s / pulses) / 200),
            float(np.log(on_s).std()),
            float(np.log(pulses).mean()),
            math.tanh(15 * np.median(sag)),
            float(np.mean(surge > SURGE)),
        ]


class Judge:
    """A few small networks, whose answers are averaged."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        """Take the weights."""
        self._weights = weights

    def chances(self, case: Case) -> dict[str, float]:
        """Return the chance that a load is each kind, something else, or MIXED."""
        return dict(
            zip(self._weights["kinds"].tolist(), self.read(case.features()).tolist(), strict=True)
        )

    def read(self, features: Floats) -> Floats:
        """Return the chances for one row of features, or for several."""
        weights = self._weights
        x = ((features - weights["mean"]) / weights["scale"]).clip(-5, 5)[..., None, None, :]
        hidden = np.maximum(x @ weights["hidden"] + weights["hidden_bias"], 0)
        logits = (hidden @ weights["output"] + weights["output_bias"])[..., 0, :]
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        chances: Floats = (odds / odds.sum(-1, keepdims=True)).mean(-2)
        return chances


def verdict(
    case: Case, chances: Mapping[str, float], odds: Mapping[str, float], table: KindTable
) -> Verdict:
    """Return what a load seems to be. `odds` is what else is known for or against a kind."""
    weights = {kind: chance * odds.get(kind, 1.0) for kind, chance in chances.items()}
    total = sum(weights.values())
    named = {it: weights[it] / total for it in weights if it not in (MIXED, "other")}
    ranked = [Candidate(it, named[it]) for it in sorted(named, key=lambda it: -named[it])[:3]]
    best = ranked[0]
    neither = 1 - best.probability - ranked[1].probability
    if neither > best.probability:
        ranked = [Candidate(UNKNOWN, neither), *ranked[:2]]
    family = table.kinds[best.kind].family
    of_family = sum(chance for it, chance in named.items() if table.kinds[it].family == family)
    sure = best.probability >= SURE
    has_name = sure or (ranked[0] is best and best.kind == case.kind)
    worth = case.daily_kwh >= (LEAST_NAMED_DAILY_KWH if has_name else LEAST_DAILY_KWH)
    # A small kind that turns out to be something else is left to clustering.
    real = named.get(case.kind, 0.0) if case.kind in KINDS else 1 - weights[MIXED] / total
    seen_s = float(np.ptp(case.sightings[:, Column.START]))
    patient = seen_s >= PATIENCE_S * (best.kind != "ev_charger" if sure else 2)
    # A fridge's defrost heater is a part of it, and no second fridge.
    usual_w, level_w = table.kinds["fridge"].block_w, np.median(case.sightings[:, Column.LEVEL_W])
    defrosts = best.kind == "fridge" != case.kind and usual_w and level_w > usual_w[1]
    ready = real >= REAL and worth and patient and not defrosts
    return Verdict(
        tuple(ranked), sure, family if not sure and of_family >= SURE else None, bool(ready)
    )
