"""A real Home Assistant on this machine alone, for the demo and for end-to-end tests."""
