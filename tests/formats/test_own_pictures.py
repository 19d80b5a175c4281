"""What we draw can be read again, and a title in it stays legible."""

import io
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw, PngImagePlugin
from pypdf import PdfReader
from support import FINNED, msa, records

import msanalysis as ms
from msanalysis.render.lettering import fitted, runs, width_of

LAYOUT = ms.parse("start: 1,1\n...*\n....\n.*..")
TITLE = "Сапёр 扫雷 マイン Łódź"


@pytest.mark.parametrize("kind", ["png", "svg"])
@pytest.mark.parametrize(
    "board", [replace(FINNED, title=f"<&> {TITLE}"), LAYOUT, ms.parse("clues: ranked\n1?\n??")]
)
def test_our_pictures_are_read_back(tmp_path, kind, board):
    ms.save_image(board, path := tmp_path / f"board.{kind}")
    assert ms.load(path) == board and ms.load(path).title == board.title


def test_a_picture_carries_only_what_it_shows(tmp_path):
    msa("analyze", "-", "--image", path := tmp_path / "odds.png", stdin=ms.dumps(LAYOUT))
    assert ms.load(path) == LAYOUT.position()


def test_the_text_of_a_picture_that_was_painted_over_does_not_count(tmp_path):
    ms.save_image(FINNED, path := tmp_path / "board.png")
    image, info = Image.open(path), PngImagePlugin.PngInfo()
    for name, value in image.text.items():
        info.add_text(name, value)
    ImageDraw.Draw(image).rectangle((0, 0, *image.size), "white")
    image.save(path, pnginfo=info)
    with pytest.raises(ms.BoardError, match="no board"):
        ms.load(path)


def test_another_programs_svg_is_refused():
    with pytest.raises(ms.BoardError, match="carries no board"):
        ms.parse('<?xml version="1.0"?>\n<svg><text>1 2 3</text></svg>')


def test_a_booklet_prints_a_title_in_its_own_letters(tmp_path):
    msa("convert", "-", "--out", path := tmp_path / "book.pdf", stdin=f"title: {TITLE}\nmines: 1\n11\n1?\n")
    assert TITLE.replace(" ", "") in "".join(
        PdfReader(io.BytesIO(path.read_bytes())).pages[1].extract_text().split()
    )


def test_letters_that_cannot_be_drawn_are_spelt_out():
    assert runs("a雷กא") == [
        ("DejaVuSans", "a"),
        ("DroidSansFallback", "雷"),
        ("DejaVuSans", r"\u0e01\u05d0"),
    ]
    assert 90 < width_of(cut := fitted("雷" * 99, 8, 100), 8) <= 100 and cut.endswith("雷…")


@pytest.mark.parametrize("command", [["analyze"], ["explain"], ["explain", "--steps"]])
def test_every_picture_keeps_the_unsure_cells(tmp_path, command):
    msa(*command, "-", "--image", tmp_path / "a.png", stdin="unsure: [[1, 5]]\n1?1??\nsssss\n")
    assert records(msa("convert", tmp_path / "a.png", "--to", "json"))[0]["unsure"] == [[1, 5]]
