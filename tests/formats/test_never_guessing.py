"""Where a typed or dumped board could be read two ways, it is read rightly or a question is asked."""

import io
import json

import pytest
from support import msa, records, shared

import msanalysis as ms
from msanalysis.formats import lists, sources
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_stream

ROWS = ["001???", "001???", "111???"]
GRID = "\n".join(ROWS) + "\n"
PIPED = ["| " + " | ".join(row) + " |" for row in ROWS]
LISTED = {"rows": 6, "cols": 6, "mines": [[4, 3], [4, 5], [5, 3], [5, 5]]}


def entries(text, **options):
    return list(read_stream("f", io.BytesIO(text.encode()), ReadOptions(**options)))


@pytest.mark.parametrize(
    ("fields", "options", "first_mine"),
    [
        (LISTED, {"count_from": 0}, (4, 3)),
        (LISTED, {"count_from": 1}, (3, 2)),
        (LISTED | {"mines": [[0, 2]]}, {}, (0, 2)),
        (LISTED | {"mines": [[6, 2]]}, {}, (5, 1)),
        ({"width": 6, "height": 3, "mines": [[5, 0]]}, {}, (0, 5)),
        ({"width": 6, "height": 6, "mines": [[5, 0]]}, {"pairs": "x,y"}, (0, 5)),
        ({"width": 6, "height": 6, "mines": [[5, 0]]}, {"pairs": "row,col"}, (5, 0)),
    ],
)
def test_a_list_of_mines_that_can_be_read_one_way(fields, options, first_mine):
    assert ms.parse(json.dumps(fields), **options).mine_cells[0] == first_mine


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (json.dumps(LISTED), "--count-from"),
        (json.dumps(LISTED | {"mines": [[0, 0], [6, 6]]}), "off the 6 rows"),
        ('{"width": 6, "height": 6, "mines": [[5, 0]]}', "--pairs"),
        ('{"board": [[0, 0, 0], [0, 0, 0], [0, 0, 1]], "start": [1, 1]}', "--count-from"),
        *(
            (json.dumps({"grid": ROWS} | other), "other rules")
            for other in [
                {"holes": [[1, 1]]},
                {"hex": True},
                {"wrapAround": 1},
                {"type": "hexagonal"},
                {"settings": {"topology": "torus"}},
                {"neighbours": 4},
                {"neighbours": {"count": 6}},
                {"variant": {"id": "knight"}},
                {"modifiers": [{"type": "torus"}]},
                {"hexgrid": True},
            ]
        ),
        ('{"Width": 6, "Height": 6, "mines": [[5, 0]]}', "--pairs"),
        ('width: 6\nheight: 6\n{"mines": [[5, 0]]}', "--pairs"),
        ('{"width": 4, "height": 3, "grid": ["...*", "....", ".*.."], "start": [1, 2]}', "--count-from"),
        ("The right half has 2 mines.\n\n" + GRID, "may or may not be the mine total"),
        ("I think there are 2 mines here.\n\n" + GRID, "may or may not be the mine total"),
        ("12##\n# ABCD ###\n####\n", "line"),
        (". 1 x\n. 1. x\n", "line 2"),
        ("topology: knight\n" + GRID, "write 'variant: knight'"),
        ("A hexagonal board for you.\n\n" + GRID, "other rules"),
        ("1  ?  ?  1\n 2  ?  ?  1\n1  1  ?  ?\n", "staggered"),
        ("1,,?,,?\n,2,,?,\n1,,?,,1\n", "staggered"),
        ("I have flagged 3 mines so far.\n\n" + GRID, "may or may not be the mine total"),
        ("2 3 1\n? ? ?\n? ? ?\n", "size or a row"),
    ],
)
def test_a_question(text, question):
    with pytest.raises(ms.BoardError, match=question):
        ms.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"grid": ROWS, "holes": [], "hex": False, "author": "A. Knight"}),
        "\n".join([PIPED[0], "|---|---|---|---|---|---|", *PIPED[1:]]),
        "\n".join([PIPED[0], "|-|-|-|-|-|-|", *PIPED[1:]]),
        "\n".join(["| | | | | | |", "|:-:|:-:|:-:|:-:|:-:|:-:|", *PIPED]),
        "\n".join(f"Row {k}: {json.dumps(list(row))}" for k, row in enumerate(ROWS)),
        f"Which cells are safe?\n\n{GRID}\nAnswer like this:\n[(0,2),(1,3)]\n",
        f"// from a forum\n{GRID}",
    ],
)
def test_the_same_board_as_a_clean_file(text):
    assert [entry.board or entry.error for entry in entries(text)] == [ms.parse(GRID)]


@pytest.mark.parametrize(
    "sentence",
    [
        "This board has 3 mines.",
        "There are 3 mines.",
        "You are playing on a 6x3 grid with 3 mines.",
        "Somebody hid 3 mines in total.",
    ],
)
def test_a_total_in_a_sentence(sentence):
    assert ms.parse(f"{sentence}\n\n{GRID}").mines == 3


def test_a_file_made_from_a_screenshot_keeps_its_doubts():
    board = "unsure: [[1, 2]]\n0?\n11\n??\n"
    (found,) = records(msa("analyze", "-", "--json", stdin=board))
    assert (found["status"], found["safe"], found["exact"]) == ("unknown", [], False)
    for command in "check", "explain", "find-guesses":
        assert "1,2 could not be read" in msa(command, "-", stdin=board).stderr
    assert records(msa("analyze", "-", "--json", stdin=board.replace("0?", "00")))[0]["exact"]


def test_a_row_that_starts_with_slashes_is_a_row():
    assert ms.parse("1110\n//10\n//10\n", hidden="/") == ms.parse("1110\n??10\n??10\n")


def test_a_row_that_looks_like_a_size_is_a_row():
    assert ms.parse("1 1 2 1 1\n2 X 2 X 2\nX X X X X\n").rows == 3


def test_mines_and_one_other_symbol_are_a_layout():
    assert ms.parse("xxxM\nxMxx\nxxxx\n").mine_cells == [(0, 3), (1, 1)]


def test_a_list_is_read_a_board_at_a_time(monkeypatch):
    for module in (lists, sources):
        monkeypatch.setattr(module, "MAX_BYTES", 200)
    boards = [{"grid": ROWS, "title": f'a "]}} {k}'} for k in range(40)]
    found = entries(json.dumps([*boards[:20], {"grid": ["1?", "1"]}, *boards[20:]]))
    assert [entry.board.title for entry in found if entry.board] == [board["title"] for board in boards]
    assert found[20].error and len({entry.source for entry in found}) == 41
    assert [entry.source for entry in entries(json.dumps(boards[:2], indent=1))] == ["f:2", "f:10"]
    assert "never closed" in str(entries(json.dumps(boards)[:-30])[-1].error)


@pytest.mark.parametrize(
    ("board", "no_guess", "safe_move"),
    [
        ("mines: 3\n0????\n?????\n", False, True),
        ("mines: 1\n1?\n1?\n", False, False),
        ("mines: 1\n01?\n011\n0?0\n", True, True),
        ("start: 1,1\n...*\n....\n", False, False),
        ("start: 1,1\n....\n..*.\n*...\n..*.\n", False, True),
        ("start: 1,1\n...\n...\n..*\n", True, True),
    ],
)
def test_only_what_logic_settles_whole_is_no_guess(board, no_guess, safe_move):
    for expect, passed in ("no-guess", no_guess), ("safe-move", safe_move):
        done = msa("check", "-", "--expect", expect, "--json", stdin=board)
        assert (records(done)[0]["passed"], done.returncode) == (passed, int(not passed))


@pytest.mark.parametrize("format", ["text", "json", "dimacs"])
def test_a_title_stays_text(format):
    title = "a\x1b[31m\x00\x07\x9b\u202e\nmines: 2"
    board = json.dumps({"title": title, "mines": 1, "grid": ["1?", "11"]})
    written = msa("convert", "-", "--to", format, stdin=board)
    assert not written.returncode and (written.stdout + written.stderr).replace("\n", "").isprintable()
    assert format == "dimacs" or ms.parse(written.stdout).mines == 1


def test_dimacs_says_that_its_count_is_projected():
    assert "c t pmc" in msa("convert", "-", "--to", "dimacs", stdin="1?\n??\n").stdout.splitlines()


def test_the_shared_faults():
    faults = shared("faults")
    run = ["check", faults / "from-zero.json", "--start", "1,1", "--expect", "no-guess"]
    assert msa(*run).returncode == 2 and msa(*run, "--count-from", 0).returncode == 1
    assert "hexagons" in msa("analyze", faults / "staggered.txt").stderr
    assert len(ms.load(faults / "x-and-m.txt").mine_cells) == 2
    for path in faults.glob("title-*"):
        written = msa("convert", path).stdout
        assert written.replace("\n", "").isprintable() and ms.parse(written).cells == ms.load(path).cells
