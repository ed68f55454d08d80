"""Keeps the engine's appliances and the entry's subentries and devices in step."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from types import MappingProxyType
from urllib.parse import quote

from homeassistant.config_entries import ConfigSubentry
from homeassistant.core import Event, HassJob, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_call_later

from .cards import Cards
from .const import (
    APPLIANCE,
    CONF_BACKUP,
    CONF_DOOR,
    CONF_KIND,
    CONF_NOT_BEHIND,
    CONF_PLUG,
    DOMAIN,
    PANEL_PATH,
)
from .coordinator import Coordinator
from .engine import (
    DAY_S,
    LIGHTS,
    Adopt,
    ApplianceStatus,
    ChangeKind,
    CommandError,
    Confirm,
    Engine,
    Forget,
    Label,
    MarkNew,
    Merge,
    NamePlug,
    NameProgramme,
    Suggestion,
    TeachLoad,
    Unmark,
)
from .follower import async_follow
from .sources.sensors import area_id
from .words import as_text
from .worker import Worker

# Home Assistant stores config entries a second after they change.
_STORED_AFTER_S = 15.0
# A load in the mains drifts, and so must what it is known by.
_BACKUP_EVERY_S = 7 * DAY_S
# A name is the state of a sensor, and must fit on a card.
_LONGEST_PROGRAMME_NAME = 60
_NAMES = {"name", "name_by_user"}


class Appliances:
    """Adds, corrects and removes appliances. Each is known by its id in the engine."""

    def __init__(self, coordinator: Coordinator, cards: Cards) -> None:
        """Do nothing until started."""
        self._coordinator = coordinator
        self._cards = cards
        self._hass = coordinator.hass
        self._entry = coordinator.entry
        # Held while the engine and the subentries disagree on purpose.
        self._lock = asyncio.Lock()
        # The names as they were when the devices were last described.
        self._titles: dict[str, str] = {}

    def placeholders(self, key: str) -> dict[str, str]:
        """Return what a message needs to name an appliance and link to it."""
        device = self._coordinator.device(key)
        return {
            "appliance": as_text(self._coordinator.names().get(key, "")),
            "device": device.id if device else "",
        }

    def free_name(self, name: str) -> str:
        """Return the name, with a number after it if another appliance has it."""
        taken = set(self._coordinator.names().values())
        numbered = (f"{name} {number}" for number in range(2, len(taken) + 3))
        return next(it for it in (name, *numbered) if it not in taken)

    def area_of(self, plug: str | None) -> str | None:
        """Return the area that a plug or an entity is in."""
        entity_id = self._coordinator.sources.entity_ids.get(plug or "")
        return area_id(self._hass, entity_id) if entity_id else None

    async def async_add(
        self, command: Confirm | NamePlug | TeachLoad | MarkNew, name: str | None, area: str | None
    ) -> str:
        """Make an appliance, and return its id. It is named for its kind, unless given a name."""
        asked = command.suggestion if isinstance(command, Confirm) else None
        suggestion = next((it for it in self._coordinator.view.suggestions if it.id == asked), None)
        title = (name or "").strip() or self._coordinator.words.name_for(suggestion, command.kind)
        (key,) = await self._async_add(lambda worker: {worker.add(command, title): area})
        return key

    def sure(self) -> list[Suggestion]:
        """Return the suggestions that can be added without asking."""
        waiting = self._cards.waiting()
        return [it for it in waiting if it.verdict.sure and not it.is_question]

    async def async_add_sure(self) -> list[str]:
        """Add every suggestion that it is sure of, and return their ids."""
        name_for = self._coordinator.words.name_for
        return await self._async_add_all(
            {
                Confirm(it.id, it.kind): (name_for(it, it.kind), self.area_of(it.sensor))
                for it in self.sure()
            }
        )

    async def _async_add_all(self, wanted: dict[Confirm, tuple[str, str | None]]) -> list[str]:
        """Add some suggestions, each with a name and an area."""

        def work(worker: Worker) -> dict[str, str | None]:
            areas = {}
            for command, (name, area) in wanted.items():
                # One may have been withdrawn since it was shown.
                with suppress(CommandError):
                    areas[worker.add(command, name)] = area
            return areas

        return await self._async_add(work)

    async def async_add_lights(self, lights: Suggestion, *, by_area: bool) -> list[str]:
        """Add the lights as one appliance for each area, or for each light."""
        words, areas = self._coordinator.words, ar.async_get(self._hass)
        wanted: dict[Confirm, tuple[str, str | None]] = {}
        for light in lights.lights:
            area = areas.async_get_area(self.area_of(light.sensor) or "")
            command, name = Confirm(light.id, light.kind), words.name_for(light, light.kind)
            if by_area:
                command = Confirm(lights.id, lights.kind, area.id if area else "")
                name = words.say("lights_in", area=area.name) if area else words.say("lights")
            wanted[command] = name, area.id if area else None
        return await self._async_add_all(wanted)

    async def async_add_labelled(self, work: Callable[[Worker], dict[str, Label]]) -> None:
        """Give the appliances that some work adds all that their labels say."""
        words, labels = self._coordinator.words, dict[str, Label]()

        def named(worker: Worker) -> dict[str, str | None]:
            labels.update(work(worker))
            for key, it in labels.items():
                kind = worker.engine.appliance(key).kind
                worker.journal.new_names[key] = it.name.strip() or words.name(kind)
            return {key: it.area for key, it in labels.items()}

        for key in await self._async_add(named):
            subentry, label = self._coordinator.subentries()[key], labels[key]
            data = {**subentry.data, CONF_DOOR: label.door, CONF_NOT_BEHIND: [*label.not_behind]}
            self._hass.config_entries.async_update_subentry(self._entry, subentry, data=data)

    async def async_change_kind(self, key: str, kind: str) -> None:
        """Correct an appliance's kind."""
        await self._coordinator.async_command(ChangeKind(key, kind))
        self._async_describe(key)
        self._coordinator.async_refresh()

    @callback
    def async_set_door(self, key: str, door: str | None) -> None:
        """Say which sensor is on an appliance's door, if any."""
        subentry = self._coordinator.subentries()[key]
        data = {**subentry.data, CONF_DOOR: door}
        self._hass.config_entries.async_update_subentry(self._entry, subentry, data=data)

    async def async_name_programme(self, key: str, programme: str | None, name: str) -> None:
        """Name one of an appliance's programmes, which is that of its last run unless given."""
        if len(name) > _LONGEST_PROGRAMME_NAME:
            raise ServiceValidationError(translation_domain=DOMAIN, translation_key="name_too_long")
        status = self._coordinator.view.appliances.get(key)
        last = status.last_run.programme if status and status.last_run else None
        await self._coordinator.async_command(NameProgramme(key, programme or last or "", name))

    async def async_merge(self, key: str, other: str) -> None:
        """Make another appliance, or a suggestion, part of this one."""
        async with self._lock:
            await self._coordinator.async_command(Merge(key, other))
            if subentry := self._coordinator.subentries().get(other):
                door = subentry.data.get(CONF_DOOR)
                if door and not self._coordinator.subentries()[key].data.get(CONF_DOOR):
                    self.async_set_door(key, door)
                self._hass.config_entries.async_remove_subentry(self._entry, subentry.subentry_id)
            self._async_describe(key)

    async def async_unmark(self, key: str, time: float | None) -> None:
        """Take a mark back. An appliance that was made of nothing else goes with it."""
        async with self._lock:
            await self._coordinator.async_command(Unmark(key, time))
            subentry = self._coordinator.subentries().get(key)
            if subentry and key not in self._coordinator.view.appliances:
                self._hass.config_entries.async_remove_subentry(self._entry, subentry.subentry_id)

    async def async_forget(self, key: str) -> None:
        """Delete an appliance, as the user can on the integration's page."""
        if (subentry := self._coordinator.subentries().get(key)) is None:
            raise ServiceValidationError(
                translation_domain=DOMAIN, translation_key="unknown_appliance"
            )
        self._hass.config_entries.async_remove_subentry(self._entry, subentry.subentry_id)
        await self._async_entry_changed()

    def backups(self) -> list[Adopt]:
        """Return what would bring each appliance back, if the store has lost it."""
        return [
            Adopt(key, it.data[CONF_KIND], it.data[CONF_PLUG], it.data.get(CONF_BACKUP))
            for key, it in self._coordinator.subentries().items()
        ]

    async def async_reconcile(self) -> None:
        """After history has been read: mend what a crash or a lost store left out of step."""
        subentries = self._coordinator.subentries()

        def work(worker: Worker) -> tuple[dict[str, str], list[str]]:
            engine = worker.engine
            for key in subentries.keys() & engine.appliance_ids():
                # A store from before a merge has the other appliance still.
                for load in subentries[key].data.get(CONF_BACKUP, {}).get("loads", ()):
                    if (other := engine.owner(load["id"])) and other not in subentries:
                        worker.command(Merge(key, other))
            merged = [it for it in subentries.keys() - engine.appliance_ids() if engine.owner(it)]
            return dict(worker.journal.new_names), merged

        new_names, merged = await self._coordinator.runner.async_work(work)
        for key in merged:
            self._hass.config_entries.async_remove_subentry(
                self._entry, subentries[key].subentry_id
            )
        for key, name in new_names.items():
            if key not in subentries and key in self._coordinator.view.appliances:
                self._async_create(key, name, None)
        self._async_confirm_stored_later(list(new_names))

    async def async_start(self) -> None:
        """Act on the appliances that the user deletes or renames, now and from now on."""

        @callback
        def device_changed(event: Event[dr.EventDeviceRegistryUpdatedData]) -> None:
            if event.data["action"] == "update" and _NAMES & event.data["changes"].keys():
                device = dr.async_get(self._hass).async_get(event.data["device_id"])
                if device and device.config_entry_id == self._entry.entry_id:
                    self._coordinator.async_refresh()

        for stop in (
            self._entry.add_update_listener(self._async_entry_changed),
            self._hass.bus.async_listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, device_changed),
        ):
            self._entry.async_on_unload(stop)
        await self._async_entry_changed()
        places: object = None
        backed_up = 0.0

        async def keep_backups() -> None:
            nonlocal places, backed_up
            now, statuses = self._hass.loop.time(), self._coordinator.view.appliances
            latest = (
                {key: (it.loads, it.plug) for key, it in statuses.items()},
                set(self._coordinator.subentries()),
            )
            if latest != places or now - backed_up > _BACKUP_EVERY_S:
                places, backed_up = latest, now
                await self._async_back_up()

        self._entry.async_on_unload(async_follow(self._coordinator, keep_backups))

    async def _async_back_up(self) -> None:
        """Put in each subentry what would bring its appliance back."""
        backups = await self._coordinator.async_read(Engine.backups)
        for key, backup in backups.items():
            if it := self._coordinator.subentries().get(key):
                data = {**it.data, CONF_BACKUP: backup}
                if self._hass.config_entries.async_update_subentry(self._entry, it, data=data):
                    # Each change has every platform look over its entities.
                    await asyncio.sleep(0)

    async def _async_add(self, work: Callable[[Worker], dict[str, str | None]]) -> list[str]:
        """Give a subentry and a device to what the work adds. It returns their areas, by id."""
        # Without its subentry an appliance counts as deleted, so a closed page must not stop this.
        job = self._async_add_whole(work)
        task = self._entry.async_create_background_task(self._hass, job, f"{DOMAIN} add")
        return await asyncio.shield(task)

    async def _async_add_whole(self, work: Callable[[Worker], dict[str, str | None]]) -> list[str]:
        def named(worker: Worker) -> list[tuple[str, str, str | None]]:
            return [(key, worker.journal.new_names[key], it) for key, it in work(worker).items()]

        async with self._lock:
            added = await self._coordinator.async_work(named)
            for key, name, area in added:
                self._async_create(key, self.free_name(name), area)
                await self._cards.async_bring_back(key)
                # Each makes several entities, so let the rest of Home Assistant have a turn.
                await asyncio.sleep(0)
        keys = [key for key, _, _ in added]
        self._async_confirm_stored_later(keys)
        self._coordinator.async_refresh(only=keys)
        return keys

    @callback
    def _async_create(self, key: str, name: str, area: str | None) -> None:
        self._async_clear_customisation(key)
        status = self._coordinator.view.appliances[key]
        subentry = ConfigSubentry(
            data=MappingProxyType({CONF_KIND: status.kind, CONF_PLUG: status.plug}),
            subentry_type=APPLIANCE,
            title=name,
            unique_id=key,
        )
        self._hass.config_entries.async_add_subentry(self._entry, subentry)
        self._titles[key] = name
        device = self._async_describe(key)
        if area:
            dr.async_get(self._hass).async_update_device(device.id, area_id=area)

    @callback
    def _async_clear_customisation(self, key: str) -> None:
        """Stop Home Assistant from restoring the names and area of a deleted appliance.

        A new appliance has the same id if it is on the same plug.
        """
        entities, devices = er.async_get(self._hass), dr.async_get(self._hass)
        deleted = [
            (domain, platform, unique_id)
            for domain, platform, unique_id in entities.deleted_entities
            if platform == DOMAIN and unique_id.startswith(f"{key}_")
        ]
        for entity in deleted:
            del entities.deleted_entities[entity]
        if deleted:
            # A deleted device can only be changed by bringing it back.
            device = devices.async_get_or_create(
                config_entry_id=self._entry.entry_id, identifiers={(DOMAIN, key)}
            )
            devices.async_update_device(
                device.id, area_id=None, disabled_by=None, labels=set(), name_by_user=None
            )
            devices.async_remove_device(device.id)

    @callback
    def _async_describe(self, key: str) -> dr.DeviceEntry:
        """Put an appliance's kind and plug on its subentry and device."""
        subentry, status = (
            self._coordinator.subentries()[key],
            self._coordinator.view.appliances[key],
        )
        data = {**subentry.data, CONF_KIND: status.kind, CONF_PLUG: status.plug}
        self._hass.config_entries.async_update_subentry(self._entry, subentry, data=data)
        return dr.async_get(self._hass).async_get_or_create(
            config_entry_id=self._entry.entry_id,
            config_subentry_id=subentry.subentry_id,
            identifiers={(DOMAIN, key)},
            name=subentry.title,
            model=self._coordinator.words.name(status.kind),
            configuration_url=f"homeassistant://{PANEL_PATH}#appliances/{quote(key, safe='')}",
        )

    @callback
    def _async_confirm_stored_later(self, keys: list[str]) -> None:
        async def confirm(now: datetime) -> None:
            await self._coordinator.runner.async_work(
                lambda it: it.confirm_stored(keys), taught=False
            )

        if keys:
            job = HassJob(confirm, cancel_on_shutdown=True)
            self._entry.async_on_unload(async_call_later(self._hass, _STORED_AFTER_S, job))

    def _subentry_titles(self) -> dict[str, str]:
        return {key: subentry.title for key, subentry in self._coordinator.subentries().items()}

    async def _async_entry_changed(self, *_: object) -> None:
        async with self._lock:
            titles = self._subentry_titles()
            for key, status in self._coordinator.view.appliances.items():
                if key in titles:
                    if titles[key] != self._titles.get(key):
                        self._async_describe(key)
                    continue
                await self._async_deleted(key, status)
            self._titles = titles

    async def _async_deleted(self, key: str, status: ApplianceStatus) -> None:
        """Ignore each of a deleted appliance's loads, and tell the engine."""
        coordinator, cards = self._coordinator, self._cards
        name = self._titles.get(key) or coordinator.words.name(status.kind)
        before = await coordinator.async_read(lambda it: list(map(it.describe, status.loads)))
        # Ignored first, so that it is never suggested in between.
        for load, seen in zip(status.loads, before, strict=True):
            if seen and seen.entity and seen.entity.domain == "light":
                await cards.async_ignore(LIGHTS, coordinator.words.say("lights"))
                continue
            await cards.async_ignore(load, cards.title(seen) if seen and len(before) > 1 else name)
        await coordinator.async_command(Forget(key))
        owners = {
            plug: it for it, now in coordinator.view.appliances.items() for plug in now.plugs_now
        }
        for seen in filter(None, before):
            if owner := owners.get(seen.plug or ""):
                # Its plug has gone back to the appliance that it displaced.
                await cards.async_bring_back(seen.id)
                if owner in coordinator.subentries():
                    self._async_describe(owner)
