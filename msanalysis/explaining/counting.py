"""Steps that count mines, told as groups of cells, what each must hold, and the sum."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import BudgetError, InconsistentError
from ..model.grid import to_cells
from ..model.words import counted, letter
from ..solver.counting.tally import tally
from ..solver.graph import components
from .steps import Group, Notes, Step

KIND = "counting mines"
_MOST_CLUES_COMPARED = 24


def count_mines(notes: Notes, cell: int, value: int, clues: list[int], budget: Budget) -> Step:
    """``notes`` holds only the clues of the proof."""
    left = notes.problem().mines_left or 0
    step = _directly(notes, cell, value, clues, left) or _by_supposing(
        notes, cell, value, clues, left, budget
    )
    return replace(step, mines_left=left)


def _directly(notes: Notes, cell: int, value: int, clues: list[int], left: int) -> Step | None:
    """Clues that share no cell account for every mine, or for every safe cell."""
    need, undecided = notes.need, set(notes.undecided())
    apart = _apart(notes, cell, need if value == SAFE else lambda clue: len(notes.cells(clue)) - need(clue))
    rest, held = sorted(undecided.difference(*map(notes.cells, apart))), sum(map(need, apart))
    if not apart or left - held != (0 if value == SAFE else len(rest)):
        return None
    groups = [_group(notes, sorted(notes.cells(clue)), need(clue), need(clue)) for clue in apart]
    said = [
        f"Group {letter(k)}, {notes.at(notes.sums[clue].cells)}, holds {counted(need(clue), 'mine')}, "
        f"by {notes.name(clue)}."
        for k, clue in enumerate(apart)
    ]
    total = _sum([need(clue) for clue in apart])
    if value == SAFE:
        said.append(f"That makes {total}, which is every mine left")
    else:
        said.append(
            f"That makes {total} of the {left} left, "
            f"which leaves {left - held} for {counted(len(rest), 'cell')}"
        )
    safe, mines = (rest, []) if value == SAFE else ([], rest)
    return replace(notes.step(KIND, clues, safe, mines, " ".join(said)), groups=groups)


def _apart(notes: Notes, cell: int, worth: Callable[[int], int]) -> list[int]:
    """The clues that are worth most among those that touch neither this cell nor each other's."""
    import networkx as nx

    usable = [clue for clue in notes.sums if notes.cells(clue) and cell not in notes.cells(clue)]
    overlaps = nx.Graph(
        {clue: [other for other in notes.partners(clue) if other in usable] for clue in usable}
    )
    chosen = []
    for part in nx.connected_components(overlaps):
        if len(part) <= _MOST_CLUES_COMPARED:
            apart = nx.complement(overlaps.subgraph(part))
            nx.set_node_attributes(apart, {clue: worth(clue) for clue in part}, "weight")
            chosen += nx.max_weight_clique(apart)[0]
    return sorted(chosen)


def _by_supposing(notes: Notes, cell: int, value: int, clues: list[int], left: int, budget: Budget) -> Step:
    said = [f"Suppose that {notes.at([cell])} is {'safe' if value == MINED else 'a mine'}."]
    groups: list[Group] = []
    ending = (
        f"The clues at {notes.at(clues)} then leave no way to place exactly the {counted(left, 'mine')} left"
    )
    with suppress(BudgetError, InconsistentError):
        found = _groups_if(notes, cell, 1 - value, budget)
        groups = [_group(notes, cells, min(counts), max(counts)) for cells, counts, _ in found]
        least, most = [group.least for group in groups], [group.most for group in groups]
        for k, (cells, counts, why) in enumerate(found):
            holds = " or ".join(map(str, counts)) if len(counts) < 6 else f"{counts[0]} to {counts[-1]}"
            if len(counts) > 1 and not sum(least) <= left <= sum(most):
                holds = f"at least {counts[0]}" if sum(least) > left else f"at most {counts[-1]}"
            said.append(f"Group {letter(k)}, {notes.at(cells)}, {'then ' * (not k)}holds {holds}{why}.")
        if sum(least) > left:
            ending = f"That makes at least {_sum(least)}, with only {counted(left, 'mine')} left"
        elif sum(most) < left:
            ending = f"That makes at most {_sum(most)}, with {counted(left, 'mine')} left"
        else:
            ending = f"No choice of those adds up to the {counted(left, 'mine')} left"
    step = notes.step(
        KIND, clues, [cell][: value == SAFE], [cell][: value == MINED], " ".join([*said, ending])
    )
    return replace(step, groups=groups, supposed=divmod(cell, notes.board.cols))


def _groups_if(notes: Notes, cell: int, value: int, budget: Budget) -> list[tuple[list[int], list[int], str]]:
    """Each group's cells, the numbers of mines that it may hold, and why. All other cells are then safe."""
    denied = replace(notes.problem(), total=None).assuming({cell: value}, budget)
    found = []
    if forced := [other for other in notes.undecided() if denied.state[other] == MINED]:
        found.append((forced, [len(forced)], ", as single clues force" * (forced != [cell])))
    free = {other for other in notes.undecided() if denied.state[other] == UNDECIDED}
    for part in components(denied, budget):
        cells, counts = sorted(part.cells), tally(part.shape, budget.share(0.3)).counts
        clues = sorted({clue for other in cells for clue in notes.clues_at[other]})
        why = f", by the clues at {notes.at(clues)}" if clues[1:] else f", by {notes.name(clues[0])}"
        found.append((cells, [n for n in range(counts.low, counts.high + 1) if counts.at(n)], why))
        free -= set(cells)
    if free:
        found.append((sorted(free), list(range(len(free) + 1)), ""))
    return found


def _group(notes: Notes, cells: list[int], least: int, most: int) -> Group:
    return Group(to_cells(cells, notes.board.cols), least, most)


def _sum(terms: list[int]) -> str:
    return f"{' + '.join(map(str, terms))} = " * (len(terms) > 1) + str(sum(terms))
