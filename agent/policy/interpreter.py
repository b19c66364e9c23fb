"""Policies that parse a question into commands and operands, and evaluate it, to any depth.

A *command* is a word or mark of the question. Its *meaning* is a program from one or two pieces of
text to text. *Fillers*, such as "then", are skipped, and all other tokens are operands.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal

from attrs import frozen

from agent.policy.episode import LONGEST_ANSWER, Past, tokens
from agent.policy.policy import Policy
from primitives.values import FAIL
from synth.lang.types import signature
from synth.program import Program

Notation = Literal["prefix", "infix", "postfix", "pipeline"]
"""`f g x` and `f(x, y)`; `(x f y) g`; `x y f g`; and `f then g: x`, which applies `f` first."""
NOTATIONS: tuple[Notation, ...] = ("prefix", "infix", "postfix", "pipeline")

_OPENING, _CLOSING = "([{", ")]}"
BRACKETS = frozenset(_OPENING + _CLOSING)


@frozen
class Grammar:
    notation: Notation
    fillers: frozenset[str]
    tight: frozenset[str] = frozenset()
    """The infix commands that bind more tightly than the others."""

    def parse(self, question: str, arities: Mapping[str, int]) -> list[str] | None:
        """The commands and operands in postfix order; None unless they make one expression."""
        kept = [t for t in tokens(question) if t in arities or t not in self.fillers]
        if self.notation == "prefix":
            code = _from_prefix(kept, arities)
        elif self.notation == "infix":
            code = self._from_infix(tokens(question), arities)
        elif self.notation == "pipeline":
            code = sorted(kept, key=arities.__contains__)
        else:
            code = kept
        depth = 0
        for token in code:
            depth += 1 - arities.get(token, 0)
            if depth < 1:
                return None
        return code if depth == 1 else None

    def _from_infix(self, question: Iterable[str], arities: Mapping[str, int]) -> list[str]:
        """Dijkstra's shunting yard. A unary command after a value applies to all before it."""
        code: list[str] = []
        waiting: list[str] = []
        after_value = False

        def flush(tight_only: bool = False) -> None:
            while waiting and (top := waiting[-1]) in arities:
                if tight_only and arities[top] == 2 and top not in self.tight:
                    return
                code.append(waiting.pop())

        for token in question:
            if token in arities:
                if after_value:
                    flush(tight_only=token in self.tight)
                after_value = after_value and arities[token] == 1
                (code if after_value else waiting).append(token)
            elif token in _OPENING:
                waiting.append(token)
            elif token in _CLOSING:
                flush()
                del waiting[-1:]
            elif token not in self.fillers:
                code.append(token)
                after_value = True
        flush()
        return code


def _from_prefix(question: Sequence[str], arities: Mapping[str, int]) -> list[str]:
    trees: list[list[str]] = []
    for token in reversed(question):
        if (count := arities.get(token, 0)) > len(trees):
            return []
        trees.append([part for _ in range(count) for part in trees.pop()] + [token])
    return trees[0] if len(trees) == 1 else []


def arity(meaning: Program) -> int:
    return len(signature(meaning.type)[0])


def evaluate(code: Sequence[str], meanings: Mapping[str, tuple[int, Program]]) -> list[str]:
    """The stack that postfix code leaves, or [] on failure. A meaning is (arity, program)."""
    stack: list[str] = []
    for token in code:
        if token in meanings:
            count, meaning = meanings[token]
            value = meaning.attempt(*stack[-count:])
            if value is FAIL or len(value) > LONGEST_ANSWER:
                return []
            stack[-count:] = [value]
        else:
            stack.append(token)
    return stack


@frozen(cache_hash=True)
class Interpreter(Policy):
    grammar: Grammar
    commands: tuple[tuple[str, Program], ...]

    def __call__(self, question: str, past: Past) -> str | None:
        meanings = {word: (arity(meaning), meaning) for word, meaning in self.commands}
        code = self.grammar.parse(question, {word: each[0] for word, each in meanings.items()})
        return next(iter(evaluate(code or (), meanings)), None)

    @property
    def cost(self) -> int:
        return sum(meaning.cost for _, meaning in self.commands) + len(self.grammar.tight)

    @property
    def skills(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(describe_command(*command) for command in self.commands)

    def __str__(self) -> str:
        first = "".join(f", {word} first" for word in sorted(self.grammar.tight))
        return f"{self.grammar.notation}{first}: {'; '.join(self.skills)}"


@lru_cache(maxsize=256)
def describe_command(word: str, meaning: Program) -> str:
    return f'"{word}" means {meaning}'
