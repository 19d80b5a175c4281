"""Mine probabilities of many positions in one call, which runs without Python's global lock."""

from .arrays import Floats, Int8s, Int64s
from .deduce import posteriors
from .field import OK, Field, load
from .jit import entry
from .structs import Struct, struct
from .sweep import Sweep
from .weigh import Weights


@struct
class Stack(Struct):
    codes: Int8s
    totals: Int64s
    chances: Floats


@entry
def posteriors_of(f: Field, s: Sweep, w: Weights, stack: Stack, first: int, stop: int) -> int:
    """Fill in ``chances``. Returns the first position that the kernels cannot answer, or else ``stop``."""
    size, codes, chances, all_codes, all_chances = (
        f.rows * f.cols,
        f.codes,
        f.chances,
        stack.codes,
        stack.chances,
    )
    for number in range(first, stop):
        for cell in range(size):
            codes[cell] = all_codes[number * size + cell]
        load(f, stack.totals[number])
        if posteriors(f, s, w) != OK:
            return number
        for cell in range(size):
            all_chances[number * size + cell] = chances[cell]
    return stop
