"""Drills are held to brute force: what is safe, and that no easier step finds a safe cell."""

from itertools import combinations, islice, product

import brute
import pytest
from players import play, rawvf_of
from support import CASES, ROOT, msa, msa_here, one_based, records

import msanalysis as ms
from msanalysis.analysis.atlas import NAMED
from msanalysis.coaching.drills import way_on
from msanalysis.coaching.made_drills import PLACEMENT_STEPS, _is_only_way, made_drills
from msanalysis.explaining.steps import GRADE_OF
from msanalysis.model.budget import Budget

STEPS = [name for name in GRADE_OF if name not in PLACEMENT_STEPS]


class Reasoning:
    """What some clues prove, by trying every way to fill the cells beside them."""

    def __init__(self, board):
        self.board, self.mines, self.hidden = (
            board,
            set(brute.marked(board, ms.MINE)),
            set(brute.hidden(board)),
        )

    def cells(self, clue):
        return brute.around(self.board.rows, self.board.cols, clue) & self.hidden

    def need(self, clue):
        return self.board.clue(clue) - len(brute.around(self.board.rows, self.board.cols, clue) & self.mines)

    @property
    def clues(self):
        return [clue for clue in brute.marked(self.board, *range(9)) if self.cells(clue)]

    def ways(self, clues):
        found, seen = [frozenset()], set()
        for clue in clues:
            cells, need = self.cells(clue), self.need(clue)
            fresh = list(brute.subsets(list(cells - seen)))
            found = [way | more for way, more in product(found, fresh) if len((way | more) & cells) == need]
            seen |= cells
        return seen, found

    def proved(self, clues):
        cells, found = self.ways(clues)
        return cells.difference(*found), cells.intersection(*found)

    def safe_by_all(self):
        cells, found = self.ways(self.clues)
        left, free = self.board.mines - len(self.mines), self.hidden - cells
        found = [way for way in found if 0 <= left - len(way) <= len(free)]
        return cells.difference(*found) | (free if all(len(way) == left for way in found) else set())

    def easiest_grade(self):
        """The lowest grade whose steps, taken again and again, reach a safe cell."""
        for grade in (1, 2, 3):
            while True:
                groups = [self.clues] if grade == 3 else self._groups(grade)
                found = [self.proved(group) for group in groups]
                if any(safe for safe, _ in found) or len(self.mines) == self.board.mines:
                    return grade
                if not (mines := set().union(*(mines for _, mines in found))):
                    break
                self.mines, self.hidden = self.mines | mines, self.hidden - mines
        return 4

    def _groups(self, size):
        pairs = [pair for pair in combinations(self.clues, 2) if self.cells(pair[0]) & self.cells(pair[1])]
        return [(clue,) for clue in self.clues] + (pairs if size == 2 else [])

    def has_pattern(self, name):
        """Whether clues in a line need these numbers, and by themselves prove a cell safe."""
        needs = [int(number) for number in name.split()[-1].split("-")]
        for (row, col), (down, across) in product(self.clues, [(0, 1), (1, 0), (0, -1), (-1, 0)]):
            line = [(row + k * down, col + k * across) for k in range(len(needs))]
            if set(line) <= set(self.clues) and list(map(self.need, line)) == needs:
                is_reduced = list(map(self.board.clue, line)) != needs
                if is_reduced == name.startswith("reduced") and self.proved(line)[0]:
                    return True
        return False


def check(record):
    board = ms.Board.from_array(ms.parse("\n".join(record["grid"])).to_array(), record["mines"])
    assert {(row - 1, col - 1) for row, col in record["safe"]} == Reasoning(board).safe_by_all() != set()
    assert Reasoning(board).easiest_grade() == GRADE_OF[record["step"]]
    assert ms.explain(board).hardest_step == record["step"]
    return board


@pytest.mark.parametrize("name", STEPS)
def test_the_step_is_the_easiest_way_on(name):
    drills = records(msa_here("drill", "--step", name, "--count", 2, "--seed", 3, "--json"))
    assert [drill["step"] for drill in drills] == [name, name] and drills[0] != drills[1]
    for drill in drills:
        board = check(drill)
        assert len(drill["safe"]) <= 8
        if "1-" in name:
            assert Reasoning(board).has_pattern(name)
        if name in ("subset", "two clues", "1-2", "1-2-1", "reduced 1-2"):
            assert not Reasoning(board).has_pattern("1-1") and not Reasoning(board).has_pattern("reduced 1-1")


def test_a_run_may_have_its_own_parts_beside_it_and_no_other_step():
    def is_only_way(name, text):
        return _is_only_way(name, way_on(ms.parse(text), Budget()), Budget())

    assert is_only_way("1-2-1", "???????????\ns121sss121s")
    assert not is_only_way("1-2-1", "??????????\ns121sss12s")
    assert not is_only_way("1-2", "?????\ns121s")


@pytest.mark.parametrize("name", PLACEMENT_STEPS)
def test_a_placements_step_needs_its_rule(name):
    (drill,) = records(msa_here("drill", "--step", name, "--count", 1, "--seed", 1, "--json"))
    text = "\n".join(drill["grid"])
    assert drill["step"] == name and drill["variant"] == "triplet"
    assert Reasoning(ms.parse(text, mines=drill["mines"])).easiest_grade() > GRADE_OF[name]


@pytest.mark.parametrize("name", [*NAMED, "p7-3-471f4e001e", "forced-guess"])
def test_a_guess_is_right_if_no_other_wins_more_often(name):
    drill = next(made_drills(name, ms.Deal(9, 9, 16), 1, 30))
    result, board = drill.analysis, drill.analysis.board
    assert not result.safe and (
        name == "forced-guess" or name in [word for one in result.pockets for word in (one.pattern, one.key)]
    )
    cells = board.to_array().copy()
    for cell in result.certain_mines:
        cells[cell] = ms.MINE
    known = ms.Board.from_array(cells, board.mines)
    chances = brute.win_chances(known, frozenset(brute.layouts(known)))
    best = [cell for cell in sorted(chances) if chances[cell] == max(chances.values())]
    assert drill.best == best == [cell for cell in brute.hidden(board) if drill.mark(cell).is_right]
    assert drill.proof.cell in best and (name != "forced-guess" or 2 * len(best) < len(chances))


def test_a_mix_and_a_seed():
    steps = [drill.step for drill in islice(made_drills(None, ms.Deal(6, 6, 9, variant="hex"), 1, 30), 3)]
    assert sorted(steps) == ["one clue", "several clues", "subset"]
    with pytest.raises(ms.MinesweeperError, match="give games"):
        next(made_drills(None, ms.Deal(6, 6, 9, variant="ranked"), 1, 30))
    mix = records(msa_here("drill", "--count", 2, "--seed", 1, "--json"))
    assert {drill["step"] for drill in mix} == {"counting mines", "reduced 1-2-1"}
    runs = [
        msa_here("drill", "--step", "1-1", "-n", 2, "--json", "--seed", seed).stdout for seed in (1, 1, 2)
    ]
    assert runs[0] == runs[1] != runs[2]


def test_drills_are_taken_from_the_moves_that_were_missed(tmp_path):
    for seed in range(12):
        replay, _ = play(
            ms.Deal(8, 8, 13), seed, lambda step: 1, misses=[name for name in STEPS if GRADE_OF[name] > 1]
        )
        (tmp_path / f"{seed}.rawvf").write_text(replay)
    reviews = {str(path): ms.review(path, budget=0) for path in tmp_path.iterdir()}
    missed = {
        (source, move.number): move
        for source, one in reviews.items()
        for move in one.moves
        if move.kind == "needless-guess"
    }
    (tmp_path / "board.txt").write_text("1?\n??\n")
    done = msa_here("drill", tmp_path, "--count", 99, "--json", "--seed", 1)
    drills = records(done)[1:]
    assert done.returncode == 2 and "a board, not a game" in done.stderr
    assert f"only {len(drills)} mistakes" in done.stderr and 5 < len(drills) < len(missed)
    asked = [(drill["source"], missed[drill["source"], drill["move"]].best) for drill in drills]
    assert sorted(asked) == sorted({(source, move.best) for (source, _), move in missed.items()})
    for drill in drills:
        board, move = check(drill), missed[drill["source"], drill["move"]]
        assert str(board).replace("*", "?") == str(move.position) and drill["step"] == move.missed
    name = drills[0]["step"]
    chosen = records(msa_here("drill", tmp_path, "--step", name, "--count", 99, "--json", "--seed", 1))[1:]
    assert chosen == [drill for drill in drills if drill["step"] == name]


def test_a_worse_guess_is_drilled_only_when_it_is_asked_for():
    game = CASES / "hint-and-review.json"
    review = ms.review(game)
    drills = records(msa_here("drill", game, "--step", "worse-guess", "--json", "--seed", 1))
    worse = [move for move in review.moves if move.kind == "worse-guess"]
    assert [(drill["move"], drill["step"], drill["safe"]) for drill in drills] == [
        (move.number, "forced-guess", []) for move in worse
    ]
    assert one_based([worse[-1].best])[0] in drills[-1]["best"]
    assert all(drill["safe"] for drill in records(msa_here("drill", game, "--json", "--seed", 1)))


def test_a_guess_that_was_no_mistake_is_not_drilled(tmp_path):
    layout = ms.parse("*....*.\n.......", kind="layout")
    for cell in (1, 0), (1, 5):  # in a pair while 1,7 and 2,7 are safe
        (tmp_path / "game").write_text(rawvf_of(layout, [(0, "l", (0, 2)), (1, "l", cell)]))
        move = ms.review(tmp_path / "game").moves[1]
        assert (move.kind, move.had_safe_move) == ("best-guess", True)
        assert msa_here("drill", tmp_path / "game", "--json").returncode == 1
    game = ROOT / "puzzles/examples/lost.rawvf"
    assert msa_here("drill", game, "--step", "forced-guess", "--json").returncode == 1


def test_a_drill_from_a_game_tells_what_went_wrong_there(tmp_path):
    layout = ms.parse("..*.*\n.....\n.....", kind="layout")
    (tmp_path / "game").write_text(rawvf_of(layout, [(0, "l", (2, 0)), (1, "l", (0, 2))]))
    told = msa("drill", tmp_path / "game", "--step", "provable-mine", stdin="1,4").stdout
    assert "Right" in told and "you hit a provable mine. 1,3 is a mine" in told
    told = msa("drill", ROOT / "puzzles/examples/lost.rawvf", stdin="6,9").stdout
    assert "before move 27" in told and "you took a needless 50% guess at 1,9." in told
    assert "no mistake" not in msa_here("drill", tmp_path / "absent").stderr


def test_a_time_out_is_not_taken_for_a_game_without_mistakes():
    done = msa("drill", ROOT / "puzzles/examples/lost.rawvf", "--budget", 0, "--json")
    assert (done.returncode, done.stdout) == (3, "")
    assert "budget ended" in done.stderr and "no mistake" not in done.stderr


def test_a_session():
    arguments = "drill", "--step", "1-2", "--count", 4, "--seed", 1
    drills = records(msa_here(*arguments, "--json"))
    boards = [ms.parse("\n".join(drill["grid"]), mines=drill["mines"]) for drill in drills]
    results = list(map(ms.analyze, boards))
    lucky = next(cell for cell in brute.hidden(boards[2]) if 0 < results[2].fraction(cell) < 1)
    opened = brute.marked(boards[0], 0)[0]
    cells = [opened, results[0].safe[-1], results[1].certain_mines[0], lucky]
    lines = ["what", "99,1", *(f"{row + 1},{col + 1}" for row, col in cells), "h"]
    done = msa(*arguments, stdin="\n".join(lines))
    _, right, mine, guess, skipped = done.stdout.split("\nDrill ")
    assert "takes ROW,COL" in right and "not a hidden cell" in right and "Right, in" in right
    assert "1-2" not in right.partition("Right")[0] and "proof clue" not in right
    assert "is a mine." in mine and "is a guess" in guess and "Skipped" in skipped
    assert all("proof clue" in part and "(1-2) The 2" in part for part in (mine, guess, skipped))
    assert "1 of 4 right, in a median of" in skipped and done.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--step", "121"], 2, "did you mean 1-2-1?"),
        (["1-2-1"], 2, "give --step 1-2-1"),
        (["puzzles/examples/lost.rawvf", "--step", "box"], 2, "cannot be taken from games"),
        (["--step", "1-2-1", "--variant", "hex"], 2, "have no drill"),
        (["--variant", "ranked"], 2, "ranked clues"),
        (
            ["--step", "1-2-2-1", "--size", "3x3/1", "--first", "safe", "--budget", 0.2],
            3,
            "no drill '1-2-2-1' was found",
        ),
        (["puzzles/examples/lost.rawvf", "--size", "9x9/9"], 2, "their own boards"),
        (["puzzles/examples/lost.rawvf", "--step", "1-2-1"], 1, "no mistake to drill"),
    ],
)
def test_refusals(arguments, status, cause):
    done = msa("drill", *arguments, "--json", cwd=ROOT)
    assert (done.returncode, done.stdout) == (status, "") and cause in done.stderr
