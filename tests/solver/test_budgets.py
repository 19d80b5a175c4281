"""That budgets are obeyed, on a clock that moves only when it is looked at. `benchmarks` times them."""

import itertools

import pytest
from support import FINNED, lattice

import msanalysis as ms
from msanalysis import play
from msanalysis.model import budget as budgets
from msanalysis.model.budget import Budget, Leftover, off_the_clock


@pytest.fixture
def ticks(monkeypatch):
    """Each look at the clock takes a second."""
    clock = itertools.count(1)
    monkeypatch.setattr(budgets, "time", type("Time", (), {"monotonic": clock.__next__}))
    monkeypatch.setattr(budgets, "_clock", budgets._Clock())
    return clock


@pytest.mark.parametrize(
    "call",
    [
        lambda seconds: ms.walk(ms.Deal(200, 200, 9000).layout(1), budget=seconds),
        lambda seconds: ms.explain(lattice(201)[0], budget=seconds),
        lambda seconds: ms.probabilities(lattice(201)[0], budget=seconds),
        lambda seconds: ms.Recipe(ms.Deal(16, 30, 211)).make(1, budget=seconds),
        lambda seconds: ms.Recipe(ms.Deal(9, 9, 17), "forced-guess", pattern="chain").make(
            1, budget=seconds / 9
        ),
        lambda seconds: ms.Recipe(ms.Deal(4, 4, 2, "safe"), "forced-guess", guesses=9).make(
            1, budget=seconds
        ),
    ],
)
def test_no_part_of_a_call_makes_a_budget_of_its_own(call, path, ticks):
    with pytest.raises(ms.BudgetError):
        call(40)
    assert next(ticks) < 70


def test_lazy_results_share_what_is_left(ticks):
    leftover = Leftover(10)
    for _ in range(3):
        with leftover.spend() as budget:
            budget.check()
        next(ticks)
    with leftover.spend() as budget:
        assert budget.seconds == 3
    assert ms.Analysis(FINNED, ms.analyze(FINNED, budget=1000)._solution, 0).pockets is None


def test_time_off_the_clock_is_not_charged(ticks):
    budget = Budget(10)
    with off_the_clock():
        for _ in range(100):
            next(ticks)
            budget.check()
    assert budget.seconds >= 7


def test_a_game_keeps_only_what_each_move_changed():
    game, agent = play.Game(ms.Deal(60, 60, 400), seed=1), play.make_agent("safest")
    while not game.over:
        game.open(agent.act(game.observe())[0])
    kept = sum(len(turn.opened) for turn in game._state.turns)
    assert len(game.moves) > 300 and kept <= 3600


def test_generate_tells_memory_from_time(monkeypatch):
    monkeypatch.setattr(Budget.__init__, "__defaults__", (30.0, 1000))
    with pytest.raises(ms.BudgetError, match="memory"):
        ms.Recipe(ms.Deal(9, 9, 20, "safe"), "pencil").make(1)
