"""Going through a played game, move by move."""

from .games import Pause, Review, ReviewedMove, review

__all__ = ["Pause", "Review", "ReviewedMove", "review"]
