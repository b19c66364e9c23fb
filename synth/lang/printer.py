"""Laying a term out as a person would: infix, sections, literals and as few brackets as will do."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from synth.lang.data import constructors_of, recursive_fields
from synth.lang.equations import recursive_call
from synth.lang.escapes import quote
from synth.lang.fixity import NEGATION, fixity_of
from synth.lang.names import is_builtin, unused_name
from synth.lang.naming import variable_name
from synth.lang.structure import Role, Structural
from synth.lang.syntax import LONGEST_RUN, is_operator, list_literal, tuple_name
from synth.lang.terms import (
    App,
    Definition,
    Lam,
    Lit,
    Ref,
    Term,
    Var,
    apply,
    shift,
    spine,
    subterms,
)
from synth.lang.typed import Typed
from synth.lang.types import CHAR, DOUBLE, RATIO, Type, signature
from synth.lang.values import as_numeral, call_builtin, term_of

# How tightly a piece of text holds together; operators lie between, at their precedence.
_ANNOTATED, _OPEN, _APPLIED, _ATOM = -2, -1, 10, 11
_NUDGE = 0.25
"""Tells operators of one precedence apart by the side to which they group."""
_Text = tuple[str, float]
_Scope = tuple[str, ...]
_BACKTICKED = frozenset({"div", "mod", "quot", "rem", "elem", "notElem", "xor"})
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
        name if is_builtin(definition) else "",
        precedence - _NUDGE * (side == "neither"),
        (precedence + _NUDGE * (side != "left"), precedence + _NUDGE * (side != "right")),
    )


def is_plain(definition: Definition) -> bool:
    """Whether it is always written as its name, followed by its arguments."""
    name = definition.name
    has_notation = name in _BACKTICKED or any(name == each for each, _ in _TEMPLATES)
    return name.isidentifier() and not has_notation and not isinstance(definition, Structural)


def show_literal(literal: Lit) -> str:
    if isinstance(literal.value, str):
        return quote(literal.value, "'" if literal.type == CHAR else '"')
    if literal.type == RATIO:
        return as_numeral(Fraction(literal.value)) or str(literal.value)
    return str(float(literal.value) if literal.type == DOUBLE else literal.value)


class Printer:
    def __init__(self, root: Typed, annotations: Mapping[Typed, Type], taken: Collection[str]):
        """No variable gets one of the `taken` names."""
        self._root = root
        self._annotations = annotations
        self._taken = {*taken}
        self.parameters: _Scope = ()
        """The names in the outermost lambda, if the text starts with one."""
        self.text = self._show(root, (), _ANNOTATED)

    def _show(self, node: Typed, scope: _Scope, needed: float) -> str:
        term = node.term
        if isinstance(term, App):
            text, binding = self._application(node, scope)
        elif isinstance(term, Var):
            text = scope[-1 - term.index]
            binding = _APPLIED if " " in text else _ATOM  # the result of a recursive call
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
        if style.prefix and (matched := self._match(head, arguments, scope)):
            return matched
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
        text = style.prefix or self._show(
            head, scope, _APPLIED if isinstance(head.term, Var) else _ATOM
        )
        for argument in arguments:
            text += " " + self._show(argument, scope, _ATOM)
        return text, _APPLIED

    def _match(self, head: Typed, arguments: list[Typed], scope: _Scope) -> _Text | None:
        """A fold as equations, or a `case`. Each branch already has a lambda for each field."""
        match head.term:
            case Ref(Structural(role=Role.CASE | Role.FOLD) as operation):
                count, is_fold = (
                    len(constructors_of(operation.subject)),
                    operation.role is Role.FOLD,
                )
            case _:
                return None
        branches, given = arguments[:count], arguments[count:]
        if len(arguments) < count + (not is_fold):
            return None
        name = unused_name("go", {*scope, *self._taken}) if is_fold else ""
        self._taken.add(name)
        extra = len(given[1:]) if is_fold else 0
        clauses = [
            self._clause(operation.subject, position, branch, scope, name, extra)
            for position, branch in enumerate(branches)
        ]
        texts = self._each(given, scope, _ATOM)
        self._taken.discard(name)
        if is_fold:
            return (
                f"let {'; '.join(_merged(clauses, name, '='))} in {' '.join([name, *texts])}",
                _OPEN,
            )
        subject = self._show(given[0], scope, _OPEN)
        text = f"case {subject} of {{ {'; '.join(_merged(clauses, '', '->'))} }}"
        return (" ".join([f"({text})", *texts[1:]]), _APPLIED) if texts[1:] else (text, _OPEN)

    def _clause(
        self, subject: Type, position: int, node: Typed, scope: _Scope, function: str, extra: int
    ) -> "_Clause":
        constructor = constructors_of(subject)[position]
        routes = recursive_fields(subject)[position] if function else {}
        count, lambdas = len(constructor.fields), []
        for _ in range(count + len(routes)):
            lambdas.append(node)
            node = node.parts[0]
        is_used = [0 in each.parts[0].free for each in lambdas]
        needed = {at for at, used in zip(routes, is_used[count:], strict=True) if used}
        fields: list[str] = []
        for at, each in enumerate(lambdas[:count]):
            name = variable_name(signature(each.type)[0][0], {*scope, *fields, *self._taken})
            fields.append(name if is_used[at] or at in needed else "_")
        inner = (
            *scope,
            *fields,
            *[recursive_call(function, r, fields[at]) for at, r in routes.items()],
        )
        bound = len(inner)
        while (
            isinstance(node.term, Lam)
            and len(inner) < bound + extra
            and node not in self._annotations
        ):
            node, inner = node.parts[0], self._bind(node, inner)
        pattern = _pattern(constructor.name, fields, bracketed=bool(function))
        return _Clause(pattern, inner[bound:], self._show(node, inner, _OPEN), not any(is_used))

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


class _Clause(NamedTuple):
    pattern: str
    parameters: _Scope
    body: str
    ignores_fields: bool


def _pattern(constructor: str, fields: list[str], bracketed: bool) -> str:
    if constructor[0] in ",(":
        return f"({', '.join(fields)})"
    templates = {":": "{} : {}", "succ": "{} + 1"}
    text = templates.get(constructor, constructor + " {}" * len(fields)).format(*fields)
    return f"({text})" if bracketed and fields else text


def _merged(clauses: list[_Clause], function: str, sign: str) -> list[str]:
    """Clauses that ignore their fields and say the same become one, for `_`."""
    plain = Counter(each[1:] for each in clauses if each.ignores_fields)
    for common, count in plain.most_common(1):
        if 1 < count < len(clauses):
            clauses = [*(each for each in clauses if each[1:] != common), _Clause("_", *common)]
    return [" ".join([function, c.pattern, *c.parameters, sign, c.body]).lstrip() for c in clauses]


def with_patterns(term: Term) -> Term:
    """With the lambdas in each fold and `case` that its patterns need, which eta may have taken."""
    if isinstance(term, Lam):
        return term.rebuilt(with_patterns(term.body))
    head, written = spine(term)
    arguments = [*map(with_patterns, written)]
    match head:
        case Ref(Structural(role=Role.CASE | Role.FOLD) as operation):
            *branches, _ = signature(operation.scheme.type)[0]
            if operation.role is Role.CASE and len(arguments) == len(branches):
                return Lam(with_patterns(App(shift(term, 1), Var(0))))
            extra = len(arguments[len(branches) + 1 :]) if operation.role is Role.FOLD else 0
            for at, branch in enumerate(branches if len(arguments) >= len(branches) else ()):
                arguments[at] = _with_lambdas(arguments[at], len(signature(branch)[0]) + extra)
        case Lam():
            head = with_patterns(head)
    return apply(head, *arguments)


def _with_lambdas(term: Term, count: int) -> Term:
    if not count:
        return term
    body = term.body if isinstance(term, Lam) else App(shift(term, 1), Var(0))
    return Lam(_with_lambdas(body, count - 1))


def is_unparsed(leaf: Term) -> bool:
    """Whether it may be a literal that has no spelling of its own: `""` or a fraction."""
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
