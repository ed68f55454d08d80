"""Scores the energy that is named in real homes."""

from pathlib import Path
from statistics import mean

from custom_components.appliance_finder.engine import Models
from finder_tools.replay import Replayed
from finder_tools.table import print_table

from ...network import HELD_OUT_HOME
from ...recordings import house, read_index
from .real import SCORED_KINDS, UNSEEN_HOMES, kind_f1, models_for, replay_home

HELD_OUT_KINDS = ("kettle", "dishwasher", "washing_machine")


def print_energy(data: Path, models: Models) -> None:
    """Print the energy F1 of each kind, and the share of each home that gets a name."""
    scores: dict[str, dict[str, float]] = {}
    named = []
    for row in read_index(data / "houses" / "index.csv"):
        name = Path(row["file"]).stem
        channels = house(data, name)
        replayed = replay_home(channels, models_for(name, models))
        named.append(_named_row(name, replayed))
        scores[name] = {k: kind_f1(replayed, channels, k) for k in SCORED_KINDS if k in channels}
    print_table(
        f"Energy F1, told nothing ({HELD_OUT_HOME} by the network that was trained without it)",
        ("Home", *SCORED_KINDS),
        [
            (name, *(f"{scores[name][k]:.2f}" if k in scores[name] else "" for k in SCORED_KINDS))
            for name in (*UNSEEN_HOMES, HELD_OUT_HOME)
        ],
    )
    unseen = mean(score for name in UNSEEN_HOMES for score in scores[name].values())
    held_out = mean(scores[HELD_OUT_HOME][kind] for kind in HELD_OUT_KINDS)
    print_table(
        "Mean energy F1",
        ("Score", "Ours", "Baselines (quoted, not run here)", "Target"),
        [
            ("Unseen homes", f"{unseen:.3f}", "Hart85 0.28, trial network 0.47", "0.62"),
            (f"{HELD_OUT_HOME}: {', '.join(HELD_OUT_KINDS)}", f"{held_out:.3f}", "none", "0.75"),
        ],
    )
    print_table(
        "Share of each home's energy that gets a name (the clustering paper reports 87%)",
        ("Home", "kWh", "Appliances", "With always on", "Found (kWh)"),
        named,
    )


def _named_row(name: str, replayed: Replayed) -> tuple[str, ...]:
    found = sorted(replayed.appliances, key=lambda appliance: -appliance.energy_kwh)
    named_kwh = sum(appliance.energy_kwh for appliance in found)
    return (
        name,
        f"{replayed.total_kwh:.0f}",
        f"{named_kwh / replayed.total_kwh:.0%}",
        f"{(named_kwh + replayed.always_on_kwh) / replayed.total_kwh:.0%}",
        ", ".join(f"{appliance.kind} {appliance.energy_kwh:.0f}" for appliance in found),
    )
