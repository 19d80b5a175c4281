"""Declaring kernels. `loading` compiles them.

A kernel's annotations are its signature: it is compiled once, for just those types, and the arguments of
every call are converted to them.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.core.cgutils import true_bit
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (_nrt) would be pure cost.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def entry(function: F) -> F:
    """A kernel that Python may call, once a compile group that names it has been loaded."""
    return numba.njit(nogil=True, **_OPTIONS)(function)


def kernel(function: F) -> F:
    """A kernel that only other kernels call."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def direct(function: F) -> F:
    """A loaded entry's machine code. Calling that skips Numba's look at each argument's type, which costs
    more than many kernels do. So nothing stops a struct of the wrong kind."""
    dispatcher: Any = function
    return dispatcher.get_overload(dispatcher.signatures[0])


@intrinsic
def popcount(context: Any, bits: Any) -> Any:
    """In a kernel: the number of set bits."""
    return numba.int64(numba.int64), lambda _, builder, signature, arguments: builder.ctpop(*arguments)


@intrinsic
def lowest_bit(context: Any, bits: Any) -> Any:
    """In a kernel: the place of the lowest set bit. There must be one."""
    return numba.int64(numba.int64), lambda _, builder, signature, arguments: builder.cttz(
        *arguments, true_bit
    )
