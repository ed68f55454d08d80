"""The network that follows any one load, given examples of its runs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from ..model import Level, ResidualNetwork
from .engine_inputs import inputs, traits
from .lesson import Lesson, blocks, entropy, made_up_w, share_error, tensor
from .mixer import Array, Mixer

LEVELS = (
    Level(blocks(24, 1), blocks(24, 2)),
    Level(blocks(48, 1), blocks(48, 2), fold=4),
    Level(blocks(64, 1, 2, 4), fold=4),
)
WINDOWS, LOADS_PER_HOME, WINDOWS_PER_LOAD = 32, 10, 4
# A home is mixed for this long. Examples come from its first half, and windows from its second.
HOME_BINS = 20 * inputs.WINDOW_BINS
# Windows wait in a pool, so that a batch holds many homes.
POOL = 1500
LEAST_W, LONGEST_EXAMPLE_BINS = 30, 960


class Window(NamedTuple):
    """Some hours of a home, and one load to find in them."""

    mains_w: Array
    told: Any
    power_w: Array
    running: Array
    weight: float


_pool: list[Window] = []


def _windows(mixer: Mixer) -> Iterator[Window]:
    """Yield a few windows for each of some loads of a new home."""
    rng, home, half = mixer.rng, mixer.home(HOME_BINS, eventful=0.1, large=0.6), HOME_BINS // 2
    channels_w = np.nan_to_num(home.channels_w)
    power_w = np.vstack([home.power_w, np.abs(channels_w)])
    running = np.vstack([home.running, channels_w > 0])
    top_w = (power_w * running)[:, :half].max(1)
    odds = np.append(home.places["followed"] * ~home.plugged, np.full(len(channels_w), 3))
    # A load that is lost in the noise teaches little.
    odds *= (top_w > LEAST_W) * (top_w / 300).clip(max=1) ** 0.5
    usual = traits.usual_steps(home.mains_w)
    starts = np.arange(half, HOME_BINS - inputs.WINDOW_BINS, 61)
    for which in np.argsort(-odds / rng.exponential(size=len(odds)))[:LOADS_PER_HOME]:
        if not odds[which]:
            return
        alike = np.flatnonzero(np.abs(top_w - top_w[which]) < 0.25 * top_w[which])
        rows = [which, rng.choice(alike)]
        told = _told(rng, home.mains_w, usual, power_w[rows], running[rows, :half])
        sums = np.cumsum(running[which])
        # A window in which it does not run teaches less, and weighs more when it is drawn.
        chances = np.where(sums[starts + inputs.WINDOW_BINS] > sums[starts], 1, 0.15)
        chances /= chances.sum()
        size = told.level_w * (float(power_w[which].mean()) / told.level_w + 0.004) ** 0.75
        for at in rng.choice(len(starts), WINDOWS_PER_LOAD, p=chances):
            bins = slice(starts[at], starts[at] + inputs.WINDOW_BINS)
            truth = power_w[which, bins].copy(), running[which, bins].copy()
            yield Window(home.mains_w[bins], told, *truth, 1 / (len(starts) * chances[at] * size))


def _told(
    rng: np.random.Generator, mains_w: Array, usual: Array, power_w: Array, running: Array
) -> Any:
    """Return the traits of the first of two loads, as a plug, marks or the engine would give them.

    The second is a look-alike, whose runs the engine may have taken for the first one's.
    """
    source = traits.Source(rng.choice(3, p=(0.25, 0.3, 0.45)))
    runs, strays = (_runs(it) for it in running)
    sizes = np.array([power_w[0, it].sum() + 1 for it in runs], np.float64)
    count = min((8, rng.integers(1, 5), rng.integers(2, 9))[source], len(runs))
    chosen = [(0, runs[it]) for it in rng.choice(len(runs), count, False, sizes / sizes.sum())]
    mean_w = float(power_w[0].mean() * rng.lognormal(0, 0.25))
    if source == traits.Source.FOUND:
        chosen += [
            (1, strays[it]) for it in rng.integers(len(strays), size=rng.binomial(count, 0.15))
        ]
        mean_w *= rng.lognormal(-0.5, 0.6)
    if source == traits.Source.MARKS:
        # Marks say how much it runs only if it is of a kind that cycles.
        mean_w *= rng.lognormal(0, 0.5) * (running[0].mean() > 0.15 and rng.random() < 0.6)
    examples, as_blocks = [], rng.random() < 0.4
    for row, run in chosen:
        seen_w = mains_w[run.start - traits.MARGIN_BINS : run.stop + traits.MARGIN_BINS]
        own_w = power_w[row, run]
        if source == traits.Source.MARKS:
            rest_w = np.linspace(mains_w[run.start - 1], mains_w[run.stop], len(own_w))
            own_w = (mains_w[run] - rest_w).clip(1)
        elif source == traits.Source.FOUND and as_blocks:
            top_w = np.quantile(own_w, 0.9)
            own_w = np.minimum(own_w, np.median(own_w[own_w >= top_w / 2])) * (own_w >= top_w / 5)
        elif source == traits.Source.FOUND:
            doubt = np.interp(np.arange(len(own_w)), (0, len(own_w)), rng.uniform(0.45, 1.2, 2))
            own_w = own_w * doubt.clip(max=1)
        examples.append((own_w.astype(np.float32), seen_w))
    return traits.Traits.of(examples, usual, mean_w, source)


def _runs(running: Array) -> list[slice]:
    edges = np.flatnonzero(np.diff(running, prepend=False, append=False)).reshape(-1, 2)
    return [
        slice(first, max(min(last, first + LONGEST_EXAMPLE_BINS), first + 1))
        for first, last in edges.clip(traits.MARGIN_BINS).tolist()
    ]


def _loss(network: ResidualNetwork, mixer: Mixer, step: int, sharpness: float) -> Tensor:
    while len(_pool) < POOL:
        _pool.extend(_windows(mixer))
    batch = [_pool.pop(mixer.rng.integers(len(_pool))) for _ in range(WINDOWS)]
    mains_w, told, power_w, running, weights = zip(*batch, strict=True)
    excess_w = inputs.above_floor(np.array(mains_w))
    logits = network(tensor(network, traits.channels(excess_w, told)))
    level_w, most_w = np.array([(it.level_w, it.most_w) for it in told]).T[..., None]
    most_w = np.minimum(excess_w, most_w)
    true = tensor(network, np.array(power_w) / (most_w + 0.01))
    error_w = share_error(logits[..., 0].sigmoid(), true, sharpness, 2.0) * tensor(network, most_w)
    is_on = tensor(network, running)
    # A run counts by its mean power, so that the long, low parts of a programme do not outweigh it.
    run_w = np.array([it.level_w * np.exp(3 * (it.constants[2] - it.constants[3])) for it in told])
    scale_w = tensor(network, np.minimum(run_w[:, None] / 2, level_w))
    error_w = error_w + 0.8 * entropy(logits[..., 1], is_on) * (1 + is_on) * scale_w
    return (error_w.mean(1) * tensor(network, weights)).mean()


def _check(network: ResidualNetwork) -> dict[str, Any]:
    mains_w, own_w = made_up_w(1, inputs.WINDOW_BINS), np.full(10, 900, np.float32)
    example = own_w, np.pad(own_w, traits.MARGIN_BINS)
    told = traits.Traits.of([example], traits.usual_steps(mains_w[0]), 9, traits.Source.PLUG)
    logits = network(tensor(network, traits.channels(inputs.above_floor(mains_w), [told])))
    return {"mains_w": mains_w, "own_w": own_w, "logits": logits.numpy()}


def _network() -> ResidualNetwork:
    return ResidualNetwork(traits.CHANNELS, LEVELS, 2)


LESSON = Lesson("mains_follower", _network, _loss, _check, 28000, 0.003, sharpness=0.2)
