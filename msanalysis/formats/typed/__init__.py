"""Typed grids."""
