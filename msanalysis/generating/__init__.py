"""Generating and mending puzzles. The complete solver verifies every board before it is returned."""

from .recipe import KINDS, Recipe, generate

__all__ = ["KINDS", "Recipe", "generate"]
