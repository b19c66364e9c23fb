"""Finding an interpreter that fits some examples.

Hill climbing tries meanings that are known or very simple. The solver's recursion finds the others.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, product

from attrs import evolve

import synth
from agent.policy.episode import Episode, keywords, tokens
from agent.policy.fields import NUMERAL
from agent.policy.folding import Solve, on_text, parses
from agent.policy.interpreter import NOTATIONS, Grammar, Interpreter, arity, evaluate
from agent.policy.skills import instincts
from synth.lang.terms import Var, apply, expand, mentions
from synth.lang.types import INT, STRING, Type, arrow
from synth.program import Program

_MOST_EXAMPLES = 24
_MOST_KEYWORDS = 16
_LEAST_SHARE = 0.75  # of the examples; the others may hold a command that is still unknown
_SIMPLE_COST, _SIMPLE_COUNT = 5, 120  # the programs of each type that any word is tried with
_PAIRED = 40  # of those, where two words are guessed at once
_MOST_RECALLED = 200  # combinations of the meanings that the words of a question have had
_PROBES = 2  # examples on which a new meaning must be right before it is scored on all
_MOST_PARSES = 3


@cache
def _simple_meanings(type: Type, count: int) -> list[Program]:
    """The cheapest functions of `count` arguments of a type, as functions on text."""
    arguments, found = [Var(index) for index in range(count)], []
    for each in synth.enumerate(arrow(*[type] * count, type), instincts(), _SIMPLE_COST):
        body = expand(apply(each.term, *arguments))
        if all(mentions(body, index) for index in range(count)) and each.cost > 1:
            found.append(on_text(each.term, count, type, each.cost))
    return found[:_SIMPLE_COUNT]


class Composition:
    """One search. `lexicon` has the meanings that each word has had, the latest first."""

    def __init__(self, episodes: Sequence[Episode], lexicon: Mapping[str, list[Program]]) -> None:
        known = {each.question: each for each in episodes if each.answer is not None}
        latest = list(known.values())[-_MOST_EXAMPLES:]
        self._examples = sorted(latest, key=lambda each: len(tokens(each.question)))
        self._lexicon = lexicon
        questions = [each.question for each in latest]
        spread = Counter(token for each in questions for token in dict.fromkeys(tokens(each)))
        recurring = keywords(questions)
        words = [
            token
            for token, count in spread.items()
            if token in recurring
            or token in lexicon
            or not token.isalnum()
            or (count == len(latest) > 2)
        ]
        # Commands are rarer than fillers, and more often words than marks.
        self._words = sorted(words, key=lambda word: (spread[word], not word.isalnum()))
        self._fixed = {word for word in words if spread[word] == len(latest)}
        operands = [token for token in spread if token not in words]
        type = INT if all(map(NUMERAL.fullmatch, operands)) else STRING
        self._type, self._has_operands = type, bool(operands)

    def best(self, solve: Solve | None) -> Interpreter | None:
        """An interpreter that fits most examples and nests commands in some, if one is found."""
        wordings = {
            tuple(token for token in tokens(each.question) if token in self._words)
            for each in self._examples
        }
        if len(wordings) < 2 or len(self._words) > _MOST_KEYWORDS or not self._has_operands:
            return None
        found: list[Interpreter] = []
        for notation in NOTATIONS:
            found.append(self._climb(Interpreter(Grammar(notation, frozenset(self._words)), ())))
            if not self._unexplained(found[-1]):
                break
        best = max(found, key=self._score)
        for folded in self._folded(solve) if solve and self._unexplained(best) else ():
            if not self._unexplained(best := max([best, folded], key=self._score)):
                break
        missed = self._unexplained(best)
        commands = dict(best.commands)
        nested = any(
            sum(token in commands for token in tokens(each.question)) > 1
            for each in self._examples
            if each not in missed
        )
        return best if nested and len(missed) <= (1 - _LEAST_SHARE) * len(self._examples) else None

    def _climb(self, current: Interpreter) -> Interpreter:
        """Take the best change of the simplest kind that helps, until none does."""
        while missed := self._unexplained(current):
            for changes in self._recalled, self._reordered, self._guessed, self._guessed_pairs:
                best = max([current, *changes(current, missed)], key=self._score)
                if self._score(best)[0] > -len(missed):
                    break
            else:
                break
            current = best
        return current

    def _unexplained(self, policy: Interpreter) -> list[Episode]:
        return [each for each in self._examples if policy(each.question, each.past) != each.answer]

    def _score(self, policy: Interpreter) -> tuple[int, int]:
        return -len(self._unexplained(policy)), -policy.cost

    def _words_in(self, example: Episode) -> list[str]:
        return [word for word in self._words if word in tokens(example.question)]

    def _recalled(self, current: Interpreter, missed: Sequence[Episode]) -> Iterator[Interpreter]:
        """Give the words of a question meanings that they have had before."""
        for example in missed[:_PROBES]:
            words = [word for word in self._words_in(example) if word in self._lexicon]
            choices = product(*([None, *self._lexicon[word]] for word in words))
            for meanings in islice(choices, _MOST_RECALLED):
                changed = _with(current, {w: m for w, m in zip(words, meanings, strict=True) if m})
                if changed.explains([example]):
                    yield changed

    def _reordered(self, current: Interpreter, missed: Sequence[Episode]) -> Iterator[Interpreter]:
        """Change the precedence of one infix command."""
        grammar = current.grammar
        for word, meaning in current.commands if grammar.notation == "infix" else ():
            if arity(meaning) == 2:
                yield evolve(current, grammar=evolve(grammar, tight=grammar.tight ^ {word}))

    def _guessed(self, current: Interpreter, missed: Sequence[Episode]) -> Iterator[Interpreter]:
        """Give one word a simple meaning, or that of another word."""
        for word in self._words:
            for example in [each for each in missed if word in tokens(each.question)][:_PROBES]:
                yield from self._fitting(current, [word], example, None)

    def _guessed_pairs(
        self, current: Interpreter, missed: Sequence[Episode]
    ) -> Iterator[Interpreter]:
        """Give meanings to two words that have not been seen apart, as a fold seldom can."""
        settled = self._fixed.union(dict(current.commands))
        unknown = (
            (example, [w for w in self._words_in(example) if w not in settled and w.isalnum()])
            for example in missed
        )
        for example, words in islice((each for each in unknown if len(each[1]) > 1), 1):
            yield from self._fitting(current, words[:2], example, _PAIRED)

    def _fitting(
        self, current: Interpreter, words: Sequence[str], example: Episode, most: int | None
    ) -> Iterator[Interpreter]:
        """Each way to give the words meanings so that the example comes out right."""
        meanings = {word: (arity(meaning), meaning) for word, meaning in current.commands}
        for counts in product((1, 2), repeat=len(words)):
            arities = {w: each[0] for w, each in meanings.items()} | dict(
                zip(words, counts, strict=True)
            )
            if code := current.grammar.parse(example.question, arities):
                for choice in product(*(self._pool(count)[:most] for count in counts)):
                    trial = meanings | {
                        w: (n, m) for w, n, m in zip(words, counts, choice, strict=True)
                    }
                    if evaluate(code, trial) == [example.answer]:
                        yield _with(current, dict(zip(words, choice, strict=True)))

    def _pool(self, count: int) -> list[Program]:
        learned = (each for meanings in self._lexicon.values() for each in meanings)
        others = dict.fromkeys(each for each in learned if arity(each) == count)
        return [*_simple_meanings(self._type, count), *others]

    def _folded(self, solve: Solve) -> Iterator[Interpreter]:
        questions = [each.question for each in self._examples]
        answers = [each.answer or "" for each in self._examples]
        type = self._type if all(map(NUMERAL.fullmatch, answers)) else STRING
        for parse in islice(parses(questions, self._words), _MOST_PARSES):
            yield _with(Interpreter(parse.grammar, ()), parse.meanings(answers, type, solve))


def _with(policy: Interpreter, meanings: Mapping[str, Program]) -> Interpreter:
    commands = {**dict(policy.commands), **meanings}
    return evolve(policy, commands=tuple((word, commands[word]) for word in sorted(commands)))
