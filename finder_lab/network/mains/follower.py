"""The network that follows any one load, given its level and its habits."""

from typing import Any

import numpy as np
from torch import Tensor

from ..model import Level, ResidualNetwork
from .engine_inputs import inputs
from .lesson import Lesson, blocks, entropy, made_up_w, share_error, tensor
from .mixer import Array, Mixer

LEVELS = (
    Level(blocks(20, 1), blocks(20, 2)),
    Level(blocks(32, 1), blocks(32, 2), fold=4),
    Level(blocks(48, 1, 2, 4), fold=4),
)
WINDOWS, LOADS_PER_HOME = 32, 3
LEAST_W = 35
# How often it is told of a load that is not there.
ABSENT_SHARE = 0.06


def _windows(mixer: Mixer) -> list[tuple[Array, ...]]:
    """Return a home's mains for each of a few loads, with that load's habits, power and running."""
    rng, home = mixer.rng, mixer.home(inputs.WINDOW_BINS, eventful=0.22, large=0.6)
    habits = home.appliances["habits"].copy()
    habits[:, 0] *= home.size
    # A load that does not run in the window teaches less, and weighs more when it is drawn.
    rarity = np.where(home.running.any(1), 1, 0.3)
    odds = home.places["followed"] * (habits[:, 0] > LEAST_W) * ~home.plugged * rarity
    windows: list[tuple[Array, ...]] = []
    for which in np.argsort(-odds / rng.exponential(size=len(odds)))[:LOADS_PER_HOME]:
        if odds[which]:
            # Its habits are known only from the uses that were seen plainly.
            told = habits[which] * rng.lognormal((0, 0, -0.3), (0.025, 0.3, 0.6))
            present = rng.random() > ABSENT_SHARE
            told[0] *= 1 if present else rng.choice((0.5, 0.7, 1.4, 2))
            truth = home.power_w[which] * present, home.running[which] * present
            windows.append((home.mains_w, told, *truth, 1 / rarity[which]))
    return windows


def _loss(network: ResidualNetwork, mixer: Mixer, step: int, sharpness: float) -> Tensor:
    windows: list[tuple[Array, ...]] = []
    while len(windows) < WINDOWS:
        windows += _windows(mixer)
    columns = zip(*windows[:WINDOWS], strict=True)
    mains_w, habits, power_w, running, weights = (np.array(it, np.float32) for it in columns)
    excess_w = inputs.above_floor(mains_w)
    logits = network(tensor(network, inputs.follower_channels(excess_w, habits)))
    most = np.minimum(excess_w / habits[:, :1], inputs.HEADROOM)
    true = tensor(network, power_w / habits[:, :1] / (most + 1e-4))
    error = share_error(logits[..., 0].sigmoid(), true, sharpness, 1.3) * tensor(network, most)
    error = error + 0.5 * entropy(logits[..., 1], tensor(network, running))
    return (error.mean(1) * tensor(network, weights / (habits[:, 2] + 0.01) ** 0.6)).mean()


def _check(network: ResidualNetwork) -> dict[str, Any]:
    mains_w, habits = made_up_w(1, inputs.WINDOW_BINS), np.array([[900, 300, 0.1]], np.float32)
    logits = network(tensor(network, inputs.follower_channels(inputs.above_floor(mains_w), habits)))
    return {"mains_w": mains_w, "habits": habits, "logits": logits.numpy()}


def _network() -> ResidualNetwork:
    return ResidualNetwork(inputs.FOLLOWER_CHANNELS, LEVELS, 2)


LESSON = Lesson("mains_follower", _network, _loss, _check, 9000, 0.006)
