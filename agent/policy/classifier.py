"""Questions with two answers: a conjunction of clauses, found by greedy set cover.

A *clause* is a predicate on the question's fields, or a *guard* that waives it: a word that the
question has, or lacks. Each clause must hold of nearly all examples of one answer, and rule out
some of the other's. An answer tells only one bit, so the examples reach back beyond the segment,
and the predicates of earlier tasks are tried first.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import permutations
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from agent.policy.encodings import choice
from agent.policy.episode import Episode, tokens, word_counts
from agent.policy.fields import Field, Readers, function_of_x, quoted
from agent.policy.policy import ProgramPolicy, compose
from agent.policy.predicates import Predicates, Truths
from agent.policy.readings import flat, repeated
from synth.lang.terms import App, Term, Var, apply
from synth.lang.types import BOOL, STRING, Type, signature
from synth.lang.values import call_builtin
from synth.program import Program

_COST_AN_ERROR = 5  # a clause may cost this much for each example that it corrects
_BITS_PER_COST = 2
_GUARD_COST = 2
_MOST_GUARDS, _LEAST_SALIENCE = 8, 32
_MOST_CLAUSES = 6
_SAMPLE, _SAMPLED_ERRORS = 48, 16  # the examples on which new predicates are proposed
_ERROR_WEIGHT = 4  # in a proposal's merit, of an example that is still misclassified


@frozen(eq=False)
class _Predicate:
    program: Program
    term: Term
    """The program, applied to fields of the question, or the negation of that."""
    truths: Truths


Clause = tuple[_Predicate, int]
"""With the number of its guard."""


@frozen
class Fit:
    policy: ProgramPolicy
    wrong: Truths
    """For each example."""
    yes: str
    """The answer where all clauses hold."""
    choices: frozenset[str]

    @property
    def loss(self) -> float:
        return int(self.wrong.sum()) + self.policy.cost / _COST_AN_ERROR

    @property
    def is_credible(self) -> bool:
        """Whether it and a list of its errors are shorter than the answers that it explains."""
        size, errors = len(self.wrong), int(self.wrong.sum())
        return _BITS_PER_COST * self.policy.cost + math.log2(math.comb(size, errors)) < size * 0.7


class Classification:
    """One problem: `examples`, oldest first, have exactly two answers."""

    def __init__(self, examples: Sequence[Episode], readers: Readers) -> None:
        self.tried = 0
        questions = [each.question for each in examples]
        self._answers = [each.answer or "" for each in examples]
        self._fields: list[Field] = repeated(questions, readers) or flat(questions, readers)
        self._guards: list[tuple[str, bool] | None] = [None]
        waived = [np.zeros(len(questions), bool)]
        # A long word is less likely than a short one to be there by chance.
        salience = Counter({word: n * len(word) ** 2 for word, n in word_counts(questions).items()})
        for word, weight in salience.most_common(_MOST_GUARDS):
            present = np.array([word in tokens(question) for question in questions])
            if weight >= _LEAST_SALIENCE and not present.all():
                self._guards += (word, True), (word, False)
                waived += present, ~present
        self._waived = np.array(waived)
        self._guard_costs = np.array([_GUARD_COST * bool(each) for each in self._guards])

    def fit(self, predicates: Sequence[Program]) -> Fit:
        """The best conjunction of these, on any fields of the right types, for either answer."""
        applied = [each for program in predicates for each in self._applications(program)]
        fits = (self._cover(applied, yes) for yes in sorted(set(self._answers)))
        return min(fits, key=lambda each: each.loss)

    def propose(self, current: Fit, quantifiers: range) -> list[Program]:
        """New predicates that rule out examples, above all those that `current` gets wrong."""
        errors = np.flatnonzero(current.wrong)[-_SAMPLED_ERRORS:].tolist()
        sample = list(dict.fromkeys([*errors, *reversed(range(len(self._answers)))]))[:_SAMPLE]
        columns = []
        for yes in sorted(set(self._answers)):
            wanted = np.array(self._answers)[sample] == yes
            worth = np.where(current.wrong[sample], _ERROR_WEIGHT, 1)
            columns.append(~self._waived[:, sample] * np.where(wanted, -_ERROR_WEIGHT, worth))
        weights = np.concatenate(columns).T.astype(np.float32)
        guard_costs = np.tile(self._guard_costs, len(columns))

        def merit(truths: Truths, costs: NDArray[np.int64]) -> NDArray[np.float64]:
            gains = truths.astype(np.float32) @ weights
            gains = np.maximum(gains, weights.sum(axis=0) - gains)  # negated, or as it is
            return np.asarray(gains - np.add.outer(costs, guard_costs) / _COST_AN_ERROR)

        proposer = Predicates(self._fields, sample)
        found = proposer.best(merit, quantifiers)
        self.tried += proposer.tried
        return found

    def _applications(self, program: Program) -> Iterator[_Predicate]:
        parameters = list(signature(program.type)[0])
        test = _tester(program, program.type)
        for chosen in permutations(self._fields, len(parameters)):
            if parameters and [each.type for each in chosen] == parameters:
                rows = zip(*(each.values for each in chosen), strict=True)
                truths = np.array([test(row) for row in rows])
                term = apply(program.term, *(each.term for each in chosen))
                yield _Predicate(program, term, truths)
                yield _Predicate(program, call_builtin("not", term), ~truths)

    def _cover(self, predicates: Sequence[_Predicate], yes: str) -> Fit:
        """Add the best clause, and choose each anew given the others, until nothing improves."""
        wanted = np.array(self._answers) == yes

        def holds(clauses: Sequence[Clause]) -> Truths:
            rows = [each.truths | self._waived[guard] for each, guard in clauses]
            return np.asarray(np.all([np.ones_like(wanted), *rows], axis=0))

        def cost(clauses: Sequence[Clause]) -> int:
            return sum(each.program.cost + int(self._guard_costs[guard]) for each, guard in clauses)

        def loss(clauses: Sequence[Clause]) -> float:
            return int((holds(clauses) != wanted).sum()) + cost(clauses) / _COST_AN_ERROR

        def extended(clauses: list[Clause], caution: int) -> list[Clause]:
            """`caution` weighs the examples that a clause would wrongly rule out."""
            weights = (~self._waived * holds(clauses) * np.where(wanted, -caution, 1)).T
            gains = refuted @ weights - np.add.outer(costs, self._guard_costs) / _COST_AN_ERROR
            row, guard = np.unravel_index(gains.argmax(), gains.shape)
            return [*clauses, (predicates[row], int(guard))]

        refuted = np.array([~each.truths for each in predicates], np.float32)
        costs = [each.program.cost for each in predicates]
        clauses: list[Clause] = []
        for caution in (_ERROR_WEIGHT, 1) if predicates else ():
            while True:
                rests = [[*clauses[:at], *clauses[at + 1 :]] for at in range(len(clauses))]
                bases = [*rests, clauses] if len(clauses) < _MOST_CLAUSES else rests
                best = min([clauses, *rests, *(extended(c, caution) for c in bases)], key=loss)
                if best is clauses:
                    break
                clauses = best
        terms = [self._guarded(*clause) for clause in clauses] or [call_builtin("True")]
        body = reduce(lambda rest, term: call_builtin("&&", term, rest), reversed(terms))
        program = compose(choice(self._answers, yes).decoder, body, (), cost(clauses))
        policy = ProgramPolicy(program, tests=tuple(each.program for each, _ in clauses))
        return Fit(policy, holds(clauses) != wanted, yes, frozenset(self._answers))

    def _guarded(self, predicate: _Predicate, number: int) -> Term:
        if (guard := self._guards[number]) is None:
            return predicate.term
        word, present = guard
        test = f"{'elem' if present else 'notElem'} {quoted(word)} (runs isAlphaNum x)"
        waiver = App(function_of_x(test, STRING, BOOL).term, Var(0))
        return call_builtin("||", waiver, predicate.term)


@lru_cache(maxsize=64)
def _tester(predicate: Program, type: Type) -> Callable[[Sequence[Any]], bool]:
    """Each refit asks about nearly the same examples, so the verdicts are kept.

    `type` is part of the key, since one term at two types makes two equal programs.
    """

    @lru_cache(maxsize=4096)
    def test(*row: Any) -> bool:
        return predicate.attempt(*(list(x) if isinstance(x, tuple) else x for x in row)) is True

    return lambda row: test(*(tuple(x) if isinstance(x, list) else x for x in row))
