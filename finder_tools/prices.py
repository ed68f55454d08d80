"""The command-line options that name a download's prices."""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace

import numpy as np

from custom_components.appliance_finder.engine import UNITS, Meter, Role, Schedule, SetTariff

from .download import Download
from .rows import DownloadError


def add_price_options(parser: ArgumentParser) -> None:
    """Add the options that take_prices() reads."""
    parser.add_argument("--price", metavar="ENTITY", help="the import price per kWh")
    parser.add_argument(
        "--export-price", metavar="ENTITY", help="what export earns per kWh; without, solar is free"
    )


def take_prices(options: Namespace, download: Download) -> tuple[SetTariff | None, Download]:
    """Return the prices, and the download without them. Their units are taken off the options."""
    if options.export_price and not options.price:
        raise DownloadError("--export-price needs --price")
    if not options.price:
        return None, download
    units = dict(options.unit)
    named = {"price": options.price, "export-price": options.export_price}
    imports, exports = (
        (_meter(option, entity, download, units.get(entity, "/kWh")),) if entity else ()
        for option, entity in named.items()
    )
    options.unit = [it for it in options.unit if it[0] not in named.values()]
    rest = {key: it for key, it in download.traces.items() if key not in named.values()}
    return SetTariff(0.0, -math.inf, "", imports, exports), replace(download, traces=rest)


def _meter(option: str, entity: str, download: Download, unit: str) -> Meter:
    trace = download.traces.get(entity)
    download.check_numbers([entity])
    if trace is None or not np.isfinite(trace.values).any():
        raise DownloadError(f"there are no readings of {entity}, which --{option} names")
    if (kwh := UNITS[Role.COUNTER].get(unit.partition("/")[2])) is None:
        raise DownloadError(f"the unit of {entity} must be like EUR/kWh or EUR/MWh, not {unit}")
    changes = zip(trace.times.tolist(), (trace.values / kwh).tolist(), strict=True)
    return Meter(Schedule.of(*changes))
