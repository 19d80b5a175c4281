"""Requests and answers about a game in play."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from .basics import MOST_GAME_SIDE, Cell, Playable, Position, ReadRequest, Request, Words
from .boards import Analysis

Mode = Literal["classic", "no-guess", "ranked", "harsh", "lenient"]
AgentName = Literal["random", "pafg", "safest", "best"]
Judge = Annotated[bool, Field(description="If false, a loss that is slow to judge is left pending.")]
Revision = Annotated[
    int | None, Field(description="The move is refused unless the game is at this revision.")
]


class NewGame(Request):
    mode: Mode = "classic"
    rows: Annotated[int, Field(ge=1, le=MOST_GAME_SIDE)] = 9
    cols: Annotated[int, Field(ge=1, le=MOST_GAME_SIDE)] = 9
    mines: Annotated[int, Field(ge=0, le=MOST_GAME_SIDE**2)] = 10
    bias: Annotated[float, Field(ge=0, le=1)] = 0
    variant: Words = None
    holes: Annotated[list[Cell], Field(max_length=MOST_GAME_SIDE**2, default_factory=list)]


class PracticeRequest(Playable):
    """A layout, a level, or a played game and the move to try again."""

    file: ReadRequest | None = None
    move: Annotated[int | None, Field(ge=1)] = None
    has_seen_mines: bool = False


class Pack(BaseModel):
    """The layouts and levels in a file. The ``notes`` tell of any that were left out."""

    title: str
    boards: list[Playable]
    notes: list[str]
    is_game: bool


class MoveRequest(Request):
    action: Literal["open", "flag", "chord", "undo"]
    cell: Cell | None = None
    overlay: bool = False
    judge: Judge = True
    revision: Revision = None


class AgentRequest(Request):
    agent: AgentName
    overlay: bool = False
    judge: Judge = True
    revision: Revision = None


class Loss(BaseModel):
    cell: Cell
    kind: Literal["provable-mine", "needless-guess", "worse-guess", "bad-luck", "unknown"]
    mine: float | None
    optimal: list[Cell]
    text: str
    best: Cell | None = None
    position: Position | None = None
    is_pending: bool = False


class GameView(BaseModel):
    """What a player sees. ``layout`` is null until the game has ended."""

    id: str
    mode: Mode
    bias: float
    state: Literal["ready", "playing", "won", "lost"]
    position: Position
    mines_left: int | None = Field(description="Null in a level that does not tell its total.")
    progress: float
    seconds: float
    last: Cell | None
    overlay: Analysis | None
    loss: Loss | None
    layout: list[Cell] | None
    wrong_flags: list[Cell]
    has_seen_mines: bool
    agent: str | None = Field(description="The agent that made the last move, if one did.")
    was_helped: bool = Field(description="Whether a hint or the overlay was shown.")
    players: list[str] = Field(description="All who have opened a cell: you, and agents by name.")
    revision: int = Field(description="It grows with each change to the game.")
    rule: str
    note: str | None
    can_chord: bool
    can_undo: bool
    can_review: bool
