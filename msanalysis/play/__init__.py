"""Games under four rules, the agents that play them, and a referee for many games."""

from .agents import Agent, make_agent
from .arena import Score, simulate
from .game import RULES, Game
from .moves import Loss, Move, Observation

__all__ = ["RULES", "Agent", "Game", "Loss", "Move", "Observation", "Score", "make_agent", "simulate"]
