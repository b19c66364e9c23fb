"""Reading types and terms. Every mistake is an InputError that points into the text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from synth.errors import InputError
from synth.lang.infer import Inference, Names
from synth.lang.reader import read
from synth.lang.syntax import Expression, Lambda
from synth.lang.terms import Definition, Skill, Term
from synth.lang.types import Scheme, Type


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
    with _pointing_into(text):
        expression: Expression = read(text, "term")
        for name in reversed(free):
            expression = Lambda(0, name, expression)
        return Inference(names, scheme_of).run(expression, type)


@contextmanager
def _pointing_into(text: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.text is not None:
            raise
        raise InputError(error.message, text, error.position) from None
