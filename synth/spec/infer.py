"""The type that examples have in common, or a message that points at the odd one."""

from collections import Counter
from collections.abc import Sequence
from reprlib import repr as brief
from typing import Any

from attrs import frozen

from synth.errors import InputError
from synth.lang.types import Type, arrow, signature, variables
from synth.lang.unify import ground, match, substitute
from synth.lang.values import conform, type_of

MAX_ARGUMENTS = 40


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
    type = arrow(*(_common_type(entries, position) for position in range(arity + 1)))
    return ground(type)


def instantiate(declared: Type, entries: Sequence[Entry]) -> Type:
    """The declared type, with its variables standing for what the entries hold."""
    parameters, result = signature(declared)
    check_arity(entries, len(parameters), f"{declared} takes")
    bindings: dict[str, Type] = {}
    for position, pattern in enumerate([*parameters, result]):
        if variables(pattern) and not signature(pattern)[0]:
            found = match(pattern, _common_type(entries, position)) or {}
            bindings = {
                name: type for name, type in found.items() if not variables(type)
            } | bindings
    return ground(substitute(declared, bindings))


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


def _common_type(entries: Sequence[Entry], position: int) -> Type:
    try:
        return type_of(*(each.values[position] for each in entries if position < len(each.values)))
    except InputError as error:
        raise _blame(entries, position) or error from None


def _blame(entries: Sequence[Entry], position: int) -> InputError | None:
    """Types are joined from the most frequent on, so that the blame falls on a rare one."""
    holders: dict[Type, list[Entry]] = {}
    for entry in entries:
        if position < len(entry.values):
            try:
                holders.setdefault(type_of(entry.values[position]), []).append(entry)
            except InputError as error:
                return entry.complaint(position, error.message)
    agreed: list[Any] = []
    ranked = sorted(holders.items(), key=lambda entry: -len(entry[1]))
    for type, (entry, *_) in ranked:
        value = entry.values[position]
        try:
            type_of(*agreed, value)
        except InputError:
            others = "the others have" if len(entries) > 2 else "the other has"
            message = f"{brief(value)} has type {type}, but {others} {type_of(*agreed)}"
            return entry.complaint(position, message)
        agreed.append(value)
    return None
