"""The ON/OFF clustering paper's results, from the product's clustering on the real homes."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from custom_components.appliance_finder.engine import DAY_S
from custom_components.appliance_finder.engine.mains.steps.clustering import PAPER, QUICK, Plan
from finder_tools.table import print_table

from ...recordings import house
from ..mains.rules import Found, finds, uses_in

# The paper's rule cannot find anything in a shorter recording.
HOMES = ("gjw", "ideal65", "refit2", "ukdale1", "ukdale3")
RULES = {"paper's": PAPER, "shipped": QUICK}
PUBLISHED = (
    "53 homes",
    "published",
    "45 homes had one",
    "85%",
    "10%",
    "5% with next",
    "",
    "about 40",
    "30 to 150",
)


def main(data: Path) -> None:
    """Print what each rule finds in each home, by plan, and how long it takes."""
    rows = []
    everything: dict[str, list[Found]] = {name: [] for name in RULES}
    for home in HOMES:
        uses = uses_in(house(data, home)["mains"])
        for name, rule in RULES.items():
            found = list(finds(rule, uses))
            everything[name] += found
            rows.append((home, name, *_summary(found)))
    rows += [("all", name, *_summary(found)) for name, found in everything.items()]
    print_table(
        "ON/OFF clustering: finds in the whole mains, by plan, with the median wait for one",
        ("Home", "Rule", "Finds", *(plan.replace("_", " ") for plan in Plan), "Operations", "Days"),
        [*rows, PUBLISHED],
    )


def _summary(found: Sequence[Found]) -> list[object]:
    plans = Counter(find.plan for find in found)
    waits = (
        [len(find.uses) for find in found],
        [(find.at - min(use.start for use in find.uses)) / DAY_S for find in found],
    )
    return [
        len(found),
        *(plans[plan] for plan in Plan),
        *(f"{median(wait):.0f}" if found else "" for wait in waits),
    ]
