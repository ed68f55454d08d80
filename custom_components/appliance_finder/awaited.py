"""Tells the user that a suggestion which they are waiting for has started."""

from urllib.parse import quote

from homeassistant.components import persistent_notification
from homeassistant.core import callback

from .cards import Cards
from .const import DOMAIN, PANEL_PATH
from .coordinator import Coordinator
from .engine import Spotted
from .words import as_text


@callback
def async_notify(coordinator: Coordinator, cards: Cards, spotted: Spotted) -> None:
    """Send one notification, which links to the form that names the suggestion."""
    words = coordinator.words
    for suggestion in cards.waiting():
        if suggestion.id == spotted.id:
            link = f"/{PANEL_PATH}#suggestions/{quote(spotted.id, safe='')}"
            persistent_notification.async_create(
                coordinator.hass,
                words.say("spotted", what=as_text(cards.title(suggestion)), link=link),
                words.say("spotted_title"),
                f"{DOMAIN}_{spotted.id}",
            )
