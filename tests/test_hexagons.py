"""A grid is one class: this one is analysed, checked and played with no other change, and has no name."""

import brute
import pytest
from hypothesis import given
from hypothesis import strategies as st

import msanalysis as ms
from msanalysis.batch import runner
from msanalysis.model.geometry import Grid
from msanalysis.model.variant import Variant
from msanalysis.play import Game, make_agent, simulate
from msanalysis.rules.clues.classic import Classic
from msanalysis.rules.clues.ranked import Ranked


class Hexagons(Grid):
    """Odd rows lie half a cell to the right."""

    name = "hex"

    def offsets(self, odd_row, odd_col):
        return [(0, -1), (0, 1), *((dr, dc + odd_row) for dr in (-1, 1) for dc in (-1, 0))]


def touching(rows, cols, cell):
    """The same, by the distance between centres."""
    gaps = {
        (r, c): (r - cell[0], c + r % 2 / 2 - cell[1] - cell[0] % 2 / 2) for r, c in brute.grid(rows, cols)
    }
    return {other for other, (down, across) in gaps.items() if 0.75 * down**2 + across**2 == 1}


@pytest.fixture(autouse=True)
def brute_force_on_hexagons(monkeypatch):
    monkeypatch.setattr(brute, "around", touching)


def deal(mines, rule=Classic):
    return ms.Deal(3, 4, mines, "safe", (1, 1), variant=Variant(rule(), Hexagons()))


deals, seeds = st.builds(deal, st.integers(1, 4), st.sampled_from([Classic, Ranked])), st.integers(0, 10**6)


@given(deals, seeds)
def test_it_is_analysed_and_checked(path, deal, seed):
    layout = deal.layout(seed)
    result, found = ms.analyze(layout), brute.layouts(layout.position())
    chances = brute.posteriors(result.board, found)
    assert result.layouts == len(found) and {cell: result.fraction(cell) for cell in chances} == chances
    assert (ms.probabilities(layout) == result.mine_probability).all()
    assert (ms.check(layout).opened, ms.walk(layout).guesses) == brute.walk(layout)


@given(seeds)
def test_it_is_played(seed):
    game, agent = Game(deal(3), seed=seed), make_agent("best")
    game.open((1, 1))
    while not game.over:
        chances, cell = brute.posteriors(game.board, brute.layouts(game.board)), agent.act(game.observe())[0]
        assert chances[cell] == min(chances.values())
        game.open(cell)
    assert frozenset(game.layout.mine_cells) in brute.layouts(game.board)


def test_two_workers_agree_with_brute_force(monkeypatch):
    monkeypatch.setattr(runner, "_ALONE_SECONDS", 0)
    answers = ms.Runner(2).run(
        lambda one: (ms.analyze(one).layouts, ms.check(one).opened), deal(3).layouts(1, 0, 20)
    )
    for layout, answer in answers:
        assert answer == (len(brute.layouts(layout.position())), brute.walk(layout)[0])
    [score] = simulate(deal(2), "safest", 40, seed=1, runner=ms.Runner(2))
    guessed = sum(brute.walk(layout)[1] > 0 for layout in deal(2).layouts(1, 0, 40))
    assert score.games_with_guess == guessed > 0 and [score] == simulate(deal(2), "safest", 40, seed=1)


def test_it_is_never_written_as_squares():
    with pytest.raises(ms.BoardError, match="hex grid"):
        ms.dumps(deal(3).layout(1))
