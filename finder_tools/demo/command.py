"""`appliance-finder demo`: a real Home Assistant to click around in."""

import asyncio
import signal
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from asyncio import CancelledError
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from custom_components.appliance_finder.engine import Home

from ..download import read_downloads
from ..roles import add_role_options, describe_home
from ..trace import Trace
from .homes import recorded_until, simulated_until

_SIMULATED = "Simulated home"
_EARLIER_DAYS = 3 * 365
_ROLE_OPTIONS = (
    "mains",
    "solar",
    "battery",
    "export",
    "plug",
    "reactive",
    "counter",
    "temperature",
    "unit",
    "time_zone",
)


def add_options(parser: ArgumentParser) -> None:
    """Describe the command's options."""
    parser.add_argument(
        "--history", type=Path, metavar="FILE", help="show a History download, not a simulation"
    )
    add_role_options(parser)
    parser.add_argument("--port", type=_port, default=8123, help="default 8123; 0 is any free one")
    parser.set_defaults(refuse=parser.error)


def main(options: Namespace) -> None:
    """Run the demo until it is interrupted."""
    if options.history:
        recorded = describe_home(options, read_downloads([options.history], options.time_zone))
        for note in recorded.notes:
            print(note)
        name = "Recorded home"
        home, traces = recorded_until(time.time(), recorded.home, recorded.traces)
    elif any(getattr(options, option) for option in _ROLE_OPTIONS):
        options.refuse("the options that describe a download need --history")
    else:
        name, (home, traces) = _SIMULATED, simulated_until(time.time())
    import_module("homeassistant")
    with TemporaryDirectory(prefix="appliance-finder-demo-") as folder, suppress(CancelledError):
        asyncio.run(_run(Path(folder), name, home, traces, options))


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a port")
    return int(text)


async def _run(
    folder: Path, name: str, home: Home, traces: dict[str, Trace], options: Namespace
) -> None:
    # This needs the demo extra, which the other commands do without.
    from .instance import PASSWORD, USERNAME, Instance

    task = asyncio.current_task()
    assert task
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    # A real home is given nothing that is made up.
    days = 0 if options.history else _EARLIER_DAYS
    instance = Instance(folder, home, traces, name=name, port=options.port, earlier_days=days)
    print(f"Starting Home Assistant with a {name.lower()}...", flush=True)
    async with instance:
        # A download says nothing of its devices, so only its options can give the roles.
        await instance.add_integration(as_offered=name == _SIMULATED)
        print(
            f"\n  Open      {instance.url}/appliance-finder"
            f"\n  Username  {USERNAME}\n  Password  {PASSWORD}\n  Log       {folder / 'output.log'}"
            "\n\nSuggestions appear once the history is read. Ctrl+C stops it; nothing is kept.",
            flush=True,
        )
        while instance.is_running:
            await asyncio.sleep(1)
