"""Which constants to try where a grammar allows any, as with `(Constant Int)`.

The solver deduces literals, but puts them anywhere. So it first searches the *relaxed* grammar,
which has the same operators and one non-terminal for each sort. An answer that the real grammar
does not derive still proposes its constants for the search of the real one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from os.path import commonprefix

from synth.formats.sygus.grammar import Grammar, Rule, non_terminal
from synth.formats.sygus.syntax import Constant, Expression, Row, constant
from synth.formats.sygus.theory import LEFT_ASSOCIATIVE, Typed, sort_name, translate
from synth.lang.terms import Var
from synth.lang.types import Type

_USUAL: list[Constant] = ["", " ", *range(-1, 11), True, False]
_MOST_OF_A_KIND = 8


def suggested(rows: Sequence[Row]) -> list[Constant]:
    """The usual constants, the examples' punctuation, what their outputs share, and any offset."""
    outputs = [row[-1] for row in rows]
    texts = "".join(value for row in rows for value in row if isinstance(value, str))
    values = list(_USUAL)
    for counts in Counter(outputs), Counter(mark for mark in texts if not mark.isalnum()):
        values += [value for value, count in counts.most_common(_MOST_OF_A_KIND) if count > 1]
    if len(rows) > 1 and isinstance(outputs[0], str):
        for step in 1, -1:
            values.append(commonprefix([str(each)[::step] for each in outputs])[::step])  # noqa: RUF071
    for inputs in [*zip(*rows, strict=True)][:-1]:
        pairs = zip(inputs, outputs, strict=True)
        offsets = {y - x if type(x) is int and type(y) is int else None for x, y in pairs}
        if len(offsets) == 1 and (offset := offsets.pop()) is not None:
            values += [offset, -offset]
    return values


def constants_in(term: Expression) -> Iterator[Constant]:
    """Its literals, and each number's negative, since a grammar may have only one of + and -."""
    if (value := constant(term)) is not None:
        yield from (value, -value) if type(value) is int else (value,)
    elif isinstance(term, tuple):
        for operand in term[1:]:
            yield from constants_in(operand)


def offsets_last(term: Expression) -> Expression:
    """`(+ x 1)` for each `(+ 1 x)`."""
    match term:
        case ("+", offset, rest) if constant(offset) is not None and constant(rest) is None:
            return ("+", offsets_last(rest), offset)
    return term if isinstance(term, str) else tuple(map(offsets_last, term))


def relaxed(grammar: Grammar) -> Grammar:
    scope: dict[str, Typed] = {
        name: (Var(0), encoding.sort) for name, encoding in grammar.encodings.items()
    }
    productions: dict[Type, list[Expression]] = {}

    def add(sort: Type, *more: Expression) -> str:
        productions.setdefault(sort, [("Constant", sort_name(sort))]).extend(more)
        return non_terminal(sort)

    def flatten(production: Expression) -> str:
        """Make each of its operators a production, and return the non-terminal of its sort."""
        _, sort = translate(production, scope, grammar.macros)
        if production in grammar.rules:
            return add(sort)
        if isinstance(production, str) or constant(production) is not None:
            return add(sort, production)
        operator, operands = production[0], [*map(flatten, production[1:])]
        return add(sort, (operator, *(operands[:2] if operator in LEFT_ASSOCIATIVE else operands)))

    for rule in grammar.rules.values():
        add(rule.sort)
        for production in rule.productions:
            if production[:1] != ("Constant",):
                flatten(production)
    rules = {non_terminal(sort): Rule(sort, tuple(own)) for sort, own in productions.items()}
    return Grammar(rules, grammar.parameters, grammar.macros, grammar.constants)
