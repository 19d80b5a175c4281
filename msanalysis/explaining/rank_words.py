"""An argument from ranked clues, in words. Each sentence names the cells and the counts that it uses."""

from collections import defaultdict

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, Relation, Sum, domain_of, is_limiting, reach, values
from ..model.errors import BudgetError
from ..model.words import counted, either
from ..rules.clues.ranked import Rank
from .rank_arguments import (
    Argument,
    Known,
    Narrowing,
    Outcome,
    Settling,
    direct_argument,
    is_shown_now,
    known_in,
    refutation,
)
from .steps import Notes, capital

# A player would not follow an argument that goes past these limits.
MOST_CLUES, MOST_LINKS = 8, 16
_ANY_COUNT = (1 << 9) - 1
_INDENT = "   "
_VALUES = {MINED: "a mine", SAFE: "safe"}
_COUNTS = (
    "A cell's count is the mines around it, so it is at most the hidden cells and mines that it touches."
)
_CASCADE = "Beside a hidden cell it is at least 1, since a 0 would have opened that."


def reason_by_ranks(
    notes: Notes, cell: int, value: int, sources: list[int], budget: Budget
) -> tuple[str, bool]:
    """Why the cell has this value, up to "so …", and whether the budget cut that short.

    The notes hold just these sources.
    """
    opening = [f"{_COUNTS} {_CASCADE}" if notes.board.cascade else _COUNTS, *_true_counts(notes)]
    supposition = f"Suppose that {notes.at([cell])} is {_VALUES[1 - value]}."
    can_be_told, cut_short = len(sources) <= MOST_CLUES and not notes.variant.placements_in(sources), False
    try:
        if can_be_told and (lines := _argued(notes, cell, value, supposition, budget)):
            return "\n".join([*opening, *lines]), False
    except BudgetError:
        cut_short = True
    ending = "A search finds no way to place the mines that meets all of that"
    return "\n".join([*opening, *_all_that_is_used(notes, sources), supposition, ending]), cut_short


def _all_that_is_used(notes: Notes, sources: list[int]) -> list[str]:
    ranks = [one for one in notes.raw.relations if isinstance(one.test, Rank)]
    said = [f"{_need(notes, relation)}." for relation in ranks]
    if len(ranks) > MOST_CLUES:
        clues = notes.names(source for source in sources if source >= 0)
        said = [f"This uses {clues}, as they are now and as they were earlier."]
    return said + [placement.sentence for placement in notes.variant.placements_in(sources)]


def _argued(notes: Notes, cell: int, value: int, supposition: str, budget: Budget) -> list[str] | None:
    """The lines of the shorter argument, direct or by supposing the opposite. The last has no full stop."""
    known = known_in(notes)
    supposed = known.supposing(cell, 1 - value)
    direct, indirect = direct_argument(notes, cell, budget), refutation(notes, supposed, budget)
    if direct and direct.length <= min(MOST_LINKS, indirect.length + 1 if indirect else MOST_LINKS):
        *links, settling = direct.links
        assert isinstance(settling, Settling)
        return [*_lines(notes, Argument(links), known), _state_of_count(notes, settling.cell, known)]
    if indirect and indirect.length <= MOST_LINKS:
        *lines, last = _lines(notes, indirect, supposed)
        return [supposition, *lines, last.removesuffix(".")]
    return None


def _true_counts(notes: Notes) -> list[str]:
    """A sentence for each count that was shown as it is."""
    said = []
    for cell, count in notes.raw.sums.items():
        if 0 <= cell < len(notes.state) and is_limiting(count) and not _is_limited_by_cascade(notes, count):
            shown = f"its true count, {_numbers(count.domain)}"
            said.append(f"With no open neighbour, {notes.at([cell])} showed {shown}.")
    return said


def _lines(notes: Notes, argument: Argument, known: Known) -> list[str]:
    """A sentence or two for each link. What they find is added to what is ``known``."""
    lines = []
    for link in argument.links:
        before, outcome = known.copy(), known.follow(link)
        if outcome is Outcome.NOTHING:
            continue
        if isinstance(link, Narrowing):
            lines.append(_on_a_rank(notes, link, before))
        else:
            lines.append(_on_a_count(notes, link.cell, before, known))
        if outcome is Outcome.CLASH:
            return lines
    if argument.tried is None:
        return lines
    for way, value in zip(argument.ways, (MINED, SAFE), strict=True):
        lines.append(f"If {notes.at([argument.tried])} is {_VALUES[value]}:")
        lines += [_INDENT + line for line in _lines(notes, way, known.supposing(argument.tried, value))]
    return [*lines, "Both ways fail."]


def _on_a_count(notes: Notes, cell: int, before: Known, after: Known) -> str:
    count, name = before.count(cell), notes.at([cell])
    if not count.domain:
        needed = before.sums[cell].domain & before.limits.get(cell, -1)
        return f"But then {name} counts {_numbers(reach(count))}, and it must count {_numbers(needed)}."
    settled = {value: [one for one in count.cells if after.state[one] == value] for value in _VALUES}
    return f"{_state_of_count(notes, cell, before)}, so {notes.conclusion(settled[SAFE], settled[MINED])}."


def _state_of_count(notes: Notes, cell: int, known: Known) -> str:
    """What settles a count's undecided cells, up to "so …"."""
    count = known.count(cell)
    is_by_cascade = cell not in known.limits and _is_limited_by_cascade(notes, known.sums[cell])
    mines = [other for other in notes.board.geometry.neighbours(cell) if known.state[other] == MINED]
    has = f" has {'mines' if mines[1:] else 'a mine'} at {notes.at(mines)}," if mines else ""
    undecided = (
        f"neighbours are {notes.at(count.cells)}"
        if count.cells[1:]
        else f"neighbour is {notes.at(count.cells)}"
    )
    counts = "at least 1" if is_by_cascade else _numbers(count.domain)
    return f"{notes.at([cell])} counts {counts},{has} and its undecided {undecided}"


def _is_limited_by_cascade(notes: Notes, count: Sum) -> bool:
    """Whether all that is ruled out for a count is 0."""
    return notes.board.cascade and reach(count) & ~count.domain == 1


def _on_a_rank(notes: Notes, link: Narrowing, known: Known) -> str:
    relation, domains = link.relation, known.domains(link.relation)
    after = relation.test.narrow(domains)
    needed = _needed_of(link, domains, after[link.position] if after else 0)
    own = [f"It counts {_numbers(needed[0])}"] if needed[0] != _ANY_COUNT else []
    alike = defaultdict(list)
    for cell, domain in zip(relation.sums[1:], needed[1:], strict=True):
        if domain != _ANY_COUNT:
            alike[domain].append(cell)
    around = [
        f"{notes.at(cells)} {'count' if cells[1:] else 'counts'} {_numbers(domain)}"
        for domain, cells in sorted(alike.items())
    ]
    facts = "; ".join([*own, *around])
    if after:
        ending = f"So {notes.at([relation.sums[link.position]])} counts {_numbers(after[link.position])}"
    else:
        ranks = domain_of(below + 1 for below in range(len(needed)) if Rank(below).allows(needed))
        ending = f"But that makes its rank {_numbers(ranks)}"
    return " ".join(f"{sentence}." for sentence in (_need(notes, relation), facts, ending) if sentence)


def _needed_of(link: Narrowing, domains: tuple[int, ...], result: int) -> tuple[int, ...]:
    """The domains, with `_ANY_COUNT` for each that the result does not rest on. A clash has the result 0."""
    for position in sorted(range(len(domains)), key=lambda k: -domains[k].bit_count()):
        looser = (*domains[:position], _ANY_COUNT, *domains[position + 1 :])
        after = link.relation.test.narrow(looser)
        if (after[link.position] if after else 0) == result:
            domains = looser
    return domains


def _need(notes: Notes, relation: Relation) -> str:
    assert isinstance(relation.test, Rank)
    below, clue = relation.test.below, relation.clue
    lower = f"exactly {counted(below, 'different count' if below > 1 else 'count')}" if below else "no count"
    if is_shown_now(notes, relation):
        return f"{capital(notes.name(clue))} needs {lower} lower than its own among its open neighbours"
    earlier = f"Earlier, {notes.at([clue])} showed rank {below + 1}"
    return f"{earlier}, which needs {lower} lower than its own among {notes.at(relation.sums[1:])}"


def _numbers(domain: int) -> str:
    found = values(domain)
    is_run = len(found) > 2 and found[-1] - found[0] == len(found) - 1
    return f"{found[0]} to {found[-1]}" if is_run else either([*map(str, found)])
