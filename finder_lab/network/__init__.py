"""The residual networks in PyTorch. They need only numpy and PyTorch, on Python 3.11 or later."""

SEED = 0
