"""A clue rule is one class: this one is analysed, explained, checked and played with no other change."""

import brute
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import msanalysis as ms
from msanalysis.model.constraints import Problem, state_of, sum_over
from msanalysis.model.rule import ClueRule
from msanalysis.model.variant import NAMED_VARIANTS, Variant
from msanalysis.play import Game, load_game, make_agent, save_game, simulate


class Capped(ClueRule):
    """Counts above 3 show as 3."""

    name = "capped"
    highest = 3

    def show(self, geometry, mines, opened):
        return np.minimum(geometry.count_around(mines), 3)

    def constraints(self, board, budget):
        state, sums = state_of(board), {}
        for clue, code in enumerate(board.cells):
            if code < ms.HIDDEN:
                domain = 1 << code if code < 3 else -1 << 3
                sums[clue] = sum_over(board.geometry.neighbours(clue), state, domain)
        return Problem(state, sums, [], board.mines)


@pytest.fixture(scope="module", autouse=True)
def capped():
    NAMED_VARIANTS["capped"] = Variant(Capped())
    yield
    del NAMED_VARIANTS["capped"]


dense = st.builds(
    lambda seed, mines: ms.Deal(3, 4, mines, "safe", (1, 1), "capped").layout(seed),
    st.integers(0, 10**6),
    st.integers(3, 7),
)


@given(dense, st.randoms(use_true_random=True))
def test_it_is_analysed_and_explained(layout, rng):
    safe = sorted(set(brute.grid(3, 4)) - set(layout.mine_cells))
    board = ms.parse(ms.dumps(layout.position(rng.sample(safe, 3))))
    found, result = brute.layouts(board), ms.analyze(board)
    chances = brute.posteriors(board, found)
    assert result.layouts == len(found) and {cell: result.fraction(cell) for cell in chances} == chances
    assert np.array_equal(ms.probabilities(board), result.mine_probability)
    assume(result.safe)
    assert ms.explain(board).verdict == "safe"


@given(dense)
def test_it_is_checked_and_walked(layout):
    assert (ms.check(layout).opened, ms.walk(layout).guesses) == brute.walk(layout)


@given(st.sampled_from(["classic", "harsh"]), st.integers(0, 10**6))
def test_it_is_played(rules, seed):
    game, agent = Game(ms.Deal(4, 4, 7, clues="capped"), rules, seed=seed), make_agent("safest")
    game.open((0, 0))
    while not game.over:
        chances = brute.posteriors(game.board, brute.layouts(game.board))
        cell = agent.act(game.observe())[0]
        assert chances[cell] == min(chances.values())
        game.open(cell)
    assert frozenset(game.layout.mine_cells) in brute.layouts(game.board)
    assert game.state == "won" or rules == "classic"


def test_it_tells_less_than_counts_do(tmp_path):
    classic, capped = (
        simulate(ms.Deal(6, 6, 13, clues=c), "best", 60, seed=1)[0] for c in ("classic", "capped")
    )
    assert 0 < capped.wins < classic.wins
    game = Game(ms.Deal(6, 6, 20, clues="capped"), seed=1)
    game.open((2, 2))
    save_game(game, tmp_path / "game.json")
    assert load_game(tmp_path / "game.json").board == game.board
