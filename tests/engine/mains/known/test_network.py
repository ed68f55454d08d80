import numpy as np
import pytest

from custom_components.appliance_finder.engine.mains.known.inputs import SLOTS, WINDOW_BINS
from custom_components.appliance_finder.engine.mains.known.network import Network, prior_logits
from custom_components.appliance_finder.models import FOLDER
from finder_lab.network import SHIPPED_FILE

NO_LEVELS = np.zeros(SLOTS, np.float32)


def test_numpy_gives_what_pytorch_gave_at_training_time(models):
    weights = models.mains_network
    (mains_w,), (levels_w,) = weights["check_mains_w"], weights["check_levels_w"]
    (expected,) = weights["check_logits"]
    assert np.ptp(expected) > 10
    # The weights ship in half precision, and PyTorch's are in full.
    logits = Network(weights).window(mains_w, levels_w).logits - prior_logits(levels_w)
    assert logits == pytest.approx(expected, abs=0.05)


def test_the_weights_are_under_two_megabytes():
    assert (FOLDER / SHIPPED_FILE).stat().st_size < 2e6


@pytest.mark.parametrize("top_w", [0, 5, 3000, 1e6])
@pytest.mark.parametrize("missing", [0, 0.5, 1])
def test_shares_never_exceed_the_mains(models, top_w, missing):
    rng = np.random.default_rng(0)
    mains_w = (rng.random(WINDOW_BINS // 8).repeat(8) * top_w).astype(np.float32)
    mains_w[rng.random(WINDOW_BINS) < missing] = np.nan
    power_w = Network(models.mains_network).window(mains_w, NO_LEVELS).power_w
    assert (power_w >= 0).all()
    assert (power_w.sum(1) <= np.nan_to_num(mains_w) * 1.00001).all()
