"""Tasks whose answers depend on the earlier questions of the instance."""

from collections.abc import Iterator
from itertools import count

from agent.challenge import Draw, Question, task


@task("previous")
def previous(draw: Draw) -> Iterator[Question]:
    before = "nothing"
    while True:
        word = draw.word()
        yield Question(f"swap: {word}.", f"{before}.")
        before = word


@task("running total")
def running_total(draw: Draw) -> Iterator[Question]:
    total = 0
    while True:
        total += (amount := draw.number(1, 20))
        yield Question(f"pay in {amount}.", f"{total}.")


@task("counter")
def counter(draw: Draw) -> Iterator[Question]:
    """The question never changes, and the start is hidden."""
    for ticket in count(draw.number(1, 50)):
        yield Question("next ticket please.", f"{ticket}.")


@task("seen")
def seen(draw: Draw) -> Iterator[Question]:
    words: list[str] = []
    while True:
        word = draw.one(words) if words and draw.number(0, 1) else draw.word()
        yield Question(f"have i said {word}?", "yes." if word in words else "no.")
        words.append(word)


@task("variables")
def variables(draw: Draw) -> Iterator[Question]:
    values: dict[str, int] = {}
    while True:
        if values and draw.number(0, 1):
            name = draw.one(list(values))
            yield Question(f"get {name}.", f"{values[name]}.")
        else:
            values[name := draw.one("pqrst")] = draw.number(1, 99)
            yield Question(f"set {name} to {values[name]}.", "ok.")


@task("hidden total")
def hidden_total(draw: Draw) -> Iterator[Question]:
    """Most answers do not show the state."""
    total = 0
    while True:
        for _ in range(draw.number(1, 3)):
            total += (amount := draw.number(1, 20))
            yield Question(f"store {amount}.", "done.")
        yield Question("how much is there?", f"{total}.")
