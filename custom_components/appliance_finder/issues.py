"""Raises a repair for each thing that is wrong, and clears it when it is not."""

from collections.abc import Iterable, Iterator

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.util.hass_dict import HassKey

from .const import DOMAIN, SENSOR_REPAIR
from .coordinator import Coordinator
from .engine import Role
from .sources.history import has_recorder
from .sources.identity import last_entity_id
from .store.files import StoreProblem
from .words import as_text

SOURCE_REMOVED = "source_removed"
CLOCK_BEHIND = "clock_behind"
MAYBE_BEHIND = "maybe_behind"
LISTED_TWICE = "listed_twice"
_MODEL_MISSING = "model_missing"
_PART_FAILED = "part_failed"
_ERRORS = {_MODEL_MISSING, _PART_FAILED, *StoreProblem}
_ABOUT_DASHBOARD = {MAYBE_BEHIND, LISTED_TWICE}
_FIXABLE = {SOURCE_REMOVED, CLOCK_BEHIND, *_ABOUT_DASHBOARD}
_LAST_NAMES: HassKey[dict[str, str]] = HassKey(f"{DOMAIN}_sensor_names")

# A repair's key, the sensor that it is about if there can be several, and its placeholders.
type _Problem = tuple[str, str | None, dict[str, str]]


@callback
def async_sync_issues(hass: HomeAssistant, coordinator: Coordinator | None) -> None:
    """Make the repairs match the coordinator's state. With None, clear them."""
    if coordinator:
        own = {it for it in _raised(hass) if not it.startswith(SENSOR_REPAIR)}
        _async_sync(hass, _problems(coordinator), own - _ABOUT_DASHBOARD)
    else:
        _async_sync(hass, (), _raised(hass))


@callback
def async_sync_dashboard_issues(
    coordinator: Coordinator, maybe_behind: list[str], listed_twice: list[str]
) -> None:
    """Make the repairs match the appliances that the Energy dashboard may count twice."""
    names = coordinator.names()
    problems = [
        (key, None, {"appliances": ", ".join(names[it] for it in appliances if it in names)})
        for key, appliances in ((MAYBE_BEHIND, maybe_behind), (LISTED_TWICE, listed_twice))
        if appliances
    ]
    _async_sync(coordinator.hass, problems, _ABOUT_DASHBOARD)


def _raised(hass: HomeAssistant) -> set[str]:
    return {issue_id for domain, issue_id in ir.async_get(hass).issues if domain == DOMAIN}


@callback
def _async_sync(hass: HomeAssistant, problems: Iterable[_Problem], replaced: set[str]) -> None:
    wanted = set()
    for key, subject, placeholders in problems:
        wanted.add(issue_id := f"{key}_{subject}" if subject else key)
        ir.async_create_issue(
            hass,
            DOMAIN,
            issue_id,
            data={"sensor": subject} if key == SOURCE_REMOVED else None,
            is_fixable=key in _FIXABLE,
            severity=ir.IssueSeverity.ERROR if key in _ERRORS else ir.IssueSeverity.WARNING,
            translation_key=key,
            translation_placeholders={name: as_text(it) for name, it in placeholders.items()},
        )
    # Deleting a repair forgets that the user ignored it, which a restart must not do.
    if not hass.is_stopping:
        for issue_id in replaced - wanted:
            ir.async_delete_issue(hass, DOMAIN, issue_id)


def _problems(coordinator: Coordinator) -> Iterator[_Problem]:
    sources = coordinator.sources
    # Once a sensor has been removed, Home Assistant no longer knows what it was called.
    known = coordinator.hass.data.setdefault(_LAST_NAMES, {})
    known |= {it.id: it.name for it in sources.home.sensors if it.id not in sources.removed}
    mains = ", ".join(it.name for it in sources.home.with_role(Role.MAINS) if it.name)
    for fault, sensor in coordinator.view.faults:
        # A fault that is no other sensor's is the mains'.
        named = sources.name(sensor) if sensor else mains
        yield fault.value, sensor, {"sensor": named, "mains": mains}
    for problem, path in coordinator.view.store_problems.items():
        yield problem.value, None, {"file": str(path)}
    for sensor, role in sources.removed.items():
        yield (
            SOURCE_REMOVED,
            sensor,
            _describe_removed(coordinator, sensor, role, known.get(sensor)),
        )
    if coordinator.view.failed_parts:
        yield _PART_FAILED, None, {}
    if coordinator.runner.clock_is_behind:
        yield CLOCK_BEHIND, None, {}
    if coordinator.missing_models:
        yield _MODEL_MISSING, None, {"file": ", ".join(coordinator.missing_models)}
    if not has_recorder(coordinator.hass):
        yield "no_recorder", None, {}


def _describe_removed(
    coordinator: Coordinator, sensor: str, role: Role, name: str | None
) -> dict[str, str]:
    """Name a sensor that has gone, and say what it was for."""
    words, names = coordinator.words, coordinator.names()
    entity_id = last_entity_id(coordinator.hass, sensor)
    label = f"{name} ({entity_id})" if name and entity_id else name or entity_id
    fed = (key for key, it in coordinator.view.appliances.items() if sensor in it.plugs_now)
    appliance = names.get(next(fed, ""))
    return {
        "sensor": label or words.say("a_sensor"),
        "use": words.say("role_plug_of", appliance=appliance)
        if appliance
        else words.say(f"role_{role}"),
    }
