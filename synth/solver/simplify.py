"""Writing an answer as a person would: respelling it, and finding steps that it can do without."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from primitives import folds, lists, logic, positions
from primitives.cells.dates import is_moment
from primitives.values import FAIL
from synth.cost.values import nats
from synth.lang.syntax import LONGEST_RUN
from synth.lang.terms import (
    App,
    Lam,
    Lit,
    Ref,
    Term,
    abstract,
    apply,
    mentions,
    spine,
    substitute_variable,
    subterms,
)
from synth.lang.typed import Typed, annotate
from synth.lang.types import CHAR, DOUBLE, INT, STRING, arrow, is_function, signature
from synth.library import Library
from synth.program import Program
from synth.spec.spec import Inputs

_APPEND, _CONS, _EMPTY = Ref(lists.append), Ref(lists.cons), Ref(lists.empty)
_DROP, _TAIL = Ref(positions.drop), Ref(positions.tail)
_SINGLETON, _SNOC = Ref(lists.singleton), Ref(lists.snoc)
_IMAP, _MAP = Ref(folds.imap), Ref(folds.map_list)
_NOT, _LESS, _AT_MOST = Ref(logic.not_), Ref(logic.less), Ref(logic.at_most)
_OPPOSITES = {_LESS: _AT_MOST, _AT_MOST: _LESS}
"""With the operands exchanged."""
_MARK = Lit(0, INT)
"""Told apart by identity."""


@lru_cache(maxsize=64)
def _held(library: Library) -> set[Term]:
    return {component.term for component in library.components}


def _is_copied_cheaply(function: Lam, argument: Term) -> bool:
    """Whether a library's line that is a lambda reads better with its argument written in."""
    marked = substitute_variable(function.body, _MARK)
    return not isinstance(argument, App) or sum(part is _MARK for part in subterms(marked)) <= 1


def _is_run(term: Term) -> bool:
    return sum(part == _CONS for part in subterms(term)) >= LONGEST_RUN


def respelt(term: Term, library: Library, *, literals: bool) -> Term:
    """The same function: chains of `++` lean right, and lists are written out where possible."""
    held = _held(library)
    has_brackets = {_CONS, _EMPTY} <= held

    def append(front: Term, back: Term) -> Term:
        head, arguments = spine(front)
        if head in (_APPEND, _CONS) and len(arguments) == 2:
            return apply(head, arguments[0], append(arguments[1], back))
        if literals and isinstance(front, Lit):
            match spine(back):
                case Lit(text), []:
                    return Lit(f"{front.value}{text}", front.type)
                case joint, [Lit() as second, rest] if joint in (_APPEND, _CONS):
                    return apply(_APPEND, append(front, second), rest)
        return back if front == _EMPTY else apply(_APPEND, front, back)

    def visit(part: Term) -> Term:
        if isinstance(part, Lam):
            return Lam(visit(part.body))
        if not isinstance(part, App):
            return part
        head, arguments = spine(part)
        arguments = [visit(argument) for argument in arguments]
        if isinstance(head, Lam) and _is_copied_cheaply(head, arguments[0]):
            return visit(apply(substitute_variable(head.body, arguments[0]), *arguments[1:]))
        if head == _APPEND and len(arguments) == 2:
            # A long list literal is held as runs joined by `++`, and prints as one list.
            return apply(head, *arguments) if _is_run(arguments[0]) else append(*arguments)
        match arguments:
            case [App(App(Ref() as test, left), right)] if head == _NOT and test in _OPPOSITES:
                if _OPPOSITES[test] in held:
                    return apply(_OPPOSITES[test], right, left)
            case [Lam(body), items] if head == _IMAP and _MAP in held and not mentions(body, 0):
                return apply(_MAP, substitute_variable(body, _MARK), items)
            case [Lit(char, type)] if head == _SINGLETON and type == CHAR and literals:
                return Lit(char, STRING)
            case [Lit(int(count)), App(inner, items)] if (head, inner) == (
                _DROP,
                _TAIL,
            ) and literals:
                if count >= 0:
                    return apply(_DROP, Lit(count + 1, INT), items)
        if head == _SINGLETON and has_brackets:
            return apply(_CONS, arguments[0], _EMPTY)
        if head == _SNOC and len(arguments) == 2 and has_brackets and _APPEND in held:
            return append(arguments[0], apply(_CONS, arguments[1], _EMPTY))
        return apply(head, *arguments)

    return visit(term)


def without_constant_parts(program: Program, inputs: Sequence[Inputs]) -> Iterator[Term]:
    """The term with a literal for a number that all dates give, such as their lists' length."""
    parameters, _ = signature(program.type)
    columns = [*zip(*inputs, strict=True)][::-1]
    dates = {at for at, column in enumerate(columns) if all(map(is_moment, column))}

    def forms(node: Typed, depth: int) -> Iterator[Term]:
        term = node.term
        if isinstance(term, Lam) and depth < len(parameters):
            yield from map(Lam, forms(node.parts[0], depth + 1))
        elif isinstance(term, App) and depth == len(parameters):
            if node.type == INT and node.free and dates.issuperset(node.free):
                part = Program(abstract(term, depth), arrow(*parameters, INT), 0)
                first, *others = {part.attempt(*each) for each in inputs}
                if first is not FAIL and not others:
                    yield Lit(first, INT)
            yield from (App(each, term.argument) for each in forms(node.parts[0], depth))
            yield from (App(term.function, each) for each in forms(node.parts[1], depth))

    return forms(annotate(program.term, program.type), 0) if dates else iter(())


def shorter_forms(program: Program, *, literals: bool) -> Iterator[Term]:
    """The term with one call replaced by an argument of the same type, or by its constant value."""

    def forms(node: Typed) -> Iterator[Term]:
        term = node.term
        if isinstance(term, Lam):
            yield from map(Lam, forms(node.parts[0]))
        elif isinstance(term, App):
            if not is_function(node.type):
                yield from (each.term for each in node.spine()[1] if each.type == node.type)
            if literals and node.type in (INT, DOUBLE, CHAR) and not node.free:
                value = Program(term, node.type, 0).attempt()
                if value is not FAIL and nats(value) <= sum(1 for _ in subterms(term)):
                    yield Lit(value, node.type)
            yield from (App(each, term.argument) for each in forms(node.parts[0]))
            yield from (App(term.function, each) for each in forms(node.parts[1]))

    return forms(annotate(program.term, program.type))
