"""The repairs that the user can carry out with one press."""

from dataclasses import replace

from homeassistant.components.repairs import ConfirmRepairFlow, RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant

from .engine import Question, Topic
from .finder import get_finder
from .flows.dashboard import DASHBOARD_REPAIRS
from .flows.sensors import AskAboutSensor, CorrectSensors
from .issues import CLOCK_BEHIND
from .sources.checker import CORRECTION
from .sources.stored import entry_data, read_setup


class _DropSensor(ConfirmRepairFlow):
    def __init__(self, sensor: object) -> None:
        self._sensor = sensor

    async def async_step_confirm(
        self, user_input: dict[str, str] | None = None
    ) -> RepairsFlowResult:
        if user_input is not None:
            entry = get_finder(self.hass).entry
            setup = read_setup(entry.data)
            setup = replace(setup, choice=setup.choice.with_role_for(str(self._sensor), None))
            self.hass.config_entries.async_update_entry(entry, data=entry.data | entry_data(setup))
        return await super().async_step_confirm(user_input)


class _TrustClock(ConfirmRepairFlow):
    async def async_step_confirm(
        self, user_input: dict[str, str] | None = None
    ) -> RepairsFlowResult:
        if user_input is not None:
            await get_finder(self.hass).runner.async_trust_clock()
        return await super().async_step_confirm(user_input)


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, str | int | float | None] | None
) -> RepairsFlow:
    """Return a repair's flow."""
    if issue_id == CLOCK_BEHIND:
        return _TrustClock()
    if issue_id in DASHBOARD_REPAIRS:
        return DASHBOARD_REPAIRS[issue_id]()
    if data and data.get("topic") == CORRECTION:
        return CorrectSensors()
    if data and "topic" in data:
        other = str(data["other"]) if "other" in data else None
        return AskAboutSensor(Question(Topic(str(data["topic"])), str(data["sensor"]), other))
    return _DropSensor(data["sensor"] if data else None)
