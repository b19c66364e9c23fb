"""Reading types and terms. Every mistake is an InputError that points into the text."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any

from primitives import BUILTINS
from synth.cache import remembered
from synth.errors import InputError
from synth.lang.extent import check_extent
from synth.lang.infer import Inference
from synth.lang.names import Names, type_named
from synth.lang.syntax import Expression, Lambda, error_at, pointing_into
from synth.lang.terms import Declared, Definition, Skill, Term, eta_reduce
from synth.lang.type_syntax import checked_schemes
from synth.lang.types import Scheme, Type

# As in Python. Both words are functions too, so they are blamed only if the symbols would do.
_SYMBOLS = {"and": "&&", "or": "||"}
_CONNECTIVE = re.compile(r"""(?<=[\w)\]"'])\s++(and|or)(?=\s)""")


def read(text: str, rule: str) -> Any:
    """What a rule of the grammar builds: "term", "scheme", "bindings" or "declaration"."""
    from synth.lang.reader import parsed  # a job that has only examples never loads lark

    return parsed(text, rule)


def parse_type(text: str, names: Names | None = None) -> Type:
    return parse_scheme(text, names).type


def parse_scheme(text: str, names: Names | None = None) -> Scheme:
    """`names` supply the declared types. A numeric constraint takes its default."""
    return _shipped_scheme(text) if names is None else parse_schemes(text, names)[0]


def parse_schemes(text: str, names: Names) -> list[Scheme]:
    """One for each instance of its numeric constraints."""
    with pointing_into(text):
        return checked_schemes(read(text, "scheme"), partial(type_named, names=names))


@lru_cache(maxsize=4096)
def _shipped_scheme(text: str) -> Scheme:
    return _builtin_schemes().get(text) or parse_schemes(text, {})[0]


@cache
def _builtin_schemes() -> dict[str, Scheme]:
    texts = {each.type for each in BUILTINS}
    return remembered("schemes", lambda: {text: parse_schemes(text, {})[0] for text in texts})


def scheme_of(definition: Definition) -> Scheme:
    if isinstance(definition, Skill | Declared):
        return definition.scheme
    return _shipped_scheme(definition.type)


def parse_definitions(text: str, names: Names, finish: Callable[[Term], Term]) -> list[Skill]:
    """The bindings of a `let`, as in `twice f x = f (f x); two = 2`. Later ones may use earlier.

    `finish` is applied to each term before it is named.
    """
    skills = []
    with pointing_into(text):
        for name, expression in read(text, "bindings"):
            term, scheme = Inference(names, scheme_of).run(expression, None)
            check_extent(term := finish(term))
            skills.append(Skill(name.text, eta_reduce(term), scheme))
            names = {**names, name.text: skills[-1:]}
    return skills


def parse_term(
    text: str, names: Names, type: Type | None = None, *, free: Sequence[str] = ()
) -> tuple[Term, Scheme]:
    """The term, with its overloads resolved, and its most general scheme or else `type`.

    The text may use the `free` names as variables: the term is then a function of them.
    """

    def typed(text: str) -> tuple[Term, Scheme]:
        expression: Expression = read(text, "term")
        for name in reversed(free):
            expression = Lambda(0, name, expression)
        return Inference(names, scheme_of).run(expression, type)

    def is_valid(text: str) -> bool:
        with suppress(InputError):
            return bool(typed(text))
        return False

    with pointing_into(text):
        try:
            return typed(text)
        except InputError:
            word = _CONNECTIVE.search(text)
            if word and is_valid(_CONNECTIVE.sub(lambda found: _SYMBOLS[found[1]], text)):
                raise error_at(
                    word.start(1), f"write {_SYMBOLS[word[1]]} for {word[1]!r}"
                ) from None
            raise
