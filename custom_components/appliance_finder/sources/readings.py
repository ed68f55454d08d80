"""Queues live readings, stamped by the engine's clock."""

from collections.abc import Callable

from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_change_event

from ..engine import Reading
from .clock import Clock
from .sensors import Readers, Sources

# A change that is large by both measures may start or end a run. Others can wait for company.
_STEP_W = 3.0
_STEP_SHARE = 0.25


class ReadingQueue:
    """Listens to the sources. Repeated values say nothing new, so it does not listen to those."""

    def __init__(self, hass: HomeAssistant, on_step: Callable[[], None]) -> None:
        """`on_step` is called when a reading should not be kept waiting."""
        self._hass = hass
        self._on_step = on_step
        self._readers: Readers = {}
        self._values: dict[str, float | None] = {}
        self._queue: list[Reading] = []
        self._unsubscribe: CALLBACK_TYPE | None = None
        self.clock = Clock()
        self._levels: set[str] = set()
        # The entities that an appliance follows. Nobody waits for the others.
        self.awaited: set[str] = set()

    @callback
    def async_follow(self, sources: Sources) -> None:
        """Listen to these sensors, starting with their present values."""
        self.async_stop()
        self._readers, self._levels = sources.readers(), set(sources.home.states_by_id)
        self._unsubscribe = async_track_state_change_event(
            self._hass, list(self._readers), self._async_changed
        )
        self._queue += [(self.clock.now(), sensor, None) for sensor in sources.removed]
        self._read_all()

    @callback
    def async_stop(self) -> None:
        """Stop listening."""
        if self._unsubscribe:
            self._unsubscribe()
            self._unsubscribe = None

    @callback
    def async_take(self) -> tuple[list[Reading], float]:
        """Empty the queue, and return it with the time that it runs up to."""
        self.clock.slew()
        queue, self._queue = self._queue, []
        return queue, self.clock.now()

    @callback
    def async_move_clock(self, by_s: float) -> None:
        """Set the clock forward or back, along with the readings that are waiting."""
        self.clock.base += by_s
        self._queue = [(time + by_s, sensor, value) for time, sensor, value in self._queue]

    def _read_all(self) -> None:
        for entity_id, (sensor, read) in self._readers.items():
            state = self._hass.states.get(entity_id)
            value = self._values[sensor] = read(state.state, state.attributes) if state else None
            self._queue.append((self.clock.now(), sensor, value))

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        if (found := self._readers.get(event.data["entity_id"])) is None:
            return
        sensor, read = found
        state = event.data["new_state"]
        value = read(state.state, state.attributes) if state else None
        before, self._values[sensor] = self._values[sensor], value
        if sensor in self._levels:
            # Most of their changes are of a colour, a song or a temperature.
            if value != before:
                self._queue.append((self.clock.now(), sensor, value))
                if sensor in self.awaited and bool(value) != bool(before):
                    self._on_step()
            return
        self._queue.append((self.clock.now(), sensor, value))
        # Written so that NaN counts as a step.
        if (
            value is None
            or before is None
            or not abs(value - before) <= _STEP_W + _STEP_SHARE * abs(before)
        ):
            self._on_step()
