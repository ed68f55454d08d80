"""Home Assistant's own side of the mobile app, with a stand-in for its push service."""

from homeassistant.components.person import async_create_person
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.setup import async_setup_component

PUSH_URL = "https://push.example/send"


class Phones:
    def __init__(self, house, aioclient_mock):
        self.house, self.hass, self.service, self.read = house, house.hass, aioclient_mock, 0
        aioclient_mock.post(PUSH_URL, json={}, status=201)

    async def add(self, name):
        """Register a person's phone, whose notifier is named after them."""
        assert await async_setup_component(self.hass, "mobile_app", {})
        user = await self.hass.auth.async_create_user(name)
        await async_create_person(self.hass, name, user_id=user.id)
        data = dict.fromkeys(("app_id", "app_name", "app_version", "manufacturer", "model"), "test")
        data |= dict.fromkeys(("device_id", "device_name", "webhook_id"), name) | {
            "os_name": "Android",
            "os_version": "16",
            "supports_encryption": False,
            "app_data": {"push_token": name, "push_url": PUSH_URL},
            "user_id": user.id,
        }
        await self.hass.config_entries.flow.async_init(
            "mobile_app", context={"source": "registration"}, data=data
        )
        await self.house.settle()

    async def move(self, name, *, home):
        config = self.hass.config
        (entry,) = (it for it in self.hass.config_entries.async_entries() if it.title == name)
        place = {"gps": (config.latitude + (not home), config.longitude), "gps_accuracy": 10}
        async_dispatcher_send(self.hass, f"mobile_app_location_update_{entry.entry_id}", place)
        await self.house.settle()

    def new_messages(self):
        """Who has been sent what since the last look."""
        calls, self.read = self.service.mock_calls[self.read :], len(self.service.mock_calls)
        return sorted((sent["push_token"], sent["message"]) for _, _, sent, _ in calls)
