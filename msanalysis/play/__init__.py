"""Games under four rules, the agents that play them, and a referee for many games."""

from .agents import Agent
from .arena import simulate
from .entrants import make_agent
from .game import RULES, Game
from .moves import Loss, Move, Observation
from .record import load_game, save_game
from .scores import Score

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
