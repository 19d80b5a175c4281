"""Recordings of played games.

`avf`, `rmv`, `rawvf` and `borrowed` each take a file apart into a `Recording`, which `recording` plays out
into a `Replay`. Our own `record` is a replay as it stands.
"""
