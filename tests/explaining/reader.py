"""A careful reader of arguments. It checks each line from the clues that the line names, by brute force."""

import re
from itertools import product

import brute

import msanalysis as ms

CELL = r"\((\d+),(\d+)\)"


def cells_in(text):
    return [(int(row) - 1, int(col) - 1) for row, col in re.findall(CELL, text)]


def fillings(board, known, clues):
    """Every way to settle the cells around these clues that meets them."""
    ways = [dict(known)]
    for clue in clues:
        near = brute.around(board.rows, board.cols, clue)
        free = sorted(near - set(ways[0])) if ways else []
        ways = [
            way | dict(zip(free, bits, strict=True))
            for way in ways
            for bits in product((0, 1), repeat=len(free))
        ]
        ways = [way for way in ways if sum(way[cell] for cell in near) == board.to_array()[clue]]
    return ways


def follow(proof):
    """Fails unless the text proves what it says."""
    board = proof.board
    known = dict.fromkeys(set(brute.grid(board.rows, board.cols)) - set(brute.hidden(board)), 0)
    known |= dict.fromkeys(brute.marked(board, ms.MINE) + proof.settled_mines, 1)
    known |= dict.fromkeys(proof.settled_safe, 0)
    for step in proof.steps:
        follow_step(board, known, step)
        known |= dict.fromkeys(step.safe, 0) | dict.fromkeys(step.mines, 1)
    assert known[proof.cell] == (proof.verdict == "mine")


def follow_step(board, known, step):
    claims = dict.fromkeys(step.safe, 0) | dict.fromkeys(step.mines, 1)
    unsettled = set(brute.grid(board.rows, board.cols)) - set(known)
    left = (board.mines or 0) - sum(known.values())
    if step.kind == "mine counter":
        assert left == (len(unsettled) if step.mines else 0)
    elif step.kind == "one clue":
        for clue in step.clues:
            (way,) = fillings(board, known, [clue])
            known = way
        assert claims.items() <= known.items()
    elif step.grade == 2:
        assert all(claims.items() <= way.items() for way in fillings(board, known, step.clues))
    else:
        first, *lines = step.text.splitlines()
        assert not step.uses_total or (first.startswith(f"{left} mine") and step.mines_left == left)
        if "Suppose" not in first:
            held, grouped = add_up(board, known, known, lines[:-1], lines[-1], is_floor=bool(step.safe))
            for group, line in zip(step.groups, lines[:-1], strict=True):
                ways = fillings(board, known, cells_in(line.partition(" holds ")[2]))
                assert all(
                    group.least <= sum(way[cell] for cell in group.cells) <= group.most for way in ways
                )
                assert group.most <= len(group.cells) or not group.least
            assert set(claims) == unsettled - grouped and held + len(step.mines) == left
            return
        (cell,) = cells_in(first)
        assert ("is safe" in first) == claims[cell]
        if "the argument holds" in lines[-1]:
            said = lines.pop()
            assert ("touches" in said) == ("for it too" in said) == (len(claims) == 2)
        near = [brute.around(board.rows, board.cols, clue) for clue in step.clues]
        assert all((twin in cells) == (cell in cells) for twin in claims for cells in near)
        refute(board, known, known | {cell: 1 - claims[cell]}, lines)


def refute(board, before, known, lines):
    line, *rest = lines
    if found := re.fullmatch(r"(.*) then shows? that (.*)\.", line):
        assert ("then shows" in line) == (len(cells_in(found[1])) == 1)
        mines, safe = re.fullmatch(r"(.*(?:is a mine|are mines))?(.*)", found[2]).groups("")
        claims = dict.fromkeys(cells_in(mines), 1) | dict.fromkeys(cells_in(safe), 0)
        assert all(claims.items() <= way.items() for way in fillings(board, known, cells_in(found[1])))
        refute(board, before, known | claims, rest)
    elif line.startswith("But then"):
        assert not fillings(board, known, cells_in(" ".join(re.findall(r"the \d at \S+", line)))) and not rest
        if "too many" in line or "enough" in line:
            near = brute.around(board.rows, board.cols, clue := cells_in(line)[0])
            assert (sum(known.get(cell, 0) for cell in near) > board.to_array()[clue]) == ("too many" in line)
        if found := re.search(r"needs (?:at least )?(\d) mines? in (.*), where .* (?:only (\d)|none)", line):
            heavy, light = cells_in(" ".join(re.findall(r"the \d at \S+", line)))
            shared = cells_in(found[2])
            least = min(sum(way[cell] for cell in shared) for way in fillings(board, known, [heavy]))
            most = max(sum(way[cell] for cell in shared) for way in fillings(board, known, [light]))
            assert least == int(found[1]) > int(found[3] or 0) >= most
    elif line.startswith("If"):
        (cell,) = cells_in(line)
        middle = lines.index(line.replace("a mine", "safe"))
        assert lines[-1].startswith("Both ways fail")
        for value, way in ((1, lines[1:middle]), (0, lines[middle + 1 : -1])):
            refute(board, before, known | {cell: value}, [one.removeprefix("   ") for one in way])
    else:
        left, is_floor = board.mines - sum(before.values()), "with only" in lines[-1]
        held, grouped = add_up(board, before, known, lines[:-1], lines[-1], is_floor)
        might_be_mines = {cell for cell in brute.hidden(board) if cell not in before and known.get(cell, 1)}
        assert held > left if is_floor else held < left and might_be_mines <= grouped
        assert f" {left} mine" in lines[-1]


def add_up(board, before, known, lines, total, is_floor):
    terms, grouped = [], set()
    for line in lines:
        group, holds, why = re.fullmatch(r"(.*) holds? ((?:at \w+ )?\d+), (.*)", line).groups()
        cells, term = set(cells_in(group)), int(holds.split()[-1])
        assert (" holds " in line) == (group.startswith("Group") or len(cells) == 1)
        if " more" in group:
            cells = {
                cell for cell in brute.hidden(board) if cell not in before and known.get(cell, 1)
            } - grouped
        assert not cells & grouped and not cells & set(before)
        if why == "one to a cell.":
            counts = {0, len(cells)}
        else:
            counts = {sum(way[cell] for cell in cells) for way in fillings(board, known, cells_in(why))}
        assert all(n >= term if is_floor else n <= term for n in counts)
        assert holds.startswith("at least" if is_floor else "at most") or counts <= {term}
        terms.append(term)
        grouped |= cells
    assert ("=" in total) == (len(terms) > 1)
    assert re.match(
        rf"That makes (at \w+ )?({re.escape(' + '.join(map(str, terms)))} = )?{sum(terms)}\b", total
    )
    return sum(terms), grouped
