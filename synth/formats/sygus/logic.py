"""The logic that a file declares: which terms a function with no grammar may be made of."""

import re
from collections.abc import Mapping, Sequence, Set

from attrs import frozen

from synth.formats.sygus.grammar import non_terminal
from synth.formats.sygus.syntax import Expression, complaint, constant
from synth.formats.sygus.theory import OPERATORS, Macro, sort_name, sort_of
from synth.lang.terms import Lit
from synth.lang.types import BOOL, INT, STRING, Type

_CORE = {"not", "and", "or", "xor", "=>", "=", "distinct", "ite"}
_REDUNDANT = {">", ">=", "xor", "=>", "distinct", "str.<="}
"""Other operators say the same at about the same size, so the search leaves these out."""


@frozen
class Logic:
    name: str
    strings: bool
    arithmetic: bool
    linear: bool

    @classmethod
    def named(cls, name: str) -> "Logic":
        """From an SMT-LIB name such as `SLIA`, with or without a prefix such as `PBE_`."""
        if "BV" in name:
            raise complaint(name, f"bit-vector problems ({name}) are not supported")
        base = name.rpartition("_")[2]
        if base == "ALL" or name == "ALL_SUPPORTED":
            return cls(str(name), strings=True, arithmetic=True, linear=False)
        arithmetic = re.search("[LN]IR?A|IDL", base) is not None
        return cls(str(name), "S" in base, arithmetic, linear="NI" not in base)

    @property
    def sorts(self) -> Sequence[Type]:
        return [STRING] * self.strings + [INT] * (self.strings or self.arithmetic) + [BOOL]

    def has(self, operator: str) -> bool:
        if operator in _CORE:
            return True
        return self.strings if "str" in operator.split(".") else self.arithmetic

    def allows(self, term: Expression, macros: Mapping[str, Macro]) -> bool:
        """Whether a well-sorted term belongs to the logic."""

        def visit(part: Expression, constants: Set[str]) -> bool:
            def varies(operand: Expression) -> bool:
                return operand not in constants and constant(operand) is None

            if (value := constant(part)) is not None:
                return sort_of(value) in self.sorts
            match part:
                case ("let", tuple(bindings), body):
                    bound = {str(each[0]): each[-1] for each in bindings}
                    fixed = {name for name, each in bound.items() if not varies(each)}
                    return all(visit(each, constants) for each in bound.values()) and visit(
                        body, {*constants} - {*bound} | fixed
                    )
                case ("*", *factors) if self.linear and sum(map(varies, factors)) > 1:
                    return False
                case ("div" | "mod", _, *divisors) if self.linear and any(map(varies, divisors)):
                    return False
                case (str(operator), *operands):
                    known = operator in macros or self.has(operator)
                    return known and all(visit(each, constants) for each in operands)
            return True

        return visit(term, {name for name, each in macros.items() if isinstance(each.term, Lit)})

    def rules(self, result: Type, macros: Mapping[str, Macro]) -> list[Expression]:
        """A grammar, in a file's syntax, that can express every function of the logic."""
        operators = [
            (spellings[0], sorts)
            for spellings, sorts, _ in OPERATORS
            if self.has(spellings[0]) and spellings[0] not in _REDUNDANT
        ]
        operators += [(name, (*each.parameters, each.result)) for name, each in macros.items()]
        productions: dict[Type, list[Expression]] = {
            sort: [("Variable", sort_name(sort)), ("Constant", sort_name(sort))]
            for sort in (result, *self.sorts)
        }
        for name, (*parameters, sort) in operators:
            if {*parameters, sort} <= productions.keys():
                operands: list[Expression] = [*map(non_terminal, parameters)]
                if self.linear and name in ("*", "div", "mod"):
                    operands[0 if name == "*" else 1] = ("Constant", "Int")
                productions[sort].append((name, *operands) if operands else name)
        return [
            (non_terminal(sort), sort_name(sort), tuple(own)) for sort, own in productions.items()
        ]
