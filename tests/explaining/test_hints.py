"""A hint is the easiest move, and is frank about flags."""

from dataclasses import replace

import brute
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from reader import fillings, follow
from support import FINNED, FINNED_TEXT, ROOT, msa, positions, records

import msanalysis as ms
from msanalysis.explaining import proofs
from msanalysis.play import Game


def safe_by(board, clue_sets):
    """Whether looking at these sets of clues, again and again, shows some cell to be safe."""
    known = dict.fromkeys(set(brute.grid(board.rows, board.cols)) - set(brute.hidden(board)), 0)
    before = None
    while before != len(known):
        before = len(known)
        for clues in clue_sets:
            first, *others = fillings(board, known, clues)
            known |= {
                cell: value for cell, value in first.items() if all(way[cell] == value for way in others)
            }
    return any(known.get(cell) == 0 for cell in brute.hidden(board))


def test_the_hint_has_the_lowest_grade_that_gives_a_safe_move():
    grades = []
    for seed in range(120):
        layout = ms.Deal(7, 7, 11).layout(seed)
        board = layout.position()
        if ms.analyze(board).safe:
            hint, hidden = ms.explain(board), set(brute.hidden(board))
            near = {clue: brute.around(7, 7, clue) & hidden for clue in brute.marked(board, *range(1, 9))}
            singles = [[clue] for clue in near]
            pairs = [[a, b] for a in near for b in near if a < b and near[a] & near[b]]
            grades.append(max(step.grade for step in hint.steps))
            assert min(3, grades[-1]) == (
                1 if safe_by(board, singles) else 2 if safe_by(board, singles + pairs) else 3
            )
            assert not hint.fewest or len(hint.clues) == len(ms.explain(board, hint.cell).clues)
            follow(hint)
    assert {1, 2, 3} <= set(grades)


def test_three_single_clues_are_easier_than_two_together():
    hint = ms.explain(board := ms.parse("mines: 5\n???1?\n3????\n12321\n01?10"))
    assert [step.kind for step in hint.steps] == ["one clue"] * 3
    assert not hint.fewest and not hint.cut_short and "budget" not in hint.text
    assert [step.kind for step in ms.explain(board, hint.cell).steps] == ["subset"]


def test_the_fewest_steps_of_that_grade():
    hint = ms.explain(ms.parse("1?1?s??\nssss*1s"))
    assert (hint.cell, len(hint.steps)) == ((0, 5), 1)


def test_a_hint_starts_from_the_flags_that_are_right():
    hint = ms.explain(ms.parse("1F1?\nssss"))
    assert hint.text.splitlines()[:2] == [
        "1,4 is safe, by 1 clue.",
        "It starts from the flag at (1,2), which is right.",
    ]
    assert hint.settled_mines == [(0, 1)] and len(ms.explain(ms.parse("1?1?\nssss")).steps) == 2


def test_a_count_says_what_it_starts_from():
    proof = ms.explain(ms.parse("mines: 3\n1F1?s?1s?\nsssss?sss"), (0, 8))
    assert "It starts from 1 flag that is right, and 1 safe cell that single clues settle." in proof.text
    assert (proof.settled_mines, proof.settled_safe) == ([(0, 1)], [(0, 3)])


def test_the_mine_counter_may_be_the_easiest():
    hint = ms.explain(ms.parse("mines: 1\n1?s?\nssss"))
    assert [step.kind for step in hint.steps] == ["mine counter"] and "1 mine that single clues" in hint.text


@given(st.one_of(positions(), positions("ranked", 7)))
def test_any_hint_is_safe_or_the_best_guess(board):
    chances = brute.posteriors(board, found := brute.layouts(board))
    assume(set(chances.values()) - {1})
    hint = ms.explain(board)
    if hint.verdict == "safe":
        assert chances[hint.cell] == 0
    elif board.clues == "ranked":
        assert 0 < chances[hint.cell] == min(chances.values())
    elif len(chances) < 7:
        wins = brute.win_chances(board, found)
        assert min(chances.values()) > 0 and wins[hint.cell] == max(wins.values())


def test_the_best_guess_in_words():
    assert ms.explain(FINNED).text.endswith("The best guess is 4,4: a 33.3% risk, and 66.7% to win.")
    assert (
        "It is not the safest" in ms.explain(ms.load(ROOT / "puzzles/examples/safest-is-not-best.txt")).text
    )


def test_a_hint_that_ran_out_of_time_says_so(monkeypatch):
    def too_slow(*_):
        raise ms.BudgetError("out of time")

    monkeypatch.setattr(proofs, "easiest_route", too_slow)
    hint = ms.explain(ms.parse("1?1?"))
    assert (
        hint.cut_short and hint.verdict == "safe" and "The budget ended the search for an easier" in hint.text
    )


def test_a_hint_mentions_a_wrong_flag():
    assert "The flag at 1,4 is wrong: that cell is safe." in ms.explain(ms.parse("1?1F\nssss")).text
    assert "The flags at 1,1 1,3 are wrong: those cells are safe." in ms.explain(ms.parse("F0F")).text
    assert "To open 1,2, take its flag off first." in ms.explain(ms.parse("mines: 1\n1F\n?s")).text
    game = Game(ms.Deal(9, 9, 10), seed=1)
    game.open((4, 4))
    game.flag(game.analysis().safe[-1])
    assert "is wrong: that cell is safe" in game.hint()


def test_two_flags_beside_a_one():
    text = "mines: 3\n1F??\nF??F\n????"
    said = " ".join(msa("analyze", "-", stdin=text).stdout.split())
    assert "The flags at 1,2 2,1 cannot both be mines: at least one of these is wrong. unproven: 2,4" in said
    assert "one of these is wrong" in ms.explain(ms.parse(text)).text and "--trust-flags" not in said
    assert records(msa("analyze", "-", "--json", stdin=text))[0]["clashing_flags"] == [[[1, 2], [2, 1]]]


@given(positions(), st.randoms(use_true_random=True))
def test_clashing_flags_agree_with_brute_force(board, rng):
    codes = [ms.FLAG if code == ms.HIDDEN and rng.random() < 0.5 else code for code in board.cells]
    board = replace(board, cells=bytes(codes))
    found, result = brute.layouts(board), ms.analyze(board)
    assert all(not any(mines >= set(flags) for mines in found) for flags in result.clashing_flags)
    others = set(result.unproven_flags).difference(*result.clashing_flags)
    assert len(others) < 2 or any(mines >= others for mines in found)
    assert all(len(flags) > 1 for flags in result.clashing_flags)


@pytest.mark.parametrize(
    "command",
    [["analyze"], ["analyze", "--csv"], ["explain"], ["explain", "--steps"], ["check"], ["find-guesses"]],
)
def test_an_answer_that_rests_on_trusted_flags_says_so(command):
    done = msa(*command, "-", "--trust-flags", stdin="1F?\n???")
    assert " ".join((done.stdout + done.stderr).split()).count("This rests on 1 trusted flag (1,2)") == 1


def test_trusted_flags_in_json():
    (record,) = records(msa("explain", "-", "--trust-flags", "--json", stdin="1F?\n???"))
    assert record["trusted_flags"] == [[1, 2]]
    assert "trusted_flags" not in records(msa("analyze", "-", "--json", stdin="1F?\n???"))[0]


def test_trusted_flags_that_clash_are_blamed():
    done = msa("explain", "-", "--trust-flags", stdin="mines: 4\n?????\n?F???\n?F1??\n?????")
    assert done.returncode == 1 and "leave out --trust-flags" in done.stderr


def test_a_hint_at_a_forced_guess_draws_the_position():
    said = msa("explain", "-", stdin=FINNED_TEXT).stdout
    assert "@ best move" in said and "S safe" not in said
