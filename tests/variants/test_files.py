"""Variants as people name and type them. What cannot be read as meant is refused, not read as squares."""

import json
import sys

import pytest

import msanalysis as ms

HEX = "variant: hex\nmines: 3\n01??\n02??\n01??\n"
WALL = "variant: wall\nmines: 4\n? ? ?\n? 1+3 ?\n? ? ~\n"
HALVED = ms.Variant("wrap", name="mine", shows=lambda around: sum(around.values()) // 2)


@pytest.mark.parametrize(
    ("text", "options", "clean"),
    [
        ("mines: 3\n0 1 ? ?\n 0 2 ? ?\n0 1 ? ?\n", {}, HEX),
        ("Variant = HEX\nmines: 3\n  0   1   x   x\n    0   2   x   x\n  0   1   x   x\n", {}, HEX),
        ("A hexagonal board.\n\nmines: 3\n01##\n02##\n01##\n", {"variant": "hex"}, HEX),
        ("variant,hex\nmines,3\n0,1,?,?\n0,2,?,?\n0,1,?,?\n", {}, HEX),
        ('{"variant": ["hex"], "mines": 3, "board": ["01??", "02??", "01??"]}', {}, HEX),
        (f"~~~\n{HEX}~~~\n", {}, HEX),
        (" ? ?\n? 2 ?\n ? ?\n", {}, "variant: hex\n~??\n?2?\n~??\n"),
        ("variant: wall\nmines: 4\n?\t?\t?\n?\t3+1\t?\n?\t?\t~\n", {}, WALL),
        ('{"variant": "wall", "mines": 4, "grid": ["? ? ?", "? 1+3 ?", "? ? ~"]}', {}, WALL),
        (
            '{"variant": "wall", "mines": 4, "grid": [["?", "?", "?"], ["?", "1+3", "?"], ["?", "?", "~"]]}',
            {},
            WALL,
        ),
        ("variant: wrap, hex\nclues: ranked\n1?\n??\n", {}, "variant: ranked hex wrap\n1?\n??\n"),
        ("variant: liar\n1 ?\n ? ?\n", {}, "variant: hex liar\n1?\n??\n"),
        ("variant: hex\nmines: 3\n01??\n 02??\n01??\n", {}, HEX),
        ("variant: standard\n1?\n??\n", {}, "1?\n??\n"),
        ("mines: 1\n~~~\n1??\n???\n~~~\n", {}, "mines: 1\n1??\n???\n"),
        ("~~~~\n1???\n~~~~\n", {}, '{"kind": "position", "grid": ["~~~~", "1???", "~~~~"]}'),
        ('{"variant": "hex", "rows": 2, "cols": 2, "mines": [[0, 1]]}', {}, "variant: hex\n.*\n..\n"),
    ],
)
def test_the_same_board_as_a_clean_file(text, options, clean):
    assert ms.parse(text, **options) == ms.parse(clean)


def test_a_clue_above_9_is_no_code():
    board = ms.parse("variant: eyesight\n10 ? ? ? ? ? ? ? ? ? ? 11\n")
    assert (board.clue((0, 0)), board.clue((0, 1)), board.clue((0, 11))) == (10, None, 11)
    assert board.to_array()[0, 0] == ms.LONG_CLUE and ms.analyze(board).layouts == 0
    assert ms.parse("variant: eyesight\n1 2 3 4\n? ? ? ?\n? ? ? ?\n").rows == 3
    with pytest.raises(ms.BoardError, match="clue or a code"):
        ms.Board.from_array([[10, -1]], hidden=-1, variant="triangle")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("mines: 1\nvariant: hx\n1?\n", {}, "line 2: 'hx' names no variant; did you mean hex"),
        ("varient: knight\n1?\n", {}, "knight"),
        ("variant: hex triangle\n1?\n", {}, "one grid, not both hex and triangle"),
        ("variant: liar wall\n1?\n", {}, "one clue rule, not both liar and wall"),
        ("variant: liar\nclues: ranked\n1?\n", {}, "not both liar and ranked"),
        ("clues: liar\n1?\n", {}, "write 'variant: liar'"),
        ("variant: hex wall\n1?\n", {}, "wall does not go with hex"),
        ("variant: eyesight wrap\n1?\n", {}, "eyesight does not go with wrap"),
        ("variant: quad\n1?\n?~\n", {}, "quad does not go with holes"),
        ("variant: triangle snake\n1?\n", {}, "snake does not go with triangle"),
        ("variant: radius-2 ranked\n1?\n", {}, "ranked is for at most 8 neighbours"),
        ("variant: hex wrap\n1?\n??\n??\n", {}, "line 1: hex wrap needs an even height"),
        ("variant: triangle wrap\n1??\n???\n", {}, "even height and width"),
        ("variant: quad\n...\n..*\n", {}, "breaks the quad rule"),
        ("variant: liar\nstart: 1,1\n1*\n", {}, "says 1, but its mines make it 0 or 2"),
        ('{"kind": "layout", "variant": "liar", "grid": ["1*"], "version": 1}', {}, "1,1 says 1, but"),
        (
            ms.dumps(ms.parse("1?\n??", variant=ms.Variant(name="hex", offsets=[(0, 1)]))),
            {},
            "'own-hex' names no",
        ),
        ("start: 1,1\n~.*\n", {}, "the start is a hole"),
        (
            "variant: knight\n1 ? ?\n ? ? ?\n? ? ?\n",
            {},
            "staggered, as hexagons are, but the variant is knight",
        ),
        ("1 ? ? ?\n ? ? ? ?\n? ? ?\n ? ? ? ?\n? ? ? ?\n", {}, "line 3"),
        ("variant: hex wrap\n ? ?\n0 ?\n ? ?\n? ?\n", {}, "the second to the right"),
        ("?1?\n ?2?\n???\n", {}, "staggered"),
        ("variant: hex\n ?1?\n?2?\n", {}, "staggered"),
        ("variant: hex\n? 1 ? ?\n ?   2 ?\n? ? ? ?\n", {}, "write ~ for each hole"),
        ("Eyesight\n?1?\n???\n", {}, "'eyesight' names other rules"),
        ("mode: dual\n?1?\n???\n", {}, "write 'variant: dual'"),
        ("? 1+3 ?\n? ? ?\n? ? ?\n", {}, "variant: wall"),
        (HEX, {"variant": "knight"}, "variant is hex, not knight"),
        (ms.dumps(ms.parse("1?\n??", variant=HALVED)), {}, "--variant module:name"),
        ("variant: this:s\n1?\n", {}, "names no variant"),
        ("variant: connected\n" + ("?" * 51 + "\n") * 50, {}, "past the limit of 2,500 cells"),
    ],
)
def test_a_refusal_names_the_cause(text, options, cause):
    with pytest.raises(ms.BoardError, match=cause):
        ms.parse(text, **options)
    assert "this" not in sys.modules


@pytest.mark.parametrize("text", [HEX, "mines: 1\n1?~\n", "variant: dual\nstart: 1,1\n.**\n"])
@pytest.mark.parametrize("format", ["mine", "tatham", "puzzlink", "mbf", "discord"])
def test_a_format_of_squares_refuses_a_variant(text, format):
    with pytest.raises(ms.BoardError, match="only the standard game"):
        ms.dumps(ms.parse(text), format)


def test_json_has_the_variant_and_spaced_rows():
    data = json.loads(ms.dumps(ms.parse(WALL), "json"))
    assert (data["variant"], data["grid"]) == ("wall", ["? ? ?", "? 1+3 ?", "? ? ~"])


@pytest.mark.parametrize(
    "text",
    [
        "start: 1,1\n..*.\n*...\n",
        "4x3:0,0,u104",
        '{"kind": "layout", "grid": ["..*", "*.."]}',
        '{"rows": 2, "cols": 2, "mines": [[0, 1]]}',
    ],
)
def test_lies_that_a_layout_does_not_give_are_chosen_with_a_note(text):
    with pytest.warns(ms.MinesweeperWarning, match="chose by chance"):
        layout = ms.parse(text, variant="liar")
    assert ms.parse(ms.dumps(layout)) == layout and "." not in str(layout)


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ({"offsets": [(0, 0)]}, "none is"),
        ({"offsets": [(0, 1), (0, 1)]}, "different steps"),
        ({"words": "hex", "offsets": [(0, 1)]}, "one grid"),
        ({"words": "radius-2", "shows": len}, "at most 16 neighbours"),
        ({"shows": lambda around: around[9, 9]}, "the rule own fails on the neighbours .*KeyError"),
        ({"shows": lambda around: "two words"}, "a clue is a whole number, or a word"),
        ({"shows": lambda around: 0.5}, "a clue is a whole number, or a word"),
        ({"shows": lambda around: "s"}, "is not F or s"),
    ],
)
def test_a_bad_rule_of_ones_own(definition, cause):
    with pytest.raises(ms.MinesweeperError, match=cause):
        ms.Deal(3, 3, 1, "safe", variant=ms.Variant(**definition)).layout(1).position()


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_a_picture_is_read_back(kind, tmp_path):
    for number, text in enumerate([HEX, WALL, "variant: triangle\n~1?\n???\n"]):
        ms.save_image(ms.analyze(ms.parse(text)), path := tmp_path / f"{number}.{kind}")
        assert ms.load(path) == ms.parse(text)


def test_cells_are_drawn_in_their_shape():
    def corners(text):
        polygons = ms.parse(text)._repr_svg_().split('<polygon points="')[1:]
        return [polygon.partition('"')[0].split() for polygon in polygons]

    hexagons, triangles = corners("variant: hex\n1?\n?~\n"), corners("variant: triangle\n1?\n?~\n")
    assert [len(cell) for cell in hexagons + triangles] == [6, 6, 6, 3, 3, 3]
    # Each hexagon shares a side with both others. The first triangle points up, and shares one with each.
    assert [len({*hexagons[a]} & {*hexagons[b]}) for a, b in ((0, 1), (0, 2), (1, 2))] == [2, 2, 2]
    assert [len({*triangles[a]} & {*triangles[b]}) for a, b in ((0, 1), (0, 2), (1, 2))] == [2, 2, 1]


def test_clues_that_count_up_along_two_edges_are_no_labels():
    board = ms.parse("variant: liar\n? 1 2\n1 ? ?\n2 ? ?")
    assert (board.rows, board.cols, board.clue((2, 0))) == (3, 3, 2)
    with pytest.warns(ms.MinesweeperWarning, match="labels"):
        assert str(ms.parse("variant: liar\n  1 2\n1 ? 1\n2 ? ?")) == "?1\n??"
