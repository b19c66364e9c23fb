"""A grammar as a library whose well-typed terms are exactly the grammar's sentences.

Each non-terminal gets a type and each production becomes a component. The main non-terminal of a
sort has the sort's own type, so the usual grammar turns into bare primitives, whose inverses the
solver knows. Any other has the sort inside as many `Maybe`s as make its type unique; so has a
parameter that may stand only in some places.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from graphlib import CycleError, TopologicalSorter
from typing import Any

from attrs import frozen

from primitives.values import Just
from synth.errors import InputError
from synth.formats.sygus.syntax import (
    Constant,
    Expression,
    atoms,
    complaint,
    constant,
    literal,
    write,
)
from synth.formats.sygus.theory import (
    Macro,
    Typed,
    builtin,
    sort_name,
    sort_named,
    sort_of,
    translate,
)
from synth.lang.terms import App, Lam, Lit, Ref, Skill, Term, Var, abstract, spine
from synth.lang.types import Scheme, TCon, Type, arrow
from synth.library import Component, Library

MAX_OF_A_SORT = 40
"""The type of each is a level deeper than that of the last, and types have a limit."""
_HOLE = "(hole)"


def non_terminal(sort: Type) -> str:
    """A name for a sort's non-terminal that no file can use."""
    return f"({sort_name(sort)})"


@frozen
class Rule:
    sort: Type
    productions: tuple[Expression, ...]


@frozen
class Encoding:
    sort: Type
    depth: int

    @property
    def type(self) -> Type:
        return reduce(lambda inner, _: TCon("Maybe", (inner,)), range(self.depth), self.sort)

    def value(self, plain: Any) -> Any:
        return reduce(lambda inner, _: Just(inner), range(self.depth), plain)

    def wrap(self, term: Term) -> Term:
        for depth in range(self.depth):
            inner, outer = Encoding(self.sort, depth).type, Encoding(self.sort, depth + 1).type
            term = App(builtin("Just", arrow(inner, outer)), term)
        return term

    def unwrap(self, term: Term) -> Term:
        for depth in reversed(range(self.depth)):
            inner, outer = Encoding(self.sort, depth).type, Encoding(self.sort, depth + 1).type
            term = App(builtin("fromJust", arrow(outer, inner)), term)
        return term


class Grammar:
    def __init__(
        self,
        rules: Mapping[str, Rule],
        parameters: Mapping[str, Type],
        macros: Mapping[str, Macro],
        constants: Sequence[Constant],
    ) -> None:
        """The first of `rules` is the start. In `library`, `(Constant S)` is one of `constants`."""
        self.rules = _simplify(rules)
        self.parameters, self.macros, self.constants = parameters, macros, constants
        self.encodings = _encode(self.rules, parameters)
        self._templates: dict[Term, Expression] = {}
        self.library = Library(
            tuple(
                self._component(name, production)
                for name, rule in self.rules.items()
                for production in dict.fromkeys(self._searched(rule))
            )
        )

    @cached_property
    def symbols(self) -> set[str]:
        return {atom for rule in self.rules.values() for atom in atoms(rule.productions)}

    @property
    def is_recursive(self) -> bool:
        uses = {name: atoms(rule.productions) for name, rule in self.rules.items()}
        try:
            TopologicalSorter(uses).prepare()
        except CycleError:
            return True
        return False

    def trying(self, constants: Iterable[Constant]) -> "Grammar":
        """The same grammar, with more constants in its library."""
        return Grammar(self.rules, self.parameters, self.macros, [*self.constants, *constants])

    def sentence(self, term: Term) -> Expression:
        """A program over `library`, in the grammar's own words."""
        names = list(self.parameters)

        def spell(part: Term, bound: int, extra: Sequence[Expression] = ()) -> Expression:
            head, arguments = spine(part)
            if isinstance(head, Var):
                return names[bound - 1 - head.index]
            if isinstance(head, Lit) and head not in self._templates:  # a deduced constant
                assert isinstance(head.value, Constant)
                return literal(head.value)
            operands = [spell(argument, bound) for argument in arguments]
            return _fill(self._templates[head], iter([*operands, *extra]))

        bound = 0
        while isinstance(term, Lam):
            term, bound = term.body, bound + 1
        return spell(term, bound, names[bound:])

    def derives(self, sentence: Expression, pattern: Expression | None = None) -> bool:
        pattern = next(iter(self.rules)) if pattern is None else pattern
        if isinstance(pattern, str) and pattern in self.rules:
            return any(self.derives(sentence, each) for each in self.rules[pattern].productions)
        if pattern[:1] == ("Constant",):
            value = constant(sentence)
            return value is not None and sort_of(value) == sort_named(pattern[1])
        if constant(pattern) is not None:
            return repr(constant(sentence)) == repr(constant(pattern))  # so that 1 is not true
        if isinstance(pattern, str) or isinstance(sentence, str):
            return sentence == pattern
        return len(sentence) == len(pattern) and all(map(self.derives, sentence, pattern))

    def _searched(self, rule: Rule) -> Iterator[Expression]:
        """The productions that need a component: a parameter of its sort's own type needs none."""
        for production in rule.productions:
            if production[:1] == ("Constant",):
                yield from (literal(each) for each in self.constants if sort_of(each) == rule.sort)
            elif production not in self.parameters or self.encodings[str(production)].depth:
                yield production

    def _component(self, name: str, production: Expression) -> Component:
        symbols = [atom for atom in atoms(production) if atom in self.encodings]
        holes = [self.encodings[symbol] for symbol in symbols]
        template = _rename(production, dict.fromkeys(symbols, _HOLE))
        scope: dict[str, Typed] = {
            f"({index})": (hole.unwrap(Var(len(holes) - 1 - index)), hole.sort)
            for index, hole in enumerate(holes)
        }
        body, sort = translate(_fill(template, iter(scope)), scope, self.macros)
        result = self.encodings[name]
        if sort != result.sort:
            message = f"{write(production)} is not of the sort of {name}, {sort_name(result.sort)}"
            raise complaint(production, message)
        body = result.wrap(body)
        scheme = Scheme(arrow(*(hole.type for hole in holes), result.type))
        head, arguments = spine(body)
        bare = isinstance(head, Ref | Lit) and arguments[::-1] == [*map(Var, range(len(holes)))]
        if not bare or self._templates.get(head, template) != template:
            head = Ref(Skill(f"rule{len(self._templates)}", abstract(body, len(holes)), scheme))
        self._templates[head] = template
        return Component(head, scheme, max(1, _size(template)))


def _simplify(rules: Mapping[str, Rule]) -> dict[str, Rule]:
    """The same language without unit productions, synonyms, or what the start cannot reach."""
    names: dict[tuple[Type, frozenset[Expression]], str] = {}
    synonyms, closed = {}, {}
    for name, rule in rules.items():
        reached, productions = [name], list[Expression]()
        for each in reached:
            for production in rules[each].productions:
                if production not in rules:
                    productions.append(production)
                elif production not in reached:
                    reached.append(str(production))
        synonyms[name] = names.setdefault((rule.sort, frozenset(productions)), name)
        closed[name] = productions
    simple: dict[str, Rule] = {}
    pending = [next(iter(rules))]
    for name in pending:
        if name not in simple:
            renamed = tuple(dict.fromkeys(_rename(each, synonyms) for each in closed[name]))
            simple[name] = Rule(rules[name].sort, renamed)
            pending += [atom for atom in atoms(renamed) if atom in rules]
    return simple


def _encode(rules: Mapping[str, Rule], parameters: Mapping[str, Type]) -> dict[str, Encoding]:
    start, *others = rules
    used = Counter[Type]()
    encodings = {}
    for name in [start, *sorted(others, key=lambda other: -len(rules[other].productions))]:
        encodings[name] = Encoding(rules[name].sort, used[rules[name].sort])
        used[rules[name].sort] += 1
    for name, sort in parameters.items():
        homes = [
            each == name and encodings[home] == Encoding(sort, 0)
            for home, rule in rules.items()
            for each in rule.productions
            if name in atoms(each)
        ]
        if homes == [True]:
            encodings[name] = Encoding(sort, 0)
        else:
            encodings[name] = Encoding(sort, max(1, used[sort]))
            used[sort] = encodings[name].depth + 1
    if max(used.values()) > MAX_OF_A_SORT:
        raise InputError(
            f"the grammar is over the limit of {MAX_OF_A_SORT} non-terminals and parameters"
            " of one sort"
        )
    return encodings


def _rename(expression: Expression, names: Mapping[str, str]) -> Expression:
    if isinstance(expression, str):
        return names.get(expression, expression)
    return tuple(_rename(child, names) for child in expression)


def _fill(template: Expression, operands: Iterator[Expression]) -> Expression:
    if isinstance(template, str):
        return next(operands) if template == _HOLE else template
    return tuple(_fill(child, operands) for child in template)


def _size(template: Expression) -> int:
    """Operators and constants; a negative number is one constant."""
    match template:
        case ("-", str(digits)) if digits.isdigit():
            return 1
        case tuple():
            return sum(map(_size, template))
    return int(template != _HOLE)
