"""A key: a program of the history and the next action, by which a table is looked up."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import itemgetter

from attrs import field, frozen

from agent.ucai.memory import TYPES, VARIABLES, Arguments, Reach, as_input, reach_of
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


@frozen(slots=False, cache_hash=True)
class Key:
    """`term` is open: its free variables are VARIABLES."""

    term: Term
    type: Type
    cost: int = field(eq=False)
    weight: Fraction = field(eq=False)
    enumerated: bool = field(default=True, eq=False)
    """If not, its weight is a guess."""

    @cached_property
    def program(self) -> Program:
        return Program(abstract(self.term, len(TYPES)), arrow(*TYPES, self.type), self.cost)

    @cached_property
    def reach(self) -> Reach:
        return reach_of(expand(self.term))

    @cached_property
    def value(self) -> Callable[[Arguments], Hashable]:
        """Plans ask for the same few values many times over, so they are remembered."""
        places = [at for at in range(len(TYPES)) if mentions(self.term, len(TYPES) - 1 - at)]
        if isinstance(self.term, Var):
            return itemgetter(*places)
        # A function of only the variables that it uses is quicker to type and to call.
        term: Term = self.term
        for place in reversed(range(len(TYPES))):
            term = Lam(term) if place in places else substitute_variable(term, Lit(0, INT))
        function = evaluate(term, arrow(*(TYPES[place] for place in places), self.type))

        @lru_cache(maxsize=1024)
        def run(*used: Hashable) -> Hashable:
            return freeze(function(*as_input(used)) if used else function)

        return lambda arguments: run(*[arguments[place] for place in places])

    def __str__(self) -> str:
        # The printer knows only closed terms, so each variable stands in as a skill of its name.
        term = expand(self.term)
        for name, (type, _) in reversed(VARIABLES.items()):
            term = substitute_variable(term, Ref(Skill(name, Lit(0, INT), Scheme(type))))
        return show_term(term)
