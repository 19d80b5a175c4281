"""Requests and answers about one board."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from .basics import MOST_SIDE, Cell, Layout, Level, Playable, Position, Request, Rows


class ReadAnswer(BaseModel):
    """The board that was read. A screenshot also gives its board's ``picture``, and the ``unsure`` cells."""

    position: Position
    notes: list[str]
    layout: Layout | None = None
    level: Level | None = None
    picture: str | None = None
    unsure: list[Cell] = []
    assumed_mines: int | None = None
    is_game: bool = False
    fields: Annotated[dict[str, Any], Field(description="What the file has beside the board.")] = {}
    moment: Annotated[str | None, Field(description="The note on where a layout or level stands.")] = None


class LayoutRequest(Playable):
    """A layout or a level to work on."""


class OpenRequest(LayoutRequest):
    grid: Rows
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
    hardest: int | None = Field(description="The index of the hardest step.")


class Mended(BaseModel):
    layout: Layout | None
    level: Level | None = None
    moved: list[list[Cell]]
    text: str


class PositionRequest(Request):
    """A position, with any ``unsure`` cells that a screenshot did not show."""

    position: Position
    unsure: Annotated[list[Cell], Field(max_length=MOST_SIDE**2, default_factory=list)]
    trust_flags: bool = False


class AnalyzeRequest(PositionRequest):
    """A position to analyse. With a screenshot's ``unsure`` cells or ``assumed_mines``, it is not exact."""

    assumed_mines: Annotated[int | None, Field(ge=0, le=MOST_SIDE**2)] = None
    best: bool = False


class ExplainRequest(PositionRequest):
    cell: Cell | None = None


class ExportRequest(PositionRequest, Playable):
    """With a layout or a level, a board format holds that. A picture is always of the position."""

    format: Literal["text", "mine", "puzzlink", "json", "discord", "svg", "png"]
    fields: dict[str, Any] = Field(default_factory=dict)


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
    by_trust: Annotated[list[Cell], Field(description="Safe or mined only if the flags are right.")] = []
    facts: list[list[str]]


class Explanation(BaseModel):
    cell: Cell
    verdict: Literal["safe", "mine", "undecided"]
    clues: list[Cell]
    uses_total: bool
    text: str
    layouts: list[list[Cell]]
    groups: list[Group] = []
