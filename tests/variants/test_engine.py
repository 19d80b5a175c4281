"""What small random boards seldom reach: large sums, graphs, fair deals, and placements too wide to count."""

import gc
import io
from collections import Counter
from fractions import Fraction
from functools import partial
from math import comb
from random import Random

import brute
import networkx as nx
import pytest
from drawing import position_of
from reference import PLACEMENTS, Game, chances, subsets

import msanalysis as ms
from msanalysis.batch.checkpoint import settings_of
from msanalysis.model.budget import Budget
from msanalysis.model.constraints import UNDECIDED, Problem, Sum, domain_of
from msanalysis.solver import placing, problem_of_graph
from msanalysis.solver.exact import engine
from msanalysis.solver.exact.logic.sat import SatSolver


def any_graph(rng, cells, most):
    graph = nx.Graph()
    graph.add_nodes_from(cells)
    for name in range(rng.randint(0, 4)):
        around = rng.sample(cells, rng.randint(0, most))
        fewest = rng.randint(0, len(around))
        graph.add_node(name, kind="clue", fewest=fewest, most=fewest + rng.choice([0, 0, 1, 3, 99]))
        if rng.random() < 0.3:
            graph.nodes[name]["allowed"] = rng.sample(range(len(around) + 2), len(around) // 2 + 1)
        graph.add_edges_from((name, cell) for cell in around)
    return graph


@pytest.mark.parametrize("seed", range(40))
def test_any_graph_by_counting_and_by_logic(seed):
    rng, cells = Random(seed), list("abcdefghijk")
    graph, total = any_graph(rng, cells, len(cells)), rng.choice([None, 3, 6])

    def meets(mines, clue):
        count, about = len(mines.intersection(graph[clue])), graph.nodes[clue]
        return about["fewest"] <= count <= about["most"] and count in about.get("allowed", [count])

    found = [
        mines
        for mines in subsets(cells, total)
        if all(meets(mines, clue) for clue in set(graph) - set(cells))
    ]
    result = ms.analyze_graph(graph, total)
    assert result.exact and result.layouts == len(found) and (result.status == "inconsistent") == (not found)
    if found:
        risks = chances(dict.fromkeys(cells, "?"), found)
        assert {cell: result.fraction(cell) for cell in cells} == risks
        assert (result.safe, result.certain_mines) == tuple(
            [c for c in cells if risks[c] == k] for k in (0, 1)
        )
        problem = problem_of_graph(graph, total)[0].assuming({}, Budget())
        state = engine._prove(engine._Counter(problem), Budget(), "").state
        assert state.tolist() == [2 if 0 < risk < 1 else risk for risk in risks.values()]


def test_a_clue_over_many_cells():
    graph = nx.Graph([*(("all", k) for k in range(300)), *(("some", k) for k in range(260, 340))])
    graph.add_node("all", kind="clue", fewest=150, most=150)
    graph.add_node("some", kind="clue", fewest=40, most=40)
    ways = [comb(260, 150 - k) * comb(40, k) * comb(40, 40 - k) for k in range(41)]
    result = ms.analyze_graph(graph)
    assert (result.status, result.layouts) == ("forced-guess", sum(ways))
    assert result.fraction(270) == Fraction(sum(k * n for k, n in enumerate(ways)), 40 * sum(ways))


@pytest.mark.parametrize("seed", range(6))
def test_radius_2_with_sums_of_many_cells(seed):
    layout = ms.Deal(7, 7, 22, "safe", variant="radius-2").layout(seed)
    shown = Random(seed).sample(sorted(set(Game(7, 7).cells) - set(layout.mine_cells)), 5)
    result = ms.analyze(board := layout.position(shown))
    assert result.layouts and set(result.certain_mines) <= set(layout.mine_cells)
    for cell in shown:
        around = Game(7, 7, "radius-2").around(cell).values()
        assert sum(map(result.fraction, around)) == board.clue(cell)


def test_a_graph_keeps_a_gap_and_refuses_what_it_cannot_mean():
    board = ms.parse("variant: liar\n???\n?2?\n")
    graph = ms.constraint_graph(board)
    assert graph.nodes[1, 1] == {"kind": "clue", "number": 2, "fewest": 1, "most": 3, "allowed": [1, 3]}
    assert ms.analyze_graph(nx.read_graphml(io.StringIO(ms.dumps(board, "graphml")))).layouts == 5 + 10
    assert "allowed" not in ms.constraint_graph(ms.parse("????\n?22?\n")).nodes[1, 1]
    with pytest.raises(ms.BoardError, match="0 or more"):
        ms.analyze_graph(graph, mines=-1)
    ranked = ms.Deal(5, 5, 6, clues="ranked").layout(3).position()
    assert ms.analyze_graph(ms.constraint_graph(ranked)).layouts == ms.analyze(ranked).layouts
    wall = nx.read_graphml(io.StringIO(ms.dumps(ms.parse("variant: wall\n???\n?2?\n"), "graphml")))
    with pytest.raises(ms.BoardError, match="lacks its relations"):
        ms.analyze_graph(wall)
    graph.add_node("other", fewest=0)
    with pytest.raises(ms.BoardError, match="give it kind"):
        ms.analyze_graph(graph)
    graph.add_node("other", kind="clue")
    with pytest.raises(ms.BoardError, match="'most' of the clue 'other'"):
        ms.analyze_graph(graph)
    graph.add_edge("other", (1, 1))
    with pytest.raises(ms.BoardError, match="are joined"):
        ms.analyze_graph(graph)


def test_balanced_boards_have_their_published_count():
    """Matrices of 0 and 1 with two ones in each row and column: OEIS A001499."""
    board = ms.parse("variant: balance\nmines: 12\n" + "??????\n" * 6)
    assert ms.analyze(board).layouts == 67_950


@pytest.mark.parametrize("is_counted", [True, False])
@pytest.mark.parametrize("placement", PLACEMENTS)
def test_a_deal_under_a_placement_is_fair(placement, is_counted, monkeypatch):
    monkeypatch.setattr(placing, "_WIDEST_COUNTED", 9 if is_counted else 0)
    placing.placer_for.cache_clear()
    game, mines = Game(3, 3, placements=(placement,)), 4 if placement == "dual" else 3
    deal = ms.Deal(3, 3, mines, "safe", (0, 1), variant=placement)
    wanted = [one for one in subsets(game.cells, mines) if game.allows(one) and (0, 1) not in one]
    draws = (40 if is_counted else 1) * len(wanted)
    seen = Counter(frozenset(layout.mine_cells) for layout in deal.layouts(1, 0, draws))
    assert deal.is_uniform == is_counted and set(seen) <= set(wanted) and len(seen) > 1
    assert not is_counted or all(18 < seen[one] < 66 for one in wanted)
    assert deal.layout(1, 2) == list(deal.layouts(1, 0, 3))[2]
    placing.placer_for.cache_clear()


def test_a_deal_that_cannot_be_is_refused_by_name():
    with pytest.raises(ms.MinesweeperError, match="quad leaves no room for an opening"):
        ms.Deal(6, 6, 12, "opening", variant="quad")
    with pytest.raises(ms.MinesweeperError, match="no dual layout of 4x4 with 3 mines"):
        ms.Deal(4, 4, 3, variant="dual").layout(1)
    with pytest.raises(ms.ImpossibleError, match="under liar, no first clue"):
        ms.Recipe(ms.Deal(9, 9, 10, variant="liar")).make(1)
    firsts = {
        words: ms.Deal(6, 6, 12, variant=words).first for words in ("wall", "negation", "knight negation")
    }
    assert firsts == {"wall": "opening", "negation": "safe", "knight negation": "opening"}


def test_logic_begins_in_a_corner_where_it_cannot_inland():
    layout = ms.Recipe(ms.Deal(6, 6, 5, variant="negation")).make(1)
    assert layout.start == (0, 0) and ms.check(layout).verdict == "no-guess"


def test_where_a_placement_defeats_counting_the_safe_cells_are_still_proved():
    rows = [middle.center(30, "?") for middle in [*[""] * 7, "s1221s", "ssssss", *[""] * 7]]
    gc.collect()  # late in a run of the tests, a full collection could take much of this budget
    result = ms.analyze(ms.parse("\n".join(["variant: connected", "mines: 150", *rows])), budget=0.3)
    assert not result.exact and result.layouts is None
    assert {(6, 12), (6, 13), (6, 16), (6, 17)} <= set(result.safe)


def test_a_proof_speaks_the_rules_language():
    liar = ms.explain(ms.parse("variant: liar\n?6?\n???\n"), (0, 0))
    assert "(one clue) The 6 at (1,2) lies, so it has 5 mines. It has no mine yet" in liar.text
    assert not liar.placements
    quad = ms.explain(ms.parse("variant: quad\nss?\ns??\n"), (1, 1))
    assert quad.text.startswith("2,2 is a mine, by the quad rule.") and quad.placements == ["quad"]
    assert ("quad", 0) in ms.constraint_graph(ms.parse("variant: quad\ns?\n??\n"))
    assert (
        "(placement) By the quad rule, each 2x2 block has a mine" in quad.text
        and "the block from (1,1)" in quad.text
    )


def test_an_endgame_with_more_clues_than_the_kernel_can_hold():
    """The middle cell's clue spells out the whole layout, so opening it wins whenever it is safe."""
    spelt = ms.Variant(shows=lambda around: sum(2**k for k, is_mine in enumerate(around.values()) if is_mine))
    assert ms.best_move(ms.parse("mines: 3\n???\n???\n???\n", variant=spelt)).win[1, 1] == Fraction(2, 3)


def test_an_open_liar_has_nothing_more_to_tell():
    [pocket] = ms.analyze(ms.parse("variant: liar\nmines: 3\n??22\n???2\n")).pockets
    assert (pocket.pattern, pocket.win) == ("chain", Fraction(1, 2))


def test_long_clues_on_odd_cells_alone():
    variant = ms.Variant("multiple", offsets=[(1, 1), (1, -1), (-1, 1), (-1, -1), (0, 2)])
    board = ms.Deal(6, 6, 30, "safe", variant=variant).layout(1).uncovered()
    assert board.long_clues and ms.parse(ms.dumps(board), variant=variant, kind="position") == board


def test_a_checkpoint_tells_rules_apart_by_what_they_show():
    def settings(shows):
        return settings_of(ms.Deal(4, 4, 2, variant=ms.Variant(shows=shows)))

    def capped(most, around):
        return min(most, sum(around.values()))

    assert settings(partial(capped, 1)) == settings(lambda around: any(around.values()))
    assert settings_of(ms.Deal(4, 4, 2, variant=ms.Variant("wrap", shows=lambda around: around[0, 1])))
    assert settings(partial(capped, 1)) != settings(partial(capped, 2))
    assert settings(partial(capped, 8)) != settings(lambda around: sum(around.values()) + 8 - len(around))


def test_dealing_keeps_to_its_budget_and_names_an_impossible_total():
    with pytest.raises(ms.BudgetError, match="before a connected layout was dealt"):
        ms.Deal(20, 20, 100, variant="connected").layout(1, budget=0)
    with pytest.raises(ms.MinesweeperError, match="no balance layout of 12x12 with 50 mines"):
        ms.Deal(12, 12, 50, variant="balance").caveat()
    with pytest.raises(ms.MinesweeperError, match="no dual layout of 6x6 with 11 mines"):
        ms.Recipe(ms.Deal(6, 6, 11, variant="dual")).make(1)
    assert Game(12, 12, placements=("snake",)).allows(
        frozenset(ms.Deal(12, 12, 50, variant="snake").layout(1).mine_cells)
    )


def test_a_proof_by_balance_says_what_each_line_has():
    text = ms.explain(ms.parse("variant: balance\nmines: 3\n*??\n???\n???\n"), (0, 1)).text
    assert "With 3 mines in all, each row has 1, and each column 1." in text
    assert "That leaves no choice in the line from (1,1) to (1,3)" in " ".join(text.split())


@pytest.mark.parametrize(
    ("rule", "grid"),
    [
        ("liar", "?s??*s*/1?*?s*s/s3?*?1s/??s00?*"),
        ("negation", "?*s?s/ss??*/s?*??/*1?1?/**2?s"),
        ("partition", "*22???0/s?s*s2s/2?3s*??/**??*?s"),
    ],
)
def test_pockets_where_covariances_and_samples_miss_a_dependence(rule, grid):
    board = ms.parse(grid.replace("/", "\n"), variant=rule)
    game = Game(board.rows, board.cols, rule=rule)
    position = position_of(game, board)
    pockets = [(pocket.cells, pocket.arrangements) for pocket in ms.analyze(board).pockets]
    assert pockets == game.pockets(position, game.layouts(position, None))


@pytest.mark.parametrize("counts", [[0], [4], [3, 4, 5], [9, 10], [10], [2, 7]])
def test_the_clauses_of_a_large_sum(counts):
    problem = Problem(bytes([UNDECIDED]) * 10, {0: Sum(tuple(range(10)), 0, domain_of(counts))}, [], None)
    solver = SatSolver(problem, Budget())
    for mines in subsets(range(10)):
        held = [v if cell in mines else -v for cell, v in solver.formula.mine.items()]
        assert solver.solve(held) == (len(mines) in counts)


@pytest.mark.parametrize(
    "game", [Game(3, 4, "hex"), Game(3, 4, "knight", True), Game(3, 4, placements=("triplet",))]
)
@pytest.mark.parametrize("seed", range(8))
def test_ranked_clues_on_other_variants(game, seed, monkeypatch):
    monkeypatch.setattr(brute, "around", lambda rows, cols, cell: set(game.around(cell).values()))
    layout = ms.Deal(3, 4, 5, "safe", variant=f"{game.words} ranked").layout(seed)
    board = layout.position(Random(seed).sample(sorted(set(game.cells) - set(layout.mine_cells)), 4))
    found, result = list(filter(game.allows, brute.layouts(board))), ms.analyze(board)
    assert result.layouts == len(found) and ms.parse(ms.dumps(board, "json")) == board
    for cell in result.safe + result.certain_mines:
        proof = ms.explain(board, cell)
        assert all((cell in mines) == (proof.verdict == "mine") for mines in found)
        assert ("By the triplet rule" in proof.text) == bool(proof.placements) and "at (0," not in proof.text
