"""Each seed draws a variant, perhaps a user's own, and holds the library's answers to brute force."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations

import pytest
from drawing import (
    any_position,
    any_truth,
    board_of,
    layout_of,
    position_of,
    seeded,
    truth_of,
    variant_of,
)
from pysat.solvers import Solver
from reference import chances, hidden, subsets

import msanalysis as ms
from msanalysis import play
from msanalysis.analysis.three_bv import three_bv
from msanalysis.model.budget import Budget
from msanalysis.model.constraints import UNDECIDED
from msanalysis.solver import cnf_of
from msanalysis.solver.exact import engine


def drawn(game, rng, most_hidden=9):
    position, total = any_position(game, rng, most_hidden)
    return position, total, board_of(game, position, total), game.layouts(position, total)


@seeded(400)
def test_a_position_is_read_counted_and_written(game, rng):
    position, total, board, found = drawn(game, rng)
    result, risks = ms.analyze(board), chances(position, found)
    assert position_of(game, board) == position and board.mines == total
    assert result.layouts == len(found) and {cell: result.fraction(cell) for cell in risks} == risks
    assert result.safe == [cell for cell in risks if not risks[cell]]
    assert all(ms.probabilities(board)[cell] == pytest.approx(risk) for cell, risk in risks.items())
    for format in ("text", "json"):
        assert ms.parse(ms.dumps(board, format), variant=variant_of(game)) == board
    for layout in ms.sample(board, 3, seed=1):
        truth = truth_of(game, layout)
        assert frozenset(layout.mine_cells) in found
        assert all(truth[cell] == clue for cell, clue in position.items() if clue not in ("?", "*", "s"))


@seeded(200)
def test_logic_alone_proves_the_same_of_a_position(game, rng):
    position, _, board, found = drawn(game, rng)
    problem, risks = board.variant.problem(board, Budget()), chances(position, found)
    solution = engine._prove(engine._Counter(problem), Budget(), "")
    state = solution.state.reshape(game.rows, game.cols)
    assert solution.complete
    assert all(state[cell] == (UNDECIDED if 0 < risk < 1 else risk) for cell, risk in risks.items())


@seeded(150)
def test_the_graph_and_the_clauses_of_a_position_lose_nothing(game, rng):
    position, _, board, found = drawn(game, rng, 7)
    result = ms.analyze_graph(ms.constraint_graph(board))
    undecided = {cell: risk for cell, risk in chances(position, found).items() if 0 < risk < 1}
    assert result.layouts == len(found) and {cell: result.fraction(cell) for cell in undecided} == undecided
    cnf, inside = cnf_of(board, Budget()), {mines.intersection(hidden(position)) for mines in found}
    with Solver(bootstrap_with=[clause or [1] for clause in cnf.clauses]) as solver:
        for mines in subsets(hidden(position)):
            assert solver.solve([v if cell in mines else -v for cell, v in cnf.cells.items()]) == (
                mines in inside
            )


@seeded(150)
def test_a_spoilt_position_is_inconsistent_just_when_no_layout_fits(game, rng):
    position, total = any_position(game, rng, 6)
    other, cell = any_truth(game, rng), rng.choice(game.cells)
    position[cell] = other.get(cell, "*")
    total = total and max(0, total + rng.choice([-1, 0, 0, 1]))
    result = ms.analyze(board_of(game, position, total))
    assert result.layouts == len(game.layouts(position, total))
    if not result.layouts:
        total, clues, placements = (
            total if result.conflict_uses_total else None,
            result.conflict,
            result.conflict_placements,
        )
        assert not game.layouts(position, total, clues, placements)
        assert all(game.layouts(position, total, set(clues) - {clue}, placements) for clue in clues)


@seeded(300)
def test_the_pockets_of_a_position(game, rng):
    position, _, board, found = drawn(game, rng, 7)
    pockets = ms.analyze(board).pockets
    assert [(pocket.cells, pocket.arrangements) for pocket in pockets] == game.pockets(position, found)
    for pocket in pockets if len(found) < 40 else ():
        outsides = {mines.difference(pocket.cells) for mines in found}
        games = ([mines for mines in found if mines.difference(pocket.cells) == rest] for rest in outsides)
        assert pocket.win == sum(max(game.win_chances(pocket.cells, one).values()) for one in games) / len(
            outsides
        )


@seeded(150)
def test_the_endgame_of_a_position(game, rng):
    position, total, board, found = drawn(game, rng, 5)
    if total is not None and len(found) > 1:
        best, wins = ms.best_move(board), game.win_chances(hidden(position), found)
        assert best.exact and best.win == wins and wins[best.cell] == max(wins.values())
        for cell in hidden(position) if game.rule != "liar" else ():
            shown = [game.clues(cell, mines).pop() for mines in found if cell not in mines]
            numbers = {str(clue): chance for clue, chance in ms.analyze(board).numbers(cell).items()}
            assert numbers == {clue: Fraction(shown.count(clue), len(found)) for clue in shown}
            assert (cell in best.dead) == (len(numbers) == 1 and len(shown) < len(found))


@seeded(150)
def test_each_proof_in_a_position_holds_and_names_what_it_uses(game, rng):
    position, total, board, found = drawn(game, rng, 7)
    risks = chances(position, found)
    for cell in rng.sample(sorted(risks), 2):
        proof = ms.explain(board, cell)
        assert proof.verdict == {0: "safe", 1: "mine"}.get(risks[cell], "undecided")
        assert all(frozenset(layout.mine_cells) in found for layout in proof.layouts)
        if proof.verdict == "undecided":
            continue
        start = position | dict.fromkeys(proof.settled_mines, "*") | dict.fromkeys(proof.settled_safe, "s")

        def proves(clues, placements, start=start, cell=cell, proof=proof):
            layouts = game.layouts(start, total if proof.uses_total else None, clues, placements)
            return all((cell in mines) == (proof.verdict == "mine") for mines in layouts)

        assert proves(proof.clues, proof.placements) and proof.minimal
        assert not any(proves(set(proof.clues) - {clue}, proof.placements) for clue in proof.clues)
        assert not any(proves(proof.clues, set(proof.placements) - {name}) for name in proof.placements)
        assert all(f"the {name} rule" in proof.text for name in proof.placements)
        check_steps(game, start, total, proof.steps)
    if 0 in risks.values():
        assert risks[ms.explain(board).cell] == 0
    solved = ms.solve_steps(board)
    after = check_steps(game, position, total, solved.steps)
    assert hidden(after) == [cell for cell in risks if 0 < risks[cell] < 1]


def check_steps(game, position, total, steps):
    for step in steps:
        layouts = game.layouts(position, total if step.uses_total else None, step.clues, step.placements)
        assert all(set(step.mines) <= mines and not mines.intersection(step.safe) for mines in layouts), (
            step.text
        )
        position = position | dict.fromkeys(step.mines, "*") | dict.fromkeys(step.safe, "s")
    return position


@seeded(150)
def test_a_layout_is_checked_and_walked(game, rng):
    truth = any_truth(game, rng)
    start = rng.choice(sorted(truth))
    layout, (opened, guesses) = layout_of(game, truth, start), game.walk(truth, start)
    assert truth_of(game, layout) == truth
    assert position_of(game, layout.position()) == game.opened(dict.fromkeys(game.cells, "?"), start, truth)
    assert (ms.check(layout).opened, ms.walk(layout).guesses) == (opened, guesses)
    assert (ms.check(layout).verdict, ms.solve_steps(layout).end) == (
        ("forced-guess", "stuck") if guesses else ("no-guess", "cleared")
    )
    for format in ("text", "json"):
        assert ms.parse(ms.dumps(layout, format), variant=variant_of(game)) == layout
    unopened = dict.fromkeys(game.cells, "?")
    reach = [set(game.cells).difference(hidden(game.opened(unopened, cell, truth))) for cell in truth]
    covers = (
        k for k in range(1, 13) for clicks in combinations(reach, k) if set().union(*clicks) == set(truth)
    )
    assert three_bv(layout)[0] == next(covers)


def deal_like(game, rng):
    truth = any_truth(game, rng)
    total, start = len(game.cells) - len(truth), rng.choice(sorted(truth))
    return ms.Deal(game.rows, game.cols, total, "safe", start, variant=variant_of(game))


def no_guess_layouts(game, deal):
    """The mines of each no-guess layout. Clues must not lie."""
    for mines in filter(game.allows, subsets([c for c in game.cells if c != deal.start], deal.mines)):
        truth = {cell: game.clues(cell, mines).pop() for cell in game.cells if cell not in mines}
        if not game.walk(truth, deal.start)[1]:
            yield mines


@seeded(80)
def test_what_is_generated_is_as_asked(game, rng):
    deal = deal_like(game, rng)
    for kind in ("no-guess", "forced-guess"):
        with suppress(ms.BudgetError):
            layout = ms.Recipe(deal, kind, method=rng.choice(["uniform", "repair"])).make(1, budget=0.5)
            assert layout.mines == deal.mines and layout.start == deal.start
            assert bool(game.walk(truth_of(game, layout), deal.start)[1]) == (kind == "forced-guess")
    puzzle = ms.Recipe(deal, "pencil").make(1)
    position = position_of(game, puzzle)
    assert len(game.layouts(position, deal.mines)) == 1
    for clue in set(position).difference(hidden(position)):
        assert len(game.layouts(position | {clue: "?"}, deal.mines)) > 1


@seeded(60)
def test_a_mend_works_and_is_refused_only_if_none_does(game, rng):
    deal = deal_like(game, rng)
    layout, is_small = deal.layout(1), game.rule != "liar" and min(deal.mines, deal.safe_cells - 1) <= 2
    try:
        mended = ms.mend(layout, budget=3)
    except ms.ImpossibleError:
        assert not is_small or not any(no_guess_layouts(game, deal))
    except ms.BudgetError:
        assert not is_small
    else:
        assert not game.walk(truth_of(game, mended.layout), deal.start)[1]
        if is_small and mended.least:
            assert len(mended.moved) == min(
                len(one - set(layout.mine_cells)) for one in no_guess_layouts(game, deal)
            )
    blank = board_of(game, dict.fromkeys(game.cells, "?"), deal.mines)
    puzzle = ms.mend(blank, solution=layout).puzzle
    assert game.layouts(position_of(game, puzzle), deal.mines) == [frozenset(layout.mine_cells)]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@seeded(150)
def test_a_game_is_refereed_and_saved(game, rng):
    deal, rules = deal_like(game, rng), rng.choice(["classic", "harsh", "lenient"])
    if rules != "classic" and deal.has_openings:
        try:
            deal = ms.Deal(game.rows, game.cols, deal.mines, start=deal.start, variant=deal.variant)
            deal.layout(0)
        except ms.MinesweeperError:
            return
    played = play.Game(deal, rules, seed=rng.randrange(99), bias=rng.choice([0, rules != "classic"]))
    played.open(deal.start)
    while not played.over:
        before = position_of(game, played.board)
        risks = chances(before, game.layouts(before, deal.mines))
        advised = play.make_agent("safest").act(played.observe())[0]
        assert risks[advised] == min(risks.values())
        played.open(cell := advised if rng.random() < 0.8 else rng.choice(sorted(risks)))
        if rules != "classic" and (rules == "harsh" or risks[cell] == risks[advised]):
            assert (played.state == "lost") == (risks[cell] > risks[advised])
        assert all(clue in ("?", position_of(game, played.board)[one]) for one, clue in before.items())
    end, truth = position_of(game, played.board), truth_of(game, played.layout)
    assert all(truth[cell] == clue for cell, clue in end.items() if clue != "?")
    assert (played.state == "won") == (len(hidden(end)) == deal.mines) == (played.progress == 1)
    assert played.state == "won" or played.loss.mine == risks[cell]
    play.save_game(played, "game.json", overwrite=True)
    again = play.load_game("game.json", variant=deal.variant)
    assert (again.board, again.layout, again.state) == (played.board, played.layout, played.state)


@seeded(50)
def test_a_simulation_gives_each_risk(game, rng):
    layouts, moves = list(deal_like(game, rng).layouts(1, 0, 3)), []
    [score] = play.simulate(layouts, rng.choice(["random", "safest", "best"]), seed=1, on_move=moves.append)
    wins = 0
    for number, layout in enumerate(layouts, 1):
        truth = truth_of(game, layout)
        position = game.opened(dict.fromkeys(game.cells, "?"), layout.start, truth)
        for move in [move for move in moves if move["game"] == number][1:]:
            risks, cell = (
                chances(position, game.layouts(position, layout.mines)),
                tuple(k - 1 for k in move["cell"]),
            )
            assert (move["mine"], move["least"]) == (float(risks[cell]), float(min(risks.values())))
            position = game.opened(position, cell, truth) if cell in truth else position
        wins += len(hidden(position)) == layout.mines
    assert (score.games, score.wins, score.forfeits) == (3, wins, 0)
