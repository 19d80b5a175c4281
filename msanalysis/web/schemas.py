"""The API's types, and its limits. Cells are [row, column], counted from 1."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MOST_BODY_BYTES = 1_000_000
MOST_SIDE = 100
MOST_GAME_SIDE = 50
MOST_GAMES = 200

Cell = Annotated[list[Annotated[int, Field(ge=1, le=MOST_SIDE)]], Field(min_length=2, max_length=2)]
Row = Annotated[str, Field(min_length=1, max_length=MOST_SIDE, pattern=r"^[0-9?F*s]+$")]
Mode = Literal["classic", "no-guess", "ranked", "harsh", "lenient"]
AgentName = Literal["random", "pafg", "safest", "best"]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Position(Request):
    """Rows as in our text format: a clue, ? hidden, F flag, * known mine, s safe with no number."""

    grid: Annotated[
        list[Row], Field(min_length=1, max_length=MOST_SIDE, examples=[["1*22*", "12??2", "01???"]])
    ]
    mines: Annotated[int | None, Field(ge=0, le=MOST_SIDE**2, examples=[4])] = None
    clues: Literal["classic", "ranked"] = "classic"
    cascade: bool = True
    title: Annotated[str | None, Field(max_length=200)] = None


class ReadRequest(Request):
    text: str = Field(description="A board in any format that is read.", examples=["mines: 1\n1?\n??"])
    base64: bool = Field(False, description="The text is a file's bytes in Base64.")
    hidden: Annotated[str | None, Field(max_length=8, description="The symbol for a hidden cell.")] = None


class ReadAnswer(BaseModel):
    position: Position
    notes: list[str]


class AnalyzeRequest(Request):
    position: Position
    best: bool = False
    trust_flags: bool = False


class ExplainRequest(Request):
    position: Position
    cell: Cell | None = None
    trust_flags: bool = False


class ExportRequest(Request):
    position: Position
    format: Literal["text", "mine", "puzzlink", "json", "discord", "svg", "png"]


class Export(BaseModel):
    filename: str
    base64: str
    notes: list[str]


class CellOdds(BaseModel):
    cell: Cell
    mine: float | None
    error: float | None = None
    win: str | None = None


class Pocket(BaseModel):
    pattern: str
    key: str
    cells: list[Cell]
    arrangements: int
    win: str | None


class Analysis(BaseModel):
    """The fields of `msa analyze --json`, and the same in labelled sentences."""

    status: str
    exact: bool
    estimated: bool
    layouts: str | None
    safe: list[Cell]
    certain_mines: list[Cell]
    optimal: list[Cell]
    cells: list[CellOdds]
    pockets: list[Pocket] | None
    wrong_flags: list[Cell]
    conflict: list[Cell] = []
    best: Cell | None = None
    best_exact: bool | None = None
    facts: list[list[str]]


class Explanation(BaseModel):
    cell: Cell
    verdict: Literal["safe", "mine", "undecided"]
    clues: list[Cell]
    uses_total: bool
    text: str
    layouts: list[list[Cell]]


class NewGame(Request):
    mode: Mode = "classic"
    rows: Annotated[int, Field(ge=1, le=MOST_GAME_SIDE)] = 9
    cols: Annotated[int, Field(ge=1, le=MOST_GAME_SIDE)] = 9
    mines: Annotated[int, Field(ge=0, le=MOST_GAME_SIDE**2)] = 10
    bias: Annotated[float, Field(ge=0, le=1)] = 0


class MoveRequest(Request):
    action: Literal["open", "flag", "chord", "undo"]
    cell: Cell | None = None
    overlay: bool = False


class AgentRequest(Request):
    agent: AgentName
    overlay: bool = False


class Loss(BaseModel):
    cell: Cell
    kind: Literal["provable-mine", "needless-guess", "worse-guess", "bad-luck", "unknown"]
    mine: float | None
    optimal: list[Cell]
    text: str


class GameView(BaseModel):
    """What a player sees. ``layout`` is null until the game has ended."""

    id: str
    mode: Mode
    bias: float
    state: Literal["ready", "playing", "won", "lost"]
    position: Position
    mines_left: int
    progress: float
    seconds: float
    last: Cell | None
    overlay: Analysis | None
    loss: Loss | None
    layout: list[Cell] | None


class Puzzle(BaseModel):
    name: str
    title: str | None
    text: str


class Info(BaseModel):
    version: str
    modes: dict[str, str]
    presets: dict[str, list[int]] = Field(description="Rows, columns and mines.")
    agents: list[str]
    limits: dict[str, float]


class Refusal(BaseModel):
    error: str
