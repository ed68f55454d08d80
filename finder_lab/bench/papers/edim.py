"""Reproduces EDIM's Tables 2 to 4 on tracebase's whole days, with the engine's own features."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import (
    BaggingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, Floats
from custom_components.appliance_finder.engine.plugs import edim
from custom_components.appliance_finder.engine.plugs.chances import pooled_scores
from custom_components.appliance_finder.engine.plugs.signal import Signal
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ...network import plugs as network
from ...recordings import plug_recordings
from ...train.plugs.samples import Sample, features, outlined_day
from ...train.plugs.trees import TREES, export, new_forest

type Labels = NDArray[np.str_]
type Split = list[tuple[NDArray[np.intp], NDArray[np.intp]]]

FOLDS = 5
PERIODS = 4
WHOLE_DAY_S = 23 * HOUR_S
# There are far fewer days here than the shipped network learns from.
NETWORK_EPOCHS = 60


def paper_forest() -> RandomForestClassifier:
    """Return the paper's best classifier."""
    return RandomForestClassifier(100, random_state=0)


# Each with its accuracy in Table 2. Like LogitBoost, gradient boosting adds trees on the log loss.
CLASSIFIERS: dict[str, tuple[Callable[[], Any], float]] = {
    "Random forest": (paper_forest, 96.51),
    "Gradient boosting, for LogitBoost": (
        lambda: HistGradientBoostingClassifier(
            max_iter=30, max_depth=3, min_samples_leaf=5, l2_regularization=1, random_state=0
        ),
        94.99,
    ),
    "Bagging": (lambda: BaggingClassifier(n_estimators=30, random_state=0), 93.02),
    "Decision tree": (lambda: DecisionTreeClassifier(random_state=0), 91.10),
    "Naive Bayes": (lambda: GaussianNB(var_smoothing=1e-4), 90.26),
    "Support vector machine": (lambda: make_pipeline(StandardScaler(), SVC(C=100)), 90.11),
}
# Table 3's recall, by tracebase's name for the class.
PAPER_RECALL = {
    **dict.fromkeys(
        (
            *("Alarmclock", "Amplifier", "BeanToCupCoffeemaker", "Coffeemaker", "Dishwasher"),
            *("PC-Desktop", "LaundryDryer", "Freezer", "MicrowaveOven", "Monitor-TFT", "Printer"),
            *("Refrigerator", "Router", "Cookingstove", "Toaster", "TV-CRT", "TV-LCD"),
            *("USBHarddrive", "VacuumCleaner", "Washingmachine"),
        ),
        1.0,
    ),
    "DvdPlayer": 0.99,
    "EthernetSwitch": 0.95,
    "Iron": 0.8,
    "Lamp": 0.88,
    "PC-Laptop": 0.96,
    "Multimediacenter": 0.99,
    "Monitor-CRT": 0.92,
    "Playstation3": 0.87,
    "Projector": 0.97,
    "DigitalTvReceiver": 0.96,
    "WaterKettle": 0.57,
    "XmasLights": 0.99,
}
# Table 4, for the features that one plug's recording can give.
PAPER_IMPORTANCE = {
    "average_peak_w": 14.8,
    "average_active_power_w": 14.6,
    "max_power_w": 11.3,
    "average_active_time_s": 10.1,
    "lowest_active_power_w": 10.1,
    "active_duration_s": 7.6,
    "average_power_w": 4.9,
    "longest_use_s": 4.6,
    "standby": 2.1,
    "active_times": 2.0,
    "power_deviation_ws": 1.8,
    "daily_power_ws": 0.2,
    "energy_consumption_ws": 0.0,
}


def paper_features(day: Trace, start: float) -> Floats:
    """Return a day's single-plug EDIM features, from every reading, at the paper's 5 W."""
    signal = Signal.of(day.times, day.values, start + DAY_S)
    periods_ws = edim.energy_consumption_ws(signal, start + np.linspace(0, DAY_S, PERIODS + 1))
    logs: Floats = np.log1p([*astuple(edim.device_features(signal)), *periods_ws])
    return logs


def main(data: Path) -> None:
    """Print the three tables."""
    rows, ours, *names = zip(*_days(data), strict=True)
    papers, labels, appliances = map(np.array, (rows, *names))
    splits = [
        list(KFold(FOLDS, shuffle=True, random_state=0).split(labels)),
        list(GroupKFold(FOLDS, shuffle=True, random_state=0).split(labels, groups=appliances)),
    ]
    owners = Counter(label for label, _ in set(zip(labels, appliances, strict=True)))
    shared = np.array([owners[label] > 1 for label in labels])

    def guess(classifier: Any, rows: Floats) -> list[Labels]:
        return [cross_val_predict(classifier, rows, labels, cv=split) for split in splits]

    def accuracies(shuffled: Labels, apart: Labels) -> list[str]:
        parts = (shuffled == labels, apart == labels, (apart == labels)[shared])
        return [f"{right.mean():.1%}" for right in parts]

    guesses = {name: guess(make(), papers) for name, (make, _) in CLASSIFIERS.items()}
    print_table(
        f"EDIM Table 2: {len(labels)} days, "
        f"{len(set(appliances))} appliances, {len(owners)} classes",
        [
            "Classifier",
            "Paper",
            "Days shuffled",
            "Appliances apart",
            "Apart, classes with 2 or more",
        ],
        [
            *(
                [name, f"{CLASSIFIERS[name][1]}%", *accuracies(*each)]
                for name, each in guesses.items()
            ),
            [
                "Our forest and network",
                "",
                *accuracies(*(_ours(ours, labels, it) for it in splits)),
            ],
        ],
    )
    print_table(
        "EDIM Table 3: the random forest's precision / recall",
        ["Class", "Appliances", "Paper's recall", "Days shuffled", "Appliances apart"],
        [
            [
                label,
                owners[label],
                PAPER_RECALL.get(label, ""),
                *(
                    _precision_recall(each == label, labels == label)
                    for each in guesses["Random forest"]
                ),
            ]
            for label in sorted(owners)
        ],
    )
    shares = paper_forest().fit(papers, labels).feature_importances_
    columns = [item.name for item in fields(edim.DeviceFeatures)]
    importance = dict(
        zip(columns, shares, strict=False), energy_consumption_ws=shares[-PERIODS:].sum()
    )
    print_table(
        "EDIM Table 4: importance",
        ["Feature", "Paper", "Here"],
        [
            [name, f"{paper}%", f"{importance[name]:.1%}"]
            for name, paper in PAPER_IMPORTANCE.items()
        ],
    )


def _ours(days: Sequence[Sample | None], labels: Labels, split: Split) -> Labels:
    """Train our two models on each fold's recorded days alone, and name each other day."""
    # A day on which the plug drew nothing is not named, and so counts as wrong.
    named = np.full_like(labels, "")
    for training, testing in split:
        learnt = [day for index in training if (day := days[index])]
        kinds = [str(labels[index]) for index in training if days[index]]
        trees = export(new_forest(TREES).fit(features(learnt), kinds))
        windows = np.array([day.window for day in learnt])
        layers = network.fit(windows, kinds, np.ones(len(kinds)), NETWORK_EPOCHS)
        for index in testing:
            if day := days[index]:
                scores = pooled_scores(trees, [day.heard_by(layers)]).mean(axis=0)
                named[index] = trees["kinds"][scores.argmax()]
    return named


def _days(data: Path) -> Iterable[tuple[Floats, Sample | None, str, str]]:
    for recording in plug_recordings(data):
        if recording.source != "tracebase/complete":
            continue
        trace = recording.trace()
        for start in np.unique(trace.times // DAY_S) * DAY_S:
            cut = trace.between(start, start + DAY_S)
            if Signal.of(cut.times, cut.values, start + DAY_S).seen_s >= WHOLE_DAY_S:
                ours = outlined_day(cut, start, start + DAY_S)
                yield paper_features(cut, start), ours, recording.source_label, recording.appliance


def _precision_recall(guessed: NDArray[np.bool_], actual: NDArray[np.bool_]) -> str:
    hits = (guessed & actual).sum()
    return f"{hits / max(guessed.sum(), 1):.2f} / {hits / actual.sum():.2f}"
