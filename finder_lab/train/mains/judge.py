"""Trains the model that decides which loads are offered, and as what."""

import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from tqdm import tqdm

from custom_components.appliance_finder.engine.mains.offers import (
    LOG_PEAK,
    MIXED,
    REAL,
    SURE,
    Judge,
)
from custom_components.appliance_finder.models import FOLDER, load_arrays, load_models

from ...network import SEED
from ...network.mains import HELD_OUT_WEIGHTS
from .cases import cases
from .homes import simulated_home

HOMES, MEMBERS, HIDDEN = 1200, 5, 96
# One home in this many is left out, to check the probabilities on.
CHECKED_EVERY = 6
# A kind that is found in fewer homes than this is not worth a name.
LEAST_HOMES = 6
# Above this power, real homes have far fewer loads of no kind than the simulated ones do.
LARGE_W, LARGE_OTHER_WEIGHT = 2400, 0.08
TRAINED_ON = "Simulated homes, some laid over the mains of refit2, ideal65, ukdale3 and gjw."


def train_judge(data: Path, cache: Path, out: Path) -> None:
    """Play the homes with the networks in `out`, and write the judge beside them."""
    models = replace(
        load_models(
            FOLDER, lambda it: load_arrays(out / it.name) if (out / it.name).exists() else {}
        ),
        mains_network=load_arrays(HELD_OUT_WEIGHTS),
    )
    homes = []
    for number in tqdm(range(HOMES), unit="home"):
        if not (path := cache / f"cases_{number}.npz").exists():
            home = simulated_home(np.random.default_rng([SEED, number, 1]), data)
            features, truths = cases(home, models, offers_kinds=number % 10 < 7)
            np.savez(path, features=np.array(features), truths=np.array(truths))
        homes.append(load_arrays(path))
    np.savez_compressed(out / "mains_offers.npz", **fitted(homes, models.table.kinds))


def fitted(homes: list[dict[str, Any]], kinds: Any) -> dict[str, Any]:
    """Return the judge's weights, and print how it does on the homes that it left out."""
    homes = [it for it in homes if len(it["truths"])]
    counts = Counter(kind for it in homes for kind in set(it["truths"].tolist()))
    named = [MIXED, *(it for it in kinds if counts[it] >= LEAST_HOMES)]
    features = np.vstack([it["features"] for it in homes])
    truths = np.concatenate([it["truths"] for it in homes])
    truths = np.where(np.isin(truths, named), truths, "other")
    checked = np.concatenate(
        [[n % CHECKED_EVERY == 0] * len(it["truths"]) for n, it in enumerate(homes)]
    )
    is_rare = (truths == "other") & (features[:, LOG_PEAK] > np.log(LARGE_W))
    counted = np.tile(np.where(is_rare, LARGE_OTHER_WEIGHT, 1)[~checked], 4)
    mean, scale = features.mean(0), features.std(0) + 1e-3
    x, members = ((features - mean) / scale).clip(-5, 5), []
    rng = np.random.default_rng(SEED)
    for seed in range(MEMBERS):
        # Real appliances are less regular than simulated ones, and a home's cases are much alike.
        noisy = np.vstack([x[~checked] + rng.normal(0, 0.5, x[~checked].shape) for _ in range(4)])
        member = MLPClassifier(
            (HIDDEN,),
            alpha=0.02,
            learning_rate_init=0.003,
            max_iter=8,
            batch_size=400,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            members.append(member.fit(noisy, np.tile(truths[~checked], 4), counted))
    weights = {"kinds": members[0].classes_, "mean": mean, "scale": scale}
    for layer, name in enumerate(("hidden", "output")):
        weights[name] = np.array([it.coefs_[layer] for it in members], np.float32)
        weights[f"{name}_bias"] = np.array([[it.intercepts_[layer]] for it in members], np.float32)
    _print_check(weights["kinds"], Judge(weights).read(features[checked]), truths[checked])
    return weights | {"trained_on": np.array(TRAINED_ON)}


def _print_check(kinds: Any, chances: Any, truths: Any) -> None:
    offered, real = chances[:, kinds == MIXED][:, 0] <= 1 - REAL, truths != MIXED
    print(f"Offered: {real[offered].mean():.0%} real, and {offered[real].mean():.0%} of the real")
    named = np.where(np.isin(kinds, (MIXED, "other")), 0, chances)
    right = kinds[named.argmax(1)] == truths
    for low, high in ((0.3, 0.5), (0.5, 0.7), (0.7, SURE), (SURE, 1)):
        said = (named.max(1) > low) & (named.max(1) <= high)
        print(f"A kind at {low:.0%} to {high:.0%}: {right[said].mean():.0%} of {said.sum()} right")
