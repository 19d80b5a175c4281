"""The clue rules: what an open cell shows."""
