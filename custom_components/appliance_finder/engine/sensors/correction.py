"""Works out a better choice than the one that the user made, or that the first release did."""

from collections.abc import Set
from dataclasses import replace

from ..home import HOUSE_ROLES, Role
from .choice import Choice, changed_roles
from .draft import Draft
from .guess import guess_plugs, guess_supply
from .inventory import ANYTHING, FITS, Inventory, PowerSensor
from .mains import check_mains
from .means import Means
from .plugs import check_plugs
from .setup import Setup
from .supply import check_supply


def find_correction(
    setup: Setup, inventory: Inventory, means: Means, waiting: Set[str]
) -> Choice | None:
    """Return what the registries and the readings together would choose, if that differs."""
    choice = setup.choice
    kept = setup.answered | setup.left_out | (choice.roles.keys() - inventory.sensors.keys())
    supply = _corrected_supply(choice, inventory, kept)
    plugs = guess_plugs(inventory, supply)
    chosen = choice.with_role(Role.PLUG)
    # Where the registries only doubt a plug, it is left to the readings.
    wrong = {it for it in chosen if it not in plugs and _is_no_plug(it, inventory, choice, plugs)}
    meters = {inventory.get(it).meter for it in wrong - kept}
    roles = {it: Role.PLUG for it in chosen if it in kept or it not in wrong}
    roles |= {
        it: Role.PLUG
        for it in plugs
        if it not in kept
        and (inventory.get(it).meter in meters or (setup.is_unchecked and it in waiting))
    }
    better = choice.with_roles(roles | supply.roles)
    inverted = (better.inverted - supply.roles.keys()) | supply.inverted
    behind = {inner: outer for inner, outer in better.behind.items() if inner in kept}
    better = replace(better, inverted=inverted, whole_house=supply.whole_house, behind=behind)
    if better.roles == choice.roles and choice.roles.keys() <= setup.proposed:
        return None
    draft = Draft(better, inventory, means, kept)
    check_mains(draft)
    check_supply(draft)
    check_plugs(draft)
    # What the readings cannot settle is asked, and is no correction.
    for question in draft.questions:
        if question.sensor in chosen and question.sensor not in draft.choice.roles:
            draft.move(question.sensor, Role.PLUG, inverted=question.sensor in choice.inverted)
    return draft.choice if changed_roles(choice, draft.choice) and draft.choice.roles else None


def _is_no_plug(plug: str, inventory: Inventory, choice: Choice, plugs: list[str]) -> bool:
    sensor = inventory.get(plug)
    if sensor.is_derived:
        return False
    if sensor.meaning not in ANYTHING:
        return sensor.known
    beside = [inventory.get(it) for it in (*plugs, *choice.roles) if it != plug]
    same_meter = [it for it in beside if it.meter == sensor.meter and it.id in choice.roles]
    if sensor.is_phase:
        return any(not it.is_phase for it in same_meter)
    return any(it.id in plugs for it in same_meter) and not sensor.channel


def _corrected_supply(choice: Choice, inventory: Inventory, kept: Set[str]) -> Choice:
    """Return the supply that was chosen, with the guess in place of each part that is wrong."""
    guessed = guess_supply(inventory)
    roles: dict[str, Role] = {}
    inverted: set[str] = set()
    whole_house = choice.whole_house
    for role in HOUSE_ROLES:
        own, better = choice.with_role(role), guessed.with_role(role)
        right = [it for it in own if it in kept or _fits(inventory.get(it), role)]
        if role is Role.EXPORT and {inventory.get(it).meter for it in better}.isdisjoint(
            inventory.get(it).meter for it in roles
        ):
            better = []
        is_replaced = kept.isdisjoint([*own, *better]) and (
            not right or _is_worse(right, better, inventory)
        )
        # What is only a guess does not displace a plug that the readings have left as one.
        if is_replaced and all(_is_surely(role, it, inventory, choice) for it in better):
            roles = dict.fromkeys(better, role) | roles
            inverted |= guessed.inverted.intersection(better)
            whole_house = guessed.whole_house if role is Role.MAINS else whole_house
        else:
            roles = dict.fromkeys(right, role) | roles
            inverted |= choice.inverted.intersection(right)
    return Choice(inverted=frozenset(inverted), whole_house=whole_house, roles=roles)


def _is_surely(role: Role, sensor: str, inventory: Inventory, choice: Choice) -> bool:
    described = inventory.get(sensor)
    is_known = described.known and described.meaning in FITS[role]
    return is_known or sensor in inventory.in_settings() or choice.roles.get(sensor) is role


def _fits(sensor: PowerSensor, role: Role) -> bool:
    return not sensor.known or sensor.meaning in (*ANYTHING, *FITS[role])


def _is_worse(own: list[str], better: list[str], inventory: Inventory) -> bool:
    """Return whether some sensors count a meter twice, or lack one of its phases."""
    if not better or set(own) == set(better):
        return False
    sensors = [inventory.get(it) for it in own]
    if set(better) < set(own):
        stated = {it.id for supply in inventory.supplies for it in supply.stated}
        meters = {inventory.get(it).meter for it in better}
        return all(it.meter in meters or it.id in stated for it in sensors)
    whole = [inventory.get(it) for it in better]
    phases = {it.id for total in whole for it in inventory.phases_of(total)} or set(better)
    return all(it.is_phase for it in sensors) and set(own) < phases
