from .growth import height

__all__ = ["height"]
