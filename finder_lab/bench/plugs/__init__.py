"""Trains the plug models ten times, each without a tenth of the appliances, and scores them."""

from dataclasses import replace
from pathlib import Path

from custom_components.appliance_finder.models import load_models

from ...train.plugs.fitting import fit
from ...train.plugs.folds import folds, without
from ...train.plugs.samples import subjects
from ..weeks import Fold, weeks
from . import changes, naming

FOLDS = 10


def main(data: Path) -> None:
    """Print the scores."""
    every, training, shipped = weeks(data), subjects(data), load_models()
    fitted: list[Fold] = []
    for fold in folds({week.appliance: week.kind for week in every}, FOLDS):
        trees, network = fit(without(training, fold))
        fitted.append((fold, replace(shipped, plug_forest=trees, plug_network=network)))
    naming.report(every, fitted)
    changes.report(data, training, fitted)
