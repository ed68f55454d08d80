"""What has changed reaches an automation."""

from pytest_homeassistant_custom_component.common import async_mock_service

from tests.integration.house import DAY, HOUR, PLUG
from tests.integration.test_costs import set_sources


async def test_a_high_standby_is_told_once_with_its_yearly_cost(house):
    await set_sources(house, {"number_energy_price": 0.3})
    await house.with_kettle()
    calls = async_mock_service(house.hass, "test", "heard")
    target = {"device_id": house.device("Appliance Finder").id}
    data = {"title": "{{ trigger.to_state.attributes.title }}"}
    await house.automate(
        {
            "triggers": {"trigger": "appliance_finder.high_standby", "target": target},
            "actions": {"action": "test.heard", "data": data},
        }
    )
    house.set(PLUG, 8)
    for _ in range(4):
        await house.wait(DAY)
        await house.run(PLUG, 2000, 180, then=8)
    await house.wait(4 * DAY, step=DAY)
    await house.crash()
    await house.start()
    await house.wait(12 * HOUR)

    assert [it.data["title"] for it in calls] == [
        "Kettle draws 8 W on standby. That comes to about 21 EUR a year."
    ]
