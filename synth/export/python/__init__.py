"""Writing a program as a Python module, out of its primitives' own source."""

import ast
from collections.abc import Sequence
from itertools import chain, combinations, repeat

from primitives import values
from synth.errors import InputError
from synth.export.python import trees
from synth.export.python.blocks import statements
from synth.export.python.module import Module
from synth.export.python.needs import Needs, needs_of
from synth.export.python.translate import Translator
from synth.lang.core import lower
from synth.lang.data import reachable
from synth.lang.python.forms import OPEN, Form
from synth.lang.python.spellings import Constant, Generated, Instance
from synth.lang.show import printed
from synth.lang.terms import Term
from synth.lang.types import CHAR, Type, signature, variables
from synth.lang.unify import substitute

_MAX_TEXT_VARIABLES = 4
_CONSTRUCTORS = {"Maybe": ("Just", "Nothing"), "Either": ("Left", "Right")}


def to_python(term: Term, type: Type, name: str = "f", forms: Sequence[Form] = ()) -> str:
    """`forms` are those of each argument and of the result, if they are not the usual ones."""
    if not trees.is_identifier(name):
        raise InputError(f"{name!r} cannot be the name of a Python function")
    forms = forms or [OPEN] * (len(signature(type)[0]) + 1)
    try:
        needs = needs_of(term, type, forms)
        module = Module(name, maybe_as_none=needs.maybe_as_none)
        wanted = _constructors(module, type, needs)
        comment = printed(term, type)
        main = _main(Translator(module, needs), term, type, name, comment.parameters, forms)
        source = module.render(main, comment.text, *wanted)
        compile(source, name, "exec", dont_inherit=True)
    except (RecursionError, MemoryError):
        raise InputError("this program is nested more deeply than Python allows") from None
    except SyntaxError as error:
        raise InputError(f"cannot export this program: {error.msg}") from None
    return source


def _constructors(module: Module, type: Type, needs: Needs) -> list[ast.Name]:
    """Those that callers need for the values that they pass and get. Their own are imported."""
    spellings = [each.spelling for data in needs.data_types for each in data.constructors]
    for spelling in spellings:  # before a user's primitive has them copied
        if isinstance(spelling, Instance):
            module.import_class(spelling.cls)
        elif isinstance(spelling, Constant) and spelling.value is not None:
            module.import_class(spelling.value.__class__)
    kinds = {part.name for part in reachable(type)} - {"Maybe" * needs.maybe_as_none}
    names = [name for kind, each in _CONSTRUCTORS.items() if kind in kinds for name in each]
    return [
        *(module.refer(getattr(values, name), name, vars(values)) for name in names),
        *(module.declare_class(each) for each in spellings if isinstance(each, Generated)),
    ]


def _main(
    translator: Translator,
    term: Term,
    type: Type,
    name: str,
    hints: Sequence[str],
    forms: Sequence[Form],
) -> ast.FunctionDef:
    """A polymorphic program gets a branch for a str as `[a]`, where that takes other code."""
    types = signature(type)[0]
    hinted = zip(types, chain(hints, repeat("")), strict=False)
    names = [translator.scope.fresh(parameter, hint.strip("_")) for parameter, hint in hinted]

    def body(characters: tuple[str, ...]) -> list[ast.stmt]:
        instance = substitute(type, dict.fromkeys(characters, CHAR))
        return statements(translator.body(lower(term, instance), instance, names, forms))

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
