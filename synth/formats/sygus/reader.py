"""From the commands of a SyGuS file to a Problem."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix
from typing import Any

from synth.errors import InputError, brief
from synth.files import StrPath, read_text
from synth.formats.sygus.grammar import Grammar, Rule
from synth.formats.sygus.problem import Problem
from synth.formats.sygus.syntax import (
    Constant,
    Expression,
    atoms,
    complaint,
    constant,
    literal,
    read,
    write,
)
from synth.formats.sygus.theory import SORTS, Macro, function_term, sort_named, sort_of
from synth.lang.terms import Lit
from synth.lang.types import BOOL, INT, STRING, Type
from synth.library import Library
from synth.spec.infer import MAX_ARGUMENTS
from synth.spec.specify import specify

Row = tuple[Constant, ...]

MAX_SYMBOLS = 100
MAX_NAMES = 100
"""Of non-terminals, and of macros."""
MAX_PRODUCTIONS = 10_000
_COMMON_OUTPUTS = 8
"""How many of the outputs that recur are tried as constants."""

_IGNORED = {"check-synth", "set-option", "set-options", "set-info", "set-feature", "declare-var"}
_OTHER_KINDS = {
    "invariant synthesis": ("synth-inv", "inv-constraint", "declare-primed-var"),
    "Horn clause": ("chc-constraint",),
    "optimisation": ("optimize-synth", "declare-weight"),
    "oracle": ("declare-oracle-fun", "oracle-constraint", "oracle-assume", "oracle-constraint-io"),
    "datatype": ("declare-datatype", "declare-datatypes", "declare-sort", "define-sort"),
    "uninterpreted function": ("declare-fun",),
    "assumption": ("assume",),
}
_USUAL: dict[Type, list[Constant]] = {STRING: ["", " "], INT: [0, 1, 2], BOOL: [True, False]}
_WHOLE_THEORY = """
(S String ((Variable String) (Constant String) (str.++ S S) (str.replace S S S) (str.at S I)
           (str.substr S I I) (str.from_int I) (ite B S S)))
(I Int ((Variable Int) (Constant Int) (+ I I) (- I I) (str.len S) (str.to_int S)
        (str.indexof S S I) (ite B I I)))
(B Bool ((Variable Bool) (Constant Bool) (= S S) (= I I) (<= I I) (str.prefixof S S)
         (str.suffixof S S) (str.contains S S) (not B) (and B B) (or B B)))
"""


def load(path: StrPath) -> Problem:
    text = read_text(path)
    try:
        return loads(text)
    except InputError as error:
        raise InputError(f"{path}: {error.message}", error.text, error.position) from None


def loads(text: str) -> Problem:
    functions, constraints, macros = [], [], dict[str, Macro]()
    for command in read(text):
        match command:
            case ("synth-fun", str(name), tuple(declared), sort, *grammar):
                functions.append((name, _parameters(declared), sort_named(sort), grammar))
            case ("define-fun", str(name), tuple(declared), sort, body):
                _check_count(command, len(macros) + 1, MAX_NAMES, "macros")
                parameters, result = _parameters(declared), sort_named(sort)
                term = function_term(parameters, result, body, macros)
                macros[name] = Macro(term, tuple(parameters.values()), result)
            case ("constraint", formula):
                constraints.append(formula)
            case ("set-logic", str(logic)):
                if "BV" in logic:
                    raise complaint(logic, f"bit-vector problems ({logic}) are not supported")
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
    rows = tuple(row for formula in constraints for row in _rows(formula, name, sorts))
    if not rows:
        raise InputError("there is no (constraint ...)")
    rules = _rules(grammar[-1] if grammar else _whole_theory(result), parameters, rows)
    if next(iter(rules.values())).sort != result:
        raise complaint(grammar[-1], f"the grammar's start is not of the sort that {name} returns")
    return Problem(str(name), parameters, result, Grammar(rules, parameters, macros), macros, rows)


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


def _rows(formula: Expression, name: str, sorts: list[Type]) -> Iterator[Row]:
    call: Expression
    match formula:
        case ("and", *conjuncts):
            for conjunct in conjuncts:
                yield from _rows(conjunct, name, sorts)
            return
        case ("=", left, right):
            call, output = (left, right) if constant(left) is None else (right, left)
        case ("not", call):
            output = "false"
        case _:
            call, output = formula, "true"
    head, *arguments = call if isinstance(call, tuple) and call else (call,)
    row = tuple(value for each in (*arguments, output) if (value := constant(each)) is not None)
    if head != name or len(row) <= len(arguments):
        raise complaint(
            formula,
            "logical specifications are not supported, only examples such as "
            f'(= ({name} "in") "out"), which {brief(write(formula))} is not',
        )
    if list(map(sort_of, row)) != sorts:
        raise complaint(formula, f"{brief(write(formula))} does not fit the sorts of {name}")
    yield row


def _whole_theory(result: Type) -> Expression:
    """The grammar of a function that declares none. Its names are none that a file can use."""
    text = re.sub(r"\b[SIB]\b", r"|\\\g<0>|", _WHOLE_THEORY)
    return tuple(sorted(read(text), key=lambda rule: SORTS[str(rule[1])] != result))


def _rules(
    grammar: Expression, parameters: Mapping[str, Type], rows: Sequence[Row]
) -> dict[str, Rule]:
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
                tried = map(literal, _constants(sort_named(sort), rows))
                classes[write(production)] = Rule(sort_named(sort), (*tried, production))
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
    if "Start" in rules and rules["Start"].sort == sort_of(rows[0][-1]):
        rules = {"Start": rules["Start"], **rules}  # version 1 lets it stand anywhere
    return rules | classes


def _constants(sort: Type, rows: Sequence[Row]) -> Sequence[Constant]:
    """Of all that (Constant S) allows, those that the examples suggest."""
    from synth.solver.literals import harvest

    terms = [each.term for each in harvest(specify(rows), Library())]
    values: list[Any] = [*_USUAL[sort], *(term.value for term in terms if isinstance(term, Lit))]
    outputs = [row[-1] for row in rows]
    values += [value for value, count in Counter(outputs).most_common(_COMMON_OUTPUTS) if count > 1]
    for step in (1, -1) if len(rows) > 1 else ():  # what all outputs start or end with
        values.append(commonprefix([str(each)[::step] for each in outputs])[::step])  # noqa: RUF071
    return list(dict.fromkeys(v for v in values if sort_of(v) == sort))
