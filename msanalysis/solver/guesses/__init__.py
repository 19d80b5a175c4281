"""Forced guesses: pockets, their patterns, and perfect play."""
