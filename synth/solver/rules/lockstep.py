"""Recursion on two values of one type at once, as when two trees are zipped or compared.

It is a fold over the first, which takes the second as a further argument and takes it apart by
`case`. Where the two have the same constructor, each part is paired with the other's. The
second may also be a number, such as a depth, which is one less for each part until it is 0.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

from attrs import field, frozen

from synth.lang.data import constructors_of, recursive_fields, take_apart
from synth.lang.structure import branch_types, case_of, fold_of
from synth.lang.terms import App, Lam, Ref, Term, Var, abstract, apply, shift
from synth.lang.types import CHAR, INT, Type, holds_function, signature
from synth.lang.values import call_builtin
from synth.solver.context import Context
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, ranked, rule
from synth.solver.rules.calls import DEEPEST, Call, Unknown, bound_by, instantiated
from synth.solver.rules.fold_branches import Solved
from synth.solver.rules.recursion import Plan, attempts_on, called, kind_of


@rule("lockstep", outermost=True)
def lockstep(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type == CHAR or any(map(holds_function, context.arguments)):
        return
    for (at, type), (partner, other) in permutations(enumerate(context.arguments), 2):
        routes = {route for each in recursive_fields(type) for route in each.values()}
        is_paired = other == INT or (other == type and at < partner)
        is_walked = type != INT and routes and routes <= {(), ("[]",)}
        if is_paired and is_walked and (kind := kind_of(type, context, effort)):
            yield from ranked(attempts_on(Lockstep(context, at, partner=partner), goal), kind=kind)


@frozen
class Lockstep(Plan):
    """Constructor `i` has two branches: `2 * i`, and `2 * i + 1` for where the partner's differs.

    One without fields has only the first, which sees the whole partner.
    """

    partner: int = field(kw_only=True)

    @property
    def second(self) -> Type:
        return self.context.arguments[self.partner]

    def _match(self, position: int) -> int:
        """The partner's constructor that goes with this one. A number's is `n + 1`."""
        return 1 if self.second == INT else position

    def others(self, row: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(each for at, each in enumerate(row) if at not in (self.at, self.partner))

    def variables(self, result: Type) -> list[tuple[Type, ...]]:
        others, variables = self.others(self.context.arguments), []
        branches = branch_types(self.subject, result, recursive=True)
        for at, (each, branch) in enumerate(
            zip(constructors_of(self.subject), branches, strict=True)
        ):
            theirs = constructors_of(self.second)[self._match(at)].fields
            paired = (*theirs, *signature(branch)[0]) if each.fields else (self.second,)
            variables += [(*others, *paired), (*others, *each.fields)]
        return variables

    def call(self, row: Sequence[Any]) -> Call:
        others = self.others(row)

        def pair(value: Any, partner: Any, depth: int) -> Call:
            if depth > DEEPEST:
                raise Unknown
            position, fields = take_apart(value, self.subject)
            other, theirs = take_apart(partner, self.second)
            key = repr((value, partner, others))
            if not fields:
                return Call(key, value, 2 * position, others, [partner], (), ())
            if other != self._match(position):
                return Call(key, value, 2 * position + 1, others, fields, (), ())
            below, children = [], []
            for at, route in recursive_fields(self.subject)[position].items():
                parts = fields[at] if route else [fields[at]]
                if self.second == INT:
                    partners = [*theirs] * len(parts)
                else:
                    partners = theirs[at] if route else [theirs[at]]
                calls = [pair(*each, depth + 1) for each in zip(parts, partners, strict=False)]
                below.append((calls if route else calls[0], route))
                children += calls
            return Call(key, value, 2 * position, others, [*theirs, *fields], below, children)

        return pair(row[self.at], row[self.partner], 0)

    def term(self, solved: Solved) -> Term:
        arguments, fold = bound_by(len(self.context.arguments)), fold_of(self.subject)
        count = len(constructors_of(self.subject))
        branches = [self._paired(at, solved, self.others(arguments)) for at in range(count)]
        assert fold is not None
        return apply(Ref(fold), *branches, arguments[self.at], arguments[self.partner])

    def _paired(self, position: int, solved: Solved, others: Sequence[Term]) -> Term:
        """It binds the fields, their results, which are functions, and the partner."""
        width = len(constructors_of(self.subject)[position].fields)
        routes = recursive_fields(self.subject)[position]
        count = width + len(routes) + 1
        scope = [*(shift(each, count) for each in others), *bound_by(count)]
        if not width:
            return Lam(instantiated(solved.get(2 * position), scope))
        alternatives = []
        for at, constructor in enumerate(constructors_of(self.second)):
            theirs, is_match = bound_by(len(constructor.fields)), at == self._match(position)
            inner = [shift(each, len(theirs)) for each in scope[:-1]]
            given, results = inner[: len(others) + width], inner[len(others) + width :]
            if is_match:
                given[len(others) : len(others)] = theirs
                given += map(partial(self._result, theirs), results, routes, routes.values())
            body = instantiated(solved.get(2 * position + (not is_match)), given)
            alternatives.append(abstract(body, len(theirs)))
        return abstract(apply(Ref(case_of(self.second)), *alternatives, Var(0)), count)

    def _result(self, theirs: Sequence[Term], go: Term, part: int, route: Sequence[str]) -> Term:
        if self.second == INT:
            return called(go, route, theirs[0])
        return App(call_builtin("zipWith", call_builtin("$"), go) if route else go, theirs[part])
