"""Writes a configuration folder for a Home Assistant that listens on loopback and calls nobody."""

import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from custom_components.appliance_finder.engine import Floats, Home, Role, Sensor

from ..trace import Trace

HOST = "127.0.0.1"
SENSORS_DOMAIN = "demo_home"
INTEGRATION = Path(__file__).parents[2] / "custom_components" / "appliance_finder"

# These go online, and add an entry for themselves unless they find one. Not every release has both.
_CALLERS = ("analytics", "marketplace")
_LIST_COMPONENTS = (
    "import importlib.util, os;"
    "folder, = importlib.util.find_spec('homeassistant').submodule_search_locations;"
    "print(*os.listdir(folder + '/components'))"
)
_METER = "Electricity meter"
_LONG_AGO = "2026-01-01T00:00:00+00:00"
_CLASS_AND_UNIT = {
    Role.REACTIVE: ("reactive_power", "var"),
    Role.APPARENT: ("apparent_power", "VA"),
    Role.POWER_FACTOR: ("power_factor", None),
    Role.COUNTER: ("energy", "kWh"),
    Role.TEMPERATURE: ("temperature", "°C"),
}
# There is no default_config, whose integrations search the network.
_CONFIGURATION = """\
homeassistant: {home}
frontend:
recorder:
  commit_interval: 1
history:
logbook:
energy:
repairs:
automation: !include automations.yaml
logger:
  default: info
"""


def write_folder(folder: Path, name: str, home: Home, traces: Mapping[str, Trace]) -> None:
    """Fill an empty folder. Sensor ids are entity ids, and their traces may run into the future."""
    components = folder / "custom_components"
    shutil.copytree(Path(__file__).with_name(SENSORS_DOMAIN), components / SENSORS_DOMAIN)
    # Without this, an editable install's custom_components folder would be loaded instead.
    (components / "__init__.py").touch()
    (components / INTEGRATION.name).symlink_to(INTEGRATION, target_is_directory=True)
    core = {"name": name, "time_zone": str(home.time_zone), "country": "GB", "currency": "GBP"}
    (folder / "configuration.yaml").write_text(_CONFIGURATION.format(home=json.dumps(core)))
    (folder / "automations.yaml").write_text("[]\n")
    _write_sensors(folder / SENSORS_DOMAIN, home, traces)
    write_held(folder, {})


def write_held(folder: Path, held: Mapping[str, float | None]) -> None:
    """Store the values that sensors are to start with instead of their traces."""
    (folder / SENSORS_DOMAIN / "held.json").write_text(json.dumps(held))


def write_earlier(folder: Path, statistics: Mapping[str, Floats]) -> None:
    """Store the hourly statistics that the recorder is to start with."""
    np.savez(folder / SENSORS_DOMAIN / "earlier.npz", allow_pickle=False, **statistics)


def _write_sensors(folder: Path, home: Home, traces: Mapping[str, Trace]) -> None:
    by_id = {sensor.id: sensor for sensor in home.sensors}

    def describe(sensor: Sensor) -> dict[str, str | None]:
        device = by_id[sensor.parent] if sensor.parent and sensor.role is not Role.PLUG else sensor
        device_class, unit = _CLASS_AND_UNIT.get(sensor.role, ("power", "W"))
        name = device.name or device.id.partition(".")[2]
        # The phases are sensors of one meter, which also has the grid's counters.
        is_phase = device.role is Role.MAINS and len(home.with_role(Role.MAINS)) > 1
        return {
            "entity_id": sensor.id,
            "device": _METER if is_phase else name,
            "name": name if is_phase and sensor is device else None,
            "area": device.area,
            "device_class": device_class,
            "unit": unit,
        }

    folder.mkdir()
    described = [describe(it) for it in home.sensors] + [
        {"entity_id": it.id, "device": it.name, "area": it.area_id, "device_class": "", "unit": ""}
        for it in home.states
    ]
    (folder / "sensors.json").write_text(json.dumps(described))
    keys = *by_id, *home.states_by_id
    readings = {key: np.stack([traces[key].times, traces[key].values]) for key in keys}
    np.savez(folder / "readings.npz", allow_pickle=False, **readings)


def write_storage(folder: Path, port: int, name: str, python: Path | str) -> None:
    """Write the settings that keep the Home Assistant in a Python's environment to itself."""

    def store(key: str, version: int, minor_version: int, data: object) -> None:
        stored = {"version": version, "minor_version": minor_version, "key": key, "data": data}
        (folder / ".storage" / key).write_text(json.dumps(stored))

    (folder / ".storage").mkdir()
    # An address given in YAML is only a five-minute trial, after which it opens every interface.
    server = {
        "server_host": [HOST],
        "server_port": port,
        "cors_allowed_origins": [],
        "login_attempts_threshold": -1,
        "ip_ban_enabled": True,
        "ssl_profile": "modern",
        "use_x_frame_options": True,
        "created_at": _LONG_AGO,
        "error": None,
        "error_message": None,
    }
    store("http", 2, 2, {"stable": server, "pending": None, "yaml_migration_done": True})
    # These steps would set up the weather, radio stations and speech, all from the internet.
    store("onboarding", 4, 1, {"done": ["core_config", "analytics", "integration"]})
    present = subprocess.check_output([python, "-P", "-c", _LIST_COMPONENTS], text=True).split()
    entries = [_entry(it, it.capitalize(), disabled=True) for it in _CALLERS if it in present]
    entries.append(_entry(SENSORS_DOMAIN, name, disabled=False))
    store("core.config_entries", 1, 5, {"entries": entries})


def _entry(domain: str, title: str, *, disabled: bool) -> dict[str, object]:
    return {
        "domain": domain,
        "title": title,
        "entry_id": domain,
        "source": "system",
        "disabled_by": "user" if disabled else None,
        "data": {},
        "options": {},
        "subentries": [],
        "discovery_keys": {},
        "unique_id": None,
        "version": 1,
        "minor_version": 1,
        "pref_disable_new_entities": False,
        "pref_disable_polling": False,
        "created_at": _LONG_AGO,
        "modified_at": _LONG_AGO,
    }
