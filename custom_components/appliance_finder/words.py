"""Says what was found in plain words, in the home's language."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

from homeassistant.core import HomeAssistant
from homeassistant.helpers.translation import async_get_translations
from homeassistant.util import dt as dt_util

from .const import DOMAIN
from .engine import DAY_S, HOUR_S, MINUTE_S, UNKNOWN, InsightView, Suggestion, Typical

_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#!:@]")
_KINDS = f"component.{DOMAIN}.selector.kind.options."
# A kind less likely than this is not worth naming.
_WORTH_NAMING = 0.05
# A load whose mean is under this share of what it switches is off for much of a run.
_IN_BURSTS = 0.8


def as_text(text: str) -> str:
    """Return a user's text in a form that Markdown shows as it is."""
    return _MARKUP.sub(lambda match: f"\\{match[0]}", text)


@dataclass(frozen=True, slots=True)
class Words:
    """The phrases in translations/, put together."""

    phrases: dict[str, str]

    @classmethod
    async def async_load(cls, hass: HomeAssistant, language: str | None = None) -> Self:
        """Load the phrases for a language, which is the home's unless given."""
        language = language or hass.config.language
        phrases: dict[str, str] = {}
        for category in ("common", "selector"):
            phrases |= await async_get_translations(hass, language, category, [DOMAIN])
        return cls(phrases)

    def say(self, phrase: str, **values: object) -> str:
        """Return one phrase."""
        return self.phrases[f"component.{DOMAIN}.common.{phrase}"].format(**values)

    def kind(self, kind: str) -> str:
        """Return a kind as it is listed."""
        return self.phrases[_KINDS + kind]

    def name(self, kind: str) -> str:
        """Return a name for an appliance of a kind."""
        listed = None if kind in (UNKNOWN, "other") else self.phrases.get(_KINDS + kind)
        return listed or self.say("appliance")

    def name_for(self, suggestion: Suggestion | None, kind: str) -> str:
        """Return a name for what a suggestion becomes. An entity has one already."""
        if suggestion and suggestion.lights:
            return self.say("lights")
        return suggestion.entity.name if suggestion and suggestion.entity else self.name(kind)

    def power(self, power_w: float) -> str:
        """Return a power, rounded as people say it."""
        if power_w < 995:
            return f"{round(power_w, -1 if power_w > 100 else 0):.0f} W"
        return f"{self._number(power_w / 1000, 1)} kW"

    def duration(self, duration_s: float) -> str:
        """Return a length of time, rounded as people say it."""
        if duration_s < 1.5 * MINUTE_S:
            return self.say("seconds", count=max(round(duration_s), 2))
        if duration_s < 2 * HOUR_S:
            return self.say("minutes", count=round(duration_s / MINUTE_S))
        if duration_s >= 2 * DAY_S:
            return self.say("days", count=int(duration_s // DAY_S))
        return self.say("hours", count=self._number(duration_s / HOUR_S, 1))

    def title(self, suggestion: Suggestion, plug: str | None, moved: str | None) -> str:
        """Return one line that says what a suggestion is."""
        verdict = suggestion.verdict
        if moved:
            return self.say("title_moved", appliance=moved, plug=plug)
        if suggestion.replaces:
            return self.say("title_changed", plug=plug)
        if suggestion.lights:
            return self.say("title_lights", count=len(suggestion.lights))
        if suggestion.entity:
            power = self.power(suggestion.usual_w or 0.0)
            return self.say("title_state", name=suggestion.entity.name, power=power)
        if plug is None and not verdict.sure and suggestion.typical:
            return self._describe(suggestion, suggestion.typical)
        if verdict.sure:
            what = self.name(suggestion.kind)
        else:
            what = self.say(f"family_{verdict.family or 'other'}")
        if plug is None:
            return self.say("title_mains", what=what)
        return self.say("title_plug", what=what, plug=plug)

    def evidence(self, suggestion: Suggestion) -> str:
        """Return a few sentences on what has been seen."""
        sentences = [self.say("seen_state")] if suggestion.entity else []
        if suggestion.lights:
            named = ((it.entity.name, it.usual_w or 0.0) for it in suggestion.lights if it.entity)
            lights = ", ".join(f"{as_text(name)} ({self.power(it)})" for name, it in sorted(named))
            energy = self.say("seen_energy_lights", energy=self._number(suggestion.daily_kwh, 2))
            return f"{self.say('seen_lights', lights=lights)} {energy}"
        if suggestion.typical:
            typical = suggestion.typical
            in_bursts = not suggestion.plug and typical.power_w < _IN_BURSTS * typical.switched_w
            sentences.append(
                self._say_typical("seen_bursts" if in_bursts else "seen_runs", typical)
            )
            starts = [
                dt_util.as_local(dt_util.utc_from_timestamp(it.start)) for it in suggestion.runs
            ]
            hour, count = Counter(start.hour for start in starts).most_common(1)[0]
            if count >= max(3, len(starts) / 3):
                sentences.append(
                    self.say("seen_hour", hour=f"{hour:02}:00", next=f"{hour + 1:02}:00")
                )
            days = (dt_util.now().date() - starts[-1].date()).days
            when = {0: "seen_today", 1: "seen_yesterday"}.get(days, "seen_earlier")
            sentences.append(self.say(when, count=days, time=f"{starts[-1]:%H:%M}"))
        if steady := suggestion.steady:
            power, duration = self.power(steady.power_w), self.duration(steady.duration_s)
            sentences.append(self.say("seen_steady", power=power, duration=duration))
        sentences.append(self.say("seen_energy", energy=self._number(suggestion.daily_kwh, 2)))
        likeliest = [
            f"{self.kind(it.kind)} ({min(it.probability, 0.99):.0%})"
            for it in suggestion.verdict.candidates
            if it.probability >= _WORTH_NAMING and it.kind != UNKNOWN
        ]
        if not likeliest:
            return f"{' '.join(sentences)}\n\n{self.say('seen_nameless')}"
        phrase = "seen_sure" if suggestion.verdict.sure else "seen_unsure"
        return f"{' '.join(sentences)}\n\n{self.say(phrase, kinds=', '.join(likeliest))}"

    def _describe(self, suggestion: Suggestion, typical: Typical) -> str:
        """Return the title of a load in the mains that has no name."""
        where = self.say("title_phase", number=suggestion.phase) if suggestion.phase else ""
        if suggestion.varying_w is None:
            return self._say_typical("title_load", typical) + (where and f", {where}")
        low, high = map(self.power, suggestion.varying_w)
        energy = self._number(suggestion.daily_kwh, 0 if suggestion.daily_kwh >= 10 else 1)
        return self.say(
            "title_varying", low=low, high=high, where=where and f" {where}", energy=energy
        )

    def insight(self, insight: InsightView, appliance: str | None, currency: str) -> str:
        """Return what has changed, and what it comes to in a year."""
        more_w = insight.after_w - insight.before_w
        share = f"{more_w / insight.before_w:.0%}" if insight.before_w else ""
        what = self.say(insight.type, appliance=appliance, power=self.power(more_w), share=share)
        cost = insight.cost
        amount = f"{insight.kwh:.0f} kWh" if cost is None else f"{cost:.0f} {currency}"
        return f"{what} {self.say('a_year', amount=amount)}"

    def _say_typical(self, phrase: str, typical: Typical) -> str:
        power, duration = self.power(typical.power_w), self.duration(typical.duration_s)
        switched = self.power(typical.switched_w)
        return self.say(phrase, power=power, switched=switched, duration=duration)

    def _number(self, value: float, places: int) -> str:
        return f"{value:.{places}f}".replace(".", self.say("decimal_mark"))
