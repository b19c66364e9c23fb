"""Features, and the lists of them that are searched together."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Protocol

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from agent.ucai.history import TYPES, VARIABLES, Situation, Window, as_input, window_of
from agent.ucai.likelihood import FAILURE, Codes
from primitives.values import FAIL
from synth.lang.evaluate import evaluate
from synth.lang.show import show_term
from synth.lang.terms import (
    Lam,
    Lit,
    Ref,
    Skill,
    Term,
    Var,
    abstract,
    expand,
    mentions,
    substitute_variable,
)
from synth.lang.types import INT, Scheme, Type, arrow
from synth.lang.values import freeze
from synth.program import Program

Places = NDArray[np.intp]
"""Indices into a list of features, in rising order."""


@frozen(slots=False, cache_hash=True)
class Feature:
    """A term whose free variables are VARIABLES. `bits` is -log2 of its prior weight."""

    term: Term
    type: Type
    bits: float = field(eq=False)
    enumerated: bool = field(default=True, eq=False)
    """False if its constants came from the history, and so lie outside the certified prior."""

    @cached_property
    def program(self) -> Program:
        """The feature as a function of all the variables."""
        return Program(abstract(self.term, len(TYPES)), arrow(*TYPES, self.type), round(self.bits))

    @cached_property
    def window(self) -> Window:
        return window_of(expand(self.term))

    @cached_property
    def value(self) -> Callable[[Situation], Hashable]:
        """The function from a situation to the feature's value, or to FAIL."""
        places = [at for at in range(len(TYPES)) if mentions(self.term, len(TYPES) - 1 - at)]
        if isinstance(self.term, Var):
            return itemgetter(*places)
        # A function of only the variables that it reads is called less often, given the cache.
        term: Term = self.term
        for place in reversed(range(len(TYPES))):
            term = Lam(term) if place in places else substitute_variable(term, Lit(0, INT))
        function = evaluate(term, arrow(*(TYPES[place] for place in places), self.type))

        @lru_cache(maxsize=1024)
        def run(*used: Hashable) -> Hashable:
            return freeze(function(*as_input(used)) if used else function)

        return lambda situation: run(*[situation[place] for place in places])

    @cached_property
    def text(self) -> str:
        # The printer knows only closed terms, so each variable stands in as a skill of its name.
        term = expand(self.term)
        for name, (type, _) in reversed(VARIABLES.items()):
            term = substitute_variable(term, Ref(Skill(name, Lit(0, INT), Scheme(type))))
        return show_term(term)


class Features(Protocol):
    """Features that are evaluated all at once. A `Feature` is built only when one is asked for."""

    @property
    def bits(self) -> NDArray[np.float64]:
        """The prior bits of each."""

    def __getitem__(self, index: int) -> Feature: ...

    def codes(self, places: Places, situations: Sequence[Situation]) -> Codes:
        """A row for each of these features, with the code of its value in each situation."""


class FeatureList:
    """A few `Features`, evaluated in Python."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.features = features
        self.bits = np.array([feature.bits for feature in features])
        self._codes: dict[Hashable, int] = {FAIL: FAILURE}

    def __getitem__(self, index: int) -> Feature:
        return self.features[index]

    def codes(self, places: Places, situations: Sequence[Situation]) -> Codes:
        known = self._codes
        values = (map(self.features[place].value, situations) for place in places)
        return np.array([[known.setdefault(v, len(known)) for v in row] for row in values], "u4")
