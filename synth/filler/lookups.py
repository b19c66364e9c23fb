"""Learning a column with the help of a user's second table."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, permutations, product

from attrs import evolve, frozen

from synth.filler.column import Cells, Column, NotFilled, Typed
from synth.filler.compose import composed, type_of_rule
from synth.filler.mappings import mapping
from synth.filler.source import Source
from synth.lang.terms import Ref
from synth.program import Program
from synth.solver.outcome import NotFound

_MOST_KEYS = 3
"""Columns of the second table that are tried as a key that the row must first be turned into."""

Examples = Mapping[Cells, Typed]
Learn = Callable[[Examples, Sequence[Cells]], Column]


@frozen
class _Join:
    """From a cell of a row to a cell of the second table."""

    column: int
    step: Program

    def __call__(self, row: Cells) -> str | None:
        found = self.step.attempt(row[self.column])
        return found if isinstance(found, str) else None


def fill_by_lookup(
    table: Source, learn: Learn, typed: Examples, unfilled: Sequence[Cells]
) -> Column:
    """Tries three forms: a cell is a key, the rule gives a key, or a key is cut out of a cell."""
    search = _Search(table, learn, typed, unfilled)
    attempts: list[Callable[[], Column]] = [
        lambda: search.joined(search.whole_keys()),
        *(partial(search.keyed, *pair) for pair in islice(search.leading_to_typed(), _MOST_KEYS)),
        lambda: search.joined(search.cut_keys()),
    ]
    for attempt in attempts:
        with suppress(NotFound):
            return attempt()
    raise NotFilled(
        "contradiction",
        "no rule was found that gives the typed cells from the lookup table:"
        " check that it has a row for each of them",
    )


class _Search:
    def __init__(
        self, table: Source, learn: Learn, typed: Examples, unfilled: Sequence[Cells]
    ) -> None:
        self._table, self._learn, self._typed, self._unfilled = table, learn, typed, unfilled
        self._columns = [[t.strip() for t in table.texts(at)] for at in range(len(table.names))]
        self._shown = [row for row, each in typed.items() if each.output] or list(typed)

    def whole_keys(self) -> Iterator[_Join]:
        for key, keys in enumerate(map(set, self._columns)):
            for at, cells in enumerate(zip(*self._shown, strict=True)):
                if all(cell.strip() and cell.strip() in keys for cell in cells):
                    yield from (_Join(at, each) for each in self._lookups(key))

    def cut_keys(self) -> Iterator[_Join]:
        """Where each typed row spells a key, a rule is learned that gives it."""
        pairs = product(range(len(self._columns)), range(len(self._shown[0])))
        for key, at in pairs:
            spelled = {row[at]: _spelled(self._columns[key], row[at]) for row in self._shown}
            if all(spelled.values()):
                typed: Examples = {(c,): Typed((c,), text, 0) for c, text in spelled.items()}
                with suppress(NotFound):
                    others = dict.fromkeys((row[at],) for row in self._unfilled)
                    cut = self._learn(typed, list(others)).program
                    for each in self._lookups(key):
                        yield _Join(at, composed(cut, [(0, None)], each.term)[0])

    def joined(self, offered: Iterable[_Join]) -> Column:
        """Learns with what the joins lead to as further cells. The rule must read one of those."""
        if not (count := len(joins := list(offered))):
            raise NotFound("exhausted")

        def widened(row: Cells) -> Cells:
            return (*(join(row) or "" for join in joins), *row)

        wide = {widened(row): evolve(t, inputs=widened(row)) for row, t in self._typed.items()}
        column = self._learn(wide, list(map(widened, self._unfilled)))
        if not (read := [at for at in column.columns if at < count]):
            raise NotFound("exhausted")
        arguments = [
            (joins[at].column, joins[at].step.term) if at < count else (at - count, None)
            for at in column.columns
        ]
        program, columns = composed(column.program, arguments)
        values = {
            row[count:]: value
            for row, value in column.values.items()
            if all(row[at] or joins[at](row[count:]) is not None for at in read)
        }
        doubts = {row[count:]: other for row, other in column.doubts.items()}
        confidences = {row[count:]: chance for row, chance in column.confidences.items()}
        return Column(program, columns, values, confidences, doubts, column.odd)

    def leading_to_typed(self) -> Iterator[tuple[int, int]]:
        """Pairs of a key column, and a column that holds every typed cell."""
        outputs = {each.output for each in self._typed.values()}
        holding = {at for at, cells in enumerate(self._columns) if outputs.issubset(cells)}
        return (pair for pair in permutations(range(len(self._columns)), 2) if pair[1] in holding)

    def keyed(self, key: int, value: int) -> Column:
        """Learns to give the key of each typed cell: of several, the one that its row spells."""
        entries = _entries(self._columns[key], self._columns[value])

        def key_of(each: Typed) -> str:
            if not (keys := [key for key, value in entries.items() if value == each.output]):
                raise NotFound("contradiction")
            return _spelled(keys, " ".join(each.inputs)) or keys[0]

        typed = {row: evolve(each, output=key_of(each)) for row, each in self._typed.items()}
        column = self._learn(typed, self._unfilled)
        arguments = [(at, None) for at in column.columns]
        program, columns = composed(column.program, arguments, self._lookup(key, value).term)
        found = {row: entries.get(key.strip()) for row, key in column.values.items()}
        doubts: dict[Cells, str | None] = {  # a rival that gives no key is refuted
            row: entries[other]
            for row, other in column.doubts.items()
            if other is not None and other in entries and entries[other] != found.get(row)
        }
        values = {row: value for row, value in found.items() if value}
        return evolve(
            column, program=program, columns=columns, values=values, doubts=doubts, readings={}
        )

    def _lookups(self, key: int) -> Iterator[Program]:
        return (self._lookup(key, value) for value in range(len(self._columns)) if value != key)

    def _lookup(self, key: int, value: int) -> Program:
        entries = _entries(self._columns[key], self._columns[value])
        return Program(Ref(mapping(_name(self._table, key, value), entries)), type_of_rule(1), 1)


def _spelled(keys: Iterable[str], text: str) -> str:
    """The longest key that stands in the text, in any case, or blank if there is none."""
    text = text.casefold()
    return max((key for key in keys if key.casefold() in text), key=len, default="")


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
