"""The network that shares the mains out among the six small kinds."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..model import Level, ResidualNetwork
from .engine_inputs import inputs
from .lesson import Lesson, blocks, entropy, made_up_w, share_error, tensor
from .mixer import Array, MixedHome, Mixer

# Steps of 30 s, 2 min and 8 min. Most of the weights are in the slow levels, where they cost least.
LEVELS = (
    Level(blocks(32, 1), blocks(32, 2, 1)),
    Level(blocks(64, 1, 2), blocks(64, 2, 1), fold=4),
    Level(blocks(96, 1, 2, 4), fold=4),
)
WINDOWS = 24
# Each kind's loss is divided by about its mean power, so that small loads count.
TYPICAL_W = (22.0, 12.0, 7.0, 40.0, 28.0, 70.0)
# The newest bins are all that the live estimate has, so whether a kind runs counts more there.
LIVE_BINS, LIVE_EVERY = 32, 6
# The share of windows that are laid over a drift.
DRIFTING = 0.2


def _network() -> ResidualNetwork:
    """Return the untrained network, which starts out naming almost nothing."""
    network = ResidualNetwork(inputs.CHANNELS, LEVELS, inputs.OUTPUTS)
    with torch.no_grad():
        network.head.weight *= 0.1
        network.head.bias.fill_(-2.5)[inputs.SHARES - 1] = 0
    return network


def _window(mixer: Mixer, bins: int) -> tuple[Any, ...]:
    """Return the mains, the levels, each kind's power and running, and whether those are known."""
    home = mixer.home(bins, eventful=0.22, large=0.7)
    is_kind, channels_w = home.of_kinds(inputs.KINDS), np.nan_to_num(home.channels_w)
    power_w = is_kind @ home.power_w + np.abs(channels_w)
    running = (is_kind @ home.running > 0) | (channels_w > 0)
    known = np.isfinite(home.channels_w).all(1)
    mains_w = home.mains_w + _drift_w(mixer.rng, bins)
    return mains_w, _told(mixer, home, is_kind), power_w.T, running.T, known


def _drift_w(rng: np.random.Generator, bins: int) -> Array:
    """Return a load that never switches: a modulating pump, or the sun behind a slow sensor."""
    if rng.random() > DRIFTING:
        return np.zeros(bins)
    drift_w = np.zeros(bins)
    for every in np.exp(rng.uniform(np.log(8), np.log(bins), 2)):
        knots_w = rng.standard_normal(int(bins / every) + 2) * every**0.5 * 60 * rng.random() ** 2
        drift_w += np.interp(np.arange(bins) / every, np.arange(len(knots_w)), knots_w)
    return np.asarray(drift_w - drift_w.min())


def _told(mixer: Mixer, home: MixedHome, is_kind: Array) -> Array:
    """Return the levels as the engine knows them: roughly, not always, and sometimes wrong."""
    rng, levels_w = mixer.rng, np.zeros(len(inputs.KINDS), np.float32)
    if rng.random() < 0.3:
        return levels_w
    for slot, kind in enumerate(inputs.KINDS):
        (own,) = is_kind[slot].nonzero()
        if rng.random() < (0.04 if len(own) or home.channel_levels_w[slot] else 0.15):
            levels_w[slot] = mixer.library.appliances[mixer.pick(kind, home.american)]["level_w"]
        elif len(own):
            which = own[rng.integers(len(own))]
            levels_w[slot] = home.appliances[which]["level_w"] * home.size[which]
        else:
            levels_w[slot] = home.channel_levels_w[slot]
    told: Array = levels_w * rng.normal(1, 0.03, len(levels_w)) * (rng.random(len(levels_w)) < 0.85)
    return told


def _loss(network: ResidualNetwork, mixer: Mixer, step: int, sharpness: float) -> Tensor:
    bins = inputs.WINDOW_BINS if step % LIVE_EVERY else inputs.LIVE_WINDOW_BINS
    windows = [_window(mixer, bins) for _ in range(WINDOWS * inputs.WINDOW_BINS // bins)]
    mains_w, levels_w, *truth = (np.array(it, np.float32) for it in zip(*windows, strict=True))
    excess = inputs.above_floor(mains_w)
    logits = network(tensor(network, inputs.channels(excess, levels_w)))
    excess_w, power_w, running, known = (tensor(network, it) for it in (excess[..., None], *truth))
    share = logits[..., : inputs.SHARES].softmax(-1)[..., :-1]
    error_w = share_error(share, power_w / (excess_w + 1e-3), sharpness, 1.4) * excess_w
    weights = tensor(network, 1 + 2 * (np.arange(bins)[:, None] >= bins - LIVE_BINS))
    runs = entropy(logits[..., inputs.SHARES :], running) * weights
    return ((error_w.mean(1) / tensor(network, TYPICAL_W) + 3 * runs.mean(1)) * known).mean()


def _check(network: ResidualNetwork) -> dict[str, Any]:
    mains_w = made_up_w(1, inputs.WINDOW_BINS)
    levels_w = np.array([[90, 2000, 0, 1800, 0, 0]], np.float32)
    logits = network(tensor(network, inputs.channels(inputs.above_floor(mains_w), levels_w)))
    return {"mains_w": mains_w, "levels_w": levels_w, "logits": logits.numpy()}


LESSON = Lesson("mains_network", _network, _loss, _check, 20000, 0.002, sharpness=0.5)
