"""Choosing among the types of overloaded names and of numbers, without search.

An option is dropped once it stops fitting, and the last one left is taken. When nothing more
follows, the leftmost open choice takes its first option that leads to no immediate conflict.
That is never taken back, so the work is polynomial.
"""

from collections import defaultdict
from collections.abc import Sequence

from attrs import define

from synth.lang.types import DOUBLE, INT, RATIO, TCon, Type, variables
from synth.lang.unify import Unifier

WHOLE = (INT, DOUBLE, RATIO)
FRACTIONAL = (DOUBLE, RATIO)
"""The options of a number that is written without, and with, a fraction."""


@define(eq=False)
class Choice:
    options: Sequence[Type]
    type: Type


class Overloads:
    def __init__(self, unifier: Unifier) -> None:
        self._unifier = unifier
        self._choices: list[Choice] = []
        self._watchers: defaultdict[str, dict[Choice, None]] = defaultdict(dict)
        """The choices to look at again when an unknown is bound."""

    def add(self, options: Sequence[Type]) -> Choice:
        if len(options) == 1:
            return Choice(options, options[0])
        self._choices.append(Choice(options, self._generalise(options, {})))
        return self._choices[-1]

    def settle(self) -> Choice | None:
        """Make every choice, or return one that has no option left."""
        mark = len(self._unifier.trail)
        for choice in self._choices:
            if not self._narrow(choice):
                return choice
        if conflict := self._propagate(mark):
            return conflict
        for choice in self._choices:
            if self._taken(choice) is None and (conflict := self._default(choice)):
                return conflict
        return None

    def chosen(self, choice: Choice) -> int:
        """The index of the option that `settle` took."""
        if len(choice.options) == 1:
            return 0
        if (index := self._taken(choice)) is not None:
            return index
        fits = (self._unifier.fits(choice.type, option) for option in choice.options)
        return next(index for index, fit in enumerate(fits) if fit)

    def _taken(self, choice: Choice) -> int | None:
        """A short cut for numbers, which can be many: the option that the type already is."""
        known = self._unifier.head(choice.type)
        return choice.options.index(known) if known in choice.options else None

    def _generalise(self, types: Sequence[Type], seen: dict[tuple[Type, ...], Type]) -> Type:
        """What all the types have in common: `a -> a -> a` for the overloads of `+`."""
        shapes = {(t.name, len(t.arguments)) if isinstance(t, TCon) else None for t in types}
        if len(shapes) > 1 or None in shapes:
            return seen.setdefault(tuple(types), self._unifier.fresh())
        columns = zip(*(type.arguments for type in types if isinstance(type, TCon)), strict=True)
        return TCon(types[0].name, tuple([self._generalise(column, seen) for column in columns]))

    def _narrow(self, choice: Choice) -> bool:
        if self._taken(choice) is not None:
            return True
        left = [option for option in choice.options if self._unifier.fits(choice.type, option)]
        if len(left) == 1:
            return self._unifier.unify(choice.type, left[0])
        for name in variables(self._unifier.resolve(choice.type)):
            self._watchers[name][choice] = None
        return bool(left)

    def _propagate(self, mark: int) -> Choice | None:
        """Follow up every binding made since `mark`, and return any choice that they rule out."""
        trail = self._unifier.trail
        while mark < len(trail):
            for choice in tuple(self._watchers.get(trail[mark], ())):
                if not self._narrow(choice):
                    return choice
            mark += 1
        return None

    def _default(self, choice: Choice) -> Choice | None:
        mark = len(self._unifier.trail)
        for option in choice.options:
            if self._unifier.unify(choice.type, option) and not self._propagate(mark):
                return None
            self._unifier.undo(mark)
        return choice
