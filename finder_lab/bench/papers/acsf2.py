"""Scores unseen appliances of ACS-F2 from one hour each, with and without reactive power."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pyarrow import parquet
from sklearn.model_selection import cross_val_predict

from custom_components.appliance_finder.engine import (
    HOUR_S,
    Engine,
    Floats,
    Home,
    Models,
    Role,
    Sensor,
    Verdict,
)
from custom_components.appliance_finder.engine.plugs.features import feature_names
from custom_components.appliance_finder.engine.plugs.signal import quantiles
from custom_components.appliance_finder.models import load_models
from finder_tools.replay import merge
from finder_tools.table import print_table
from finder_tools.trace import Trace

from ...train.plugs.folds import folds
from ...train.plugs.samples import outlined_day
from ...train.plugs.trees import TREES, new_forest
from ..weeks import HOUSEHOLD, START

FOLDS = 10
# The recordings have no time of day.
BEGINS = START + 10 * HOUR_S
# Its names for our kinds, where they differ. We have no fan or shaver.
OUR_KINDS = {
    "lamp_cfl": "lamp",
    "lamp_incandescent": "lamp",
    "phone_charger": "charger",
    "computer_station": "desktop",
}


@dataclass(frozen=True, slots=True, eq=False)
class Hour:
    """One recording."""

    appliance: str
    label: str
    power: Trace
    reactive: Trace

    @property
    def kind(self) -> str:
        """Return our name for its kind."""
        return OUR_KINDS.get(self.label, self.label)


def main(data: Path) -> None:
    """Print the accuracy of our method trained on ACS-F2, and of the shipped model."""
    every = list(hours(data))
    kinds = np.array([hour.label for hour in every])
    splits = [
        (np.flatnonzero(~held), np.flatnonzero(held))
        for fold in folds({hour.appliance: hour.label for hour in every}, FOLDS)
        for held in [np.array([hour.appliance in fold for hour in every])]
    ]
    active = np.array([_active_features(hour) for hour in every])
    both = np.hstack([active, [_reactive_features(hour) for hour in every]])
    trained = [
        np.mean(cross_val_predict(new_forest(TREES), rows, kinds, cv=splits) == kinds)
        for rows in (active, both)
    ]
    table = [
        ["Our features and forest, trained on the other folds", len(every), *_percent(trained)]
    ]
    models = load_models()
    ours = [hour for hour in every if hour.kind in models.table.kinds]
    right = np.array(
        [
            [
                verdict(hour, models, reactive=given).candidates[0].kind == hour.kind
                for given in (False, True)
            ]
            for hour in ours
        ]
    )
    household = right[[hour.kind in HOUSEHOLD for hour in ours]]
    table.append(["Shipped model, kinds that it has", len(right), *_percent(right.mean(axis=0))])
    table.append(
        ["Shipped model, household kinds", len(household), *_percent(household.mean(axis=0))]
    )
    print_table(
        "ACS-F2: unseen appliances, from one hour",
        ["Model", "Recordings", "Active power", "With reactive power"],
        table,
    )


def _percent(shares: Iterable[float]) -> list[str]:
    return [f"{share:.1%}" for share in shares]


def hours(data: Path) -> Iterator[Hour]:
    """Yield every recording."""
    table = parquet.read_table(data / "acsf2.parquet")
    columns = {name: table[name].to_numpy() for name in table.column_names}
    for appliance, recording in sorted(
        set(zip(columns["appliance"], columns["recording"], strict=True))
    ):
        rows = (columns["appliance"] == appliance) & (columns["recording"] == recording)
        times = BEGINS + columns["second"][rows].astype(np.float64)
        power, reactive = (
            Trace(times, columns[name][rows].astype(np.float64)) for name in ("power", "reactive")
        )
        yield Hour(appliance, columns["kind"][rows][0], power, reactive)


def _active_features(hour: Hour) -> Floats:
    day = outlined_day(hour.power, START, hour.power.times[-1])
    return day.features.astype(np.float64) if day else np.zeros(len(feature_names()))


def _reactive_features(hour: Hour) -> Floats:
    """Return the spread of signed reactive power and of the phase, by time and by energy."""
    power_w, reactive_var = hour.power.values.clip(0.01), hour.reactive.values
    return np.concatenate(
        [
            quantiles(values, (0.05, 0.25, 0.5, 0.75, 0.95), weights)
            for values in (np.arcsinh(reactive_var), np.arctan2(reactive_var, power_w))
            for weights in (None, power_w)
        ]
    )


def verdict(hour: Hour, models: Models, *, reactive: bool = False) -> Verdict:
    """Return what the engine makes of a recording."""
    home = Home((Sensor("plug", Role.PLUG), Sensor("var", Role.REACTIVE, parent="plug")))
    engine = Engine(home, models)
    engine.feed(merge({"plug": hour.power} | ({"var": hour.reactive} if reactive else {})))
    engine.conclude()
    return engine.verdict("plug")
