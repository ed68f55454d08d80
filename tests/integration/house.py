"""The verbs that the integration's tests are told in."""

import json
import time
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from homeassistant.components.recorder.db_schema import (
    RecorderRuns,
    StateAttributes,
    States,
    StatesMeta,
)
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.config_entries import SOURCE_USER
from homeassistant.data_entry_flow import FlowResultType
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    async_fire_time_changed_exact,
    async_mock_service,
)
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)
from sqlalchemy import insert

DOMAIN = "appliance_finder"
START = datetime(2026, 3, 2, tzinfo=UTC)
T0 = START.timestamp()
MINUTE, HOUR, DAY = 60, 3600, 86400
PLUG = "sensor.worktop_plug_power"
MAINS = "sensor.meter_power"


def suggested(form):
    """The values that a form opens with."""
    return {
        str(key): key.description["suggested_value"]
        for key in form["data_schema"].schema
        if key.description and key.description.get("suggested_value")
    }


class House:
    def __init__(self, hass, freezer):
        self.hass = hass
        self.freezer = freezer
        self.attributes = {}
        self.expects_failures = False
        # How far the system clock is ahead of the true time.
        self.clock_error_s = 0.0
        self.hardware = MockConfigEntry(domain="test")
        self.hardware.add_to_hass(hass)

    @property
    def entry(self):
        return self.hass.config_entries.async_entry_for_domain_unique_id(DOMAIN, "home")

    def sensor(self, entity_id, device=None, area=None, platform="test", kind="power", unit="W"):
        """Register a sensor, on a device that is named after it unless given."""
        object_id = entity_id.partition(".")[2]
        device = device or object_id.removesuffix("_power").replace("_", " ").capitalize()
        devices = dr.async_get(self.hass)
        found = devices.async_get_or_create(
            config_entry_id=self.hardware.entry_id, identifiers={("test", device)}, name=device
        )
        if area:
            area_id = ar.async_get(self.hass).async_get_or_create(area).id
            devices.async_update_device(found.id, area_id=area_id)
        er.async_get(self.hass).async_get_or_create(
            "sensor",
            platform,
            object_id,
            suggested_object_id=object_id,
            device_id=found.id,
            original_device_class=kind,
        )
        self.attributes[entity_id] = {"device_class": kind, "unit_of_measurement": unit}
        self.set(entity_id, 0)

    async def pair_again(self, entity_id, away_s=5):
        """Remove a sensor, and let its device come back as a new one with the same entity id."""
        registry = er.async_get(self.hass)
        old, value = registry.async_get(entity_id), self.state(entity_id)
        registry.async_remove(entity_id)
        self.hass.states.async_remove(entity_id)
        await self.wait(away_s)
        registry.async_get_or_create(
            "sensor",
            old.platform,
            f"{old.unique_id} again",
            suggested_object_id=entity_id.partition(".")[2],
            device_id=old.device_id,
            original_device_class=old.original_device_class,
        )
        self.set(entity_id, value)
        await self.wait(6, step=3)

    def set(self, entity_id, value, unit=None):
        if unit:
            self.attributes[entity_id]["unit_of_measurement"] = unit
        state = "unavailable" if value is None else str(value)
        self.hass.states.async_set(entity_id, state, self.attributes[entity_id])

    async def settle(self):
        await self.hass.async_block_till_done(wait_background_tasks=True)

    async def wait(self, seconds, step=None):
        """Let time pass, in one go or in steps."""
        for part in [step] * int(seconds // step) if step else [seconds]:
            await self.hass.async_block_till_done()
            self.freezer.tick(part)
            async_fire_time_changed_exact(self.hass)
            await self.settle()

    async def play(self, readings, timers_every_s=10 * MINUTE):
        """Set each state at its time."""
        fired = time.time()
        for when, entity_id, value in readings:
            self.freezer.move_to(datetime.fromtimestamp(when, UTC))
            self.set(entity_id, value)
            if when - fired > timers_every_s:
                fired = when
                await self.wait(0)
        await self.wait(2)

    async def live_through(self, traces):
        """Skip to the end of the readings of sensors that are not in use, and record them all."""
        await self.write_history(traces)
        await self.play(sorted((it.times[-1], key, it.values[-1]) for key, it in traces.items()))

    async def write_history(self, traces):
        """Put readings straight into the recorder, which takes far longer to record each one."""
        await self.recorded()

        def write():
            with session_scope(hass=self.hass) as session:
                ids = dict(session.query(StatesMeta.entity_id, StatesMeta.metadata_id).all())
                for entity_id, trace in traces.items():
                    shared = json.dumps(self.attributes[entity_id])
                    session.add(attributes := StateAttributes(shared_attrs=shared))
                    session.flush()
                    changes = trace.changes()
                    rows = [
                        {
                            "metadata_id": ids[entity_id],
                            "attributes_id": attributes.attributes_id,
                            "state": "unavailable" if np.isnan(value) else str(value),
                            "last_updated_ts": when,
                        }
                        for when, value in np.stack([changes.times, changes.values], 1).tolist()
                    ]
                    session.connection().execute(insert(States), rows)

        await get_instance(self.hass).async_add_executor_job(write)

    async def run(self, entity_id, power_w, seconds, then=0):
        self.set(entity_id, power_w)
        await self.wait(seconds)
        self.set(entity_id, then)
        await self.wait(2)

    async def recorded(self):
        if "recorder" in self.hass.config.components:
            await async_wait_recording_done(self.hass)

    async def install(self, **sensors):
        """Add the integration, with the sensors that it offers unless given others."""
        await self.recorded()
        await self.wait(1)
        flows = self.hass.config_entries.flow
        form = await flows.async_init(DOMAIN, context={"source": SOURCE_USER})
        result = await flows.async_configure(form["flow_id"], sensors or suggested(form))
        assert result["type"] is FlowResultType.CREATE_ENTRY, result
        await self.settle()

    async def reconfiguration(self):
        context = {"source": "reconfigure", "entry_id": self.entry.entry_id}
        return await self.hass.config_entries.flow.async_init(DOMAIN, context=context)

    async def reconfigure(self, **sensors):
        await self.recorded()
        flow_id = (await self.reconfiguration())["flow_id"]
        return await self.hass.config_entries.flow.async_configure(flow_id, sensors)

    async def stop(self):
        self.stopped_at = datetime.fromtimestamp(time.time(), UTC)
        assert await self.hass.config_entries.async_unload(self.entry.entry_id)
        await self.settle()

    def files(self):
        """The integration's files, with what they hold."""
        found = Path(self.hass.config.path(".storage")).glob(f"{DOMAIN}.*")
        return {path: path.read_bytes() for path in found}

    def put_back(self, files):
        for path in self.files():
            path.unlink()
        for path, content in files.items():
            path.write_bytes(content)

    async def crash(self):
        """Stop without the files that a clean stop writes."""
        files = self.files()
        await self.stop()
        self.put_back(files)

    async def restart_recorder(self, *, crashed=False):
        """Make the recorder's own runs say that Home Assistant was down until now."""
        started = datetime.fromtimestamp(time.time() + self.clock_error_s, UTC)
        await self.recorded()

        def begin_a_new_run():
            with session_scope(hass=self.hass) as session:
                ended = {"closed_incorrect": True} if crashed else {"end": self.stopped_at}
                session.query(RecorderRuns).update({"start": START, **ended})
                session.add(RecorderRuns(start=started))

        await get_instance(self.hass).async_add_executor_job(begin_a_new_run)

    async def forget_history(self):
        await self.hass.services.async_call("recorder", "purge", {"keep_days": 0}, blocking=True)
        await self.recorded()
        await self.recorded()

    async def start(self):
        await self.recorded()
        await self.wait(1)
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        await self.settle()

    async def cards(self):
        """The Discovered cards by title, once they have all come up."""
        await self.wait(6, step=1)
        flows = self.hass.config_entries.flow.async_progress_by_handler(DOMAIN)
        return {flow["context"]["title_placeholders"]["name"]: flow for flow in flows}

    async def answer(self, title, **answers):
        flow_id = (await self.cards())[title]["flow_id"]
        # The user opens the card first, which brings its form up to date.
        await self.hass.config_entries.flow.async_configure(flow_id)
        result = await self.hass.config_entries.flow.async_configure(flow_id, answers)
        await self.settle()
        return result

    async def ignore(self, title):
        data = {"unique_id": (await self.cards())[title]["context"]["unique_id"], "title": title}
        await self.hass.config_entries.flow.async_init(
            DOMAIN, context={"source": "ignore"}, data=data
        )
        await self.settle()

    async def add_by_hand(self, plug, kind, **answers):
        flows = self.hass.config_entries.subentries
        step = await flows.async_init(
            (self.entry.entry_id, "appliance"), context={"source": SOURCE_USER}
        )
        if step["type"] is FlowResultType.MENU:
            step = await flows.async_configure(step["flow_id"], {"next_step_id": "plug"})
        answers |= {"plug": er.async_get(self.hass).async_get(plug).id, "kind": kind}
        result = await flows.async_configure(step["flow_id"], answers)
        if result.get("step_id") == "in_use":
            result = await flows.async_configure(step["flow_id"], {"next_step_id": "take_plug"})
        assert result["reason"] == "added", result
        await self.settle()

    async def with_kettle(self):
        """A home whose one plug feeds a confirmed kettle."""
        self.sensor(PLUG, area="Kitchen")
        await self.install()
        await self.add_by_hand(PLUG, "kettle")

    async def automation(self, event_entity, *event_types):
        """Return the calls made by an automation on Home Assistant's own event trigger."""
        calls = async_mock_service(self.hass, "test", "heard")
        trigger = {
            "trigger": "event.received",
            "target": {"entity_id": event_entity},
            "options": {"event_type": list(event_types or ("started", "finished", "cancelled"))},
        }
        data = {
            name: f"{{{{ trigger.to_state.attributes.{name} }}}}"
            for name in ("event_type", "duration_s", "energy_kwh")
        }
        config = {"triggers": trigger, "actions": {"action": "test.heard", "data": data}}
        await self.automate(config | {"mode": "queued"})
        return calls

    async def automate(self, *automations):
        config = {"automation": list(automations)}
        assert await async_setup_component(self.hass, "automation", config)

    async def use_blueprint(self, name, /, **inputs):
        await self.automate({"use_blueprint": {"path": f"{DOMAIN}/{name}", "input": inputs}})

    async def act(self, action, **data):
        await self.hass.services.async_call(DOMAIN, action, data, blocking=True)
        await self.settle()

    def state(self, entity_id):
        return self.hass.states.get(entity_id).state

    def number(self, entity_id):
        return float(self.state(entity_id))

    def device(self, name):
        devices = dr.async_entries_for_config_entry(dr.async_get(self.hass), self.entry.entry_id)
        return next((it for it in devices if (it.name_by_user or it.name) == name), None)

    async def open_repair(self, key):
        assert await async_setup_component(self.hass, "repairs", {})
        flows, issue_id = repairs_flow_manager(self.hass), self.repairs()[key].issue_id
        return await flows.async_init(DOMAIN, context={"issue_id": issue_id})

    async def submit_repair(self, form, **answers):
        result = await repairs_flow_manager(self.hass).async_configure(form["flow_id"], answers)
        await self.settle()
        return result

    def repairs(self):
        issues = ir.async_get(self.hass).issues.values()
        return {it.translation_key: it for it in issues if it.domain == DOMAIN}


def heard(calls):
    return [call.data["event_type"] for call in calls]
