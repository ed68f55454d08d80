"""Builds the homes in homes/*.yaml as their integrations would register them.

A home is its devices, each as "integration/Name", and each device is its sensors. A sensor is
either a translation key, which must be in the installed integration, with ":" before any
placeholder's value; or "unique id|Name". Its value is what it reads, as a sum of the signals in
`signals`, followed by any of:

    kW, kWh             its unit, if that is not W
    diagnostic          its category
    no_state_class      it is not said to be a measurement
    unregistered        it has no unique id, and so no registry entry or device
    PLUG, PHASE         the truth: it must be a plug, or one of the mains' several parts
    grid.stat_rate      its place in the Energy settings; grid2 is a second grid entry

A device's "_" holds its model, its switches, its area, and the device that it is reached `via`
or is a `child_of`. The home's "_" lists what it has: solar, battery, no_mains, needs_readings.
"""

import json
import re
import time
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import homeassistant.components
import numpy as np
import yaml
from homeassistant.components.energy.data import async_get_manager
from homeassistant.const import EntityCategory
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity import entity_sources
from homeassistant.util import slugify
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.appliance_finder.engine import MEAN_S, Role
from finder_tools.trace import Trace
from tests.engine.sensors.signals import DAY, MOMENTS, signals

COMPONENTS = Path(homeassistant.components.__path__[0])
# Every home has these two.
PLUGS = {
    "tplink/Kettle": {"_": {"switches": 1}, "current_consumption": "kettle PLUG"},
    "shelly/Fridge": {"_": {"switches": 1}, "switch:0-power|Power": "fridge PLUG"},
}


def load(name):
    return yaml.safe_load((Path(__file__).parent / "homes" / f"{name}.yaml").read_text())


@cache
def installed_names(integration):
    path = COMPONENTS / integration / "translations" / "en.json"
    return json.loads(path.read_text())["entity"]["sensor"]


@dataclass
class RealHome:
    house: object
    has: list
    power_w: dict = field(default_factory=dict)
    scales: dict = field(default_factory=dict)
    tagged: dict = field(default_factory=lambda: {"PLUG": set(), "PHASE": set()})
    settings: dict = field(default_factory=dict)
    devices: dict = field(default_factory=dict)
    entries: dict = field(default_factory=dict)

    @classmethod
    async def build(cls, house, described, plugs=PLUGS):
        home = cls(house, described.get("_", []))
        home.signals = signals(solar="solar" in home.has, battery="battery" in home.has)
        home.add(plugs | described)
        home.show(-1)
        manager = await async_get_manager(house.hass)
        entries = {name: it for name, it in home.settings.items() if "device" not in name}
        # Newer releases' sources are not in this one's schema, so the settings are not validated.
        await manager.async_update(
            {
                "energy_sources": [
                    {"type": re.sub(r"\d", "", n)} | it for n, it in entries.items()
                ],
                "device_consumption": [it for n, it in home.settings.items() if n not in entries],
            }
        )
        return home

    def add(self, described):
        for label, sensors in described.items():
            if label != "_":
                platform, name = label.split("/")
                about = sensors.get("_", {})
                device = self._device(platform, name, about)
                for key, value in sensors.items():
                    if key != "_":
                        self._sensor(platform, device, name, about, key, str(value))

    def _device(self, platform, name, about):
        hass = self.house.hass
        above = self.devices.get(about.get("via") or about.get("child_of"))
        system = about.get("system", platform if platform in ("zha", "mqtt") else name)
        entry = above[1] if above else self.entries.get((platform, system))
        if entry is None:
            entry = self.entries[platform, system] = MockConfigEntry(domain=platform)
            entry.add_to_hass(hass)
        registry, device = dr.async_get(hass), None
        known = {"config_entry_id": entry.entry_id, "identifiers": {(platform, name)}, "name": name}
        if "child_of" in about:
            device = registry.async_get_or_create_child(parent_device_id=above[0].id, **known)
        elif name:
            via = {"via_device_id": above[0].id} if above else {}
            device = registry.async_get_or_create(model=about.get("model"), **known, **via)
        if "area" in about:
            area = ar.async_get(hass).async_get_or_create(about["area"])
            registry.async_update_device(device.id, area_id=area.id)
        for number in range(about.get("switches", 0)):
            er.async_get(hass).async_get_or_create(
                "switch", platform, f"{name}-{number}", device_id=device.id, config_entry=entry
            )
        self.devices[name] = device, entry
        return device, entry

    def _sensor(self, platform, device, device_name, about, key, value):
        hass, (device, entry) = self.house.hass, device
        words = value.split()
        if "|" in key:
            (unique_id, name), translation_key = key.split("|"), None
        else:
            translation_key, _, placeholder = key.partition(":")
            name = installed_names(platform)[translation_key]["name"]
            unique_id, name = key, re.sub(r"\{\w+\}", placeholder, name)
        unit = next((it for it in words if it in ("kW", "kWh")), "W")
        attributes = {"device_class": "energy" if unit == "kWh" else "power"}
        state_class = {} if "no_state_class" in words else {"state_class": "measurement"}
        object_id = slugify(f"{about.get('area', '')} {device_name} {name}")
        if "unregistered" in words:
            entity_id = f"sensor.{slugify(name)}"
            entity_sources(hass)[entity_id] = {"domain": platform, "config_entry": entry.entry_id}
        else:
            entity_id = (
                er.async_get(hass)
                .async_get_or_create(
                    "sensor",
                    platform,
                    f"{slugify(device_name)}-{unique_id}",
                    suggested_object_id=object_id,
                    config_entry=entry,
                    device_id=device.id if device else None,
                    capabilities=state_class,
                    entity_category=EntityCategory.DIAGNOSTIC if "diagnostic" in words else None,
                    has_entity_name=bool(device),
                    original_device_class=attributes["device_class"],
                    original_name=name or None,
                    translation_key=translation_key,
                )
                .entity_id
            )
            name = f"{device_name} {name}".strip()
        attributes |= state_class | {"unit_of_measurement": unit, "friendly_name": name}
        self.house.attributes[entity_id] = attributes | about.get("attributes", {})
        self.scales[entity_id] = 1000 if unit == "kW" else 1
        self.power_w[entity_id] = self._reads(words)
        for word in words:
            self.tagged.get(word, set()).add(entity_id)
            if match := re.fullmatch(r"([a-z]+\d?)\.(config\.)?(stat_\w+)", word):
                place = self.settings.setdefault(match[1], {})
                place = place.setdefault("power_config", {}) if match[2] else place
                place[match[3]] = entity_id

    def _reads(self, words):
        total_w = np.zeros_like(self.signals["house"])
        for word in words:
            if match := re.fullmatch(r"([+-]?[\d.]*)\*?([a-z]+\d?)?", word):
                factor = float(match[1] + "1" if match[1] in ("", "+", "-") else match[1])
                if match[2] not in ("diagnostic", "unregistered"):
                    total_w = total_w + factor * (self.signals[match[2]] if match[2] else 1)
        return total_w

    def show(self, index):
        """Set every sensor to what it reads at one of the signals' moments."""
        for entity_id, power_w in self.power_w.items():
            self.house.set(entity_id, round(power_w[index] / self.scales[entity_id], 4))

    async def record(self, means=2 * DAY + 1, only=None):
        """Put the last of the signals in the recorder, as if they had led up to now."""
        traces = {}
        for entity_id in only or self.power_w:
            values = (self.power_w[entity_id][-means:-1] / self.scales[entity_id]).round(4)
            traces[entity_id] = Trace(time.time() + MEAN_S * np.arange(-len(values), 0), values)
        await self.house.write_history(traces)

    def used(self, role):
        """The entities that the engine reads in a role."""
        sources = self.house.entry.runtime_data.sources
        return {sources.entity_ids[it.id] for it in sources.home.with_role(role)}

    async def assert_is_right(self):
        assert not (wrong := self.used(Role.PLUG) ^ self.tagged["PLUG"]), wrong
        if self.tagged["PHASE"]:
            assert not (wrong := self.used(Role.MAINS) ^ self.tagged["PHASE"]), wrong
        for moment in MOMENTS:
            self.show(moment)
            await self.house.hass.async_block_till_done()
            found = await self.house.entry.runtime_data.async_read(lambda it: it.balance())
            if "no_mains" in self.has:
                assert found is None
            else:
                assert abs(found.house_w - self.signals["house"][moment]) < 1, (moment, found)
        self.show(-1)
