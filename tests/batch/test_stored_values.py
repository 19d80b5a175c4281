"""A checkpoint keeps all that a task returns."""

import json

import pytest
from rich.text import Text
from support import ROOT, msa_here

from msanalysis.batch import checkpoint
from msanalysis.batch.stored_values import from_stored, to_stored


@pytest.mark.parametrize("command", ["review", "par", "mend"])
def test_a_checkpoint_keeps_pictures_and_coloured_text(tmp_path, command):
    game = ROOT / "puzzles/examples/lost.rawvf"
    arguments = command, game, "--checkpoint", tmp_path / "kept", "--budget", 1
    first, again = (msa_here(*arguments, "--image", tmp_path / name) for name in ("a.png", "b.png"))
    assert first.returncode == 0 and first.stdout == again.stdout != ""
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_coloured_text_is_stored_whole():
    text = Text.assemble(("[a]", "bold"), "b", style="dim")
    (kept,) = from_stored(to_stored([text]))
    assert (kept, kept.style) == (text, "dim")


def test_an_older_reviews_checkpoint_is_not_refused_for_settings_that_it_lacks(tmp_path):
    settings = {"budget": 0.0, "effort": [0, 0.02, True], "width": None, "image": None, "task": "ReviewGames"}
    header = {"format": "msanalysis-checkpoint", "version": 2, "msanalysis": "1.1.0", "settings": settings}
    (tmp_path / "kept").write_text(json.dumps(header | {"sum": checkpoint._header_sum(header)}) + "\n")
    game = ROOT / "puzzles/examples/lost.rawvf"
    done = msa_here("review", game, "--json", "--budget", 0, "--checkpoint", tmp_path / "kept")
    assert "curve" in json.loads(done.stdout) and (tmp_path / "kept.1.1.0").exists()
