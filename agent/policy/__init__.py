"""A generate-and-test learner: it synthesises the programs by which it answers.

An *episode* is a question, the agent's answer, the reward and the feedback. A *chopper* cuts the
stream of characters into episodes, and a *picker* reads the right answer from a correction. A
*segment* is the episodes since the teacher last changed task or instance. A *policy* is a function
from a question, and the earlier episodes of its instance, to an answer. A *cue* is a word or mark
of a question, by which the agent chooses among its policies. *Instincts* are the library that it
starts with, and *skills* are what it adds.
"""

from agent.policy.agent import PolicyAgent

__all__ = ["PolicyAgent"]
