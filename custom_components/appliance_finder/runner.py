"""Runs the worker off the event loop: history first, then live readings and commands in order."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from .const import DOMAIN
from .engine import Engine
from .sources.history import async_read_history
from .sources.readings import ReadingQueue
from .sources.sensors import Sources
from .worker import Update, Worker

# A trip to the worker costs as much as a hundred readings, so even a step waits for company.
_STEP_DELAY_S = 1.0


class Runner:
    """Lets one job at a time into the worker, in the order in which they came."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        worker: Worker,
        publish: Callable[[Update], None],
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
        self.progress = 0.0

    async def async_catch_up(self, sources: Sources) -> None:
        """Read the history that the engine has not seen, while live readings queue behind it."""
        worker = self._worker
        since = worker.engine.now if worker.engine.began is not None else None
        self._queue.start_from(since or 0.0)
        until = self._queue.now()
        self._queue.async_follow(sources)
        await self._async_alone(partial(worker.begin_history, until))
        async for readings, done in async_read_history(self._hass, sources, since, until):
            await self._async_alone(partial(worker.feed, readings))
            self.progress = done
        await self._async_alone(partial(worker.end_history, until))
        self.progress = 1.0
        self._live = True

    async def async_read[T](self, read: Callable[[Engine], T]) -> T:
        """Look at the engine as it is now, or as far as it has got through history."""
        if not self._live:
            return await self._async_alone(lambda: read(self._worker.engine))
        return await self.async_work(lambda worker: read(worker.engine), taught=False)

    async def async_work[T](self, work: Callable[[Worker], T], *, taught: bool = True) -> T:
        """Bring the engine up to now, do some work on it, and publish what has changed."""
        # A caller that is cancelled, as the panel's is when it closes, must not take news with it.
        return await asyncio.shield(self._async_begin_work(work, taught))

    async def async_read_past(self, sources: Sources) -> Engine:
        """Return what there is to learn from the history of new sensors. Live readings go on."""
        past = await self.async_read(lambda engine: engine.for_newcomers(sources.home))
        new, until = replace(sources, home=past.home), self._queue.now()
        async for readings, _ in async_read_history(self._hass, new, None, until):
            if self._stopped:
                raise asyncio.CancelledError
            await self._hass.async_add_executor_job(past.feed, readings)
        await self._hass.async_add_executor_job(past.advance, until)
        return past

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
    def _async_begin_work[T](self, work: Callable[[Worker], T], taught: bool) -> asyncio.Task[T]:
        job = self._async_work(work, taught)
        return self._entry.async_create_background_task(self._hass, job, f"{DOMAIN} work")

    async def _async_work[T](self, work: Callable[[Worker], T], taught: bool) -> T:
        def job() -> tuple[T, Update]:
            self._worker.advance(readings, now)
            return work(self._worker), self._worker.update(taught=taught)

        async with self._lock:
            if self._stopped:
                raise asyncio.CancelledError
            readings, now = self._queue.async_take()
            due = now + _STEP_DELAY_S
            self._hurried = False
            try:
                result, update = await self._async_in_thread(job)
                due = update.due
                self._publish(update)
            finally:
                self._async_wake_in(due - self._queue.now())
        return result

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
