"""The repairs about the choice of sensors: a correction, and a question about one sensor."""

from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult

from ..engine import Choice, Question, Role, Setup, Topic, answer, answer_behind, changed_roles
from ..finder import get_finder
from ..sources.checker import async_review
from ..sources.sensors import sensor_name
from ..sources.stored import entry_data, read_setup
from ..sources.survey import Survey
from ..words import as_text


class SetupRepair(RepairsFlow):
    """A repair that ends by changing the set-up."""

    @property
    def setup(self) -> Setup:
        """Return the set-up as it is now."""
        return read_setup(get_finder(self.hass).entry.data)

    def finish(self, setup: Setup) -> RepairsFlowResult:
        """Store a set-up."""
        entry = get_finder(self.hass).entry
        self.hass.config_entries.async_update_entry(entry, data=entry.data | entry_data(setup))
        return self.async_create_entry(data={})

    def name(self, sensor: str) -> str:
        """Return a sensor's name, fit to be shown."""
        return as_text(sensor_name(self.hass, sensor))


class CorrectSensors(SetupRepair):
    """Shows what would change, and changes it on Submit."""

    _before: Choice | None = None
    _after = Choice()

    async def async_step_init(self, user_input: dict[str, str] | None = None) -> RepairsFlowResult:
        """Work the correction out from the home as it is now."""
        finder = get_finder(self.hass)
        survey, self._before = await Survey.async_take(self.hass), self.setup.choice
        found = await async_review(finder, survey, self.setup)
        if found.correction is None:
            return self.finish(self.setup)
        self._after = after = found.correction
        changes = sorted(
            finder.words.say(f"change_to_{after.roles.get(it, 'nothing')}", sensor=self.name(it))
            for it in changed_roles(self._before, after)
        )
        return self.async_show_form(
            step_id="confirm",
            description_placeholders={"changes": "\n".join(f"- {it}" for it in changes)},
        )

    async def async_step_confirm(
        self, user_input: dict[str, str] | None = None
    ) -> RepairsFlowResult:
        """Make the changes, unless the sensors have changed since they were shown."""
        setup = self.setup
        if user_input is None or changed_roles(setup.choice, self._before or Choice()):
            return await self.async_step_init()
        return self.finish(setup.corrected(self._after))


class AskAboutSensor(SetupRepair):
    """Asks one question, whose answers are a menu."""

    def __init__(self, question: Question) -> None:
        """Take the question that the repair was raised for."""
        self._question = question

    async def async_step_init(self, user_input: dict[str, str] | None = None) -> RepairsFlowResult:
        """Ask."""
        question = self._question
        solar = ["solar"] if self.setup.choice.with_role(Role.MAINS) else []
        answers = {
            Topic.IS_LOAD: ["load", *solar, "leave_out"],
            Topic.IS_MAINS: ["mains", "load"],
            Topic.IS_BEHIND: ["behind", "apart"],
        }
        names = {"sensor": question.sensor} | ({"other": question.other} if question.other else {})
        return self.async_show_menu(
            step_id="init",
            menu_options=answers[question.topic],
            description_placeholders={key: self.name(it) for key, it in names.items()},
        )

    async def async_step_load(self, user_input: None = None) -> RepairsFlowResult:
        """It measures something in the home."""
        return self.finish(answer(self.setup, self._question, Role.PLUG))

    async def async_step_solar(self, user_input: None = None) -> RepairsFlowResult:
        """It measures panels."""
        return self.finish(answer(self.setup, self._question, Role.SOLAR))

    async def async_step_mains(self, user_input: None = None) -> RepairsFlowResult:
        """It measures the whole home."""
        return self.finish(answer(self.setup, self._question, Role.MAINS))

    async def async_step_leave_out(self, user_input: None = None) -> RepairsFlowResult:
        """It measures none of those."""
        return self.finish(answer(self.setup, self._question, None))

    async def async_step_behind(self, user_input: None = None) -> RepairsFlowResult:
        """The other sensor includes it."""
        return self.finish(answer_behind(self.setup, self._question, is_behind=True))

    async def async_step_apart(self, user_input: None = None) -> RepairsFlowResult:
        """The two are only used together."""
        return self.finish(answer_behind(self.setup, self._question, is_behind=False))
