import io
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import msa, records, shared

import msanalysis as ms
from benchmarks.drawing import screenshot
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
    assert entry.board == board and not entry.doubt and "assumed" in entry.notes[0]


def test_the_total():
    board = with_flags(BOARD, 3)
    assert read(screenshot(board, counter="042")).board.mines == 45
    assert read(screenshot(board, counter="042"), mines=41).board.mines == 41
    assert read(screenshot(ms.Deal(12, 13, 20).layout(1).position())).board.mines is None


def test_a_lost_game_is_read_without_hindsight():
    hit = LAYOUT.mine_cells[7]
    board = read(screenshot(BOARD, mines=LAYOUT.mine_cells, hit=hit)).board
    assert (board.cells, board.clicked) == (BOARD.cells, hit)


def test_a_covered_or_cut_board_is_said_to_be():
    image = screenshot(BOARD)
    assert "cut off" in read(image.crop((0, 0, image.width, image.height - 130))).doubt
    ImageDraw.Draw(image).rectangle((150, 200, 270, 290), "#fff8d0", "black")
    assert read(image).picture.unsure


def test_size_and_crop_pick_one_of_two_boards():
    other = ms.Deal.preset("beginner").layout(1).position()
    left, right = screenshot(BOARD), screenshot(other)
    both = Image.new("RGB", (left.width + right.width, left.height))
    both.paste(left)
    both.paste(right, (left.width, 0))
    assert read(both, crop=(left.width, 0, *right.size), size=(9, 9)).board == other


def test_commands_and_bad_pictures(tmp_path):
    screenshot(BOARD).save(tmp_path / "a.png")
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (200, 300, 3), np.uint8)).save(
        tmp_path / "b.png"
    )
    (tmp_path / "c.png").write_bytes((tmp_path / "a.png").read_bytes()[:900])
    Image.new("1", (8000, 7000)).save(tmp_path / "d.png")
    done = msa("analyze", tmp_path, "--json")
    good, broken, huge = records(done)
    assert (good["mines"], good["unsure"]) == (40, []) and "b.png: skipped" in done.stderr
    assert "broken or cut off" in broken["error"] and "50 megapixels" in huge["error"]
    done = msa("convert", tmp_path / "a.png", "--image", tmp_path / "reading.svg")
    assert ms.parse(done.stdout) == BOARD and "<image" in (tmp_path / "reading.svg").read_text()


def test_real_screenshots():
    folder, right, warned = shared("public/screenshots"), [], 0
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        data = (folder / label["file"]).read_bytes()
        if label["grid"] is None:
            with pytest.raises(ms.BoardError, match="no board"):
                screenshots.read(data, ReadOptions())
            continue
        entry, hide = screenshots.read(data, ReadOptions()), str.maketrans("F*", "??")
        if str(entry.board).translate(hide).split() == [row.translate(hide) for row in label["grid"]]:
            right.append(label["style"])
            warned += bool(entry.doubt)
        else:
            assert entry.doubt
    assert len(right) >= 25 and right.count("classic") == 14 and warned <= len(right) / 5
