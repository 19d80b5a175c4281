from __future__ import annotations

import re
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from msanalysis import BudgetError, Layout, Level, MinesweeperError
from msanalysis.formats.options import Entry
from msanalysis.formats.sources import read_sources
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.cells import label
from msanalysis.model.files import refuse_existing
from msanalysis.model.words import plain

from . import options as o
from .groups import Dealing, Reading, choose_seed
from .output import Output, warn
from .streams import nth_entry

if TYPE_CHECKING:
    from msanalysis.play import Game

_HELP = "ROW,COL open   f ROW,COL flag   c ROW,COL chord   u undo   h hint\n"
_HELP += "p probabilities   s FILE save   q quit"
_ACTIONS = {"": "open", "o": "open", "f": "flag", "c": "chord"}


def play(
    board: Annotated[
        str | None, Argument(metavar="[BOARD]", help="A layout or a level to play, or a replay to try again.")
    ] = None,
    level: o.Level = None,
    rules: o.Rules = None,
    no_guess: Annotated[bool, Option("--no-guess", help="Deal a board that logic can clear.")] = False,
    bias: o.Bias = 0.0,
    overlay: Annotated[bool, Option("--overlay", help="Start with the probabilities shown.")] = False,
    record: Annotated[Path | None, Option(metavar="FILE", help="Save the game after every move.")] = None,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Go on from the end of a saved game.")] = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    dealing: Dealing,
    reading: Reading,
) -> None:
    """Play in the terminal, with hints and probabilities.

    The default board is beginner; under ranked rules, intermediate.

    \b
    Examples:
      msa play
      msa play --rules harsh --bias 1 --record game.json
      msa play --variant "hex wrap" --size 12x10 --mines 20
      msa play --replay game.json
      msa play pack.json --level 3
      msa play lost.avf --move 84
    """
    from msanalysis.play import Game, load_game, save_game
    from msanalysis.play.practice import rules_for
    from msanalysis.render.game import introduction
    from msanalysis.render.report import wrapped

    if record:
        refuse_existing(record, force)
    if board:
        has_deal_options = dealing != Dealing(
            mines=reading.mines, start=reading.start, variant=reading.variant
        )
        if replay or rules or no_guess or bias or has_deal_options:
            raise MinesweeperError("a board to play brings its own size and rules; leave those options out")
        game = _game_from(board, level, reading, budget)
    elif level or reading != Reading(
        reading.mines, reading.start, variant=reading.variant, size=reading.size
    ):
        raise MinesweeperError("the options that say how a board is read need a board")
    elif replay:
        game = load_game(replay, variant=o.parse_variant(reading.variant))
    else:
        rules = rules or rules_for(dealing.chosen_variant())
        deal = dealing.deal(default="intermediate" if rules == "ranked" else "beginner")
        if caveat := deal.caveat(budget):
            warn(caveat)
        seed = choose_seed(dealing.seed)
        game = Game(deal, rules, seed=seed, bias=bias, no_guess=no_guess, budget=budget)
        if deal.start:
            game.open(deal.start)
    with Output() as out:
        out.show(wrapped(introduction(game), out.width, 0))
        if replay:
            moves = [f"{move.action} {label(move.cell)}" for move in game.moves]
            out.show(wrapped(f"Replayed: {'; '.join(moves)}. Undo steps back.", out.width))
        out.show(_HELP)
        session = _Session(out, game, overlay, force)
        session.draw()
        while (line := out.ask()) is not None:
            try:
                session.run_command(line)
                if record:
                    save_game(game, record, overwrite=True)
            except (MinesweeperError, OSError) as error:
                out.show(wrapped(plain(str(error)), out.width))


def _game_from(board: str, number: int | None, reading: Reading, budget: float) -> Game:
    from msanalysis.play.practice import game_before, game_on

    if number:
        entry, more = nth_entry(board, number, reading.layouts), list[Entry]()
    else:
        entry, *more = islice(read_sources([board], reading.layouts), 2)
    if more:
        entry.notes.append("there are several boards, and this is the first; --level N plays another")
    for note in entry.notes:
        warn(f"{entry.source}: {note}")
    if entry.game and reading.kind != "layout":
        return game_before(entry.game, reading.move, budget)
    if not isinstance(entry.board, Layout | Level):
        raise entry.error or MinesweeperError(
            f"{board}: only a layout or a level can be played, and this is neither"
        )
    return game_on(entry.board, budget)


class _Session:
    def __init__(self, out: Output, game: Game, overlay: bool, force: bool) -> None:
        self.out, self.game, self.overlay, self.force = out, game, overlay, force

    def run_command(self, line: str) -> None:
        from msanalysis.play import Move, save_game
        from msanalysis.render.report import wrapped

        found = re.match(r"([a-z]*)\s*(.*)", line, re.IGNORECASE | re.DOTALL)
        assert found is not None
        word, rest = found[1].lower(), found[2]
        if word[:1] in _ACTIONS and (cell := o.parse_cell(rest or None, "a move")):
            self.game.move(Move(_ACTIONS[word[:1]], cell))
        elif word in ("u", "undo"):
            self.game.undo()
        elif word in ("p", "probabilities", "overlay"):
            self.overlay = not self.overlay
        elif word in ("h", "hint"):
            return self.out.show(wrapped(self.game.hint(), self.out.width))
        elif word in ("s", "save") and rest:
            save_game(self.game, rest, overwrite=self.force)
            return self.out.show(f"Saved {plain(rest)}.")
        else:
            return self.out.show(_HELP)
        return self.draw()

    def draw(self) -> None:
        from msanalysis.render.game import counters, game_scene
        from msanalysis.render.report import wrapped
        from msanalysis.render.terminal import draw

        game, out = self.game, self.out
        try:
            scene = game_scene(game, self.overlay)
        except BudgetError:
            scene = game_scene(game, False)
            out.note("the budget ran out before the probabilities were known")
        out.show()
        out.show(draw(scene, out.width))
        if game.over:
            out.show(wrapped(f"You lost. {game.loss}" if game.state == "lost" else "You won!", out.width, 0))
            out.show("u undo   s FILE save   q quit")
        else:
            out.show(counters(game))
