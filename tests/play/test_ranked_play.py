"""The kernels for ranked games, held to the exact engine, and how `best` plays with them."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import msanalysis as ms
from msanalysis import play
from msanalysis.model.budget import Budget
from msanalysis.model.game_state import GameState
from msanalysis.play.agents import ranked_play
from msanalysis.play.agents.ranked_news import news_of
from msanalysis.solver import GameSolver, paths


@pytest.fixture(autouse=True)
def compiled():
    with paths.forced("compiled"):
        yield


def deal(rows, cols, mines, first="opening"):
    return ms.Deal(rows, cols, mines, first, clues="ranked")


def states(layout, seed):
    """A game after each of its moves, which open any safe cells at all: some lone ones, some unproved."""
    game, rng = GameSolver.of(layout), np.random.default_rng(seed)
    game.open([layout.index(layout.start)])
    while not game.cleared:
        yield game
        proved = game.safe_cells(Budget()) if rng.random() < 0.8 else []
        game.open([rng.choice(proved or np.flatnonzero(game.board.hidden & (layout.to_array() == 0))).item()])


def by_kernels(game):
    return game._ranked_kernels().posteriors()


DEALS = [deal(1, 9, 2), deal(4, 4, 4, "safe"), deal(5, 5, 12, "safe"), deal(6, 6, 6), deal(7, 7, 10)]


@settings(max_examples=40)
@given(st.sampled_from(DEALS), st.integers(0, 10**6))
def test_posteriors_and_layouts_are_the_exact_engines(kind, seed):
    for game in states(kind.layout(seed), seed):
        exact, chances = ms.analyze(game.board, estimate=False), by_kernels(game)
        if chances is None:
            continue
        assert np.allclose(chances, exact.mine_probability, rtol=1e-9, atol=0)
        layouts, are_all = game.some_layouts(64, Budget())
        assert are_all == (exact.layouts <= 64) and len(layouts) == min(64, exact.layouts)
        if are_all:
            assert len(np.unique(layouts, axis=0)) == len(layouts)
            assert np.allclose(layouts.mean(axis=0), exact.mine_probability.ravel())


def test_whole_games_are_narrow_enough_for_the_kernels_and_are_played_alike_without_them():
    moves = 0
    for number in range(2):
        layout = deal(16, 16, 40).layout(1, number)
        game, exact = GameSolver.of(layout), GameSolver.of(layout)
        cells = [layout.index(layout.start)]
        while game.open(cells) and exact.open(cells) and game.safe_cells(Budget()):
            cells, moves = ranked_play.next_cells(game, Budget()), moves + 1
            with paths.forced("exact"):
                assert ranked_play.next_cells(exact, Budget()) == cells
                assert np.allclose(by_kernels(game), exact.posteriors(Budget()), rtol=1e-9, atol=0)
    assert moves > 40


def test_what_is_too_wide_goes_to_the_exact_engine(monkeypatch):
    game = next(states(deal(6, 6, 9, "safe").layout(1), 1))
    expected = ms.probabilities(game.board)
    monkeypatch.setattr(paths._kit(6, 6).ranked_counting.sweep, "most_nodes", 1)
    assert by_kernels(game) is None and np.array_equal(game.posteriors(Budget()), expected)
    assert game.some_layouts(64, Budget())[0].sum(axis=1).tolist() == [9] * 64


@pytest.mark.parametrize(
    "text",
    [
        "mines: 2\nclues: ranked\n1*?\n???",
        "clues: ranked\n2??\n???",
        "mines: 2\nvariant: wrap ranked\n1???\n????\n????",
    ],
)
def test_a_position_that_the_kernels_cannot_read_is_left_to_the_exact_engine(text):
    game = GameSolver.seeing(board := ms.parse(text))
    assert np.array_equal(game.posteriors(Budget()), ms.probabilities(board)) and not game._ranked_kernels()


def test_draws_are_uniform(path):
    board = ms.parse("mines: 4\nclues: ranked\n13????\n24????\n??????\n??????")
    game = GameSolver.seeing(board)
    ways, drawn = ms.analyze(board).layouts, game.some_layouts(ms.analyze(board).layouts - 1, Budget())
    assert not drawn[1] and len(Counter(map(bytes, drawn[0]))) > ways / 2
    assert set(map(bytes, drawn[0])) <= set(map(bytes, game.some_layouts(ways, Budget())[0]))


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_news_tells_layouts_apart_just_as_the_display_does(seed):
    for game in states(deal(4, 5, 6, "safe").layout(seed), seed):
        (layouts, _), opened = game.some_layouts(20, Budget()), ~game.board.hidden.ravel()
        cells = np.flatnonzero(~opened)[:3]
        for cell, news in zip(cells, news_of(game.geometry, opened, layouts, cells).T, strict=True):
            pairs = set()
            for layout, told in zip(layouts[layouts[:, cell] == 0], news[layouts[:, cell] == 0], strict=True):
                after = GameState.seeing(game.board)
                after.layout = layout.tobytes()
                after.open([cell])
                pairs.add((told, after.shown if after.faces.stops_cascade[cell] else "a zero"))
            assert len(pairs) == len({told for told, _ in pairs}) == len({shown for _, shown in pairs})


def test_the_safe_cell_with_the_highest_count_is_opened_first():
    game = GameSolver(2, 4, 2, deal(2, 4, 2, "safe").variant)
    chances = np.array([0, 0, 0, 1, 0, 0.5, 0, 0.5])
    assert ranked_play._with_the_highest_count(game, chances, [0, 1, 2, 4]) == 2


def test_looking_ahead_weighs_safety_by_what_follows():
    """Of two cells that are as safe, the first tells where the other mine is, and the second does not."""
    layouts = np.tile([[0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1]], (16, 1)).astype(np.uint8)
    news = np.transpose([layouts[:, 2], np.zeros(64, int)])
    scores = ranked_play._looking_ahead(
        np.array([0.2, 0, 0.5, 0.5]), layouts, np.array([0, 1]), news, Budget()
    )
    assert scores.tolist() == pytest.approx([0.8 * (1 + 0.03 + 0.03 / 5), 1 + 0.03 + 0.03 / 5])
    scores = ranked_play._looking_ahead(
        np.array([0.2, 0, 0.5, 0.5]), layouts, np.array([0]), news[:, 1:], Budget()
    )
    assert scores.tolist() == pytest.approx([0.8 * 0.5])


@pytest.mark.parametrize("budget", [{"seconds": 0}, {"memory": 100_000}])
def test_out_of_budget_it_takes_the_most_promising_cell(budget, monkeypatch):
    game = GameSolver.seeing(ms.parse("mines: 10\nclues: ranked\n1????????\n" + "?????????\n" * 8))
    monkeypatch.setattr(ranked_play, "news_of", None)
    assert ranked_play.next_cells(game, Budget(**budget)) == [8]


@pytest.mark.parametrize(("rules", "cell"), [("ranked", (2, 2)), ("classic", (3, 3))])
def test_the_first_click_and_no_move_after_the_last(rules, cell):
    game, agent = play.Game(ms.Deal(9, 9, 0), rules), play.make_agent("best")
    assert agent.act(game.observe()) == [cell]
    game.open(cell)
    with pytest.raises(ms.MinesweeperError, match="the game is over"):
        agent.act(game.observe())


def test_a_guess_among_many_layouts_is_the_one_that_looks_best(monkeypatch):
    game = GameSolver.seeing(ms.parse("mines: 10\nclues: ranked\n1????????\n" + "?????????\n" * 8))
    monkeypatch.setattr(
        ranked_play, "_looking_ahead", lambda chances, layouts, cells, *_: 1.0 * (cells == 80)
    )
    monkeypatch.setattr(ranked_play, "Endgame", None)
    assert ranked_play.next_cells(game, Budget()) == [80]


@pytest.mark.parametrize("text", ["13????\n24????\n??????\n??????", "1?????\n??????"])
def test_a_position_that_cannot_be_counted_still_gets_a_move(text, monkeypatch):
    def too_wide(budget):
        raise ms.BudgetError("too wide")

    game = GameSolver.seeing(board := ms.parse(f"mines: 4\nclues: ranked\n{text}"))
    monkeypatch.setattr(game, "posteriors", too_wide)
    chances = ms.probabilities(board).ravel()
    monkeypatch.setattr(ranked_play, "estimate", lambda problem, budget: (chances, None))
    chosen = ranked_play.next_cells(game, Budget())
    assert chosen and chances[chosen].max() <= chances[board.hidden.ravel()].min() + 0.1


def test_the_kernels_are_loaded_before_the_first_move_however_small_the_work(monkeypatch):
    asked = []
    monkeypatch.setattr(paths, "use", lambda group, needed=False: asked.append(needed))
    ranked_play.next_cells(GameSolver.seeing(ms.parse("mines: 1\nclues: ranked\n1?\n??")), Budget())
    assert asked[0] is True


def test_a_simulation_plays_the_games_that_the_agent_plays_move_by_move():
    options = {"rules": "ranked", "seed": 1}
    (quick,) = play.simulate(ms.Deal(9, 9, 14), "best", 30, **options)
    (by_turns,) = play.simulate(ms.Deal(9, 9, 14), "best", 30, on_game=lambda game: None, **options)
    assert quick == by_turns and 0 < quick.wins < 30 and quick.moves["needless-guess"] == 0
