"""Mixes whole training homes from the library, and reads them with made-up meters.

Tensors are (home, window, bin), with the appliances or the phases after the home.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from custom_components.appliance_finder.engine.mains.large.inputs import (
    KINDS,
    WINDOW_BINS,
    Windows,
    floor_w,
)

from .groups import GROUPS
from .library import BINS, DAYS, FEWER, Library

BINS_PER_HOUR = BINS // DAYS // 24
# The kinds that a real home may have without a channel to say so.
UNMETERED = ("oven", "stove")


@dataclass(frozen=True, slots=True)
class Shares:
    """The share of homes that have each feature."""

    american: float = 0.42
    real_background: float = 0.3
    phases: float = 0.4
    plugs: float = 0.3
    wrong_clock: float = 0.2


SHARES = Shares()


@dataclass(frozen=True, slots=True)
class Batch:
    """Homes as the network reads them, and the truth. The first axis is home × window."""

    homes: int
    windows: Windows
    # As (window, bin, kind). A kind whose truth a real home lacks is not `known` there.
    power_w: Tensor
    known: Tensor
    cooling: Tensor


class Mixer:
    """Draws batches from a library, on the device that trains."""

    def __init__(self, library: Library, device: str) -> None:
        self._device = device
        self._power_w = torch.from_numpy(library.power_w).to(device)
        self._facts = torch.from_numpy(library.facts).to(device)
        places = [(name, it, chances) for name, it in GROUPS.items() for chances in it.chances]
        self._groups = self._tensor([list(GROUPS).index(name) for name, _, _ in places]).long()
        self._chances = self._tensor([chances for _, _, chances in places]).T
        self._habits = self._tensor([(it.scale, it.stretch, it.rarity) for _, it, _ in places]).T
        fewer = [1 if name in KINDS else FEWER for name, _, _ in places]
        self._counts = library.facts.shape[2] // self._tensor(fewer)
        # The last place is the sun's.
        self._is_kind = self._tensor([[it[0] == kind for kind in KINDS] for it in places[:-1]])
        self._balanced = self._tensor([it.balanced for _, it, _ in places[:-1]])
        self._unmetered = self._tensor([kind in UNMETERED for kind in KINDS])
        self._houses = self._tensor(np.hstack(list(library.houses.values())))
        self._house_bins = self._tensor([it.shape[1] for it in library.houses.values()]).long()

    def batch(self, homes: int, windows: int) -> Batch:
        """Return new homes, each as windows that follow one another."""
        real = self._chance(SHARES.real_background, homes)
        american = self._chance(SHARES.american, homes) & ~real
        hours, rest_w = self._real_house(homes, windows)
        starts = self._uniform(0, BINS, homes, 1) + self._range(windows) * WINDOW_BINS
        starts = (starts // (24 * BINS_PER_HOUR) * 24 + hours[..., 0]) * BINS_PER_HOUR
        hours = (starts[..., None] + self._range(WINDOW_BINS)) / BINS_PER_HOUR
        wrong = self._chance(SHARES.wrong_clock, homes, 1, 1)
        hours = hours + wrong * self._uniform(0, 24, homes, 1, 1)
        drawn_w, top_w, cools = self._furnish(american, real, starts)
        power_w, sun_w, top_w = drawn_w[:, :-1], drawn_w[:, -1], top_w[:, :-1]
        standby_w = self._log_uniform(25, 500, homes, 1, 1) * (1 + american[:, None, None])
        rest_w = torch.where(real[:, None, None], rest_w, standby_w)
        plugged = self._chance(0.2 * self._chance(SHARES.plugs, homes, 1), *top_w.shape)
        plugged = plugged & (top_w < 3300)
        # A plug reports a little too much or too little.
        left = torch.where(plugged, 0.05 * self._normal(*top_w.shape), 1)
        total_w = torch.einsum("ha,hawb->hwb", left, power_w) + rest_w
        mains_w = (self._noisy(total_w) + self._sun_error(sun_w)).clamp(0)
        imbalance_w, balance = self._phases(power_w, top_w, rest_w, sun_w, american)
        seen = Windows(
            mains_w.flatten(0, 1),
            imbalance_w.transpose(1, 2).flatten(0, 1),
            balance.repeat_interleave(windows, 0)[..., None],
            hours.flatten(0, 1),
            floor_w(torch, mains_w).cummin(1).values.flatten(0, 1),
        )
        is_kind = self._is_kind * ~plugged[..., None]
        return Batch(
            homes,
            seen,
            torch.einsum("hak,hawb->hwbk", is_kind, power_w).flatten(0, 1),
            (1 - real[:, None] * self._unmetered).repeat_interleave(windows, 0),
            cools.amax(1).repeat_interleave(windows),
        )

    def _furnish(self, american: Tensor, real: Tensor, starts: Tensor) -> tuple[Tensor, ...]:
        """Return each appliance's power, its highest power, and whether it cools."""
        (homes, windows), count = starts.shape, len(self._groups)
        scale, stretch, rarity = self._habits
        # A real home has its own clutter, and lacks the large loads.
        large = functional.pad(self._is_kind @ (1 - self._unmetered), (0, 1)) > 0
        busy = self._uniform(0.45, 1.55, homes, 1) * torch.where(real[:, None] & ~large, 0.2, 1)
        busy = busy * torch.where(self._chance(0.06, homes, 1) & ~large, 0.1, 1)
        owned = self._chance(self._chances[american.long()] * busy, homes, count)
        number = (self._uniform(0, 1, homes, count) * self._counts).long()
        row = (self._groups * 2 + american[:, None]) * self._facts.shape[2] + number
        size = torch.exp(scale * self._normal(homes, count)) * owned
        skipped = rarity[:, None] * self._uniform(0, 1, homes, count, 1) ** 2
        # Some appliances are new, or have only now come into season.
        since = self._uniform(0, windows, homes, count, 1) * self._chance(0.08, homes, count, 1)
        used = ~self._chance(skipped, homes, count, windows) & (self._range(windows) >= since)
        day = self._uniform(0, DAYS, homes, count).floor()
        shift = (day * 24 + 0.7 * self._normal(homes, count)) * BINS_PER_HOUR
        pace = torch.exp(stretch * self._normal(homes, count))[..., None, None]
        steps = (self._range(WINDOW_BINS) - WINDOW_BINS / 2) * pace + WINDOW_BINS / 2
        at = ((starts[:, None] + shift[..., None])[..., None] + steps).long() % BINS
        drawn_w = self._power_w.view(-1)[row[..., None, None] * BINS + at].float()
        top_w, cools = self._facts.view(-1, 2)[row].unbind(-1)
        return drawn_w * (size[..., None] * used)[..., None], top_w * size, cools * owned

    def _real_house(self, homes: int, windows: int) -> tuple[Tensor, Tensor]:
        """Return real homes' clocks and mains, a little faster or slower, and larger or smaller."""
        which = torch.multinomial(self._house_bins.float().sqrt(), homes, replacement=True)
        length = self._house_bins[which]
        first = (self._house_bins.cumsum(0)[which] - length)[:, None, None]
        steps = self._range(WINDOW_BINS) * self._uniform(0.85, 1.15, homes, 1, 1)
        steps = steps + self._range(windows)[:, None] * WINDOW_BINS
        at = first + (self._uniform(0, 1e6, homes, 1, 1) + steps).long() % length[:, None, None]
        hours, mains_w = self._houses[:, at]
        return hours, mains_w * self._uniform(0.75, 1.25, homes, 1, 1)

    def _noisy(self, total_w: Tensor) -> Tensor:
        """Return the mains with a supply that wanders, and a hum of loads too small to list."""
        homes, noise = len(total_w), self._normal(4, *total_w.shape)
        drift = noise[:2].cumsum(-1)
        drift = drift - drift.mean(-1, keepdim=True)
        volts = drift[0] * self._uniform(0, 0.002, homes, 1, 1)
        volts = volts + noise[2] * self._log_uniform(0.0003, 0.006, homes, 1, 1)
        hum_w = drift[1] * self._log_uniform(0.1, 4, homes, 1, 1)
        return total_w * (1 + volts) + hum_w + noise[3] * self._log_uniform(0.2, 10, homes, 1, 1)

    def _sun_error(self, sun_w: Tensor) -> Tensor:
        """Return what a solar sensor that reports late, or seldom, leaves in the house's total."""
        homes, bins = len(sun_w), sun_w.shape[-1]
        every = self._log_uniform(1, 9, homes, 1, 1).long()
        held_w = sun_w.gather(-1, (self._range(bins).long() // every * every).expand_as(sun_w))
        stale = self._uniform(-1, 1, homes, 1, 1).clamp(0)
        return stale * (held_w - sun_w) + self._late(sun_w, 0.1) - sun_w

    def _phases(
        self, power_w: Tensor, top_w: Tensor, rest_w: Tensor, sun_w: Tensor, american: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return each phase's imbalance, and its part of a balanced load."""
        homes, count = top_w.shape
        phases = 3 - american[:, None].long()
        balance = (self._range(3) < phases) / phases * self._chance(SHARES.phases, homes, 1)
        # After the appliances come the rest of the house, the panels, and a battery.
        battery_w = (power_w.sum(1) + rest_w - sun_w).clamp(-3000, 3000)
        battery_w = battery_w * self._chance(
            0.6 * self._chance(0.15, homes, 1, 1), *sun_w.shape[:2], 1
        )
        drawn_w = torch.cat([power_w, torch.stack([rest_w, -sun_w, -battery_w], 1)], 1)
        too_large = torch.where(
            american[:, None], top_w > 1900, (top_w / 4000 - 0.7).clamp(0, 0.75)
        )
        chance = torch.maximum(too_large + (top_w > 8000), self._balanced)
        spread = self._chance(functional.pad(chance, (0, 3), value=0.6), homes, count + 3)
        spread[:, count] = False
        # In some homes nearly all the sockets are on one phase.
        phase = self._uniform(0, 1, homes, count + 3) * ~self._chance(
            self._uniform(-2, 1.2, homes, 1), homes, count + 3
        )
        phase = (phase + self._uniform(0, 1, homes, 1)) % 1
        uneven = balance[:, None] * (
            1
            + 0.1
            * self._uniform(0, 1, homes, count + 3, 1) ** 2
            * self._normal(homes, count + 3, 3)
        )
        single = (phase * phases).long()[..., None] == self._range(3)
        wiring = torch.where(spread[..., None], uneven, single)
        phase_w = torch.einsum("hap,hawb->hpwb", wiring, drawn_w)
        phase_w = self._late(phase_w.flatten(0, 1), 0.05).view_as(phase_w)
        phase_w = phase_w * (
            1 + self._log_uniform(1e-4, 4e-3, homes, 1, 1, 1) * self._normal(*phase_w.shape)
        )
        phase_w = phase_w + self._log_uniform(0.2, 4, homes, 1, 1, 1) * self._normal(*phase_w.shape)
        weights = balance[..., None, None]
        return (phase_w - (phase_w * weights).sum(1, keepdim=True)) * (weights > 0), balance

    def _late(self, power_w: Tensor, most_bins: float) -> Tensor:
        earlier_w = torch.cat([power_w[..., :1], power_w[..., :-1]], -1)
        return power_w.lerp(
            earlier_w, self._uniform(-most_bins, most_bins, len(power_w), 1, 1).clamp(0)
        )

    def _tensor(self, values: object) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self._device)

    def _range(self, count: int) -> Tensor:
        return torch.arange(count, dtype=torch.float32, device=self._device)

    def _normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, device=self._device)

    def _uniform(self, low: float, high: float, *shape: int) -> Tensor:
        # Rounding must not reach the top, which is past the end when this is an index.
        return low + (high - low) * 0.99999 * torch.rand(shape, device=self._device)

    def _log_uniform(self, low: float, high: float, *shape: int) -> Tensor:
        return low * (high / low) ** self._uniform(0, 1, *shape)

    def _chance(self, chance: float | Tensor, *shape: int) -> Tensor:
        return self._uniform(0, 1, *shape) < chance
