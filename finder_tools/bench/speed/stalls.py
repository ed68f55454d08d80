"""Times a piece of work, and how long it keeps the event loop waiting."""

import asyncio
import gc
import time
from collections.abc import Awaitable

from .rows import Row

_NAP_S = 0.002
# What the work sets going, such as statistics and states, counts too.
_AFTERWARDS_S = 1.0


async def time_with_stalls[T](measure: str, work: Awaitable[T]) -> tuple[T, Row]:
    """Return the work's result, and its row.

    A garbage collection stops every thread for as long as Home Assistant's whole heap takes,
    whoever sets it off, so the longest stall is given both with and without those.
    """
    collection_began = collecting_s = longest_s = longest_own_s = 0.0

    def collected(phase: str, info: object) -> None:
        nonlocal collecting_s, collection_began
        if phase == "start":
            collection_began = time.perf_counter()
        else:
            collecting_s, collection_began = collected_s(), 0.0

    def collected_s() -> float:
        # The loop can wake before it has been told that a collection is over.
        return collecting_s + (time.perf_counter() - collection_began if collection_began else 0)

    async def watch() -> None:
        nonlocal longest_s, longest_own_s
        while True:
            asleep, before_s = time.perf_counter(), collected_s()
            await asyncio.sleep(_NAP_S)
            late_s = time.perf_counter() - asleep - _NAP_S
            longest_s = max(longest_s, late_s)
            longest_own_s = max(longest_own_s, late_s - (collected_s() - before_s))

    gc.callbacks.append(collected)
    task = asyncio.create_task(watch())
    await asyncio.sleep(0)
    began = time.perf_counter()
    result = await work
    taken_s = time.perf_counter() - began
    await asyncio.sleep(_AFTERWARDS_S)
    task.cancel()
    gc.callbacks.remove(collected)
    note = (
        f"longest stall {longest_s * 1e3:.0f} ms; {longest_own_s * 1e3:.0f} ms without collections"
    )
    return result, Row(measure, taken_s, "s", note=note)
