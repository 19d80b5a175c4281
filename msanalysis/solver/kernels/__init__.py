"""The compiled path: Numba functions over structs of arrays. Only `solver` may import this.

Kernels never allocate and never guess. Where a table would overflow, or floats cannot settle a question,
they answer TOO_WIDE, and the exact engine is asked instead. They know only the standard game, and
the ranked one as it is played.

| module | its job |
|---|---|
| `arrays`, `structs`, `jit`, `compile_groups`, `loading`, `cache` | Declaring, compiling and caching. |
| `field` | What a player knows, and what one or two clues prove. |
| `sweep`, `weigh`, `total` | Counting the frontier in floats. |
| `deduce`, `ties` | Complete deduction; the safest cell. |
| `rounding`, `wide_floats` | The exact count, and correctly rounded probabilities. |
| `referee`, `bitboards` | Playing a known layout. |
| `checking`, `walking`, `three_bv` | A layout's whole check, its whole walk, and its 3BV. |
| `stacks`, `deal_and_open` | Many positions, or many games, in one call. |
| `factors`, `pockets` | The pockets at a forced guess. |
| `maps`, `candidates`, `outcomes`, `advising` | Looking ahead from a guess. |
| `listing`, `drawing`, `splitmix` | Every layout; random ones. |
| `search`, `perfect_play` | Perfect play. |
| `ranks`, `ranked_sweep` | As `field` and `sweep`, under ranked clues. |
| `annealing` | The numbers to chord, for par. |
| `workspace`, `analyser`, `checker`, `walker`, `adviser`, `ranked_game` | The classes that Python calls. |
| `kit` | One thread's objects of those classes. |
"""
