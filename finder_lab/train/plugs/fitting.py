"""Fits both models, and tries them without some appliances or kinds. It needs PyTorch."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from custom_components.appliance_finder.engine.plugs.chances import OTHER
from custom_components.appliance_finder.engine.plugs.shape import VIEW_STEPS
from custom_components.appliance_finder.models import load_models

from ...network import plugs
from .calibration import Case, calibrate, cases
from .folds import folds, kind_folds, without
from .likeness import fit_likeness
from .samples import Lessons, Subject
from .trees import TREES, Model, export, grow

APPLIANCE_FOLDS = 10
KIND_FOLDS = 8


@dataclass(frozen=True, slots=True)
class Trial:
    """The models as trained without some appliances or some kinds, and what they made of those."""

    left_out: set[str]
    trees: Model
    network: Model
    cases: list[Case]


def fit(training: list[Subject], tried: list[Trial]) -> tuple[Model, Model]:
    """Return the forest, with all that is fitted beside it, and the network."""
    trees, network = _learn(training)
    held_out = [case for trial in tried for case in trial.cases]
    return trees | calibrate(held_out) | fit_likeness(training), network


def trials(training: list[Subject], kinds: Mapping[str, str]) -> list[Trial]:
    """Train without each fold of appliances, given their kinds, and then each fold of kinds."""
    found, table = [], load_models().table
    for left_out in (*folds(kinds, APPLIANCE_FOLDS), *kind_folds(training, KIND_FOLDS)):
        models = _learn(without(training, left_out))
        unseen = [it for it in training if it.recorded and left_out & {it.kind, *it.appliances}]
        tried = [case for it in unseen for case in cases(it, *models, table)]
        found.append(Trial(left_out, *models, tried))
    return found


def _learn(training: list[Subject]) -> tuple[Model, Model]:
    lessons = Lessons.of(training)
    windows = np.array([day.window for day in lessons.days])
    network = plugs.fit(windows, lessons.kinds, lessons.weights, splicing=(VIEW_STEPS, OTHER))
    return export(grow(lessons, TREES)), network
