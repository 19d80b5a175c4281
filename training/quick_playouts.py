"""Paired playouts by a quick agent, as one kernel. The method is that of `solver.guesses.playouts`.

The quick agent takes the guess that the glance network likes best, and searches only small endgames. That
makes a playout some twenty times as cheap as one by `best`.
"""

from math import inf, log, nan
from typing import Any

from msanalysis.model.cells import Array
from msanalysis.model.grades import WITH_TOTAL
from msanalysis.solver import paths
from msanalysis.solver.guesses.policy import Network
from msanalysis.solver.kernels.adviser import CompiledAdviser
from msanalysis.solver.kernels.advising import Map, Outlook, early_guess, fill_map, glance
from msanalysis.solver.kernels.arrays import Floats, Int32s
from msanalysis.solver.kernels.candidates import COLUMNS
from msanalysis.solver.kernels.compile_groups import GUESSING
from msanalysis.solver.kernels.drawing import Draw, draw, next_random
from msanalysis.solver.kernels.field import (
    OK,
    SAFE,
    UNKNOWN,
    Field,
    cell_of,
    copy_field,
    count_around,
    decide,
    index_of,
)
from msanalysis.solver.kernels.jit import direct, entry, kernel, signature_of
from msanalysis.solver.kernels.listing import Listing
from msanalysis.solver.kernels.maps import NONE
from msanalysis.solver.kernels.perfect_play import play_perfectly
from msanalysis.solver.kernels.referee import Truth, new_truth, play_on
from msanalysis.solver.kernels.search import Search
from msanalysis.solver.kernels.splitmix import mix
from msanalysis.solver.kernels.structs import Struct, struct
from msanalysis.solver.kernels.sweep import NO_BOX, NO_CELL, Sweep
from msanalysis.solver.kernels.weigh import Weights

_LOG_ENDGAME_LAYOUTS = log(200.5)
_FUEL = 10_000_000


@struct
class Quick(Struct):
    # The glance network.
    linear: Floats
    inward: Floats
    bias: Floats
    outward: Floats
    sums: Floats  # for a unit
    units: int

    key: int  # of the draw
    order: Int32s  # in which the free cells take their mines


@kernel
def _lay(f: Field, s: Sweep, w: Weights, t: Truth, d: Draw, q: Quick, safe: int) -> None:
    """Lay a uniform layout in which this cell is safe. It may be NO_CELL."""
    d.state = mix(q.key + safe)
    draw(f, s, w, d)
    while safe != NO_CELL and d.layout[index_of(f, safe)]:
        draw(f, s, w, d)
    free_mines = 0
    for row in range(f.rows):
        for col in range(f.cols):
            cell = (row + 2) * f.width + col + 2
            t.mine[cell] = d.layout[row * f.cols + col]
            free_mines += (t.mine[cell] != 0) & (f.state[cell] == UNKNOWN) & (s.box_of[cell] == NO_BOX)
    for k in range(f.size):
        cell = q.order[k]
        if f.state[cell] == UNKNOWN and s.box_of[cell] == NO_BOX and cell != safe:
            t.mine[cell] = free_mines > 0
            free_mines -= 1
    count_around(f, t.mine, 1, t.number)


@kernel
def _favourite(f: Field, m: Map, o: Outlook, q: Quick) -> int:
    best, highest, sums, inward = NONE, -inf, q.sums, q.inward
    for k in range(glance(f, m, o)):
        score = 0.0
        for unit in range(q.units):
            sums[unit] = q.bias[unit]
        for column in range(COLUMNS):
            value = o.glances[k * COLUMNS + column]
            score += value * q.linear[column]
            if value:
                for unit in range(q.units):
                    sums[unit] += value * inward[column * q.units + unit]
        for unit in range(q.units):
            score += max(sums[unit], 0.0) * q.outward[unit]
        if score > highest:
            best, highest = o.cells[k], score
    return best


@entry
def _shuffle(f: Field, d: Draw, q: Quick) -> None:
    d.state = ~q.key
    for cell in range(f.size):
        at = (next_random(d) & (1 << 50) - 1) % (cell + 1)
        q.order[cell] = q.order[at]
        q.order[at] = cell


@entry
def _begin(base: Field, s: Sweep, w: Weights, f: Field, t: Truth, d: Draw, q: Quick, index: int) -> None:
    """Make ``f`` the position ``base`` with this cell clicked. The cells that are safe share one layout."""
    cell = cell_of(f, index)
    _lay(base, s, w, t, d, q, NO_CELL)
    if t.mine[cell]:
        _lay(base, s, w, t, d, q, cell)
    copy_field(base, f)
    decide(f, cell, SAFE)


@entry
def _finish(
    f: Field,
    s: Sweep,
    w: Weights,
    t: Truth,
    d: Draw,
    q: Quick,
    m: Map,
    o: Outlook,
    e: Listing,
    g: Search,
) -> float:
    weight, f.fuel = 1.0, _FUEL
    while play_on(f, s, w, t, WITH_TOTAL) == OK:
        if f.unknowns == 0:
            return weight
        if w.log_layouts < _LOG_ENDGAME_LAYOUTS and play_perfectly(f, s, w, e, g, d) == OK:
            return weight * g.wins / g.n_layouts
        fill_map(f, s, w, m)
        cell = early_guess(f, m)
        if cell == NONE:
            cell = _favourite(f, m, o, q)
        weight *= 1 - m.mine[cell]
        if t.mine[cell]:
            _lay(f, s, w, t, d, q, cell)
        decide(f, cell, SAFE)
    return nan


def compile_kernels() -> None:
    paths.load(GUESSING)
    entries: list[Any] = [_shuffle, _begin, _finish]
    for function in entries:
        function.compile(signature_of(function))


class QuickPlayer(CompiledAdviser):
    """An adviser that can also play its position out."""

    def __init__(self, rows: int, cols: int, network: Network) -> None:
        super().__init__(rows, cols)
        self._truth, self._quick = new_truth(self._field), Quick(units=len(network.bias))
        for name, weights in network._asdict().items():
            self._quick.attach(name, weights)
        self._quick.allocate(self._field.size, "sums", "order")

    def play_out(self, cells: Array, key: int) -> list[float]:
        """For each guess, given that it is safe: the weight of one game. It is NaN if that grew too wide."""
        self._quick.key, weights = key, []
        dealing = self._truth, self._draw, self._quick
        direct(_shuffle)(self._field, self._draw, self._quick)
        for cell in cells.tolist():
            direct(_begin)(*self._now, self._trial_field, *dealing, cell)
            weights.append(
                direct(_finish)(
                    *self._trial, *dealing, self._trial_map, self._outlook, self._listing, self._search
                )
            )
        return weights
