"""Unlimited Computable AI: AIXI with terminating typed programs for its models.

In each **cycle** the agent takes an action, and gets a **percept**: an observation and a reward.
A **feature** is a program of the history and the action. A **model** predicts one half of the
percept, its **symbol**, from a **context**: the values of a few features. A model's **weight** is
its prior times the probability that it gave the history, and its **bits** are -log2 of that.

`agent` runs a cycle: each `mixture` weighs the models that `search` finds, the `planner` looks
ahead with the heaviest, and `bounds` tries to prove a choice best.
"""

from agent.ucai.agent import Agent, Beliefs, Choice
from agent.ucai.bounds import Bounds
from agent.ucai.life import Cycle, Life, play
from agent.ucai.world import World
from agent.ucai.worlds import WORLDS

__all__ = ["WORLDS", "Agent", "Beliefs", "Bounds", "Choice", "Cycle", "Life", "World", "play"]
