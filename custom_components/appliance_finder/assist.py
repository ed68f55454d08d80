"""Answers questions to Assist, from the entities that are exposed to it.

The questions are sentence triggers, which Assist tries before any conversation agent. They spell
out each name, because a wildcard would also take "is the timer done?" away from Assist.
"""

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from homeassistant.components.homeassistant.const import DATA_EXPOSED_ENTITIES
from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.const import STATE_OFF, STATE_ON, Platform
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, State, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.script import ScriptRunResult
from homeassistant.helpers.trigger import async_initialize_triggers, async_validate_trigger_config
from homeassistant.util import dt as dt_util

from .const import CONF_KIND, DOMAIN, LOGGER
from .coordinator import Coordinator
from .engine import MINUTE_S
from .follower import async_follow
from .words import Words

_ASSIST = "conversation"
_GERMAN_THE = "[der|die|das|mein|meine|unser|unsere]"
_IS_IT_DONE = {
    "en": (
        "(is|are|has|have|did) [the|my|our] {} (done|ready|finished|finish) [yet|already]",
        "(is|are) [the|my|our] {} [still] running",
        "when (will|is|are|does|do) [the|my|our] {} [be] (done|ready|finished|finish)",
        "how (long|much longer|much time) (has|does) [the|my|our] {} [have|got] (left|to go)",
        "how (long|much time) is left on [the|my|our] {}",
    ),
    "de": (
        f"[wann] ist {_GERMAN_THE} {{}} [schon] (fertig|durch)",
        f"läuft {_GERMAN_THE} {{}} [noch|gerade]",
        f"wie lange (läuft|braucht|dauert) {_GERMAN_THE} {{}} noch",
    ),
}
_WHAT_IS_RUNNING = {
    "en": (
        "(what is|what's|whats) [still|currently] running [[right] now|at the moment]",
        "(what|which) appliances are [still|currently] running [[right] now|at the moment]",
    ),
    "de": (
        "was läuft [gerade|jetzt|im Moment] [noch] [alles]",
        "welche Geräte laufen [gerade|jetzt|im Moment] [noch]",
    ),
}
# What people say, apart from a kind's own name.
_ALSO_CALLED: dict[str, dict[str, tuple[str, ...]]] = {
    "washing_machine": {"en": ("washer", "washing", "wash", "laundry"), "de": ("wäsche",)},
    "dishwasher": {"en": ("dishes",), "de": ("spülmaschine", "geschirr")},
    "dryer": {"en": ("tumble dryer", "drier"), "de": ("trockner", "wäschetrockner")},
}
# Anything else in a name could be read as part of a sentence's template.
_WORD = re.compile(r"\w+(?:['.-]\w+)*")

# A language, its sentences, and the appliances that they ask about. None means whatever runs.
type _Question = tuple[str, tuple[str, ...], tuple[str, ...] | None]


def exposure(hass: HomeAssistant) -> er.EntityOptionsType | None:
    """Return the options that expose a new entity to Assist, unless the user exposes none."""
    exposes_new = hass.data[DATA_EXPOSED_ENTITIES].async_get_expose_new_entities(_ASSIST)
    return {_ASSIST: {"should_expose": True}} if exposes_new else None


class Assist:
    """Keeps the questions in step with the appliances' names and exposure, and answers them."""

    def __init__(self, coordinator: Coordinator) -> None:
        """Do nothing until started."""
        self._coordinator = coordinator
        self._hass = coordinator.hass
        self._registry = er.async_get(self._hass)
        self._words: dict[str, Words] = {}
        # With what takes each one down again.
        self._asked: dict[_Question, CALLBACK_TYPE] = {}

    async def async_start(self) -> None:
        """Answer from now on."""
        coordinator, hass = self._coordinator, self._hass
        if _ASSIST not in hass.config.components:
            return
        self._words = {it: await Words.async_load(hass, it) for it in _IS_IT_DONE}

        @callback
        def entity_changed(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
            entry = self._registry.async_get(event.data["entity_id"])
            if entry and (entry.platform, entry.translation_key) == (DOMAIN, "running"):
                coordinator.async_refresh(only=())

        for stop in (
            hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, entity_changed),
            async_follow(coordinator, self._async_keep_questions),
            lambda: self._drop(list(self._asked)),
        ):
            coordinator.entry.async_on_unload(stop)

    async def _async_keep_questions(self) -> None:
        questions = [it for language in self._words for it in self._questions(language)]
        self._drop(self._asked.keys() - questions)
        for question in [it for it in questions if it not in self._asked]:
            language, sentences, keys = question
            config = [{"platform": _ASSIST, "command": list(sentences)}]
            config = await async_validate_trigger_config(self._hass, config)
            answer = partial(self._async_answer, self._words[language], keys)
            if stop := await async_initialize_triggers(
                self._hass, config, answer, DOMAIN, _ASSIST, _log
            ):
                self._asked[question] = stop
            # Parsing a large home's sentences in one go would hold up the event loop.
            await asyncio.sleep(0)

    def _drop(self, questions: Iterable[_Question]) -> None:
        for question in questions:
            self._asked.pop(question)()

    def _questions(self, language: str) -> list[_Question]:
        """Return one question for each name or names that mean the same appliances."""
        coordinator, words = self._coordinator, self._words[language]
        by_name: defaultdict[str, set[str]] = defaultdict(set)
        by_kind: defaultdict[str, set[str]] = defaultdict(set)
        for key, name in coordinator.names().items():
            if (entry := self._exposed(key, Platform.BINARY_SENSOR, "running")) is None:
                continue
            kind = coordinator.subentries()[key].data[CONF_KIND]
            for it in (name, *(alias for alias in entry.aliases if isinstance(alias, str))):
                by_name[_spoken(it)].add(key)
            for it in (words.name(kind), *_ALSO_CALLED.get(kind, {}).get(language, ())):
                by_kind[_spoken(it)].add(key)
        names: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        for name, keys in (by_kind | by_name).items():
            if name:
                names[tuple(sorted(keys))].append(name)
        questions: list[_Question] = [
            (language, tuple(it.format(f"({'|'.join(said)})") for it in _IS_IT_DONE[language]), of)
            for of, said in names.items()
        ]
        return [*questions, (language, _WHAT_IS_RUNNING[language], None)] if questions else []

    async def _async_answer(
        self, words: Words, keys: tuple[str, ...] | None, *_: object
    ) -> ScriptRunResult:
        names = self._coordinator.names()
        found = [
            (self._phrase(key), name)
            for key, name in sorted(names.items(), key=lambda it: it[1])
            if keys is None or key in keys
        ]
        said = []
        for (phrase, left_s), name in found:
            if keys is not None or phrase not in ("idle", "unknown"):
                duration = words.duration(left_s)
                said.append(words.say(f"assist_{phrase}", appliance=name, duration=duration))
        if keys is None and not any(phrase.startswith("running") for (phrase, _), _ in found):
            is_known = self._coordinator.ready.is_set()
            said.insert(0, words.say("assist_nothing" if is_known else "assist_not_ready"))
        return ScriptRunResult(" ".join(said), None, {})

    def _phrase(self, key: str) -> tuple[str, float]:
        """Return what there is to say of an appliance, and the time that it has left."""
        running = self._state(key, Platform.BINARY_SENSOR, "running")
        if running and running.state == STATE_ON:
            finish = self._state(key, Platform.SENSOR, "finish_time")
            if (ends := dt_util.parse_datetime(finish.state) if finish else None) is None:
                return "running", 0.0
            left_s = (ends - dt_util.utcnow()).total_seconds()
            return "running_for" if left_s >= 2 * MINUTE_S else "running_out", left_s
        # A plug that is switched off after the run leaves the wait known, and the rest not.
        waiting = self._state(key, Platform.BINARY_SENSOR, "needs_emptying")
        if running and waiting and waiting.state == STATE_ON:
            return "waiting", 0.0
        return "idle" if running and running.state == STATE_OFF else "unknown", 0.0

    def _exposed(self, key: str, platform: Platform, name: str) -> er.RegistryEntry | None:
        entity_id = self._registry.async_get_entity_id(platform, DOMAIN, f"{key}_{name}")
        if entity_id is None or not async_should_expose(self._hass, _ASSIST, entity_id):
            return None
        entry = self._registry.entities[entity_id]
        return None if entry.disabled else entry

    def _state(self, key: str, platform: Platform, name: str) -> State | None:
        entry = self._exposed(key, platform, name)
        return self._hass.states.get(entry.entity_id) if entry else None


def _spoken(name: str) -> str:
    return " ".join(_WORD.findall(name.replace("’", "'").lower()))


def _log(level: int, message: str, **details: Any) -> None:
    """Leave out the line that Home Assistant logs for each trigger that it has set up."""
    if level > logging.INFO:
        LOGGER.log(level, message, **details)
