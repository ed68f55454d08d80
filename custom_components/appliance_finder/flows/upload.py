"""Import appliances: the form on the integration's page."""

from typing import Any

import probatio
from homeassistant.config_entries import ConfigSubentryFlow, SubentryFlowResult
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import selector

from ..exchange import async_import
from ..finder import get_finder
from ..words import as_text

_FILE = "file"
_SCHEMA = probatio.Schema(
    {probatio.Required(_FILE): selector.FileSelector(selector.FileSelectorConfig(accept=".json"))}
)


class UploadFlow(ConfigSubentryFlow):
    """The appliances get subentries of their own type, so this ends by aborting."""

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Ask for the file, and say what came of it."""
        errors = {}
        if user_input is not None:
            try:
                said = await async_import(get_finder(self.hass), user_input[_FILE])
            except ServiceValidationError as error:
                errors["base"] = error.translation_key or ""
            else:
                return self.async_abort(
                    reason="unplaced" if said["unplaced"] else "imported",
                    description_placeholders={key: as_text(it) for key, it in said.items()},
                )
        return self.async_show_form(step_id="user", data_schema=_SCHEMA, errors=errors)
