"""The free variables of a term that stands under lambdas, as a count for each type.

Variables are numbered within their type, innermost first, and a term's count for a type is as many
as it takes to reach the outermost one that it mentions. It is then well typed under any lambdas
that bind at least those, in any order and among any others. So it is found once for all of them.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from itertools import product

from attrs import frozen

from synth.enumerator.native.sorts import sort_of
from synth.lang.types import Type, is_function


@frozen(eq=False)
class FreeVariables:
    """Made by `free_variables`, so that equal ones are the same object."""

    counts: tuple[tuple[Type, int], ...]
    least_cost: int
    """Of a term with just these variables."""
    every_type: int
    """A set of its types has a bit for each place in `counts`."""

    def allows(self, type: Type, cost: int) -> bool:
        """False if no term of this type and cost can have just these variables."""
        if cost == 1 and self.counts:
            return self.least_cost == 1 and self.counts[0][0] == type
        return cost >= self.least_cost


@lru_cache(maxsize=2**16)
def free_variables(counts: tuple[tuple[Type, int], ...]) -> FreeVariables:
    """`counts` are positive, and in the order of their sorts."""
    needs_a_head = len(counts) > 1 and not any(is_function(type) for type, _ in counts)
    return FreeVariables(counts, max(len(counts) + needs_a_head, 1), (1 << len(counts)) - 1)


@lru_cache(maxsize=2**14)
def within(whole: FreeVariables, binders: tuple[Type, ...]) -> list[tuple[FreeVariables, int]]:
    """The free variables that a subterm under `binders` may have, the most first.

    With each comes the set of `whole`'s types whose outermost variable the subterm then mentions.
    """
    available = Counter(dict(whole.counts)) + Counter(binders)
    types = sorted(available, key=sort_of)
    bits = {type: 1 << place for place, (type, _) in enumerate(whole.counts)}
    parts = []
    for counts in product(*(range(available[type], -1, -1) for type in types)):
        wanted = tuple((type, count) for type, count in zip(types, counts, strict=True) if count)
        used = sum(bits.get(type, 0) for type, count in wanted if count == available[type])
        parts.append((free_variables(wanted), used))
    return parts
