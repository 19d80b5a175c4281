"""Agents as the arena holds them: loaded once, and sent whole to whichever process plays them."""

from __future__ import annotations

import importlib
import inspect
import pickle
import shutil
from collections.abc import Callable
from functools import cached_property
from typing import Any

from ...batch.code import code_digest, files_digest
from ...model.boundary import as_seed
from ...model.budget import DEFAULT_SECONDS
from ...model.errors import MinesweeperError
from .built_in import AGENTS, Agent
from .program import PREFIX, Program, words_of

Maker = Callable[..., Agent]


class AgentError(MinesweeperError):
    """An agent could not be loaded. That stops a run, and is never a forfeit."""

    def __init__(self, name: str, cause: BaseException | str) -> None:
        super().__init__(
            name, f"{type(cause).__name__}: {cause}" if isinstance(cause, BaseException) else cause
        )

    def __str__(self) -> str:
        return "cannot load the agent {}: {}".format(*self.args)


class Entrant:
    """An agent in a run, given as a built-in name, a class, ``module:Class`` or ``cmd:COMMAND``."""

    def __init__(self, agent: str | Maker) -> None:
        self.is_built_in = isinstance(agent, str) and agent in AGENTS
        self.name = agent if isinstance(agent, str) else _name_of(agent)
        self._packed = b""
        self._command = _command_in(self.name) if self.name.startswith(PREFIX) else None
        self._maker: Maker | None = (
            Program if self._command else _import(agent) if isinstance(agent, str) else agent
        )
        if not callable(self._maker) or not hasattr(self._maker, "act"):
            raise MinesweeperError(f"the agent {self.name} must be a class with a method act(observation)")

    def make(self, seed: int, budget: float) -> Agent:
        """An agent for one game. ``seed`` and ``budget`` go to a constructor that takes them."""
        try:
            self._maker = self._maker or pickle.loads(self._packed)
            offered = {"seed": seed, "budget": budget} | ({"command": self._command} if self._command else {})
            return self._maker(**{key: value for key, value in offered.items() if key in self._parameters})
        except (Exception, SystemExit) as error:
            raise AgentError(self.name, error) from error

    @cached_property
    def _parameters(self) -> set[str]:
        assert self._maker is not None
        return set(inspect.signature(self._maker).parameters)

    def digest(self) -> str:
        if self._command:
            return files_digest(words_of(self._command))
        return code_digest(self._maker)

    def pack(self) -> bool:
        """Pickle the class for workers, by value if it is from a notebook. Returns False if that fails."""
        import cloudpickle

        try:
            self._packed = cloudpickle.dumps(self._maker)
        except Exception:
            return False
        return True

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the class packed, so that `make` can report a failure to unpack it."""
        return vars(self) | {"_maker": None}


def _command_in(name: str) -> str:
    command = name.removeprefix(PREFIX)
    try:
        [program, *_] = words_of(command)
    except ValueError:
        raise AgentError(name, "give a command after cmd:, with its quotes closed") from None
    if not shutil.which(program):
        raise AgentError(name, f"there is no program {program}, or it may not be run")
    return command


def _name_of(maker: Any) -> str:
    kind = maker if hasattr(maker, "__qualname__") else type(maker)
    return f"{kind.__module__}:{kind.__qualname__}"


def _import(name: str) -> Maker:
    if name in AGENTS:
        return AGENTS[name]
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise MinesweeperError(
            f"the agents are {', '.join(AGENTS)}, module:Class and cmd:COMMAND; not {name!r}"
        )
    try:
        return getattr(importlib.import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise AgentError(name, error) from None


def make_agent(name: str | Maker, seed: int = 0, budget: float = DEFAULT_SECONDS) -> Agent:
    """An agent for one game. ``seed`` and ``budget`` go to a constructor that takes them."""
    return Entrant(name).make(as_seed(seed), budget)
