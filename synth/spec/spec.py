"""What a program must do. `synth.spec.specify` builds one from whatever the user gave."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import chain, repeat
from typing import Any

from attrs import field, frozen

from primitives.cells.dates import DATE_IN_FIGURES
from primitives.logic import nearly_equal
from primitives.values import FAIL
from synth.deadlines import interruptible
from synth.errors import Failure
from synth.lang.converters import same
from synth.lang.data import data_types
from synth.lang.python.forms import OPEN, Form
from synth.lang.python.objects import Kind
from synth.lang.python.present import presenter
from synth.lang.show import show_value
from synth.lang.terms import Lit
from synth.lang.types import STRING, Type, signature
from synth.lang.values import freeze
from synth.library import Library
from synth.program import Program

Inputs = tuple[Any, ...]
"""The arguments of one call."""

LONGEST_SHOWN = 200
"""Items of a list or a string, in a message."""
_DATE = re.compile(rf"\b(?:{DATE_IN_FIGURES})\b")
_SURVEYED = 2


@frozen
class Example:
    inputs: Inputs
    output: Any
    near: bool = False
    """Whether Doubles in the output need only be as close as `~=` asks."""
    number: int = field(default=0, eq=False, repr=False)
    """Where the user put it, counted from 1."""

    def holds(self, value: Any) -> bool:
        if value is FAIL:
            return False
        return bool(nearly_equal(value, self.output) if self.near else value == self.output)

    def is_true_of(self, program: Program) -> bool:
        return self.holds(program.run(*self.inputs))


@frozen
class Spec:
    type: Type
    examples: tuple[Example, ...] = ()
    forbidden: tuple[Example, ...] = ()
    """Outputs that must not be."""
    unlabelled: tuple[Inputs, ...] = ()
    """Inputs without outputs, on which a good answer is defined."""
    predicate: Callable[[Any], bool] | None = None
    """Whatever could not be turned into examples. It takes a Program, or a constant's value."""
    probes: tuple[Inputs, ...] = ()
    """Inputs on which the predicate calls the program."""
    literals: tuple[Lit, ...] = ()
    """The constants that the predicate mentions."""
    forms: tuple[Form, ...] = ()
    """The Python classes that the examples use for each argument and for the output."""

    def extend(self, library: Library) -> Library:
        """With the lines that the values call for: those of their data types, and for dates."""
        library = library.with_types(self.type)
        has_dates = any(
            part.kind is Kind.MOMENT for form in self._all_forms() for part in form.walk()
        )
        parameters, result = signature(self.type)
        shown = [_DATE.search(repr(each.inputs)) for each in self.examples[:_SURVEYED]]
        reads_dates = (has_dates and STRING in parameters) or (bool(shown) and all(shown))
        if reads_dates and result != STRING:  # for a text, the witnesses read them
            return library.with_family("dates").with_family("written_dates")
        return library.with_family("dates") if has_dates else library

    def answer(self, program: Program) -> Program:
        """The program as the user gets it, giving back the classes that the examples use."""
        return program.in_forms(self.forms)

    def _all_forms(self) -> list[Form]:
        constructors = (each for data in data_types(self.type) for each in data.constructors)
        return [*self.forms, *(form for each in constructors for form in each.forms)]

    def misses(self, program: Program) -> list[Example]:
        return [each for each in self.examples if not each.is_true_of(program)]

    def accepts(self, program: Program) -> bool:
        return (
            all(each.is_true_of(program) for each in self.examples)
            and not any(each.is_true_of(program) for each in self.forbidden)
            and self.satisfies_predicate(program)
        )

    def satisfies_predicate(self, program: Program) -> bool:
        if self.predicate is None:
            return True
        parameters, _ = signature(self.type)
        try:
            subject = self.answer(program) if parameters else self.answer(program)()
            return bool(interruptible("the predicate", self.predicate, subject))
        except (Failure, ArithmeticError, LookupError, ValueError):
            return False  # such as `f(x)[0]` where this candidate gives an empty list

    def contradiction(self) -> str | None:
        """A sentence that names two examples which no function can both meet."""
        first: dict[Hashable, Example] = {}
        for example in self.examples:
            earlier = first.setdefault(freeze(example.inputs), example)
            if not (earlier.holds(example.output) or example.holds(earlier.output)):
                return (
                    f"examples {earlier.number} and {example.number} contradict each other: "
                    f"{self.show(earlier)}, but {self.show(example)}"
                )
        for banned in self.forbidden:
            wanted = first.get(freeze(banned.inputs))
            if wanted is not None and banned.holds(wanted.output):
                return (
                    f"example {wanted.number} is both required and forbidden: {self.show(wanted)}"
                )
        return None

    def show(self, example: Example) -> str:
        """The example as a predicate."""
        relation = "~=" if example.near else "=="
        return f"{self.show_call(example.inputs)} {relation} {self.show_output(example.output)}"

    def show_output(self, output: Any) -> str:
        return _shown(output, signature(self.type)[1], (OPEN, *self.forms)[-1])

    def show_call(self, inputs: Inputs) -> str:
        parameters, _ = signature(self.type)
        forms = chain(self.forms, repeat(OPEN))
        return " ".join(["f", *map(partial(_shown, nested=True), inputs, parameters, forms)])


def _shown(value: Any, type: Type, form: Form, *, nested: bool = False) -> str:
    if isinstance(value, str | list) and len(value) > LONGEST_SHOWN:
        return f"({show_value(value[:LONGEST_SHOWN], type)} ++ ...)"
    # The language's own spelling of a date or a Decimal is not one that its user would know.
    if any(part.kind is Kind.MOMENT or part.cls is Decimal for part in form.walk()):
        with suppress(TypeError, ValueError):
            return repr((presenter(type, form) or same)(value))
    return show_value(value, type, nested=nested)
