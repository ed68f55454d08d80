"""Add appliance: by naming a plug, or by switching it on and off."""

import asyncio
from typing import Any

import probatio
from homeassistant.config_entries import (
    ConfigEntryState,
    ConfigSubentryFlow,
    SubentryFlowResult,
    UnknownSubEntry,
)
from homeassistant.const import CONF_NAME
from homeassistant.core import callback
from homeassistant.data_entry_flow import AbortFlow
from homeassistant.exceptions import ServiceValidationError

from ..const import CONF_AREA, CONF_DOOR, CONF_KIND, CONF_PLUG, DOMAIN
from ..engine import ROUNDS, Demonstrate, Engine, NamePlug, Role, Switching, TeachLoad, Unseen
from ..finder import Finder, get_finder
from ..sources.identity import entity_id_of, sensor_id
from ..words import as_text
from .forms import appliance_fields, choice, door_field, kind_field, unanswered

_LOOK_EVERY_S = 2.0
# A user who takes longer than this over one step has walked away.
_STEP_TAKES_S = 600.0


class ApplianceFlow(ConfigSubentryFlow):
    """Adds an appliance the same way as a card does, and so ends by aborting."""

    def __init__(self) -> None:
        """Start with nothing seen."""
        self._answers: dict[str, Any] = {}
        self._steps: list[Switching] = []
        self._asked_at = 0.0
        self._began: float | None = None
        self._is_compared = False
        self._alike = ""
        self._looking: asyncio.Task[Switching | Unseen] | None = None
        self._unseen: Unseen | None = None

    @property
    def _finder(self) -> Finder:
        if self._get_entry().state is not ConfigEntryState.LOADED:
            raise AbortFlow("not_loaded")
        if not (finder := get_finder(self.hass)).ready.is_set():
            raise AbortFlow("reading_history")
        return finder

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Offer the ways that this home's sensors allow."""
        home = self._finder.sources.home
        if not home.with_role(Role.MAINS):
            return await self.async_step_plug()
        if not home.with_role(Role.PLUG):
            return await self.async_step_switch()
        return self.async_show_menu(step_id="user", menu_options=["plug", "switch"])

    async def async_step_plug(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Ask which plug feeds what."""
        finder = self._finder
        if user_input is not None:
            area = finder.appliances.area_of(user_input[CONF_PLUG])
            self._answers = {CONF_AREA: area} | user_input
            return await self.async_step_in_use()
        feeds = self._feeds()
        plugs = {
            it.id: f"{it.name} ({feeds[it.id]})" if it.id in feeds else it.name
            for it in sorted(
                finder.sources.home.with_role(Role.PLUG), key=lambda it: (it.id in feeds, it.name)
            )
        }
        fields = {unanswered(CONF_PLUG): choice(plugs)} | appliance_fields(finder, [], None)
        return self.async_show_form(step_id="plug", data_schema=probatio.Schema(fields))

    async def async_step_in_use(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Ask before taking an appliance off its plug."""
        plug = self._answers[CONF_PLUG]
        if (appliance := self._feeds().get(plug)) is None:
            return await self.async_step_take_plug()
        return self.async_show_menu(
            step_id="in_use",
            menu_options=["take_plug", "plug"],
            description_placeholders={
                "appliance": as_text(appliance),
                "plug": as_text(self._finder.sources.name(plug)),
            },
        )

    async def async_step_take_plug(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Put the new appliance on its plug."""
        answers = self._answers
        return await self._async_add(NamePlug(answers[CONF_PLUG], answers[CONF_KIND]), answers)

    async def async_step_switch(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Ask for the next switching, and say what came of the last."""
        if user_input is not None:
            self._looking = self.hass.async_create_background_task(self._async_look(), "look")
            return await self.async_step_look()
        if len(self._steps) == 2 * ROUNDS:
            return await self.async_step_name()
        finder, words = self._finder, self._finder.words
        if len(self._steps) == 2 and not self._is_compared:
            self._is_compared = True
            if alike := await finder.async_read(lambda it: it.appliance_like(*self._steps)):
                self._alike = alike
                return await self.async_step_alike()
        # After a miss the step may still turn up, so the time of asking stands.
        if self._unseen in (None, Unseen.SEVERAL_STEPS):
            self._asked_at = await finder.async_read(lambda engine: engine.now)
        self._began = self._began or self._asked_at
        await _async_demonstrate(finder, Demonstrate(self._began, _STEP_TAKES_S))
        seen = words.say("switch_first")
        if self._steps:
            delta_w = self._steps[-1].delta_w
            seen = words.say(
                "saw_on" if delta_w > 0 else "saw_off", power=words.power(abs(delta_w))
            )
        return self.async_show_form(
            step_id="switch",
            errors={"base": self._unseen.value} if self._unseen else None,
            description_placeholders={
                "seen": seen,
                "request": words.say("switch_off" if len(self._steps) % 2 else "switch_on"),
                "round": str(len(self._steps) // 2 + 1),
                "rounds": str(ROUNDS),
            },
            last_step=False,
        )

    async def async_step_alike(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Say, after the first round, that it looks like an appliance that the user has."""
        finder = self._finder
        power = finder.words.power(self._steps[0].delta_w)
        return self.async_show_menu(
            step_id="alike",
            menu_options=["switch", "same"],
            description_placeholders=finder.appliances.placeholders(self._alike) | {"power": power},
        )

    async def async_step_same(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Take the answer that it is that appliance."""
        placeholders = self._finder.appliances.placeholders(self._alike)
        return self.async_abort(reason="same", description_placeholders=placeholders)

    async def async_step_look(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Wait for the meter to show the step."""
        if self._looking and not self._looking.done():
            return self.async_show_progress(
                step_id="look", progress_action="look", progress_task=self._looking
            )
        if self._looking:
            found, self._looking = self._looking.result(), None
            self._unseen = found if isinstance(found, Unseen) else None
            if not isinstance(found, Unseen):
                self._steps.append(found)
        return self.async_show_progress_done(next_step_id="switch")

    async def async_step_name(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Ask what it was."""
        finder = self._finder
        if user_input is not None:
            pairs = tuple(zip(self._steps[::2], self._steps[1::2], strict=True))
            return await self._async_add(TeachLoad(pairs, user_input[CONF_KIND]), user_input)
        return self.async_show_form(
            step_id="name",
            data_schema=probatio.Schema(appliance_fields(finder, [], None)),
            description_placeholders={"power": finder.words.power(self._steps[0].delta_w)},
        )

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Correct the kind, and choose the door sensor."""
        finder = self._finder
        try:
            subentry = self._get_reconfigure_subentry()
        except UnknownSubEntry:
            return self.async_abort(reason="unknown_appliance")
        key, door = subentry.unique_id or "", subentry.data.get(CONF_DOOR)
        if user_input is not None:
            if finder.is_laundry(key):
                chosen = user_input.get(CONF_DOOR)
                finder.appliances.async_set_door(key, chosen and sensor_id(self.hass, chosen))
            if user_input[CONF_KIND] != subentry.data[CONF_KIND]:
                await finder.appliances.async_change_kind(key, user_input[CONF_KIND])
            return self.async_abort(reason="reconfigure_successful")
        fields = kind_field(finder, [subentry.data[CONF_KIND]])
        if finder.is_laundry(key):
            fields |= door_field(finder, door and entity_id_of(self.hass, door))
        return self.async_show_form(step_id="reconfigure", data_schema=probatio.Schema(fields))

    @callback
    def async_remove(self) -> None:
        """Announce starts again, however the flow has ended."""
        for entry in self.hass.config_entries.async_loaded_entries(DOMAIN):
            if self._began and entry.runtime_data.ready.is_set():
                job = _async_demonstrate(entry.runtime_data, Demonstrate(self._began, 0.0))
                entry.async_create_background_task(self.hass, job, f"{DOMAIN} taught")

    def _feeds(self) -> dict[str, str]:
        """Return the name of the appliance on each plug that has one."""
        finder = self._finder
        names = finder.names()
        return {
            plug: names[key]
            for key, it in finder.view.appliances.items()
            for plug in it.plugs_now
            if key in names
        }

    async def _async_look(self) -> Switching | Unseen:
        def look(engine: Engine) -> tuple[Switching | Unseen, float, float]:
            found = engine.find_switching(self._asked_at, self._steps)
            return found, engine.now, engine.switching_wait_s()

        found, began, wait_s = await self._finder.async_read(look)
        now = began
        while isinstance(found, Unseen) and now < began + wait_s:
            await asyncio.sleep(_LOOK_EVERY_S)
            found, now, _ = await self._finder.async_read(look)
        return found

    async def _async_add(
        self, command: NamePlug | TeachLoad, answers: dict[str, Any]
    ) -> SubentryFlowResult:
        appliances = self._finder.appliances
        try:
            key = await appliances.async_add(
                command, answers.get(CONF_NAME), answers.get(CONF_AREA)
            )
        except ServiceValidationError as error:
            return self.async_abort(reason=error.translation_key or "not_loaded")
        return self.async_abort(
            reason="added", description_placeholders=appliances.placeholders(key)
        )


async def _async_demonstrate(finder: Finder, command: Demonstrate) -> None:
    # Nothing is learnt from this, so it need not be stored at once.
    await finder.runner.async_work(lambda worker: worker.command(command), taught=False)
