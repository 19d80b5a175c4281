"""Our own server on loopback, for the length of a block."""

import signal
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served(*options):
    command = [sys.executable, "-m", "msanalysis_cli", "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[2]
        finally:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
