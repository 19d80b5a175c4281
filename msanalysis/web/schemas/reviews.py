"""Requests and answers about played games: a review, par, the coach's report, and drills."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from .basics import MOST_IN_FILE, Cell, Clues, Position, ReadRequest, Request, Words
from .boards import Explanation

Name = Annotated[str, Field(min_length=1, max_length=300)]
Figure = Annotated[float, Field(ge=-1e12, le=1e12)]


class ReviewedMove(BaseModel):
    """The fields of `msa review --json`, the verdict in words, and the position before the move."""

    time: float | None
    action: str
    cell: Cell
    kind: str
    mine: float | None
    cost: float | None
    cost_error: float | None
    is_mistake: bool
    guessed: list[Cell] = []
    best: Cell | None = None
    win_chance: float | None = None
    win_error: float | None = None
    proof: str | None = None
    proof_clues: list[Cell]
    text: str
    grid: list[str]


class CurvePoint(BaseModel):
    """The win chance before a move, counted from 1, and its 95% error."""

    move: int
    win_chance: float
    win_error: float


class Mistake(Request):
    kind: Literal["needless-guess", "worse-guess", "provable-mine"]
    missed: Name | None
    cost: Figure | None


class GameFacts(Request):
    """What the coach needs of one game. ``saved_at`` is its file's date, which only the client knows."""

    source: Name
    level: Name
    result: Literal["won", "lost", "unfinished"]
    cut_short: bool
    played_at: Figure | None
    saved_at: Figure | None = None
    mistakes: list[Mistake]
    steps: list[tuple[Name, Figure]]
    wasted: dict[Name, Annotated[int, Field(ge=0, le=10**9)]]
    figures: dict[Name, Figure]


class Review(BaseModel):
    """``curve`` is null where no win chance is known. ``games`` is how many the file holds."""

    summary: str
    result: str
    rules: str
    mines: int
    moves: list[ReviewedMove]
    wrong_flags: list[Cell]
    grid: list[str]
    layout: list[Cell]
    facts: list[list[str]]
    clues: Clues
    variant: Words
    hit: Cell | None
    curve: list[CurvePoint] | None
    par: int | None
    games: int
    for_coach: GameFacts


class Click(BaseModel):
    """One of par's clicks, and the board before it."""

    action: str
    cell: Cell
    grid: list[str]


class Par(BaseModel):
    text: str
    clicks: list[Click]
    grid: list[str]


class CoachRequest(Request):
    games: Annotated[list[GameFacts], Field(max_length=MOST_IN_FILE)]


class AdvisedDrill(BaseModel):
    name: str
    is_from_games: bool


class Advice(BaseModel):
    text: str
    drills: list[AdvisedDrill]


class Table(BaseModel):
    """The first row has the title and the names of the columns."""

    rows: list[list[str]]


class Report(BaseModel):
    """The coach's report on the games of one ``level``."""

    level: str
    title: str
    advice: list[Advice]
    tables: list[Table]
    footnotes: list[str]


class DrillsRequest(Request):
    """One drill is made to order or, with a ``file``, one is taken from each mistake in that game."""

    name: Name | None = None
    file: ReadRequest | None = None


class Drill(BaseModel):
    """If it was taken from a game, it has that ``move`` and the ``story`` of what went wrong."""

    position: Position
    question: str
    step: str
    by_safety: bool
    move: int | None = None
    story: str | None = None


class MarkRequest(Request):
    """An answer to a drill. With no ``cell``, it only asks for the proof."""

    position: Position
    by_safety: bool = False
    cell: Cell | None = None


class Mark(BaseModel):
    is_right: bool
    text: str
    proof: Explanation
