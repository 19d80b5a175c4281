"""Games under four rules, the agents that play them, and a referee for many games."""

from ..model.game_rules import RULES
from ..model.game_state import Move
from .agents.built_in import Agent
from .agents.loading import make_agent
from .arena.scores import Score
from .arena.simulation import simulate
from .game import Game
from .moves import Loss, Observation
from .saving import load_game, save_game

__all__ = [
    "RULES",
    "Agent",
    "Game",
    "Loss",
    "Move",
    "Observation",
    "Score",
    "load_game",
    "make_agent",
    "save_game",
    "simulate",
]
