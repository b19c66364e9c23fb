"""A problem, its answers, and the step between SyGuS's words and programs."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from synth.errors import InputError
from synth.formats.sygus.grammar import Grammar
from synth.formats.sygus.syntax import Constant, Expression, read, write
from synth.formats.sygus.theory import Macro, function_term, sort_name
from synth.lang.types import Type, arrow
from synth.program import Program
from synth.spec.spec import Spec
from synth.spec.specify import specify


@frozen
class Answer:
    definition: str
    """The `(define-fun ...)`."""
    body: Expression
    program: Program

    def __str__(self) -> str:
        return self.definition


@frozen
class Problem:
    name: str
    parameters: Mapping[str, Type]
    result: Type
    grammar: Grammar
    macros: Mapping[str, Macro]
    rows: tuple[tuple[Constant, ...], ...]
    """Each holds the arguments, then the output."""

    @property
    def type(self) -> Type:
        return arrow(*self.parameters.values(), self.result)

    @property
    def spec(self) -> Spec:
        return specify(self.rows, self.type)

    def solve(self, timeout: float = 10, **options: Any) -> Answer:
        """The best answer within the grammar. Takes the options of `synth.solve`."""
        from synth.solver.api import solve

        spec, library = self._encoded_spec(), self.grammar.library
        return self._spell(solve(spec, None, library, timeout, literals=False, **options))

    def solutions(self, timeout: float = 10, **options: Any) -> Iterator[Answer]:
        from synth.solver.api import solutions

        spec, library = self._encoded_spec(), self.grammar.library
        return map(self._spell, solutions(spec, None, library, timeout, literals=False, **options))

    def read_answer(self, text: str) -> Answer:
        """A `(define-fun ...)`, or only its body. It need not keep to the grammar."""
        match read(text):
            case [("define-fun", *head, body)] | [(("define-fun", *head, body),)]:
                if head != self._head():
                    expected = write(("define-fun", *self._head(), "..."))
                    raise InputError(f"the answer must have the form {expected}")
                return self._answer(body)
            case [body]:
                return self._answer(body)
        raise InputError("the answer must be one (define-fun ...)")

    def _encoded_spec(self) -> Spec:
        encodings = [self.grammar.encodings[name] for name in self.parameters]
        rows = [
            (*(each.value(value) for each, value in zip(encodings, inputs, strict=True)), output)
            for *inputs, output in self.rows
        ]
        return specify(rows, arrow(*(each.type for each in encodings), self.result))

    def _spell(self, program: Program) -> Answer:
        return self._answer(self.grammar.sentence(program.term), program.cost)

    def _answer(self, body: Expression, cost: int = 0) -> Answer:
        term = function_term(self.parameters, self.result, body, self.macros)
        definition = write(("define-fun", *self._head(), body))
        return Answer(definition, body, Program(term, self.type, cost))

    def _head(self) -> list[Expression]:
        declared = tuple((name, sort_name(sort)) for name, sort in self.parameters.items())
        return [self.name, declared, sort_name(self.result)]
