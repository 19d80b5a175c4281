"""What the sentences around a grid say: its mine total, or how an answer should look."""

import re

from .headers import COUNT, Facts, total_of

# "10 mines" is the total at the start of a clause, after a size or a level, or in a sentence about the whole.
_LEADS = (
    r"^|[(\[,.:;/|*-]",
    r"[0-9] ?x ?[0-9]+( with)?|\b(beginner|intermediate|expert)",
    r"\btotal( of| is)?|\bfind( all)?( the)?|(^|[,.:;] *)there are",
    r"\b(board|grid|game|field|minefield|puzzle|position|level|it)( below| above| here)? "
    r"(with|has|have|contain\w*|hid\w+|holds?|and)",
)
_LEADS_TO_A_TOTAL = re.compile(rf"({'|'.join(_LEADS)})( exactly)?\s*$")
# A sentence with one of these is about a clue, a part of the board, or the player's progress.
_IS_ABOUT_SOME = re.compile(
    r"\b(adjacent|around|neighbo\w+|touch\w*|next to|near\w*|beside|surround\w*|means?|each|every|if|per"
    r"|flag\w*|unflagged|found|marked|already|so far|still|to go|more|other|last|least|most|about|these|those"
    r"|corner|edge|half|middle|(row|column) [0-9]+|(this|that|top|bottom|first) (row|column|area|region))\b"
)
_ASKS_FOR_AN_ANSWER = re.compile(r"\b(answer|respon|repl[yi]|output|example|e\.g\.)", re.I)
_PAIR = r"[0-9]{1,3} *[, ] *[0-9]{1,3}"
_BRACKETED_PAIRS = re.compile(rf"[\[({{]? *(?:[\[(] *{_PAIR} *[\])][, ]*)+[\])}}]?\.?")
_BARE_ANSWER = re.compile(rf"{_PAIR}|\{{(?!.*(?:grid|board|field|cells|rows|height)).*\}}")


def totals_in(prose: str) -> tuple[list[Facts], list[str]]:
    """The mine totals that a line states, and the other phrases in it that count mines."""
    totals, others = [], []
    for sentence in re.split(r"(?<=[.!?]) ", prose.lower()):
        for count in COUNT.finditer(sentence):
            before = sentence[: count.start()]
            is_whole = _LEADS_TO_A_TOTAL.search(before) or "in total" in sentence
            is_plain = is_whole and not _IS_ABOUT_SOME.search(sentence)
            says_left = re.search(r"\b(left|remain\w*)\b", before + sentence[count.end() :])
            if is_plain and not says_left:
                totals.append(total_of(count))
            else:
                others.append(count[0])
    return totals, others


def is_an_example_answer(text: str, prose_above: list[str], follows_a_board: bool) -> bool:
    """Whether a line such as ``[(0,2),(1,3)]`` names cells, as a prompt shows them, and is no grid."""
    if not prose_above or len(text) > 1000:
        return False
    is_asked_for = any(map(_ASKS_FOR_AN_ANSWER.search, prose_above))
    if _BRACKETED_PAIRS.fullmatch(text):
        return is_asked_for or follows_a_board
    return is_asked_for and follows_a_board and _BARE_ANSWER.fullmatch(text) is not None
