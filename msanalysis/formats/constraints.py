"""DIMACS and GraphML, which hold a position's constraints. They are written, and never read."""

import io
import re
from typing import Any, NoReturn

from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.cells import label
from ..model.errors import BoardError
from ..model.level import as_position
from .options import NotABoardError, ReadOptions, Written

MOST_HIDDEN = 20_000


def sniff_dimacs(head: bytes) -> bool:
    return re.search(rb"^p cnf \d+ \d+", head, re.MULTILINE) is not None


def sniff_graphml(head: bytes) -> bool:
    return re.search(rb"^<graphml ", head, re.MULTILINE) is not None


def refuse(data: bytes, options: ReadOptions) -> NoReturn:
    raise NotABoardError("DIMACS and GraphML hold constraints, not a board; give the original board")


def write_dimacs(board: Board | Layout) -> Written:
    from ..solver import cnf_of

    board = as_position(board)
    if board.hidden.sum() > MOST_HIDDEN:
        raise BoardError(f"dimacs is for positions of up to {MOST_HIDDEN:,} hidden cells")
    cnf = cnf_of(board, Budget())
    lines = [
        "c t pmc",  # without this, counters ignore "c p show" and count the helper variables too
        f"c Minesweeper, {board.cols}x{board.rows}, {board.variant} clues, "
        f"{'any number of' if board.mines is None else board.mines} mines",
        "c Each line 'c cell VARIABLE ROW COLUMN' names a variable that is true for a mine.",
        f"p cnf {cnf.variables} {len(cnf.clauses)}",
        " ".join(map(str, ["c p show", *cnf.cells.values(), 0])),
        *(f"c cell {variable} {row + 1} {col + 1}" for (row, col), variable in cnf.cells.items()),
        *(" ".join(map(str, [*clause, 0])) for clause in cnf.clauses),
    ]
    return Written(("\n".join(lines) + "\n").encode(), [])


def write_graphml(board: Board | Layout) -> Written:
    import networkx as nx

    from ..solver import constraint_graph

    graph, stream = nx.relabel_nodes(constraint_graph(board), _name_of), io.BytesIO()
    graph.graph["free"] = " ".join(map(label, graph.graph["free"]))
    if graph.graph["mines_left"] is None:
        del graph.graph["mines_left"]
    for node, allowed in nx.get_node_attributes(graph, "allowed").items():
        graph.nodes[node]["allowed"] = " ".join(map(str, allowed))
    if has_relations := "relations" in graph.graph:
        graph.graph["relations"] = "left out"
    nx.write_graphml_xml(graph, stream)
    return Written(stream.getvalue(), ["the rules that are no counts; dimacs can"] if has_relations else [])


def _name_of(node: Any) -> str:
    return "{}-{}".format(*node) if isinstance(node[0], str) else label(node)
