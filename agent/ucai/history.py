"""The history as features see it, and how much of it a feature reads."""

from sys import maxsize
from typing import Any, NamedTuple

from synth.lang.terms import Lam, Lit, Ref, Term, Var, spine
from synth.lang.types import INT, list_of

ENDED = -1
"""The observation that ends an episode."""
MISSING = -1
"""The value of a variable that refers to a cycle before the episode began."""
UNBOUNDED = maxsize

Situation = tuple[Any, ...]
"""A value for each of VARIABLES: all that a feature can read."""


class Window(NamedTuple):
    """A part of the history: the step (1) or not (0), and so many latest items of each list."""

    step: int = 0
    actions: int = 0
    observations: int = 0
    rewards: int = 0

    def __or__(self, other: "Window") -> "Window":
        return Window(*map(max, self, other))


# `o0` is the observation that follows the action. Only models of the reward may read it.
VARIABLES = {
    "o0": (INT, Window()),
    "action": (INT, Window()),
    "a1": (INT, Window(actions=1)),
    "a2": (INT, Window(actions=2)),
    "o1": (INT, Window(observations=1)),
    "o2": (INT, Window(observations=2)),
    "r1": (INT, Window(rewards=1)),
    "step": (INT, Window(step=1)),
    "actions": (list_of(INT), Window(actions=UNBOUNDED)),
    "observations": (list_of(INT), Window(observations=UNBOUNDED)),
    "rewards": (list_of(INT), Window(rewards=UNBOUNDED)),
}
TYPES = tuple(type for type, _ in VARIABLES.values())
WHOLE = Window(1, UNBOUNDED, UNBOUNDED, UNBOUNDED)


class History(NamedTuple):
    """One episode so far, latest first. `step` counts its cycles."""

    step: int
    actions: tuple[int, ...]
    observations: tuple[int, ...]
    rewards: tuple[int, ...]

    def after(
        self, action: int, observation: int, reward: int, window: Window = WHOLE
    ) -> "History":
        """The history one cycle later, cut to the window."""
        return History(
            (self.step + 1) * window.step,
            (action, *self.actions)[: window.actions],
            (observation, *self.observations)[: window.observations],
            (reward, *self.rewards)[: window.rewards],
        )

    def within(self, window: Window) -> "History":
        """The history cut to the window, so that histories which agree there are equal."""
        return History(
            self.step * window.step,
            self.actions[: window.actions],
            self.observations[: window.observations],
            self.rewards[: window.rewards],
        )

    def situation(self, action: int, observation: int = MISSING) -> Situation:
        """The variables' values if this action comes next, and then this observation."""
        step, actions, observations, rewards = self
        return (
            observation,
            action,
            actions[0] if actions else MISSING,
            actions[1] if len(actions) > 1 else MISSING,
            observations[0] if observations else MISSING,
            observations[1] if len(observations) > 1 else MISSING,
            rewards[0] if rewards else MISSING,
            step,
            actions,
            observations,
            rewards,
        )


def as_input(values: Situation) -> Situation:
    """The values with lists for tuples, as `synth` takes them."""
    return tuple([list(value) if type(value) is tuple else value for value in values])


def variable(name: str) -> Var:
    """The term that stands for one of VARIABLES in a feature."""
    return Var(list(reversed(VARIABLES)).index(name))


def window_of(term: Term, binders: int = 0) -> Window:
    """A window that holds all that a skill-free term reads, under so many lambdas."""
    if isinstance(term, Lam):
        return window_of(term.body, binders + 1)
    head, operands = spine(term)
    match head.definition.name if isinstance(head, Ref) else None, operands:
        case "take", [Lit(int(count)), Var() as items]:
            return Window(*(min(far, max(0, count)) for far in window_of(items, binders)))
        case "!!", [Var() as items, Lit(int(place))]:
            return Window(*(min(far, max(0, place + 1)) for far in window_of(items, binders)))
    window = Window()
    if isinstance(head, Var) and head.index >= binders:
        _, window = list(VARIABLES.values())[binders - head.index - 1]
    for operand in operands:
        window |= window_of(operand, binders)
    return window
