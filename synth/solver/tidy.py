"""Respelling an answer as a person would write it. Wherever it was defined, it gives the same."""

from functools import lru_cache

from primitives import lists, positions
from synth.lang.terms import App, Lam, Lit, Ref, Term, apply, spine
from synth.lang.types import CHAR, INT, STRING
from synth.library import Library

_APPEND, _CONS, _EMPTY = Ref(lists.append), Ref(lists.cons), Ref(lists.empty)
_DROP, _TAIL = Ref(positions.drop), Ref(positions.tail)
_SINGLETON, _SNOC = Ref(lists.singleton), Ref(lists.snoc)


@lru_cache(maxsize=64)
def _held(library: Library) -> set[Term]:
    return {component.term for component in library.components}


def tidy(term: Term, library: Library, *, literals: bool) -> Term:
    """Chains of `++` lean right, and lists are written out if the library can do that."""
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
                case joint, [Lit() as second, rest] if joint == _APPEND:
                    return apply(_APPEND, append(front, second), rest)
        return back if front == _EMPTY else apply(_APPEND, front, back)

    def visit(part: Term) -> Term:
        if isinstance(part, Lam):
            return Lam(visit(part.body))
        if not isinstance(part, App):
            return part
        head, arguments = spine(part)
        arguments = [visit(argument) for argument in arguments]
        if head == _APPEND and len(arguments) == 2:
            return append(*arguments)
        match arguments:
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
