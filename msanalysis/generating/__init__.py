"""Puzzles to order. Whatever makes a board, the complete solver verifies it before anyone gets it."""

from .recipe import KINDS, Recipe, generate

__all__ = ["KINDS", "Recipe", "generate"]
