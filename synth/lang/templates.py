"""Printing many terms. Those that differ only in like names are laid out once.

Two names are alike if they have the same type and overloads, and no notation of their own.
"""

import re
from collections.abc import Hashable

from synth.lang.ambiguity import overload_of
from synth.lang.naming import may_name_a_variable
from synth.lang.parse import scheme_of
from synth.lang.printer import is_plain
from synth.lang.show import show_term
from synth.lang.terms import App, Lam, Lit, Ref, Term, Var
from synth.lang.types import INT, Type

_TOKEN = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+'|[\w'.]+)""")
_REORDERS = re.compile(r"\b(let|case) ")
_APPLICATION, _ABSTRACTION = -1, -2
_MOST_KEPT = 2**16


class Templates:
    """`show` gives what `show_term` does at one type."""

    def __init__(self, type: Type) -> None:
        self._type = type
        self._kinds: dict[Hashable, int] = {}
        self._leaves: dict[int, tuple[int, str, Term]] = {}
        """By identity, which is quicker than a term's hash: its kind, its name if any, itself."""
        self._templates: dict[tuple[int, ...], str] = {}

    def show(self, term: Term) -> str:
        shape, names, pending = [], [], [term]
        while pending:
            if isinstance(part := pending.pop(), App):
                shape.append(_APPLICATION)
                pending += part.argument, part.function
            elif isinstance(part, Lam):
                shape.append(_ABSTRACTION)
                pending.append(part.body)
            elif isinstance(part, Var):
                shape.append(part.index)
            else:
                kind, name, _ = self._leaves.get(id(part)) or self._classify(part)
                shape.append(kind)
                if name:
                    names.append(name)
        if template := self._templates.get(key := tuple(shape)):
            return template.format(*names)
        text = show_term(term, self._type)
        if len(self._templates) + len(self._leaves) > _MOST_KEPT:
            self._templates, self._leaves = {}, {}
        self._templates[key] = _template(text, names)
        return text

    def _classify(self, leaf: Ref | Lit) -> tuple[int, str, Term]:
        kind: Hashable = leaf
        name = ""
        if isinstance(leaf, Lit):
            kind = repr(leaf.value), leaf.type  # 0.0 equals -0.0
            if leaf.type == INT and str(leaf.value).isdigit():
                kind, name = "natural", str(leaf.value)
        elif is_plain(definition := leaf.definition) and not may_name_a_variable(definition.name):
            kind, name = (scheme_of(definition).type, overload_of(leaf)), definition.name
        number = self._kinds.setdefault(kind, _ABSTRACTION - 1 - len(self._kinds))
        self._leaves[id(leaf)] = number, name, leaf
        return number, name, leaf


def _template(text: str, names: list[str]) -> str:
    """The text with a field for each name; or "", unless it has just these, in this order.

    `let` and `case` move and merge parts, which equal names would not show.
    """
    tokens, wanted = _TOKEN.split(text), set(names)
    if [token for token in tokens if token in wanted] != names or _REORDERS.search(text):
        return ""
    return "".join("{}" if t in wanted else t.replace("{", "{{").replace("}", "}}") for t in tokens)
