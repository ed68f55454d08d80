"""What switches on and off: steps, the uses that they pair into, and clusters of those."""

from .finder import Switching

__all__ = ["Switching"]
