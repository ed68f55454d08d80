"""Trains the plug models without some appliances or some kinds, and scores them on those."""

from dataclasses import replace
from pathlib import Path

from custom_components.appliance_finder.engine import Models
from custom_components.appliance_finder.models import load_models

from ...train.plugs.calibration import calibrate
from ...train.plugs.fitting import APPLIANCE_FOLDS, Trial, trials
from ...train.plugs.folds import without
from ...train.plugs.likeness import fit_likeness
from ...train.plugs.samples import Subject, appliance_kinds, subjects
from ..weeks import Fold, weeks
from . import changes, naming


def main(data: Path) -> None:
    """Print the scores."""
    training = subjects(data)
    fitted = held_out(training, trials(training, appliance_kinds(data)), load_models())
    naming.report(data, weeks(data), fitted[:APPLIANCE_FOLDS], fitted[APPLIANCE_FOLDS:])
    changes.report(data, training, fitted[:APPLIANCE_FOLDS])


def held_out(training: list[Subject], tried: list[Trial], shipped: Models) -> list[Fold]:
    """Complete each trial's models, with nothing fitted on what it left out."""
    every = [case for trial in tried for case in trial.cases]
    fitted = []
    for trial in tried:
        others = [case for case in every if not trial.left_out & {case.appliance, case.kind}]
        trees = trial.trees | calibrate(others) | fit_likeness(without(training, trial.left_out))
        models = replace(shipped, plug_forest=trees, plug_network=trial.network)
        fitted.append((trial.left_out, models))
    return fitted
