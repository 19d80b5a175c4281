"""Making, checking, mending, playing and printing levels and packs."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader
from support import ROOT, msa, records

import msanalysis as ms
from msanalysis.analysis.twins import fingerprint
from msanalysis.formats.options import Entry
from msanalysis.generating.levels import usual_total
from msanalysis.model.variant import PARTS
from msanalysis.play.practice import game_on
from msanalysis.tasks.generating import boards_of
from msanalysis.tasks.packs import PackSurvey

PACKS = ROOT / "puzzles" / "levels"
QUAD = "variant: quad\nmines: 3\n????\n???1\n????\nsolution:\n*211\n23*1\n1*2s\n"
COIN = "mines: 1\n??\n11\nsolution:\n*s\n11\n"


def made(words, size=(6, 6), seed=1, **wishes):
    variant = ms.Variant(words)
    deal = ms.Deal(*size, usual_total(variant, *size), "safe", variant=variant)
    return ms.Recipe(deal, "level", **wishes).make(seed)


@pytest.mark.parametrize("word", ["wrap", *sorted(PARTS.keys() - {"square", "ranked"})])
def test_each_variant_has_a_pack_that_needs_its_rule(word):
    levels = list(ms.load_all(PACKS / f"{word}.json"))
    grades = [ms.check(level).grade for level in levels]
    assert grades == sorted(grades) and set(grades) == {1, 2, 3}
    for level in levels:
        assert str(level.variant) == word and len(level.blanks) == 2
        assert not any("A search" in step.text for step in ms.solve_steps(level).steps)
        if level.variant.placements:
            plain = ms.Level(replace(level.position, variant=ms.Variant()), level.solution)
            assert ms.check(plain).verdict == "forced-guess"
        elif word != "classic":
            with pytest.raises(ms.BoardError):
                ms.Level(replace(level.position, variant=ms.Variant()), level.solution)


@pytest.mark.parametrize("words", ["", "liar", "knight wrap", "quad"])
@pytest.mark.parametrize("grade", [1, 2, 3, 4])
def test_the_grade_is_met_and_no_open_cell_is_spare(words, grade):
    level = made(words, grade=grade)
    assert ms.check(level).grade == ms.difficulty(level).grade == grade
    for cell in level.open_cells:
        fewer = ms.Level.of(level.layout, set(level.open_cells) - {cell})
        assert (ms.check(fewer).grade or 5) > grade


@pytest.mark.parametrize("words", ["parity", "connected", "triplet"])
def test_full_size_levels_start_with_few_cells_and_have_no_heap_of_mines(words):
    levels = [made(words, (8, 8), seed) for seed in range(3)]
    assert {level.mines for level in levels} == {26} and levels[0] == made(words, (8, 8), 0)
    assert max(len(level.open_cells) for level in levels) <= (12 if words == "parity" else 5)
    assert words == "connected" or max(level.solution.cells.count(0) for level in levels) <= 8


def test_the_usual_total_suits_the_placements():
    totals = [
        usual_total(ms.Variant(words), side, side)
        for words, side in [("", 5), ("", 7), ("balance", 8), ("dual", 9)]
    ]
    assert totals == [10, 20, 24, 32]


def test_a_ramp_in_a_shape(tmp_path):
    (tmp_path / "shape.txt").write_text("~~..~~\n~....~\n......\n......\n~....~\n~~..~~\n")
    wish = ["generate", "--kind", "level", "--variant", "knight", "--shape", "shape.txt", "--seed", 1]
    wish += ["--blanks", 3, "--ramp", "--count", 8]
    assert msa(*wish, "--out", "pack.json", "--jobs", 2, cwd=tmp_path).returncode == 0
    pack = json.loads((tmp_path / "pack.json").read_text())
    assert pack == records(msa(*wish, "--json", "--jobs", 1, "--checkpoint", "journal", cwd=tmp_path))
    assert [level["grade"] for level in pack] == [1, 1, 2, 2, 3, 3, 4, 4]
    order = [(level["grade"], level["score"]) for level in pack]
    assert order == sorted(order) and sorted(level["number"] for level in pack) == list(range(8))
    for level in pack:
        assert (level["kind"], level["seed"], level["mines"], level["grid"][0][:2]) == ("level", 1, 10, "~~")
        assert "".join(level["solution"]).count("s") == 3 and "bbbv" not in level
    checked = records(msa("check", "pack.json", "--json", cwd=tmp_path))
    assert [(one["grade"], one["score"]) for one in checked] == order
    assert not any(one["duplicate"] or one["dip"] for one in checked)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--variant balance --mines 26", "there is no balance layout of 8x8 with 26 mines"),
        ("--size 33x32", "past the limit of 1,024 cells"),
        ("--blanks 39", "room for 0 to 38 blanks"),
        ("--ramp --count 3", "needs a --count of at least 4"),
        ("--format mine", "mine cannot hold a level"),
        ("--start 1,1", "a level has no first click"),
        ("--clues ranked", "not for ranked clues"),
    ],
)
def test_what_cannot_be_made_is_refused(options, cause):
    done = msa("generate", "--kind", "level", "--seed", 1, *options.split())
    assert done.returncode == 2 and cause in done.stderr


def turned(level, turn):
    grids = ("\n".join(map("".join, turn(np.array([*map(list, rows)])))) for rows in level.grids())
    return ms.parse("variant: {}\nmines: {}\n{}\nsolution:\n{}".format(level.variant, level.mines, *grids))


def test_twins_are_turned_and_mirrored_levels_and_no_others():
    level = ms.parse(QUAD)
    twins = [turned(level, turn) for turn in (np.fliplr, np.flipud, np.rot90, np.transpose)]
    assert {fingerprint(twin) for twin in twins} == {fingerprint(level)}
    changes = [("???1", "2??1"), ("1*2s", "1*21"), ("quad", "triplet"), ("mines: 3\n", "")]
    assert len({fingerprint(ms.parse(QUAD.replace(*change))) for change in [("", ""), *changes]}) == 5
    hexagons, triangles = made("hex", (4, 5)), made("triangle", (4, 5))
    assert fingerprint(turned(hexagons, lambda grid: np.rot90(grid, 2))) == fingerprint(hexagons)
    assert fingerprint(turned(triangles, np.fliplr)) == fingerprint(triangles)
    # One step round a hexagon of seven cells.
    before, after = "~?1\n???\n~??\nsolution:\n~*1\n110\n~00", "~??\n??1\n~??\nsolution:\n~1*\n011\n~00"
    assert fingerprint(ms.parse(f"variant: hex\n{before}")) == fingerprint(ms.parse(f"variant: hex\n{after}"))


def test_a_mine_in_another_row_of_hexagons_makes_no_twin():
    layouts = [ms.Layout.from_array(np.eye(7, dtype=int)[:, [row]], variant="hex") for row in range(7)]
    blank = [ms.Level.of(one, blanks=map(tuple, np.argwhere(one.to_array() == 0))) for one in layouts]
    prints = [fingerprint(level) for level in blank]
    assert prints == prints[::-1] and len(set(prints)) == 4


def test_a_packs_duplicates_and_dips(tmp_path):
    easy, _, medium, _, hard, _ = ms.load_all(PACKS / "classic.json")
    levels = [easy, hard, ms.parse(COIN), medium, turned(hard, np.fliplr)]
    (tmp_path / "a.jsonl").write_text("".join(ms.dumps(level, "json") for level in levels))
    (tmp_path / "b.jsonl").write_text(
        ms.dumps(made("", grade=1, seed=9), "json") + ms.dumps(ms.parse(QUAD), "json")
    )
    done = msa("check", "a.jsonl", "b.jsonl", "--expect", "no-guess", cwd=tmp_path)
    assert done.returncode == 1 and "Logic gives out here" in done.stdout
    assert "grade 1 (one clue): 2\ngrade 2 (two clues): 2\ngrade 3 (three or more clues): 2" in done.stdout
    assert "included: 1\n  a.jsonl:5 (level 5) repeats a.jsonl:2 (level 2)\n" in done.stdout
    assert done.stdout.endswith("grades: 1\n  a.jsonl:4 (level 4) is grade 2, after a grade 3\n")
    found = records(msa("check", "a.jsonl", "--json", "--expect", "safe-move", cwd=tmp_path))
    assert [one["passed"] for one in found] == [True, True, False, True, True]
    assert found[3]["easier_than"] == found[4]["duplicate_of"] == "a.jsonl:2 (level 2)"


def test_mending_regrades_and_respects_kept_cells():
    coin = json.loads(ms.dumps(ms.parse(COIN), "json")) | {"grade": None, "score": 9.5}
    [mended] = records(msa("mend", "-", "--json", stdin=json.dumps(coin)))
    assert mended == coin | {"grid": ["?s", "11"], "grade": 1, "score": 0, "added": [[1, 2]], "least": True}
    done = msa("mend", "-", "--json", stdin=json.dumps(mended | {"seed": 1, "grade": 4, "score": 21}))
    assert records(done) == [mended | {"seed": 1, "added": []}] and "its grade is now 1, not 4" in done.stderr
    with pytest.raises(ms.ImpossibleError):
        ms.mend(ms.parse(COIN), keep=[(0, 1)])


def test_running_out_of_time_is_no_verdict():
    done = msa("check", PACKS / "snake.json", "--budget", 0, "--json")
    assert done.returncode == 3 and all("verdict" not in record for record in records(done))


def test_a_dip_beside_a_level_with_no_grade_is_not_known():
    survey, found = PackSurvey(), [{"verdict": "no-guess", "grade": grade} for grade in (3, None, 1, 1)]
    for number, record in enumerate(found):
        survey.add(Entry(f"pack:{number}", file="pack"), record, str(number))
    assert [record["dip"] for record in found] == [False, None, None, False] and survey.ungraded == 1


def test_a_ramp_that_is_stopped_keeps_what_was_made():
    def parts():
        yield {"ranks": [[2, 9], [2, 1]], "boards": ["hard", "easy"]}
        raise KeyboardInterrupt

    kept = []
    with pytest.raises(KeyboardInterrupt):
        kept.extend(boards_of(parts(), ramp=True))
    assert kept == [b"easy", b"hard"]


def test_playing_a_level_of_a_pack(tmp_path):
    (tmp_path / "pack.txt").write_text(f"{COIN}---\n{QUAD.replace('mines: 3', '')}")
    done = msa("play", "pack.txt", "--level", 2, "--record", "game.json", stdin="3,4\n1,1\n", cwd=tmp_path)
    assert done.stdout.startswith("Quad 4x3. ") and "Mines left" not in done.stdout
    assert "safe, with no number" in done.stdout and "You lost" in done.stdout
    assert "Replayed: open 3,4; open 1,1" in msa("play", "--replay", "game.json", cwd=tmp_path).stdout
    assert "a game on a level" in msa("review", "game.json", cwd=tmp_path).stderr
    assert "there is no level 3; it has 2" in msa("play", "pack.txt", "--level", 3, cwd=tmp_path).stderr


def test_a_level_has_no_safe_first_click_and_its_known_mines_count_in_a_chord():
    game = game_on(ms.parse("mines: 1\n??\nsolution:\n*1"))
    game.open((0, 0))
    assert game.state == "lost"
    game = game_on(ms.parse("mines: 1\n*1?\nsolution:\n*10"))
    game.chord((0, 1))
    assert game.state == "won"


def test_steps_tell_what_each_cell_shows_and_end_with_every_mine():
    [solved] = records(msa("explain", "-", "--level", 2, "--steps", "--json", stdin=COIN + QUAD))
    assert solved["steps"][0]["opened"] == [{"cell": [3, 3], "clue": 2}, {"cell": [3, 4], "clue": "s"}]
    assert (
        "Opened: (3,3) shows 2; (3,4) shows no number." in msa("explain", "-", "--steps", stdin=QUAD).stdout
    )
    assert str(ms.solve_steps(ms.parse("mines: 2\n0???\nsolution:\n01**")).board) == "01**"


def test_a_step_of_two_facts_gives_its_working():
    def working(text):
        return next(step for step in ms.solve_steps(ms.parse(text)).steps if step.grade == 2).text.split(
            "\n"
        )[2:]

    assert working("variant: liar\n*???\n11??\n????") == [
        "The two share (1,2), (3,1) and (3,2).",
        "The 1 at (2,1) allows 1 mine there, since it has 1 mine already, and nothing else to decide.",
        "The 1 at (2,2) allows 0 or 1 mines there, since it has 1 mine already, and also (1,3), (2,3) and "
        "(3,3) to decide.",
        "Only 1 suits both, so (1,3), (2,3) and (3,3) are safe.",
    ]
    assert working("variant: liar\n1?1\n??s")[-1] == "Only 0 or 2 suits both, so (2,1) is safe."
    assert working("variant: wall\n? ? ? ?\n? 3 1+1 ?\n? s s ?")[1:] == [
        "Only these ways to fill them suit both:",
        "- no mine",
        "- a mine at just (1,2)",
        "Each has the same outcome, so (2,1) is a mine, and (1,3) is safe.",
    ]


def test_a_step_with_a_placement_owns_up_to_the_total_and_lists_ways_where_counts_will_not_do():
    def pairs(word):
        levels = ms.load_all(PACKS / f"{word}.json")
        return [
            step for one in levels for step in ms.solve_steps(one).steps if step.kind == "with a placement"
        ]

    assert {step.uses_total for step in pairs("balance")} == {True}
    assert {(step.uses_total, "to fill" in step.text) for step in pairs("dual")} == {(False, True)}


def test_a_count_that_no_short_argument_tells_gives_the_numbers_that_would_fit():
    board = ms.parse("variant: wall\nmines: 3\n? ? ? ?\n? 1+1+1 ? s\n? ? ? s")
    assert "hold 4 mines, and never 3, so (1,4) is safe" in ms.explain(board, (0, 3)).text


def test_a_booklet_has_each_rule_and_keeps_the_packs_order(tmp_path):
    levels = [made("wall", grade=2), made("hex", grade=1), made("negation quad", grade=1)]
    titled = [json.loads(ms.dumps(level, "json")) | {"name": f"No. {k}"} for k, level in enumerate(levels)]
    assert (
        msa(
            "convert",
            "-",
            "--out",
            tmp_path / "book.pdf",
            stdin=json.dumps({"title": "World 1", "levels": titled}),
        ).returncode
        == 0
    )
    rules, *pages, solutions = (
        " ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "book.pdf").pages
    )
    puzzles = " ".join(pages)
    assert (
        rules.startswith("World 1")
        and "bold numbers" in rules
        and "easiest" not in rules
        and solutions.startswith("Solutions")
    )
    places = [puzzles.index(" ".join(level.variant.sentences)) for level in levels]
    assert places == sorted(places) and places[1] < puzzles.index("No. 1") < places[2]
    assert "Odd cells have a dark corner" in puzzles
    assert all(str(clue) in solutions for _, clue in levels[0].solution.long_clues)
