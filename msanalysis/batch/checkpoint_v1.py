"""Checks the results in version 1 checkpoints, which have no checksums, by their shape and their sums."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter

Count = Annotated[NonNegativeInt, Field(strict=True)]
Whole = Annotated[int, Field(strict=True)]
MeanSums = tuple[Count, Whole, Count]
SumName = Literal["boards", "no_guess", "forced_guess", "unfinished", "guesses", "with_pocket", "unsaved"]


class _Census(BaseModel):
    sums: dict[SumName, Count]
    patterns: dict[str, tuple[Count, Count]]
    positions: list[tuple[Count, Count, str]] = []


class _Games(BaseModel):
    totals: tuple[Count, Count, Count, Count, Count]
    fault: str | None
    opened: MeanSums
    difference: MeanSums
    spread: MeanSums


class _Made(BaseModel):
    boards: list[Annotated[str, Field(pattern=r"^[\x00-\xff]+$")]]
    notes: list[str]
    error: str | None = None


class _Failure(BaseModel):
    source: str
    error: str


class _CheckedLayout(BaseModel):
    source: str
    verdict: Literal["no-guess", "forced-guess"]
    opened: Count
    safe_cells: Count
    grade: Literal[1, 2, 3, 4, None] = None


class _CheckedWithoutStart(BaseModel):
    source: str
    verdict: Literal["no-start"]
    openings: Count
    no_guess_starts: list[tuple[Count, Count]]


class _CheckedPosition(BaseModel):
    source: str
    verdict: Literal["safe-move", "forced-guess", "solved", "inconsistent"]
    unique: bool
    grade: Literal[1, 2, 3, 4, None] = None


class _Checked(BaseModel):
    status: Literal[0, 1, 2, 3]
    record: _Failure | _CheckedLayout | _CheckedWithoutStart | _CheckedPosition


class _Pocket(BaseModel):
    pattern: str
    key: str


class _WalkRecord(BaseModel):
    source: str
    verdict: Literal["no-guess", "forced-guess", "safe-move", "solved", "inconsistent"]
    guesses: Count = 0
    pockets: list[_Pocket] | None


class _Saved(BaseModel):
    matches: bool
    positions: list[tuple[Count, str]]


class _Walked(BaseModel):
    status: Literal[0, 1]
    record: _WalkRecord
    extra: _Saved


class _Failed(BaseModel):
    status: Literal[1, 2, 3]
    record: _Failure


def _census_adds_up(settings: dict[str, Any], span: tuple[int, int], result: Any) -> bool:
    census, (first, boards) = _Census.model_validate(result), span
    forced = census.sums.get("forced_guess", 0)
    verdicts = census.sums.get("no_guess", 0) + forced + census.sums.get("unfinished", 0)
    return (
        census.sums["boards"] == boards == verdicts
        and census.sums.get("with_pocket", 0) <= forced <= census.sums.get("guesses", forced)
        and all(first <= example < first + boards for _, example in census.patterns.values())
    )


def _games_add_up(settings: dict[str, Any], span: tuple[int, int], result: Any) -> bool:
    agents, games = TypeAdapter(list[_Games]).validate_python(result), span[1]
    safe_cells = settings["rows"] * settings["cols"] - settings["mines"]

    def adds_up(agent: _Games) -> bool:
        won, opened, guessed, forfeited, unfinished = agent.totals
        means = agent.opened, agent.difference, agent.spread
        return (
            max(won + unfinished, guessed, forfeited) <= games
            and won * safe_cells <= opened == agent.opened[1] <= games * safe_cells - (games - won)
            and agent.difference[1] == won - agents[0].totals[0]
            and abs(agent.difference[1]) <= agent.difference[2] <= games
            and all(count == games and total**2 <= count * squares for count, total, squares in means)
        )

    return len(agents) == len(settings["agents"]) and all(map(adds_up, agents))


def _made_add_up(settings: dict[str, Any], span: tuple[int, int], result: Any) -> bool:
    made = _Made.model_validate(result)
    return len(made.boards) < span[1] if made.error else len(made.boards) == span[1]


def _checks_add_up(settings: dict[str, Any], entries: list[Any], result: Any) -> bool:
    found = TypeAdapter(list[_Checked | None]).validate_python(result)
    layouts = [item.record for item in found if item and isinstance(item.record, _CheckedLayout)]
    agree = all((one.verdict == "no-guess") == (one.opened >= one.safe_cells) for one in layouts)
    return agree and _one_each(entries, found)


def _walks_add_up(settings: dict[str, Any], entries: list[Any], result: Any) -> bool:
    return _one_each(entries, TypeAdapter(list[_Walked | _Failed | None]).validate_python(result))


def _one_each(entries: list[Any], found: list[Any]) -> bool:
    """Whether each board has a result, each error a failure, and each bare note nothing."""
    return all(
        bool(entry.board or entry.error) == bool(item)
        and (not item or entry.board or isinstance(item.record, _Failure))
        for entry, item in zip(entries, found, strict=True)
    )


_CHECKS: dict[str, Callable[[dict[str, Any], Any, Any], bool]] = {
    "WalkDeals": _census_adds_up,
    "CheckDeals": _census_adds_up,
    "Games": _games_add_up,
    "MakeBoards": _made_add_up,
    "CheckBoards": _checks_add_up,
    "WalkBoards": _walks_add_up,
}


def adds_up(settings: dict[str, Any], chunk: Any, result: Any) -> bool:
    """Whether a stored result is plausible. A user's own task cannot be checked, and always passes."""
    try:
        return settings["task"] not in _CHECKS or _CHECKS[settings["task"]](settings, chunk, result)
    except (ValueError, KeyError):
        return False
