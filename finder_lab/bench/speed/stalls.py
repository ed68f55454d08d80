"""Times a piece of work, and how long it keeps the event loop waiting."""

import asyncio
import gc
import time
from collections.abc import Awaitable

from .rows import Row

_NAP_S = 0.002
# What the work sets going, such as statistics and the next look at the sensors, counts too.
_AFTERWARDS_S = 4.0


async def time_with_stalls[T](measure: str, work: Awaitable[T]) -> tuple[T, Row]:
    """Return the work's result, and its row.

    On a machine with other work the whole process waits too, so it also gives the most CPU that the
    process used during one stall.
    """
    longest_s = busiest_s = 0.0

    async def watch() -> None:
        nonlocal longest_s, busiest_s
        while True:
            asleep, cpu_before_s = time.perf_counter(), time.process_time()
            await asyncio.sleep(_NAP_S)
            late_s = time.perf_counter() - asleep - _NAP_S
            longest_s = max(longest_s, late_s)
            busiest_s = max(busiest_s, min(late_s, time.process_time() - cpu_before_s))

    collections = _full_collections()
    task = asyncio.create_task(watch())
    await asyncio.sleep(0)
    began, cpu_began = time.perf_counter(), time.process_time()
    result = await work
    taken_s, cpu_s = time.perf_counter() - began, time.process_time() - cpu_began
    await asyncio.sleep(_AFTERWARDS_S)
    task.cancel()
    note = (
        f"CPU {cpu_s:.2f} s; longest stall {longest_s * 1e3:.0f} ms;"
        f" most CPU in one {busiest_s * 1e3:.0f} ms;"
        f" full garbage collections {_full_collections() - collections}"
    )
    return result, Row(measure, taken_s, "s", note=note)


def _full_collections() -> int:
    return int(gc.get_stats()[-1]["collections"])
