"""The repairs that settle what the Energy dashboard may count twice."""

from typing import Any

import probatio
from homeassistant.components.repairs import ConfirmRepairFlow, RepairsFlow, RepairsFlowResult
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import selector

from ..energy.double_counting import (
    NO_METER,
    async_answer,
    async_keep_only_statistics,
    async_meter_questions,
)
from ..finder import get_finder
from ..issues import LISTED_TWICE, MAYBE_BEHIND
from ..words import as_text
from .forms import choice, unanswered

_METER = "meter"


class _AskAboutMeters(RepairsFlow):
    """Asks about one appliance after another. Each answer is kept as soon as it is given."""

    _appliance = ""

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        return await self.async_step_meter()

    async def async_step_meter(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        try:
            finder = get_finder(self.hass)
        except ServiceValidationError:
            return self.async_abort(reason="not_loaded")
        if user_input is not None:
            await async_answer(finder, self._appliance, user_input[_METER])
        if not (questions := await async_meter_questions(finder)):
            return self.async_create_entry(data={})
        self._appliance = questions[0].appliance
        options = questions[0].meters | {NO_METER: finder.words.say("no_meter")}
        field = {unanswered(_METER): choice(options, selector.SelectSelectorMode.LIST)}
        return self.async_show_form(
            step_id="meter",
            data_schema=probatio.Schema(field),
            description_placeholders={"appliance": as_text(finder.names()[self._appliance])},
            last_step=len(questions) == 1,
        )


class _KeepOnlyStatistics(ConfirmRepairFlow):
    async def async_step_confirm(
        self, user_input: dict[str, str] | None = None
    ) -> RepairsFlowResult:
        if user_input is not None:
            await async_keep_only_statistics(get_finder(self.hass))
        return await super().async_step_confirm(user_input)


DASHBOARD_REPAIRS: dict[str, type[RepairsFlow]] = {
    MAYBE_BEHIND: _AskAboutMeters,
    LISTED_TWICE: _KeepOnlyStatistics,
}
