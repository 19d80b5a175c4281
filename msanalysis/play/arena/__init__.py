"""Simulations: agents play many games on the same deals, and are scored."""
