"""Keeps appliances apart, so that nothing is fitted or scored on what it was trained on."""

from collections.abc import Collection, Mapping

import numpy as np

from .samples import SEED, Subject


def folds(kinds: Mapping[str, str], count: int) -> list[set[str]]:
    """Deal appliances into folds, given each one's kind, so that every kind is spread evenly."""
    names = sorted(kinds)
    np.random.default_rng(SEED).shuffle(names)
    names.sort(key=kinds.__getitem__)
    return [set(names[index::count]) for index in range(count)]


def without(training: list[Subject], appliances: Collection[str]) -> list[Subject]:
    """Leave out everything that holds one of these appliances."""
    return [each for each in training if not any(name in appliances for name in each.appliances)]
