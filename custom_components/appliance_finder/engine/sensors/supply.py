"""Checks the mains, export, solar and battery against the readings."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from ..home import HOUSE_ROLES, Role
from ..units import Floats
from .draft import Draft
from .inventory import Meaning, PowerSensor
from .relations import (
    DAY,
    HOUR,
    RULE,
    Shown,
    count_steps,
    excess_share,
    follows_the_sun,
    known,
    level_w,
    matches,
    negative_share,
    share_below,
    shown,
    sleeps,
)

# A series that is negative for this share of its energy is negative, and for the rest positive.
MOSTLY = 0.9
# Long enough to hold a night.
_NIGHT = 20 * HOUR
# Of a system's sensors, this many of the largest are tried as the mains' legs.
_LEGS_TRIED = 6


def check_supply(draft: Draft, unproven: Iterable[str] = ()) -> None:
    """Put the supply right, and take out of the plugs what belongs to it.

    An `unproven` sensor is not in the choice, and joins it if it shows as generation.
    """
    if not draft.choice.with_role(Role.MAINS):
        return
    _count_mains_once(draft)
    _check_export(draft)
    _check_solar(draft)
    _check_mains_sign(draft)
    _check_whole_house(draft)
    if not draft.choice.whole_house:
        _check_battery_signs(draft)
        _count_solar_once(draft)
    _find_phases(draft)
    _drop_copies(draft)
    for sensor in (*draft.choice.with_role(Role.PLUG), *unproven):
        if sensor not in draft.choice.phases and not draft.choice.whole_house:
            _find_generation(draft, sensor)


def is_supply_copy(draft: Draft, sensor: str) -> bool:
    """Return whether a sensor reads the same as the house, the grid or a part of the supply."""
    power_w = draft.means.of(sensor)
    if np.count_nonzero(np.abs(power_w) > RULE.idle_w) < 2 * HOUR:
        return False
    grid_w, house_w = draft.grid_w(), draft.house_w()
    # A mains that rests, as no house does, may have just the one load.
    if share_below(np.abs(house_w), RULE.idle_w) > 0.25:
        return False
    originals = [house_w, grid_w, np.maximum(grid_w, 0), np.maximum(-grid_w, 0)]
    if count_steps(power_w) >= RULE.least_steps:
        originals += map(draft.power_w, draft.choice.with_role(*HOUSE_ROLES))
    return any(matches(power_w * sign, it) for it in originals for sign in (1, -1))


def _count_mains_once(draft: Draft) -> None:
    """Drop a total that was chosen beside its phases, or a second reading of one meter."""
    for sensor in reversed(draft.choice.with_role(Role.MAINS)):
        power_w, own = draft.power_w(sensor), draft.inventory.get(sensor)
        others = [it for it in draft.choice.with_role(Role.MAINS) if it != sensor]
        if count_steps(power_w) < RULE.least_steps:
            continue
        # Two legs of one meter may be alike.
        apart = [it for it in others if draft.inventory.get(it).system != own.system]
        if (len(others) > 1 and matches(power_w, draft.sum_w(others))) or any(
            matches(power_w, draft.power_w(it)) for it in apart
        ):
            draft.move(sensor, None)


def _check_export(draft: Draft) -> None:
    for export in draft.choice.with_role(Role.EXPORT):
        power_w, mains_w = draft.power_w(export), draft.sum_w(draft.choice.with_role(Role.MAINS))
        # Export and import at once, for hours, is what the panels make.
        both = np.count_nonzero((power_w > 5 * RULE.idle_w) & (mains_w > 5 * RULE.idle_w))
        is_solar = both >= HOUR and any(
            matches(power_w, draft.power_w(it)) for it in draft.choice.with_role(Role.SOLAR)
        )
        if is_solar or (level_w(mains_w, 1) > RULE.idle_w and matches(-power_w, mains_w)):
            draft.move(export, None)
        elif negative_share(power_w) > MOSTLY:
            draft.invert(export)


def _check_solar(draft: Draft) -> None:
    for solar in draft.choice.with_role(Role.SOLAR):
        power_w, sensor = draft.power_w(solar), draft.inventory.get(solar)
        is_by_name = sensor.named is Role.SOLAR and solar not in draft.inventory.in_settings()
        if negative_share(power_w) > MOSTLY:
            draft.invert(solar)
        elif is_by_name and not follows_the_sun(power_w):
            rest_w = draft.house_w() - (0 if draft.choice.whole_house else power_w)
            if shown(power_w, rest_w) is Shown.SAME:
                draft.move(solar, Role.PLUG)


def _check_mains_sign(draft: Draft) -> None:
    mains = draft.choice.with_role(Role.MAINS)
    if draft.choice.with_role(Role.EXPORT):
        return
    house_w, verdicts = draft.house_w(), draft.plugs_shown()
    # Panels on a plug show the opposite way too, but the house is positive while they rest.
    against = [
        plug
        for plug, verdict in verdicts.items()
        if verdict is Shown.OPPOSITE
        and negative_share(draft.power_w(plug)) < 1 - MOSTLY
        and level_w(house_w[draft.power_w(plug) < RULE.idle_w], 0.5) < -RULE.idle_w
    ]
    same = [plug for plug, verdict in verdicts.items() if verdict is Shown.SAME]
    has_night = len(known(house_w)) >= _NIGHT
    if len(mains) > 1 and has_night and not draft.choice.with_role(Role.BATTERY):
        # One clamp may face the wrong way. A battery on one phase would keep their sum at zero.
        backwards = [it for it in mains if level_w(draft.power_w(it), 0.98) < -RULE.least_step_w]
        if backwards and level_w(np.abs(draft.grid_w()), 0.25) > RULE.idle_w:
            draft.invert(*backwards)
            return
    draft.invert(*mains)
    is_better = share_below(house_w, -RULE.idle_w) > 0.25 and (
        level_w(draft.house_w(), 0.03) > RULE.idle_w
    )
    if same or not (against or (has_night and is_better)):
        draft.invert(*mains)


def _check_whole_house(draft: Draft) -> None:
    """Tell a mains that the sun lowers from one that it does not."""
    choice = draft.choice
    mains_w = draft.sum_w(choice.with_role(Role.MAINS))
    solar_w = draft.known_sum_w(choice.with_role(Role.SOLAR))
    exports_w = draft.known_sum_w(choice.with_role(Role.EXPORT))
    if np.count_nonzero(mains_w < -2 * RULE.idle_w) >= HOUR:
        draft.choice = replace(choice, whole_house=False)
        return
    dark_w = known(mains_w[solar_w < RULE.idle_w])
    floor_w = level_w(dark_w, 0.1)
    # In this much sun, a meter at the grid would fall below anything that it reads in the dark.
    sunny_w = known(mains_w[solar_w > max(2 * floor_w, 10 * RULE.idle_w)])
    if min(len(dark_w), len(sunny_w)) < 3 * HOUR or level_w(exports_w, 1) > RULE.idle_w:
        return
    verdict = shown(solar_w, mains_w)
    if verdict is Shown.OPPOSITE:
        draft.choice = replace(choice, whole_house=False)
    elif verdict is Shown.ABSENT and level_w(sunny_w, 0.02) > max(0.7 * floor_w, 2 * RULE.idle_w):
        draft.choice = replace(choice, whole_house=True)


def _check_battery_signs(draft: Draft) -> None:
    """The house cannot use less than nothing, and a battery's steps are not the house's."""

    def impossible() -> int:
        return int(np.count_nonzero(draft.house_w() < -2 * RULE.idle_w))

    batteries = draft.choice.with_role(Role.BATTERY)
    for group in [batteries, *([it] for it in batteries if len(batteries) > 1)]:
        power_w, before = draft.known_sum_w(group), impossible()
        rest_w = draft.house_w() - power_w
        draft.invert(*group)
        is_better = before >= max(0.03 * len(known(rest_w)), 3) and impossible() <= before / 5
        if not is_better and not (impossible() <= before and shown(power_w, rest_w) is Shown.SAME):
            draft.invert(*group)


def _count_solar_once(draft: Draft) -> None:
    """Two roofs make much the same, so the house must show that the sun is counted twice."""
    for sensor in reversed(draft.choice.with_role(Role.SOLAR)):
        power_w = draft.power_w(sensor)
        others = [it for it in draft.choice.with_role(Role.SOLAR) if it != sensor]
        is_covered = excess_share(power_w, draft.known_sum_w(others)) < 2 * RULE.tolerance
        has_steps = count_steps(power_w) >= RULE.few_steps
        if is_covered and has_steps and shown(power_w, draft.house_w()) is Shown.SAME:
            draft.move(sensor, None)


def _find_phases(draft: Draft) -> None:
    """Read a total's phases in its place, for as long as they add up to it."""
    choice, inventory = draft.choice, draft.inventory
    mains, exports = choice.with_role(Role.MAINS), choice.with_role(Role.EXPORT)
    if len(mains) != 1:
        return
    total = inventory.get(mains[0])
    by_phase = {
        it.id: role
        for role, sensors in ((Role.MAINS, mains), (Role.EXPORT, exports))
        for sensor in sensors
        for it in inventory.phases_of(inventory.get(sensor))
    }
    grid_w, fallback = draft.grid_w(), {}
    for phases in (choice.phases, by_phase, *_possible_legs(draft, total)):
        imports = [it for it, role in phases.items() if role is Role.MAINS]
        if len(imports) < 2 or any(it in draft.fixed and it in choice.roles for it in phases):
            continue
        inverted = set(imports) if total.id in choice.inverted else set()
        draft.choice = replace(choice, inverted=(choice.inverted - phases.keys()) | inverted)
        verdict = _stand_in(draft, total, phases, grid_w)
        if verdict:
            roles = {it: role for it, role in choice.roles.items() if it not in phases}
            signs = draft.choice.inverted
            draft.choice = replace(choice.with_roles(roles), phases=phases, inverted=signs)
            return
        if verdict is None and phases is choice.phases:
            fallback = phases
    unused = choice.phases.keys() - fallback.keys()
    draft.choice = replace(choice, phases=fallback, inverted=choice.inverted - unused)


def _stand_in(
    draft: Draft, total: PowerSensor, phases: dict[str, Role], grid_w: Floats
) -> bool | None:
    """Return whether some phases give all that their total does, or None if it has been idle."""
    imports = [it for it, role in phases.items() if role is Role.MAINS]
    exports = [it for it in phases if it not in imports] or draft.choice.with_role(Role.EXPORT)
    sum_w = draft.net_w(imports, exports)
    intervals_s = [draft.means.interval_s[it] for it in imports if it in draft.means.interval_s]
    is_slower = min(intervals_s, default=0.0) > 2 * draft.means.interval_s.get(total.id, np.inf)
    lacking = np.count_nonzero(np.isfinite(grid_w) & np.isnan(sum_w))
    if is_slower or lacking > 0.02 * len(known(grid_w)) + 1:
        return False
    # The last hours count by themselves, so that a phase which has stuck is soon noticed.
    if matches(sum_w[-3 * HOUR :], grid_w[-3 * HOUR :]) is False:
        return False
    return matches(sum_w, grid_w)


def _possible_legs(draft: Draft, total: PowerSensor) -> list[dict[str, Role]]:
    """Return each two or three sensors of one system that never rest, as a house's legs do not."""
    size_w = level_w(np.abs(draft.grid_w()), 0.5)
    if count_steps(draft.power_w(total.id)) < RULE.least_steps:
        return []
    busy = [
        it
        for it in draft.inventory.meaning(Meaning.LOAD, Meaning.METER, Meaning.GRID)
        if (it.system == total.system or total.is_derived)
        and draft.choice.roles.get(it.id, Role.PLUG) is Role.PLUG
        and not (it.has_switch or it.id in draft.inventory.listed)
        and level_w(np.abs(draft.power_w(it.id)), 0.25) > max(0.03 * size_w, RULE.idle_w / 2)
        and count_steps(draft.power_w(it.id))
    ]
    busy.sort(key=lambda it: -np.nansum(np.abs(draft.power_w(it.id))))
    return [
        {it.id: Role.MAINS for it in draft.inventory.sensors.values() if it in legs}
        for count in (3, 2)
        for legs in combinations(busy[:_LEGS_TRIED], count)
        if len({it.system for it in legs}) == 1
    ]


def _drop_copies(draft: Draft) -> None:
    for plug in draft.choice.with_role(Role.PLUG):
        if is_supply_copy(draft, plug) and (
            # A plug may feed the only thing that is on, but not for a whole day.
            not draft.inventory.get(plug).has_switch or len(known(draft.power_w(plug))) > DAY
        ):
            draft.move(plug, None)


def _find_generation(draft: Draft, sensor: str) -> None:
    """Take what lowers the mains for solar or a battery, and turn a load the right way up."""
    raw_w = draft.means.of(sensor)
    verdict = shown(raw_w, draft.house_w(), stops_at_zero=True)
    if verdict not in (Shown.SAME, Shown.OPPOSITE):
        return
    drawn_w = raw_w if verdict is Shown.SAME else -raw_w
    given = negative_share(drawn_w)
    if given > 1 - MOSTLY:
        is_solar = given > MOSTLY and sleeps(raw_w)
        # The grid's own readings go negative too, but without them the house has nothing left.
        rest_w = draft.house_w() - drawn_w
        is_battery = level_w(rest_w, 0.1) > RULE.idle_w and not _never_rests(raw_w)
        if (is_solar or is_battery) and not is_supply_copy(draft, sensor):
            role = Role.SOLAR if is_solar else Role.BATTERY
            draft.move(sensor, role, inverted=verdict is Shown.SAME)
    elif sensor in draft.choice.roles and (verdict is Shown.OPPOSITE) != (
        sensor in draft.choice.inverted
    ):
        draft.invert(sensor)


def _never_rests(power_w: Floats) -> bool:
    return share_below(np.abs(power_w), RULE.idle_w) < 0.1
