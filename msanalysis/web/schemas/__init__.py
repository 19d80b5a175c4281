"""The API's types, and its limits. Cells are [row, column], counted from 1."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MOST_BODY_BYTES = 1_000_000
# An upload is a file in Base64, which is a third longer.
MOST_FILE_BYTES, MOST_UPLOAD_BYTES = 15_000_000, 21_000_000
UPLOADS = ("/api/upload", "/api/review", "/api/practice")
MOST_SIDE = 100
MOST_GAME_SIDE = 50
MOST_GAMES = 200

Cell = Annotated[list[Annotated[int, Field(ge=1, le=MOST_SIDE)]], Field(min_length=2, max_length=2)]
Row = Annotated[str, Field(min_length=1, max_length=MOST_SIDE, pattern=r"^[0-9?F*s]+$")]
Mode = Literal["classic", "no-guess", "ranked", "harsh", "lenient"]
AgentName = Literal["random", "pafg", "safest", "best"]
Judge = Annotated[bool, Field(description="If false, a loss that is slow to judge is left pending.")]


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
    clicked: Cell | None = None


class Layout(Request):
    """Rows of * for a mine and . for none."""

    grid: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=MOST_GAME_SIDE, pattern=r"^[.*]+$")]],
        Field(min_length=1, max_length=MOST_GAME_SIDE, examples=[["..*", "..."]]),
    ]
    start: Annotated[Cell, Field(examples=[[1, 1]])]
    clues: Literal["classic", "ranked"] = "classic"


class ReadRequest(Request):
    text: str = Field(description="A board in any format that is read.", examples=["mines: 1\n1?\n??"])
    base64: bool = Field(False, description="The text is a file's bytes in Base64.")
    hidden: Annotated[str | None, Field(max_length=8, description="The symbol for a hidden cell.")] = None
    name: Annotated[
        str, Field(max_length=200, description="The file's name, whose ending may tell its format.")
    ] = ""


class ReadAnswer(BaseModel):
    """The board that was read. A screenshot also gives its board's ``picture``, and the ``unsure`` cells."""

    position: Position
    notes: list[str]
    layout: Layout | None = None
    picture: str | None = None
    unsure: list[Cell] = []
    assumed_mines: int | None = None
    is_game: bool = False


class LayoutRequest(Request):
    layout: Layout


class OpenRequest(LayoutRequest):
    grid: Annotated[list[Row], Field(min_length=1, max_length=MOST_GAME_SIDE)]
    cell: Cell


class Group(BaseModel):
    name: str
    cells: list[Cell]


class Step(BaseModel):
    kind: str
    grade: int
    text: str
    clues: list[Cell]
    safe: list[Cell]
    mines: list[Cell]
    groups: list[Group] = []
    grid: int = Field(description="The index in grids of the position before this step.")


class Steps(BaseModel):
    end: str
    text: str
    steps: list[Step]
    grids: list[list[str]]
    last: int


class Mended(BaseModel):
    layout: Layout
    moved: list[list[Cell]]
    text: str


class ReviewedMove(BaseModel):
    """The fields of `msa review --json`, the verdict in words, and the position before the move."""

    time: float | None
    action: str
    cell: Cell
    kind: str
    mine: float | None
    cost: float | None
    cost_error: float | None
    best: Cell | None = None
    win_chance: float | None = None
    win_error: float | None = None
    proof: str | None = None
    proof_clues: list[Cell]
    text: str
    grid: list[str]


class Review(BaseModel):
    summary: str
    result: str
    rules: str
    mines: int
    moves: list[ReviewedMove]
    wrong_flags: list[Cell]
    grid: list[str]
    layout: list[Cell]
    facts: list[list[str]]


class PracticeRequest(Request):
    """A layout, or a played game and the move to try again."""

    layout: Layout | None = None
    file: ReadRequest | None = None
    move: Annotated[int | None, Field(ge=1)] = None


class PositionRequest(Request):
    """A position, with any ``unsure`` cells that a screenshot did not show."""

    position: Position
    unsure: Annotated[list[Cell], Field(max_length=MOST_SIDE**2)] = []
    trust_flags: bool = False


class AnalyzeRequest(PositionRequest):
    """A position to analyse. With a screenshot's ``unsure`` cells or ``assumed_mines``, it is not exact."""

    assumed_mines: Annotated[int | None, Field(ge=0, le=MOST_SIDE**2)] = None
    best: bool = False


class ExplainRequest(PositionRequest):
    cell: Cell | None = None


class ExportRequest(PositionRequest):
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


class Candidate(BaseModel):
    cell: Cell
    mine: float
    win_chance: float
    win_error: float
    progress: float | None
    tied: bool


class Analysis(BaseModel):
    """The fields of `msa analyze --json`, and ``facts``, which says them in labelled sentences."""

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
    win_chance: float | None = None
    win_error: float | None = None
    candidates: list[Candidate] = []
    dead: list[Cell] = []
    facts: list[list[str]]


class Explanation(BaseModel):
    cell: Cell
    verdict: Literal["safe", "mine", "undecided"]
    clues: list[Cell]
    uses_total: bool
    text: str
    layouts: list[list[Cell]]
    groups: list[Group] = []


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
    judge: Judge = True


class AgentRequest(Request):
    agent: AgentName
    overlay: bool = False
    judge: Judge = True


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
    mines_left: int
    progress: float
    seconds: float
    last: Cell | None
    overlay: Analysis | None
    loss: Loss | None
    layout: list[Cell] | None
    wrong_flags: list[Cell]
    has_seen_mines: bool
    agent: str | None = Field(description="The agent that made the last move, if one did.")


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
