"""Choosing the home's sensors. The Discovered cards' steps are in card_flow."""

from typing import Any

import probatio
from homeassistant.components.sensor import SensorDeviceClass
from homeassistant.config_entries import (
    SOURCE_RECONFIGURE,
    ConfigEntry,
    ConfigFlowResult,
    ConfigSubentryFlow,
)
from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import selector

from .const import APPLIANCE, CONF_LEFT_OUT, DOMAIN, HOME_ID
from .engine import CHOSEN_ROLES, HOUSE_ROLES, UNITS, Role
from .flows.appliance import ApplianceFlow
from .flows.card import CardFlow
from .sources.identity import entity_id_of, sensor_id
from .sources.survey import Survey

_POWER_SENSORS = selector.EntitySelector(
    selector.EntitySelectorConfig(
        domain="sensor", device_class=SensorDeviceClass.POWER, multiple=True
    )
)
_SCHEMA = probatio.Schema({probatio.Optional(it.value): _POWER_SENSORS for it in CHOSEN_ROLES})


class ApplianceFinderConfigFlow(CardFlow, domain=DOMAIN):
    """Sets up the one home."""

    @classmethod
    @callback
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        """Let the user add an appliance by hand."""
        return {APPLIANCE: ApplianceFlow}

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Show the sensors that were found."""
        if entry := self.hass.config_entries.async_entry_for_domain_unique_id(DOMAIN, HOME_ID):
            # "Choose sensors" stays on the integration's page, and there is only one home.
            self.context.update({"source": SOURCE_RECONFIGURE, "entry_id": entry.entry_id})
            return await self.async_step_reconfigure()
        # `single_config_entry` would abort the Discovered cards too.
        await self.async_set_unique_id(HOME_ID, raise_on_progress=False)
        self._abort_if_unique_id_configured()
        survey = await Survey.async_take(self.hass)
        house = survey.house()
        plugs = survey.plugs(entity for entities in house.values() for entity in entities)
        return self._choose(survey, {**house, Role.PLUG: plugs}, user_input)

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Change the sensors."""
        data = self._get_reconfigure_entry().data
        chosen = {
            role: [entity for it in data[role] if (entity := entity_id_of(self.hass, it))]
            for role in CHOSEN_ROLES
        }
        return self._choose(await Survey.async_take(self.hass), chosen, user_input)

    def _choose(
        self, survey: Survey, chosen: dict[Role, list[str]], user_input: dict[str, Any] | None
    ) -> ConfigFlowResult:
        errors = {}
        if user_input is not None:
            chosen = {role: user_input.get(role, []) for role in CHOSEN_ROLES}
            if not (errors := self._check(chosen)):
                return self._finish(survey, chosen)
        values = {role.value: entities for role, entities in chosen.items()}
        return self.async_show_form(
            step_id=self.source,
            data_schema=self.add_suggested_values_to_schema(_SCHEMA, values),
            errors=errors,
        )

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

    def _finish(self, survey: Survey, chosen: dict[Role, list[str]]) -> ConfigFlowResult:
        def ids(entities: list[str]) -> list[str]:
            return [sensor_id(self.hass, entity_id) for entity_id in entities]

        offered = survey.plugs(entity for role in HOUSE_ROLES for entity in chosen[role])
        data = {role.value: ids(entities) for role, entities in chosen.items()}
        data[CONF_LEFT_OUT] = ids([it for it in offered if it not in chosen[Role.PLUG]])
        if self.source == SOURCE_RECONFIGURE:
            return self.async_update_and_abort(self._get_reconfigure_entry(), data=data)
        return self.async_create_entry(title="Appliance Finder", data=data)
