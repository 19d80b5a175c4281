"""Proofs from ranked clues: each sentence must be true of the mines, and must name what it uses."""

import re

import pytest

import msanalysis as ms
from msanalysis.explaining.rank_words import _numbers
from msanalysis.play import Game

CELL = r"\((\d+),(\d+)\)"
CELLS = r"(?:\(\d+,\d+\)(?:, | and )?)+"


def lines_of(text, cell):
    board = ms.parse(f"clues: ranked\n{text}")
    return [line.strip() for line in ms.explain(board, cell).text.split("\n")[2:]]


def test_a_rank_narrows_a_count_which_settles_its_cells():
    assert lines_of("13??\n24??\n????", (0, 2)) == [
        "The rank 3 at (1,2) needs exactly 2 different counts lower than its own among its open neighbours. "
        "It counts 1 or 2. So (1,2) counts 2.",
        "(1,2) counts 2, and its undecided neighbours are (1,3) and (2,3), so (1,3) is a mine.",
    ]


def test_a_hint_starts_from_the_flags_that_are_right():
    rows = "?211112??\n?332212F?\n????21232\n???321111\n???311111\n???211111\n???212221\n???233?21\n???????21"
    hint = ms.explain(ms.parse(f"clues: ranked\n{rows}"))
    assert (hint.cell, hint.settled_mines, hint.clues) == ((0, 7), [(1, 7)], [(1, 6)])


def test_a_lone_cell_shows_its_count():
    assert lines_of("?2?", (0, 0)) == [
        "With no open neighbour, (1,2) showed its true count, 2.",
        "(1,2) counts 2, and its undecided neighbours are (1,1) and (1,3), so (1,1) is a mine.",
    ]


@pytest.fixture(scope="module")
def hints():
    """Each hint of some games, with the game's layout."""
    found = []
    for seed in range(5):
        game, texts = Game(ms.Deal(8, 8, 10), "ranked", seed=seed), []
        game.open((4, 4))
        while not game.over:
            hint = ms.explain(game.board)
            texts += [step.text for step in hint.steps]
            game.open(hint.cell)
        found += [(text, game.layout) for text in texts]
    return found


def test_most_hints_are_told_link_by_link(hints):
    texts = [text for text, _ in hints]
    assert sum("A search" in text for text in texts) < len(texts) / 8
    assert sum("Suppose" in text for text in texts) < len(texts) / 3
    for words in ("Earlier, (", "Both ways fail", "But that makes its rank", "counts at least 1,"):
        assert any(words in text for text in texts), words


def numbers(words):
    found = [int(number) for number in re.findall(r"\d+", words)]
    return range(found[0], found[1] + 1) if " to " in words else found


def test_every_count_that_is_stated_with_nothing_supposed_is_true(hints):
    checked = 0
    for text, layout in hints:
        for cells, counts in re.findall(
            rf"({CELLS}) counts? (\d(?:(?:, | or | to )\d)*)", text.split("Suppose")[0]
        ):
            for row, col in re.findall(CELL, cells):
                assert layout.counts[int(row) - 1, int(col) - 1] in numbers(counts), text
                checked += 1
    assert checked > 100


def test_a_clash_names_a_rank_other_than_the_one_shown(hints):
    pattern = r"rank (\d)[^\n]*But that makes its rank (\d(?:(?:, | or | to )\d)*)"
    clashes = [found for text, _ in hints for found in re.findall(pattern, text)]
    assert clashes and all(int(shown) not in numbers(made) for shown, made in clashes)


def test_a_proof_that_needs_a_placement_names_it():
    text = ms.explain(ms.parse("variant: ranked triplet\n**?\n???\n??1"), (0, 2)).text
    assert "in a line" in text and text.endswith("meets all of that, so (1,3) is safe.")


def test_a_count_that_cannot_be_met_ends_a_supposition():
    assert lines_of("1?211\n??321\n???32\n?????", (1, 0)) == [
        "With no open neighbour, (1,1) showed its true count, 1.",
        "Suppose that (2,1) is a mine.",
        "(1,1) counts 1, has a mine at (2,1), and its undecided neighbours are (1,2) and (2,2), "
        "so (1,2) and (2,2) are safe.",
        "But then (1,3) counts 0, and it must count 1 or 2, so (2,1) is safe.",
    ]


def test_each_case_names_the_counts_that_break_a_rank():
    need = "needs exactly 1 count lower than its own among its open neighbours."
    assert lines_of("12221\n1??21\n23?32\n?????", (2, 2)) == [
        "Suppose that (3,3) is a mine.",
        "If (2,3) is a mine:",
        f"The rank 2 at (2,4) {need} It counts 2; (2,5) counts 0; (1,4) counts 1. But that makes its rank 3.",
        "If (2,3) is safe:",
        "(1,2) counts at least 1, and its undecided neighbour is (2,2), so (2,2) is a mine.",
        f"The rank 2 at (1,2) {need} It counts 1; (1,1), (1,3) and (2,1) count 1. But that makes its rank 1.",
        "Both ways fail, so (3,3) is safe.",
    ]


def test_known_mines_and_runs_of_counts_are_named():
    assert "counts 2, has mines at (3,1) and (3,2)," in lines_of("112?1\n233?2\n??11?\n2????", (3, 1))[-1]
    assert [_numbers(domain) for domain in (0b1110, 0b11010, 0b110)] == ["1 to 3", "1, 3 or 4", "1 or 2"]
