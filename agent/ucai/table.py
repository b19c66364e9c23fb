"""A model: a table looked up by some keys. It stands for every way of filling its blank rows."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import inf, log2, prod
from operator import or_

from agent.ucai.evidence import Evidence
from agent.ucai.key import Key
from agent.ucai.memory import Arguments, Reach
from agent.ucai.sift import FAILING, chance
from primitives.values import FAIL
from synth.lang.show import show_value

Row = tuple[Hashable, ...]

# The sets of keys weigh at most the product of (1 + weight) over all keys, which is below e.
SETS = Fraction(1, 3)
NOISY = Fraction(1, 4096)


def prior(keys: Iterable[Key], noisy: bool) -> Fraction:
    return prod((key.weight for key in keys), start=SETS * (NOISY if noisy else 1 - NOISY))


def bits_of(weight: Fraction) -> float:
    return log2(weight.denominator) - log2(weight.numerator)


class Table:
    """A `noisy` table has a sequence in each row, with an item for each visit, and so is never
    refuted. It stands in for a rule that the search has not reached.

    `bits` is the negative logarithm of the weight that is consistent with the history.
    """

    def __init__(self, keys: tuple[Key, ...], noisy: bool, alphabet: int) -> None:
        self.keys = keys
        self.noisy = noisy
        self.reach = reduce(or_, (key.reach for key in keys), Reach())
        self.rows: dict[Row, Counter[int]] = {}
        self.bits = bits_of(prior(keys, noisy))
        self._alphabet = alphabet
        self._urn: Counter[int] = Counter()
        self._cycles = self._failures = 0
        self._lookups = [key.value for key in keys]

    @property
    def refuted(self) -> bool:
        return self.bits == inf

    def is_blank(self, row: Row) -> bool:
        """Whether a visit would fill the row. A key that fails finds no row to fill."""
        return row not in self.rows and FAIL not in row

    def row(self, arguments: Arguments) -> Row:
        return tuple([lookup(arguments) for lookup in self._lookups])

    def catch_up(self, evidence: Evidence, symbols: Sequence[int]) -> None:
        while self._cycles < len(symbols) and not self.refuted:
            row = self.row(evidence.situation(self._cycles, self.reach))
            symbol, failed = symbols[self._cycles], FAIL in row
            share = self.share(row, symbol) * FAILING**failed
            self.bits -= log2(share) if share else -inf
            seen = Counter[int]() if failed else self.rows.setdefault(row, Counter())
            self._urn[symbol] += not seen[symbol]
            seen[symbol] += 1
            self._failures += failed
            self._cycles += 1

    def share(self, row: Row, symbol: int) -> float:
        """Of this table's weight, the part that has this symbol next in this row."""
        seen = self.rows.get(row)
        hits, visits = (seen[symbol], seen.total()) if seen else (0, 0)
        stock, stocked = self._urn[symbol], self._urn.total()
        part, whole = chance(hits, visits, stock, stocked, self._alphabet, self.noisy)
        return float(part / whole)

    def likely(self, row: Row, count: int) -> list[int]:
        """At most `count` symbols that could come next in this row, the likeliest first."""
        return [symbol for symbol, _ in self.rows.get(row, self._urn).most_common(count)]

    @property
    def weight(self) -> Fraction:
        """Exactly, for a table that is neither noisy nor refuted. The urn ignores order."""
        weight = prior(self.keys, self.noisy) * Fraction(FAILING) ** self._failures
        stocks = [stock for count in self._urn.values() for stock in range(count)]
        for stocked, stock in enumerate(stocks):
            weight *= Fraction(*chance(0, 0, stock, stocked, self._alphabet, False))
        return weight

    def describe(self, show: Callable[[int], str], most_rows: int = 6) -> str:
        def entry(row: Row) -> str:
            symbols = " or ".join(map(show, self.likely(row, 3)))
            values = [show_value(list(each) if type(each) is tuple else each) for each in row]
            return f"{_together(values)}: {symbols}" if row else symbols

        entries = [entry(row) for row in sorted(self.rows)[:most_rows]]
        entries += [f"{len(self.rows) - most_rows} more"] * (len(self.rows) > most_rows)
        text = "".join(entries) or "unknown"
        if self.keys:
            text = f"{_together([str(key) for key in self.keys])} -> {{{', '.join(entries)}}}"
        return f"mostly {text}" if self.noisy else text


def _together(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
