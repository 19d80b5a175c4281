"""The types of arrays that kernels take. This module loads no Numba."""

from typing import Annotated

import numpy as np

from ...model.cells import Array

# All are signed, since Numba turns a mix of signed and unsigned integers into a float.
Int8s = Annotated[Array, np.int8]
Int16s = Annotated[Array, np.int16]
Int32s = Annotated[Array, np.int32]
Int64s = Annotated[Array, np.int64]
Floats = Annotated[Array, np.float64]
