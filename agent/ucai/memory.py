"""The history as programs see it, and how far into it a program looks."""

from sys import maxsize
from typing import Any, NamedTuple

from synth.lang.terms import Lam, Lit, Ref, Term, Var, spine
from synth.lang.types import INT, list_of

NOTHING_YET = -1
UNBOUNDED = maxsize

Arguments = tuple[Any, ...]
"""The values of VARIABLES."""


class Reach(NamedTuple):
    """How many of the latest items of each list matter, and whether the step does."""

    step: int = 0
    actions: int = 0
    observations: int = 0
    rewards: int = 0

    def __or__(self, other: "Reach") -> "Reach":
        return Reach(*map(max, self, other))


VARIABLES = {
    "action": (INT, Reach()),
    "a1": (INT, Reach(actions=1)),
    "a2": (INT, Reach(actions=2)),
    "o1": (INT, Reach(observations=1)),
    "o2": (INT, Reach(observations=2)),
    "r1": (INT, Reach(rewards=1)),
    "step": (INT, Reach(step=1)),
    "actions": (list_of(INT), Reach(actions=UNBOUNDED)),
    "observations": (list_of(INT), Reach(observations=UNBOUNDED)),
    "rewards": (list_of(INT), Reach(rewards=UNBOUNDED)),
}
TYPES = tuple(type for type, _ in VARIABLES.values())
EVERYTHING = Reach(1, UNBOUNDED, UNBOUNDED, UNBOUNDED)


class Memory(NamedTuple):
    """One episode so far, latest first."""

    step: int
    actions: tuple[int, ...]
    observations: tuple[int, ...]
    rewards: tuple[int, ...]

    def after(self, action: int, observation: int, reward: int) -> "Memory":
        return Memory(
            self.step + 1,
            (action, *self.actions),
            (observation, *self.observations),
            (reward, *self.rewards),
        )

    def within(self, reach: Reach) -> "Memory":
        """Memories that a program cannot tell apart are equal within its reach."""
        return Memory(
            self.step * reach.step,
            self.actions[: reach.actions],
            self.observations[: reach.observations],
            self.rewards[: reach.rewards],
        )

    def arguments(self, action: int) -> Arguments:
        step, actions, observations, rewards = self
        return (
            action,
            actions[0] if actions else NOTHING_YET,
            actions[1] if len(actions) > 1 else NOTHING_YET,
            observations[0] if observations else NOTHING_YET,
            observations[1] if len(observations) > 1 else NOTHING_YET,
            rewards[0] if rewards else NOTHING_YET,
            step,
            actions,
            observations,
            rewards,
        )


def as_input(arguments: Arguments) -> Arguments:
    """With lists for tuples, as the evaluator and the engine take them."""
    return tuple([list(value) if type(value) is tuple else value for value in arguments])


def variable(name: str) -> Var:
    return Var(list(reversed(VARIABLES)).index(name))


def reach_of(term: Term, binders: int = 0) -> Reach:
    """An upper bound, for a term without skills."""
    if isinstance(term, Lam):
        return reach_of(term.body, binders + 1)
    head, operands = spine(term)
    match head.definition.name if isinstance(head, Ref) else None, operands:
        case "take", [Lit(int(count)), Var() as items]:
            return Reach(*(min(far, max(0, count)) for far in reach_of(items, binders)))
        case "!!", [Var() as items, Lit(int(place))]:
            return Reach(*(min(far, max(0, place + 1)) for far in reach_of(items, binders)))
    reach = Reach()
    if isinstance(head, Var) and head.index >= binders:
        _, reach = list(VARIABLES.values())[binders - head.index - 1]
    for operand in operands:
        reach |= reach_of(operand, binders)
    return reach
