"""Turns format 1, which was the first release's whole working state, into format 2.

Both are plain JSON here. Nothing comes from the engine, whose classes are free to change.
"""

import base64
import math
import zlib
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

_BIN_S, _DAY_BINS, _HOUR_S, _WS_PER_KWH = 30, 2880, 3600, 3.6e6
_SLOTS = ("fridge", "kettle", "microwave", "dishwasher", "washing_machine", "dryer")
_EXAMPLES, _CURVE_POINTS = 12, 48
_UNCHANGED = (
    *("now", "began", "lent", "followed", "stays", "runs", "suggested_at"),
    *("always_on_kwh", "other_kwh"),
)

type _Json = Any
type _Array = NDArray[Any]


def journal(old: _Json) -> _Json:
    """Return the journal."""
    return {
        "announced": old["told"],
        "totals_kwh": old["totals_kwh"],
        "new_names": old["new_names"],
    }


def snapshot(old: _Json) -> _Json:
    """Return the facts and the evidence. The plugs' past days had no curves, and get none."""
    now, mains, profiles = old["now"], old["mains"], old["recogniser"]["profiles"]
    facts = {name: old[name] for name in _UNCHANGED} | {
        "appliances": {key: _appliance(it) for key, it in old["appliances"].items()},
        "ledger": _ledger(old),
        "sensor_facts": {
            key: {
                "role": "plug" if key in old["plugs"] else None,
                "value": it["value"],
                "since": it["since"],
            }
            for key, it in old["sources"].items()
        },
        "plug_facts": {key: _plug(it, profiles[key], now) for key, it in old["plugs"].items()},
        "taught": {
            load: _taught(it, old["stays"].get(load, []))
            for load, it in old["recogniser"]["known"].items()
        },
        "mains_loads": _mains_loads(mains) if mains else {},
        "always_on_w": mains["always_on"]["power_w"] if mains else None,
        "unbooked_kwh": _unbooked_kwh(old),
    }
    days = _mains_days(mains) if mains else []
    today = {
        "plugs_today": _plugs_today(profiles, now),
        "mains_today": days.pop() if days else None,
    }
    named = {f"mains-{datetime.fromtimestamp(it['start'], UTC):%Y%m%dT%H%M%S}": it for it in days}
    return {"facts": facts, "today": today, "days": named}


def _read(packed: _Json) -> _Array:
    raw = zlib.decompress(base64.b64decode(packed["zlib"]))
    return np.frombuffer(raw, packed["dtype"]).reshape(packed["shape"])


def _packed(values: Any, dtype: str = "<f4") -> _Json:
    array = np.asarray(values, dtype)
    text = base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()
    return {"dtype": dtype, "shape": list(array.shape), "zlib": text}


def _appliance(old: _Json) -> _Json:
    announcer = {
        "announced" if name == "told" else name: it for name, it in old["announcer"].items()
    }
    rest = {name: it for name, it in old.items() if name != "watch"}
    return rest | {"announcer": announcer, "warnings": old["watch"]}


def _ledger(old: _Json) -> _Json:
    """It did not say which hours it had seen. Those with no energy at all are taken as unseen."""
    accounts = {name: _read(it) for name, it in old["ledger"]["accounts"].items()}
    seen = np.any([it > 0 for it in accounts.values()], axis=0)
    seen_s = {name: seen for name in accounts if name.startswith("plug:")}
    if "house" in accounts:
        seen_s["house"] = accounts["house"] > 0
    return old["ledger"] | {
        "seen_s": {name: _packed(it * _HOUR_S, "<f8") for name, it in seen_s.items()}
    }


def _unbooked_kwh(old: _Json) -> dict[str, float]:
    used_ws = {}
    for plug in old["plugs"].values():
        meter = plug["meter"]
        open_ws = meter["bin_ws"] + meter["power_w"] * (old["now"] - meter["since"])
        used_ws[plug["load"]] = sum(meter["bins_w"]) * _BIN_S + open_ws
    if mains := old["mains"]:
        closed_ws = sum(mains["settler"]["accounts"]["unbooked_w"]) * _BIN_S
        used_ws["house"] = closed_ws + mains["board"]["meter"]["bin_ws"]
    return {name: it / _WS_PER_KWH for name, it in used_ws.items() if it > 0}


def _plug(old: _Json, profile: _Json, now: float) -> _Json:
    kept = ("change", "verdict", "answered_at", "ruled_out", "visits")
    return {name: profile[name] for name in kept} | {
        "load": old["load"],
        "question": old["question"],
        "days": [day["start"] for day in profile["days"]],
        "open_run": _open_run(old["tracker"], now),
    }


def _open_run(tracker: _Json, now: float) -> _Json:
    use = tracker["use"]
    if not use or not use["announced"] or now <= use["start"]:
        return None
    energy_ws = use["energy_ws"] + (tracker["power_w"] or 0) * (now - tracker["time"])
    marked = use["start"] + use["slice_s"] * np.arange(len(use["marks_ws"]))
    edges, step_s = np.linspace(use["start"], now, _CURVE_POINTS + 1, retstep=True)
    used_ws = np.interp(edges, [*marked, now], [*use["marks_ws"], energy_ws])
    curve_w = np.rint(np.diff(used_ws).clip(0) / step_s).astype(int).tolist()
    return {
        "start": use["start"],
        "end": now,
        "energy_kwh": energy_ws / _WS_PER_KWH,
        "curve_w": curve_w,
    }


def _taught(old: _Json, stays: _Json) -> _Json:
    def plug_on(day_start: float) -> str:
        earlier = [plug for since, plug in stays if since < day_start + 24 * _HOUR_S]
        return str(earlier[-1]) if earlier else ""

    days = [[plug_on(it["start"]), it["start"]] for it in old["examples"]]
    return {"days": days, "last_use": old["last_use"], "learnt_until": old["learnt_until"]}


def _plugs_today(profiles: _Json, now: float) -> list[_Json]:
    days: dict[float, _Json] = {}
    for plug, profile in profiles.items():
        if (start := float(profile["day_start"])) == -math.inf:
            continue
        sketch = profile["sketch"]
        held_w, open_s = float(sketch["held_w"]), int(now) - sketch["opened"]
        open_ws = float(sketch["used_ws"]) + held_w * (int(now) - sketch["time"])
        levels_dw = np.array([*sketch["levels_dw"], np.round(10 * open_ws / max(open_s, 1))])
        days.setdefault(start, {"start": start, "curves": {}})["curves"][plug] = {
            "start": sketch["start"],
            "lengths_s": _packed([*sketch["lengths_s"], max(open_s, 0)]),
            "levels_dw": _packed(np.where(levels_dw < 0, np.nan, levels_dw)),
        }
    return list(days.values())


def _block(use: _Json, mode: int = 0) -> _Json:
    on = use["on"]
    shape = {"power_w": use["power_w"], "edges_s": use["edges_s"], "mode": mode}
    return shape | {
        "start": on["time"],
        "reactive_var": on["reactive_var"],
        "surge_w": on["surge_w"],
    }


def _mains_loads(mains: _Json) -> _Json:
    roster, settler = mains["known"]["roster"], mains["settler"]
    catalogue, lent = settler["catalogue"], settler["loans"]["by_load"]
    tracks = roster["kinds"] | {load: it["track"] for load, it in roster["loans"].items()}
    loads: _Json = {
        load: {"offered": load in settler["offered"], "verdict": mains["named"].get(load)}
        for load in (*roster["kinds"], *lent, *catalogue["loads"])
    }
    for load, track in tracks.items():
        loads[load] |= {
            "kind": track["kind"],
            "level_w": track["evidence"]["level_w"],
            "rejected": [
                {
                    "start": it["start"],
                    "power_w": it["level_w"],
                    "edges_s": [0, round(it["duration_s"])],
                }
                for it in track["evidence"]["rejected"]
            ],
        }
    for load, own in catalogue["loads"].items():
        loads[load] |= {
            "rejected": list(map(_block, own["rejected"])),
            "shared_with": own["claimed"],
        }
        if taught := own["taught"]:
            ratio, power_w = taught["reactive_ratio"], taught["power_w"]
            shown = {"start": own["seen_at"], "power_w": power_w, "edges_s": [0, 1]}
            loads[load]["shown"] = shown | {"reactive_var": ratio and ratio * power_w}
    for load, loan in lent.items():
        loads[load] |= {"kind": loan["kind"], "by_steps": load in catalogue["loads"]}
    for load, loan in roster["loans"].items():
        kind = loan["track"]["kind"]
        level_w = _read(loan["levels_w"])[_SLOTS.index(kind) if kind in _SLOTS else -1]
        loads[load] |= {name: loan[name] for name in ("standby_w", "gain", "has_twin", "quality")}
        loads[load]["level_w"] = float(level_w)
    by_label: dict[str, list[_Json]] = {}
    for use in catalogue["history"]["uses"]:
        by_label.setdefault(use["load"] or use["claimant"] or "", []).append(use)
    for label, uses in by_label.items():
        load, _, mode = label.partition("#mode")
        if load in loads:
            examples = [_block(it, int(mode or 0)) for it in uses[-_EXAMPLES:]]
            loads[load]["examples"] = loads[load].get("examples", []) + examples
    return loads


def _steps(mains: _Json) -> _Array:
    """Return the steps that its uses were made of, as the evidence has them but in real time."""
    board, settler = mains["board"], mains["settler"]
    uses = [
        (it, it["plugged"])
        for it in (*settler["catalogue"]["history"]["uses"], *settler["pending"])
    ]
    uses += [(it, False) for it in board["joiner"]["uses"]]
    uses += [(it, True) for it in board["plug_joiner"]["uses"]]

    def row(on: _Json, offset_s: float, delta_w: float, plugged: bool) -> list[float]:
        var = (
            math.nan
            if on["reactive_var"] is None
            else math.copysign(1, delta_w) * on["reactive_var"]
        )
        surge_w = on["surge_w"] * (delta_w > 0)
        return [on["time"] + offset_s, delta_w, var, surge_w, on["rise_s"], on["doubtful"], plugged]

    rows = [row(on, 0, on["delta_w"], False) for on in board["pairing"]["open"]]
    for use, plugged in uses:
        # One pulse switched off by as much less than its power as it had come on by more.
        up_w = use["on"]["delta_w"] if len(use["edges_s"]) == 2 else use["power_w"]
        for number, offset_s in enumerate(use["edges_s"]):
            rows.append(row(use["on"], offset_s, up_w - 2 * use["power_w"] * (number % 2), plugged))
    return np.array(sorted(rows, key=lambda it: it[0]), np.float64).reshape(-1, 7)


def _mains_days(mains: _Json) -> list[_Json]:
    """Return the days that it has bins of, oldest first. The last is the one in progress."""
    known, steps = mains["known"], _steps(mains)
    end = known["end"]

    def pieces(series: _Json, newest_w: _Json) -> list[tuple[int, _Array]]:
        newest = np.array([float(it) for it in newest_w])
        return [(series["start"], _read(series["power_w"])), (end - len(newest), newest)]

    remainder = pieces(known["history"]["mains"], known["unsettled_w"])
    plugs = pieces(known["history"]["plugs"], known["plugs_w"])
    lent = {
        load: pieces(it["plug"], it["newest_w"]) for load, it in known["roster"]["loans"].items()
    }
    everything = [it for each in (remainder, *lent.values()) for it in each if len(it[1])]
    numbers = {
        at // _DAY_BINS for start, bins in everything for at in range(start, start + len(bins))
    }
    days = []
    for number in sorted(numbers | {(end - 1) // _DAY_BINS} if end else ()):
        start = float(number * _DAY_BINS * _BIN_S)
        inside = steps[(steps[:, 0] >= start) & (steps[:, 0] < start + _DAY_BINS * _BIN_S)]
        lent_w = {load: _day_of(it, number) for load, it in lent.items()}
        days.append(
            {
                "start": start,
                "remainder_w": _packed(_day_of(remainder, number)),
                "plugs_w": _packed(_day_of(plugs, number)),
                "lent_w": {
                    load: _packed(it) for load, it in lent_w.items() if np.isfinite(it).any()
                },
                "steps": _packed(inside - np.eye(7)[0] * start),
            }
        )
    return days


def _day_of(pieces: list[tuple[int, _Array]], number: int) -> _Array:
    day = np.full(_DAY_BINS, np.nan)
    for start, bins in pieces:
        at = np.arange(len(bins)) + start - number * _DAY_BINS
        inside = (at >= 0) & (at < _DAY_BINS)
        day[at[inside]] = bins[inside]
    return day
