"""Examples that show what a skill does."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from primitives.values import FAIL
from synth.enumerator.probes import sample_inputs
from synth.errors import InputError
from synth.lang.parse import parse_term
from synth.lang.show import show_term, show_value
from synth.lang.terms import Lit, Ref, Skill, Term, apply, constants_in, expand
from synth.lang.types import INT, Scheme, Type, is_function, signature, variables
from synth.lang.unify import substitute
from synth.lang.values import term_of
from synth.library import Component, Library
from synth.program import Program

_SAMPLES = 60
_READABLE = 14  # characters of arguments: enough to show a pattern, and no more
_FUNCTIONS = (
    "(+ 1)", "even", "(+)", "(<)", "reverse", "length", "isUpper", "toUpper", "show", "(:)",
    "(++)", "replicate 2", "null", "id", "const",
)  # fmt: skip


def examples_of(skill: Skill, library: Library, count: int = 2) -> list[str]:
    """Calls with their values, such as `double 4 = 8`; fewer if few samples give a value."""
    scheme = skill.scheme.type
    parameters, result = signature(substitute(scheme, dict.fromkeys(variables(scheme), INT)))
    shown: dict[str, tuple[float, str]] = {}
    for arguments in _arguments(skill, parameters, library):
        value = Program(call := apply(Ref(skill), *arguments), result, 0).attempt()
        if value is not FAIL:
            text, output = show_term(call, result), show_value(value, result)
            dull = output in text or output in ("[]", '""', "0") or "\\" in text + output
            given = text.removeprefix(skill.name)
            size = abs(len(given) - _READABLE) - 2 * len(set(given)) + len(output) / _READABLE
            entry = size + _SAMPLES * dull, f"{text} = {output}"
            shown[output] = min(entry, shown.get(output, entry))
    return [text for _, text in sorted(shown.values())[:count]]


def _arguments(skill: Skill, types: Sequence[Type], library: Library) -> Iterator[list[Term]]:
    """Samples near the skill's own constants. A function is the first common one to fit."""
    functions = {type: next(_functions(type, library), None) for type in types if is_function(type)}
    data = [type for type in types if type not in functions]
    constants = [part for part in constants_in(expand(skill.term)) if isinstance(part, Lit)]
    own = Library(Component(each, Scheme(each.type), 0) for each in constants)
    for row in (
        sample_inputs(data, _SAMPLES, lines=own.components) if all(functions.values()) else ()
    ):
        values = map(term_of, row, data)
        yield [functions.get(type) or next(values) for type in types]


def _functions(type: Type, library: Library) -> Iterator[Term]:
    for text in _FUNCTIONS:
        with suppress(InputError):
            yield parse_term(text, library.names, type)[0]
