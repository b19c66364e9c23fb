"""Structural recursion on an argument: a fold that also sees the parts, called a paramorphism.

This file says which folds to try, and writes their terms. `fold_branches.py` finds the branches.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from itertools import islice, starmap
from typing import Any

from attrs import frozen

from primitives import folds, integers
from primitives.primitive import Primitive
from synth.cost.model import MODEL
from synth.lang.data import DataType, constructors_of, general, recursive_fields, take_apart
from synth.lang.folds import map_parts
from synth.lang.structure import branch_types, case_of, fold_of
from synth.lang.terms import App, Lam, Lit, Ref, Term, Var, abstract, apply, shift
from synth.lang.types import CHAR, INT, STRING, Type, holds_function, signature
from synth.lang.values import call_builtin
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Rivals
from synth.solver.goal import Goal
from synth.solver.rule import Attempt, Subproblem, ranked, rule
from synth.solver.rules.calls import Call, Unknown, bound_by, instantiated, scheme
from synth.solver.rules.fold_branches import Example, FoldBranches, Solved
from synth.solver.rules.templates import templates
from synth.solver.witness_index import lists

MOST_SOLUTIONS = 3
CHARACTERS_PER_STEP = 100
FOLD_COST = 2
"""The fold, and the argument that it is applied to."""
_MAPS = {"[]": "map", "Maybe": "fmap", "Map": "mapValues"}


class Alignment(Enum):
    """Where the output is a tree too: the parts of it that are taken for recursive results."""

    ALL = auto()
    CHANGED = auto()
    """Those that differ from the input's, as in an insertion, which leaves the others alone."""
    REVERSED = auto()


@frozen
class Accumulator:
    """A whole number among the other arguments, which each recursive call gets changed."""

    at: int
    operation: Primitive
    field: int | None
    """The field that it is changed by, or None for 1."""

    def __call__(self, others: tuple[Any, ...], fields: Sequence[Any]) -> tuple[Any, ...]:
        amount = 1 if self.field is None else fields[self.field]
        changed = self.operation.function(others[self.at], amount)
        return *others[: self.at], changed, *others[self.at + 1 :]


@frozen
class Plan:
    context: Context
    at: int
    """The argument that is taken apart."""
    accumulator: Accumulator | None = None

    @property
    def subject(self) -> Type:
        return self.context.arguments[self.at]

    def others(self, row: Sequence[Any]) -> tuple[Any, ...]:
        """Of something for each argument, those that the branches see as they are."""
        return *row[: self.at], *row[self.at + 1 :]

    def variables(self, result: Type) -> list[tuple[Type, ...]]:
        """Those of each branch."""
        branches = branch_types(self.subject, result, recursive=True)
        return [(*self.others(self.context.arguments), *signature(each)[0]) for each in branches]

    def call(self, row: Sequence[Any]) -> Call:
        update = self.accumulator or (lambda others, _: others)
        return Call.of(self.subject, row[self.at], self.others(row), update)

    def examples(self, goal: Goal) -> list[Example]:
        found = []
        for column, output in goal.exact.items():
            with suppress(Unknown):
                found.append((self.call(self.context.inputs[column]), output))
        self.context.meter.spend(sum(len(call.key) for call, _ in found) / CHARACTERS_PER_STEP)
        return found

    def term(self, solved: Solved) -> Term:
        arguments, subject = bound_by(len(self.context.arguments)), self.subject
        others, count = self.others(arguments), len(constructors_of(subject))
        branches = [_branch(self, at, solved.get(at), others) for at in range(count)]
        start = [others[self.accumulator.at]] if self.accumulator else []
        head = Ref(fold_of(subject) or case_of(subject))
        return apply(head, *branches, arguments[self.at], *start)


@rule("recursion")
def recursion(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """Inside a lambda, only on its own variable: a branch of a fold gets no fold of its own."""
    is_inner = context.depth > (len(context.arguments) == 1)
    if is_inner or goal.type == CHAR or any(map(holds_function, context.arguments)):
        return
    for at in range(len(context.arguments)):
        plan = Plan(context, at)
        if not _is_variant(plan.subject):
            if kind := kind_of(plan.subject, context, effort):
                yield Subproblem(partial(_fold, plan, goal, None), kind=kind)
            continue
        attempts: list[Attempt] = [partial(_printer, plan, goal)] * (goal.type == STRING)
        attempts += attempts_on(plan, goal)
        attempts += [attempts_on(each, goal)[0] for each in _accumulating(plan)]
        yield from ranked(attempts, kind="recursion on data")


def kind_of(subject: Type, context: Context, effort: float) -> str:
    """The name of the share that a fold over the type gets, or "" if none is to be tried yet."""
    if _is_variant(subject):
        return "recursion on data"
    is_late = not context.depth and effort >= MODEL.least_effort["recursion on lists"]
    has_folds = subject.name in ("[]", "Int") and lists(context.setting.library, folds.foldr)
    return "recursion on lists" if is_late and has_folds else ""


def attempts_on(plan: Plan, goal: Goal) -> list[Attempt]:
    """The likeliest first."""
    keeps_shape = general(plan.subject) == general(goal.type) and fold_of(plan.subject)
    return [
        partial(_fold, plan, goal, each) for each in [*(Alignment if keeps_shape else ()), None]
    ]


def _is_variant(type: Type) -> bool:
    """A declared type that is more than a record."""
    is_declared = isinstance(type.name, DataType)
    return is_declared and (len(constructors_of(type)) > 1 or fold_of(type) is not None)


def _accumulating(plan: Plan) -> Iterator[Plan]:
    shapes = zip(constructors_of(plan.subject), recursive_fields(plan.subject), strict=True)
    recursive = [each.fields for each, routes in shapes if routes]
    numbers = [at for at, types in enumerate(zip(*recursive, strict=False)) if {*types} == {INT}]
    if any("()" in route for routes in recursive_fields(plan.subject) for route in routes.values()):
        return
    for at, type in enumerate(plan.others(plan.context.arguments)):
        for field in [None, *numbers] if type == INT and recursive else ():
            for operation in (integers.minus, integers.add):
                yield Plan(plan.context, plan.at, Accumulator(at, operation, field))


def _fold(
    plan: Plan, goal: Goal, alignment: Alignment | None, effort: float, bound: float
) -> Derivation | None:
    context, examples = plan.context, plan.examples(goal)
    if len(examples) < 2 or bound <= FOLD_COST + 2:
        return None
    assumed, unused = [], {}
    for example in examples if alignment else ():
        for call, output in _aligned(*example, goal.type, alignment is Alignment.REVERSED):
            if output is None or (alignment is Alignment.CHANGED and output == call.value):
                unused[call.key] = examples[-1][1]  # the branch must not need this result
            else:
                assumed.append((call, output))
    if alignment and not assumed:
        return None
    search = FoldBranches(context, plan.variables(goal.type), goal.type, examples, assumed, unused)
    solutions = islice(search.solve(effort, bound - FOLD_COST), MOST_SOLUTIONS)
    found = sorted(
        (_derivation(plan, each, sum(starmap(search.unused, each.items()))) for each in solutions),
        key=lambda each: each.cost,
    )
    if len(examples) < len(goal.exact):
        found = [each for each in found if context.meets(each, goal)]
    return Rivals(found[0], found[1:]) if found and found[0].cost < bound else None


def _printer(plan: Plan, goal: Goal, effort: float, bound: float) -> Derivation | None:
    solved = templates(plan.subject, plan.examples(goal), plan.context.meter, effort)
    found = _derivation(plan, solved) if solved else None
    return found if found and found.cost < bound and plan.context.meets(found, goal) else None


def _aligned(call: Call, output: Any, type: Type, is_reversed: bool) -> Iterator[Example]:
    """The calls below, each with the output's part in its place, or None if there is none."""
    position, fields = take_apart(output, type)
    parts: list[Any] = []
    for at, route in recursive_fields(type)[position].items():
        map_parts(parts.append, fields[at], route)
    if len(parts) != len(call.children):
        yield from ((child, None) for child in call.children)
        return
    for child, part in zip(call.children, parts[::-1] if is_reversed else parts, strict=True):
        yield child, part
        yield from _aligned(child, part, type, is_reversed)


def _derivation(plan: Plan, solved: Solved, unused: int = 0) -> Derivation:
    own = FOLD_COST + 3 * bool(plan.accumulator)
    return scheme(plan.term(solved), own, solved.values(), {"unused result": unused})


def _branch(plan: Plan, position: int, body: Derivation | None, others: Sequence[Term]) -> Term:
    """It binds the fields, their results and any accumulator. With no body, it is undefined."""
    accumulator, routes = plan.accumulator, recursive_fields(plan.subject)[position].values()
    width = len(constructors_of(plan.subject)[position].fields)
    count = width + len(routes) + bool(accumulator)
    bound = bound_by(count)
    given, fields, results = [shift(each, count) for each in others], bound[:width], bound[width:]
    if accumulator:
        given[accumulator.at] = results.pop()
    if accumulator and results:
        amount = Lit(1, INT) if accumulator.field is None else fields[accumulator.field]
        changed = apply(Ref(accumulator.operation), given[accumulator.at], amount)
        results = [
            called(each, route, changed) for each, route in zip(results, routes, strict=True)
        ]
    return abstract(instantiated(body, [*given, *fields, *results]), count)


def called(results: Term, route: Sequence[str], argument: Term) -> Term:
    """With an accumulator, the result for a part is a function of it."""
    if not route:
        return App(results, argument)
    each = Lam(called(Var(0), route[1:], shift(argument, 1)))
    return call_builtin(_MAPS[route[0]], each, results)
