"""Our own server on loopback, for the length of a block."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory


@contextmanager
def served(*options, games=None):
    """Its games go to the folder ``games``, or to a temporary one."""
    command = [sys.executable, "-m", "msanalysis_cli", "serve", "--port", "0", *map(str, options)]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"MSA_GAMES_DIR": str(games or folder)},
        ) as process,
    ):
        try:
            yield process.stdout.readline().split()[2]
        finally:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
