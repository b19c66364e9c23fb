"""Finding the examples inside a Python predicate, so that deduction can work back from them.

The predicate is run on a stand-in for `f`. Each time it tests a result, one answer may make it
return False at once. The other answer is then forced: every solution must give it.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from attrs import define, field

from synth.deadlines import interruptible

MAX_QUESTIONS = 300
"""Each question costs a run of the predicate. Later ones are left to the predicate itself."""

Claim = tuple[Any, ...]
"""The arguments, then an output."""


@define
class Findings:
    required: list[Claim] = field(factory=list)
    forbidden: list[Claim] = field(factory=list)
    complete: bool = False
    """Whether the required claims say all that the predicate does."""


def interrogate(predicate: Callable[[Any], Any]) -> Findings:
    findings, answers = Findings(), list[bool]()
    outcome = _Run(answers).outcome(predicate)
    while isinstance(outcome, _Asked) and len(answers) < MAX_QUESTIONS:
        claim = outcome.claim
        yes, no = (_Run([*answers, answer]).outcome(predicate) for answer in (True, False))
        if (yes is False) == (no is False):
            return findings
        answers.append(no is False)
        (findings.required if no is False else findings.forbidden).append(claim)
        outcome = yes if no is False else no
    findings.complete = outcome is True and bool(answers) and not findings.forbidden
    return findings


def calls(predicate: Callable[[Any], Any], results: list[Any]) -> list[tuple[Any, ...]]:
    """The arguments with which the predicate calls `f`, whether its tests pass or fail."""
    seen: list[tuple[Any, ...]] = []
    for result in [_Yielding(True), _Yielding(False), *results]:

        def constant(*arguments: Any, result: Any = result) -> Any:
            if not any(isinstance(argument, _Yielding) for argument in arguments):
                seen.append(arguments)
            return result

        with suppress(Exception):  # a made-up result may not suit it
            interruptible("the predicate", predicate, constant)
    return seen


class _Asked(BaseException):
    """Is `claim` true of f? Not an Exception, so that the predicate cannot swallow it."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim


class _Opaque(BaseException):
    """The predicate does something with a result other than compare it with a value."""


@define
class _Run:
    answers: list[bool]
    asked: dict[tuple[int, int], tuple[bool, Any]] = field(factory=dict)
    """The answers given. The values are held so that their ids stay theirs."""
    untested: set[int] = field(factory=set)
    called: int = 0

    def outcome(self, predicate: Callable[[Any], Any]) -> bool | _Asked | None:
        try:
            verdict = bool(interruptible("the predicate", predicate, self._call))
        except _Asked as question:
            return question
        except (_Opaque, Exception):
            return None
        # An untested result may have been looked at in a way that leaves no trace, as by `is`.
        return None if verdict and self.untested else verdict

    def _call(self, *arguments: Any) -> _Result:
        if any(isinstance(argument, _Result) for argument in arguments):
            raise _Opaque
        self.called += 1
        self.untested.add(self.called)
        return _Result(self, self.called, arguments)

    def ask(self, result: _Result, value: Any) -> bool:
        if isinstance(value, _Result | _Comparison):
            raise _Opaque
        question = result.serial, id(value)  # `a and b` tests a False `a` twice
        if question not in self.asked:
            if len(self.asked) == len(self.answers):
                raise _Asked((*result.arguments, value))
            self.asked[question] = self.answers[len(self.asked)], value
        self.untested.discard(result.serial)
        return self.asked[question][0]


@define(eq=False, repr=False)
class _Result:
    run: _Run
    serial: int
    arguments: tuple[Any, ...]

    def __bool__(self) -> bool:
        return self.run.ask(self, True)

    def __eq__(self, value: object) -> Any:
        return _Comparison(self, value, equal=True)

    def __ne__(self, value: object) -> Any:
        return _Comparison(self, value, equal=False)

    def __repr__(self) -> NoReturn:
        raise _Opaque


@define(eq=False)
class _Comparison:
    """Asks only when its truth is needed, so that `all([...])` stops at the first False."""

    result: _Result
    value: Any
    equal: bool

    def __bool__(self) -> bool:
        return self.result.run.ask(self.result, self.value) == self.equal

    def __eq__(self, other: object) -> NoReturn:
        raise _Opaque


@define(eq=False)
class _Yielding:
    """Gives one answer to every comparison, to lead the predicate past it."""

    answer: bool

    def __bool__(self) -> bool:
        return self.answer

    def __eq__(self, other: object) -> bool:
        return self.answer

    __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = __eq__
