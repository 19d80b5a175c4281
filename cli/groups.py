"""Groups of options. A command takes a group as one parameter, which `flattened` expands for Typer."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from msanalysis import Deal, MinesweeperError, Runner, Variant
from msanalysis.batch.checkpoint import read_seed
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.registry import READ_FORMATS
from msanalysis.formats.variants import variant_of
from msanalysis.model.dealing import PRESETS, SIZE_FOR_PLACEMENTS
from msanalysis.model.streams import new_seed

from . import options as o
from .output import warn


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """Returns the command with one parameter for each option. Groups that share an option all receive it."""
    declared = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in declared.items() if is_dataclass(p.annotation)
    }
    options = {name: p for name, p in declared.items() if name not in groups}
    for group in groups.values():
        for name, parameter in inspect.signature(group).parameters.items():
            options.setdefault(name, parameter)

    @wraps(command)
    def run(**values: Any) -> None:
        grouped = {
            name: group(*(values[field.name] for field in fields(group))) for name, group in groups.items()
        }
        command(**{name: values[name] for name in declared if name not in groups}, **grouped)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in options.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


@dataclass(frozen=True)
class Form:
    """How results are printed."""

    as_json: o.Json = False
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False


@dataclass(frozen=True)
class Reading:
    """How boards are read."""

    mines: o.Mines = None
    start: o.Start = None
    clues: o.Clues = None
    variant: o.VariantWords = None
    no_cascade: Annotated[
        bool, Option("--no-cascade", help="Ranked clues: do not assume that zeros opened their neighbours.")
    ] = False
    trust_flags: Annotated[bool, Option("--trust-flags", help="Take flags as known mines.")] = False
    format: Annotated[str | None, Option(metavar="NAME", help=f"Read as: {', '.join(READ_FORMATS)}.")] = None
    hidden: Annotated[str | None, Option(metavar="SYMBOL", help="The symbol for a hidden cell.")] = None
    mine_symbol: Annotated[str | None, Option(metavar="SYMBOL", help="The symbol for a mine.")] = None
    kind: Annotated[str | None, Option(metavar="WHAT", help="Read boards as: layout, position or level.")] = (
        None
    )
    count_from: Annotated[
        int | None, Option(metavar="0|1", help="Whether a list of mines counts from 0 or from 1.")
    ] = None
    pairs: Annotated[str | None, Option(metavar="ORDER", help="In a list of mines: row,col or x,y.")] = None
    move: Annotated[int | None, Option(min=1, metavar="N", help="Read a replay just before move N.")] = None
    size: o.Size = None
    crop: Annotated[str | None, Option(metavar="X,Y,W,H", help="The pixels to read in a screenshot.")] = None

    @property
    def layouts(self) -> ReadOptions:
        """The read options for a command that takes a played game as its layout, not as a position."""
        return replace(self.options, games_as_layouts=True)

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(
            format=self.format,
            hidden=self.hidden,
            mines=self.mines,
            start=o.parse_cell(self.start, "--start"),
            clues=self.clues,
            variant=o.parse_variant(self.variant),
            cascade=not self.no_cascade,
            trust_flags=self.trust_flags,
            kind=self.kind,
            mine_symbol=self.mine_symbol,
            count_from=self.count_from,
            pairs=self.pairs,
            move=self.move,
            size=o.parse_size(self.size)[:2] if self.size else None,
            crop=o.parse_crop(self.crop) if self.crop else None,
        )


@dataclass(frozen=True)
class Dealing:
    """Which boards are dealt."""

    preset: Annotated[
        str | None, Option(metavar="NAME", help=f"A size and a total: {', '.join(PRESETS)}.")
    ] = None
    size: o.Size = None
    mines: o.Mines = None
    first: Annotated[
        str | None, Option(metavar="RULE", help="The first click: opening (the usual default) or safe.")
    ] = None
    start: o.Start = None
    seed: o.Seed = None
    variant: o.VariantWords = None

    def dimensions(self, default: str) -> tuple[int, int, int | None]:
        """Rows, columns and, if they are known, mines."""
        if self.size is None and self.preset is None and self.chosen_variant().placements:
            rows, cols, usual = SIZE_FOR_PLACEMENTS
            return rows, cols, usual if self.mines is None else self.mines
        if self.size is None:
            deal = Deal.preset(self.preset or default)
            return deal.rows, deal.cols, deal.mines if self.mines is None else self.mines
        if self.preset:
            raise MinesweeperError("give --preset or --size, not both")
        rows, cols, mines = o.parse_size(self.size)
        return rows, cols, mines if self.mines is None else self.mines

    def chosen_variant(self, clues: str | None = None) -> Variant:
        return variant_of(None, None, ReadOptions(variant=o.parse_variant(self.variant), clues=clues))

    def deal(self, clues: str | None = None, default: str = "expert") -> Deal:
        return self.deal_of(self.chosen_variant(clues), default)

    def deal_of(self, variant: Variant, default: str) -> Deal:
        rows, cols, mines = self.dimensions(default)
        if mines is None:
            raise MinesweeperError("--size needs --mines")
        start = o.parse_cell(self.start, "--start")
        return Deal(rows, cols, mines, self.first or "", start, variant=variant)

    def check_against(self, boards: list[str] | None, generate: int | None, reading: Reading) -> None:
        """Raises MinesweeperError unless the options ask either to read boards or to deal them."""
        if bool(boards) == bool(generate):
            raise MinesweeperError("give boards to read, or --generate N, but not both")
        if boards and any(option is not None for option in (self.preset, self.first, self.seed)):
            raise MinesweeperError("--preset, --first and --seed go with --generate")
        if generate and reading != Reading(
            reading.mines, reading.start, reading.clues, reading.variant, size=reading.size
        ):
            raise MinesweeperError("the options that say how boards are read do not go with --generate")


@dataclass(frozen=True)
class Running:
    """Where a batch runs."""

    jobs: o.Jobs = None
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None
    checkpoint: Annotated[
        Path | None, Option(metavar="FILE", help="Keep finished work here, and resume from it.")
    ] = None

    @property
    def runner(self) -> Runner:
        return Runner(self.jobs, scheduler=self.scheduler, checkpoint=self.checkpoint)


def choose_seed(seed: int | None, checkpoint: Path | None = None) -> int:
    """Returns the given seed. Without one, prints and returns the checkpoint's seed or a new one."""
    if seed is None:
        kept = read_seed(checkpoint) if checkpoint else None
        seed = new_seed() if kept is None else kept
        warn(f"seed {seed}; repeat this run with --seed {seed}")
    return seed
