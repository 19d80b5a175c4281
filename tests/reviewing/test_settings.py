"""Every setting of a replay is followed or refused, and a cut file is no game."""

import io
import struct

import pytest
from support import msa, records, shared
from test_review import click, rawvf

import msanalysis as ms
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_stream

ROWS = ["0000", "0000", "000*", "0*00"]
MINES = [(3, 4), (4, 2)]
START, FINISH = click(1, 1), click(4, 1) + click(4, 3) + click(4, 4)
# With question marks, three right clicks leave a cell bare. Without, they leave a flag.
MARKED = START + 3 * click(4, 1, "r") + FINISH
AVF_CODES = {"lc": 3, "lr": 5, "rc": 9, "rr": 17, "sc": 11}
RMV_CODES = {"lc": 2, "lr": 3, "rc": 4, "rr": 5}


def avf(events, marks=False):
    head = bytes([52, 0, 0, 0, 0, 6, 3, 3, 0, 2, *(n for mine in MINES for n in mine)])
    head += bytes([0, 17 if marks else 127, 60]) + b"[3|W4H4M2|1.1.2020|B4T3.25]\x09\x09"
    body = b"".join(
        bytes([AVF_CODES[name], 0, 1 + k // 4, 16 * col - 8, 25 * (k % 4), 0, 0, 16 * row - 8])
        for k, (name, row, col) in enumerate(events)
    )
    return head + body + bytes(8)


def rmv(events, marks=False, mode=0, flags=(), extension=b"x", shown=b"", ending=16):
    def cells(listed):
        return struct.pack(">H", len(listed)) + bytes(n for row, col in listed for n in (col - 1, row - 1))

    early = cells(flags) if flags else b""
    head = (
        b"*rmv"
        + struct.pack(">H6xH4xHH8x", 2, 1, len(early), 7)
        + b"v\0\1\2\xe9\xff"
        + bytes([0, 0, 0, 0, 4, 4])
    )
    head += (
        cells(MINES)
        + early
        + bytes([marks, 0, mode, 3, 4, 0, 20, 0, 1, len(extension)])
        + extension
        + b"\1\1"
    )
    body = b"".join(
        struct.pack(">BxHxhh", RMV_CODES[name], 250 * k, 20 * col - 1, 20 * row - 1)
        for k, (name, row, col) in enumerate(events)
    )
    return head + body + b"\x1c\1\1" + shown + struct.pack(">BxH", ending, 1500)


def evf(events, mode=0, is_won=True):
    head = struct.pack(">BBBBBHBHHxH", 3, 128 * is_won, 0, 4, 4, 2, 16, mode, 4, 1500)
    head += "元3.1.9\0me\0\0\0001700000000000000\0001700000009000000\0XX\0u\0".encode() + b"\0\x14"
    body = b"".join(
        struct.pack(">BxHHH", RMV_CODES[name], 250 * k, 16 * col - 8, 16 * row - 8)
        for k, (name, row, col) in enumerate(events)
    )
    return head + body + b"\xff"


def text(events, header=""):
    return rawvf(ROWS, events, header + "\n").encode()


def save(*moves, private=True, deaths=0, params="4x4n2"):
    fields = [("SAVEFILE", "Simon"), ("PARAMS", params), ("DESC", "0,0,u0014"), ("UI", f"D{deaths}")]
    fields += [("PRIVDESC", "u0014")] * private + [
        (key, str(len(moves) + 1)) for key in ("NSTATES", "STATEPOS")
    ]
    fields += [("RESTART", "0,0,u0014") if move == "R" else ("MOVE", move) for move in moves]
    return "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in fields).encode()


def outcomes(data, name="game"):
    entries = read_stream(name, io.BytesIO(data), ReadOptions())
    return [entry.game.ending.result if entry.game else str(entry.error) for entry in entries]


@pytest.fixture
def review(tmp_path):
    def run(data, **options):
        (tmp_path / "game").write_bytes(data)
        return ms.review(tmp_path / "game", budget=2, **options)

    return run


FLAG_AND_SHIFT = START + click(4, 2, "r") + [("sc", 3, 1), ("lr", 3, 1)] + FINISH[2:]
DRAGGED = [*START, ("lc", 4, 3), ("mv", 4, 4), ("lr", 9, 9), *click(4, 1)]
PRESSED = [*START, ("lc", 4, 1), ("lr", 4, 3), *click(4, 4)]
FLAGGED_AROUND = START + click(2, 4, "r") + click(3, 4) + FINISH
FLAG_IN_OPENING = click(1, 2, "r") + START + FINISH


@pytest.mark.parametrize(
    ("with_it", "without"),
    [
        (avf(MARKED, marks=True), avf(MARKED)),
        (
            avf(FLAG_AND_SHIFT),
            avf([("lc", *event[1:]) if event[0] == "sc" else event for event in FLAG_AND_SHIFT]),
        ),
        (rmv(MARKED, marks=True), rmv(MARKED)),
        (rmv(START + click(4, 2) + FINISH, flags=[(4, 2)]), rmv(START + click(4, 2) + FINISH)),
        (rmv(PRESSED, extension=b"prop_elmar_technique"), rmv(PRESSED)),
        (rmv(FLAG_IN_OPENING, extension=b"prop_openings_destroy_flags"), rmv(FLAG_IN_OPENING)),
        (evf(MARKED), evf(MARKED, is_won=False)),
        (text(MARKED, "Marks: On"), text(MARKED)),
        (text([("mt", 1, 1), *MARKED]), text([("mt", 1, 1), *MARKED], "Marks: On")),
        (text(PRESSED, "ElmarTechnique: On"), text(PRESSED)),
        (text(DRAGGED, "NonoMouse: on"), text(DRAGGED, "ElmarTechnique: On")),
        (text(FLAGGED_AROUND, "SuperFlag: on"), text(FLAGGED_AROUND)),
    ],
    ids=range(12),
)
def test_a_setting_that_wins_the_game(with_it, without):
    assert outcomes(with_it) == ["won"] != outcomes(without)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (text(START, "Autoflag: on"), "flags by itself"),
        (text(START, "Marks: maybe"), "on or off"),
        (text(START, "Level: Marathon"), "changes boards"),
        (text(START, "Mode: hex"), "rules that we cannot follow"),
        (text(START + click(4, 2), "Lives: 3"), "go on after a mine"),
        (text(START + click(4, 2) + FINISH, "Lives: 2\nStatus: lost"), "went on after a mine"),
        (text(START) + b"reset 1 1\n", "closes cells"),
        (text(START) + b"2.0 sx 1 1\n", "scrolls"),
        (text(START) + b"2.0 zz 1 1 (8 8)\n", "unknown to us"),
        (text(START) + b"number1 1 4\n", "opens other cells"),
        (text(START) + b"Board:\n0*\nEvents:\n", "another size"),
        (text(START, "Time: 9.5"), "cut off"),
        (text(START) + b"0.5 start\n", "cut off"),
        (rmv(START + FINISH, shown=b"\x12\0\0"), "opens other cells"),
        (rmv(START + FINISH, mode=11), "chords or flags by itself"),
        (evf(START + FINISH, mode=17), "unknown to us"),
        (evf(START), "says that the game was won"),
    ],
    ids=range(17),
)
def test_a_setting_that_is_refused(data, cause):
    assert cause in outcomes(data)[0]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.avf", avf(START + FINISH)),
        ("a.rmv", rmv(START + FINISH)),
        ("a.rawvf", text(START + FINISH, "Status: won")),
        ("a.sav", save("O0,0", "O0,3", "O2,3", "O3,3")),
    ],
    ids=range(4),
)
def test_a_cut_file_is_no_game(name, data):
    assert outcomes(data, name) == ["won"]
    assert not {"unfinished", "lost"} & {outcomes(data[:end], name)[0] for end in range(len(data))}


def test_text_with_no_ending_is_whole_only_between_clicks():
    data = text(START + FINISH)
    passing = [data[:end] for end in range(len(data)) if outcomes(data[:end]) == ["unfinished"]]
    assert passing and all(
        cut.rstrip().endswith(b")") and b" lr " in cut.rstrip().splitlines()[-1] for cut in passing
    )


def test_a_cut_evf_is_no_game():
    assert "cut off" in outcomes(evf(START + FINISH, is_won=False)[:-9])[0]


GUESSED = click(4, 4) + click(3, 3)


@pytest.mark.parametrize(
    ("data", "rules"),
    [
        (evf(GUESSED, 65535, False), "classic"),
        (evf(GUESSED, 6, False), "refereed"),
        (rmv(GUESSED, mode=10, ending=17), "lenient"),
        (text(GUESSED, "Mode: NG"), "classic"),
        (
            text(GUESSED[:2]) + b"Board:\n*000\n0000\n000*\n0000\nEvents:\n1 lc 2 4\n2 lr 2 4 (24 56)\n",
            "refereed",
        ),
    ],
    ids=range(5),
)
def test_there_is_luck_only_where_the_mines_lie_fixed(review, data, rules):
    found = review(data)
    assert (found.rules, found.result, found.luck is None) == (rules, "unfinished", rules != "classic")


def test_several_games_in_a_file(review):
    data = text(START + FINISH, "Marks: on") + b"won\nPlayer: x\n" + text(START + click(4, 2))
    assert outcomes(data) == ["won", "lost"] and review(data, game=2).result == "lost"
    for choice, cause in (None, "several games"), (3, "no game 3"), (0, "no game 0"):
        with pytest.raises(ms.BoardError, match=cause):
            review(data, game=choice)


def opened(found):
    return int((~found.end.hidden).sum())


def test_whether_the_start_of_a_save_opens_by_itself(review):
    assert opened(review(save("O2,3"))) == 1
    assert (
        opened(review(save("O2,3", private=False, params="4x4n2X0")))
        == opened(review(save("R", "O2,3")))
        == 12
    )
    assert review(save("F1,0", "O0,0")).end.hidden[0, 1]


def test_moves_that_were_undone_are_not_played(review):
    assert review(save("O0,0", "O1,3").replace(b"STATEPOS:1:3", b"STATEPOS:1:2")).result == "unfinished"


def test_the_first_version_of_rmv():
    head = (
        b"*rmv" + struct.pack(">H4xHH4xHH6x", 1, 1, 1, 0, 4) + b"rv" + bytes([0, 0, 0, 0, 0, 0, 4, 4, 0, 2])
    )
    head += bytes(n for row, col in MINES for n in (col - 1, row - 1)) + bytes([1, 0, 0, 3])
    body = b"".join(
        struct.pack(">BxHxHH", RMV_CODES[name], 250 * k, 16 * col + 11, 16 * row + 40)
        for k, (name, row, col) in enumerate(MARKED)
    )
    assert outcomes(head + bytes(5) + body + bytes([16, 0, 9, 0])) == ["won"]


def test_deaths_and_fatal_chords_in_a_save(review):
    undone = review(save("O0,0", deaths=1))
    assert (undone.undone_deaths, undone.luck) == (1, None)
    clicked = review(save("O0,0", "O1,3", deaths=1))
    assert (clicked.undone_deaths, clicked.fatal_chords) == (0, ())
    assert review(save("O0,0", "F0,3", "O1,3")).fatal_chords == ((2, 0), (2, 1))
    last = review(save("O0,0", "F2,3", "F3,3", "O3,2;O1,3")).moves[-1]
    assert (last.action, last.cell) == ("chord", (2, 2))


def test_the_shared_faults():
    folder = shared("faults/replays")
    won = ["mt.rawvf", "elmar.rawvf", "ng.rawvf", "shift.avf", "mode65535.evf", "two.rawvf"]
    assert [game["result"] for game in records(msa("review", *won, "--json", cwd=folder))] == ["won"] * 7
    for name in "marks-lost.avf", "marks-lost.rawvf":
        assert (found := ms.review(folder / name)).result == "lost" and len(found.moves) == 2
    assert ms.review(folder / "change.rawvf").result != "lost"
    assert ms.review(folder / "mode10-guess.evf").luck is None
    assert opened(ms.review(folder / "reclick.sav")) == 1 < opened(ms.review(folder / "x.sav"))
    assert ms.review(folder / "tatham-preflag.sav").end.hidden[7, 6]
    assert "The player died" in msa("review", folder / "tatham-undo.sav").stdout
    assert "or 5,3" in records(msa("review", folder / "tatham-chord.sav", "--json"))[0]["summary"]


def test_question_marks_in_a_real_mvf():
    from msanalysis.formats.replays.toollib import _marks_of_mvf

    data = shared("public/replays/expert.mvf").read_bytes()
    layout = ms.parse(data, kind="layout")
    assert _marks_of_mvf(data, layout) == [False] and _marks_of_mvf(
        data[:96] + b"\1" + data[97:], layout
    ) == [True]
