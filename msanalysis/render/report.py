"""Analyses and explanations in words, under their drawings."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
from rich.text import Text

from ..analysis.flags import flag_warnings, trust_warning
from ..analysis.position import Analysis, proved_state_of, rule_that_fits, solution_of
from ..analysis.provisional import Provisional
from ..model.board import Board, Layout
from ..model.cells import Cell, Clue, label, to_cells, where
from ..model.constraints import SAFE, UNDECIDED
from ..model.grades import GRADES
from ..model.variant import as_variant
from ..model.words import chance, counted, digits, letter, listed, plain, ratio
from ..solver import Part, Pocket
from .answer import answer, summary
from .candidates import best_facts, candidate_table
from .scene import analysis_scene, board_scene, explanation_scenes
from .terminal import draw, side_by_side

if TYPE_CHECKING:
    from ..analysis.best.move import BestMove
    from ..analysis.checking import Check
    from ..explaining import Explanation, Solved

Fact = tuple[str, str]

_MOST_POCKETS = 12


def heading(source: str, board: Board | Layout) -> Text:
    total = "no mine total" if board.mines is None else counted(board.mines, "mine")
    about = f"{board.cols}x{board.rows}, {total}"
    if (words := str(board.variant)) != "classic":
        about += ", ranked clues" if words == "ranked" else f", {words}"
    title = None if source.endswith(f"({board.title})") else board.title
    return Text.assemble((plain(": ".join(filter(None, [source, title]))), "bold"), f" ({about})")


def wrapped(text: str, width: int, indent: int = 3) -> str:
    """Wraps each line to ``width``, indenting its continuation by ``indent`` more than the line itself."""
    lines = []
    for line in text.split("\n"):
        margin = " " * (len(line) - len(line.lstrip(" ")) + indent)
        lines.append(textwrap.fill(line, width, subsequent_indent=margin, break_on_hyphens=False))
    return "\n".join(lines)


def fact_lines(facts: Iterable[Fact], width: int) -> Iterator[Text]:
    for name, fact in facts:
        text = wrapped(f"{name + ':':<10}{fact}", width, 10) if name else wrapped(" " * 10 + fact, width, 0)
        line = Text(text)
        line.stylize("bold", 0, 10)
        yield line


def analysis_text(
    source: str, result: Analysis, best: BestMove | None, fractions: bool, width: int, more: Iterable[Fact]
) -> Text:
    lines = [heading(source, result.board), Text(wrapped(answer(result, best), width, 0)), Text()]
    lines += [draw(analysis_scene(result, best), width), Text()]
    lines += fact_lines([*facts(result, best), *more], width)
    lines += fact_lines(_fraction_facts(result) if fractions and result.layouts else [], width)
    if best and best.candidates[1:]:
        lines += [Text(), *map(Text, candidate_table(best))]
    return Text("\n").join(lines)


def facts(result: Analysis, best: BestMove | None = None) -> Iterator[Fact]:
    """The details that follow the `answer`, as labelled sentences. Those for players come first."""
    if result.status == "inconsistent":
        yield from _conflict_facts(result)
    else:
        yield from best_facts(result, best) if best else ()
        if result.certain_mines:
            yield "Mines", summary(result, result.certain_mines)
        yield from _pocket_facts(result)
    yield from _flag_facts(result)
    yield "Status", result.status
    if result.layouts:
        yield from _count_facts(result, result.layouts)
    elif isinstance(result, Provisional):
        yield from _provisional_facts(result)
    elif result.layouts is None:
        yield from _inexact_facts(result)


def _count_facts(result: Analysis, layouts: int) -> Iterator[Fact]:
    if result.optimal:
        least = chance(result.fraction(result.optimal[0]))
        yield "M(S)", f"{counted(len(result.optimal), 'safest cell')}; the chance of a mine is {least}"
    count = "1 (unique)" if layouts == 1 else _large(layouts)
    if result.board.mines is None:
        count += " (no mine total was given, so layouts of every total count once)"
    yield "Layouts", count


def _flag_facts(result: Analysis) -> Iterator[Fact]:
    said = [*flag_warnings(result), *trust_warning(result.board)]
    clashing = {cell for flags in result.clashing_flags for cell in flags}
    if unproven := [cell for cell in result.unproven_flags if cell not in clashing]:
        advice = "" if result.wrong_flags or clashing else " (--trust-flags takes them as mines)"
        said.append(f"unproven: {listed(unproven)}{advice}")
    yield from (("" if k else "Flags", sentence) for k, sentence in enumerate(said))


def pocket_line(pocket: Pocket) -> str:
    win = "win chance not found in time" if pocket.win is None else f"win chance {ratio(pocket.win)}"
    cells, ways = listed(pocket.cells, 16), f"{pocket.arrangements:,} ways"
    if pocket.pattern == pocket.key:
        return f"{len(pocket.cells)} cells, {ways}, at {cells}: {win}"
    return f"{pocket.pattern} at {cells}: {ways}, {win}"


def _large(number: int) -> str:
    text = digits(number)
    return f"{number:,}" if len(text) <= 18 else f"about {text[0]}.{text[1:4]}e{len(text) - 1}"


def _conflict_facts(result: Analysis) -> Iterator[Fact]:
    clues, total = result.conflict, f"the total of {counted(result.board.mines or 0, 'mine')}"
    rules = " and ".join(f"the {name} rule" for name in result.conflict_placements)
    if not clues and rules:
        yield (
            "Conflict",
            f"{rules} cannot hold with {total if result.conflict_uses_total else 'the known cells'}",
        )
    elif not clues and not result.conflict_uses_total:
        yield "Conflict", "a cell would have to be both safe and a mine"
    elif not clues:
        yield "Conflict", f"{total} does not fit the known mines and the hidden cells"
    else:
        noun, cannot = ("clues", "cannot all hold") if clues[1:] else ("clue", "cannot hold")
        clash = f"the {noun} at {listed(clues, 40)} {cannot}"
        others = " and ".join(filter(None, [rules, total if result.conflict_uses_total else ""]))
        yield "Conflict", f"{clash} with {others}" if others else clash
    if not clues[1:] and clues and not result.board.variant.is_standard_or_ranked:
        yield from _unshowable_facts(result.board, clues[0])
    if not result.conflict_is_minimal:
        yield "", "The budget ended before this set was made minimal."
    if other := rule_that_fits(result):
        noun = as_variant(other).rule.noun
        yield "Hint", f"these clues fit as {noun}s: is this a {other} board? Try --clues {other}."


def _unshowable_facts(board: Board, cell: Cell) -> Iterator[Fact]:
    rule = board.variant.rule
    if board.clue(cell) not in rule.possible_clues(board.geometry, board.index(cell)):
        spaces = " If any clue is longer than one character, put spaces between all the cells."
        advice = spaces if board.variant.has_long_clues else ""
        yield "Hint", f"that cell can never show {board.clue(cell)}. {rule.sentence}{advice}"


def _provisional_facts(result: Provisional) -> Iterator[Fact]:
    if result.optimal and not result.safe:
        least = result.mine_probability[result.optimal[0]]
        yield "Safest", f"{summary(result, result.optimal)}; the chance of a mine is about {least:.1%}"
    yield "Not exact", f" {result.reason}. Cells marked safe or mine follow from the clues alone."


def _inexact_facts(result: Analysis) -> Iterator[Fact]:
    undecided = proved_state_of(result) == UNDECIDED
    if result.error is None:
        advice = "more --budget" if "estimate" in result.reason else "--estimate, or more --budget"
        yield "Not exact", f" the chances of a mine are missing, because {result.reason}. Try {advice}."
        return
    error = result.error.max()
    yield "Estimate", f"the chances are sampled, not exact: each to within {error:.1%} (95% interval)"
    if not result.safe and undecided.any():
        least = result.mine_probability[undecided].min()
        cells = where(undecided & (result.mine_probability - result.error <= least))
        yield "Safest", f"probably among {summary(result, cells)}; the chance of a mine is about {least:.1%}"


def _pocket_facts(result: Analysis) -> Iterator[Fact]:
    if result.pockets is None:
        yield (
            "Pockets",
            "not looked for under ranked clues" if result.board.variant.rule.changes else "not known",
        )
        return
    lines = [pocket_line(pocket) for pocket in result.pockets[:_MOST_POCKETS]] or ["none"]
    if len(result.pockets) > _MOST_POCKETS:
        lines.append(f"and {len(result.pockets) - _MOST_POCKETS:,} more")
    yield from (("" if k else "Pockets", line) for k, line in enumerate(lines))


def _fraction_facts(result: Analysis) -> Iterator[Fact]:
    groups: dict[Fraction, list[int]] = {}
    for odds in solution_of(result).odds:
        if 0 < odds.mined < odds.of:
            groups.setdefault(odds.fraction(), []).extend(odds.cells)
    for k, fraction in enumerate(sorted(groups, key=lambda fraction: (float(fraction), fraction))):
        cells = to_cells(groups[fraction], result.board.cols)
        yield "" if k else "P(mine)", f"{ratio(fraction)} at {summary(result, cells)}"


def explanation_text(source: str, explanation: Explanation, width: int) -> Text:
    scenes = explanation_scenes(explanation)
    if len(scenes) == 1:
        picture = draw(scenes[0], width)
    else:
        # On a wide board, a window on the cells that differ keeps the two side by side.
        window = scenes[0].around(list(scenes[0].marks), 2) if explanation.board.cols > 16 else None
        blocks = [
            Text(f"{scene.title}\n") + draw(scene, max(38, width // 2 - 2), window, key=False)
            for scene in scenes
        ]
        key = "\nTwo of the layouts that fit. In each: S safe   * mine   @ this cell   > differs"
        picture = side_by_side(blocks, width) + Text(key, "dim")
    verdict, _, reasons = explanation.text.partition("\n")
    top = Text.assemble(heading(source, explanation.board), "\n", wrapped(verdict, width, 0))
    return Text("\n\n").join(filter(None, [top, picture, Text(wrapped(reasons, width))]))


def stuck_text(result: Analysis, width: int) -> Text:
    """Draws the position at which a layout needs a guess, and lists its pockets."""
    pockets = (result.pockets or [])[:_MOST_POCKETS]
    about = [answer(result), *(f"Pocket: {pocket_line(pocket)}" for pocket in pockets)]
    picture = draw(analysis_scene(result), width)
    return Text.assemble("\nLogic gives out here:\n", picture, "\n", wrapped("\n".join(about), width), "\n")


def solution_text(source: str, solved: Solved, width: int) -> Text:
    """The numbered steps. The board is drawn before the first, and before each that needs several clues."""
    ending = wrapped("\n".join([ending_of(solved), *trust_warning(solved.board)]), width)
    lines = [heading(source, solved.board), Text(ending)]
    proved_safe = np.zeros((solved.board.rows, solved.board.cols), bool)
    for number, (step, board) in enumerate(zip(solved.steps, solved.boards, strict=True), 1):
        if number == 1 or (step.grade > 1 and not solved.board.variant.rule.changes):
            scene = board_scene(board).mark(step.clues, "proof").mark(step.safe + step.mines, "target")
            scene.letter_groups(step).state[proved_safe] = SAFE
            near = number > 1 and not step.uses_total
            window = scene.around(list(scene.marks), 2) if near else None
            lines += [Text(), draw(scene, width, window, key=False), Text()]
        lines.append(Text(wrapped(step.told(number), width)))
        if opened := solved.opened.get(number):
            lines.append(Text(wrapped(_now_open(opened), width)))
        for cell in step.safe:
            proved_safe[cell] = True
    key = Text(
        "In the drawings, + marks the clues of a step, @ what it proves,\nS cells proved safe before "
        "it, and other letters the groups that it counts.",
        "dim",
    )
    scene = board_scene(solved.board)
    scene.state[proved_safe] = SAFE
    return Text("\n").join([*lines, Text(), draw(scene, width), key])


def _now_open(opened: dict[Cell, Clue | None]) -> str:
    shown = [
        f"({label(cell)}) shows {'no number' if clue is None else clue}" for cell, clue in opened.items()
    ]
    return f"   Opened: {'; '.join(shown)}."


def ending_of(solved: Solved) -> str:
    hardest = max((step.grade for step in solved.steps), default=1)
    return {
        "cleared": f"Solved with no guess. The hardest step needed {GRADES[hardest]}.",
        "stuck": f"Logic gives out after {counted(len(solved.steps), 'step')}: nothing more can be proved.",
        "budget": "The budget ran out before the end, so more may be provable.",
    }[solved.end]


def layout_facts(checked: Check, stuck: Analysis | None) -> Iterator[Fact]:
    """Says whether a layout needs a guess. ``stuck`` is the position where it does, if there is one."""
    if stuck is None:
        yield "Layout", "this is its first click, and from here it needs no guess"
        return
    opened = f"{checked.opened} of {checked.layout.safe_cells} safe cells open"
    guess = f"; the safest guess there is {listed(stuck.optimal, 3)}" if stuck.optimal else ""
    advice = "msa check draws it, and msa mend mends it."
    yield "Layout", f"this is its first click. Logic gives out with {opened}{guess}. {advice}"


def given_facts(joint: Fraction) -> Iterator[Fact]:
    yield "Given", f"all of the above assumes the given cells; the chance that they hold is {chance(joint)}"


def part_facts(parts: list[Part] | None) -> Iterator[Fact]:
    if not parts:
        yield "Parts", "not known within the budget" if parts is None else "no clue touches an undecided cell"
    for k, part in enumerate(parts or []):
        sizes = f"{counted(len(part.cells), 'cell')}, {counted(len(part.clues), 'clue')}"
        yield "" if k else "Parts", f"{letter(k)}: {sizes}, {_arrangements(part)}, at {listed(part.cells, 6)}"


def _arrangements(part: Part) -> str:
    if part.arrangements is None or part.most is None:
        return "not counted within the budget"
    arrangements = f"{_large(part.arrangements)} arrangements"
    if part.fewest == part.most:
        return f"{arrangements} of {counted(part.most, 'mine')}"
    # Not every number between these need be possible.
    return f"{arrangements} (fewest mines {part.fewest}, most {part.most})"
