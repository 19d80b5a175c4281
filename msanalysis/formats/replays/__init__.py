"""Recordings of played games.

`avf`, `rmv`, `rawvf` and `toollib` each parse a file into a `Recording` of the mouse, which `recording` turns
into a `Replay`. Our own `game_record` holds moves, so it is read as a `Replay` directly.
"""
