"""Fits both models, and calibrates them together on inner folds. It needs PyTorch."""

import numpy as np

from ...network import plugs
from .calibration import Case, calibrate, cases
from .folds import folds, without
from .likeness import fit_likeness
from .samples import Lessons, Subject
from .trees import TREES, Model, export, grow

INNER_FOLDS = 3
INNER_TREES = 25


def fit(training: list[Subject]) -> tuple[Model, Model]:
    """Return the forest, with all that is fitted on inner folds, and the network."""
    trees, network = _learn(training, TREES)
    return trees | calibrate(_inner_cases(training)) | fit_likeness(training), network


def _learn(training: list[Subject], trees: int) -> tuple[Model, Model]:
    lessons = Lessons.of(training)
    windows = np.array([day.window for day in lessons.days])
    return export(grow(lessons, trees)), plugs.fit(windows, lessons.kinds, lessons.weights)


def _inner_cases(training: list[Subject]) -> list[Case]:
    real = {each.appliances[0]: each for each in training if each.recorded}
    found: list[Case] = []
    for held_out in folds({name: each.kind for name, each in real.items()}, INNER_FOLDS):
        models = _learn(without(training, held_out), INNER_TREES)
        found += [case for name in sorted(held_out) for case in cases(real[name], *models)]
    return found
