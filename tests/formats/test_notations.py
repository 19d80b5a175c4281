"""No wrong verdict from a misread board: other people's notations, and what is said when one is unclear."""

import io
import json
import string
import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FINNED, FINNED_TEXT, msa, records

import msanalysis as ms
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_text

LAYOUT = ms.parse("start: 1,1\n...*\n....\n.*..")
SOLVED = np.where(LAYOUT.to_array(), -1, LAYOUT.counts)


def npy(array, **options):
    np.save(stream := io.BytesIO(), array, **options)
    return stream.getvalue()


def save(*moves, position=None, desc="0,0,u104"):
    fields = [
        ("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"),
        ("GAME", "Mines"),
        ("PARAMS", "4x3n2"),
        ("DESC", desc),
    ]
    fields += [("NSTATES", len(moves) + 1), ("STATEPOS", position or len(moves) + 1)]
    fields += [("SOLVE" if move == "S" else "MOVE", move) for move in moves]
    return "".join(f"{key:8}:{len(str(value))}:{value}\n" for key, value in fields)


def notation(board, rng):
    """The board's lines in a random notation, and the options that go with it."""
    separator = rng.choice(["", " ", "  ", ",", ", ", ";", "\t", "|", " | "])
    if isinstance(board, ms.Layout):
        options, headers = {"start": board.start}, []
        mine = rng.choice("*MX")
        safe = rng.choice([None, ".", "0"] if mine != "X" else [None])
        grid = [
            [mine if m else safe or str(count) for m, count in zip(*pair, strict=True)]
            for pair in zip(board.to_array().tolist(), board.counts.tolist(), strict=True)
        ]
    else:
        options, headers = {}, [rng.choice(["mines: {}", "Mines = {}", "{} mines"]).format(board.mines)]
        symbols = {
            "?": rng.choice("?xX#-_H■🟦"),
            "0": rng.choice(["0", ".", "" if "," in separator else "0"]),
        }
        grid = [[symbols.get(symbol, symbol) for symbol in row] for row in str(board).split()]
    style = rng.choice(["plain", "plain", "labels", "frame", "lists", "json", "strings"])
    lines = [separator.join(row) for row in grid]
    if style == "labels":
        lines = [f"{k:2} | {' '.join(cell or '.' for cell in row)}" for k, row in enumerate(grid, 1)]
        lines = [
            "     " + " ".join(map(str, range(1, board.cols + 1))),
            "   +" + "-" * 2 * board.cols,
            *lines,
        ]
    elif style == "frame":
        edge = f"+{'-' * board.cols}+"
        lines = [edge, *(f"|{''.join(cell or '.' for cell in row)}|" for row in grid), edge]
    elif style == "lists":
        lines = [str(row) for row in grid]
    elif style == "json":
        lines = ["[", *(json.dumps(row) + "," for row in grid[:-1]), json.dumps(grid[-1]), "]"]
    elif style == "strings":
        lines = ["board = [", *(f"    {''.join(cell or '.' for cell in row)!r}," for row in grid), "]"]
    return headers + lines, options


def random_board(rng):
    while True:
        rows, cols = rng.randint(4, 9), rng.randint(4, 9)
        layout = ms.Deal(rows, cols, rng.randint(3, rows * cols // 5), start=(0, 0)).layout(
            rng.getrandbits(30)
        )
        is_each_mine_counted = (layout.counts[layout.to_array() > 0] < 3).all()
        if is_each_mine_counted and ms.analyze(layout).status != "solved":
            return rng.choice([layout, layout.position()])


@settings(max_examples=500)
@given(st.randoms(use_true_random=True))
def test_a_random_notation_gives_the_board(rng):
    lines, options = notation(board := random_board(rng), rng)
    assert ms.parse("\n".join(lines), **options) == board


@settings(max_examples=1500)
@given(st.randoms(use_true_random=True))
def test_a_stray_line_or_token_gives_the_same_board_a_note_or_a_refusal(rng):
    lines, options = notation(board := random_board(rng), rng)
    (clean,) = read_text("", "\n".join(lines), ReadOptions(**options))
    words = [
        "oops",
        "ABCDEFGHI"[: board.cols],
        "F1",
        "7",
        "12",
        "?",
        "#",
        "x",
        "-",
        "level: 3",
        "# note",
        "=",
        "]",
        "1 2",
        "é",
    ]
    stray = rng.choice([*words, "".join(rng.choices(string.printable[:94], k=rng.randint(1, 3)))])
    at = rng.randrange(len(lines))
    if rng.random() < 0.5:
        lines.insert(rng.choice([at, len(lines)]), stray)
    else:
        # A token within a header or a comment mark before a row would write another board, not spoil this
        # one.
        at = max(at, isinstance(board, ms.Board))
        place = rng.randint(1 + len(lines[at]) - len(lines[at].lstrip()), len(lines[at]))
        # So would one that fills a spreadsheet's empty cell.
        assume(not (lines[at][:place].endswith(tuple(",;\t")) and lines[at][place:][:1] in ",;\t"))
        lines[at] = lines[at][:place] + rng.choice([" {} ", "{}"]).format(stray) + lines[at][place:]
    entries = list(read_text("", "\n".join(lines), ReadOptions(**options)))
    new_notes = {note for entry in entries for note in entry.notes} - set(clean.notes)
    assert any(entry.error for entry in entries) or [entry.board for entry in entries] == [board] or new_notes


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (str(SOLVED), {}),
        (repr(SOLVED.astype(np.int8)), {}),
        (str(SOLVED.astype(float)), {}),
        (str(tuple(map(tuple, SOLVED.tolist()))), {}),
        (str(LAYOUT.to_array() > 0), {}),
        (json.dumps({"grid": (LAYOUT.to_array() > 0).tolist(), "mines": 2}), {}),
        (str({"board": SOLVED.tolist()}), {}),
        ("int field[3][4] = {{0,0,0,1},{0,0,0,0},{0,1,0,0}};", {}),
        (npy(LAYOUT.to_array() > 0), {}),
        (npy(np.asfortranarray(SOLVED)), {}),
        ('{"rows": 3, "cols": 4, "mines": [[1, 4], [3, 2]]}', {}),
        ('{"height": 3, "width": 4, "mines": [[0, 3], [2, 1]]}', {}),
        ("001*\n1121\n1*10", {}),
        ("..1X\n1121\n1X1.", {}),
        ("0019\n1121\n1910", {"mine_symbol": "9"}),
        ("000*\n0000\n0*00", {}),
        ("---@\n----\n-@--", {"mine_symbol": "@"}),
        ("3 4\n...*\n....\n.*..", {}),
        ("https://example.org/?b=43&m=210", {}),
        ("4x3:0,0,104", {}),
        (save(), {}),
        (save("O3,2"), {"kind": "layout"}),
    ],
)
def test_spellings_of_one_layout(data, options):
    assert ms.parse(data, start=(0, 0), **options) == LAYOUT


@pytest.mark.parametrize(
    ("data", "options", "grid"),
    [
        ("[[0, 1, -1], [0, 1, -1]]", {"hidden": -1}, "01? 01?"),
        ("0 1 10\n0 1 11", {}, "01? 01F"),
        ("[1][ ]\n[ ][ ]", {}, "1? ??"),
        (",1,,2,\n,,,,\n2,,3,,1", {}, "?1?2? ????? 2?3?1"),
        ("1 | 1 | 1\n# | 2 | #\n# | # | #", {}, "111 ?2? ???"),
        ("|12-|\n|---|", {}, "12? ???"),
        ("|---|\n|01?|\n|---|", {}, "01?"),
        ("1x2x1\n1x2x1\n11211", {}, "1?2?1 1?2?1 11211"),
        ("# 2 # #\n# # # 1", {}, "?2?? ???1"),
        ("--1*?\n--12?", {}, "001F? 0012?"),
        ("3x2x2\n1mh\n2Mh\nmade by a solver", {}, "1?? 2F?"),
        ("3x2x1\n1?H\n1HH", {}, "1?? 1??"),
        ("pzprv3\nmines\n2\n2\n. 2\n1 .\n. .\n. .", {}, "?2 1?"),
        ("https://puzz.link/p?pzprv3/mines/2/2/._2/1_./", {}, "?2 1?"),
        ("\x1b[34m1\x1b[0m?\n??", {}, "1? ??"),
        (save("F3,0", "O0,2", "O2,2", position=3), {}, "001F 112? 1???"),
        (save("O0,2", "S"), {}, "001? 112? 1???"),
    ],
)
def test_spellings_of_positions(data, options, grid):
    assert str(ms.parse(data, **options)).split() == grid.split()


@pytest.mark.parametrize("data", ["mines: 2\n001💣\n112?\n?💥??", "4x3x2\n001H\n112H\nHmHH", save("O1,2")])
def test_the_mine_that_was_hit_is_hidden_and_remembered(data):
    board = ms.parse(data)
    assert (board, board.clicked) == (LAYOUT.position(), (2, 1))
    assert all(ms.parse(ms.dumps(board, format)).clicked == (2, 1) for format in ("text", "json"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("ABCD\n1211\n0000", "line 1.*could be a row"),
        ("# 2 # #\n# F1 # #\n# # # 1", "line 2"),
        ("1??\nthis one\n???", "line 2"),
        ("..*\n...\n\n*..\n...", "line 3.*two boards"),
        ("..#\n...", "--mine-symbol '#'"),
        ("[[0, 1, -1], [0, 1, -1]]", "--hidden -1"),
        ("19\n11", "--mine-symbol 9"),
        ("topology: torus\n1?", "other rules"),
        ('{"grid": ["1?"], "wrap": true}', "other rules"),
        ("https://puzz.link/p?mines/v:knight/2/1/1g", "other rules"),
        ("  *\n*", "spaces are cells"),
        ("[[0 0 ... 0 1]\n [0 0 ... 1 0]]", "left out"),
        ("[[__import__('os').getpid(), 1]]", "row 1"),
        ("{'grid': __import__('os').getpid()}", "broken"),
        ("[" * 100_000, "nested"),
        ('{"grid": ' * 100_000, "nested"),
        ("[[1, 0], [0", "cut off"),
        (npy(np.array([[{}]]), allow_pickle=True), "never loaded"),
        (npy(np.zeros((900, 900)))[:500], "cut off"),
        (npy(np.zeros((2, 2, 2))), "3 dimensions"),
        (save("O0,2")[:-12], "cut off"),
        ("https://example.org/?b=3&m=00", "cut off"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_unclear_is_refused_with_the_way_to_settle_it(data, message):
    with pytest.raises(ms.BoardError, match=message):
        ms.parse(data)


@pytest.mark.parametrize(
    ("text", "options", "note"),
    [
        ("author: someone\n" + FINNED_TEXT, {}, "unknown header 'author'"),
        ("Is this a guess?\n" + FINNED_TEXT, {}, "line 1 as text"),
        (FINNED_TEXT, {"start": (0, 0)}, "--start has no effect"),
        (FINNED_TEXT, {"hidden": "x"}, "--hidden has no effect"),
        (FINNED_TEXT, {"trust_flags": True}, "--trust-flags has no effect"),
        (FINNED_TEXT, {"mines": 9}, "own total of 4 stands"),
        (ms.dumps(FINNED, "json"), {"mine_symbol": "#"}, "--mine-symbol has no effect"),
    ],
)
def test_notes_reach_the_librarys_users(text, options, note):
    with pytest.warns(ms.MinesweeperWarning, match=note) as caught:
        assert ms.parse(text, **options) == FINNED
    assert caught[0].filename == __file__


def test_a_clean_board_gives_no_warning():
    with warnings.catch_warnings(action="error"):
        assert ms.parse(ms.dumps(replace(FINNED, title="A box"))) == FINNED


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        ("01*\n011\n", ["--start", "1,1"], 1, "forced-guess"),
        ("01*\n011\n", [], 2, "--start"),
        (".1*\n.11\n", [], 2, "--start"),
        ("..*\n.1.\n", [], 2, "--start"),
        ("..#\n...\n", [], 2, "--mine-symbol"),
        ("mines: 1\n??*\n???\n", [], 2, "no clue"),
        ("01??\n01??\n", ["--start", "1,1"], 2, "--start has no effect"),
    ],
)
def test_no_guess_never_passes_for_want_of_anything_to_check(text, options, status, words):
    done = msa("check", "-", "--expect", "no-guess", *options, stdin=text)
    assert (
        done.returncode == status and words in done.stdout + done.stderr and "all passed" not in done.stdout
    )


def test_an_inconsistent_position_names_a_reading_that_fits():
    done = msa("analyze", "-", "--json", stdin=".2x\n.x.\n")
    assert (
        done.returncode == 1 and "--hidden '.' --mine-symbol 'x'" in records(done)[0]["hint"] in done.stderr
    )


@pytest.mark.parametrize("name", ["book.svg", "book.csv", "book.npy", "book.html"])
def test_a_name_that_promises_another_format_is_refused(name, tmp_path):
    done = msa("convert", "-", "--out", tmp_path / name, stdin=FINNED_TEXT)
    assert done.returncode == 2 and "cannot be written as" in done.stderr and not list(tmp_path.iterdir())


@pytest.mark.parametrize("shown", [lambda layout: layout, ms.Layout.position])
def test_discord_output_fits_discord(shown):
    board = shown(ms.Deal.preset("expert").layout(1))
    messages = ms.dumps(board, "discord").split("\n\n")
    assert len(messages) > 2 and all(len(m) <= 2000 and m.count("||") <= 2 * 99 for m in messages)
    assert ms.parse("\n\n".join(messages)).cells == board.cells
