"""The button that says that a washer, dishwasher or dryer has been emptied."""

from homeassistant.components.button import ButtonEntity, ButtonEntityDescription
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .engine import Emptied
from .entity import FinderEntity, async_keep_entities
from .finder import FinderEntry

PARALLEL_UPDATES = 0

_EMPTIED = ButtonEntityDescription(key="emptied", translation_key="emptied")


async def async_setup_entry(
    hass: HomeAssistant, entry: FinderEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Give one to each appliance that can wait to be emptied."""
    finder = entry.runtime_data
    await async_keep_entities(
        finder,
        Platform.BUTTON,
        async_add_entities,
        lambda: ((key, _EMPTIED) for key in finder.subentries() if finder.is_laundry(key)),
        EmptiedButton,
    )


class EmptiedButton(FinderEntity, ButtonEntity):
    """Unlike the actions, it is for everyone who may control entities."""

    async def async_press(self) -> None:
        """End the wait."""
        await self.finder.async_command(Emptied(self.key))
