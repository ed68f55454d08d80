"""`appliance-finder replay`: its options, and what it prints and writes."""

import csv
import json
import sys
from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

import numpy as np
from tqdm import tqdm

from custom_components.appliance_finder.engine import (
    ALWAYS_ON,
    DAY_S,
    HOUR_S,
    LONGEST_MARK_S,
    OTHER,
    UNKNOWN,
    Home,
    MarkNew,
    Models,
    Role,
    Run,
    Verdict,
)
from custom_components.appliance_finder.models import load_models

from .download import read_downloads
from .marks import Marker, Said
from .prices import add_price_options, take_prices
from .replay import Replayed, ReplayedAppliance, replay, stream
from .report import write_report
from .roles import RecordedHome, add_role_options, describe_home, pair
from .rows import DownloadError
from .supply import check_supply
from .table import print_table

# The engine follows each plug through every half minute, however few rows it has.
MAX_PLUG_DAYS = 10_000
_FAULTS = {
    "slow_meter": "the mains reports too seldom to show appliances; it needs to every minute",
    "negative_mains": "the mains goes negative; name the solar or battery sensor",
    "plugs_exceed_mains": "the plugs use more than the mains; check the units and the phases",
    "nonsense": "{sensor} keeps sending impossible values; check its unit",
    "false_readings": "{sensor} sends false readings, which were left out",
    "stuck_power": "{sensor} keeps its last power when the appliance stops; that was left out",
    "wrong_power": "{sensor} reads the wrong power; its counter's energy was used",
    "wrong_counter": "{sensor} disagrees with its plug's power, which was used; check its unit",
    "frozen_mains": "{sensor} stood still while the house did not; that time is unknown",
}


def add_options(parser: ArgumentParser) -> None:
    """Describe the command's options."""
    parser.add_argument("history", type=Path, nargs="+", metavar="HISTORY.csv")
    add_role_options(parser)
    add_price_options(parser)
    parser.add_argument(
        "--kind",
        action="append",
        default=[],
        type=pair,
        metavar="ENTITY=KIND",
        help="say what is on a plug",
    )
    parser.add_argument(
        "--has", action="append", default=[], metavar="KIND", help="say that the mains has one"
    )
    parser.add_argument(
        "--mark",
        action="append",
        default=[],
        type=Said.parse,
        metavar="KIND=START/END",
        help="say what ran in the mains between two times",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.add_argument("--power", type=Path, metavar="OUT.csv", help="write one-minute means")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="write a page with charts")


def main(options: Namespace) -> None:
    """Replay some History downloads."""
    for output in (options.power, options.report):
        if output and output.exists() and any(map(output.samefile, options.history)):
            raise DownloadError(f"{output}: writing the output there would overwrite the download")
    prices = options.price, options.export_price
    download = read_downloads(options.history, options.time_zone, prices)
    currency = dict(options.unit).get(options.price, "").partition("/")[0]
    tariff, download = take_prices(options, download)
    recorded = describe_home(options, download, dict(options.kind))
    # Its traces may be large, and have been copied where they needed another unit.
    del download
    _check_length(recorded)
    recorded = check_supply(recorded, {*options.plug, *dict(options.kind)})
    home, traces = recorded.home, recorded.traces
    models = load_models()
    plugs = [sensor.id for sensor in home.with_role(Role.PLUG)]
    for entity in dict(options.kind):
        if entity not in plugs:
            raise DownloadError(f"there is no plug {entity}, which --kind names")
    _check_kinds(options, home, models)
    marker = Marker(_checked(it.in_zone(home.time_zone), recorded) for it in options.mark)
    for note in recorded.notes:
        print(note, file=sys.stderr)
    count = sum(len(trace.times) for trace in traces.values())
    tqdm.monitor_interval = 0
    with tqdm(total=count, unit=" readings", leave=False, disable=None) as bar:
        result = replay(
            home,
            stream(traces),
            models,
            dict(options.kind),
            bar.update,
            tariff,
            has=options.has,
            marker=marker,
        )
    for mark, _ in marker.refused:
        print(f"Note: nothing switched on and off in {_describe(mark)}.", file=sys.stderr)
    for fault, sensor in sorted(result.faults):
        print(f"Note: {_FAULTS[fault].format(sensor=sensor)}.", file=sys.stderr)
    if any(it.whole is None for it in result.spent.values()):
        print("Note: the prices leave a gap, so some costs are unknown.", file=sys.stderr)
    if options.power:
        _write_power(result, options.power)
    if options.report:
        write_report(
            result, ", ".join(path.name for path in options.history), options.report, currency
        )
    if options.json:
        print(json.dumps(_as_json(result), indent=1))
    else:
        _print_tables(result)


def _check_length(recorded: RecordedHome) -> None:
    times = [trace.times for trace in recorded.traces.values() if len(trace.times)]
    days = (max(it[-1] for it in times) - min(it[0] for it in times)) / DAY_S
    plugs = len(recorded.home.with_role(Role.PLUG))
    if plugs * days > MAX_PLUG_DAYS:
        raise DownloadError(
            f"{days:.0f} days are too many for {plugs} plugs;"
            f" choose at most {MAX_PLUG_DAYS // plugs} days, or fewer plugs"
        )


def _check_kinds(options: Namespace, home: Home, models: Models) -> None:
    for kind in (*dict(options.kind).values(), *options.has, *(it.kind for it in options.mark)):
        if kind not in models.table.kinds:
            raise DownloadError(f"{kind} is not one of the kinds: {', '.join(models.table.kinds)}")
    if (options.has or options.mark) and not home.with_role(Role.MAINS):
        raise DownloadError("--has and --mark are about the mains, so they need --mains")


def _checked(mark: MarkNew, recorded: RecordedHome) -> MarkNew:
    times = [it.times[[0, -1]] for it in recorded.traces.values() if len(it.times)]
    if not 0 < mark.end - mark.start <= LONGEST_MARK_S:
        hours = LONGEST_MARK_S / HOUR_S
        raise DownloadError(f"{_describe(mark)} must end after it starts, within {hours:.0f} hours")
    if mark.end < np.min(times) or mark.start > np.max(times):
        raise DownloadError(f"{_describe(mark)} is outside the download")
    return mark


def _describe(mark: MarkNew) -> str:
    return f"the mark {mark.kind}={_iso(mark.start)}/{_iso(mark.end)}"


def _iso(time: float | None) -> str | None:
    return None if time is None else datetime.fromtimestamp(time, UTC).isoformat()


def _kind(verdict: Verdict) -> str:
    return verdict.candidates[0].kind if verdict.sure else UNKNOWN


def _rounded(cost: float | None) -> float | None:
    return None if cost is None else round(cost, 6)


def _run_cost(result: Replayed, run: Run) -> dict[str, float | None]:
    return {"cost": _rounded(result.prices.run_cost(run))} if result.prices else {}


def _cost(result: Replayed, *keys: str) -> float | None:
    costs = [result.spent[key].whole for key in keys]
    return None if None in costs else _rounded(sum(filter(None, costs)))


def _spent_json(result: Replayed, key: str) -> dict[str, object]:
    if (spent := result.spent.get(key)) is None:
        return {}
    sources = zip(("grid", "solar", "battery"), spent.kwh_from, spent.cost_from, strict=True)
    supply = {name: {"kwh": round(kwh, 6), "cost": _rounded(cost)} for name, kwh, cost in sources}
    return {"cost": _cost(result, key), "from": None if spent.whole is None else supply}


def _as_json(result: Replayed) -> dict[str, object]:
    ids = {appliance.key: appliance.id for appliance in result.appliances}
    parts = {"total": [*result.spent], ALWAYS_ON: [ALWAYS_ON], OTHER: [OTHER]}
    return {
        "total_kwh": round(result.total_kwh, 6),
        "always_on_kwh": round(result.always_on_kwh, 6),
        "other_kwh": round(result.other_kwh, 6),
        **{f"{name}_cost": _cost(result, *keys) for name, keys in parts.items() if result.spent},
        "plugs": [
            {
                "entity": entity,
                "kind": _kind(verdict),
                "candidates": [
                    {"kind": it.kind, "probability": round(it.probability, 4)}
                    for it in verdict.candidates
                ],
            }
            for entity, verdict in result.plugs.items()
        ],
        "appliances": [_appliance_json(result, appliance) for appliance in result.appliances],
        "events": [
            {"appliance": ids[it.appliance], "type": it.type.value, "time": _iso(it.at)}
            | ({"programme": it.run.programme} if it.run.programme else {})
            | _run_cost(result, it.run)
            for it in result.events
        ],
    }


def _appliance_json(result: Replayed, appliance: ReplayedAppliance) -> dict[str, object]:
    return {
        "id": appliance.id,
        "kind": appliance.kind,
        "source": appliance.source,
        "entity": appliance.entity,
        "suggested_at": _iso(appliance.suggested_at),
        "energy_kwh": round(appliance.energy_kwh, 6),
        **_spent_json(result, appliance.key),
        "runs": [
            {
                "start": _iso(run.start),
                "end": _iso(run.end),
                "energy_kwh": round(run.energy_kwh, 6),
                **_run_cost(result, run),
                "programme": run.programme,
                "start_announced": _iso(started),
                "end_announced": _iso(finished),
            }
            for run, (started, finished) in zip(appliance.runs, appliance.announced, strict=True)
        ],
    }


def _print_tables(result: Replayed) -> None:
    def energy(kwh: float) -> tuple[str, str]:
        return f"{kwh:.2f}", f"{kwh / result.total_kwh:.0%}" if result.total_kwh else ""

    def cost(*keys: str) -> list[str]:
        if not result.spent:
            return []
        return ["" if (amount := _cost(result, *keys)) is None else f"{amount:.2f}"]

    def guesses(verdict: Verdict) -> str:
        return ", ".join(f"{it.kind} {it.probability:.0%}" for it in verdict.candidates)

    if result.plugs:
        print_table(
            "Plugs",
            ("Plug", "Kind", "Likeliest"),
            [(entity, _kind(it), guesses(it)) for entity, it in result.plugs.items()],
        )
    zone = result.engine.home.time_zone
    rows: list[tuple[object, ...]] = [
        (
            it.id,
            "mains" if it.source == "mains" else it.entity,
            f"{datetime.fromtimestamp(it.suggested_at, zone):%Y-%m-%d %H:%M}",
            len(it.runs),
            *energy(it.energy_kwh),
            *cost(it.key),
        )
        for it in sorted(result.appliances, key=lambda it: -it.energy_kwh)
    ]
    rows += [
        (name, "", "", "", *energy(kwh), *cost(*keys))
        for name, kwh, keys in (
            ("always on", result.always_on_kwh, [ALWAYS_ON]),
            ("other", result.other_kwh, [OTHER]),
            ("total", result.total_kwh, [*result.spent]),
        )
    ]
    header = ("Appliance", "Found on", "Suggested", "Runs", "kWh", "Share")
    print_table("Appliances", (*header, "Cost") if result.spent else header, rows)


def _write_power(result: Replayed, path: Path) -> None:
    times = (_iso(result.start + 60 * minute) for minute in range(result.minutes))
    columns = [
        chain.from_iterable(np.round(day_w, 2).tolist() for day_w in it.days_w())
        for it in result.appliances
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["time", *(it.id for it in result.appliances)])
        writer.writerows(zip(times, *columns, strict=True))
