r"""Proposing predicates on the fields of a question, for the clauses of a classifier.

A predicate is a formula `∀ xs. ∃ ys. body`. Each quantifier ranges over the items
of a list, or over the ways to split a text in two. The body is an *atom*, a small Boolean program
from a bank, or the conjunction of two. Whole formulas are far beyond a bank, but atoms are few, and
with their values in a matrix all formulas are scored at once.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from agent.policy.fields import TEXTS, Field, function_of_x
from agent.policy.policy import function_of_used
from agent.policy.skills import instincts
from synth.enumerator.bank import Bank
from synth.enumerator.budget import Budget, Stopped
from synth.lang.terms import Lam, Term, Var, abstract, apply, expand, mentions
from synth.lang.types import BOOL, INT, STRING, Type, arrow, list_of
from synth.lang.values import call_builtin
from synth.program import Program

Truths = NDArray[np.bool_]
Merit = Callable[[Truths, NDArray[np.int64]], NDArray[np.float64]]
"""From `truths[predicate, example]` and `costs[predicate]` to `merit[predicate, guard]`."""

_ITEM_TYPES: dict[Type, Type] = {TEXTS: STRING, list_of(INT): INT}
_ATOM_COSTS = (8, 6, 4, 4)  # the most, under each number of quantifiers
_EFFORTS = (50_000, 20_000, 3000, 3000)
_PAIRED = 256  # the cheapest atoms, of which conjunctions are made
_MOST_BINDINGS = 8000
_QUANTIFIER_COST = 1
_MOST_PROPOSED = 6


@frozen
class _Range:
    """What a quantifier ranges over: the items, or else the splits, of one variable."""

    variable: int
    """Its position among the fields and then the variables that earlier quantifiers bind."""
    type: Type

    @property
    def binds(self) -> list[Type]:
        return [STRING, STRING] if self.type == STRING else [_ITEM_TYPES[self.type]]

    def values(self, row: tuple[Any, ...]) -> list[tuple[Any, ...]]:
        whole = row[self.variable]
        if self.type == STRING:
            return [(whole[:at], whole[at:]) for at in range(len(whole))]
        return [(item,) for item in whole]

    def quantified(self, quantifier: str, body: Term, depth: int) -> Term:
        """`body` has `depth` variables in scope, and then those that this range binds."""
        whole = Var(depth - 1 - self.variable)
        if self.type != STRING:
            return call_builtin(quantifier, Lam(body), whole)
        test = function_of_x(r"\p -> " + _ON_SPLITS.format(quantifier), STRING, _SPLIT_TEST)
        return apply(test.term, whole, abstract(body, 2))


_ON_SPLITS = r"{} (\i -> p (take i x) (drop i x)) (enumFromTo 0 (length x - 1))"
_SPLIT_TEST = arrow(arrow(STRING, STRING, BOOL), BOOL)


class Predicates:
    """One round of proposals, on the examples numbered in `sample`. `tried` counts candidates."""

    def __init__(self, fields: Sequence[Field], sample: Sequence[int]) -> None:
        self.tried = 0
        self._types = [each.type for each in fields]
        self._rows = [tuple(each.values[at] for each in fields) for at in sample]

    def best(self, merit: Merit, quantifiers: range) -> list[Program]:
        """Of the predicates with so many quantifiers that have most merit for a guard, the best."""
        leaders: dict[int, tuple[float, Callable[[], Program]]] = {}
        prefixes = (each for each in _prefixes(self._types, ()) if len(each) in quantifiers)
        for truths, costs, build in chain.from_iterable(map(self._formulas, prefixes)):
            merits = merit(truths, costs)
            for guard, row in enumerate(merits.argmax(axis=0).tolist()):
                if merits[row, guard] > leaders.get(guard, (0,))[0]:
                    leaders[guard] = merits[row, guard], partial(build, row)
        ranked = sorted(leaders.values(), key=lambda each: -each[0])
        return list(dict.fromkeys(build() for _, build in ranked))[:_MOST_PROPOSED]

    def _formulas(
        self, prefix: Sequence[_Range]
    ) -> Iterator[tuple[Truths, NDArray[np.int64], Callable[[int], Program]]]:
        """Batches of formulas: their values, their costs, and a function that builds any one."""
        rows, parents = self._rows, []
        for each in prefix:
            bound = [(at, row + more) for at, row in enumerate(rows) for more in each.values(row)]
            parents.append((np.array([at for at, _ in bound], np.int64), len(rows)))
            rows = [row for _, row in bound]
            if not 0 < len(rows) <= _MOST_BINDINGS:
                return
        atoms, truths, costs = self._atoms(prefix, rows)
        if not atoms:
            return
        # Bindings are rows and formulas are bits, so that a quantifier is one pass over bytes.
        paired = min(len(atoms), _PAIRED) if prefix else 0
        packed = np.packbits(truths[:, :paired], axis=1)
        conjunctions = (truths[:, :paired, None] * packed[:, None, :]).reshape(len(rows), -1)
        bits = np.hstack([conjunctions, np.packbits(truths, axis=1)])
        firsts, seconds = np.triu_indices(paired, 1)
        alone = np.arange(len(atoms))
        left, right = np.concatenate([firsts, alone]), np.concatenate([seconds, alone])
        places = np.concatenate(
            [8 * packed.shape[1] * firsts + seconds, 8 * conjunctions.shape[1] + alone]
        )
        # A quantifier whose variables the body ignores would be a step that does nothing.
        uses = _quantifiers_used(atoms, self._types, prefix)
        needed = (uses[left] | uses[right]).all(axis=1)
        left, right, places = left[needed], right[needed], places[needed]
        costs = costs[left] + (costs[right] + 1) * (left != right) + _QUANTIFIER_COST * len(prefix)
        for universals in range(len(prefix) + 1) if needed.any() else ():
            values = bits
            for depth, (owners, count) in reversed(list(enumerate(parents))):
                values = _quantify(values, owners, count, universal=depth < universals)

            def build(row: int, universals: int = universals) -> Program:
                first, second = atoms[left[row]], atoms[right[row]]
                body = first if first is second else call_builtin("&&", first, second)
                return self._program(prefix, universals, body, int(costs[row]))

            yield np.unpackbits(values, axis=1).T[places].astype(bool), costs, build

    def _atoms(
        self, prefix: Sequence[_Range], rows: Sequence[tuple[Any, ...]]
    ) -> tuple[list[Term], Truths, NDArray[np.int64]]:
        """Those that vary and never fail, cheapest first; `truths[row, atom]`; their costs."""
        types = _in_scope(self._types, prefix)
        # A list or text that is quantified over is seen only through its parts.
        hidden = {each.variable for each in prefix}
        seen = [at for at, type in enumerate(types) if at not in hidden]
        seen = [at for at in seen if not prefix or types[at] not in _ITEM_TYPES]
        inputs = [tuple(row[at] for at in seen) for row in rows]
        budget = Budget(effort=_EFFORTS[len(prefix)])
        bank = Bank(instincts(), [types[at] for at in seen], inputs, [BOOL], budget=budget)
        true, false = bank.hashes(BOOL, [True, False])
        variables = [Var(len(types) - 1 - at) for at in seen]
        atoms, costs, truths = [], [], [np.zeros((0, len(rows)), bool)]
        with suppress(Stopped):
            for cost in range(1, _ATOM_COSTS[len(prefix)] + 1):
                if len(level := bank.level(BOOL, cost)):
                    hashes = level.hashes()[:, : len(rows)]
                    values, total = hashes == true, np.isin(hashes, (true, false)).all(axis=1)
                    kept = total & values.any(axis=1) & ~values.all(axis=1)
                    varying = np.flatnonzero(kept).tolist()
                    truths.append(values[varying])
                    terms = (abstract(level.term(at), len(seen)) for at in varying)
                    atoms += [expand(apply(term, *variables)) for term in terms]
                    costs += [cost] * len(varying)
        self.tried += bank.tried
        return atoms, np.concatenate(truths).T, np.array(costs, np.int64)

    def _program(self, prefix: Sequence[_Range], universals: int, body: Term, cost: int) -> Program:
        for at, each in reversed(list(enumerate(prefix))):
            depth = len(_in_scope(self._types, prefix[:at]))
            body = each.quantified("all" if at < universals else "any", body, depth)
        return function_of_used(body, self._types, BOOL, cost)


def _in_scope(fields: Sequence[Type], prefix: Sequence[_Range]) -> list[Type]:
    return [*fields, *(type for each in prefix for type in each.binds)]


def _quantifiers_used(
    atoms: Sequence[Term], fields: Sequence[Type], prefix: Sequence[_Range]
) -> Truths:
    """`used[atom, quantifier]`. One whose variable another ranges over always counts as used."""
    ends = [len(_in_scope(fields, prefix[:at])) for at in range(len(prefix) + 1)]
    ranged = {each.variable for each in prefix}

    def uses(atom: Term, variable: int) -> bool:
        return variable in ranged or mentions(atom, ends[-1] - 1 - variable)

    spans = [range(*span) for span in pairwise(ends)]
    return np.array([[any(uses(atom, v) for v in span) for span in spans] for atom in atoms], bool)


def _prefixes(fields: Sequence[Type], prefix: tuple[_Range, ...]) -> Iterator[tuple[_Range, ...]]:
    """`prefix` and its extensions. They range over one list at most, and split no split again."""
    yield prefix
    types = _in_scope(fields, prefix)
    items = [len(_in_scope(fields, prefix[:at])) for at, r in enumerate(prefix) if r.type != STRING]
    for at in [*range(len(fields)), *items] if len(prefix) < len(_ATOM_COSTS) - 1 else ():
        is_open = types[at] == STRING or (types[at] in _ITEM_TYPES and not items)
        # After the first quantifier, one order of the others is enough.
        is_new = all(each.variable < at for each in prefix[1:])
        if is_open and is_new and all(each.variable != at for each in prefix):
            yield from _prefixes(fields, (*prefix, _Range(at, types[at])))


def _quantify(
    bits: NDArray[np.uint8], owners: NDArray[np.int64], count: int, *, universal: bool
) -> NDArray[np.uint8]:
    """For each of `count` owners, the conjunction or disjunction of its adjacent rows."""
    present, starts = np.unique(owners, return_index=True)
    result = np.full((count, bits.shape[1]), 0xFF * universal, np.uint8)
    result[present] = (np.bitwise_and if universal else np.bitwise_or).reduceat(bits, starts)
    return result
