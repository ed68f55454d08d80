"""Each appliance's power, energy, cost and runs; always-on and other; and what is on each plug."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import PERCENTAGE, Platform, UnitOfEnergy, UnitOfPower, UnitOfTime
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.device import async_entity_id_to_device
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.event import async_call_later
from homeassistant.util.dt import utc_from_timestamp

from .assist import exposure
from .const import CONF_PLUG
from .engine import ALWAYS_ON, MINUTE_S, OTHER, UNKNOWN, ApplianceStatus, Phase, Role
from .entity import FinderEntity, async_keep_entities
from .finder import Finder, FinderEntry

PARALLEL_UPDATES = 0

# To spare the recorder, a power is shown again only when it has moved by both of these, and no
# more than once a minute unless the appliance has started or stopped.
_MOVED_W = 5.0
_MOVED_SHARE = 0.1
_POWER_EVERY_S = 60.0


@dataclass(frozen=True, kw_only=True)
class RunDescription(SensorEntityDescription):
    """A sensor about an appliance's runs."""

    value: Callable[[ApplianceStatus], float | str | datetime | None]


_POWER = SensorEntityDescription(
    key="power",
    device_class=SensorDeviceClass.POWER,
    state_class=SensorStateClass.MEASUREMENT,
    native_unit_of_measurement=UnitOfPower.WATT,
    suggested_display_precision=0,
)
# On a plug it only repeats the plug's own sensor.
_PLUG_POWER = replace(_POWER, entity_registry_enabled_default=False)
_ENERGY = SensorEntityDescription(
    key="energy",
    device_class=SensorDeviceClass.ENERGY,
    state_class=SensorStateClass.TOTAL,
    native_unit_of_measurement=UnitOfEnergy.KILO_WATT_HOUR,
    suggested_display_precision=2,
)
_LAST_RUN_ENERGY = RunDescription(
    key="last_run_energy",
    translation_key="last_run_energy",
    device_class=SensorDeviceClass.ENERGY,
    native_unit_of_measurement=UnitOfEnergy.KILO_WATT_HOUR,
    suggested_display_precision=2,
    value=lambda it: round(it.last_run.energy_kwh, 3) if it.last_run else None,
)
_LAST_RUN_COST = SensorEntityDescription(
    key="last_run_cost",
    translation_key="last_run_cost",
    device_class=SensorDeviceClass.MONETARY,
    suggested_display_precision=2,
)
_COST = replace(
    _LAST_RUN_COST, key="cost", translation_key="cost", state_class=SensorStateClass.TOTAL
)
_LAST_RUN_DURATION = RunDescription(
    key="last_run_duration",
    translation_key="last_run_duration",
    device_class=SensorDeviceClass.DURATION,
    native_unit_of_measurement=UnitOfTime.MINUTES,
    suggested_display_precision=0,
    value=lambda it: round(it.last_run.duration_s / 60, 1) if it.last_run else None,
)
_TIME_REMAINING = RunDescription(
    key="time_remaining",
    translation_key="time_remaining",
    device_class=SensorDeviceClass.DURATION,
    native_unit_of_measurement=UnitOfTime.MINUTES,
    suggested_display_precision=0,
    value=lambda it: None if it.remaining_s is None else round(it.remaining_s / 60),
)
_FINISH_TIME = RunDescription(
    key="finish_time",
    translation_key="finish_time",
    device_class=SensorDeviceClass.TIMESTAMP,
    value=lambda it: (
        utc_from_timestamp(round(it.finishes_at / MINUTE_S) * MINUTE_S) if it.finishes_at else None
    ),
)
_PROGRESS = RunDescription(
    key="progress",
    translation_key="progress",
    native_unit_of_measurement=PERCENTAGE,
    # It is not done until it has finished.
    value=lambda it: None if it.progress is None else min(round(100 * it.progress), 99),
)
_PHASE = RunDescription(
    key="phase",
    translation_key="phase",
    device_class=SensorDeviceClass.ENUM,
    options=[it.value for it in Phase],
    value=lambda it: it.phase and it.phase.value,
)
_PROGRAMME = RunDescription(
    key="programme", translation_key="programme", value=lambda it: it.programme
)
_RUN_COUNT = RunDescription(
    key="run_count", translation_key="run_count", value=lambda it: it.run_count
)
_LAUNDRY = (_TIME_REMAINING, _FINISH_TIME, _PROGRESS, _PHASE, _PROGRAMME)
_HOME = [
    (account, replace(description, translation_key=f"{account}_{description.key}"))
    for account in (ALWAYS_ON, OTHER)
    for description in (_POWER, _ENERGY)
]
_PLUGGED_IN = SensorEntityDescription(
    key="plugged_in", translation_key="plugged_in", device_class=SensorDeviceClass.ENUM
)


async def async_setup_entry(
    hass: HomeAssistant, entry: FinderEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the sensors, now and as appliances and plugs are added."""
    finder = entry.runtime_data

    def wanted() -> Iterator[tuple[str, SensorEntityDescription]]:
        home = finder.sources.home
        # Without the mains, the standing draw is not known.
        yield from (it for it in _HOME if it[0] == OTHER or home.with_role(Role.MAINS))
        yield from ((plug.id, _PLUGGED_IN) for plug in home.with_role(Role.PLUG))
        has_price = finder.prices.has_price
        for key, subentry in finder.subentries().items():
            yield key, _PLUG_POWER if subentry.data[CONF_PLUG] else _POWER
            yield from ((key, it) for it in (_ENERGY, _LAST_RUN_ENERGY, _LAST_RUN_DURATION))
            if has_price:
                yield from ((key, it) for it in (_COST, _LAST_RUN_COST))
            if not finder.runs_by_itself(key):
                yield key, _RUN_COUNT
            if finder.is_laundry(key):
                yield from ((key, it) for it in _LAUNDRY)

    def make(finder: Finder, key: str, description: SensorEntityDescription) -> FinderEntity:
        classes = {
            _POWER.key: Power,
            _ENERGY.key: Energy,
            _COST.key: Cost,
            _LAST_RUN_COST.key: Cost,
            _PROGRAMME.key: Programme,
            _PLUGGED_IN.key: PluggedIn,
        }
        return classes.get(description.key, RunSensor)(finder, key, description)

    await async_keep_entities(finder, Platform.SENSOR, async_add_entities, wanted, make)


class Power(FinderEntity, SensorEntity):
    """The live power."""

    _power_w: float | None = None
    _running = False
    _written = 0.0
    _cancel: CALLBACK_TYPE | None = None

    def read(self) -> tuple[float | None]:
        """Take a new value if it is worth a row, now or once it is time for one."""
        power_w, shown_w = self.live.power_w, self._power_w
        if power_w is not None and shown_w is not None and self.live.running == self._running:
            moved_w = abs(power_w - shown_w)
            if power_w != 0 and moved_w < max(_MOVED_W, _MOVED_SHARE * shown_w):
                return (shown_w,)
            if (wait_s := self._written + _POWER_EVERY_S - time.monotonic()) > 0:
                self._cancel = self._cancel or async_call_later(self.hass, wait_s, self._async_due)
                return (shown_w,)
        self._running = self.live.running
        if power_w != shown_w:
            self._power_w, self._written = power_w, time.monotonic()
        self._attr_available = power_w is not None
        self._attr_native_value = None if power_w is None else round(power_w, 1)
        return (power_w,)

    async def async_will_remove_from_hass(self) -> None:
        """Drop the write that was put off."""
        if self._cancel:
            self._cancel()

    @callback
    def _async_due(self, now: datetime) -> None:
        self._cancel = None
        self.async_show()


class Energy(FinderEntity, SensorEntity):
    """Counts forward from the confirmation, and never falls or jumps."""

    def read(self) -> tuple[float | None]:
        """It is unavailable until history has been read."""
        self._attr_native_value = total_kwh = self.finder.view.totals_kwh.get(self.key)
        self._attr_available = total_kwh is not None
        # Without this, the statistics of an appliance that is added again would fall.
        if self.status and self.status.count_began is not None:
            self._attr_last_reset = utc_from_timestamp(int(self.status.count_began))
        return (total_kwh,)


class Cost(FinderEntity, SensorEntity):
    """What the last run cost, or all use since the confirmation. It follows corrections."""

    def read(self) -> tuple[object, ...]:
        """It is unknown where there was no price."""
        status, costs = self.status, self.finder.view.costs.get(self.key)
        is_total = self.entity_description is _COST
        cost = (costs.total if is_total else costs.last_run) if costs else None
        self._attr_available = status is not None
        self._attr_native_value = None if cost is None else round(cost, 4) or 0.0
        self._attr_native_unit_of_measurement = self.finder.hass.config.currency
        if status and is_total:
            self._attr_last_reset = utc_from_timestamp(
                int(status.count_began or status.confirmed_at)
            )
        return self._attr_available, self._attr_native_value, self._attr_native_unit_of_measurement


class RunSensor(FinderEntity, SensorEntity):
    """Something about the last run or the one under way."""

    entity_description: RunDescription

    def get_initial_entity_options(self) -> er.EntityOptionsType | None:
        """Let Assist say when a run will finish."""
        if self.entity_description is _FINISH_TIME:
            return exposure(self.hass)
        return super().get_initial_entity_options()

    def read(self) -> tuple[object, ...]:
        """It is unknown when there is no such run."""
        status = self.status
        self._attr_available = status is not None
        self._attr_native_value = value = self.entity_description.value(status) if status else None
        return self._attr_available, value


class Programme(RunSensor):
    """The name of the programme under way."""

    def read(self) -> tuple[object, ...]:
        """Its id is an attribute, which an automation can rely on when the name changes."""
        super().read()
        programme = self.status.programme if self.status else None
        self._attr_native_value = programme and self.finder.programme_name(self.key, programme)
        self._attr_extra_state_attributes = {"programme": programme} if programme else {}
        return self._attr_available, programme, self._attr_native_value


class PluggedIn(FinderEntity, SensorEntity):
    """The kind that is on a plug, shown on the plug's own device."""

    def __init__(self, finder: Finder, key: str, description: SensorEntityDescription) -> None:
        """Name it after the plug, unless its device does that."""
        super().__init__(finder, key, description)
        self._attr_options = [kind for kind in finder.kinds if kind != UNKNOWN]
        name = finder.sources.name(key)
        if device := async_entity_id_to_device(finder.hass, finder.sources.entity_ids[key]):
            self._attr_device_info, self.device_entry = None, device
        if device is None or name != (device.name_by_user or device.name):
            self._attr_name = finder.words.say("plugged_into", plug=name)

    def read(self) -> tuple[bool, str | None]:
        """It is unknown when not sure."""
        kind = self.finder.view.plugged_in.get(self.key)
        self._attr_available = self.key in self.finder.view.plugged_in
        self._attr_native_value = None if kind == UNKNOWN else kind
        return self._attr_available, kind
