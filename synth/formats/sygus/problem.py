"""A problem, its answers, and the step between SyGuS's words and programs."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from attrs import frozen

from synth.errors import InputError
from synth.formats.sygus.constants import constants_in, offsets_last, relaxed
from synth.formats.sygus.grammar import Grammar
from synth.formats.sygus.logic import Logic
from synth.formats.sygus.syntax import Expression, Row, read, unannotated, write
from synth.formats.sygus.theory import function_term, sort_name
from synth.lang.types import Type, arrow
from synth.program import Program
from synth.solver.outcome import NotFound
from synth.spec.spec import Spec
from synth.spec.specify import specify

_Search = Callable[..., Iterable[Program]]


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
    rows: tuple[Row, ...]
    version: int
    logic: Logic | None
    """If the file gives no grammar, any term of this is allowed, and `grammar` is the search's."""

    @property
    def type(self) -> Type:
        return arrow(*self.parameters.values(), self.result)

    @property
    def spec(self) -> Spec:
        return specify(self.rows, self.type)

    def allows(self, body: Expression) -> bool:
        """Whether a body meets the syntactic specification."""
        if self.logic is None:
            return self.grammar.derives(body)
        shadowed = self.parameters.keys()
        macros = {name: each for name, each in self.grammar.macros.items() if name not in shadowed}
        return self.logic.allows(body, macros)

    def solve(self, timeout: float = 10, **options: Any) -> Answer:
        """The best answer within the grammar. Takes the options of `synth.solve`."""
        from synth.solver.api import solve

        return next(self._answers(lambda *given, **more: [solve(*given, **more)], timeout, options))

    def solutions(self, timeout: float = 10, **options: Any) -> Iterator[Answer]:
        from synth.solver.api import solutions

        return self._answers(solutions, timeout, options)

    def is_infeasible(self, failure: NotFound) -> bool:
        """Whether a failed search proves that there is no answer.

        Running out of terms does only if they are finitely many, and none divides: the standard
        lets a division by zero have any value.
        """
        unsure = {"Constant", "div", "mod", *self.grammar.macros} & self.grammar.symbols
        is_complete = not unsure and not self.grammar.is_recursive
        return failure.reason == "contradiction" or (failure.reason == "exhausted" and is_complete)

    def read_answer(self, text: str) -> Answer:
        """A `(define-fun ...)`, or only its body. It need not keep to the grammar."""
        match unannotated(read(text)):
            case ["fail" | "infeasible" as verdict] if verdict not in self.parameters:
                raise InputError(f"the response is {verdict}, so there is no program to check")
            case [("define-fun", *head, body)] | [(("define-fun", *head, body),)]:
                if head != self._head():
                    expected = write(("define-fun", *self._head(), "..."))
                    raise InputError(f"the answer must have the form {expected}")
                return self._answer(body)
            case [body]:
                return self._answer(body)
        raise InputError("the answer must be one (define-fun ...)")

    def _answers(
        self, search: _Search, timeout: float, options: dict[str, Any]
    ) -> Iterator[Answer]:
        """See `constants` for why a grammar that allows any constant is searched twice."""
        grammar, started = self.grammar, time.monotonic()
        if "Constant" in grammar.symbols:
            with suppress(NotFound):
                found = self._search(search, relaxed(grammar), timeout / 2, options, literals=True)
                first = next(found)
                if self.allows(first.body):
                    yield first
                    yield from (answer for answer in found if self.allows(answer.body))
                    return
                grammar = grammar.trying(constants_in(first.body))
            timeout -= min(time.monotonic() - started, timeout / 2)
        yield from self._search(search, grammar, timeout, options, literals=False)

    def _search(
        self,
        search: _Search,
        grammar: Grammar,
        timeout: float,
        options: dict[str, Any],
        *,
        literals: bool,
    ) -> Iterator[Answer]:
        encodings = [grammar.encodings[name] for name in self.parameters]
        rows = [
            (*(each.value(value) for each, value in zip(encodings, inputs, strict=True)), output)
            for *inputs, output in self.rows
        ]
        spec = specify(rows, arrow(*(each.type for each in encodings), self.result))
        options = {**options, "min_confidence": 0}  # the standard asks only for a fit
        for program in search(spec, None, grammar.library, timeout, literals=literals, **options):
            body = grammar.sentence(program.term)
            if literals and self.allows(offsets_last(body)):
                body = offsets_last(body)
            yield self._answer(body, program.cost)

    def _answer(self, body: Expression, cost: int = 0) -> Answer:
        term = function_term(self.parameters, self.result, body, self.grammar.macros)
        definition = write(("define-fun", *self._head(), body))
        return Answer(definition, body, Program(term, self.type, cost))

    def _head(self) -> list[Expression]:
        declared = tuple((name, sort_name(sort)) for name, sort in self.parameters.items())
        return [self.name, declared, sort_name(self.result)]
