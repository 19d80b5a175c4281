"""Recordings of played games. Each reader gives a `Replay`."""
