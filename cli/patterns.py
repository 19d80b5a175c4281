from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import msanalysis as ms
from msanalysis.analysis import atlas
from msanalysis.model.budget import Budget
from msanalysis.model.files import holds, write_file
from msanalysis.render.picture import render
from msanalysis.render.records import pattern_record, step_record
from msanalysis.render.scene import Scene, explanation_scenes

from . import options as o
from .output import Output

_MOST_DRAWN = 130


def patterns(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Names or keys to draw.")] = None,
    every: Annotated[bool, Option("--enumerate", help="Find every pattern of touching cells.")] = False,
    cells: Annotated[int | None, Option(metavar="N", help="Enumerate up to N cells. [default: 4]")] = None,
    folder: Annotated[
        Path | None, Option("--out", metavar="DIR", help="Save a board that shows each pattern.")
    ] = None,
    image: o.Image = None,
    as_json: o.Json = False,
    budget: Annotated[float, Option(min=0, metavar="SECONDS", help="The time allowed for the search.")] = 600,
    force: o.Force = False,
) -> None:
    """Draw forced-guess patterns, or explain a step such as 1-2-1.

    \b
    Examples:
      msa patterns
      msa patterns finned-box --image finned-box.svg
      msa patterns 1-2-1
      msa patterns --enumerate --cells 5 --json
    """
    from msanalysis.explaining.lessons import NAMES, lesson
    from msanalysis.render import tables
    from msanalysis.render.report import explanation_text, wrapped

    if (every and names) or (cells is not None and not every):
        raise ms.MinesweeperError("give names or --enumerate, not both; --cells needs --enumerate")
    kind = o.picture(image, force)
    lessons = {name: taught for name in names or [] if (taught := lesson(name))}
    names = [name for name in names or atlas.NAMED if name not in lessons]
    size, limit = 4 if cells is None else cells, Budget(budget)
    found = (
        atlas.enumerate_patterns(size, budget=budget) if every else [atlas.lookup(n, limit) for n in names]
    )
    sizes: Counter[int] = Counter()
    scenes: list[Scene] = []
    with Output(as_json) as out:
        for name, taught in lessons.items():
            scenes += explanation_scenes(taught) if image else []
            if as_json:
                step = taught.steps[0]
                out.record({"pattern": step.kind, "witness": ms.dumps(taught.board)} | step_record(step))
            else:
                out.show(explanation_text(name, taught, out.width))
        for pattern in found:
            witness = atlas.witness(pattern)
            record = pattern_record(pattern, witness, limit)
            sizes[len(pattern.cells)] += 1
            if (image or (out.for_people and not every)) and len(scenes) < _MOST_DRAWN:
                scenes.append(tables.pattern_scene(pattern, witness, record["win"]))
            if folder and not holds(path := folder / f"{pattern.key}.txt", record["witness"].encode()):
                write_file(path, record["witness"], force)
            if as_json:
                out.record(record)
            elif every:
                if sizes.total() == 1:
                    out.show(tables.ATLAS_HEADER)
                out.show(tables.atlas_row(record))
            out.progress(1)
        if out.for_people and every:
            by_size = ", ".join(f"{n:,} of {k} cells" for k, n in sizes.items())
            out.show(f"\n{sizes.total():,} patterns: {by_size}")
        elif out.for_people and names:
            out.show(tables.pattern_drawings(scenes[-len(names) :], out.width))
            out.show("\n% chance of a mine   * mine   > safest cells")
            out.show(wrapped(f"Steps that it also explains: {', '.join(NAMES)}.", out.width))
        if image and kind:
            if sizes.total() > len(scenes):
                out.note(f"the picture has the first {len(scenes)} patterns")
            write_file(image, render(scenes, kind, 4), force)
