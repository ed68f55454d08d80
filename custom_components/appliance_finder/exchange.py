"""Makes the files that the user downloads, and imports the one that they upload."""

from dataclasses import dataclass

from homeassistant.components.file_upload import process_uploaded_file
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from .const import CONF_DOOR, CONF_NOT_BEHIND
from .engine import (
    EXAMPLES,
    EXPORT,
    LARGEST_FILE_BYTES,
    LONGEST_TEXT,
    Entity,
    Imported,
    Label,
    Role,
    Sensor,
    StateEntity,
    Surroundings,
)
from .finder import Finder
from .sources.identity import sensor_id
from .worker import Worker


@dataclass(frozen=True, slots=True)
class Download:
    """A file for the browser to save."""

    name: str
    text: str


async def async_export(finder: Finder) -> Download:
    """Return all that the user has taught it."""
    names, here, labels = finder.names(), _surroundings(finder), {}
    for key, it in finder.subentries().items():
        area = device.area_id if (device := finder.device(key)) else None
        not_behind = tuple(it.data.get(CONF_NOT_BEHIND, ()))
        labels[key] = Label(names[key][:LONGEST_TEXT], area, it.data.get(CONF_DOOR), not_behind)
    ignored = {key: it.title[:LONGEST_TEXT] for key, it in finder.cards.ignored().items()}
    contents = await finder.async_ask(lambda engine: engine.export(labels, ignored, here))
    text = await finder.hass.async_add_executor_job(EXPORT.write, contents)
    return Download("appliance-finder-export.json", text)


async def async_example_runs(finder: Finder, key: str) -> Download:
    """Return an appliance's runs, which say nothing of the home."""
    examples = await finder.async_ask(lambda engine: engine.example_runs(key))
    text = await finder.hass.async_add_executor_job(EXAMPLES.write, examples)
    return Download(f"{examples.kind}-examples.json", text)


async def async_import(finder: Finder, file_id: str) -> dict[str, str]:
    """Import an uploaded file, and return what a message needs to say what came of it."""
    content = await finder.hass.async_add_executor_job(_take_upload, finder.hass, file_id)
    here, names, imported = _surroundings(finder), finder.names(), Imported()

    def work(worker: Worker) -> dict[str, Label]:
        nonlocal imported
        imported = worker.engine.take_in(EXPORT.read(content), here, names)
        worker.feed([])
        return imported.added

    await finder.appliances.async_add_labelled(work)
    ignored = imported.ignored.keys() - finder.cards.ignored().keys()
    for key in ignored:
        await finder.cards.async_ignore(key, imported.ignored[key])
    names = finder.names()
    unplaced = ", ".join(names[it] for it in imported.unplaced)
    return {"added": str(len(imported.added)), "known": str(imported.known), "unplaced": unplaced}


def _take_upload(hass: HomeAssistant, file_id: str) -> bytes:
    """Return enough of a file to tell that it is too large, or nothing if it has gone."""
    try:
        with process_uploaded_file(hass, file_id) as path, path.open("rb") as file:
            return file.read(LARGEST_FILE_BYTES + 1)
    except ValueError:
        return b""


def _surroundings(finder: Finder) -> Surroundings:
    """Describe the plugs, the entities that are watched, whatever may be a door, and the areas."""
    hass, sources, registry = finder.hass, finder.sources, er.async_get(finder.hass)
    used: tuple[Sensor | StateEntity, ...] = (
        *sources.home.with_role(Role.PLUG),
        *sources.home.states,
    )
    named = {it.id: (sources.entity_ids[it.id], it.name) for it in used}
    named |= {
        sensor_id(hass, it.entity_id): (it.entity_id, it.name)
        for it in hass.states.async_all("binary_sensor")
    }
    entities = {}
    for key, (entity_id, name) in named.items():
        entry = registry.async_get(entity_id)
        hardware = f"{entry.platform}/{entry.unique_id}" if entry else ""
        entities[key] = Entity(entity_id, name[:LONGEST_TEXT], hardware[:LONGEST_TEXT])
    areas = {it.id: it.name[:LONGEST_TEXT] for it in ar.async_get(hass).async_list_areas()}
    return Surroundings(entities, areas)
