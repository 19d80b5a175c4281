"""The best move and its rivals, in words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..analysis.position import Analysis
from ..model.cells import Cell, label
from ..model.words import chance, estimate, listed, percents

if TYPE_CHECKING:
    from ..analysis.best.move import BestMove, Candidate


def best_facts(result: Analysis, best: BestMove) -> Iterator[tuple[str, str]]:
    if not best.clicked and result.board.clicked and result.status == "solved":
        hit = f"{label(result.board.clicked)} was hit, but that move cannot be judged"
        yield "Clicked", f"{hit}: every safe cell is open here, so this is not what the player saw."
    if best.cell is None:
        return
    if best.win:
        yield "Best", _perfect(result, best, best.cell) + _why_not_safest(result, best)
    elif best.candidates:
        yield "Best", _estimated(best) + _why_not_safest(result, best)
    else:
        yield "Best", f"{label(best.cell)}, {'since' if best.exact else 'not exact;'} {best.reason}."
    if best.cut_short and best.candidates:
        yield "", "The budget cut the playouts short, so the errors are wide and another move may be best."
    elif best.cut_short and best.exact:
        yield "", "The budget ended before its win chance was known."
    if best.candidates and not result.exact:
        yield "", "The win chances are not exact, since the chances of a mine are not."
    if best.candidates and result.board.mines is None and result.exact:
        yield "", "With no mine total, layouts of any total count; for a real game, give it with --mines."
    if best.dead:
        yield "Dead", f"{listed(best.dead)} can show only one number, which tells nothing new"


def _perfect(result: Analysis, best: BestMove, cell: Cell) -> str:
    equal = [other for other, win in best.win.items() if win == best.win[cell] and other != cell]
    text = f"{label(cell)} wins {chance(best.win[cell])} with perfect play"
    text += f", as {'do' if equal[1:] else 'does'} {listed(equal, 8)}." if equal else "."
    worse = [other for other in result.optimal if best.win[other] < best.win[cell]]
    if not worse:
        return text
    most = chance(max(best.win[other] for other in worse))
    if cell not in result.optimal:
        return f"{text} The safest cells win at most {most}: safest is not always best."
    wins = "win" if worse[1:] else "wins"
    return f"{text} It beats other safest cells: {listed(worse, 8)} {wins} at most {most}."


def _estimated(best: BestMove) -> str:
    first, *others = best.candidates
    text = f"{label(first.cell)} wins {_win(first)}, estimated by playouts (95% interval)."
    if best.exact:
        return f"{text} Any safe cell does as well."
    tied = [other.cell for other in others if other.tied]
    return f"{text} It cannot be told apart from {listed(tied)}." if tied else text


def _why_not_safest(result: Analysis, best: BestMove) -> str:
    first = best.candidates[0]
    safest = next((other for other in best.candidates if other.cell in result.optimal), first)
    if safest is first or first.progress is None or safest.progress is None:
        return ""
    risks, leads = percents([first.mine, safest.mine]), percents([first.progress, safest.progress])
    text = f" It is riskier than {label(safest.cell)} ({risks[0]} against {risks[1]}), but "
    if safest.cell in best.dead:
        return text + "that cell is dead: it would tell you nothing."
    if any(first.cell in pocket.cells for pocket in result.pockets or []):
        return text + "its pocket must be guessed sooner or later, so it adds no risk."
    if first.progress > safest.progress:
        return text + f"likelier to bring a safe move next ({leads[0]} against {leads[1]})."
    return text + "what it shows leaves easier guesses later."


def _win(candidate: Candidate) -> str:
    return estimate(candidate.win_chance, candidate.win_error)


def candidate_table(best: BestMove) -> Iterator[str]:
    yield f"{'move':<9}{'safe':>7}{'safe move next':>16}   win chance"
    for k, one in enumerate(best.candidates):
        leads = "?" if one.progress is None else f"{one.progress:.1%}"
        win = chance(best.win[one.cell]) if best.win else _win(one)
        remarks = ["as good" if best.win else "too close to call"] if one.tied and k > 0 else []
        if one.cell in best.dead:
            remarks.append("dead")
        yield f"{label(one.cell):<9}{1 - one.mine:>7.1%}{leads:>16}   {win:<20}{', '.join(remarks)}".rstrip()
