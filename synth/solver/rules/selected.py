"""A text that is a list, of which the output counts or keeps the items that pass a test."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, islice

from primitives import lists, logic, searching, text
from primitives.cells.tokens import token
from primitives.values import FAIL
from synth.cost.model import MODEL
from synth.cost.prior import choices
from synth.lang.terms import Lam, Lit, Ref, Term, apply
from synth.lang.types import STRING
from synth.solver import witness_index
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Rivals
from synth.solver.goal import Goal
from synth.solver.limits import LEAST_EVIDENCE, MOST_ITEMS, RIVAL_TESTS
from synth.solver.rule import Subproblem, rule
from synth.solver.witnesses.conditions import tests_of
from synth.solver.witnesses.pieces import arguments
from synth.solver.witnesses.proposal import PIECE, Argument, Proposal


@rule("selected items", outermost=True, bottom_up=False)
def selected(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type != STRING or context.has_bank or len(goal.exact) < LEAST_EVIDENCE:
        return
    if not witness_index.lists(context.setting.library, token):
        return
    outputs = list(goal.exact.values())
    for column in arguments(context, list(goal.exact)):
        for separator in dict.fromkeys(re.findall(r"[,;|\n] ?", "".join(column.values))):
            rows = [cell.split(separator) for cell in column.values]
            is_few = sum(map(len, rows)) <= MOST_ITEMS
            if is_few and (_are_counts(rows, outputs) or _are_kept(rows, outputs, separator)):
                yield Subproblem(partial(_select, context, column, separator, outputs))


def _are_counts(rows: Sequence[Sequence[str]], outputs: Sequence[str]) -> bool:
    pairs = zip(rows, outputs, strict=True)
    fit = (output in map(str, range(len(row) + 1)) for row, output in pairs)
    return all(fit) and len({*outputs}) > 1


def _are_kept(rows: Sequence[Sequence[str]], outputs: Sequence[str], separator: str) -> bool:
    pairs = zip(rows, outputs, strict=True)
    fit = ({*output.split(separator)} <= {*row, ""} for row, output in pairs)
    return all(fit) and any(separator in output for output in outputs)


def _select(
    context: Context,
    column: Proposal,
    separator: str,
    outputs: Sequence[str],
    effort: float,
    bound: float,
) -> Derivation | None:
    rows = [cell.split(separator) for cell in column.values]
    item = Argument(0, [each for row in rows for each in row], ())
    context.meter.spend(4 * len(item.values))
    listed = apply(Ref(text.split_on), Lit(separator, STRING), column.term())
    found: list[Term] = []
    for test in tests_of(item, for_labels=False):
        for wanted in (True, False) if FAIL not in test.values else ():
            verdicts = (value == wanted for value in test.values)
            kept = [[*compress(row, [*islice(verdicts, len(row))])] for row in rows]
            counts = [str(len(each)) for each in kept] == outputs
            if counts or [*map(separator.join, kept)] == outputs:
                body = test.term() if wanted else apply(Ref(logic.not_), test.term())
                items = apply(Ref(searching.keep), Lam(body), listed)
                found.append(
                    apply(Ref(text.show), apply(Ref(lists.length), items))
                    if counts
                    else apply(Ref(lists.intercalate), Lit(separator, STRING), items)
                )
    priced = (
        Node.of(term, MODEL.prior.total(choices(term, PIECE))) for term in dict.fromkeys(found)
    )
    ranked = sorted(priced, key=lambda each: each.cost)[: 1 + RIVAL_TESTS]
    return Rivals(ranked[0], ranked[1:]) if ranked and ranked[0].cost < bound else None
