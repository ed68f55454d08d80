"""Helpers for tests against a real Home Assistant process."""

import json
import os
import re
import sys
import time
from zoneinfo import ZoneInfo

from custom_components.appliance_finder.engine import DAY_S, HOUR_S, floor_to
from finder_tools.demo.instance import DOMAIN, Instance

# scripts/test-newest sets this, to run another release of Home Assistant.
PYTHON = os.environ.get("APPLIANCE_FINDER_HASS_PYTHON", sys.executable)


def at_midday():
    """Return a time zone in which it is past noon, and the midnight there ten days ago.

    A home in that zone has had the same days whenever the test runs, and none ends during it.
    """
    hour = floor_to(time.time(), HOUR_S)
    zone = ZoneInfo(f"Etc/GMT{hour % DAY_S / HOUR_S - 12:+.0f}")
    return zone, hour - 12 * HOUR_S - 10 * DAY_S


def instance(folder, home, traces, event_entities):
    """Return a Home Assistant with an automation that logs these entities' starts and finishes."""
    hass = Instance(folder, home, traces, python=PYTHON)
    run = "trigger.to_state.attributes"
    message = f"HEARD {{{{ trigger.entity_id }}}} {{{{ {run}.event_type }}}} {{{{ {run}.start }}}}"
    automation = {
        "mode": "parallel",
        "triggers": [
            {"trigger": f"{DOMAIN}.{name}", "target": {"entity_id": event_entities}}
            for name in ("started", "finished", "cancelled")
        ],
        "actions": {"action": "system_log.write", "data": {"message": message, "level": "info"}},
    }
    (folder / "automations.yaml").write_text(json.dumps([automation]))
    return hass


def heard(hass):
    """The entity, event type and run start of everything that the automation has logged."""
    return re.findall(r"HEARD (\S+) (\S+) (\S+)", hass.log())


async def add_by_hand(hass, plug, kind, name):
    client, flows = hass.client, "/api/config/config_entries/subentries/flow"
    (entry,) = await client.command("config_entries/get", domain=DOMAIN)
    step = await client.request("POST", flows, json={"handler": [entry["entry_id"], "appliance"]})
    if step["type"] == "abort":
        return False
    source = await client.command("config/entity_registry/get", entity_id=plug)
    answers = {"plug": source["id"], "kind": kind, "name": name}
    result = await client.request("POST", f"{flows}/{step['flow_id']}", json=answers)
    return result["reason"] == "added"
