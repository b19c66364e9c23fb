"""Laying a term out as a person would: infix, sections, literals and as few brackets as will do."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from primitives import SHIPPED
from synth.lang.escapes import quote
from synth.lang.fixity import NEGATION, fixity_of
from synth.lang.naming import variable_name
from synth.lang.syntax import LONGEST_RUN, is_operator, list_literal, tuple_name
from synth.lang.terms import App, Definition, Lam, Lit, Ref, Term, Var, subterms
from synth.lang.typed import Typed
from synth.lang.types import CHAR, DOUBLE, RATIO, Type, signature
from synth.lang.values import call_builtin, term_of

# How tightly a piece of text holds together; operators lie between, at their precedence.
_ANNOTATED, _OPEN, _APPLIED, _ATOM = -2, -1, 10, 11
_NUDGE = 0.25
"""Tells operators of one precedence apart by the side to which they group."""
_Text = tuple[str, float]
_Scope = tuple[str, ...]
_BACKTICKED = frozenset({"div", "mod", "quot", "rem", "elem", "notElem"})
_TEMPLATES = {
    ("iF", 3): ("if {} then {} else {}", _OPEN),
    ("enumFromTo", 2): ("[{} .. {}]", _ATOM),
    ("enumFromThenTo", 3): ("[{}, {} .. {}]", _ATOM),
}


class _Style(NamedTuple):
    """How a definition is written."""

    prefix: str = ""
    infix: str = ""
    builtin: str = ""
    """Its name if it is shipped, for only then can notation stand for it."""
    binding: float = _ATOM
    operands: tuple[float, float] = (_ATOM, _ATOM)
    """How tightly each must hold together."""


_NAMELESS = _Style()


@lru_cache(maxsize=4096)
def _style(definition: Definition) -> _Style:
    name, (precedence, side) = definition.name, fixity_of(definition.name)
    infix = name if is_operator(name) and name != "$" else ""  # infix `$` is only notation
    return _Style(
        f"({name})" if is_operator(name) or name.startswith(",") else name,
        f"`{name}`" if name in _BACKTICKED else infix,
        name if definition in SHIPPED else "",
        precedence - _NUDGE * (side == "neither"),
        (precedence + _NUDGE * (side != "left"), precedence + _NUDGE * (side != "right")),
    )


def show_literal(literal: Lit) -> str:
    if isinstance(literal.value, str):
        return quote(literal.value, "'" if literal.type == CHAR else '"')
    return str(float(literal.value) if literal.type == DOUBLE else literal.value)


class Printer:
    def __init__(self, root: Typed, annotations: Mapping[Typed, Type], taken: Collection[str]):
        """No variable gets one of the `taken` names."""
        self._root = root
        self._annotations = annotations
        self._taken = taken
        self.parameters: _Scope = ()
        """The names in the outermost lambda, if the text starts with one."""
        self.text = self._show(root, (), _ANNOTATED)

    def _show(self, node: Typed, scope: _Scope, needed: float) -> str:
        term = node.term
        if isinstance(term, App):
            text, binding = self._application(node, scope)
        elif isinstance(term, Var):
            text, binding = scope[-1 - term.index], _ATOM
        elif isinstance(term, Ref):
            text, binding = _style(term.definition).prefix, _ATOM
        elif isinstance(term, Lit):
            text = show_literal(term)
            binding = NEGATION.precedence if text[0] == "-" else _ATOM
        else:
            section = None if node is self._root else self._section(node, scope)
            text, binding = section or self._lambda(node, scope)
        if node in self._annotations:
            text = f"({text})" if binding == _OPEN else text
            text, binding = f"{text} :: {self._annotations[node]}", _ANNOTATED
        return text if binding >= needed else f"({text})"

    def _each(self, nodes: Iterable[Typed], scope: _Scope, needed: float) -> list[str]:
        return [self._show(node, scope, needed) for node in nodes]

    def _spine(self, node: Typed) -> tuple[Typed, _Style, list[Typed]]:
        """The head, its style and its arguments, where an annotated part counts as a head."""
        arguments: list[Typed] = []
        while isinstance(node.term, App):
            node, argument = node.parts
            arguments.insert(0, argument)
            if node in self._annotations:
                return node, _NAMELESS, arguments
        style = _style(node.term.definition) if isinstance(node.term, Ref) else _NAMELESS
        return node, style, arguments

    def _bind(self, function: Typed, scope: _Scope) -> _Scope:
        if 0 not in function.parts[0].free:
            return (*scope, "_")
        return (*scope, variable_name(signature(function.type)[0][0], {*scope, *self._taken}))

    def _lambda(self, node: Typed, scope: _Scope) -> _Text:
        inner, is_root = scope, node is self._root
        while isinstance(node.term, Lam) and (inner is scope or node not in self._annotations):
            node, inner = node.parts[0], self._bind(node, inner)
        if is_root:
            self.parameters = inner
        return f"\\{' '.join(inner[len(scope) :])} -> {self._show(node, inner, _OPEN)}", _OPEN

    def _section(self, node: Typed, scope: _Scope) -> _Text | None:
        _, style, arguments = self._spine(body := node.parts[0])
        if style.infix in ("", "-") or len(arguments) != 2:
            return None
        left, right = arguments
        if left.term != Var(0) or 0 in right.free or {left, body} & self._annotations.keys():
            return None
        return f"({style.infix} {self._show(right, (*scope, '_'), style.operands[1])})", _ATOM

    def _application(self, node: Typed, scope: _Scope) -> _Text:
        head, style, arguments = self._spine(node)
        count = len(arguments)
        if style.builtin in (":", "++") and (items := self._items(node)) is not None:
            return f"[{', '.join(self._each(items, scope, _ANNOTATED))}]", _ATOM
        if style.infix:
            return self._operation(style, arguments, scope)
        if style.builtin == tuple_name(count):
            return f"({', '.join(self._each(arguments, scope, _ANNOTATED))})", _ATOM
        if (style.builtin, count) in _TEMPLATES:
            template, binding = _TEMPLATES[style.builtin, count]
            return template.format(*self._each(arguments, scope, _OPEN)), binding
        if isinstance(head.term, Lam) and count == 1 and head not in self._annotations:
            inner = self._bind(head, scope)
            body = self._show(head.parts[0], inner, _OPEN)
            return f"let {inner[-1]} = {self._show(arguments[0], scope, _OPEN)} in {body}", _OPEN
        text = style.prefix or self._show(head, scope, _ATOM)
        for argument in arguments:
            text += " " + self._show(argument, scope, _ATOM)
        return text, _APPLIED

    def _operation(self, style: _Style, arguments: list[Typed], scope: _Scope) -> _Text:
        text = f"{self._show(arguments[0], scope, style.operands[0])} {style.infix}"
        if len(arguments) == 1:
            return f"({text})", _ATOM
        # A long chain gets brackets, or it would be read back as a balanced tree.
        needed = _ATOM if self._is_long_run(style, arguments) else style.operands[1]
        text += " " + self._show(arguments[1], scope, needed)
        if len(arguments) == 2:
            return text, style.binding
        return " ".join([f"({text})", *self._each(arguments[2:], scope, _ATOM)]), _APPLIED

    def _is_long_run(self, style: _Style, arguments: list[Typed]) -> bool:
        for _ in range(LONGEST_RUN - 1):
            _, following, arguments = self._spine(arguments[1])
            if following.infix != style.infix or len(arguments) != 2:
                return False
        return True

    def _items(self, node: Typed) -> list[Typed] | None:
        """The items of a term that a list literal would parse to."""
        items: list[Typed] = []
        stack, is_joined = [node], False
        while stack:
            part = stack.pop()
            if part is not node and part in self._annotations:
                return None
            _, style, arguments = self._spine(part)
            match style.builtin, arguments:
                case "++", [left, right]:
                    stack += right, left
                    is_joined = True
                case ":", [item, rest]:
                    items.append(item)
                    stack.append(rest)
                case "[]", []:
                    pass
                case _:
                    return None
        if len(items) <= LONGEST_RUN:
            return None if is_joined else items
        spelt = list_literal([item.term for item in items], call_builtin)
        return items if spelt == node.term else None


def is_unparsed(leaf: Term) -> bool:
    """Whether it is one of the two literals that the parser never makes: `""` or a fraction."""
    return isinstance(leaf, Lit) and (leaf.type == RATIO or leaf.value == "")


def as_parsed(term: Term) -> Term:
    """With those literals spelt as the parser does."""
    if isinstance(term, App):
        return term.rebuilt(as_parsed(term.function), as_parsed(term.argument))
    if isinstance(term, Lam):
        return term.rebuilt(as_parsed(term.body))
    if isinstance(term, Lit) and is_unparsed(term):
        return term_of(term.value, RATIO) if term.type == RATIO else call_builtin("[]")
    return term


def spelling(term: Term) -> list[Term | str]:
    """A flat list that two terms share exactly if they are written alike."""
    parts = subterms(as_parsed(term))
    return [type(part).__name__ if isinstance(part, App | Lam) else part for part in parts]
