"""Keeps appliances and kinds apart, so that nothing is fitted or scored on what it learnt."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from custom_components.appliance_finder.engine.plugs.chances import OTHER
from custom_components.appliance_finder.engine.plugs.features import WORKING_LEVEL

from .samples import SEED, Subject


def folds(kinds: Mapping[str, str], count: int) -> list[set[str]]:
    """Deal appliances into folds, given each one's kind, so that every kind is spread evenly."""
    names = sorted(kinds)
    np.random.default_rng(SEED).shuffle(names)
    names.sort(key=kinds.__getitem__)
    return [set(names[index::count]) for index in range(count)]


def kind_folds(training: list[Subject], count: int) -> list[set[str]]:
    """Deal the recorded kinds into folds by their power, so that each leaves its neighbours in."""
    levels: dict[str, list[float]] = defaultdict(list)
    for each in training:
        if each.recorded and each.kind != OTHER:
            levels[each.kind] += [day.features[WORKING_LEVEL] for day in each.recorded[0]]
    kinds = sorted(levels, key=lambda kind: (np.median(levels[kind]), kind))
    return [set(kinds[index::count]) for index in range(count)]


def without(training: list[Subject], left_out: Collection[str]) -> list[Subject]:
    """Leave out everything that holds one of these appliances or kinds, simulations too."""
    return [
        each
        for each in training
        if not any(name in left_out for name in (*each.appliances, each.kind, *each.parts))
    ]
