"""A digest of a user's class that changes when its code is edited, so that old results are not reused.

It covers the loaded class: its functions, and the constants and other functions that they name. In a notebook
there is nothing else. It also covers the source of the class's module, and of the user's modules imported
from there. Installed libraries, and any files that the code opens, are left out.
"""

import ast
import dis
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from ..model.variant import Variant

_CONSTANTS = (type(None), bool, int, float, complex, str, bytes)
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def code_digest(kind: Any) -> str:
    walk = _CodeWalker(kind.__module__)
    walk.visit("", kind if isinstance(kind, type | FunctionType) else (type(kind), tuple(vars(kind).items())))
    settled = [(name, text) for name, text in walk.facts if name not in walk.assigned]
    return hashlib.sha256(repr(settled).encode()).hexdigest()[:16]


def files_digest(words: list[str]) -> str:
    """A digest of a command's program and script, and of any other file that it names."""
    digest = hashlib.sha256()
    for word in filter(os.path.isfile, [shutil.which(words[0]) or "", *words[1:]]):
        with open(word, "rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]


class _CodeWalker:
    def __init__(self, module: str) -> None:
        self.facts: list[tuple[str, str]] = []
        self.assigned: set[str] = set()  # names that the code changes as it runs, such as a counter's
        self._package, self._has_source = module.partition(".")[0], _file_of(module) is not None
        self._seen: set[int] = set()
        self._read: set[Path] = set()

    def visit(self, name: str, value: Any) -> None:
        if isinstance(value, _CONSTANTS):
            self.facts.append((name, repr(value)))
        elif isinstance(value, tuple | frozenset):
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                self.visit(name, item)
        elif isinstance(value, list | dict | set | np.ndarray) and not self._has_source:
            self._visit_mutable(name, value)
        elif isinstance(value, CodeType):
            self.facts.append(("", f"{value.co_code.hex()} {value.co_names}"))
            self.visit("", value.co_consts)
        elif isinstance(value, staticmethod | classmethod | property):
            self.visit(name, value.fget if isinstance(value, property) else value.__func__)
        elif isinstance(value, type | FunctionType) and id(value) not in self._seen:
            self._seen.add(id(value))
            if self._is_users(value.__module__, _file_of(value.__module__)):
                self._visit_source(value.__module__, _file_of(value.__module__))
                if isinstance(value, type):
                    self._visit_class(value)
                else:
                    self._visit_function(value)

    def _visit_mutable(self, name: str, value: Any) -> None:
        """Visits a container, in code with no source file only: it may be a cache that fills in play."""
        if id(value) not in self._seen:
            self._seen.add(id(value))
            if isinstance(value, np.ndarray):
                self.visit(name, hashlib.sha256(value.tobytes()).digest())
            elif isinstance(value, set):
                self.visit(name, frozenset(value))
            else:
                self.visit(name, tuple(value.items() if isinstance(value, dict) else value))

    def _visit_class(self, kind: type) -> None:
        self.visit("", kind.__bases__)
        for name, member in vars(kind).items():
            if callable(member) or not name.startswith("__"):
                self.visit(name, member)

    def _visit_function(self, function: FunctionType) -> None:
        code = function.__code__
        self.visit("", (code, function.__defaults__, tuple((function.__kwdefaults__ or {}).items())))
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self.visit(name, cell.cell_contents)
        for step in _instructions(code):
            if step.opname in ("STORE_GLOBAL", "STORE_DEREF"):
                self.assigned.add(step.argval)
            elif step.opname == "LOAD_GLOBAL":
                self.visit(step.argval, function.__globals__.get(step.argval))

    def _visit_source(self, module: str, file: Path | None) -> None:
        if file is None or file in self._read or not self._is_users(module, file):
            return
        self._read.add(file)
        try:
            tree = ast.parse(file.read_bytes())
        except SyntaxError:  # then it was never imported
            return
        self.facts.append(("", ast.dump(tree)))
        package = module if file.stem == "__init__" else module.rpartition(".")[0]
        for imported in _imports(tree, package):
            self._visit_source(imported, _file_of(imported))

    def _is_users(self, module: str, file: Path | None) -> bool:
        package = module.partition(".")[0]
        if package == "msanalysis" or (package in sys.stdlib_module_names and package != self._package):
            return False
        return package == self._package or file is None or not _LIBRARY_FOLDERS.intersection(file.parts)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    """Every name that may be an imported module, even if the import is inside a function."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package.split(".") if package else ()):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def _file_of(module: str) -> Path | None:
    """Returns a module's source file, found without importing anything."""
    if loaded := getattr(sys.modules.get(module), "__file__", None):
        places = [Path(loaded)]
    else:
        stems = (Path(folder, *module.split(".")) for folder in sys.path)
        places = [place for stem in stems for place in (stem / "__init__.py", Path(f"{stem}.py"))]
    return next((place.resolve() for place in places if place.suffix == ".py" and place.is_file()), None)


def settings_of_variant(variant: Variant) -> dict[str, str]:
    """What a checkpoint holds of a variant. The classic and ranked games add nothing to their ``clues``."""
    if variant.is_standard_or_ranked:
        return {}
    digest = hashlib.sha256(repr(variant.definition).encode()).hexdigest()[:16]
    return {"variant": str(variant), "variant's definition": digest}
