"""From a constraint to the examples that it states."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import cast

from attrs import frozen

from primitives.values import FAIL
from synth.errors import InputError, brief
from synth.formats.sygus.syntax import Constant, Expression, Row, atoms, complaint, constant, write
from synth.formats.sygus.theory import Macro, closed, sort_of
from synth.lang.types import Type
from synth.program import Program


@frozen
class Constraints:
    """Reads constraints on `function`, whose parameters and result have `sorts`."""

    function: str
    sorts: Sequence[Type]
    variables: Set[str]
    """Those that the file declares, which stand for every value."""

    def rows(self, formula: Expression, macros: Mapping[str, Macro]) -> Iterator[Row]:
        match formula:
            case ("and", *conjuncts):
                for conjunct in conjuncts:
                    yield from self.rows(conjunct, macros)
            case ("let", tuple(bindings), body) if all(
                isinstance(each, tuple) and each and self.is_ground(each[1:]) for each in bindings
            ):
                bound = {str(each[0]): closed(each[-1], macros) for each in bindings}
                yield from self.rows(body, {**macros, **bound})
            case _ if self.is_ground(formula):
                if _value(formula, macros) is not True:
                    raise complaint(formula, f"{brief(write(formula))} is never true")
            case ("=", *sides):
                yield from self._equate(formula, sides, macros)
            case ("not", call):
                yield from self._equate(formula, [call, "false"], macros)
            case _:
                yield from self._equate(formula, [formula, "true"], macros)

    def is_ground(self, term: Expression) -> bool:
        return not any(atom == self.function or atom in self.variables for atom in atoms(term))

    def _equate(
        self, formula: Expression, sides: Sequence[Expression], macros: Mapping[str, Macro]
    ) -> Iterator[Row]:
        outputs = [_value(side, macros) for side in sides if self.is_ground(side)]
        if not outputs:
            raise self._not_an_example(formula)
        for call in (side for side in sides if not self.is_ground(side)):
            head, *arguments = call if isinstance(call, tuple) else (call,)
            if head != self.function or not self.is_ground(tuple(arguments)):
                raise self._not_an_example(formula)
            inputs = [_value(each, macros) for each in arguments]
            for output in outputs:
                if [*map(sort_of, (*inputs, output))] != self.sorts:
                    text = brief(write(formula))
                    raise complaint(formula, f"{text} does not fit the sorts of {self.function}")
                yield (*inputs, output)
            del outputs[1:]  # if they differ, one call is enough to show the contradiction

    def _not_an_example(self, formula: Expression) -> InputError:
        return complaint(
            formula,
            "logical specifications are not supported, only examples such as "
            f'(= ({self.function} "in") "out"), which {brief(write(formula))} is not',
        )


def _value(term: Expression, macros: Mapping[str, Macro]) -> Constant:
    if (literal := constant(term)) is not None:
        return literal
    definition = closed(term, macros)
    value = Program(definition.term, definition.result, 0).attempt()
    if value is FAIL:
        raise complaint(term, f"{brief(write(term))} divides by zero or is too large")
    return cast(Constant, value)
