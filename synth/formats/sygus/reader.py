"""From the commands of a SyGuS file to a Problem."""

import re
from collections.abc import Mapping, Sequence

from synth.errors import InputError, brief
from synth.files import StrPath, read_text
from synth.formats.sygus.constants import suggested
from synth.formats.sygus.constraints import Constraints
from synth.formats.sygus.grammar import Grammar, Rule
from synth.formats.sygus.logic import Logic
from synth.formats.sygus.problem import Problem
from synth.formats.sygus.syntax import Expression, Row, atoms, complaint, read, unannotated, write
from synth.formats.sygus.theory import Macro, closed, function_term, sort_name, sort_named
from synth.lang.types import Type
from synth.spec.infer import MAX_ARGUMENTS

MAX_SYMBOLS = 100
MAX_NAMES = 100
"""Of non-terminals, and of macros."""
MAX_PRODUCTIONS = 10_000

_IGNORED = {"check-synth", "set-option", "set-options", "set-info", "set-feature"}
_OTHER_KINDS = {
    "invariant synthesis": ("synth-inv", "inv-constraint", "declare-primed-var"),
    "Horn clause": ("chc-constraint",),
    "optimisation": ("optimize-synth", "declare-weight"),
    "oracle": ("declare-oracle-fun", "oracle-constraint", "oracle-assume", "oracle-constraint-io"),
    "datatype": ("declare-datatype", "declare-datatypes", "declare-sort", "define-sort"),
    "uninterpreted function": ("declare-fun",),
    "assumption": ("assume",),
}
_ONLY_IN_VERSION_1 = re.compile(r"-[0-9]+|set-options|str\.to\.int|int\.to\.str")


def load(path: StrPath) -> Problem:
    text = read_text(path)
    try:
        return loads(text)
    except InputError as error:
        raise InputError(f"{path}: {error.message}", error.text, error.position) from None


def loads(text: str) -> Problem:
    commands, logic = read(text), Logic.named("ALL")
    functions, formulas, variables, macros = [], [], set[str](), dict[str, Macro]()
    for command in commands:
        match command if command[:1] == ("constraint",) else unannotated(command):
            case ("synth-fun", str(name), tuple(declared), sort, *grammar) if len(grammar) <= 2:
                functions.append((name, _parameters(declared), sort_named(sort), grammar))
            case ("define-fun", str(name), tuple(declared), sort, body):
                _check_count(command, len(macros) + 1, MAX_NAMES, "macros")
                parameters, result = _parameters(declared), sort_named(sort)
                term = function_term(parameters, result, body, macros)
                macros[name] = Macro(term, tuple(parameters.values()), result)
            case ("constraint", formula):
                formulas.append(formula)
            case ("declare-var", str(name), _):
                variables.add(name)
            case ("set-logic", str(name)):
                logic = Logic.named(name)
            case (str(name), *_) if name in _IGNORED:
                pass
            case _:
                raise _refusal(command)
    if not functions:
        raise InputError("there is no (synth-fun ...)")
    if len(functions) > 1:
        raise complaint(functions[1][0], "problems with several functions are not supported")
    name, parameters, result, grammar = functions[0]
    sorts = [*parameters.values(), result]
    rows = _examples(Constraints(name, sorts, variables), formulas, macros)
    if grammar:
        version, rules = len(grammar), _declared_rules(grammar, parameters, result)
    else:
        for missing in (sort for sort in sorts if sort not in logic.sorts):
            raise complaint(name, f"the logic {logic.name} has no sort {sort_name(missing)}")
        version = 1 if any(map(_ONLY_IN_VERSION_1.fullmatch, atoms(commands))) else 2
        rules = _rules(tuple(logic.rules(result, macros)), parameters)
    searched = Grammar(rules, parameters, macros, suggested(rows))
    return Problem(
        str(name), parameters, result, searched, rows, version, None if grammar else logic
    )


def _refusal(command: Expression) -> InputError:
    name = write(command[0]) if isinstance(command, tuple) and command else write(command)
    for kind, names in _OTHER_KINDS.items():
        if name in names:
            return complaint(command, f"{kind} problems ({name}) are not supported, only examples")
    return complaint(command, f"{brief(write(command))} is not a well-formed SyGuS command")


def _check_count(place: Expression, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise complaint(place, f"this is over the limit of {limit:,} {things}")


def _parameters(declared: tuple[Expression, ...]) -> dict[str, Type]:
    _check_count(declared, len(declared), MAX_ARGUMENTS, "parameters")
    parameters: dict[str, Type] = {}
    for each in declared:
        match each:
            case (str(name), sort) if name not in parameters:
                parameters[str(name)] = sort_named(sort)
            case _:
                raise complaint(each, f"expected a new (name Sort), not {brief(write(each))}")
    return parameters


def _examples(
    reader: Constraints, formulas: Sequence[Expression], macros: Mapping[str, Macro]
) -> tuple[Row, ...]:
    rows, known = list[Row](), dict(macros)
    for annotated in formulas:
        names: dict[str, Expression] = {}
        formula = unannotated(annotated, names)
        for name, term in names.items():
            if reader.is_ground(term):
                known[name] = closed(term, known)
        rows += reader.rows(formula, known)
    if not rows:
        raise InputError(f"there is no (constraint ...) on {reader.function}")
    return tuple(rows)


def _declared_rules(
    grammar: Sequence[Expression], parameters: Mapping[str, Type], result: Type
) -> dict[str, Rule]:
    """Version 2 declares the non-terminals first, and starts at the first; version 1 at `Start`."""
    *declared, listing = grammar
    rules = _rules(listing, parameters)
    if declared and declared[0] != tuple(rule[:2] for rule in listing):
        raise complaint(declared[0], "the rules must have the declared names and sorts, in order")
    if not declared and "Start" in rules and rules["Start"].sort == result:
        rules = {"Start": rules["Start"], **rules}
    if next(iter(rules.values())).sort != result:
        raise complaint(listing, "the grammar's start is not of the sort that the function returns")
    return rules


def _rules(grammar: Expression, parameters: Mapping[str, Type]) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    classes: dict[str, Rule] = {}

    def named(production: Expression) -> Expression:
        """Each (Variable S) and (Constant S) becomes a non-terminal."""
        _check_count(production, len(atoms(production)), MAX_SYMBOLS, "symbols in a production")
        match production:
            case ("Variable" | "InputVariable", sort):
                members = [name for name, type in parameters.items() if type == sort_named(sort)]
                classes[write(production)] = Rule(sort_named(sort), tuple(members))
            case ("Constant", sort):
                classes[write(production)] = Rule(sort_named(sort), (production,))
            case ("let", *_):
                raise complaint(production, "grammars with let are not supported")
            case _:
                return production if isinstance(production, str) else tuple(map(named, production))
        return write(production)

    _check_count(grammar, len(grammar), MAX_NAMES, "non-terminals")
    for rule in grammar or [grammar]:
        match rule:
            case (str(name), sort, tuple(productions)) if name not in {*rules, *parameters}:
                count = len(productions) + sum(len(each.productions) for each in rules.values())
                _check_count(rule, count, MAX_PRODUCTIONS, "productions")
                rules[name] = Rule(sort_named(sort), tuple(map(named, productions)))
            case _:
                raise complaint(
                    grammar, f"expected a new (Name Sort (...)), not {brief(write(rule))}"
                )
    return rules | classes
