"""The compiled path: Numba functions over named tuples of arrays, with `solver` as their Python face.

Kernels never allocate and never guess: where a table would overflow or floats cannot settle a question,
they answer HARD, and the caller asks the exact engine.
"""
