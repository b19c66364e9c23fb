"""Reading types and terms. Every mistake is an InputError that points into the text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache

from synth.errors import InputError
from synth.lang.infer import Inference
from synth.lang.names import Names
from synth.lang.reader import read
from synth.lang.syntax import Expression, Lambda, error_at
from synth.lang.terms import Definition, Skill, Term
from synth.lang.types import Scheme, Type

# As in Python. Both words are functions too, so they are blamed only if the symbols would do.
_SYMBOLS = {"and": "&&", "or": "||"}
_CONNECTIVE = re.compile(r"""(?<=[\w)\]"'])\s++(and|or)(?=\s)""")


def parse_type(text: str) -> Type:
    return parse_scheme(text).type


@lru_cache(maxsize=4096)
def parse_scheme(text: str) -> Scheme:
    with _pointing_into(text):
        scheme: Scheme = read(text, "scheme")
    return scheme


def scheme_of(definition: Definition) -> Scheme:
    return definition.scheme if isinstance(definition, Skill) else parse_scheme(definition.type)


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

    with _pointing_into(text):
        try:
            return typed(text)
        except InputError:
            word = _CONNECTIVE.search(text)
            if word and is_valid(_CONNECTIVE.sub(lambda found: _SYMBOLS[found[1]], text)):
                raise error_at(
                    word.start(1), f"write {_SYMBOLS[word[1]]} for {word[1]!r}"
                ) from None
            raise


@contextmanager
def _pointing_into(text: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.text is not None:
            raise
        raise InputError(error.message, text, error.position) from None
