import io
from collections import Counter

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import cases, msa, records, shared

import msanalysis as ms
from benchmarks.drawing import screenshot
from benchmarks.skins import outcome, random_screenshot
from msanalysis.formats import screenshots
from msanalysis.formats.options import ReadOptions

LAYOUT = ms.Deal.preset("intermediate").layout(3)
BOARD = LAYOUT.position()


def read(image, kind="PNG", **options):
    image.save(stream := io.BytesIO(), kind, quality=80)
    return screenshots.read(stream.getvalue(), ReadOptions(**options))


def with_flags(board, count):
    codes = board.to_array().copy()
    for cell in ms.analyze(board).certain_mines[:count]:
        codes[cell] = ms.FLAG
    return ms.Board(board.rows, board.cols, codes.tobytes(), board.mines)


@pytest.mark.parametrize(
    ("skin", "cell", "kind"), [("bevel", 17.3, "PNG"), ("flat", 41.5, "JPEG"), ("dark", 26, "WEBP")]
)
def test_skins_sizes_and_formats(skin, cell, kind):
    board = with_flags(BOARD, 3)
    entry = read(screenshot(board, skin, cell), kind)
    assert (entry.board.cells, entry.board.mines, entry.assumed_mines) == (board.cells, None, 40)
    assert not entry.doubt and "assumed" in entry.notes[0]


def test_the_total():
    board = with_flags(BOARD, 3)
    assert read(screenshot(board, counter="042")).board.mines == 45
    assert read(screenshot(board, counter="042"), mines=41).board.mines == 41
    assert read(screenshot(ms.Deal(12, 13, 20).layout(1).position())).board.mines is None


def test_a_lost_game_is_read_without_hindsight():
    hit = LAYOUT.mine_cells[7]
    board = read(screenshot(BOARD, mines=LAYOUT.mine_cells, hit=hit)).board
    assert (board.cells, board.clicked) == (BOARD.cells, hit)


@pytest.mark.parametrize("lost", [130, 30 + 24 * 3, 30 + 24])
def test_a_cut_board_is_a_question(lost):
    image = screenshot(BOARD)
    with pytest.raises(ms.BoardError, match="cut off"):
        read(image.crop((0, 0, image.width, image.height - lost)))


@pytest.mark.parametrize("top", [85 + 24 * 13, 88 + 24 * 11])
def test_a_board_under_a_banner_is_a_question(top):
    image = screenshot(BOARD, "dark")
    ImageDraw.Draw(image).rectangle((0, top, *image.size), "white")
    with pytest.raises(ms.BoardError, match="unsure of the board's size"):
        read(image)


def test_a_size_that_is_given_must_be_the_boards():
    with pytest.raises(ms.BoardError, match=r"16x16 cells|may go on"):
        read(screenshot(BOARD), size=(12, 16))


def analysed(tmp_path, image, *options):
    image.save(tmp_path / "shot.png")
    done = msa("analyze", tmp_path / "shot.png", "--json", "--budget", 5, *options)
    assert done.returncode == 0
    return records(done)[0]


def test_covered_cells_prove_nothing(tmp_path):
    image = screenshot(BOARD, counter="040")
    ImageDraw.Draw(image).rectangle((35 + 24, 85 + 24, 35 + 24 * 5, 85 + 24 * 4), "#fff8d0", "black")
    found, truth = analysed(tmp_path, image, "--best"), ms.analyze(BOARD)
    assert found["unsure"] == [[row, col] for row in (2, 3, 4) for col in (2, 3, 4, 5)] and not found["exact"]
    assert found["safe"] and all(truth.mine_probability[row - 1, col - 1] == 0 for row, col in found["safe"])
    drawn = analysed(tmp_path, image, "--image", tmp_path / "odds.svg")
    assert records(msa("analyze", tmp_path / "odds.svg", "--json"))[0]["reason"] == drawn["reason"]
    assert msa("check", tmp_path / "shot.png", "--expect", "safe-move").returncode == 0
    assert found["best"] in found["safe"] and "could not be read" in found["reason"]


def test_an_assumed_total_gives_odds_and_no_proof(tmp_path):
    board = ms.Deal.preset("beginner").layout(2).position()
    found = analysed(tmp_path, screenshot(board))
    assert (found["mines"], found["assumed_mines"], found["exact"], found["layouts"]) == (
        None,
        10,
        False,
        None,
    )
    assert [cell["mine"] for cell in found["cells"]] == ms.analyze(board).mine_probability[
        board.hidden
    ].tolist()
    assert (
        "assume 10 mines" in found["reason"] and analysed(tmp_path, screenshot(board), "--mines", 10)["exact"]
    )


def test_a_total_that_would_settle_cells_is_not_assumed(tmp_path):
    mines = np.zeros((9, 9), bool)
    mines[:2, :2] = mines[4, 1::2] = mines[7, 1:6:2] = True
    layout = ms.Layout.from_array(mines)
    board = ms.Board.from_array(np.where(mines, ms.HIDDEN, layout.counts))
    assert ms.analyze(ms.Board.from_array(board.to_array(), 10)).safe == [(0, 0)]
    found = analysed(tmp_path, screenshot(board), "--best")
    assert found["safe"] == [] and not (found["exact"] or found["best_exact"] or found["assumed_mines"])
    assert found["cells"][0]["mine"] == 0.5 and found["status"] == "unknown"
    assert (
        "--mines" in msa("check", tmp_path / "shot.png", "--expect", "forced-guess").stderr.splitlines()[-1]
    )


def test_deep_grey_transparent_and_enlarged_pictures():
    small = ms.Deal.preset("beginner").layout(1).position()
    image = screenshot(small, "flat")
    grey = Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257)
    clear = np.array(image.convert("RGBA"))
    clear[np.abs(clear[..., :3] - [244, 240, 230]).max(axis=2) < 6] = 0
    clear[clear[..., :3].min(axis=2) > 246, :3] = 150
    for each in (
        grey,
        Image.fromarray(clear),
        image.resize((6 * image.width, 6 * image.height), Image.NEAREST),
    ):
        assert read(each).board.cells == small.cells


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (30, 30), (9000, 2)])
def test_a_tiny_picture_is_refused(size):
    for options in {}, {"size": (9, 9)}:
        with pytest.raises(ms.BoardError, match="no board"):
            read(Image.new("RGB", size), **options)


def test_hexagons_are_not_read_as_squares():
    image = Image.new("RGB", (700, 640), "white")
    pen = ImageDraw.Draw(image)
    for (row, col), code in np.ndenumerate(BOARD.to_array()):
        x, y = 50 + 38 * (col + row % 2 / 2), 60 + 33 * row
        pen.regular_polygon((x, y, 21), 6, 30, "#ddd" if code < ms.HIDDEN else "#69c")
        pen.text((x, y), str(code) if 0 < code < ms.HIDDEN else "", "black", anchor="mm", font_size=22)
    with pytest.raises(ms.BoardError, match="no board"):
        read(image)


@pytest.mark.parametrize(("is_covered", "good"), [(False, "exact"), (True, "unsure")])
def test_random_skins(is_covered, good):
    found = Counter(outcome(*random_screenshot(seed, is_covered)) for seed in range(25))
    assert not found["wrong"] and found["exact"] + found["unsure"] >= 20 and found[good] >= 10


def test_size_and_crop_pick_one_of_two_boards():
    other = ms.Deal.preset("beginner").layout(1).position()
    left, right = screenshot(BOARD), screenshot(other)
    both = Image.new("RGB", (left.width + right.width, left.height))
    both.paste(left)
    both.paste(right, (left.width, 0))
    assert read(both, crop=(left.width, 0, *right.size), size=(9, 9)).board.cells == other.cells
    with pytest.raises(ms.BoardError, match="more than one board"):
        read(both)


def test_commands_and_bad_pictures(tmp_path):
    screenshot(BOARD).save(tmp_path / "a.png")
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (200, 300, 3), np.uint8)).save(
        tmp_path / "b.png"
    )
    (tmp_path / "c.png").write_bytes((tmp_path / "a.png").read_bytes()[:900])
    Image.new("1", (8000, 7000)).save(tmp_path / "d.png")
    done = msa("analyze", tmp_path, "--json")
    good, broken, huge = records(done)
    assert (good["assumed_mines"], good["unsure"]) == (40, []) and "b.png: skipped" in done.stderr
    assert "broken or cut off" in broken["error"] and "50 megapixels" in huge["error"]
    done = msa("convert", tmp_path / "a.png", "--image", tmp_path / "reading.svg")
    assert ms.parse(done.stdout, mines=40) == BOARD and "<image" in (tmp_path / "reading.svg").read_text(
        "utf-8"
    )


def labelled(folder):
    return {label["file"]: label for label in cases(f"public/{folder}/labels.jsonl")}


def outcome_of(path, rows):
    return outcome(shared(path).read_bytes(), ms.parse("\n".join(rows).replace("*", "?"), kind="position"))


@pytest.mark.parametrize(
    ("folder", "may_miss"), [("screenshots", ["35-antimine.png"]), ("more-screenshots", [])]
)
def test_real_screenshots(folder, may_miss):
    for name, label in labelled(folder).items():
        if label["grid"] is None:
            with pytest.raises(ms.BoardError):
                ms.load(shared(f"public/{folder}/{name}"))
        else:
            found = outcome_of(f"public/{folder}/{name}", label["grid"])
            assert found == "exact" or (name in may_miss and found != "wrong"), name


@pytest.mark.parametrize(
    ("name", "original"),
    [
        ("covered-cursor", "19-classic.png"),
        ("covered-cursor-total", "12-classic.png"),
        ("covered-dialog", "04-classic.png"),
        ("covered-tooltip", "04-classic.png"),
        ("covered-window-over", "10-classic.png"),
        ("wrong-flag", "19-classic.png"),
    ],
)
def test_real_covered_screenshots(name, original):
    rows = labelled("screenshots")[original]["grid"]
    assert outcome_of(f"public/more-screenshots/{name}.png", rows) in ("exact", "unsure")


GREY = "0001?????/0012?????/001??????/0112?????/01?21????/011112???/000001???/011101???/01?101???"


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("corner-zero", "001???/001???/11????/??????/????2?/??????"),
        ("first-click", "001???/001???/111???/??????/??????/??????"),
        ("middle", "?????????/?11111???/?10001???/?10001???/?11111???" + "/?????????" * 4),
        ("borderless", "????????/" * 5 + "11211211/00000000/01110000/01?10000/01110000"),
        ("grey-16-bit", GREY),
        ("transparent", GREY),
    ],
)
def test_the_shared_faults(name, rows):
    entry = screenshots.read(shared(f"faults/{name}.png").read_bytes(), ReadOptions())
    assert str(entry.board).split() == rows.split("/")
    assert bool(entry.doubt) == (ms.analyze(entry.board).status == "inconsistent")


def test_the_shared_faults_that_are_no_plain_reading():
    (twelve,) = records(msa("analyze", shared("faults/twelve.png"), "--json"))
    assert not twelve["exact"] and not {(1, 9), (9, 9)} & set(map(tuple, twelve["safe"]))
    assert all(cell["mine"] > 0 for cell in twelve["cells"] if cell["cell"] in ([1, 9], [9, 9]))
    assert "no board" in msa("analyze", shared("faults/1x1.png")).stderr
    assert "more than one" in msa("analyze", shared("public/more-screenshots/two-boards.png")).stderr
