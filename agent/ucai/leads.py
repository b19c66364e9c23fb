"""Models that enumeration would reach too late, found by following what the history suggests.

They lie within the unenumerated weight: they guide the best estimate and leave the bounds alone.
"""

from collections import deque
from fractions import Fraction

from agent.ucai.evidence import Evidence
from agent.ucai.key import Key
from agent.ucai.memory import VARIABLES, variable
from agent.ucai.mixture import Mixture
from agent.ucai.table import Table
from synth.lang.terms import Lit, Term, Var, apply, expand
from synth.lang.types import BOOL, INT, Type, arrow
from synth.library import Library, parse
from synth.solver.api import solve
from synth.solver.outcome import NotFound

STANDING = 8
"""A table that leads for so many cycles is taken seriously."""

SOLVER_AGES = frozenset(age << doubling for age in (40, 60) for doubling in range(4))
SOLVER_EFFORT = 120_000
SOLVER_CYCLES = 120
_BACKSTOP = 60  # seconds; effort ends a search long before
_CHANGE_COST, _GUESS_COST = 4, 2  # of `step < n`, and of `action ==`
_NUMBERS = [name for name, (type, _) in VARIABLES.items() if type == INT]


class Leads:
    """Follows one mixture. `skills` are the keys of the tables that have stood."""

    def __init__(self, library: Library, evidence: Evidence, mixture: Mixture) -> None:
        self.skills: dict[Key, None] = {}
        self._library = library
        self._evidence = evidence
        self._mixture = mixture
        self._leaders: deque[tuple[Table, float]] = deque(maxlen=STANDING)

    def follow(self, wanted: int | None = None) -> None:
        """Call after each observation, with the symbol that is best to get, if one is."""
        leader = self._mixture.leader
        if len(self._leaders) == STANDING:
            former, bits = self._leaders[0]
            if all(table is former for table, _ in self._leaders):
                self._build_on(former)
                if former.refuted:
                    self._suspect_a_change(former)
            age = len(self._evidence) - (wanted is None)  # the two mixtures take turns
            # A true model stops losing weight. One that loses a bit every other cycle is not it.
            if age in SOLVER_AGES and leader.bits - bits > STANDING / 2:
                self._solve(wanted)
        self._leaders.append((leader, leader.bits))

    def _build_on(self, table: Table) -> None:
        """Its keys become as cheap to search with as the variables are."""
        for key in table.keys:
            if not isinstance(key.term, Var) and key not in self.skills:
                self.skills[key] = None
                self._mixture.build_on([(key,), table.keys])

    def _suspect_a_change(self, table: Table) -> None:
        """The world may have followed this table until the present step, and another after it."""
        step = self._evidence.situation(-1)[_NUMBERS.index("step")]
        before = _compare(variable("step"), "<", Lit(step, INT))
        self._mixture.adopt((*table.keys, _lead(before, BOOL, _CHANGE_COST)))

    def _solve(self, wanted: int | None) -> None:
        """For the symbol itself or, given a `wanted` symbol, for the action that brings it."""
        names = _NUMBERS if wanted is None else _NUMBERS[1:]
        examples = []
        for cycle in range(len(self._evidence))[-SOLVER_CYCLES:]:
            action, *rest = self._evidence.situation(cycle)[: len(_NUMBERS)]
            if wanted is None:
                examples.append((action, *rest, self._mixture.symbols[cycle]))
            elif self._mixture.symbols[cycle] == wanted:
                examples.append((*rest, action))
        if len(examples) < STANDING:
            return
        type = arrow(*[INT] * len(names), INT)
        try:
            program = solve(examples, type, self._library, timeout=_BACKSTOP, effort=SOLVER_EFFORT)
        except NotFound:
            return
        term = apply(program.term, *map(variable, names))
        if wanted is None:
            key = _lead(term, INT, program.cost)
        else:
            key = _lead(_compare(variable("action"), "==", term), BOOL, program.cost + _GUESS_COST)
        self._mixture.adopt((key,))


def _compare(left: Term, operator: str, right: Term) -> Term:
    return apply(parse(f"({operator}) :: Int -> Int -> Bool").term, left, right)


def _lead(term: Term, type: Type, cost: int) -> Key:
    """Each unit of cost makes an enumerated key about eight times lighter."""
    return Key(expand(term), type, cost, Fraction(1, 8**cost), enumerated=False)
