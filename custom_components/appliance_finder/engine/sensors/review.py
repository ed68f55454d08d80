"""Chooses a home's sensors at set-up, and keeps checking them afterwards."""

from collections.abc import Set
from dataclasses import dataclass, replace

from ..home import Role
from .choice import Choice, Question, Topic, changed_roles
from .correction import find_correction
from .draft import Draft
from .guess import guess, guess_plugs, guess_supply
from .inventory import ANYTHING, FITS, Inventory, Meaning, PowerSensor
from .mains import check_mains
from .means import Means
from .plugs import admit, check_plugs
from .relations import RULE, count_steps
from .setup import Setup
from .supply import check_supply


@dataclass(frozen=True, slots=True)
class Review:
    """The outcome of a check."""

    # With all that could be settled without the user.
    setup: Setup
    # A better choice, which changes something that the user chose.
    correction: Choice | None = None
    questions: tuple[Question, ...] = ()
    # The sensors that seem to be plugs, and have yet to show in the mains.
    waiting: frozenset[str] = frozenset()


def propose(inventory: Inventory, means: Means) -> Choice:
    """Return the choice that the set-up form opens with."""
    draft = Draft(guess(inventory), inventory, means)
    _check(draft, [], frozenset())
    return draft.choice


def work_out(choice: Choice, inventory: Inventory, means: Means) -> Choice:
    """Return a choice with the same roles, and with their signs and phases worked out."""
    draft = Draft(_with_known_signs(choice, inventory), inventory, means, choice.roles.keys())
    check_supply(draft)
    return draft.choice


def settle_supply(choice: Choice, means: Means, fixed: Set[str]) -> Choice:
    """Check the supply of a home that is known only by its readings, as a download is."""
    sensors = {it: PowerSensor(it, device=it, meter=it) for it in choice.roles}
    draft = Draft(choice, Inventory(sensors), means, fixed)
    check_supply(draft)
    return draft.choice


def review(
    setup: Setup,
    inventory: Inventory,
    means: Means,
    *,
    in_use: Set[str] = frozenset(),
    unrecorded: Set[str] = frozenset(),
) -> Review:
    """Check a set-up against the sensors and readings that there are now.

    The plugs `in_use` feed the user's appliances. The `unrecorded` sensors will never have a past.
    """
    before = _with_known_signs(setup.choice, inventory) if setup.is_unchecked else setup.choice
    fixed = (before.roles.keys() - setup.proposed) | in_use | setup.left_out | setup.answered
    if setup.is_unchecked:
        fixed |= guess_supply(inventory).roles.keys()
    offered = _offered(setup, inventory)
    # With no mains there is nothing to subtract a plug from, and a listed one is no guess. One that
    # was ruled out comes back only with readings by which it can be judged again.
    at_once = [
        it
        for it in offered
        if (it in inventory.listed or not before.with_role(Role.MAINS))
        and (it not in setup.proposed or count_steps(means.of(it)) >= RULE.few_steps)
    ]
    start = before.with_roles(before.roles | dict.fromkeys(at_once, Role.PLUG))
    draft = Draft(start, inventory, means, fixed)
    _check(draft, offered, setup.left_out)
    # Until it is known whether a new plug is counted already, it is not counted.
    for question in draft.questions:
        for sensor in (question.sensor, question.other) if question.other else ():
            if sensor in offered and sensor not in at_once:
                draft.move(sensor, None)
    choice = draft.choice
    proposed = setup.proposed | {*at_once} | (choice.roles.keys() - before.roles.keys())
    setup = replace(setup, choice=choice, proposed=proposed)
    waiting = frozenset(offered) - choice.roles.keys() - choice.phases.keys()
    is_blind = not unrecorded.isdisjoint(choice.with_role(Role.MAINS))
    hopeless = sorted(it for it in waiting - proposed if is_blind or it in unrecorded)
    questions = draft.questions + [Question(Topic.IS_LOAD, it) for it in hopeless]
    correction = find_correction(setup, inventory, means, waiting)
    settled = setup.answered | setup.left_out | changed_roles(choice, correction or choice)
    asked = {it.sensor: it for it in questions if it.sensor not in settled}
    if setup.is_unchecked and not correction:
        setup = replace(setup, is_unchecked=False)
    return Review(setup, correction, tuple(asked.values()), waiting - asked.keys())


def _check(draft: Draft, offered: list[str], left_out: Set[str]) -> None:
    check_mains(draft)
    inventory = draft.inventory
    declined = {inventory.get(it).meter for it in left_out}
    doubtful = [
        it
        for it in inventory.sensors.values()
        if not (it.id in draft.choice.roles or it.id in offered or it.meter in declined)
        and not (it.is_derived or it.is_phase or (it.known and it.meaning is Meaning.NOTHING))
    ]
    makers = [it.id for it in doubtful if it.meaning not in FITS[Role.MAINS]]
    check_supply(draft, [*offered, *makers])
    if draft.choice.with_role(Role.MAINS):
        loads = [it.id for it in doubtful if it.meaning in (*ANYTHING, Meaning.NOTHING)]
        admit(draft, offered, loads)
    check_plugs(draft)


def _offered(setup: Setup, inventory: Inventory) -> list[str]:
    """Return the sensors that seem to be plugs, and that the user has not been shown."""
    choice = setup.choice
    plugs = guess_plugs(inventory, choice)
    # A meter whose sensors the user picked otherwise is left as they have it.
    picked = {inventory.get(it).meter for it in choice.with_role(Role.PLUG) if it not in plugs}
    declined = guess_supply(inventory).roles.keys() & setup.left_out
    picked |= {inventory.get(it).meter for it in declined}
    return [
        it
        for it in plugs
        if not (it in choice.roles or it in setup.left_out or inventory.get(it).meter in picked)
    ]


def _with_known_signs(choice: Choice, inventory: Inventory) -> Choice:
    """Apply what the registries say to sensors that the user has picked."""
    batteries = map(inventory.get, choice.with_role(Role.BATTERY))
    charging = {it.id for it in batteries if it.known and it.meaning is Meaning.CHARGE}
    mains = [inventory.get(it) for it in choice.with_role(Role.MAINS)]
    is_house = bool(mains) and all(it.known and it.meaning is Meaning.HOUSE for it in mains)
    return replace(
        choice, inverted=choice.inverted | charging, whole_house=choice.whole_house or is_house
    )
