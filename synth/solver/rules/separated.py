"""A text that is a list: one function turns each of its items into an item of the output."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, product

from primitives.folds import map_list
from primitives.lists import intercalate
from primitives.text import split_on
from synth.cost.layouts import varied, widths
from synth.cost.model import MODEL
from synth.cost.prior import choices
from synth.lang.terms import Lit, Ref, Term, Var, apply
from synth.lang.types import STRING
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node
from synth.solver.features import JUDGED
from synth.solver.goal import Goal
from synth.solver.limits import SEARCHED_SOURCES
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.lambdas import merged, solve_body
from synth.solver.witnesses.pieces import arguments
from synth.solver.witnesses.proposal import PIECE, Proposal


@rule("separated lists", intercalate, outermost=True, bottom_up=False)
def separated(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """With a bank, the inverses of `intercalate` and `map` find the same by guessing the list."""
    if goal.type == STRING and not context.has_bank:
        splits = _splits(arguments(context, list(goal.exact)), list(goal.exact.values()))
        for each in islice(splits, SEARCHED_SOURCES):
            yield Subproblem(partial(_each_item, context, goal, *each))


def _splits(
    texts: Sequence[Proposal], outputs: Sequence[str]
) -> Iterator[tuple[Proposal, str, str]]:
    """A text, and the separators that cut it and the output beside it into as many items."""
    for text in texts:
        for separator, joint in product(_separators(text.values), _separators(outputs)):
            pairs = zip(text.values, outputs, strict=True)
            if all(value.count(separator) == output.count(joint) for value, output in pairs):
                yield text, separator, joint


def _separators(texts: Sequence[str]) -> list[str]:
    found = (each for text in texts for each in re.findall(r"[,;|/.:+&\n-] ?| ", text))
    return sorted(dict.fromkeys(found), key=len, reverse=True)


def _each_item(
    context: Context,
    goal: Goal,
    text: Proposal,
    separator: str,
    joint: str,
    effort: float,
    bound: float,
) -> Derivation | None:
    items, results = separator.join(text.values), joint.join(goal.exact.values())
    pairs = zip(items.split(separator), results.split(joint), strict=False)
    examples = merged([((item,), [result]) for item, result in pairs])
    listed = apply(Ref(split_on), Lit(separator, STRING), text.term())

    def joined(function: Term) -> Term:
        return apply(Ref(intercalate), Lit(joint, STRING), apply(Ref(map_list), function, listed))

    length = MODEL.prior.total(choices(joined(Var(0)), PIECE)) - 1
    spare = bound - length
    if examples is None or len(examples) <= len(goal.exact) or spare <= 2:
        return None
    others = varied([(i,) for value in text.trial for i in value.split(separator)], widths, JUDGED)
    body = solve_body(context, (STRING,), STRING, examples, effort, spare, others)
    if body is None:
        return None
    mapped = Node.of(Ref(map_list), 0, Function(body, 1), Node.of(listed, 0))
    return Node.of(apply(Ref(intercalate), Lit(joint, STRING)), length, mapped)
