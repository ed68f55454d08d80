"""All the logic. It imports no Home Assistant, reads no clock and does no I/O."""
