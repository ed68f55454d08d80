"""The repairs that the user can carry out with one press."""

from homeassistant.components.repairs import ConfirmRepairFlow, RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant

from .finder import get_finder
from .flows.dashboard import DASHBOARD_REPAIRS
from .issues import CLOCK_BEHIND


class _DropSensor(ConfirmRepairFlow):
    def __init__(self, sensor: object) -> None:
        self._sensor = sensor

    async def async_step_confirm(
        self, user_input: dict[str, str] | None = None
    ) -> RepairsFlowResult:
        if user_input is not None:
            entry = get_finder(self.hass).entry
            data = {
                key: [it for it in ids if it != self._sensor] for key, ids in entry.data.items()
            }
            self.hass.config_entries.async_update_entry(entry, data=data)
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
    return _DropSensor(data["sensor"] if data else None)
