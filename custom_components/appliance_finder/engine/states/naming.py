"""Says what kind of appliance an entity is."""

import numpy as np

from ..home import StateEntity
from ..kinds import KindTable
from ..plugs.context import named_kinds
from ..reports import UNKNOWN, Candidate, Verdict
from .levels import COOLING
from .load import StateLoad

# No recording has any entities, so these are judgement and not measurement.
_BY_DOMAIN, _BY_NAME, _GUESS = 0.99, 0.9, 0.6
_SURE = {"light": "lamp", "water_heater": "water_heater", "vacuum": "vacuum"}
_LIKELY = {"media_player": "tv", "climate": "heat_pump", "humidifier": "dehumidifier"}


def verdict(entity: StateEntity, load: StateLoad, table: KindTable) -> Verdict:
    """Return what a load seems to be, going by its entity's domain and name."""
    if kind := _SURE.get(entity.domain):
        return Verdict((Candidate(kind, _BY_DOMAIN),), sure=True, ready=True)
    likely = _LIKELY.get(entity.domain)
    # A name such as "Heater fan" or "Office speaker" may say where a thing is, and not what.
    for kind in named_kinds(entity.name, table) if entity.domain != "fan" else ():
        family = table.kinds[kind].family
        if likely is None or family == table.kinds[likely].family or kind == "audio":
            return Verdict((Candidate(kind, _BY_NAME),), sure=True, ready=True)
    heating_w, cooling_w = load.power_w(np.array([1, COOLING]))
    if cooling_w > heating_w and not load.estimate:
        likely = "air_conditioner"
    return Verdict((Candidate(likely or UNKNOWN, _GUESS),), ready=True)
