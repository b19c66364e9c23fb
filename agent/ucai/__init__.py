"""Unlimited Computable AI: expectimax over every program that explains the history."""

from agent.ucai.agent import Agent, Beliefs, Choice
from agent.ucai.bounds import Bounds
from agent.ucai.life import Cycle, Life, play
from agent.ucai.worlds import WORLDS, World

__all__ = ["WORLDS", "Agent", "Beliefs", "Bounds", "Choice", "Cycle", "Life", "World", "play"]
