"""Checks against the readings that each plug is a load, and that none is counted twice."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..home import Role
from ..units import Floats
from .choice import Question, Topic
from .draft import Draft
from .means import MEAN_S
from .relations import (
    DAY,
    HOUR,
    RULE,
    Shown,
    count_steps,
    excess_share,
    follows_the_sun,
    is_constant,
    is_used,
    known,
    level_w,
    matches,
    negative_share,
    share_below,
    shown,
    sleeps,
)
from .supply import MOSTLY, is_supply_copy

# A new sensor has this long to show in the mains before the user is asked.
_PATIENCE = 2 * DAY
# Sensors that are out of step put this much of a load outside the meter that it is behind.
_LAG_SHARE = 0.05
_EXCESS_SHARE = 0.25
_LEAST_RATING_W = 50.0


def check_plugs(draft: Draft) -> None:
    """Take out what is no load, and what another plug measures too."""
    if draft.choice.with_role(Role.MAINS):
        verdicts, house_w = draft.plugs_shown(), draft.house_w()
        found = list(verdicts.values())
        # If several plugs are missing from it, and fewer show, then it is the mains that is wrong.
        is_trusted = max(found.count(Shown.SAME), 1) >= found.count(Shown.ABSENT)
        for plug, verdict in verdicts.items():
            _check_in_house(draft, plug, house_w, verdict is Shown.ABSENT and is_trusted)
    else:
        for plug in draft.choice.with_role(Role.PLUG):
            _check_alone(draft, plug)
    _count_once(draft)


def admit(draft: Draft, offered: Iterable[str], doubtful: Iterable[str]) -> None:
    """Add the sensors that show as loads in the mains, and ask about those that should have.

    The registries make loads of the `offered` ones. A `doubtful` one must be a load that no plug
    has measured yet.
    """
    house_w = draft.house_w()

    def waiting(sensors: Iterable[str]) -> Iterable[tuple[str, Floats, bool]]:
        for sensor in sensors:
            raw_w = draft.means.of(sensor)
            is_new = sensor not in draft.choice.roles and sensor not in draft.choice.phases
            if is_new and is_used(raw_w) and not is_supply_copy(draft, sensor):
                inverted = negative_share(raw_w) > MOSTLY
                yield sensor, -raw_w if inverted else raw_w, inverted

    def unmeasured_w() -> Floats:
        outermost = set(draft.choice.with_role(Role.PLUG)) - draft.choice.behind.keys()
        return house_w - draft.known_sum_w(outermost - draft.inventory.behind.keys())

    for sensor, power_w, inverted in waiting(offered):
        # What the other plugs leave is quieter, so a small load shows there sooner.
        if Shown.SAME in (
            shown(power_w, house_w, stops_at_zero=True),
            shown(power_w, unmeasured_w()),
        ):
            draft.move(sensor, Role.PLUG, inverted=inverted)
        elif _has_waited(power_w) and not _is_rating(draft, sensor, house_w):
            draft.questions.append(Question(Topic.IS_LOAD, sensor))
    for sensor, power_w, inverted in waiting(doubtful):
        rest_w = unmeasured_w()
        if (
            count_steps(power_w) >= RULE.few_steps
            and shown(power_w, rest_w) is Shown.SAME
            and excess_share(power_w, rest_w) < _LAG_SHARE
            and share_below(power_w, -RULE.idle_w) == 0
            # A monitor's figure for all that it has no clamp on leaves nothing over.
            and level_w(power_w, 0.1) < level_w(rest_w, 0.1) / 2
        ):
            draft.move(sensor, Role.PLUG, inverted=inverted)


def _has_waited(power_w: Floats) -> bool:
    first_use = int(np.argmax(np.abs(power_w) > RULE.least_step_w))
    return len(power_w) - first_use >= _PATIENCE


def _is_rating(draft: Draft, sensor: str, house_w: Floats) -> bool:
    """Return whether it never moves, even when the whole house uses less."""
    power_w = draft.power_w(sensor)
    if not is_constant(power_w) or level_w(power_w, 0.5) < _LEAST_RATING_W:
        return False
    lower = (house_w >= 0) & (house_w < power_w * (1 - 2 * RULE.tolerance))
    is_hidden = share_below(house_w, -RULE.idle_w) > 0
    return not is_hidden and int(lower.sum()) >= max(HOUR, 0.02 * len(known(power_w)))


def _check_in_house(draft: Draft, plug: str, house_w: Floats, is_absent: bool) -> None:
    power_w, has_switch = draft.power_w(plug), draft.inventory.get(plug).has_switch
    mains = draft.choice.with_role(Role.MAINS)
    # A mains that is slow, stuck or lowered by unmeasured panels proves nothing.
    if (
        max(draft.means.interval_s.get(it, 0.0) for it in mains) > 1.5 * MEAN_S
        or level_w(house_w, 0.02) < RULE.idle_w
        or count_steps(house_w) < count_steps(power_w) / 2
    ):
        return
    if _is_rating(draft, plug, house_w) and not has_switch:
        draft.move(plug, None)
    elif is_absent or (
        np.count_nonzero(power_w > house_w * (1 + RULE.step_tolerance)) >= HOUR / 2
        and excess_share(power_w, house_w) > _EXCESS_SHARE
    ):
        draft.questions.append(Question(Topic.IS_LOAD, plug))
        # What is in a socket is very likely a load, and its runs are worth following meanwhile.
        if not has_switch:
            draft.move(plug, None)


def _check_alone(draft: Draft, plug: str) -> None:
    """Judge a plug in a home without a mains."""
    power_w, sensor = draft.power_w(plug), draft.inventory.get(plug)
    has_days = len(known(power_w)) >= _PATIENCE
    if negative_share(power_w) > MOSTLY:
        if follows_the_sun(power_w):
            draft.move(plug, None)
        elif has_days and not sleeps(power_w):
            draft.invert(plug)
    elif follows_the_sun(power_w):
        draft.questions.append(Question(Topic.IS_LOAD, plug))
    elif has_days and is_constant(power_w) and level_w(power_w, 0.5) >= _LEAST_RATING_W:
        is_surely_rating = not (sensor.is_measurement or sensor.has_switch)
        if not (is_surely_rating and draft.move(plug, None)):
            draft.questions.append(Question(Topic.IS_LOAD, plug))


def _count_once(draft: Draft) -> None:
    """Find the plugs that are the sum of others, a copy of one, or behind one."""
    powers_w = {
        plug: power_w
        for plug in draft.choice.with_role(Role.PLUG)
        if count_steps(power_w := draft.power_w(plug)) >= RULE.least_steps
    }
    # The smallest first, so that a plug is put behind the nearest meter that includes it.
    order = sorted(powers_w, key=lambda it: float(np.nanmean(powers_w[it])))
    for index, outer in enumerate(order):
        parents = draft.choice.behind | draft.inventory.behind
        within = [
            it
            for it in order[:index]
            if it in draft.choice.roles
            and it not in parents
            and parents.get(outer) != it
            and excess_share(powers_w[it], powers_w[outer]) < _LAG_SHARE
        ]
        if not within or _drop_phases(draft, outer, within):
            continue
        inside = [it for it in within if shown(powers_w[it], powers_w[outer]) is Shown.SAME]
        is_sum = len(inside) > 1 and matches(powers_w[outer], draft.known_sum_w(inside))
        if is_sum and not draft.inventory.get(outer).has_switch and draft.move(outer, None):
            continue
        for inner in inside:
            if outer in draft.choice.roles:
                _nest(draft, inner, outer, is_sure=bool(is_sum))


def _drop_phases(draft: Draft, total: str, within: list[str]) -> bool:
    """Keep only the total of three sensors on its meter that rise and fall together."""
    meter, total_w = draft.inventory.get(total).meter, draft.power_w(total)
    parts = [it for it in within if draft.inventory.get(it).meter == meter]
    if len(parts) != 3 or not matches(total_w, draft.sum_w(parts)):
        return False
    if any(shown(draft.power_w(it), total_w) is Shown.SAME for it in parts):
        return False
    return draft.fixed.isdisjoint(parts) and all(draft.move(it, None) for it in parts)


def _nest(draft: Draft, inner: str, outer: str, *, is_sure: bool) -> None:
    """Two things may just be used together. Then the house has both, and else only one."""
    inner_w, outer_w = draft.power_w(inner), draft.power_w(outer)
    if draft.choice.with_role(Role.MAINS):
        house_w = draft.house_w()
        if shown(inner_w, house_w - outer_w) is Shown.SAME:
            return
        is_sure |= shown(inner_w, house_w) is Shown.SAME
    one, other = draft.inventory.get(inner), draft.inventory.get(outer)
    is_copy = bool(matches(inner_w, outer_w))
    is_twin = is_copy and one.device == other.device and one.key != other.key and not one.channel
    if is_sure or is_twin:
        # Of two copies the socket's own stays, or else the one that has been in use for longer.
        newest_first = [it for it in reversed(draft.choice.roles) if it in (inner, outer)]
        spare = sorted(newest_first, key=lambda it: draft.inventory.get(it).has_switch)
        if not (is_copy and any(draft.move(it, None) for it in spare)):
            draft.choice = replace(draft.choice, behind=draft.choice.behind | {inner: outer})
    elif count_steps(inner_w) >= RULE.few_steps:
        draft.questions.append(Question(Topic.IS_BEHIND, inner, outer))
