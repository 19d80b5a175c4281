"""The state that kernels share with Python: C structs of numbers and arrays.

A kernel gets a struct as one pointer, which keeps calls cheap and compiling short. Python sees an array
field as a NumPy array. A kernel sees only its first address, so there it has no ``len``, no slices, no
negative indices and *no bounds checks*: whoever fills an array must first compare with its capacity.
"""

import ctypes
from typing import Any, get_args, get_origin

import numba
import numpy as np
from numba.extending import models, register_model

from ...model.cells import Array

_SCALARS: dict[Any, tuple[Any, Any]] = {
    int: (numba.int64, ctypes.c_int64),
    float: (numba.float64, ctypes.c_double),
    bool: (numba.boolean, ctypes.c_bool),
}


def numba_type(annotation: Any) -> Any:
    """The type that an annotation stands for in a kernel."""
    if annotation is None:
        return numba.void
    if annotation in _SCALARS:
        return _SCALARS[annotation][0]
    if get_origin(annotation) is tuple:
        return numba.types.Tuple([numba_type(item) for item in get_args(annotation)])
    if hasattr(annotation, "_numba_type_"):
        return annotation._numba_type_
    return numba.types.CPointer(numba.from_dtype(get_args(annotation)[1]))


class _Record(numba.types.Record):
    @property
    def dtype(self) -> Any:
        """NumPy has no pointers, so to it a struct is just so many bytes."""
        return np.dtype((np.void, self.size))


register_model(_Record)(models.RecordModel)


class Struct(ctypes.Structure):
    """Subclass it under `@struct`, and annotate each field. Numbers start at zero."""

    def __init__(self, **numbers: float) -> None:
        super().__init__(**numbers)
        # Numba finds a record's bytes under this name, as it would a NumPy record's.
        self.data = (ctypes.c_char * ctypes.sizeof(self)).from_address(ctypes.addressof(self))

    def allocate(self, length: int, *names: str) -> None:
        """Give each of these fields an array of zeros."""
        for name in names:
            self.attach(name, np.zeros(length, get_args(type(self).__annotations__[name])[1]))

    def attach(self, name: str, array: Array) -> None:
        """Point a field at an array, which the struct then keeps alive."""
        array = np.ascontiguousarray(array, get_args(type(self).__annotations__[name])[1])
        setattr(self, name, array)
        setattr(self, f"_{name}_address", array.ctypes.data)


def struct(cls: Any) -> Any:
    """Lay out a `Struct`'s annotated fields, in the same way for ctypes and for Numba."""
    c_fields = {
        name: (name, _SCALARS[kind][1]) if kind in _SCALARS else (f"_{name}_address", ctypes.c_void_p)
        for name, kind in cls.__annotations__.items()
    }
    cls._fields_ = list(c_fields.values())
    members = [
        (name, {"type": numba_type(kind), "offset": getattr(cls, c_fields[name][0]).offset})
        for name, kind in cls.__annotations__.items()
    ]
    cls._numba_type_ = _Record(members, ctypes.sizeof(cls), aligned=True)
    return cls
