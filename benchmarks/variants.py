"""Variants beside the classic game. Run by itself, it prints the table of win rates in the docs."""

from collections.abc import Iterator

import msanalysis as ms
from msanalysis import play
from msanalysis.model.budget import Budget
from msanalysis.model.rule import Placement
from msanalysis.model.variant import PARTS, WRAP
from msanalysis.solver import GameSolver, paths

from .inputs import EXPERT, SEED, analyze_afresh, cases
from .measure import Row, over, race, timed, within

WORDS = ["classic", WRAP, *(word for word in PARTS if word not in ("square", "classic", "ranked"))]
_MINES = {"hex": 90, "wrap": 99, "cross": 90}
_GAMES = 1000


def _positions(deal: ms.Deal, games: int) -> list[ms.Board]:
    """Every position of some walks. A move opens all that is proved safe, or else makes the walk's guess."""
    boards, budget = [], Budget(600)
    for layout in deal.layouts(SEED, 0, games):
        game, cells = GameSolver.of(layout), [deal.start_index]
        while game.open(cells) and not game.cleared:
            boards.append(game.board)
            safe = [layout.index(cell) for cell in ms.analyze(game.board).safe]
            cells = safe or [game.safest(budget, truly_safe=True)]
    return boards


def speed() -> Iterator[Row]:
    with paths.forced("exact"):
        classic, dealt = _positions(EXPERT, 40), list(EXPERT.layouts(SEED, 0, 100))
        for words, mines in _MINES.items():
            deal = ms.Deal(16, 30, mines, variant=ms.Variant(words))
            boards, layouts = _positions(deal, 40), list(deal.layouts(SEED, 0, 100))
            ours, theirs = race(over(analyze_afresh, boards), over(analyze_afresh, classic))
            times = ours / len(boards), theirs / len(classic)
            yield within(f"`analyze`, {words} {deal}", "the classic game", *times, 3)
            ours, theirs = race(over(ms.check, layouts), over(ms.check, dealt), each=100)
            yield within(f"`check`, {words} {deal}", "the classic exact engine", ours, theirs, 10)
    played = [case for case in cases("variants.jsonl") if case["tier"] == "played"]
    seconds = [timed(ms.check, ms.parse(case["layout"])) for case in played]
    seconds += [timed(analyze_afresh, ms.parse(case["board"])) for case in played if "board" in case]
    yield within("the slowest played variant", "the default budget", max(seconds), 30, 1)


def win_rates() -> Iterator[str]:
    yield "| variant | board | first click | win rate | skill spread |\n|---|---|---|---|---|"
    for word in WORDS:
        size = (6, 6, 12) if isinstance(PARTS.get(word), Placement) else (9, 9, 16)
        deal = ms.Deal(*size, variant=ms.Variant(word))
        [score] = play.simulate(deal, "safest", _GAMES, seed=1, runner=ms.Runner(None))
        assert not score.unfinished and not score.forfeits
        yield f"| `{word}` | {deal} | {deal.first} | {score.win_rate:.1%} | {score.skill_spread:.2f} |"


if __name__ == "__main__":
    for line in win_rates():
        print(line, flush=True)
