"""A generate-and-test learner: it synthesises the programs by which it answers."""

from agent.policy.agent import PolicyAgent

__all__ = ["PolicyAgent"]
