"""Scores the energy that is named in real homes, alone and under added large loads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, MINUTE_S, Models
from finder_tools.table import print_table

from .alone import networks_alone
from .overlaid import ADDED, OVERLAID, OVERLAID_DAYS, overlaid, with_solar_car
from .real import (
    EVERY_CIRCUIT,
    LABELLED,
    SCORED_KINDS,
    TEXAS,
    UNSEEN_HOMES,
    WITH_PHASES,
    Channels,
    Played,
    first_days,
    kwh,
    models_for,
    replay_home,
)

# The homes with six weeks or more.
LONG = ("ukdale1", "ukdale1_60s", "umass", "pecan28", "pecan29", "pecan74", "pecan113")
SHORT_DAYS = 10
# The scores of the first release, taken with this code, and the targets.
KNOWN = {
    "Energy F1 of the five kinds": ("0.57", "0.70"),
    "Texas fridges": ("0.66", "0.74"),
    "Whole-home F1": ("0.43", "0.62"),
    "Other, median": ("0.51", "0.28"),
    "Added loads, one sensor": ("0.32", "0.85"),
    "Added loads, three phases": ("0.33", "0.85"),
    "Own appliances beside them, one sensor": ("0.41", "within 0.05 of the next"),
    "Own appliances beside them, three phases": ("0.30", "within 0.05 of the next"),
    "Own appliances without them": ("", ""),
    f"Share of {WITH_PHASES} with a card": ("0.07", "0.35"),
}

# Plays a home, given its name and its channels.
type Player = Callable[[str, Channels], Played]


@dataclass(frozen=True, slots=True)
class Results:
    """Every home, as one method played it."""

    real: dict[str, Played]
    # The homes that are overlaid: by one sensor, by three phases, and with nothing added.
    summed: dict[str, Played]
    phased: dict[str, Played]
    plain: dict[str, Played]

    @classmethod
    def of(cls, data: Path, play: Player) -> Results:
        """Play the homes."""
        real = {name: play(name, first_days(data, name)) for name in UNSEEN_HOMES}
        results = cls(real, {}, {}, {})
        for seed, (name, volts) in enumerate(OVERLAID.items()):
            channels = first_days(data, name, OVERLAID_DAYS)
            results.summed[name] = play(name, overlaid(channels, volts, seed, phases=False))
            results.phased[name] = play(name, overlaid(channels, volts, seed, phases=True))
            is_whole = real[name].minutes * MINUTE_S < OVERLAID_DAYS * DAY_S
            results.plain[name] = real[name] if is_whole else play(name, channels)
        return results

    def scores(self) -> Iterator[float]:
        """Yield the scores in the order of KNOWN."""
        real = self.real
        yield _own_f1({name: real[name] for name in LABELLED})
        yield mean(real[name].f1("fridge") for name in TEXAS)
        yield mean(real[name].whole_home_f1() for name in EVERY_CIRCUIT)
        yield median(home.other_kwh / home.total_kwh for home in real.values())
        for homes in (self.summed, self.phased):
            yield mean(home.f1(kind) for home in homes.values() for kind in ADDED)
        yield from map(_own_f1, (self.summed, self.phased, self.plain))
        yield sum(kwh(it.power_w) for it in real[WITH_PHASES].found) / real[WITH_PHASES].total_kwh


def print_energy(data: Path, models: Models) -> None:
    """Print the scores of the real homes."""

    def play(name: str, channels: Channels) -> Played:
        return Played.of(channels, replay_home(channels, models_for(name, models)))

    ours = Results.of(data, play)
    alone = Results.of(data, lambda name, it: networks_alone(it, models_for(name, models)))
    print_table(
        "Homes that no model was trained on, told nothing",
        ("Score", "Ours", "Networks alone", "First release (quoted)", "Target"),
        [
            (name, *("" if np.isnan(it) else f"{it:.3f}" for it in found), *KNOWN[name])
            for name, *found in zip(KNOWN, ours.scores(), alone.scores(), strict=True)
        ],
    )
    _print_kinds("Energy F1", {name: ours.real[name] for name in LABELLED}, SCORED_KINDS)
    for title, homes in (("one sensor", ours.summed), ("three phases", ours.phased)):
        _print_kinds(f"Energy F1 under added loads, {title}", homes, (*ADDED, *SCORED_KINDS))
    print_table(
        "Energy F1 of an added car that follows the sun",
        ("Solar reports every", *OVERLAID, "Mean"),
        [_solar_car_row(data, play, every_s) for every_s in (10, 300)],
    )
    print_table(
        "What gets a card (? marks one that shows no name)",
        ("Home", "kWh", "Other", "Found (kWh)"),
        [_cards_row(name, home) for name, home in ours.real.items()],
    )
    judged = [right for name in LABELLED for right in _named_rightly(ours.real[name])]
    shares = [_share_from_ten_days(ours.real[name], partial(play, name)) for name in LONG]
    print_table(
        "Names",
        ("Score", "Ours", "Target"),
        [
            ("Named cards that are right", f"{mean(judged):.0%} of {len(judged)}", "90%"),
            ("Energy on cards from ten days, against all days", f"{median(shares):.0%}", "80%"),
        ],
    )


def _own_f1(homes: Mapping[str, Played]) -> float:
    return mean(score for home in homes.values() for score in home.scores().values())


def _print_kinds(title: str, homes: Mapping[str, Played], kinds: tuple[str, ...]) -> None:
    rows = []
    for name, home in homes.items():
        scores = home.scores() | {kind: home.f1(kind) for kind in ADDED if kind in home.channels}
        rows.append((name, *(f"{scores[it]:.2f}" if it in scores else "" for it in kinds)))
    print_table(title, ("Home", *kinds), rows)


def _solar_car_row(data: Path, play: Player, every_s: int) -> tuple[str, ...]:
    homes = {name: first_days(data, name, OVERLAID_DAYS) for name in OVERLAID}
    scores = [
        play(name, with_solar_car(channels, seed, every_s)).f1("ev_charger")
        for seed, (name, channels) in enumerate(homes.items())
    ]
    return f"{every_s} s", *(f"{it:.2f}" for it in (*scores, mean(scores)))


def _cards_row(name: str, home: Played) -> tuple[str, ...]:
    found = sorted(home.found, key=lambda it: -kwh(it.power_w))
    cards = (f"{it.kind}{'' if it.named else '?'} {kwh(it.power_w):.0f}" for it in found)
    return name, f"{home.total_kwh:.0f}", f"{home.other_kwh / home.total_kwh:.0%}", ", ".join(cards)


def _named_rightly(home: Played) -> Iterator[bool]:
    """Yield, for each named card of a kind with a channel, whether most of it is that channel's."""
    for it in home.found:
        if it.named and it.kind in home.channels:
            truth_w = home.channels[it.kind].means(home.start, MINUTE_S, home.minutes)
            yield bool(np.minimum(it.power_w, truth_w).sum() > it.power_w.sum() / 2)


def _share_from_ten_days(whole: Played, play: Callable[[Channels], Played]) -> float:
    """Return the last ten days' energy on cards if they are all there is, over the same in all."""
    end = whole.start + whole.minutes * MINUTE_S
    short = play({"mains": whole.channels["mains"].between(end - SHORT_DAYS * DAY_S, end)})
    first = round((short.start - whole.start) / MINUTE_S)
    in_all_kwh = sum(kwh(it.power_w[first:]) for it in whole.found)
    return sum(kwh(it.power_w) for it in short.found) / in_all_kwh
