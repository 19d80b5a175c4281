"""The compiled path: Numba functions over structs of arrays. Only `solver` may import this.

Kernels never allocate and never guess. Where a table would overflow, or floats cannot settle a question,
they answer TOO_WIDE, and the exact engine is asked instead.

| module | its job |
|---|---|
| `arrays`, `structs`, `jit`, `kits`, `loading`, `cache` | How kernels are declared, compiled and kept. |
| `field` | What a player knows, and what one or two clues prove. |
| `sweep`, `weigh`, `total` | Counting the frontier in floats. |
| `deduce`, `ties` | Complete deduction; the safest cell. |
| `referee`, `walking` | Playing a known layout; the whole walk. |
| `stacks`, `many` | Many positions, or many games, in one call. |
| `factors`, `pockets` | The pockets at a forced guess. |
| `features`, `advising` | Looking ahead from a guess. |
| `search`, `ending`, `drawing`, `splitmix` | Perfect play; random layouts. |
| `workspace`, `adviser` | The Python faces of them all. |
"""
