"""Benchmarks. Each module has a main(data) that prints its tables."""
