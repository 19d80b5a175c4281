"""The API's limits, and the types that all its parts use."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MOST_BODY_BYTES = 1_000_000
# An upload is a file in Base64, which is a third longer.
MOST_FILE_BYTES, MOST_UPLOAD_BYTES = 15_000_000, 21_000_000
UPLOADS = tuple(f"/api/{name}" for name in ("upload", "pack", "review", "par", "coach", "drills", "practice"))
MOST_SIDE = 100
MOST_GAME_SIDE = 50
MOST_GAMES = 200
MOST_IN_FILE = 500
# The cells of a position's earlier displays. With more, a request might pass its limit.
MOST_HISTORY_CELLS = 400_000

Cell = Annotated[list[Annotated[int, Field(ge=1, le=MOST_SIDE)]], Field(min_length=2, max_length=2)]
Row = Annotated[str, Field(min_length=1, max_length=8 * MOST_SIDE, pattern=r"^[0-9?F*s~.+ ]+$")]
Rows = Annotated[list[Row], Field(min_length=1, max_length=MOST_SIDE)]
Clues = Literal["classic", "ranked"]
Title = Annotated[str | None, Field(max_length=200)]
Words = Annotated[str | None, Field(max_length=200, description="A variant's words.", examples=["hex"])]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Position(Request):
    """Rows as in our text format: a clue, ? hidden, F flag, * known mine, s safe with no number, ~ hole.

    If any clue is longer than one character, a space follows each cell. The last one may be left out.
    """

    grid: Annotated[Rows, Field(examples=[["1*22*", "12??2", "01???"]])]
    mines: Annotated[int | None, Field(ge=0, le=MOST_SIDE**2, examples=[4])] = None
    clues: Clues = "classic"
    variant: Words = None
    cascade: bool = True
    title: Title = None
    clicked: Cell | None = None
    history: Annotated[list[Rows], Field(description="Earlier displays of ranks, oldest first.")] = []


class Layout(Request):
    """Rows of * for a mine, . for none and ~ for a hole. Clues that lie stand in place of the dots."""

    grid: Annotated[Rows, Field(examples=[["..*", "..."]])]
    start: Annotated[Cell, Field(examples=[[1, 1]])]
    clues: Clues = "classic"
    variant: Words = None
    title: Title = None


class Level(Request):
    """A position to start from, and its solution. Without ``mines``, the player is not told the total."""

    grid: Annotated[Rows, Field(examples=[["1?", "??"]])]
    solution: Annotated[Rows, Field(examples=[["1*", "11"]])]
    mines: Annotated[int | None, Field(ge=0, le=MOST_SIDE**2)] = None
    variant: Words = None
    title: Title = None


class Playable(Request):
    """A board whose mines are known: a layout, or else a level."""

    layout: Layout | None = None
    level: Level | None = None


class ReadRequest(Request):
    text: str = Field(description="A board in any format that is read.", examples=["mines: 1\n1?\n??"])
    base64: bool = Field(False, description="The text is a file's bytes in Base64.")
    hidden: Annotated[str | None, Field(max_length=8, description="The symbol for a hidden cell.")] = None
    name: Annotated[
        str, Field(max_length=200, description="The file's name, whose ending may tell its format.")
    ] = ""
    number: Annotated[int, Field(ge=1, le=MOST_IN_FILE, description="Which of its boards or games.")] = 1


class Puzzle(BaseModel):
    name: str
    title: str | None
    text: str


class VariantWord(BaseModel):
    """One word of a variant. A grid has a ``shape``: square, hexagon or triangle."""

    word: str
    kind: Literal["grid", "wrap", "clues", "placement"]
    sentence: str
    shape: str | None = None


class Info(BaseModel):
    version: str
    modes: dict[str, str]
    presets: dict[str, list[int]] = Field(description="Rows, columns and mines.")
    size_for_placements: list[int]
    variants: list[VariantWord]
    drills: list[str]
    agents: list[str]
    limits: dict[str, float]


class Refusal(BaseModel):
    error: str
