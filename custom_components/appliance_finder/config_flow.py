"""Choosing the home's sensors. The Discovered cards' steps are in card_flow."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import probatio
from homeassistant.components.sensor import SensorDeviceClass
from homeassistant.config_entries import (
    SOURCE_RECONFIGURE,
    ConfigEntry,
    ConfigFlowResult,
    ConfigSubentryFlow,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import selector

from .const import APPLIANCE, DOMAIN, HOME_ID
from .engine import CHOSEN_ROLES, HOUSE_ROLES, UNITS, Choice, Means, Role, Setup, propose, work_out
from .flows.appliance import ApplianceFlow
from .flows.card import CardFlow
from .flows.preview import PREVIEWS, async_say_sum, async_setup_preview
from .flows.upload import UploadFlow
from .sources.identity import entity_id_of, sensor_id
from .sources.recent import async_read_means
from .sources.sensors import Sources
from .sources.stored import entry_data, read_setup
from .sources.survey import Survey

_POWER_SENSORS = selector.EntitySelector(
    selector.EntitySelectorConfig(
        domain="sensor", device_class=SensorDeviceClass.POWER, multiple=True
    )
)
_SCHEMA = probatio.Schema({probatio.Optional(it.value): _POWER_SENSORS for it in CHOSEN_ROLES})


class ApplianceFinderConfigFlow(CardFlow, domain=DOMAIN):
    """Sets up the one home."""

    # The choice that the form opened with, and the readings that it was checked against.
    _shown: Choice | None = None
    _means: Means | None = None

    @classmethod
    @callback
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        """Let the user add an appliance by hand, or import those of another installation."""
        return {APPLIANCE: ApplianceFlow, "import": UploadFlow}

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Show the sensors that were found."""
        if entry := self.hass.config_entries.async_entry_for_domain_unique_id(DOMAIN, HOME_ID):
            # "Choose sensors" stays on the integration's page, and there is only one home.
            self.context.update({"source": SOURCE_RECONFIGURE, "entry_id": entry.entry_id})
            return await self.async_step_reconfigure()
        # `single_config_entry` would abort the Discovered cards too.
        await self.async_set_unique_id(HOME_ID, raise_on_progress=False)
        self._abort_if_unique_id_configured()
        if self._shown is None:
            survey, means = await self._async_look()
            self._shown = await self.hass.async_add_executor_job(propose, survey.inventory, means)
        return await self._async_choose(self._shown, user_input)

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Change the sensors."""
        if self._shown is None:
            choice = self._setup().choice
            there = {it: role for it, role in choice.roles.items() if entity_id_of(self.hass, it)}
            self._shown = choice.with_roles(there)
        return await self._async_choose(self._shown, user_input)

    @staticmethod
    async def async_setup_preview(hass: HomeAssistant) -> None:
        """Let the form show its sum."""
        async_setup_preview(hass)

    def _setup(self) -> Setup:
        if self.source == SOURCE_RECONFIGURE:
            return read_setup(self._get_reconfigure_entry().data)
        return Setup(Choice())

    async def _async_look(self, chosen: Iterable[str] = ()) -> tuple[Survey, Means]:
        """Return the home and its readings, which are read once for as long as they will do."""
        survey = await Survey.async_take(self.hass)
        if self._means is None or not self._means.power_w.keys() >= set(chosen):
            self._means = await async_read_means(self.hass, survey.inventory, chosen)
        return survey, self._means

    async def _async_work_out(self, user_input: Mapping[str, Any]) -> tuple[Setup, Survey]:
        """Return the set-up that the form's fields would give."""
        roles = {
            sensor_id(self.hass, entity_id): role
            for role in CHOSEN_ROLES
            for entity_id in user_input.get(role, [])
        }
        survey, means = await self._async_look(roles)
        setup = self._setup().submitted(self._shown or Choice(), roles)
        choice = await self.hass.async_add_executor_job(
            work_out, setup.choice, survey.inventory, means
        )
        return replace(setup, choice=choice), survey

    async def _async_sources(self, user_input: Mapping[str, Any]) -> Sources:
        setup, survey = await self._async_work_out(_SCHEMA(user_input))
        return Sources.of_choice(self.hass, setup.choice, survey)

    async def _async_choose(
        self, shown: Choice, user_input: dict[str, Any] | None
    ) -> ConfigFlowResult:
        errors = {}
        chosen = {
            role: [
                entity for it in shown.with_role(role) if (entity := entity_id_of(self.hass, it))
            ]
            for role in CHOSEN_ROLES
        }
        if user_input is not None:
            chosen = {role: user_input.get(role, []) for role in CHOSEN_ROLES}
            if not (errors := self._check(chosen)):
                return self._finish((await self._async_work_out(user_input))[0])
        self.hass.data.setdefault(PREVIEWS, {})[self.flow_id] = self._async_sources
        values = {role.value: entities for role, entities in chosen.items()}
        sources = await self._async_sources(values)
        return self.async_show_form(
            step_id=self.source,
            data_schema=self.add_suggested_values_to_schema(_SCHEMA, values),
            errors=errors,
            description_placeholders={"sum": await async_say_sum(self.hass, sources)},
            preview=DOMAIN,
        )

    @callback
    def async_remove(self) -> None:
        """Stop offering the form's sum."""
        self.hass.data.get(PREVIEWS, {}).pop(self.flow_id, None)
        super().async_remove()

    def _check(self, chosen: dict[Role, list[str]]) -> dict[str, str]:
        seen: set[str] = set()
        for role, entities in chosen.items():
            for entity_id in entities:
                entry = er.async_get(self.hass).async_get(entity_id)
                state = self.hass.states.get(entity_id)
                unit = state.attributes.get("unit_of_measurement") if state else None
                if entity_id in seen:
                    return {role.value: "chosen_twice"}
                if entry and entry.platform == DOMAIN:
                    return {role.value: "own_sensor"}
                if (
                    state
                    and state.state not in ("unavailable", "unknown")
                    and unit not in UNITS[role]
                ):
                    return {role.value: "not_power"}
                seen.add(entity_id)
        if not chosen[Role.MAINS] and any(chosen[role] for role in HOUSE_ROLES):
            return {Role.MAINS.value: "mains_needed"}
        return {} if seen else {"base": "no_sensors"}

    def _finish(self, setup: Setup) -> ConfigFlowResult:
        if self.source == SOURCE_RECONFIGURE:
            entry = self._get_reconfigure_entry()
            return self.async_update_and_abort(entry, data_updates=entry_data(setup))
        return self.async_create_entry(title="Appliance Finder", data=entry_data(setup))
