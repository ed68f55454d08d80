"""Keeps checking the choice of sensors, corrects what it may, and raises repairs for the rest."""

import math
from functools import partial

from homeassistant.components.recorder import is_entity_recorded
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util

from ..const import CONF_PLUG, DOMAIN, LOGGER, SENSOR_REPAIR
from ..coordinator import Coordinator
from ..engine import HOUR_S, MEAN_S, Review, Role, Setup, changed_roles, review
from ..words import as_text
from .history import has_recorder
from .identity import entity_id_of
from .recent import async_read_means
from .sensors import reader, sensor_name
from .stored import entry_data, read_setup
from .survey import Survey

CORRECTION = "wrong_sensors"
# After a change the checks come at intervals that grow from one mean to this.
_LONGEST_INTERVAL_S = 6 * HOUR_S
# More than an inverter draws at night, or sensors that are out of step give for long.
_IMPOSSIBLE_W = -100.0


class Checker:
    """Decides when the readings are worth looking at again, and acts on what they show."""

    def __init__(self, coordinator: Coordinator) -> None:
        """Do nothing until asked."""
        self._coordinator = coordinator
        self._last: Review | None = None
        self._seen: object = None
        self._checked_at = self._changed_at = -math.inf
        # The sensors whose readings have already brought a check forward.
        self._noticed: set[str] = set()

    def is_due(self) -> bool:
        """Return whether the readings may have something new to say."""
        now = dt_util.utcnow().timestamp()
        if news := self._news() - self._noticed:
            self._noticed |= news
            self._changed_at = now
        interval_s = min(max((now - self._changed_at) / 3, MEAN_S), _LONGEST_INTERVAL_S)
        return not 0 <= now - self._checked_at < interval_s - 1

    async def async_check(self, survey: Survey) -> None:
        """Check, if it is due or the sensors have changed, and bring the entry into line."""
        hass, entry = self._coordinator.hass, self._coordinator.entry
        inventory, setup = survey.inventory, read_setup(entry.data)
        if self._seen != (inventory, setup):
            self._changed_at = dt_util.utcnow().timestamp()
        elif not self.is_due():
            return
        found = await async_review(self._coordinator, survey, setup)
        # The user may have changed something meanwhile, which brings another check.
        if read_setup(entry.data) != setup:
            return
        self._last, self._seen = found, (inventory, found.setup)
        self._checked_at = dt_util.utcnow().timestamp()
        if found.setup != setup:
            for sensor in changed_roles(setup.choice, found.setup.choice):
                role = found.setup.choice.roles.get(sensor, "unused")
                LOGGER.info("%s is now %s", entity_id_of(hass, sensor), role)
            hass.config_entries.async_update_entry(entry, data=entry.data | entry_data(found.setup))
        async_sync_repairs(hass, found)

    def _news(self) -> set[str]:
        """Return the new sensors that have come to life, and solar that has turned negative."""
        if not self._last:
            return set()
        hass, choice = self._coordinator.hass, self._last.setup.choice
        news = set()
        for sensor in (*self._last.waiting, *choice.with_role(Role.SOLAR)):
            if (state := hass.states.get(entity_id_of(hass, sensor) or "")) is None:
                continue
            if sensor in self._last.waiting:
                is_news = state.last_changed_timestamp > self._checked_at
            else:
                read = reader(Role.SOLAR, inverted=sensor in choice.inverted)
                is_news = (read(state.state, state.attributes) or 0.0) < _IMPOSSIBLE_W
            if is_news:
                news.add(sensor)
        return news


async def async_review(coordinator: Coordinator, survey: Survey, setup: Setup) -> Review:
    """Check a set-up against the recorder's readings."""
    hass, inventory = coordinator.hass, survey.inventory
    means = await async_read_means(hass, inventory, setup.choice.roles)
    in_use = {plug for it in coordinator.subentries().values() if (plug := it.data[CONF_PLUG])}
    unrecorded = {
        it.id
        for it in survey.sensors.values()
        if not (has_recorder(hass) and is_entity_recorded(hass, it.entity_id))
    }
    check = partial(review, setup, inventory, means, in_use=in_use, unrecorded=unrecorded)
    return await hass.async_add_executor_job(check)


@callback
def async_sync_repairs(hass: HomeAssistant, found: Review) -> None:
    """Make the repairs match the correction and the questions."""
    wanted: dict[str, tuple[str, dict[str, str]]] = {}
    if found.correction:
        wanted[f"{SENSOR_REPAIR}{CORRECTION}"] = CORRECTION, {}
    for question in found.questions:
        sensors = {"sensor": question.sensor} | (
            {"other": question.other} if question.other else {}
        )
        wanted[f"{SENSOR_REPAIR}{question.topic}_{question.sensor}"] = question.topic.value, sensors
    for issue_id, (key, sensors) in wanted.items():
        ir.async_create_issue(
            hass,
            DOMAIN,
            issue_id,
            data={"topic": key, **sensors},
            is_fixable=True,
            severity=ir.IssueSeverity.WARNING,
            translation_key=key,
            translation_placeholders={
                name: as_text(sensor_name(hass, it)) for name, it in sensors.items()
            },
        )
    for domain, issue_id in list(ir.async_get(hass).issues):
        if domain == DOMAIN and issue_id.startswith(SENSOR_REPAIR) and issue_id not in wanted:
            ir.async_delete_issue(hass, DOMAIN, issue_id)
