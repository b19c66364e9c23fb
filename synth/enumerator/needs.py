"""Needs: which of the variables bound by the lambdas around it a term cannot do without.

Variables are numbered within their type, innermost first, and a term needs as many of a type as
it takes to reach the outermost one that it mentions. It is then at home under any lambdas that
bind at least those, in any order and among any others. So it is found once for all of them.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from itertools import product

from attrs import frozen

from synth.enumerator.native.sorts import sort_of
from synth.lang.types import Type, is_function


@frozen(eq=False)
class Needs:
    """Made by `needs_of`, so that equal ones are the same object."""

    counts: tuple[tuple[Type, int], ...]
    least_cost: int
    """Of a term with just these needs."""

    @property
    def every_type(self) -> int:
        """A set of its types has a bit for each place in `counts`."""
        return (1 << len(self.counts)) - 1


@lru_cache(maxsize=2**16)
def needs_of(counts: tuple[tuple[Type, int], ...]) -> Needs:
    """`counts` are positive, and in the order of their sorts."""
    needs_a_head = len(counts) > 1 and not any(is_function(type) for type, _ in counts)
    return Needs(counts, max(len(counts) + needs_a_head, 1))


@lru_cache(maxsize=2**14)
def parts_of(whole: Needs, binders: tuple[Type, ...]) -> list[tuple[Needs, int]]:
    """What a subterm under `binders` may need, and the types of which it then needs all."""
    available = Counter(dict(whole.counts)) + Counter(binders)
    types = sorted(available, key=sort_of)
    bits = {type: 1 << place for place, (type, _) in enumerate(whole.counts)}
    parts = []
    for counts in product(*(range(available[type], -1, -1) for type in types)):
        wanted = tuple((type, count) for type, count in zip(types, counts, strict=True) if count)
        met = sum(bits.get(type, 0) for type, count in wanted if count == available[type])
        parts.append((needs_of(wanted), met))
    return parts
