"""Tells from the readings whether a meter that could be on anything is on the whole house."""

from dataclasses import replace

import numpy as np

from ..home import HOUSE_ROLES, Role
from .choice import Question, Topic
from .draft import Draft
from .guess import guess_supply
from .inventory import Meaning, Stated, Supply
from .relations import DAY, HOUR, RULE, Shown, known, level_w, matches, share_below, shown

# Every house has something this large.
_LEAST_PEAK_W = 1000.0


def check_mains(draft: Draft) -> None:
    """Make plugs of a mains that is a sub-meter, and the mains of a plug that is the house."""
    if mains := draft.choice.with_role(Role.MAINS):
        sensors = map(draft.inventory.get, mains)
        if draft.inventory.in_settings().isdisjoint(mains) and all(
            it.meaning is Meaning.METER and it.named is not Role.MAINS for it in sensors
        ):
            _check_guessed(draft, mains)
    if not draft.choice.with_role(Role.MAINS):
        _find(draft)


def _check_guessed(draft: Draft, mains: list[str]) -> None:
    power_w = np.abs(draft.grid_w())
    verdicts = list(draft.plugs_shown().values())
    found, absent = verdicts.count(Shown.SAME), verdicts.count(Shown.ABSENT)
    has_battery = bool(draft.choice.with_role(Role.BATTERY))
    # A house never rests.
    rests = len(known(power_w)) >= 6 * HOUR and share_below(power_w, RULE.idle_w) > 0.3
    if absent > found or (rests and not found and not has_battery):
        if draft.fixed.isdisjoint(draft.choice.with_role(*HOUSE_ROLES)):
            draft.choice = draft.choice.with_roles(
                draft.choice.roles | dict.fromkeys(mains, Role.PLUG)
            )
    elif not found and len(known(power_w)) >= DAY:
        draft.questions.append(Question(Topic.IS_MAINS, mains[0]))


def _find(draft: Draft) -> None:
    plugs = draft.choice.with_role(Role.PLUG)
    for plug in sorted(plugs, key=lambda it: -np.nansum(np.abs(draft.power_w(it)))):
        sensor, power_w = draft.inventory.get(plug), draft.power_w(plug)
        if (
            sensor.has_switch
            or plug in draft.fixed
            or plug in draft.inventory.listed
            or not level_w(np.abs(power_w), 0.1) > RULE.idle_w
            or level_w(power_w, 1) < _LEAST_PEAK_W
        ):
            continue
        others = [it for it in plugs if it != plug]
        verdicts = [shown(draft.power_w(it), power_w) for it in others]
        needed = 1 if sensor.meaning is Meaning.METER else 2
        if (
            verdicts.count(Shown.SAME) >= needed
            and Shown.ABSENT not in verdicts
            and not matches(power_w, draft.known_sum_w(others))
        ):
            _take(draft, plug)
            return


def _take(draft: Draft, mains: str) -> None:
    """Make a sensor the mains, with the solar and battery that could not be used without one."""
    supplies = (Supply(Meaning.GRID, (Stated(mains, Role.MAINS),)), *draft.inventory.supplies)
    supply = guess_supply(replace(draft.inventory, supplies=supplies))
    draft.move(mains, Role.MAINS)
    for sensor in supply.with_role(Role.SOLAR, Role.BATTERY):
        draft.move(sensor, supply.roles[sensor], inverted=sensor in supply.inverted)
