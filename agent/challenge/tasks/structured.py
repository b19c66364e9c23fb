"""Tasks whose questions have any number of parts."""

from collections.abc import Iterator
from math import prod

from agent.challenge import Draw, Question, task


def numbers(draw: Draw, least: int = 2, most: int = 6) -> list[int]:
    return [draw.number(1, 30) for _ in range(draw.number(least, most))]


@task("lookup")
def lookup(draw: Draw) -> Iterator[Question]:
    while True:
        values = {key: draw.number(1, 99) for key in draw.distinct("abcdefgh", draw.number(2, 5))}
        key = draw.one(list(values))
        pairs = ", ".join(f"{name}={value}" for name, value in values.items())
        yield Question(f"{pairs}; find {key}?", f"{values[key]}.")


@task("owner")
def owner(draw: Draw) -> Iterator[Question]:
    """The lookup runs from the value to the key."""
    while True:
        words = draw.distinct(draw.words, 2 * draw.number(2, 4))
        pairs = list(zip(words[::2], words[1::2], strict=True))
        who, what = draw.one(pairs)
        story = " and ".join(f"{a} owns {b}" for a, b in pairs)
        yield Question(f"{story}, so whose is {what}?", f"{who}.")


@task("long sum")
def long_sum(draw: Draw) -> Iterator[Question]:
    while True:
        terms = numbers(draw)
        yield Question("+".join(map(str, terms)) + "=", f"{sum(terms)}.")


@task("signs")
def signs(draw: Draw) -> Iterator[Question]:
    while True:
        first, *rest = numbers(draw)
        terms = [draw.one([term, -term]) for term in rest]
        text = "".join(f" {'plus' if term > 0 else 'minus'} {abs(term)}" for term in terms)
        yield Question(f"what is {first}{text}?", f"{first + sum(terms)}.")


@task("precedence")
def precedence(draw: Draw) -> Iterator[Question]:
    while True:
        products = [numbers(draw, 1, 2) for _ in range(draw.number(1, 3))]
        text = "+".join("*".join(map(str, factors)) for factors in products)
        yield Question(f"solve {text}.", f"{sum(map(prod, products))}.")


@task("basket")
def basket(draw: Draw) -> Iterator[Question]:
    while True:
        prices = numbers(draw, 1, 4)
        items = "; ".join(f"{draw.word()} costs {price}" for price in prices)
        yield Question(f"bill: {items}.", f"{sum(prices)}.")


@task("names")
def names(draw: Draw) -> Iterator[Question]:
    while True:
        people = draw.distinct(draw.words, draw.number(1, 4))
        records = " ".join(f"[name:{name} age:{draw.number(1, 99)}]" for name in people)
        yield Question(f"list {records}.", ",".join(people) + ".")
