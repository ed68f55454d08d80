"""Says what each of the networks' loads seems to be."""

import numpy as np

from ...reports import UNKNOWN, Candidate, Verdict
from ..large.large_loads import UNDERLYING
from .series import BINS_PER_DAY
from .track import Track

# What each kind is most often mistaken for.
LOOK_ALIKES = {
    "fridge": ("dehumidifier", "pump"),
    "kettle": ("coffee_machine", "water_heater"),
    "microwave": ("toaster", "hair_dryer"),
    "dishwasher": ("washing_machine", "water_heater"),
    "washing_machine": ("dishwasher", "dryer"),
    "dryer": ("oven", "heater"),
    "heat_pump": ("air_conditioner", "heater"),
    "ev_charger": ("water_heater", "heater"),
    "water_heater": ("heater", "ev_charger"),
    "oven": ("stove", "dryer"),
    "stove": ("oven", "air_fryer"),
}
# A load that averages this much over five days is worth a card, even with no name: 2 kWh a day.
LARGE_W, LARGE_BINS = 83.0, 5 * BINS_PER_DAY
# How sure it must be whether a heat pump heats or cools.
SURE = 0.8


def is_large(track: Track) -> bool:
    """Return whether a load has lately been given too much energy to go unmentioned."""
    booked_w = track.booked.power_w[-LARGE_BINS:]
    enough = track.kind in UNDERLYING and len(booked_w) == LARGE_BINS
    return enough and float(np.nansum(booked_w)) > LARGE_W * LARGE_BINS


def verdict(track: Track, cooling_chance: float) -> Verdict:
    """Return how far a kind is believed in."""
    strength = track.evidence.strength
    proved, chance = strength >= 1, min(1 - 0.2**strength, 0.98)
    if not proved and is_large(track):
        chance = min(track.chance, SURE)
    second, third = (Candidate(it, min(chance, 1 - chance) / 3) for it in LOOK_ALIKES[track.kind])
    first, plain = Candidate(track.kind, chance), True
    if track.kind == "heat_pump":
        ways = {track.kind: 1 - cooling_chance, second.kind: cooling_chance}
        first, second = (
            Candidate(it, chance * ways[it]) for it in sorted(ways, key=lambda it: -ways[it])
        )
        plain = max(ways.values()) >= SURE
    if proved:
        return Verdict((first, second, third), plain, None if plain else "climate", ready=True)
    if not is_large(track):
        return Verdict((first, second, third))
    neither = Candidate(UNKNOWN, 1 - first.probability - second.probability)
    return Verdict((neither, first, second) if chance < 0.5 else (first, second, third), ready=True)
