"""The residual network in PyTorch. Needs only numpy and PyTorch, on Python 3.11 or later."""

from pathlib import Path

SEED = 0
SHIPPED_FILE = "mains_network.npz"
# The network is first trained without this home, and those weights are kept to be scored on it.
HELD_OUT_HOME = "refit2"
HELD_OUT_FILE = f"mains_network_without_{HELD_OUT_HOME}.npz"
HELD_OUT_FOLDER = Path(__file__).parent
TRAINED_ON = (
    "The plug recordings that may ship, the mains of refit2, ideal65 and ukdale3, and simulated"
    " appliances and meters"
)
