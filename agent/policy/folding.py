"""The meanings of all commands at once, from the solver's recursion.

Parsed questions are values of a data type with a constructor for each command. A fold over that
type is an evaluator, and its branches are the meanings.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import Any

from attrs import frozen

from agent.policy.episode import tokens
from agent.policy.fields import CONVERSIONS, function_of_x
from agent.policy.interpreter import BRACKETS, NOTATIONS, Grammar
from agent.policy.policy import inlined
from agent.policy.skills import instincts
from synth.lang.data import Constructor, DataType, put_together
from synth.lang.structure import fold_of
from synth.lang.terms import App, Ref, Term, Var, abstract, apply, eta_reduce, mentions, spine
from synth.lang.types import INT, STRING, Type, arrow
from synth.program import Program
from synth.spec.spec import Example, Spec

Solve = Callable[[Spec], Program | None]

_MOST_ASSIGNMENTS = 256  # of arities to words


@frozen
class Parse:
    """One way to read all the questions as expressions."""

    grammar: Grammar
    arities: dict[str, int]
    codes: list[list[str]]
    """For each question, its commands and operands in postfix order."""

    def meanings(self, answers: Sequence[str], type: Type, solve: Solve) -> dict[str, Program]:
        """Operands and answers are read as `type`. Empty if the solver finds no fold."""
        expression = _expression_type(type, tuple(self.arities.values()))
        read = int if type == INT else str
        trees = (self._tree(code, expression, read) for code in self.codes)
        examples = (Example((tree,), read(each)) for tree, each in zip(trees, answers, strict=True))
        evaluator = solve(Spec(arrow(expression, type), tuple(examples)))
        if evaluator is None:
            return {}
        head, branches = spine(eta_reduce(evaluator.term))
        if not isinstance(head, Ref) or head.definition != fold_of(expression):
            return {}
        pairs = zip(self.arities.items(), branches[1:], strict=False)
        found = {word: _meaning(branch, count, type) for (word, count), branch in pairs}
        return {word: meaning for word, meaning in found.items() if meaning}

    def _tree(self, code: Sequence[str], expression: Type, read: Callable[[str], Any]) -> Any:
        stack: list[Any] = []
        for token in code:
            if count := self.arities.get(token):
                position = 1 + list(self.arities).index(token)
                stack[-count:] = [put_together(expression, position, stack[-count:])]
            else:
                stack.append(put_together(expression, 0, [read(token)]))
        return stack[0]


def parses(questions: Sequence[str], words: Sequence[str]) -> Iterator[Parse]:
    """Those that differ, nest commands, and have fewer commands than there are questions.

    Any of `words` takes one or two operands, and a mark two or none. One that every question has
    just once is a filler.
    """
    varying = [
        w for w in words if w not in BRACKETS and {tokens(q).count(w) for q in questions} != {1}
    ]
    choices = product(*((1, 2) if word.isalnum() else (0, 2) for word in varying))
    fillers, seen = frozenset(words), []
    for counts in islice(choices, _MOST_ASSIGNMENTS):
        arities = {word: count for word, count in zip(varying, counts, strict=True) if count}
        grammars = [Grammar(notation, fillers) for notation in NOTATIONS]
        grammars += [Grammar("infix", fillers, frozenset([w])) for w in arities if arities[w] == 2]
        for grammar in grammars if len(arities) < len(questions) else ():
            if all(grammar.parse(question, arities) for question in questions):
                codes = [grammar.parse(question, arities) or [] for question in questions]
                nests = any(sum(token in arities for token in code) > 1 for code in codes)
                if nests and codes not in seen:
                    seen.append(codes)
                    yield Parse(grammar, arities, codes)


@lru_cache(maxsize=64)
def _expression_type(operand: Type, arities: tuple[int, ...]) -> Type:
    data = DataType("Expression", origin=(operand, arities))
    data.constructors = (
        Constructor("Operand", 0, (operand,)),
        *(Constructor(f"Command{at}", at, (data.type,) * n) for at, n in enumerate(arities, 1)),
    )
    return data.type


def _meaning(branch: Term, count: int, type: Type) -> Program | None:
    """A branch takes `count` subexpressions and then their values.

    None if it looks at the former, or only passes on its one value, as a filler does.
    """
    values = [Var(index) for index in reversed(range(count))]
    body = inlined(apply(branch, *[Var(count)] * count, *values))
    if mentions(body, count) or [body] == values:
        return None
    operation = abstract(body, count)
    return on_text(
        operation, count, type, instincts().cost(operation, arrow(*[type] * (count + 1)))
    )


def on_text(operation: Term, count: int, type: Type, cost: int) -> Program:
    """A function of `count` arguments of a type, as a function on their text."""
    read = function_of_x(CONVERSIONS[type], STRING, type).term
    show = function_of_x("show x" if type == INT else "x", type, STRING).term
    operands = [App(read, Var(index)) for index in reversed(range(count))]
    body = inlined(App(show, apply(operation, *operands)))
    return Program(abstract(body, count), arrow(*[STRING] * count, STRING), cost)
