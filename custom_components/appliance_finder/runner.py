"""Runs the worker off the event loop: history first, then live readings and commands in order."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CoreState, HomeAssistant, callback

from .const import DOMAIN
from .energy.totals import async_recorded_totals
from .engine import HOUR_S, MINUTE_S, SHORTEST_GAP_S, Adopt, Engine, SetTariff
from .sources.clock import JUMP_S, system_time
from .sources.history import async_read_history, misdated_start
from .sources.readings import ReadingQueue
from .sources.sensors import Sources
from .worker import Update, Worker

# A trip to the worker costs as much as a hundred readings, so even a step waits for company.
_STEP_DELAY_S = 1.0
_RETRY_S = 5.0
# A machine with no clock of its own is usually given the time well within this.
CLOCK_WAIT_S = 5 * MINUTE_S
# A clock that goes back this soon after the start was probably wrong at the start.
_YOUNG_S = 3 * HOUR_S


class Runner:
    """Lets one job at a time into the worker, in the order in which they came."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        worker: Worker,
        publish: Callable[[Update], Awaitable[None]],
    ) -> None:
        """`publish` is given each update, on the event loop."""
        self._hass = hass
        self._entry = entry
        self._worker = worker
        self._publish = publish
        self._queue = ReadingQueue(hass, self._async_hurry)
        self._lock = asyncio.Lock()
        self._job: asyncio.Future[Any] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._hurried = False
        self._live = self._stopped = False
        # When live readings began, and whether the system clock was believed then.
        self._began, self._began_right = math.inf, True
        self._is_starting = hass.state is not CoreState.running
        self.progress = 0.0

    @property
    def clock_is_behind(self) -> bool:
        """Return whether the system clock shows a time that the engine has left well behind."""
        return system_time() < self._worker.stopped_at - SHORTEST_GAP_S

    @property
    def doubts_clock(self) -> bool:
        """Return whether it is behind, and has not merely come back from a jump ahead."""
        engine = self._worker.engine
        return self.clock_is_behind and not engine.fits_into_gap(system_time(), jumped=True)

    async def async_open(self, sources: Sources) -> None:
        """Open the store, and begin to queue live readings."""
        worker, clock = self._worker, self._queue.clock
        self._queue.async_move_clock(clock.error_s())
        self._began = clock.now()
        self._queue.async_follow(sources)
        load = partial(worker.load, expected=bool(self._entry.subentries))
        past = None
        if wanted := await self._async_alone(load):
            past = await self._async_fed(wanted[0], sources, wanted[1])
        await self._async_alone(partial(worker.open, past))

    async def async_catch_up(self, sources: Sources, appliances: Sequence[Adopt]) -> None:
        """Read the history that the engine has not seen, while live readings queue behind it."""
        hass, worker, engine = self._hass, self._worker, self._worker.engine
        since = engine.now if engine.began is not None else None
        until = self._settle_clock()
        blind = engine.undone()
        if self._is_starting and since:
            blind += misdated_start(hass, worker.stopped_at)
        await self._async_alone(partial(worker.begin_history, until, appliances))
        history = async_read_history(hass, sources, since, until, worker.failures, blind)
        async for readings, done in history:
            await self._async_alone(partial(worker.feed, readings))
            self.progress = done
        totals_kwh: dict[str, float] = {}
        with worker.failures.contained("history"):
            statuses = await self._async_alone(engine.appliances)
            totals_kwh = await async_recorded_totals(hass, statuses, worker.journal.at)
        await self._async_alone(partial(worker.end_history, until, totals_kwh))
        self.progress = 1.0
        self._live = True
        if engine.home != sources.home:
            # The sensors were changed while the integration was not running.
            with worker.failures.contained("sensors"):
                await self.async_follow(sources, await self.async_read_past(sources))

    async def async_trust_clock(self) -> None:
        """Take the system clock as right, although it is behind."""
        await asyncio.shield(self._async_begin_work(lambda worker: None, True, trust_clock=True))

    async def async_read[T](self, read: Callable[[Engine], T]) -> T:
        """Look at the engine as it is now, or as far as it has got through history."""
        if not self._live:
            return await self._async_alone(lambda: read(self._worker.engine))
        return await self.async_work(lambda worker: read(worker.engine), taught=False)

    async def async_work[T](self, work: Callable[[Worker], T], *, taught: bool = True) -> T:
        """Bring the engine up to now, do some work on it, and publish what has changed."""
        # A caller that is cancelled, as the panel's is when it closes, must not take news with it.
        return await asyncio.shield(self._async_begin_work(work, taught))

    async def async_set_tariff(self, command: SetTariff, *, is_new: bool) -> None:
        """Pass prices on, also while history is being read. New settings are stored at once."""
        if self._live:
            await self.async_work(lambda worker: worker.command(command), taught=is_new)
        else:
            await self._async_alone(partial(self._worker.command, command))

    async def async_read_past(self, sources: Sources) -> Engine:
        """Return what there is to learn from the history of new sensors. Live readings go on."""
        past = await self.async_read(lambda engine: engine.for_newcomers(sources.home))
        return await self._async_fed(past, sources, self._queue.clock.now())

    async def async_follow(self, sources: Sources, past: Engine) -> None:
        """Change to other sensors."""
        await self.async_work(lambda worker: worker.engine.configure(sources.home, past))
        self._queue.async_follow(sources)
        self._async_hurry()

    async def async_stop(self) -> None:
        """Stop, and store everything. What is not yet announced will be read again from history."""
        async with self._lock:
            was_running = self._live and not self._stopped
            self._stopped = True
            self._queue.async_stop()
            self._async_wake_in(math.inf)
            if was_running:
                await self._async_in_thread(self._worker.close)

    @callback
    def _async_begin_work[T](
        self, work: Callable[[Worker], T], taught: bool, trust_clock: bool = False
    ) -> asyncio.Task[T]:
        job = self._async_work(work, taught, trust_clock)
        return self._entry.async_create_background_task(self._hass, job, f"{DOMAIN} work")

    async def _async_work[T](
        self, work: Callable[[Worker], T], taught: bool, trust_clock: bool
    ) -> T:
        def job() -> tuple[T, Update]:
            self._worker.advance(readings, now)
            return work(self._worker), self._worker.update(taught=taught)

        async with self._lock:
            if self._stopped:
                raise asyncio.CancelledError
            await self._async_follow_clock(trust_clock)
            readings, now = self._queue.async_take()
            due = now + _STEP_DELAY_S
            self._hurried = False
            try:
                result, update = await self._async_in_thread(job)
                # An engine that has failed may not have got as far as now.
                due = update.due if update.due > now else now + _RETRY_S
                if update.view:
                    statuses = update.view.appliances.values()
                    self._queue.awaited = {entity for it in statuses for entity in it.entities}
                await self._publish(update)
            finally:
                self._async_wake_in(due - self._queue.clock.now())
        return result

    async def _async_follow_clock(self, trust_clock: bool) -> None:
        """Go with a system clock that has jumped forward, or back from where it had jumped to."""
        worker, error_s = self._worker, self._queue.clock.error_s()
        if error_s <= JUMP_S and not (trust_clock and error_s < 0):
            if error_s > -SHORTEST_GAP_S:
                return
            is_young = worker.engine.now - self._began < _YOUNG_S and self._began_right
            if not worker.engine.fits_into_gap(worker.engine.now + error_s, jumped=not is_young):
                return
        readings, now = self._queue.async_take()
        self._queue.async_move_clock(error_s)
        self._began += error_s

        def job() -> None:
            worker.advance(readings, now)
            worker.set_clock(now + error_s)

        await self._async_in_thread(job)

    def _settle_clock(self) -> float:
        """Go by the system clock, unless that is still behind. Return when live readings begin."""
        clock = self._queue.clock
        error_s = clock.error_s()
        by_s = max(error_s, self._worker.stopped_at - self._began)
        self._queue.async_move_clock(by_s)
        self._began += by_s
        self._began_right = by_s - error_s < SHORTEST_GAP_S
        return self._began

    async def _async_fed(self, past: Engine, sources: Sources, until: float) -> Engine:
        """Feed a second engine the history of its own sensors."""
        hass, failures = self._hass, self._worker.failures
        own, blind = replace(sources, home=past.home), self._worker.engine.undone()
        with failures.contained("history"):
            async for readings, _ in async_read_history(hass, own, None, until, failures, blind):
                if self._stopped:
                    raise asyncio.CancelledError
                await hass.async_add_executor_job(past.feed, readings)
            await hass.async_add_executor_job(past.advance, until)
        return past

    async def _async_alone[T](self, job: Callable[[], T]) -> T:
        async with self._lock:
            return await self._async_in_thread(job)

    async def _async_in_thread[T](self, job: Callable[[], T]) -> T:
        # A caller that is cancelled lets go of the lock, but its thread carries on.
        if self._job and not self._job.done():
            await asyncio.wait([self._job])
        self._job = future = self._hass.async_add_executor_job(job)
        return await asyncio.shield(future)

    @callback
    def _async_hurry(self) -> None:
        if self._live and not self._hurried:
            self._hurried = True
            self._async_wake_in(_STEP_DELAY_S)

    @callback
    def _async_wake_in(self, delay_s: float) -> None:
        loop = self._hass.loop
        when = loop.time() + (min(delay_s, _STEP_DELAY_S) if self._hurried else delay_s)
        if self._timer:
            when = min(when, self._timer.when()) if self._hurried else when
            self._timer.cancel()
        self._timer = None if self._stopped else loop.call_at(when, self._async_wake)

    @callback
    def _async_wake(self) -> None:
        self._timer = None
        self._async_begin_work(lambda worker: None, taught=False)
