"""Calls the kernels that choose guesses, or raises TooWide. `guesses.advice` has the exact version."""

from math import exp, log

from ...model.budget import Budget
from ...model.cells import Array
from . import advising, candidates, drawing, field, listing, outcomes, perfect_play, search, sweep, weigh
from .compile_groups import TooWide
from .field import NO_TOTAL, OK
from .jit import direct
from .maps import MOST_ENDGAME_CELLS, NONE, from_map, to_map

_MOST_LAYOUTS = 1 << 13


class CompiledAdviser:
    def __init__(self, rows: int, cols: int) -> None:
        self._cols = cols
        self._field, self._trial_field = field.new_field(rows, cols), field.new_field(rows, cols)
        self._now, self._trial = (self._counting(f) for f in (self._field, self._trial_field))
        self._map, self._trial_map = advising.new_map(self._field), advising.new_map(self._field)
        self._outlook = advising.new_outlook(self._field)
        self._glances = self._outlook.glances.reshape(-1, candidates.COLUMNS)
        self._outcomes = self._outlook.outcomes.reshape(-1, outcomes.COLUMNS)
        self._draw = drawing.new_draw(self._field, self._now[2])
        self._listing = listing.new_listing(self._field, _MOST_LAYOUTS)
        self._search = search.new_search(_MOST_LAYOUTS, MOST_ENDGAME_CELLS, 8 * _MOST_LAYOUTS)
        self._search.allocate(_MOST_LAYOUTS, "key_a", "key_b")
        self._codes = self._field.codes.view("u1").data
        self._look_ahead, self._draw_layout = direct(advising.look_ahead), direct(drawing.draw)
        self.map: Array = self._map.mine

    @staticmethod
    def _counting(f: field.Field) -> tuple[field.Field, sweep.Sweep, weigh.Weights]:
        s = sweep.new_sweep(f)
        return f, s, weigh.new_weights(f, s)

    def begin(self, codes: bytes | bytearray, total: int | None, budget: Budget) -> None:
        self._codes[:] = codes
        direct(field.load)(self._field, NO_TOTAL if total is None else total)
        if direct(advising.survey)(*self._now, self._map) != OK:
            raise TooWide
        self.layouts = exp(min(self._now[2].log_layouts, 700))

    def risk(self, cell: int) -> float:
        return self.map.item(to_map(cell, self._cols))

    def early_guess(self) -> int | None:
        place = direct(advising.early_guess)(self._field, self._map)
        return None if place == NONE else from_map(place, self._cols)

    def candidates(self) -> tuple[Array, Array]:
        found = direct(advising.glance)(self._field, self._map, self._outlook)
        return from_map(self._outlook.cells[:found], self._cols), self._glances[:found].copy()

    def present(self) -> Array:
        direct(advising.describe)(self._field, self._map, self._outlook, 0)
        return self._outcomes[0].copy()

    def outcomes(self, cell: int, budget: Budget) -> Array:
        budget.check()
        place = to_map(cell, self._cols)
        log_safe_layouts = self._now[2].log_layouts + log(1 - self.map.item(place))
        found = self._look_ahead(
            self._field, *self._trial, self._trial_map, self._outlook, place, log_safe_layouts
        )
        if not found:
            raise TooWide
        return self._outcomes[:found].copy()

    def play_perfectly(self, budget: Budget) -> tuple[int, float]:
        fits = self._field.has_total and self.layouts < _MOST_LAYOUTS
        if (
            not fits
            or direct(perfect_play.play_perfectly)(*self._now, self._listing, self._search, self._draw) != OK
        ):
            raise TooWide
        return self._search.best, self._search.wins / self._search.n_layouts

    def draw(self, key: int) -> bytes:
        self._draw.state = key
        self._draw_layout(*self._now, self._draw)
        return self._draw.layout.tobytes()
