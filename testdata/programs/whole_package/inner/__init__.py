__all__ = ["exported"]

from .sibling import exported, hidden
