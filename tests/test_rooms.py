"""What the import contracts cannot see, and the paths that the architecture page gives."""

import ast
import re
from collections import defaultdict

from support import ROOT

# Every named tuple has these.
STANDARD = {"_replace", "_asdict", "_exit", "_fields_", "_numba_type_"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in STANDARD


def test_no_room_uses_the_private_names_of_another():
    own, used = defaultdict(set), []
    for file in [*(ROOT / "msanalysis").glob("*/**/*.py"), *(ROOT / "cli").glob("*.py")]:
        room = file.relative_to(ROOT).parts[:-1][:2]
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.FunctionDef):
                own[room].add(node.name)
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
                own[room].add(node.attr)
            elif isinstance(node, ast.Attribute) and is_private(node.attr):
                used.append((room, node.attr, file.name))
            elif isinstance(node, ast.ImportFrom):
                assert not any(is_private(alias.name) for alias in node.names), file
    assert used and [use for use in used if use[1] not in own[use[0]]] == []


def test_the_architecture_names_files_that_exist():
    files = [path.as_posix() for top in ("msanalysis", "cli", "tests") for path in (ROOT / top).rglob("*.py")]
    named = re.findall(r"`([a-z_/]+\.py)`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    assert (
        len(named) > 30 and [name for name in named if not any(f.endswith(f"/{name}") for f in files)] == []
    )
