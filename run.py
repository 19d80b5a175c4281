"""Run msa, or its tests, from a checkout with nothing but Python 3.11+.

    python3 run.py analyze puzzles/finned-box.txt
    python3 run.py test

The first run makes a virtual environment in .venv and installs the project there, so that the system's
Python is never touched.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = PYTHON.with_name("pip" + PYTHON.suffix)
QUIETLY = ("--quiet", "--disable-pip-version-check")
NEEDS = {"test": "test", "bench": "bench"}


def install(extra: str) -> None:
    """Install the project with this extra, unless that was done for this very pyproject.toml."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:16]
    stamp = HOME / f"installed-{digest}-{extra}"
    if PIP.exists() and (stamp.exists() if extra else any(HOME.glob(f"installed-{digest}-*"))):
        return
    print(f"Installing msanalysis in {HOME}; later runs skip this.", file=sys.stderr, flush=True)
    fresh = not HOME.exists()
    if not PYTHON.exists():
        venv.create(HOME, symlinks=os.name != "nt")
    target = f"{ROOT}[{extra}]" if extra else str(ROOT)
    command = [*find_pip(), "install", *QUIETLY, "--prefer-binary", "--editable", target]
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        if fresh:
            # The next try may be with another Python, and must not find this one's environment.
            shutil.rmtree(HOME, ignore_errors=True)
        hint = " If it found no ortools or numba for this Python, use Python 3.11 to 3.14."
        sys.exit("The install failed; pip's message above says why." + hint * (sys.version_info >= (3, 15)))
    if not PIP.exists():
        # Without one, `pip` after `activate` would be the system's.
        subprocess.call([*find_pip(), "install", *QUIETLY, "--force-reinstall", "pip"], stdout=sys.stderr)
    stamp.touch()


def find_pip() -> list[str]:
    """Debian and Ubuntu ship Python without ensurepip, and perhaps without pip."""

    def works(*command: str) -> bool:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0

    own, system = [str(PYTHON), "-m", "pip"], [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if works(*own, "--version") or works(str(PYTHON), "-m", "ensurepip", "--default-pip"):
        return own
    if works(*system, "--version"):
        return system
    from urllib.request import urlopen

    try:
        with urlopen("https://bootstrap.pypa.io/pip/pip.pyz", timeout=30) as reply:
            (HOME / "pip.pyz").write_bytes(reply.read())
    except OSError as error:
        sys.exit(f"This Python has no pip, and none could be fetched ({error}). Install python3-venv.")
    return [str(PYTHON), str(HOME / "pip.pyz")]


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("msanalysis needs Python 3.11 or later.")
    job = arguments[0] if arguments else ""
    install(NEEDS.get(job, ""))
    if job in NEEDS:
        os.chdir(ROOT)
        arguments = [*(["pytest", "-n", "2"] if job == "test" else ["benchmarks"]), *arguments[1:]]
    else:
        arguments = ["msanalysis_cli", *arguments]
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
