"""Writing a program as a Python module, out of its primitives' own source."""

import ast
import keyword
from collections.abc import Sequence
from itertools import chain, combinations, repeat

from primitives import values
from synth.errors import InputError
from synth.export.python import trees
from synth.export.python.module import Module
from synth.export.python.scope import statements
from synth.export.python.translate import Translator
from synth.lang.core import lower
from synth.lang.show import printed
from synth.lang.terms import Term
from synth.lang.types import CHAR, Type, parts, signature, variables
from synth.lang.unify import substitute

_MAX_TEXT_VARIABLES = 4
_CONSTRUCTORS = {"Maybe": ("Just", "Nothing"), "Either": ("Left", "Right")}


def to_python(term: Term, type: Type, name: str = "f") -> str:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise InputError(f"{name!r} cannot be the name of a Python function")
    module = Module(name)
    # Callers need the constructors of the values that they pass and get.
    constructors = [c for part in parts(type) for c in _CONSTRUCTORS.get(part.name, ())]
    wanted = [module.refer(getattr(values, c), c, vars(values)) for c in constructors]
    try:
        comment = printed(term, type)
        main = _main(Translator(module), term, type, name, comment.parameters)
        source = module.render(main, comment.text, *wanted)
        compile(source, name, "exec", dont_inherit=True)
    except (RecursionError, MemoryError):
        raise InputError("this program is nested more deeply than Python allows") from None
    except SyntaxError as error:
        raise InputError(f"cannot export this program: {error.msg}") from None
    return source


def _main(
    translator: Translator, term: Term, type: Type, name: str, hints: Sequence[str]
) -> ast.FunctionDef:
    """A polymorphic program gets a branch for a str as `[a]`, where that takes other code."""
    types = signature(type)[0]
    hinted = zip(types, chain(hints, repeat("")), strict=False)
    names = [translator.scope.fresh(parameter, hint.strip("_")) for parameter, hint in hinted]

    def body(characters: tuple[str, ...]) -> list[ast.stmt]:
        instance = substitute(type, dict.fromkeys(characters, CHAR))
        return statements(translator.body(lower(term, instance), names))

    def spelling(block: list[ast.stmt]) -> str:
        return ast.dump(translator.scope.finish(name, names, block))

    tests = {}
    for element in variables(type):
        found = [
            test
            for parameter, parameter_type in zip(map(trees.variable, names), types, strict=True)
            for test in translator.coercions.holds_text(parameter, parameter_type, element)
        ]
        if found:
            tests[element] = _combine(ast.Or(), found)
    general = body(())
    relevant = [element for element in tests if spelling(body((element,))) != spelling(general)]
    if len(relevant) > _MAX_TEXT_VARIABLES:
        raise InputError(f"{type} is too general to export: annotate the program with a type")
    branches: list[ast.stmt] = [
        ast.If(_combine(ast.And(), [tests[element] for element in chosen]), body(chosen), [])
        for size in range(len(relevant), 0, -1)
        for chosen in combinations(relevant, size)
    ]
    return translator.scope.finish(name, names, branches + general)


def _combine(operator: ast.boolop, tests: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(operator, tests) if len(tests) > 1 else tests[0]
