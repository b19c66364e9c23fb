"""What a rule of deduction is. Each file in `rules/` declares its own, and is found by itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from synth.solver.context import Context
from synth.solver.derivation import Derivation
from synth.solver.goal import Goal
from synth.solver.witness_index import Need

Attempt = Callable[[float, float], Derivation | None]
"""Takes the effort to spend and a cost to stay below, and gives the cheapest that it finds."""


class Subproblem(NamedTuple):
    attempt: Attempt
    promise: float = 1
    """How likely it is to succeed, beside others of its kind."""
    kind: str = ""
    """Its name among the cost model's shares, if that is not the rule's own."""


Expand = Callable[[Goal, Context, float, float], Iterable[Subproblem]]
"""Takes a goal, its context, the effort that all rules will share on it, and a bound on cost."""


@frozen
class Rule:
    name: str
    expand: Expand
    needs: tuple[Need, ...]
    """The library must offer one of these at the goal's type, if there are any."""
    exact: bool = True
    """Only for goals with one value on each column."""
    outermost: bool = False
    """Not inside the body of a lambda."""
    bottom_up: bool = True
    """Only once there is a bank."""
    on_items: bool = False
    """It works on the items of a list, so long inputs do not slow it."""
    fallback: bool = False
    """It goes last, under the bound that the others leave, and on a share of its own."""


def rule(name: str, *needs: Need, **traits: bool) -> Callable[[Expand], Rule]:
    return lambda expand: Rule(name, expand, needs, **traits)


def solved(found: Derivation) -> Subproblem:
    """One that has nothing left to search."""
    return Subproblem(lambda _, bound: found if found.cost < bound else None)


def ranked(attempts: Sequence[Attempt], promise: float = 1, kind: str = "") -> Iterator[Subproblem]:
    """Shares `promise` by Zipf's law: the first attempt gets most, and none gets nothing."""
    total = sum(1 / rank for rank in range(1, len(attempts) + 1))
    return (Subproblem(each, promise / total / rank, kind) for rank, each in enumerate(attempts, 1))
