"""Rebuilds the shipped models. Each module has a main(data, out)."""
