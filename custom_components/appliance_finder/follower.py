"""Runs a slow job after the coordinator's updates, one run at a time."""

import asyncio
from collections.abc import Awaitable, Callable

from homeassistant.core import CALLBACK_TYPE, callback

from .const import DOMAIN
from .coordinator import Coordinator


@callback
def async_follow(coordinator: Coordinator, job: Callable[[], Awaitable[None]]) -> CALLBACK_TYPE:
    """Run a job now and after each update. Updates during a run cause one more run.

    Home Assistant's Debouncer would drop those.
    """
    task: asyncio.Task[None] | None = None
    due = False

    async def run() -> None:
        nonlocal due
        while due:
            due = False
            with coordinator.failures.contained(job.__name__):
                await job()

    @callback
    def updated() -> None:
        nonlocal task, due
        due = True
        if task is None or task.done():
            task = coordinator.entry.async_create_background_task(
                coordinator.hass, run(), f"{DOMAIN} {job.__name__}", eager_start=False
            )

    @callback
    def stop() -> None:
        stop_listening()
        if task:
            task.cancel()

    stop_listening = coordinator.async_listen(None, updated)
    updated()
    return stop
