"""Constraints as a networkx graph, and back. A graph has no geometry, so it can hold any tiling."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from ...model.board import Board
from ...model.boundary import as_whole
from ...model.budget import DEFAULT_SECONDS, Budget
from ...model.cells import to_cells
from ...model.constraints import FIRST_HELPER, UNDECIDED, Problem, Relation, Sum, domain_of, source_of, values
from ...model.errors import BoardError
from ...model.level import AnyBoard, as_position
from .engine import solve_board
from .export import undecided_problem

if TYPE_CHECKING:
    import networkx as nx


def constraint_graph(board: AnyBoard, *, budget: float = DEFAULT_SECONDS) -> nx.Graph:
    """A graph that joins each clue to the undecided cells that it touches. `analyze_graph` reads it.

    Nodes are of ``kind`` ``clue`` or ``cell``, and named ``(row, col)``. A clue has its ``number``, and the
    ``fewest`` and ``most`` mines that its cells may hold. If it rules out a count between them, it lists
    those ``allowed``. Used-up clues are left out. Undecided cells that no clue touches are listed in
    ``graph["free"]``, beside ``graph["mines_left"]``.

    A piece of a placement is a clue too, named as ``("quad", 3)``. A rule that is no count, such as a rank
    or a wall, is an entry of ``graph["relations"]``, which ties the counts of some clues. Those that it adds
    for that purpose are named as ``("count", 3)``. Raises InconsistentError or BudgetError.
    """
    import networkx as nx

    board, limit = as_position(board), Budget(budget)
    problem = undecided_problem(solve_board(board, limit), limit)
    graph = nx.Graph(free=to_cells(problem.free, board.cols), mines_left=problem.mines_left)
    nodes = {one: _node_for(one, number, board) for number, one in enumerate(sorted(problem.sums))}
    for one, node in limit.pace(nodes.items()):
        count, about = problem.sums[one], dict[str, Any](kind="clue")
        if 0 <= one < FIRST_HELPER:
            about["number"] = board.clue_at(one)
        held, cells = values(count.domain >> count.base), to_cells(count.cells, board.cols)
        about |= {"fewest": held[0], "most": held[-1]}
        graph.add_node(node, **about, **({"allowed": held} if len(held) <= held[-1] - held[0] else {}))
        graph.add_nodes_from(cells, kind="cell")
        graph.add_edges_from((node, cell) for cell in cells)
    for _, sums, test in problem.relations:
        # With each count come the mines that it has already, since a test is of the whole count.
        counts = [(nodes[one], problem.sums[one].base) for one in sums]
        graph.graph.setdefault("relations", []).append((counts, test))
        if board.variant.rule.changes and max(sums) < FIRST_HELPER:
            nx.add_star(graph, to_cells(sums, board.cols))
    return graph


def _node_for(constraint: int, number: int, board: Board) -> Hashable:
    if constraint >= FIRST_HELPER:
        return "count", number
    if constraint < 0:
        return board.variant.placements_in([source_of(constraint)])[0].name, number
    return divmod(constraint, board.cols)


def problem_of_graph(graph: nx.Graph, mines: int | None) -> tuple[Problem, list[Hashable]]:
    """A graph's constraints, not yet propagated, and its cells in the order of their indices."""
    clues = {node: k for k, (node, kind) in enumerate(graph.nodes(data="kind")) if kind == "clue"}
    cells = [node for node in graph if node not in clues]
    if odd := [node for node in cells if graph.nodes[node].keys() & {"fewest", "most"}]:
        raise BoardError(f'the node {odd[0]!r:.40} has fewest or most, so give it kind="clue"')
    cells += [node for node in dict.fromkeys(_listed(graph.graph.get("free", ()))) if node not in graph]
    index = {node: k for k, node in enumerate(cells)}
    relations = graph.graph.get("relations", [])
    if isinstance(relations, str):
        raise BoardError("this graph lacks its relations, which GraphML cannot hold; use constraint_graph")
    known = {node: base for counts, _ in relations for node, base in counts}
    sums = {}
    for node, number in clues.items():
        joined = {*graph.predecessors(node), *graph[node]} if graph.is_directed() else set(graph[node])
        if node not in known and (other := next((one for one in joined if one in clues), None)) is not None:
            raise BoardError(
                f"the clues {node!r:.40} and {other!r:.40} are joined; join a clue only to cells"
            )
        around, base = tuple(sorted(index[one] for one in joined if one in index)), known.get(node, 0)
        sums[number] = Sum(around, base, _domain(node, graph.nodes[node], len(around)) << base)
    ties = [Relation(0, tuple([clues[node] for node, _ in counts]), test) for counts, test in relations]
    total = graph.graph.get("mines_left") if mines is None else mines
    if total is not None and _whole(total, "the number of mines") < 0:
        raise BoardError(f"the number of mines must be 0 or more, not {total}")
    return Problem(bytes([UNDECIDED]) * len(cells), sums, ties, total and int(total)), cells


def _domain(node: Hashable, about: dict[str, Any], cells: int) -> int:
    fewest, most = (_whole(about.get(end), f"{end!r} of the clue {node!r:.40}") for end in ("fewest", "most"))
    counts = set(range(max(0, fewest), min(cells, most) + 1))
    if "allowed" in about:
        counts &= {
            _whole(count, f"'allowed' of the clue {node!r:.40}") for count in _listed(about["allowed"])
        }
    return domain_of(counts)


def _listed(items: Iterable[Any]) -> Iterable[Any]:
    """A list, which GraphML holds as text with spaces."""
    return items.split() if isinstance(items, str) else items


def _whole(value: Any, name: str) -> int:
    return int(value) if isinstance(value, str) and value.isdecimal() else as_whole(value, name)
