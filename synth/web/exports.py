"""An answer in other languages, for the tabs under it."""

from collections.abc import Callable, Sequence
from functools import partial
from string import ascii_lowercase

from synth.colours import coloured
from synth.errors import InputError
from synth.export.short import DIALECTS, Export
from synth.filler.rule import Rule
from synth.lang.types import STRING, signature
from synth.program import Program
from synth.spec.spec import Spec
from synth.web.jobs import Event

Exports = dict[str, list[Event]]
"""For each language and dialect, its code or the reason why there is none."""

_DIALECT_NAMES = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "spark": "Spark"}
_NOT_TEXT = [{"refusal": "Only a rule for examples of text can be written in this language."}]


def of_rule(rule: Rule) -> Exports:
    export = rule.export()
    return {"Python": [_form(export.to_python, "python")], **_formulas(export, rule.references)}


def of_program(program: Program, spec: Spec | None = None) -> Exports:
    """The Python holds for every input. Formulas read columns called a, b and so on."""
    python = [_form(program.to_python, "python")]
    parameters, result = signature(program.type)
    if not (spec and spec.examples and parameters and {*parameters, result} == {STRING}):
        return {"Python": python, "Excel": _NOT_TEXT, "SQL": _NOT_TEXT}
    examples = [(example.inputs, example.output) for example in spec.examples]
    export = Export(program.term, program.type, ascii_lowercase[: len(parameters)], examples)
    return {"Python": python, **_formulas(export, ())}


def _formulas(export: Export, references: Sequence[str]) -> Exports:
    return {
        "Excel": [_form(partial(export.to_excel, references), "vb.net")],
        "SQL": [
            _form(partial(export.to_sql, each), "sql") | {"dialect": _DIALECT_NAMES[each]}
            for each in DIALECTS
        ],
    }


def _form(write: Callable[[], str], lexer: str) -> Event:
    try:
        return {"code": coloured(write(), lexer)}
    except InputError as error:
        return {"refusal": error.message}
