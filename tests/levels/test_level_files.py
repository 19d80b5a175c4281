"""Levels and packs as people write them, and what survives being written again."""

import json

import pytest
from hypothesis import given
from support import layouts, msa, records

import msanalysis as ms

GRID, SOLUTION = "????\n???1\n????\n", "*211\n23*1\n1*2s\n"
TEXT = f"variant: quad\nmines: 3\n{GRID}solution:\n{SOLUTION}"
LEVEL = ms.parse(TEXT)
AS_JSON = {"kind": "level", "variant": "quad", "mines": 3, "grid": GRID.split(), "solution": SOLUTION.split()}


def test_a_level_has_what_its_file_says():
    assert (LEVEL.open_cells, LEVEL.blanks, LEVEL.mines, LEVEL.safe_cells) == ([(1, 3)], [(2, 3)], 3, 9)
    assert LEVEL.layout.mine_cells == [(0, 0), (1, 2), (2, 1)]
    assert ms.Level.of(LEVEL.layout, [(1, 3)], [(2, 3)]) == LEVEL
    assert ms.dumps(LEVEL) == TEXT
    assert ms.analyze(LEVEL).board == LEVEL.position == ms.parse(TEXT, kind="position")
    assert ms.parse(TEXT, kind="layout") == LEVEL.layout


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("solution:", "\nSolution :\n"),
        TEXT.replace("solution:", "**Solution:**"),
        TEXT.replace("solution:", "solution"),
        TEXT.replace("*211\n23*1\n1*2s", "* 2 1 1\n2 3 * 1\n1 * 2 s"),
        TEXT.replace("*211\n23*1\n1*2s", "*...\n..*.\n.*.s"),
        TEXT.replace("*", "x"),
        TEXT.replace("?", "."),
        f"variant: quad\n```\n{GRID}```\nsolution:\n```\n{SOLUTION}```\nmines: 3\n",
        f"kind: level\nvariant: quad\n{GRID}mines: 3\nsolution:\n{SOLUTION}",
        json.dumps(AS_JSON, indent=2),
        json.dumps({name: value for name, value in AS_JSON.items() if name != "kind"}),
        json.dumps(
            AS_JSON | {"solution": [[int(s) if s.isdigit() else s for s in row] for row in SOLUTION.split()]}
        ),
        json.dumps(
            {"variant": "quad", "mines": 3, "levels": [{"grid": GRID.split(), "solution": SOLUTION.split()}]}
        ),
    ],
)
def test_ways_to_write_one_level(text):
    assert ms.parse(text) == LEVEL


@pytest.mark.parametrize("between", ["", "\n", "---\n"])
def test_levels_follow_one_another(between, tmp_path):
    bare = "1??\nsolution:\n1*1\n"
    (path := tmp_path / "levels.txt").write_text(
        between.join([TEXT, TEXT]) + (between or "\n").join(["", bare, bare])
    )
    assert list(ms.load_all(path)) == [LEVEL, LEVEL, ms.parse(bare), ms.parse(bare)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("23*1", "24*1", "line 8, column 2: the solution says 4, but the mines make it 3"),
        ("???1", "???2", "line 4, column 4: the start says 2, but the mines make it 1"),
        ("???1", "??s1", "line 4, column 3: the start has this cell open, but the solution has a mine"),
        ("???1", "*??1", "line 4, column 1: the start has a mine here, but the solution has none"),
        ("1*2s", "1*2?", "line 9, column 4: the solution has a hidden cell"),
        ("\n1*2s", "", "line 7, column 1: the solution is 4x2, and the grid above it 4x3"),
        ("mines: 3", "mines: 4", "line 2: the total is 4 mines, but the solution has 3"),
        ("quad", "dual", "line 1: this layout breaks the dual rule at 1,1"),
        ("mines: 3", "start: 1,2", "line 2: a level has no first click"),
        (SOLUTION, "", "line 6: no grid follows this line"),
        (SOLUTION, f"{SOLUTION}solution:\n{SOLUTION}", "line 10: this level has a solution already"),
        ("variant: quad", "rules: quad", "line 1, column 1: rules: quad names other rules"),
    ],
)
def test_a_fault_is_named_with_its_place(old, new, message):
    with pytest.raises(ms.BoardError) as caught:
        ms.parse(TEXT.replace(old, new))
    assert str(caught.value).startswith(message)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("variant: liar\n2??\nsolution:\n0*0", "the start says 2, but the solution 0"),
        ("variant: liar\n2??\nsolution:\n.*.", "which way a clue lies"),
        ("clues: ranked\n3???\nsolution:\n..*.", "the mines make it another rank"),
        ("cascade: no\n1?\nsolution:\n1*", "its zeros cascade"),
        ("1?~\nsolution:\n1*1", "only one of the two grids has a hole"),
        ("clues: ranked\n0???\nsolution:\n..*.", "its neighbours must be open too"),
        ('{"kind": "level", "grid": ["1?"]}', 'needs a "solution"'),
        ('{"levels": []}', "this pack has no levels"),
        ('{"varient": "knight", "levels": [{"grid": ["??"], "solution": ["*."]}]}', "did you mean 'variant'"),
        ('{"levels": [{"grid": ["1?"]}, {"grid": ["1?"], "solution": ["1*"]}]}', 'needs a "solution"'),
        ("kind: level\n1??", "a level also has a line 'solution:'"),
    ],
)
def test_other_refusals(text, cause):
    with pytest.raises(ms.BoardError, match=cause):
        ms.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "title: Ring\nvariant: wall\nmines: 2\n? ? ?\nsolution:\n* 1+1 *",
        "variant: eyesight\nmines: 0\nsize: 1x10\n" + "?\n" * 10 + "solution:\n" + "10\n" * 10,
        "mines: 1\nsize: 3x2\n~~~\n1??\nsolution:\n~~~\n1*s",
    ],
)
@pytest.mark.parametrize("format", ["text", "json"])
def test_long_clues_holes_and_titles_are_read_back(text, format):
    level = ms.parse(text)
    again = ms.parse(ms.dumps(level, format))
    assert again == level and again.title == ("Ring" if "title" in text else None)


def test_words_that_a_spreadsheet_would_change_stay_clues_in_json():
    own = ms.Variant(name="any", shows=lambda around: "true" if any(around.values()) else "none")
    level = ms.Level.of(ms.Layout.from_array([[0, 0, 1]], variant=own), [(0, 0)])
    assert ms.parse(ms.dumps(level, "json"), variant=own) == level


def test_a_level_with_no_total_is_played_without_one():
    text = "1??\nsolution:\n1*1"
    with pytest.warns(ms.MinesweeperWarning, match="does not tell its mine total"):
        assert ms.check(ms.parse(text)).verdict == "forced-guess"
    assert ms.check(ms.parse(text, mines=1)).verdict == "no-guess"


def test_a_ranked_level_is_checked_and_explained():
    level = ms.parse("clues: ranked\nmines: 2\n12??\n12??\n12??\nsolution:\n....\n..*s\n...*")
    assert str(level.solution) == "1211\n12*s\n122*" and ms.parse(ms.dumps(level, "json")) == level
    assert (ms.check(level).verdict, ms.check(level).grade) == ("no-guess", None)
    assert ms.solve_steps(level).end == "cleared"
    easy = ms.parse("clues: ranked\nmines: 1\n12??\nsolution:\n..*s")
    assert (ms.check(easy).verdict, ms.solve_steps(easy).opened) == ("no-guess", {1: {(0, 3): None}})


@given(layouts(4, "ranked"))
def test_a_ranked_level_that_starts_as_a_first_click_does_goes_as_that_layout(layout):
    start = ms.dumps(layout.position()).replace("kind: position\n", "")
    ours, theirs = ms.check(ms.parse(f"{start}solution:\n{layout}")), ms.check(layout)
    assert (ours.verdict, ours.opened, ours.position) == (theirs.verdict, theirs.opened, theirs.position)


def test_a_number_in_a_layout_is_not_dropped_without_a_word():
    text = "start: 1,1\n.....\n...*.\n1*2..\n"
    with pytest.warns(ms.MinesweeperWarning, match="the number at 3,1 opens no cell"):
        layout = ms.parse(text)
    assert ms.parse(text, kind="level") == ms.Level.of(layout, [(2, 0), (2, 2)])
    assert ms.Level.of(layout).position == layout.position()


def test_only_a_start_that_is_unused_gets_a_note():
    done = msa("convert", "-", "--kind", "level", "--start", "1,1", stdin=".....\n...*.\n1*2..\n")
    assert "001??" in done.stdout and not done.stderr
    assert "--start has no effect on a level" in msa("convert", "-", "--start", "1,2", stdin=TEXT).stderr


def test_other_formats_say_what_they_lose_and_pictures_keep_the_secret(tmp_path):
    level = ms.parse("mines: 1\n1??\nsolution:\n1*s")
    with pytest.warns(ms.MinesweeperWarning, match="cannot hold the level's solution"):
        assert ms.dumps(level, "mine") == "3x1x1\n1HH\n"
    with pytest.raises(ms.BoardError, match="tatham cannot hold a level"):
        ms.dumps(level, "tatham")
    ms.save_image(level, tmp_path / "level.svg")
    assert ms.load(tmp_path / "level.svg") == level.position


STUCK = {"kind": "level", "mines": 1, "grid": ["??", "??", "s?"], "solution": ["*1", "11", "s0"]}
OWN = {
    "id": 7,
    "world": "Hex Forest",
    "tags": ["snake"],
    "start": "intro",
    "minutes": 5,
    "score": 500,
    "added": "May",
}


@pytest.mark.parametrize("command", ["convert", "mend"])
@pytest.mark.parametrize("head", [None, {}, {"title": "Über", "version": "2.1", "art": {"sky": [1, 2]}}])
def test_a_pack_keeps_its_order_and_its_makers_fields(command, head, tmp_path):
    levels = [STUCK | OWN | {"title": "b"}, AS_JSON | {"title": {"fr": "Début"}, "grade": "easy"}]
    levels[0] |= {"grade": 1, "added": ["by us"]}
    (pack := tmp_path / "pack.json").write_text(
        json.dumps(levels if head is None else head | {"levels": levels})
    )
    for _ in range(2):
        done = msa(command, pack, "--out", pack, "--force")
        assert done.returncode == 0 and "left out" not in done.stderr
    written = json.loads(pack.read_text())
    assert head is None or written == head | {"levels": written["levels"]}
    first, second = written if head is None else written["levels"]
    assert first | OWN | {"title": "b", "added": ["by us"]} == first and second | levels[1] == second
    assert (first["grid"] == STUCK["grid"]) == (command == "convert")


def test_a_pack_of_one_stays_a_pack_and_other_outputs_say_what_they_lack(tmp_path):
    (pack := tmp_path / "pack.json").write_text(json.dumps([AS_JSON]))
    msa("convert", pack, "--out", tmp_path / "list.json")
    assert len(json.loads((tmp_path / "list.json").read_text())) == 1
    pack.write_text(json.dumps({"author": "us", "levels": [AS_JSON]}))
    done = msa("convert", pack)
    assert done.stdout == TEXT and "left out the pack's own 'author'" in done.stderr
    done = msa("convert", tmp_path / "list.json", pack, "--out", tmp_path / "both.json")
    assert len(json.loads((tmp_path / "both.json").read_text())) == 2 and "pack.json: left out" in done.stderr


def test_levels_are_named_and_a_bad_one_stops_nothing(tmp_path):
    bad = AS_JSON | {"mines": 2, "title": "Broken"}
    levels = [
        AS_JSON | {"title": "One\x1b"},
        bad,
        AS_JSON | {"number": 12},
        AS_JSON | {"seed": 1, "number": 0},
    ]
    (tmp_path / "p.json").write_text('{"levels": [\n' + ",\n".join(map(json.dumps, levels)) + "]}")
    done = msa("check", "p.json", "--json", cwd=tmp_path)
    names = ["p.json:2 (One\x1b)", "p.json:3 (Broken)", "p.json:4 (level 12)", "p.json:5 (level 4)"]
    assert [record["source"] for record in records(done)] == names and done.returncode == 2
    assert "p.json (Broken), line 3: the total is 2 mines" in done.stderr
    assert "\x1b" not in msa("check", "p.json", cwd=tmp_path).stdout
    assert (
        "q.json lacks the 1 board that failed"
        in msa("mend", "p.json", "--out", "q.json", cwd=tmp_path).stderr
    )
