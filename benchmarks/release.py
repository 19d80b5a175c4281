"""The first release, taken out of git to be run beside this checkout, on the same dependencies."""

import compileall
import io
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .measure import Unavailable

COMMIT = "aeea324"
ROOT = Path(__file__).resolve().parents[1]


@contextmanager
def checked_out() -> Iterator[Path]:
    """A folder in which Python imports the release, and not this checkout."""
    try:
        archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise Unavailable(f"git cannot give commit {COMMIT}") from None
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        os.rename(Path(folder, "cli"), Path(folder, "msanalysis_cli"))
        for home in (folder, ROOT / "msanalysis", ROOT / "cli"):
            compileall.compile_dir(home, quiet=2)
        yield Path(folder)
