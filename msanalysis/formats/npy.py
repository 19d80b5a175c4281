"""NumPy's ``.npy`` files. Pickled objects in them are never loaded."""

import io
import math

import numpy as np
from numpy.lib import format as npy_format

from ..model.cells import check_size
from ..model.errors import BoardError
from .matrices import table_of
from .options import Entry, ReadOptions
from .typed.meaning import interpret
from .typed.sheets import Sheet


def sniff(head: bytes) -> bool:
    return head.startswith(npy_format.MAGIC_PREFIX)


def read(data: bytes, options: ReadOptions) -> Entry:
    return interpret(table_of(_load(data).tolist(), Sheet(), options), Sheet(), options)


def _load(data: bytes) -> np.ndarray:
    """Loads the array once its header has been checked, since the header decides how much memory is taken."""
    stream = io.BytesIO(data)
    try:
        if npy_format.read_magic(stream) == (1, 0):
            shape, _, dtype = npy_format.read_array_header_1_0(stream)
        else:
            shape, _, dtype = npy_format.read_array_header_2_0(stream)
    except Exception:  # NumPy parses the header as Python, and lets many kinds of error out
        raise BoardError("this .npy file is damaged or cut off") from None
    if dtype.kind not in "biufU":
        raise BoardError("this .npy file holds objects or records, which are never loaded; save numbers")
    if len(shape) != 2:
        raise BoardError(f"this .npy file has {len(shape)} dimensions, not 2; save one board in each file")
    check_size(*shape)
    if not 0 < math.prod(shape) * dtype.itemsize <= len(data) - stream.tell():
        raise BoardError("this .npy file is cut off")
    array = np.load(io.BytesIO(data), allow_pickle=False)
    if dtype.kind == "U":
        code_points = np.frombuffer(array.astype(dtype.newbyteorder("=")).tobytes(), np.uint32)
        if (code_points > 0x10FFFF).any():
            raise BoardError("this .npy file is damaged")
    return array
