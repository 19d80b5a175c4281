"""Forced guesses: pockets and their patterns, perfect play, and how the `best` agent chooses."""
