"""What the readings settle, in homes of which the registries say nothing."""

from dataclasses import replace

import numpy as np
import pytest

from custom_components.appliance_finder.engine import (
    CHOSEN_ROLES,
    MEAN_S,
    Choice,
    Inventory,
    Meaning,
    Means,
    PowerSensor,
    Question,
    Role,
    Setup,
    Topic,
    review,
)
from tests.engine.sensors.signals import DAY, signals

SEEDS = range(4)


def checked(roles, readings, *, chosen=(), switched=(), same_meter=()):
    """Review a home. A sensor with readings and no role has appeared since set-up."""
    rng = np.random.default_rng(1)
    count = len(next(iter(readings.values())))
    means = Means(0.0, MEAN_S * (count - 1))
    for sensor, power_w in readings.items():
        # No two meters agree exactly.
        scale = rng.uniform(0.99, 1.01) + rng.normal(0, 0.003, count) * (np.ptp(power_w) > 0)
        means.power_w[sensor] = power_w * scale
    sensors = {
        it: PowerSensor(it, device=it, meter=it, system=it, key=it, has_switch=it in switched)
        for it in readings
    }
    sensors |= {
        it: replace(sensors[it], meter="one", system="one", channel=it) for it in same_meter
    }
    choice = Choice({sensor: Role(role) for sensor, role in roles.items()})
    setup = Setup(choice, proposed=frozenset(roles.keys() - chosen))
    return review(setup, Inventory(sensors), means)


def roles_of(found):
    return {sensor: role.value for sensor, role in found.setup.choice.roles.items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_right_home_is_left_alone(seed):
    home = signals(solar=True, battery=True, seed=seed)
    loads = ("kettle", "fridge", "washer", "dryer", "tv", "desk", "server", "heat", "car")
    roles = {"grid": "mains", "solar": "solar", "battery": "battery"} | dict.fromkeys(loads, "plug")
    found = checked(roles, {it: home[it] for it in roles})
    assert found.setup.choice == Choice({it: Role(role) for it, role in roles.items()})
    assert (found.correction, found.questions) == (None, ())


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("backwards", ["grid", "solar", "battery", "dryer", "grid2"])
def test_a_sign_is_worked_out_even_if_the_user_chose_the_sensor(seed, backwards):
    is_phase = backwards == "grid2"
    home = signals(solar=not is_phase, battery=backwards == "battery", seed=seed)
    roles = dict.fromkeys(["grid1", "grid2", "grid3"] if is_phase else ["grid"], "mains")
    roles |= {"solar": "solar", "dryer": "plug", "fridge": "plug"}
    roles |= {"battery": "battery"} if backwards == "battery" else {}
    readings = {it: -home[it] if it == backwards else home[it] for it in roles}
    found = checked(roles, readings, chosen=roles.keys())
    assert (found.setup.choice.inverted, found.correction) == ({backwards}, None)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("grid", ["grid", "import"], ids=["net meter", "no export reading"])
def test_small_panels_on_a_plug_are_solar(seed, sign, grid):
    home = signals(solar=True, seed=seed)
    net_w = home["house"] - 0.15 * home["solar"]
    readings = {"grid": net_w if grid == "grid" else np.maximum(net_w, 0)}
    readings["plug"] = sign * 0.15 * home["solar"]
    found = checked({"grid": "mains", "plug": "plug"}, readings, switched=["plug"])
    assert roles_of(found) == {"grid": "mains", "plug": "solar"}
    assert found.setup.choice.sign("plug") == sign


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("mains", ["grid", "import", "house"])
def test_solar_is_not_added_to_a_sensor_of_the_whole_house(seed, mains):
    home = signals(solar=True, seed=seed)
    found = checked({"m": "mains", "s": "solar"}, {"m": home[mains], "s": home["solar"]})
    assert found.setup.choice.whole_house == (mains == "house")


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_and_sums_are_counted_once(seed):
    home = signals(solar=True, seed=seed)
    right = {"grid": "mains", "solar": "solar", "tv": "plug", "desk": "plug", "washer": "plug"}
    wrong = {
        "grid again": ("mains", home["grid"]),
        "minus grid": ("export", -home["grid"]),
        "solar again": ("solar", home["solar"]),
        "house": ("plug", home["house"]),
        "strip": ("plug", home["tv"] + home["desk"]),
        "washer again": ("plug", home["washer"]),
        "rating": ("plug", np.full(len(home["tv"]), 900.0)),
    }
    readings = {it: home[it] for it in right} | {it: w for it, (_, w) in wrong.items()}
    roles = right | {it: role for it, (role, _) in wrong.items()}
    assert roles_of(checked(roles, readings, switched=["washer"])) == right

    # What the user chose is only offered as a correction.
    found = checked(roles, readings, switched=["washer"], chosen=roles.keys())
    assert (roles_of(found), found.correction.roles) == (roles, right)


def test_two_roofs_and_two_like_phases_are_not_copies():
    home = signals(solar=True)
    roles = {"a": "mains", "b": "mains", "east": "solar", "west": "solar"}
    readings = {it: home["grid" if role == "mains" else "solar"] / 2 for it, role in roles.items()}
    assert roles_of(checked(roles, readings, same_meter=["a", "b"])) == roles


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mains_tells_a_plug_behind_a_circuit_from_one_that_is_used_with_it(seed):
    home = signals(seed=seed)
    circuit_w = home["kettle"] + home["fridge"] + home["washer"]
    plugs = {"circuit": "plug", "kettle": "plug"}
    readings = {"circuit": circuit_w, "kettle": home["kettle"]}
    behind = checked(plugs | {"m": "mains"}, readings | {"m": home["house"]})
    together = checked(plugs | {"m": "mains"}, readings | {"m": home["house"] + home["kettle"]})
    unknown = checked(plugs, readings)

    assert (behind.setup.choice.behind, behind.questions) == ({"kettle": "circuit"}, ())
    assert (together.setup.choice.behind, together.questions) == ({}, ())
    assert unknown.setup.choice.behind == {}
    assert unknown.questions == (Question(Topic.IS_BEHIND, "kettle", "circuit"),)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_later_sensor_joins_only_if_it_shows_in_the_mains(seed):
    home = signals(seed=seed)
    count = len(home["house"])
    readings = {"m": home["house"], "idle": np.zeros(count), "rating": np.full(count, 900.0)}
    readings |= {it: home[it] for it in ("washer", "elsewhere")}
    found = checked({"m": "mains"}, readings)
    assert roles_of(found) == {"m": "mains", "washer": "plug"}
    assert found.questions == (Question(Topic.IS_LOAD, "elsewhere"),)

    first_day = checked({"m": "mains"}, {it: w[:DAY] for it, w in readings.items()})
    assert first_day.questions == ()
    assert "elsewhere" in first_day.waiting


def test_a_sensor_of_another_home_is_asked_about_even_if_it_is_the_only_plug():
    def is_asked_about(seed, signal):
        home = signals(seed=seed)
        found = checked({"m": "mains", "x": "plug"}, {"m": home["house"], "x": home[signal]})
        return found.questions == (Question(Topic.IS_LOAD, "x"),) and "x" not in roles_of(found)

    # Three days of a busy house are not always enough to tell.
    assert sum(is_asked_about(seed, "elsewhere") for seed in range(10)) >= 8
    assert not any(is_asked_about(seed, it) for seed in range(10) for it in ("tv", "washer"))


def test_without_a_mains_it_asks_about_the_sun_but_not_about_a_pump_on_a_timer():
    home = signals(solar=True)
    readings = {"panels": home["solar"], "pump": 700.0 * (home["solar"] > 0)}
    found = checked(dict.fromkeys(readings, "plug"), readings)
    assert found.questions == (Question(Topic.IS_LOAD, "panels"),)


@pytest.mark.parametrize("mains", ["stuck", "held at zero"])
def test_a_mains_that_shows_nothing_costs_no_plug(mains):
    home = signals()
    roles = {"m": "mains", "kettle": "plug", "heat": "plug"}
    mains_w = np.full(len(home["house"]), 300.0 if mains == "stuck" else 3.0)
    found = checked(roles, {"m": mains_w, "kettle": home["kettle"], "heat": home["heat"]})
    assert (roles_of(found), found.questions) == (roles, ())


def test_means_weigh_readings_by_time_and_know_nothing_of_an_outage():
    means = Means(0.0, 4 * MEAN_S)
    times = np.array([1, 1.25, 2, 3.75]) * MEAN_S
    means.add_readings("s", times, np.array([1000, 200, np.nan, 50]))
    np.testing.assert_allclose(means.of("s"), [np.nan, 400, np.nan, np.nan, 50])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_home_keeps_the_users_roles_and_comes_to_rest(seed):
    rng = np.random.default_rng(seed)
    home = signals(solar=True, battery=bool(seed % 2))
    count = rng.choice([1, 5, 40, DAY, len(home["house"])])
    means, sensors, roles = Means(0.0, MEAN_S * (count - 1)), {}, {}
    for name in map(str, range(rng.integers(1, 10))):
        power_w = home[rng.choice([*home])][-count:] * rng.choice([1, 1, 1, -1, 0, 10])
        means.power_w[name] = np.where(
            rng.random(count) < rng.choice([0, 0, 0.3, 1]), np.nan, power_w
        )
        meter = str(rng.integers(5))
        sensors[name] = PowerSensor(
            name,
            [*Meaning, *[Meaning.LOAD] * 8][rng.integers(len(Meaning) + 8)],
            known=rng.random() < 0.5,
            device=meter,
            meter=meter,
            key=name,
            is_phase=rng.random() < 0.2,
        )
        if rng.random() < 0.7:
            roles[name] = [*CHOSEN_ROLES, Role.PLUG, Role.MAINS][rng.integers(7)]
    inventory, choice = Inventory(sensors), Choice().with_roles(roles)
    mine = {it for it in choice.roles if rng.random() < 0.5}
    setup = Setup(choice, proposed=frozenset(choice.roles.keys() - mine))
    for _ in range(3):
        setup = review(setup, inventory, means).setup

    assert review(setup, inventory, means).setup == setup
    assert all(setup.choice.roles.get(it) is choice.roles[it] for it in mine)
    read = [it.id for it in setup.choice.sensors()]
    assert len(read) == len(set(read))
