"""What happens when the user presses Add on a Discovered card."""

from collections.abc import Awaitable
from typing import Any

import probatio
from homeassistant.config_entries import ConfigFlow, ConfigFlowResult
from homeassistant.const import CONF_NAME
from homeassistant.data_entry_flow import AbortFlow
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import selector
from homeassistant.helpers.typing import DiscoveryInfoType

from ..const import CONF_AREA, CONF_KIND
from ..engine import Confirm, KeepLabel, Suggestion
from ..finder import Finder, get_finder
from ..words import as_text
from .forms import appliance_fields, choice

_SAME_AS = "same_as"
_ADD_SURE = "add_sure"
_ADD_AS = "add_as"


class CardFlow(ConfigFlow):
    """One suggestion. It adds a subentry to the home's entry, and so ends by aborting."""

    @property
    def _finder(self) -> Finder:
        return get_finder(self.hass)

    @property
    def _suggestion(self) -> Suggestion:
        for suggestion in self._finder.view.suggestions:
            if suggestion.id == self.unique_id:
                return suggestion
        raise AbortFlow("unknown_suggestion")

    async def async_step_integration_discovery(
        self, discovery_info: DiscoveryInfoType
    ) -> ConfigFlowResult:
        """Raise the card."""
        await self.async_set_unique_id(discovery_info["suggestion"])
        self._abort_if_unique_id_configured()
        if self._suggestion.is_question:
            return await self.async_step_question()
        if self._suggestion.lights:
            return await self.async_step_lights()
        return await self.async_step_confirm()

    async def async_step_lights(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Ask how the lights should be added."""
        if user_input is not None:
            return await self._answer(self._async_add_lights(self._suggestion, user_input[_ADD_AS]))
        if self.cur_step:
            self._finder.cards.keep_open(self._suggestion.id)
        config = selector.SelectSelectorConfig(
            options=["one", "areas", "each"], translation_key=_ADD_AS
        )
        fields = {probatio.Required(_ADD_AS, default="one"): selector.SelectSelector(config)}
        return self.async_show_form(
            step_id="lights",
            data_schema=probatio.Schema(fields),
            description_placeholders=self._placeholders(),
        )

    async def async_step_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Say what was seen, and let the user correct it."""
        finder, suggestion = self._finder, self._suggestion
        if user_input is not None:
            return await self._answer(self._async_add(suggestion, user_input))
        if self.cur_step:
            finder.cards.keep_open(suggestion.id)
        likeliest = [candidate.kind for candidate in suggestion.verdict.candidates]
        fields = appliance_fields(finder, likeliest, finder.appliances.area_of(suggestion.sensor))
        if names := finder.names():
            fields[probatio.Optional(_SAME_AS)] = choice(names)
        if any(other.id != suggestion.id for other in finder.appliances.sure()):
            fields[probatio.Optional(_ADD_SURE, default=False)] = selector.BooleanSelector()
        return self.async_show_form(
            step_id="confirm",
            data_schema=probatio.Schema(fields),
            description_placeholders=self._placeholders(),
        )

    async def async_step_question(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask about a plug that seems to feed something else."""
        suggestion = self._suggestion
        options = {"moved": suggestion.moved, "confirm": True, "unchanged": suggestion.replaces}
        return self.async_show_menu(
            step_id="question",
            menu_options=[option for option, applies in options.items() if applies],
            description_placeholders=self._placeholders(),
        )

    async def async_step_moved(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Take the answer that a known appliance is on this plug now."""
        suggestion = self._suggestion
        return await self._answer(self._async_merge(suggestion.moved or "", suggestion))

    async def async_step_unchanged(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Take the answer that the plug feeds what it always did."""
        return await self._answer(self._async_keep(self._suggestion))

    def _placeholders(self) -> dict[str, str]:
        finder, suggestion = self._finder, self._suggestion
        names = finder.names()
        return {
            "title": as_text(finder.cards.title(suggestion)),
            "evidence": finder.words.evidence(suggestion),
            "moved": names.get(suggestion.moved or "", ""),
            "replaces": names.get(suggestion.replaces or "", ""),
        }

    async def _answer(self, answer: Awaitable[tuple[str, str | None]]) -> ConfigFlowResult:
        finder = self._finder
        finder.cards.answering.add(self.flow_id)
        try:
            reason, key = await answer
        except ServiceValidationError as error:
            return self.async_abort(reason=error.translation_key or "unknown_suggestion")
        finally:
            finder.cards.answering.discard(self.flow_id)
        placeholders = finder.appliances.placeholders(key or "")
        return self.async_abort(reason=reason, description_placeholders=placeholders)

    async def _async_add(self, suggestion: Suggestion, answers: dict[str, Any]) -> tuple[str, str]:
        appliances = self._finder.appliances
        if _SAME_AS in answers:
            result = await self._async_merge(answers[_SAME_AS], suggestion)
        else:
            command = Confirm(suggestion.id, answers[CONF_KIND])
            key = await appliances.async_add(
                command, answers.get(CONF_NAME), answers.get(CONF_AREA)
            )
            result = "added", key
        if answers.get(_ADD_SURE):
            await appliances.async_add_sure()
        return result

    async def _async_add_lights(self, lights: Suggestion, add_as: str) -> tuple[str, str | None]:
        appliances = self._finder.appliances
        if add_as == "one":
            return "added", await appliances.async_add(Confirm(lights.id, lights.kind), None, None)
        await appliances.async_add_lights(lights, by_area=add_as == "areas")
        return "added_lights", None

    async def _async_merge(self, key: str, suggestion: Suggestion) -> tuple[str, str]:
        await self._finder.appliances.async_merge(key, suggestion.id)
        return "merged", key

    async def _async_keep(self, suggestion: Suggestion) -> tuple[str, str | None]:
        await self._finder.async_command(KeepLabel(suggestion.id))
        return "kept", suggestion.replaces
