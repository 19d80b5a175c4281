"""Declaring kernels. `loading` compiles them.

A kernel's annotations are its signature: it is compiled once, for just those types, and the arguments of
every call are converted to them.

Numba copies a callee into each of its callers, and optimises it all over again there. That suits a small
`kernel`, but would make the wait for large ones about twice as long. So a `shared` kernel or an `entry` is a
*unit*: it has machine code of its own, which other kernels call by name, as they would a C function.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core.cgutils import true_bit
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from .structs import numba_type

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (_nrt) would be pure cost.
_OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_rewrites": True}


def name_of(function: Any) -> str:
    return f"{function.py_func.__module__.rpartition('.')[2]}.{function.__name__}"


def signature_of(function: Any) -> Any:
    annotated = inspect.signature(function.py_func)
    parameters = [numba_type(parameter.annotation) for parameter in annotated.parameters.values()]
    return numba_type(annotated.return_annotation)(*parameters)


class Unit(CPUDispatcher):
    @property
    def symbol(self) -> str:
        return f"msanalysis.{name_of(self)}"

    @property
    def _numba_type_(self) -> Any:
        """What a kernel that names this one sees."""
        own = signature_of(self)
        result = numba.uint8 if own.return_type == numba.boolean else own.return_type  # as it is in C
        return numba.types.ExternalFunction(self.symbol, result(*own.args))

    def publish(self) -> None:
        """Let other kernels find this one's machine code. No caller may be loaded before that."""
        from llvmlite.binding import add_symbol

        (code,) = self.overloads.values()
        add_symbol(self.symbol, code.library.get_pointer_to_function(code.fndesc.llvm_cfunc_wrapper_name))


def entry(function: F) -> F:
    """A unit that Python may call, once a compile group that names it has been loaded."""
    return cast(F, Unit(function, targetoptions=_OPTIONS | {"nogil": True}))


def shared(function: F) -> F:
    """A unit that only other kernels call."""
    return cast(F, Unit(function, targetoptions=_OPTIONS | {"no_cpython_wrapper": True}))


def kernel(function: F) -> F:
    """A kernel that becomes part of those that call it."""
    return numba.jit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


@cache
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


@intrinsic
def fused_multiply_add(context: Any, a: Any, b: Any, c: Any) -> Any:
    """In a kernel: a * b + c, rounded only once."""
    real = numba.float64
    return real(real, real, real), lambda _, builder, signature, arguments: builder.fma(*arguments)
