"""Learning a column with the help of a user's second table."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations

from attrs import evolve

from primitives.primitive import Primitive
from synth.filler.column import Cells, Column, NotFilled, Typed
from synth.filler.compose import composed
from synth.filler.mappings import mapping
from synth.filler.source import Source
from synth.solver.outcome import NotFound

_MOST_KEYS = 3
"""Columns of the second table that are tried as a key that the row must first be turned into."""

Learn = Callable[[Mapping[Cells, Typed], Sequence[Cells]], Column]


def fill_by_lookup(
    table: Source, learn: Learn, typed: Mapping[Cells, Typed], unfilled: Sequence[Cells]
) -> Column:
    """Either a cell is a key and the rule reads what it leads to, or the rule gives the key."""
    columns = [[text.strip() for text in table.texts(at)] for at in range(len(table.names))]

    def function(key: int, value: int) -> tuple[Primitive, dict[str, str]]:
        entries = _entries(columns[key], columns[value])
        return mapping(_name(table, key, value), entries), entries

    shown = [row for row, each in typed.items() if each.output] or list(typed)
    joins = [
        (at, *function(key, value))
        for key, keys in enumerate(map(set, columns))
        for at in range(len(shown[0]))
        if all(row[at].strip() and row[at].strip() in keys for row in shown)
        for value in range(len(columns))
        if value != key
    ]
    with suppress(NotFound):
        if joins and (column := _joined(joins, learn, typed, unfilled)):
            return column
    for _, (key, value) in zip(range(_MOST_KEYS), _leading_to(typed, columns), strict=False):
        with suppress(NotFound):
            return _keyed(*function(key, value), learn, typed, unfilled)
    raise NotFilled(
        "contradiction",
        "no rule gives the typed cells from the lookup table: it must have a row for each of them",
    )


def _joined(
    joins: Sequence[tuple[int, Primitive, dict[str, str]]],
    learn: Learn,
    typed: Mapping[Cells, Typed],
    unfilled: Sequence[Cells],
) -> Column | None:
    """Learns with what each key leads to as further cells. None if the rule reads none of them."""

    def widened(row: Cells) -> Cells:
        return (*(entries.get(row[at].strip(), "") for at, _, entries in joins), *row)

    wide = {widened(row): evolve(each, inputs=widened(row)) for row, each in typed.items()}
    column, count = learn(wide, [widened(row) for row in unfilled]), len(joins)
    if not (read := [joins[at] for at in column.columns if at < count]):
        return None
    program, columns = composed(
        column.program,
        [joins[at][:2] if at < count else (at - count, None) for at in column.columns],
    )
    values = {
        row[count:]: value
        for row, value in column.values.items()
        if all(row[count + at].strip() in entries for at, _, entries in read)
    }
    doubts = {row[count:]: other for row, other in column.doubts.items()}
    return evolve(column, program=program, columns=columns, values=values, doubts=doubts)


def _keyed(
    function: Primitive,
    entries: Mapping[str, str],
    learn: Learn,
    typed: Mapping[Cells, Typed],
    unfilled: Sequence[Cells],
) -> Column:
    """Learns to give the key of each typed cell: of several, the one that its row spells."""

    def key(each: Typed) -> str:
        keys = [key for key, value in entries.items() if value == each.output]
        if not keys:
            raise NotFound("contradiction")
        text = " ".join(each.inputs).lower()
        return max(keys, key=lambda key: len(key) * (key.lower() in text))

    column = learn({row: evolve(each, output=key(each)) for row, each in typed.items()}, unfilled)
    program, columns = composed(column.program, [(at, None) for at in column.columns], function)
    found = {row: entries.get(key.strip()) for row, key in column.values.items()}
    return evolve(
        column,
        program=program,
        columns=columns,
        values={row: value for row, value in found.items() if value},
        doubts={  # a rival that gives no key is refuted
            row: entries[other]
            for row, other in column.doubts.items()
            if other is not None and other in entries and entries[other] != found.get(row)
        },
    )


def _leading_to(
    typed: Mapping[Cells, Typed], columns: Sequence[Sequence[str]]
) -> Iterator[tuple[int, int]]:
    """Pairs of a key column, and a column that holds every typed cell."""
    outputs = {each.output for each in typed.values()}
    holding = {at for at, cells in enumerate(columns) if outputs.issubset(cells)}
    return (pair for pair in permutations(range(len(columns)), 2) if pair[1] in holding)


def _entries(keys: Sequence[str], values: Sequence[str]) -> dict[str, str]:
    """A key that leads to two values leads nowhere."""
    entries = dict(zip(keys, values, strict=True))
    unclear = {key for key, value in zip(keys, values, strict=True) if entries[key] != value}
    return {key: value for key, value in entries.items() if key and key not in unclear}


def _name(table: Source, key: int, value: int) -> str:
    """Such as lookupCountryByCode."""
    words = ["".join(re.findall("[A-Za-z0-9]+", str(name).title())) for name in table.names]
    value_word, key_word = (
        words[at] if words[at] and words.count(words[at]) == 1 else f"Column{at + 1}"
        for at in (value, key)
    )
    return f"lookup{value_word}By{key_word}"
