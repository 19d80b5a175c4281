"""Eyesight: a cell counts itself, and the safe cells that it sees up to a mine, a hole or the edge."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from ...model.cells import Clue
from ...model.constraints import Test
from ...model.geometry import Geometry
from ...model.pieces import Piece, one_by_one
from ...model.rule import ClueRule
from ...model.words import counted

_MAY_BE_SAFE, _MAY_BE_MINED = 1, 2


class Eyesight(ClueRule):
    name = "eyesight"
    sentence = "A number counts its own cell, and the safe cells seen along its row and column up to a mine."
    needs_squares = True

    def shows(self, geometry: Geometry, cell: int, mines: bytes) -> Sequence[Clue]:
        seen = (takewhile(lambda other: not mines[other], arm) for arm in _arms(geometry, cell))
        return (1 + len(list(chain(*seen))),)

    def piece(self, geometry: Geometry, cell: int, clue: Clue) -> Piece:
        # A cell further off than this lies behind a mine.
        arms = [arm[: max(0, int(clue))] for arm in _arms(geometry, cell)]
        return one_by_one(chain(*arms), Sight(int(clue) - 1, tuple([(1,) * len(arm) for arm in arms])))

    def possible_clues(self, geometry: Geometry, cell: int) -> Collection[Clue]:
        return range(1, 2 + sum(map(len, _arms(geometry, cell))))

    def opens(self, geometry: Geometry, cell: int, clue: Clue) -> bool:
        # It can prove nothing of a neighbour at its corner, and most cells have one.
        sees_them_all = not any(row and col for row, col in geometry.around(cell))
        return sees_them_all and super().opens(geometry, cell, clue)

    def watchers(self, geometry: Geometry, cell: int) -> Iterable[int]:
        return chain(*_arms(geometry, cell))

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        return f"sees just {counted(int(clue) - 1, 'other safe cell')} along its row and column"


@lru_cache(maxsize=1 << 14)
def _arms(geometry: Geometry, cell: int) -> list[range]:
    """The cells in each direction, nearest first, up to a hole or the edge."""
    row, col = divmod(cell, geometry.cols)
    column, line = geometry.hole_mask[:, col].tolist(), geometry.hole_mask[row].tolist()
    holes_ahead = column[:row][::-1], line[:col][::-1], line[col + 1 :], column[row + 1 :]
    steps = -geometry.cols, -1, 1, geometry.cols
    lengths = [[*holes, True].index(True) for holes in holes_ahead]
    return [range(cell + step, cell + step * (n + 1), step) for step, n in zip(steps, lengths, strict=True)]


class _SightFields(NamedTuple):
    need: int
    arms: tuple[tuple[int, ...], ...]


class Sight(_SightFields, Test):
    """Just ``need`` more cells are seen. Each arm has a *gain* for each of its unknown cells, nearest first.

    A cell's gain is what is seen by looking past it: itself and the known safe cells that follow. Behind a
    known mine it is 0.
    """

    __slots__ = ()
    is_long = True

    def given(self, position: int, value: int) -> Sight:
        number, place = self._locate(position)
        arm, need = list(self.arms[number]), self.need
        gain = arm.pop(place)
        if value:
            arm[place:] = [0] * len(arm[place:])
        elif place:
            arm[place - 1] += gain
        else:
            need -= gain
        return Sight(need, (*self.arms[:number], tuple(arm), *self.arms[number + 1 :]))

    def ignores(self, position: int) -> bool:
        number, place = self._locate(position)
        return self.arms[number][place] == 0

    def _locate(self, position: int) -> tuple[int, int]:
        for number, arm in enumerate(self.arms):
            if position < len(arm):
                return number, position
            position -= len(arm)
        raise IndexError(position)

    @lru_cache(maxsize=1 << 15)  # noqa: B019
    def narrow(self, domains: tuple[int, ...]) -> tuple[int, ...] | None:
        rest = iter(domains)
        by_arm = [[next(rest) for _ in arm] for arm in self.arms]
        stops = [_stops(arm, cells) for arm, cells in zip(self.arms, by_arm, strict=True)]
        narrowed = []
        for number, cells in enumerate(by_arm):
            others = {0}
            for other in stops[:number] + stops[number + 1 :]:
                others = {total + seen for total in others for seen in other.values()}
            good = [stop for stop, seen in stops[number].items() if self.need - seen in others]
            if not good:
                return None
            for place, domain in enumerate(cells):
                if place <= min(good):
                    domain &= _MAY_BE_SAFE * (place < max(good)) | _MAY_BE_MINED * (place == min(good))
                narrowed.append(domain)
        return tuple(narrowed)


def _stops(gains: Sequence[int], domains: Sequence[int]) -> dict[int, int]:
    """For each place at which an arm's first mine may lie, or its end, the cells that are then seen."""
    stops, seen = {}, 0
    for place, (gain, domain) in enumerate(zip(gains, domains, strict=True)):
        if domain & _MAY_BE_MINED:
            stops[place] = seen
        if not domain & _MAY_BE_SAFE:
            return stops
        seen += gain
    return stops | {len(gains): seen}
