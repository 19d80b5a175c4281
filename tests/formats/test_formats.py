import contextlib
import io
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FINNED, FINNED_TEXT, ROOT, any_position, layouts, positions

import msanalysis as ms
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.registry import READ_FORMATS, SUFFIXES
from msanalysis.formats.sinks import StreamSink
from msanalysis.formats.sources import read_sources, read_stream
from msanalysis.formats.writing import write

ROWS = FINNED_TEXT.split()[2:]
boards = st.one_of(any_position, layouts(12), layouts(start=False), layouts(clues="ranked"))


def spelt(separator="", table=None, rows=ROWS):
    return "\n".join(separator.join((table or {}).get(c, c) for c in row) for row in rows)


@settings(max_examples=600)
@given(boards, st.sampled_from([name for name in SUFFIXES if name in READ_FORMATS]))
def test_what_is_written_reads_back_or_names_its_loss(board, format):
    try:
        data, notes = write(board, format)
    except ms.MinesweeperError:
        assert format not in ("text", "json")
        return
    back = ms.parse(data)
    assert (back.rows, back.cols) == (board.rows, board.cols)
    assert notes or back == board
    sink = StreamSink(stream := io.BytesIO(), format, True)
    for _ in range(3):
        sink.put(data)
    several = stream.getvalue()
    assert [entry.board for entry in read_stream("", io.BytesIO(several), ReadOptions())] == [back] * 3


@given(layouts(12))
def test_layouts_survive_formats_that_lose_only_the_start(layout):
    assert ms.parse(write(layout, "mbf")[0], start=layout.start) == layout


@given(positions())
def test_clues_survive_puzzlink_and_mine(board):
    assume(board.mines is not None)
    for format in ("puzzlink", "mine"):
        back, clues = ms.parse(ms.dumps(board, format)).to_array(), board.to_array() < ms.HIDDEN
        assert (back == board.to_array())[clues].all() and (back >= ms.HIDDEN)[~clues].all()


@given(st.text(max_size=30))
def test_any_title_leaves_the_board_whole(title):
    assert ms.parse(ms.dumps(replace(FINNED, title=title))) == FINNED


pieces = st.sampled_from(
    [*'0123456789?*F.x#-,; \t\n|:{}[]"', "mines: ", "start: ", "---\n", "3x3", "p?mines/3/3/", ":1,1,u"]
)


@settings(max_examples=1500)
@given(st.one_of(st.binary(max_size=60), st.lists(pieces, max_size=30).map("".join).map(str.encode)))
def test_any_bytes_give_a_board_or_our_error(data):
    with contextlib.suppress(ms.BoardError):
        assert isinstance(ms.parse(data), ms.Board | ms.Layout)


@pytest.mark.parametrize("data", [b"\t\x1e21\n", b"02 02 00 01 00 00\x1f\n\x1c01"])
def test_what_fuzzing_found(data):
    assert all(entry.board or entry.error for entry in read_stream("", io.BytesIO(data), ReadOptions("mbf")))


@pytest.mark.parametrize(
    "text",
    [
        spelt(" "),
        spelt(",", {"0": ""}),
        spelt(";", {"?": "x", "*": "M"}),
        spelt("\t"),
        ";;;;\nMy board;;;;\n" + spelt(";", {"0": "", "1": "1E+00"}) + "\n;;;;\n;;;;",
        spelt(";", {"0": ""}).replace("\n", ";\n") + ";",
        spelt("", {"0": ".", "?": "x"}),
        spelt("", {"?": "#"}),
        spelt("", {"?": "🟦", "*": "💣", "0": "0️⃣", "1": "１", "2": "2️⃣"}),
        "Look at this one\n```\n" + spelt(" ") + "\n```\n",
        "   1 2 3 4 5\n" + "\n".join(f"{k}  {' '.join(row)}" for k, row in enumerate(ROWS, 1)),
        "\n".join(f"| {' | '.join(row)} |" for row in ROWS),
        "\n\n".join(f"    {row}  " for row in ROWS),
    ],
)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_spellings_of_one_board(text, encoding, newline):
    assert ms.parse(f"Mines = 4\n{text}".replace("\n", newline).encode(encoding)) == FINNED


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("11?\n1?\n111", "line 2, column 3: this row has 2 cells"),
        ("11?\n1O?", "line 2, column 2: the letter O"),
        ("Infinity;1;1;1\n1;?;?;?", "line 1, column 1: 'Infinity' is not one cell"),
        ("4x2x1\n1HH\n11H", "header says 4 columns"),
        ("mines: 9\n1?", "line 1.*9 mines do not fit"),
        ("start: 1,1\n*.", "line 1.*is a mine"),
        ("mines: 2\nstart: 1,2\n*.", "header says 2 mines"),
        ("9x9:4,4,u0102", "cut"),
        ("9x9:r10,u,0123", "no layout"),
        (b"\x09\x09\x00\x0a\x01\x01\x02", "cut"),
        ("1?x\n11?", "--hidden"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "broken or cut off"),
        (b"GIF89a\0\0\x81\0\0", "binary"),
        ("version: 2\n1?", "upgrade"),
        ("?" * 1001, "limit"),
        ("?\n" * 1001, "limit"),
        ("99999x99999:1,1,u00", "limit"),
        ("https://puzz.link/p?mines/99999/99999/g", "limit"),
    ],
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(ms.BoardError, match=message):
        ms.parse(data)


def test_a_board_past_ten_megabytes():
    with pytest.raises(ms.BoardError, match="10 MB"):
        ms.parse(b"?" * 10_000_001)


def test_a_file_streams():
    class Endless(io.RawIOBase):
        def readinto(self, buffer):
            buffer[:16] = b"2x2:0,0,u1    \n\n"
            return 16

        def readable(self):
            return True

    entries = read_stream("endless", io.BufferedReader(Endless()), ReadOptions())
    assert [next(entries).source for _ in range(3)] == ["endless:1", "endless:3", "endless:5"]


def test_a_folder_skips_strays_and_reports_broken_boards(tmp_path):
    files = {
        "README": "Boards.",
        "a.txt": FINNED_TEXT,
        "b.txt": "11?\n1?",
        "c.png": "\x89PNG\0\0\0",
        "d.txt": "Just notes.",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    found = [(bool(e.board), bool(e.error)) for e in read_sources([tmp_path], ReadOptions())]
    assert found == [(False, False), (True, False), (False, True), (False, False), (False, False)]


def test_files_are_overwritten_only_when_told(tmp_path):
    ms.save(FINNED, path := tmp_path / "board.txt")
    with pytest.raises(ms.MinesweeperError, match="exists"):
        ms.save(ms.parse("1?"), path)
    assert ms.load(path) == FINNED and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("name", "format"), [("boards-1.txt", "text"), ("boards-1.json", "json")])
def test_files_of_version_1_open_whole(name, format):
    path = ROOT / "tests/stored" / name
    between = "---\n" if format == "text" else ""
    assert between.join(ms.dumps(board, format) for board in ms.load_all(path)) == path.read_text("utf-8")
