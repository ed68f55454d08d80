"""The project's simulated home: a mains meter, five plugs, and three loads that have no plug."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from custom_components.appliance_finder.engine import DAY_S, Home, Role, Sensor, StateEntity

from ..trace import Trace
from . import car, climate, electronics, heavy, household, weather
from .switched import switched_devices

SEED = 1
MAINS = "sensor.electricity_meter_power"
PHASES = tuple(f"sensor.electricity_meter_phase_{name}_power" for name in "abc")
SOLAR = "sensor.solar_inverter_power"
_MAINS_EVERY_S = 10.0
_PLUG_EVERY_S = 10.0
_ALWAYS_ON_W = 70.0
_METER_NOISE_W = 1.0


@dataclass(frozen=True, slots=True)
class _Fitted:
    """An appliance, and the name and area of its plug if it has one."""

    make: Callable[[np.random.Generator, float, int], Trace]
    plug: str = ""
    area: str = ""

    @property
    def entity_id(self) -> str:
        return f"sensor.{self.plug.lower().replace(' ', '_')}_power"


# No plug's name gives its appliance away.
_APPLIANCES = {
    "washing_machine": _Fitted(household.washing_machine, "Utility plug", "Utility room"),
    "dryer": _Fitted(household.dryer, "Garage plug", "Garage"),
    "kettle": _Fitted(household.kettle, "Worktop plug", "Kitchen"),
    "tv": _Fitted(electronics.tv, "Corner plug", "Living room"),
    "desktop": _Fitted(electronics.desktop, "Study plug", "Study"),
    "dishwasher": _Fitted(household.dishwasher),
    "fridge": _Fitted(household.fridge),
    "shower": _Fitted(heavy.shower),
    "lamp": _Fitted(electronics.lamp),
}
# The name and the area of each entity that has a state.
_SWITCHED = {
    "light.desk": ("Desk lamp", "Study"),
    "light.bedroom": ("Bedside lamp", "Bedroom"),
    "light.hall": ("Hall light", "Hall"),
    "light.kitchen": ("Kitchen spots", "Kitchen"),
    "light.lounge": ("Ceiling light", "Living room"),
    "media_player.tv": ("Bedroom TV", "Bedroom"),
}
_THERMOSTAT, _HEATING_W = StateEntity("climate.heating", "climate", "Heat pump", "Hall"), 200.0
# The kind that is really on each plug, by entity id.
PLUG_KINDS = {it.entity_id: kind for kind, it in _APPLIANCES.items() if it.plug}


def simulated_appliances(start: float, days: int, seed: int = SEED) -> dict[str, Trace]:
    """Return the true power of everything in the home, by kind."""
    return {
        kind: it.make(np.random.default_rng([seed, index]), start, days)
        for index, (kind, it) in enumerate(_APPLIANCES.items())
    }


def simulated_home(start: float, days: int, seed: int = SEED) -> tuple[Home, dict[str, Trace]]:
    """Return the home and what its sensors report. Sensor ids are entity ids."""
    appliances = simulated_appliances(start, days, seed)
    times = start + np.arange(0, days * DAY_S, _MAINS_EVERY_S)
    noise_w = np.random.default_rng(seed).normal(0, _METER_NOISE_W, len(times))
    house_w = (
        _ALWAYS_ON_W + noise_w + sum(np.nan_to_num(it.at(times)) for it in appliances.values())
    )
    sensors = [Sensor(MAINS, Role.MAINS, "Electricity meter", "Hall")]
    traces = {MAINS: Trace(times, house_w.round()).changes()}
    for index, (entity_id, kind) in enumerate(PLUG_KINDS.items(), 1):
        sensors.append(Sensor(entity_id, Role.PLUG, _APPLIANCES[kind].plug, _APPLIANCES[kind].area))
        # Each plug keeps its own time.
        asked = np.append(start, np.arange(start + index, times[-1], _PLUG_EVERY_S))
        traces[entity_id] = Trace(asked, np.nan_to_num(appliances[kind].at(asked))).changes()
    return Home(tuple(sensors)), traces


def all_electric_home(
    start: float, days: int, seed: int = SEED, *, has_states: bool = False
) -> tuple[Home, dict[str, Trace]]:
    """Return the same home on three phases, with solar panels, a heat pump and a car.

    `has_states` adds some lights and a television, and a thermostat for the heat pump.
    """
    home, traces = simulated_home(start, days, seed)
    times = start + np.arange(0, days * DAY_S, _MAINS_EVERY_S)
    rng = np.random.default_rng([seed, len(_APPLIANCES)])
    sun_w = weather.panels(rng, start, days).at(times)
    pump_w, car_w = (make(rng, start, days).at(times) for make in (climate.heat_pump, car.car))
    large_w = pump_w + car_w
    phases_w = rng.normal(_ALWAYS_ON_W, _METER_NOISE_W, (len(PHASES), len(times))) + large_w - sun_w
    phases_w /= len(PHASES)
    for index, trace in enumerate(simulated_appliances(start, days, seed).values()):
        phases_w[index % len(PHASES)] += np.nan_to_num(trace.at(times))
    states = []
    if has_states:
        devices = switched_devices(rng, start, days)
        for index, (entity, place) in enumerate(_SWITCHED.items()):
            phases_w[index % len(PHASES)] += devices.power_w[entity].at(times)
            traces[entity] = devices.levels[entity]
            states.append(StateEntity(entity, entity.partition(".")[0], *place))
        traces[_THERMOSTAT.id] = Trace(times, np.where(pump_w > _HEATING_W, 1.0, 0.0)).changes()
        states.append(_THERMOSTAT)
    supply = [
        *(Sensor(it, Role.MAINS, f"Phase {'ABC'[n]}", "Hall") for n, it in enumerate(PHASES)),
        Sensor(SOLAR, Role.SOLAR, "Solar inverter", "Garage"),
    ]
    del traces[MAINS]
    for sensor, power_w in zip(supply, (*phases_w, sun_w), strict=True):
        traces[sensor.id] = Trace(times, power_w.round()).changes()
    return Home((*supply, *home.with_role(Role.PLUG)), states=tuple(states)), traces
