"""The sums behind months and years."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    Home,
    Hourly,
    Meter,
    Role,
    Schedule,
    Sensor,
    SetTariff,
    Span,
    edges,
    hourly_prices,
    lowest_draw_w,
    plug_kwh,
    share_out,
    without_inner,
)

HOUR, NAN = 3600, np.nan
BERLIN = ZoneInfo("Europe/Berlin")


def test_periods_are_local_and_go_no_further_back_than_the_statistics():
    first, now = (datetime(*it, tzinfo=BERLIN).timestamp() for it in ((2024, 3, 9), (2026, 1, 1)))
    march = np.diff(edges(Span.MONTH, 10**9, first, now, BERLIN)) / HOUR
    assert march.tolist() == [24] * 30 + [23]
    assert edges(Span.YEAR, 0, first, now, BERLIN)[0] == now
    assert len(edges(Span.YEARS, 0, first, now, BERLIN)) == 4


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_add_up_to_the_house_and_to_what_came_before_it(seed):
    rng = np.random.default_rng(seed)
    price, since = rng.uniform(-0.1, 0.5, 100), int(rng.integers(100))
    kwh = {key: rng.uniform(0, 1, 100) for key in ("fridge", "always_on", "other")}
    for key in ("always_on", "other"):
        kwh[key][:since] = 0
    kwh["house"] = sum(kwh.values()) * (np.arange(100) >= since)
    times = [0, 30, 31, 70, 100]

    def totals(it):
        columns = np.array([it, 0 * it, it * price, it]).T
        return np.vstack([np.zeros(4), columns.cumsum(axis=0)])[[*times, since]]

    known = {key: totals(it) for key, it in kwh.items() if key != "other"}
    view = share_out(times, known, 0, since)
    for key in ("fridge", "always_on", "other"):
        assert view.kwh[key] == pytest.approx(np.add.reduceat(kwh[key], times[:-1]), abs=1e-3)
        assert sum(filter(None, view.costs[key])) == pytest.approx(kwh[key] @ price, abs=1e-3)
        assert not any(view.unpriced[key])


@pytest.mark.parametrize(
    ("mean_w", "odd_kwh", "day_kwh"),
    [
        pytest.param(100, 0.11, 24 * 0.11, id="the counter is borne out"),
        pytest.param(100, 9.0, 2.4, id="the counter jumps"),
        pytest.param(100, -50.0, 2.4, id="the counter falls"),
        pytest.param(100, NAN, 2.4, id="the counter is away"),
        pytest.param(NAN, 5000.0, 23 * 0.11, id="there is only a counter, which jumps"),
    ],
)
def test_a_plugs_day_is_its_counters_unless_that_cannot_be_right(mean_w, odd_kwh, day_kwh):
    sums_kwh = np.cumsum([7.0] + [0.11] * 12 + [odd_kwh] + [0.11] * 11)
    assert np.nansum(plug_kwh(np.full(24, mean_w), sums_kwh)) == pytest.approx(day_kwh)


def test_a_sub_meter_keeps_only_what_the_plugs_behind_it_leave():
    left = without_inner(np.array([3, 3, 1, NAN]), [np.array([1, NAN, 2, 1])])
    assert left == pytest.approx([2, 3, 0, NAN], nan_ok=True)


def test_an_earlier_hour_is_priced_by_its_bill_and_its_share_of_solar():
    def rates(*values):
        return Schedule(HOUR * np.arange(len(values) + 1.0), np.array([*values, NAN]))

    grid = Meter(None, rates(2, 1, 1), rates(0.6, 0.4))
    flows = {"imported": [grid.counted_kw], "solar": [rates(0, 3, 0)]}
    prices = hourly_prices(SetTariff(0, 0, "", (grid,), (), flows), 0, 3)
    assert prices == pytest.approx([0.3, 0.1, NAN], nan_ok=True)


@pytest.mark.parametrize(("battery_w", "lowest_w"), [(None, 120), (150, 170)])
def test_the_lowest_draw_is_the_houses_whatever_the_sun_and_a_battery_do(battery_w, lowest_w):
    sun_w = np.tile(np.repeat([0, 100, 900, 0], 6), 7) * 1.0
    grid_w = 170 - sun_w - (battery_w or 0)
    sensors = {
        Role.MAINS: Hourly(grid_w, np.where(np.arange(168) % 24, grid_w - 50, 0), grid_w),
        Role.SOLAR: Hourly(*[np.where(sun_w, sun_w, NAN)] * 3),
    }
    if battery_w:
        sensors[Role.BATTERY] = Hourly(*[np.full(168, battery_w * 1.0)] * 3)
    assert lowest_draw_w(Home(tuple(Sensor(it, it) for it in sensors)), sensors) == lowest_w
