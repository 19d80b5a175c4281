"""How Python calls the kernels that check a layout, count its 3BV, or deal no-guess ones.

A method answers None where the work is too wide for the kernels, or too long for one call.
"""

import numpy as np

from ...model.streams import Stream
from . import bitboards, checking, three_bv
from .jit import direct
from .workspace import FUEL, Workspace


class Checker:
    def __init__(self, space: Workspace) -> None:
        self.space, self._playing = space, (*space.counting, space.truth)
        self._unopened_by_logic, self._count_clicks = (
            direct(checking.unopened_by_logic),
            direct(three_bv.count_clicks),
        )
        self._rows, self._dealer = bitboards.new_rows(space.field), checking.new_dealer(space.field)
        self._clicks = three_bv.new_clicks(space.field)
        self._fits_bitboards = max(space.field.rows, space.field.cols) <= bitboards.MOST_SIDE

    def check(self, layout: bytes, start: int) -> tuple[int, int] | None:
        """How many safe cells logic leaves hidden, and the grade of its hardest step."""
        self.space.lay(layout)
        unopened = self._unopened_by_logic(*self._playing, self._rows, start, FUEL)
        return None if unopened == checking.UNSETTLED else (unopened, self.space.field.grade)

    def check_with_three_bv(self, layout: bytes, start: int) -> tuple[int, int] | None:
        """How many safe cells logic leaves hidden, and the 3BV."""
        if not self._fits_bitboards or (played := self.check(layout, start)) is None:
            return None
        unopened, _ = played
        return unopened, self._count_clicks(self.space.field, self._rows, self._clicks)

    def three_bv(self, layout: bytes) -> tuple[int, int] | None:
        """The 3BV, and how much of it is openings."""
        if not self._fits_bitboards:
            return None
        self.space.lay(layout)
        direct(bitboards.read_layout)(self.space.field, self.space.truth, self._rows)
        return self._count_clicks(self.space.field, self._rows, self._clicks), self._clicks.openings

    def deal(self, stream: Stream, blank: bytes, mines: int, start: int, grades: range) -> tuple[bytes, bool]:
        """Deal as `Stream.scatter` does, and pass over layouts that logic does not clear at these grades.

        Returns the layout at which it stopped, and True if that one is known to be cleared.
        """
        d = self._dealer
        d.blank[:] = np.frombuffer(blank, np.int8)
        d.state, d.mines, d.start, d.least_grade, d.hardest = (
            stream.state,
            mines,
            start,
            grades[0],
            grades[-1],
        )
        self.space.release()
        is_cleared = direct(checking.deal_no_guess)(*self._playing, self._rows, d, FUEL)
        stream.state = d.state
        return self.space.truth.layout.tobytes(), is_cleared
