"""Training and benchmarks, and the recordings that they read."""
