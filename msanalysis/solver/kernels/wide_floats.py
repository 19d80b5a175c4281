"""Numbers of about 104 bits, each the sum of a *high* float and a far smaller *low* one.

None is negative, so nothing cancels, and each step's relative error is at most about 2^-103. Whole numbers
up to 2^100 are added and multiplied exactly. A number is named by its place in the `Store`.
"""

from .arrays import Floats
from .jit import fused_multiply_add, kernel, shared
from .structs import Struct, struct

UNSURE = -1.0
# Far more than the relative error of the longest sum that a store has room for.
_DOUBT = 2.0**-80


@struct
class Store(Struct):
    high: Floats
    low: Floats
    used: int
    capacity: int


def new_store(capacity: int) -> Store:
    store = Store(capacity=capacity)
    store.allocate(capacity, "high", "low")
    return store


@shared
def zeros(store: Store, length: int) -> int:
    """The place of some new zeros. The caller makes sure that there is room."""
    first = store.used
    store.used += length
    for at in range(first, store.used):
        store.high[at] = store.low[at] = 0.0
    return first


@kernel
def _add(store: Store, to: int, high: float, low: float) -> None:
    before = store.high[to]
    total = before + high
    taken = total - before
    rest = (before - (total - taken)) + (high - taken) + store.low[to] + low
    store.high[to] = total + rest
    store.low[to] = rest - (store.high[to] - total)


@kernel
def add_product(store: Store, to: int, a: int, b: int) -> None:
    high = store.high[a] * store.high[b]
    low = fused_multiply_add(store.high[a], store.high[b], -high)
    _add(store, to, high, low + store.high[a] * store.low[b] + store.low[a] * store.high[b])


@shared
def add_multiple(store: Store, to: int, a: int, factor: float) -> None:
    high = store.high[a] * factor
    _add(store, to, high, fused_multiply_add(store.high[a], factor, -high) + store.low[a] * factor)


@shared
def divide(store: Store, to: int, a: int, b: int) -> None:
    """Add a / b, so that ``to`` holds the quotient if it held zero."""
    high = store.high[a] / store.high[b]
    left = fused_multiply_add(-high, store.high[b], store.high[a]) + store.low[a] - high * store.low[b]
    _add(store, to, high, left / store.high[b])


@kernel
def rounded(store: Store, at: int) -> float:
    """The float nearest to the true value, or UNSURE if the error leaves that in doubt."""
    high, low = store.high[at], store.low[at]
    return high if high + (low - _DOUBT * high) == high + (low + _DOUBT * high) else UNSURE
