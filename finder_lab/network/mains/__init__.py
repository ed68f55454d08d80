"""Trains the three networks of the mains on prepared arrays."""

from pathlib import Path

# The network that names the kinds is first trained without this home. Those weights are kept, so
# that the benchmarks can score the home.
HELD_OUT_HOME = "ukdale1"
HELD_OUT_WEIGHTS = Path(__file__).parent / f"without_{HELD_OUT_HOME}.npz"
