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
def async_notify_of_starts(coordinator: Coordinator, cards: Cards) -> None:
    """Send one notification for each, which links to its form and goes once it is answered."""
    hass, words, shown = coordinator.hass, coordinator.words, set[str]()

    @callback
    def notify(spotted: Spotted) -> None:
        for suggestion in cards.waiting():
            if suggestion.id == spotted.id:
                link = f"/{PANEL_PATH}#suggestions/{quote(spotted.id, safe='')}"
                message = words.say("spotted", what=as_text(cards.title(suggestion)), link=link)
                title, key = words.say("spotted_title"), f"{DOMAIN}_{spotted.id}"
                persistent_notification.async_create(hass, message, title, key)
                shown.add(spotted.id)

    @callback
    def take_down_answered() -> None:
        for answered in shown - {it.id for it in cards.waiting()} if shown else ():
            persistent_notification.async_dismiss(hass, f"{DOMAIN}_{answered}")
            shown.remove(answered)

    coordinator.on_spotted.append(notify)
    coordinator.entry.async_on_unload(coordinator.async_listen(None, take_down_answered))
