"""The type that examples have in common, or a message that points at the odd one."""

from collections import Counter
from collections.abc import Sequence
from reprlib import repr as brief
from typing import Any

from attrs import frozen

from synth.errors import InputError
from synth.lang.python.forms import JSON, OPEN, Form, form_of
from synth.lang.python.inference import types_of
from synth.lang.python.objects import check_finite
from synth.lang.specialise import bindings_for
from synth.lang.types import Type, arrow, signature, variables
from synth.lang.unify import Unifier, ground, substitute
from synth.lang.values import conform, type_of

MAX_ARGUMENTS = 40
_SUSPECTS = 20


@frozen
class Entry:
    """Values as the user gave them: the arguments, then the output if there is one."""

    kind: str
    number: int
    values: tuple[Any, ...]
    labelled: bool = True

    @property
    def arity(self) -> int:
        return len(self.values) - self.labelled

    def complaint(self, position: int, message: str) -> InputError:
        place = "the output" if position == self.arity else f"argument {position + 1}"
        return InputError(f"{self.kind} {self.number}, {place}: {message}")


def infer(entries: Sequence[Entry]) -> Type:
    """What is left open, as by empty lists, is taken to be Int."""
    arity, _ = Counter(entry.arity for entry in entries).most_common(1)[0]
    check_arity(entries, arity, "the others have")
    if arity > MAX_ARGUMENTS:
        raise InputError(f"{arity:,} arguments are over the limit of {MAX_ARGUMENTS}: use a list")
    forms = [_common_form(entries, position) for position in range(arity + 1)]
    _refuse_slips(entries, forms)
    values = (value for entry in entries for value in entry.values)
    return ground(arrow(*types_of(forms, values, Unifier().fresh)))


def instantiate(declared: Type, entries: Sequence[Entry]) -> Type:
    """The declared type, with its variables standing for what the entries hold."""
    parameters, result = signature(declared)
    check_arity(entries, len(parameters), f"{declared} takes")
    bindings: dict[str, Type] = {}
    for position, pattern in enumerate([*parameters, result]):
        found = (
            bindings_for([pattern], [_column(entries, position)])[0] if variables(pattern) else {}
        )
        bindings = {name: type for name, type in found.items() if not variables(type)} | bindings
    return ground(substitute(declared, bindings))


def forms_of(entries: Sequence[Entry], type: Type) -> tuple[Form, ...]:
    """Of each argument and of the output. The entries conform to the type."""
    forms = []
    for position in range(len(signature(type)[0]) + 1):
        try:
            forms.append(form_of(_column(entries, position)))
        except InputError:  # functions, or the language's own values
            forms.append(OPEN)
    return tuple(forms)


def check_values(entries: Sequence[Entry]) -> None:
    for entry in entries:
        for position, value in enumerate(entry.values):
            try:
                check_finite(value)
            except InputError as error:
                raise entry.complaint(position, error.message) from None


def check_arity(entries: Sequence[Entry], arity: int, reason: str) -> None:
    for entry in entries:
        if entry.arity != arity:
            count = f"{entry.arity} argument{'s' * (entry.arity != 1)}"
            raise InputError(f"{entry.kind} {entry.number} has {count}, but {reason} {arity}")


def conformed(entry: Entry, type: Type) -> tuple[Any, ...]:
    """The entry's values in the one representation that programs use."""
    parameters, result = signature(type)
    values = []
    for position, (value, wanted) in enumerate(
        zip(entry.values, [*parameters, result], strict=False)
    ):
        try:
            values.append(conform(value, wanted))
        except InputError as error:
            raise entry.complaint(position, error.message) from None
    return tuple(values)


def _column(entries: Sequence[Entry], position: int) -> list[Any]:
    return [each.values[position] for each in entries if position < len(each.values)]


def _common_form(entries: Sequence[Entry], position: int) -> Form:
    try:
        return form_of(_column(entries, position))
    except InputError:
        for entry in entries:
            try:
                form_of(_column([entry], position))
            except InputError as error:
                raise entry.complaint(position, error.message) from None
        raise


def _refuse_slips(entries: Sequence[Entry], forms: Sequence[Form]) -> None:
    """One value alone that makes a column mixed is more likely a slip than JSON.

    An example that differs in several places is none: it shows that the function is polymorphic.
    """
    odd = {at: _odd_one(entries, at) for at, form in enumerate(forms) if JSON in form.walk()}
    for position, entry in odd.items():
        if entry is not None and sum(other is entry for other in odd.values()) == 1:
            value, rest = entry.values[position], [each for each in entries if each is not entry]
            others = "the others have" if len(entries) > 2 else "the other has"
            usual = _column(rest, position)
            difference = _odd_key(value, usual) or (
                f"has type {type_of(value)}, but {others} {type_of(*usual)}"
            )
            raise entry.complaint(
                position, f"{brief(value)} {difference}; if both are meant, give a type with Json"
            )


def _odd_key(value: Any, usual: Sequence[Any]) -> str | None:
    """How a dict differs from others that all have the same keys, if it does."""
    keys = {frozenset(each) if isinstance(each, dict) else None for each in usual}
    if isinstance(value, dict) and len(keys) == 1 and (common := keys.pop()):
        for key in sorted(common.symmetric_difference(value), key=repr):
            return f"{'lacks the' if key in common else 'has the extra'} key {brief(key)}"
    return None


def _odd_one(entries: Sequence[Entry], position: int) -> Entry | None:
    """The entry without which the column is not mixed, if it is not mixed in itself."""
    holders: dict[Form, list[Entry]] = {}
    for entry in entries:
        if column := _column([entry], position):
            holders.setdefault(form_of(column), []).append(entry)
    if any(JSON in form.walk() for form in holders):
        return None
    lone = [found[0] for found in reversed(holders.values()) if len(found) == 1]
    for entry in lone[:_SUSPECTS]:
        rest = [found[0] for found in holders.values() if found[0] is not entry]
        if JSON not in form_of(_column(rest, position)).walk():
            return entry
    return None
