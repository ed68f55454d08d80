"""The action that says when it is cheapest to start an appliance."""

import math
from datetime import datetime
from typing import Any

import probatio
from homeassistant.core import ServiceResponse
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util

from ..const import DOMAIN
from ..coordinator import Coordinator
from ..engine import UNITS, CommandError, Role, Slot

_PER = UNITS[Role.COUNTER]


def _moment(value: object) -> float:
    return dt_util.as_utc(cv.datetime(value)).timestamp()


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise probatio.Invalid("expected a finite number")
    return value


# Nord Pool's action gives `start` and `end`, and Tibber's gives `start_time`.
_SLOT = probatio.All(
    probatio.Schema(
        {
            **{probatio.Optional(it): _moment for it in ("start", "start_time", "end")},
            probatio.Required("price"): probatio.All(probatio.Coerce(float), _finite),
        },
        extra=probatio.REMOVE_EXTRA,
    ),
    cv.has_at_least_one_key("start", "start_time"),
)
FIELDS = {
    probatio.Required("prices"): [_SLOT],
    probatio.Optional("per", default="kWh"): probatio.In(("kWh", "MWh")),
    probatio.Optional("earliest"): _moment,
    probatio.Optional("finish_by"): _moment,
    probatio.Optional("programme"): cv.positive_int,
}


async def async_cheapest_start(
    coordinator: Coordinator, key: str, given: dict[str, Any]
) -> ServiceResponse:
    """Return the best start for an appliance's typical run, and what it would cost."""
    slots = [
        Slot(it.get("start", it.get("start_time")), it.get("end"), it["price"] / _PER[given["per"]])
        for it in given["prices"]
    ]
    programme = str(given["programme"]) if "programme" in given else None
    earliest = max(given.get("earliest", 0.0), dt_util.utcnow().timestamp())
    period = earliest, given.get("finish_by", math.inf)
    try:
        if not coordinator.ready.is_set():
            raise CommandError("reading_history")
        best = await coordinator.async_read(
            lambda engine: engine.cheapest_start(key, programme, slots, *period)
        )
    except CommandError as error:
        raise ServiceValidationError(
            translation_domain=DOMAIN, translation_key=error.reason
        ) from error
    return {
        "start": _local(best.start).isoformat(),
        "end": _local(best.end).isoformat(),
        "energy_kwh": round(best.energy_kwh, 3),
        "cost": round(best.cost, 4),
        "cost_at_earliest": None if best.earliest_cost is None else round(best.earliest_cost, 4),
    }


def _local(time: float) -> datetime:
    return dt_util.as_local(dt_util.utc_from_timestamp(round(time)))
