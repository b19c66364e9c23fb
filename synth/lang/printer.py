"""Laying a term out as a person would: infix, sections, literals and as few brackets as will do."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from synth.lang.escapes import quote
from synth.lang.fixity import NEGATION, fixity_of
from synth.lang.naming import variable_name
from synth.lang.syntax import LONGEST_RUN, is_operator, list_literal, tuple_name
from synth.lang.terms import App, Lam, Lit, Ref, Term, Var, mentions, subterms
from synth.lang.typed import Typed
from synth.lang.types import CHAR, RATIO, Type, signature
from synth.lang.values import call_builtin, is_builtin, term_of

# How tightly a piece of text holds together; operators lie between, at their precedence.
_ANNOTATED, _OPEN, _APPLIED, _ATOM = -2, -1, 10, 11
_NUDGE = 0.25
"""Tells operators of one precedence apart by the side to which they group."""
_Text = tuple[str, float]
_Scope = tuple[str, ...]
_BACKTICKED = frozenset({"div", "mod", "quot", "rem", "elem", "notElem"})


def show_literal(literal: Lit) -> str:
    if isinstance(literal.value, str):
        return quote(literal.value, "'" if literal.type == CHAR else '"')
    return str(literal.value) if literal.type.name != "Double" else repr(float(literal.value))


def show_name(name: str) -> str:
    """As it stands in front of its arguments."""
    return f"({name})" if is_operator(name) or name.startswith(",") else name


class Printer:
    def __init__(self, root: Typed, annotations: Mapping[Typed, Type]) -> None:
        self._root = root
        self._annotations = annotations
        self._taken = {t.definition.name for t in subterms(root.term) if isinstance(t, Ref)}
        self.text = self._show(root, (), _ANNOTATED)

    def _show(self, node: Typed, scope: _Scope, needed: float) -> str:
        text, binding = self._layout(node, scope)
        if node in self._annotations:
            text = f"({text})" if binding == _OPEN else text
            text, binding = f"{text} :: {self._annotations[node]}", _ANNOTATED
        return text if binding >= needed else f"({text})"

    def _layout(self, node: Typed, scope: _Scope) -> _Text:
        match node.term:
            case Var(index):
                return scope[-1 - index], _ATOM
            case Lit() as literal:
                text = show_literal(literal)
                return text, NEGATION.precedence if text.startswith("-") else _ATOM
            case Ref(definition):
                return show_name(definition.name), _ATOM
            case Lam():
                section = None if node is self._root else self._section(node, scope)
                return section or self._lambda(node, scope)
        return self._application(node, scope)

    def _spine(self, node: Typed) -> tuple[Typed, list[Typed]]:
        """The head and its arguments, where an annotated part counts as a head."""
        head, arguments = node, list[Typed]()
        while isinstance(head.term, App) and (head is node or head not in self._annotations):
            head, argument = head.parts
            arguments.insert(0, argument)
        return head, arguments

    def _name(self, head: Typed) -> str:
        if isinstance(head.term, Ref) and head not in self._annotations:
            return head.term.definition.name
        return ""

    def _bind(self, function: Typed, scope: _Scope) -> _Scope:
        if not mentions(function.parts[0].term, 0):
            return (*scope, "_")
        return (*scope, variable_name(signature(function.type)[0][0], {*scope, *self._taken}))

    def _lambda(self, node: Typed, scope: _Scope) -> _Text:
        inner = scope
        while isinstance(node.term, Lam) and (inner is scope or node not in self._annotations):
            node, inner = node.parts[0], self._bind(node, inner)
        return f"\\{' '.join(inner[len(scope) :])} -> {self._show(node, inner, _OPEN)}", _OPEN

    def _section(self, node: Typed, scope: _Scope) -> _Text | None:
        head, arguments = self._spine(body := node.parts[0])
        name = self._name(head)
        if _infix(name) in ("", "-") or len(arguments) != 2:
            return None
        left, right = arguments
        if left.term != Var(0) or mentions(right.term, 0) or {left, body} & {*self._annotations}:
            return None
        operand = self._show(right, (*scope, "_"), _operand_bindings(name)[1])
        return f"({_infix(name)} {operand})", _ATOM

    def _application(self, node: Typed, scope: _Scope) -> _Text:
        head, arguments = self._spine(node)
        name = self._name(head)
        notation = name if is_builtin(head.term) else ""

        def each(nodes: Sequence[Typed], needed: float = _OPEN) -> list[str]:
            return [self._show(part, scope, needed) for part in nodes]

        if (items := self._items(node)) is not None:
            return f"[{', '.join(each(items, _ANNOTATED))}]", _ATOM
        if notation == tuple_name(len(arguments)):
            return f"({', '.join(each(arguments, _ANNOTATED))})", _ATOM
        match notation, arguments:
            case "iF", [_, _, _]:
                return "if {} then {} else {}".format(*each(arguments)), _OPEN
            case "enumFromTo", [_, _]:
                return "[{} .. {}]".format(*each(arguments)), _ATOM
            case "enumFromThenTo", [_, _, _]:
                return "[{}, {} .. {}]".format(*each(arguments)), _ATOM
            case _, [value] if isinstance(head.term, Lam) and head not in self._annotations:
                inner = self._bind(head, scope)
                body = self._show(head.parts[0], inner, _OPEN)
                return f"let {inner[-1]} = {self._show(value, scope, _OPEN)} in {body}", _OPEN
        if not _infix(name):
            return " ".join(each([head, *arguments], _ATOM)), _APPLIED
        operands = map(self._show, arguments, [scope] * 2, self._operands(name, node))
        text = " ".join([next(operands), _infix(name), *operands])
        if len(arguments) == 1:
            return f"({text})", _ATOM
        if len(arguments) == 2:
            precedence, side = fixity_of(name)
            return text, precedence - _NUDGE * (side == "neither")
        return " ".join([f"({text})", *each(arguments[2:], _ATOM)]), _APPLIED

    def _operands(self, name: str, node: Typed) -> tuple[float, float]:
        """A long chain gets brackets, or it would be read back as a balanced tree."""
        left, right = _operand_bindings(name)
        for _ in range(LONGEST_RUN):
            head, arguments = self._spine(node)
            if self._name(head) != name or len(arguments) != 2:
                return left, right
            node = arguments[1]
        return left, _ATOM

    def _items(self, node: Typed) -> list[Typed] | None:
        """The items of a term that a list literal would parse to."""
        items, stack = list[Typed](), [node]
        while stack:
            part = stack.pop()
            head, arguments = self._spine(part)
            if part is not node and part in self._annotations:
                return None
            match self._name(head) if is_builtin(head.term) else "", arguments:
                case "++", [left, right]:
                    stack += right, left
                case ":", [item, rest]:
                    items.append(item)
                    stack.append(rest)
                case "[]", []:
                    pass
                case _:
                    return None
        spelt = list_literal([item.term for item in items], call_builtin)
        return items if spelling(spelt) == spelling(node.term) else None


def as_parsed(term: Term) -> Term:
    """With the two literals that the parser never makes, `""` and a fraction, spelt as it does."""
    match term:
        case App(function, argument):
            return App(as_parsed(function), as_parsed(argument))
        case Lam(body):
            return Lam(as_parsed(body))
        case Lit(""):
            return call_builtin("[]")
        case Lit(Fraction() as ratio):
            return term_of(ratio, RATIO)
    return term


def spelling(term: Term) -> list[Term | str]:
    """A flat list that two terms share exactly if they are written alike."""
    parts = subterms(as_parsed(term))
    return [type(part).__name__ if isinstance(part, App | Lam) else part for part in parts]


def _infix(name: str) -> str:
    """How the name is written between its operands, if it ever is. Infix `$` is only notation."""
    if name in _BACKTICKED:
        return f"`{name}`"
    return name if is_operator(name) and name != "$" else ""


def _operand_bindings(name: str) -> tuple[float, float]:
    precedence, side = fixity_of(name)
    return precedence + _NUDGE * (side != "left"), precedence + _NUDGE * (side != "right")
