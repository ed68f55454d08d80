"""Tells the engine that an appliance has been emptied when its door sensor opens."""

from collections.abc import Iterable

from homeassistant.const import STATE_OFF, STATE_ON
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, State, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_track_state_change_event

from .const import CONF_DOOR, DOMAIN
from .coordinator import Coordinator
from .engine import Emptied
from .sources.history import async_states_since
from .sources.identity import async_follow_identities, entity_id_of
from .worker import Worker


class Doors:
    """Only a door that goes from closed to open counts, even if it was unavailable in between."""

    def __init__(self, coordinator: Coordinator) -> None:
        """Do nothing until started."""
        self._coordinator = coordinator
        self._hass = coordinator.hass
        self._entry = coordinator.entry
        # By appliance: its door's entity id, and the last thing that the door was known to be.
        self._entity_ids: dict[str, str] = {}
        self._last: dict[str, str] = {}
        self._stop: CALLBACK_TYPE = lambda: None

    async def async_start(self) -> None:
        """Make up for the time in which the integration was not running, and follow the doors."""

        @callback
        def is_binary_sensor(data: er.EventEntityRegistryUpdatedData) -> bool:
            return data["entity_id"].startswith("binary_sensor.")

        for stop in (
            self._entry.add_update_listener(self._async_follow),
            self._hass.bus.async_listen(
                er.EVENT_ENTITY_REGISTRY_UPDATED, self._async_follow, is_binary_sensor
            ),
            lambda: self._stop(),
        ):
            self._entry.async_on_unload(stop)
        await self._async_follow()
        for key, entity_id in self._entity_ids.items():
            status = self._coordinator.view.appliances.get(key)
            if status is None or status.waiting_since is None:
                continue
            # The last run may have ended well before its finish was announced.
            ended = status.last_run.end if status.last_run else status.waiting_since
            states = await async_states_since(self._hass, entity_id, ended)
            self._last.pop(key, None)
            self._async_see(key, [*states, self._hass.states.get(entity_id)])

    async def _async_follow(self, *_: object) -> None:
        """Listen to each door under the entity id that it has now."""
        subentries = self._coordinator.subentries().items()
        doors = {key: door for key, it in subentries if (door := it.data.get(CONF_DOOR))}
        if doors:
            async_follow_identities(self._hass, self._entry)
        found = {key: it for key, door in doors.items() if (it := entity_id_of(self._hass, door))}
        before, self._entity_ids = self._entity_ids, found
        if found == before:
            return
        self._stop()
        self._stop = async_track_state_change_event(
            self._hass, set(found.values()), self._async_changed
        )
        for key, entity_id in found.items():
            if entity_id != before.get(key):
                self._last.pop(key, None)
                self._async_see(key, [self._hass.states.get(entity_id)])

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        for key, entity_id in self._entity_ids.items():
            if entity_id == event.data["entity_id"]:
                self._async_see(key, [event.data["new_state"]])

    @callback
    def _async_see(self, key: str, states: Iterable[State | None]) -> None:
        has_opened = False
        for state in states:
            if state and state.state in (STATE_ON, STATE_OFF):
                has_opened |= (self._last.get(key), state.state) == (STATE_OFF, STATE_ON)
                self._last[key] = state.state
        if has_opened:
            job = self._async_opened(key)
            self._entry.async_create_background_task(self._hass, job, f"{DOMAIN} door")

    async def _async_opened(self, key: str) -> None:
        def work(worker: Worker) -> None:
            if key in worker.engine.appliance_ids():
                worker.command(Emptied(key))

        # A dishwasher's door opens all day, and most of that is not worth writing to disk.
        status = self._coordinator.view.appliances.get(key)
        is_waiting = status is not None and status.waiting_since is not None
        await self._coordinator.runner.async_work(work, taught=is_waiting)
