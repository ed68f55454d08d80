"""The residual network in PyTorch. Needs only numpy and PyTorch, on Python 3.11 or later."""
