import numpy as np
import pytest

from custom_components.appliance_finder.engine.mains.allocate import allocate
from custom_components.appliance_finder.engine.mains.network import inputs
from custom_components.appliance_finder.engine.mains.network.inputs import KINDS, WINDOW_BINS
from custom_components.appliance_finder.engine.mains.network.network import Network
from custom_components.appliance_finder.engine.mains.network.traits import (
    MARGIN_BINS,
    Source,
    Traits,
    usual_steps,
)
from custom_components.appliance_finder.engine.mains.track import Share
from custom_components.appliance_finder.engine.mains.windows import Tiling
from custom_components.appliance_finder.models import FOLDER

WHOLE = Tiling.of(0, WINDOW_BINS, WINDOW_BINS, WINDOW_BINS)


def test_numpy_names_the_kinds_as_pytorch_did_at_training_time(models):
    weights = models.mains_network
    (mains_w,), (levels_w,) = weights["check_mains_w"], weights["check_levels_w"]
    (expected,) = weights["check_logits"]
    assert np.ptp(expected) > 10
    # The weights ship in half precision, and PyTorch's are in full.
    running = Network(weights).name(mains_w, WHOLE, levels_w).logits[..., 1]
    assert running == pytest.approx(expected[:, inputs.SHARES :], abs=0.05)


def test_numpy_follows_a_load_as_pytorch_did_at_training_time(models):
    weights = models.mains_follower
    (mains_w,), own_w = weights["check_mains_w"], weights["check_own_w"]
    traits = Traits.of([(own_w, np.pad(own_w, MARGIN_BINS))], usual_steps(mains_w), 9, Source.PLUG)
    assert np.ptp(weights["check_logits"]) > 5
    logits = Network(weights).follow(mains_w, WHOLE, traits).logits[:, 0]
    assert logits == pytest.approx(weights["check_logits"][0], abs=0.05)


def example(own_w, beside_w=0.0, gain=1.0):
    own_w = np.asarray(own_w, np.float32)
    return own_w, np.pad(gain * own_w + beside_w, MARGIN_BINS).astype(np.float32) + 200


def traits_of(*examples):
    return Traits.of(examples, usual_steps(np.zeros(100, np.float32)), 0, Source.MARKS)


def test_the_mains_gives_the_size_of_the_steps_that_an_unsure_estimate_shows():
    traits = traits_of(example([600] * 20, gain=1.5))
    assert traits.level_w == pytest.approx(900)


def test_a_kettle_in_one_of_three_marks_is_not_taken_for_the_load():
    plain_w = np.full(40, 80.0)
    with_kettle_w = plain_w + np.pad(np.full(6, 2400.0), 17)
    assert traits_of(*map(example, (plain_w, with_kettle_w, plain_w))).level_w == pytest.approx(80)


@pytest.mark.parametrize("seed", range(20))
def test_any_examples_give_traits_that_the_follower_can_read(models, seed):
    rng = np.random.default_rng(seed)
    top_w, examples = rng.choice([0, 5, 300, 1e5]), []
    for bins in rng.choice([1, 2, 50], rng.integers(1, 4)):
        own_w, seen_w = example(top_w * rng.random(bins), top_w * rng.random(bins))
        examples.append((own_w, np.where(rng.random(len(seen_w)) < seed % 3 / 2, np.nan, seen_w)))
    mains_w = (rng.random(WINDOW_BINS // 8).repeat(8) * 3000).astype(np.float32)
    share = Network(models.mains_follower).follow(mains_w, WHOLE, traits_of(*examples)).share()
    assert ((share.power_w >= 0) & (share.power_w <= mains_w)).all()


def test_the_weights_are_under_four_megabytes():
    assert 0 < sum(it.stat().st_size for it in FOLDER.glob("mains_*.npz")) < 4e6


@pytest.mark.parametrize("top_w", [0, 5, 3000, 1e6])
@pytest.mark.parametrize("missing", [0, 0.5, 1])
def test_shares_never_exceed_the_mains(models, top_w, missing):
    rng = np.random.default_rng(0)
    mains_w = (rng.random(WINDOW_BINS // 8).repeat(8) * top_w).astype(np.float32)
    mains_w[rng.random(WINDOW_BINS) < missing] = np.nan
    estimate = Network(models.mains_network).name(mains_w, WHOLE, np.zeros(len(KINDS), np.float32))
    power_w = np.array([estimate.share(slot).power_w for slot in range(len(KINDS))])
    assert (power_w >= 0).all()
    assert (power_w.sum(0) <= np.nan_to_num(mains_w) * 1.001).all()


@pytest.mark.parametrize("seed", range(20))
def test_allocated_shares_fill_the_room_or_are_left_as_they_were(seed):
    rng = np.random.default_rng(seed)
    room_w, *rows_w = rng.choice([0, 50, 3000], (5, 200)) * rng.random((5, 200), np.float32)
    proposed = {str(n): Share(it, rng.random(200, np.float32)) for n, it in enumerate(rows_w)}
    given_w = np.array([it.power_w for it in allocate(room_w, proposed).values()])
    assert ((given_w >= 0) & (given_w <= np.array(rows_w) + 1e-3)).all()
    assert given_w.sum(0) == pytest.approx(np.minimum(room_w, sum(rows_w)), abs=0.01)


def test_the_load_that_is_less_certain_gives_way():
    power_w = np.full(1, 2000, np.float32)
    proposed = {"sure": Share(power_w, np.ones(1)), "unsure": Share(power_w, np.full(1, 0.5))}
    assert allocate(power_w, proposed)["sure"].power_w[0] > 1900


@pytest.mark.parametrize("seed", range(20))
def test_windows_answer_for_each_bin_once(seed):
    rng = np.random.default_rng(seed)
    first, last, length = np.cumsum(rng.integers([0, 1, 0], [600, 4000, 200])).tolist()
    tiling, row = Tiling.of(first, last, length, WINDOW_BINS), np.arange(length, dtype=np.float32)
    assert tiling.joined(tiling.cut(row)).tolist() == list(range(first, last))
