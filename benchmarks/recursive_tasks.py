"""Model-written recursive functions on Python's own classes, with random examples of each.

Every third of `TASKS` is in the suite `recursion_unseen`, which is kept out of tuning.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from math import comb, factorial
from random import Random
from typing import Any

SHOWN, HELD = 12, 20


@dataclass(frozen=True)
class Leaf:
    pass


@dataclass(frozen=True)
class Node:
    left: Leaf | Node
    key: int
    right: Leaf | Node


@dataclass(frozen=True)
class Rose:
    label: int
    children: list[Rose]


@dataclass(frozen=True)
class Link:
    item: int
    rest: Link | None


@dataclass(frozen=True)
class Num:
    value: int


@dataclass(frozen=True)
class Neg:
    operand: Num | Neg | Add | Mul


@dataclass(frozen=True)
class Add:
    left: Num | Neg | Add | Mul
    right: Num | Neg | Add | Mul


@dataclass(frozen=True)
class Mul:
    left: Num | Neg | Add | Mul
    right: Num | Neg | Add | Mul


def tree(chance, size):
    if not size:
        return Leaf()
    left = chance.randrange(size)
    return Node(tree(chance, left), chance.randrange(20), tree(chance, size - 1 - left))


def search_tree(chance, size):
    grown = Leaf()
    for key in chance.sample(range(20), size):
        grown = insert(grown, key)
    return grown


def rose(chance, size):
    sizes = []
    while sum(sizes) < size:
        sizes.append(chance.randint(1, size - sum(sizes)))
    return Rose(chance.randrange(20), [rose(chance, each - 1) for each in sizes])


def items(chance, size):
    return [chance.randrange(12) for _ in range(size)]


def link(chance, size):
    return linked(items(chance, size))


def expression(chance, size):
    if not size:
        return Num(chance.choice([0, 1, *range(10)]))
    kind, left = chance.choice([Neg, Add, Add, Mul, Mul]), chance.randrange(size)
    if kind is Neg:
        return Neg(expression(chance, size - 1))
    return kind(expression(chance, left), expression(chance, size - 1 - left))


def nested(chance, size):
    def item(room):
        return nested(chance, room - 1) if chance.random() < 0.4 else chance.randrange(20)

    return [item(size) for _ in range(chance.randint(1, 3))] if size else []


def document(chance, size):
    def value():
        leaves = [chance.randrange(20), chance.choice(["ox", "fig", "lamp", "red"]), None]
        return (
            document(chance, size // 2)
            if size > 1 and chance.random() < 0.5
            else chance.choice(leaves)
        )

    return {key: value() for key in chance.sample("abcdefgh", chance.randint(1, 3))}


def number(chance, _):
    return chance.randrange(16)


def large(chance, _):
    return chance.randrange(1, 10 ** chance.randint(1, 5))


def small(chance, _):
    return chance.randrange(4)


def ordered(chance, size):
    return sorted(items(chance, size))


def on_tree(leaf, node):
    """The function that is `leaf` at a Leaf, and else `node` of the results and the key."""

    def go(t):
        return leaf if t == Leaf() else node(go(t.left), t.key, go(t.right))

    return go


def on_rose(node):
    return lambda t: node(t.label, [*map(on_rose(node), t.children)])


def on_expression(num, neg, add, mul):
    def go(e):
        if isinstance(e, Num | Neg):
            return num(e.value) if isinstance(e, Num) else neg(go(e.operand))
        return (add if isinstance(e, Add) else mul)(go(e.left), go(e.right))

    return go


def on_link(function):
    """A function of lists, as one of Links."""

    def go(*arguments):
        result = function(*(each if isinstance(each, int) else listed(each) for each in arguments))
        return linked(result) if isinstance(result, list) else result

    return go


def linked(xs):
    return Link(xs[0], linked(xs[1:])) if xs else None


def listed(chain):
    return [chain.item, *listed(chain.rest)] if chain else []


def insert(t, key):
    if t == Leaf():
        return Node(t, key, t)
    if key < t.key:
        return Node(insert(t.left, key), t.key, t.right)
    return Node(t.left, t.key, insert(t.right, key))


def at_level(t, n):
    return 0 if t == Leaf() else 1 if n == 0 else at_level(t.left, n - 1) + at_level(t.right, n - 1)


def cut(t, n):
    return Leaf() if t == Leaf() or n == 0 else Node(cut(t.left, n - 1), t.key, cut(t.right, n - 1))


def atoms(value):
    parts = value.values() if isinstance(value, dict) else value
    return [x for part in parts for x in atoms(part)] if isinstance(value, list | dict) else [value]


def nesting(value):
    parts = value.values() if isinstance(value, dict) else value
    return 1 + max(map(nesting, parts), default=0) if isinstance(value, list | dict) else 0


def doubled(value):
    return [*map(doubled, value)] if isinstance(value, list) else 2 * value


def sequence(step, *first):
    def term(n):
        terms = [*first]
        while len(terms) <= n:
            terms.append(step(len(terms), *terms[-len(first) :]))
        return terms[n]

    return term


def orbit(done, step):
    return lambda n: [] if done(n) else [n, *orbit(done, step)(step(n))]


def digital_root(n):
    return n if n < 10 else digital_root(sum(map(int, str(n))))


inorder = on_tree([], lambda a, k, b: [*a, k, *b])
height = on_tree(0, lambda a, _, b: 1 + max(a, b))
TASKS = {
    "tree size": (on_tree(0, lambda a, _, b: a + 1 + b), tree),
    "tree height": (height, tree),
    "tree sum": (on_tree(0, lambda a, k, b: a + k + b), tree),
    "tree leaves": (on_tree(1, lambda a, _, b: a + b), tree),
    "tree inorder": (inorder, tree),
    "tree postorder": (on_tree([], lambda a, k, b: [*a, *b, k]), tree),
    "tree mirror": (on_tree(Leaf(), lambda a, k, b: Node(b, k, a)), tree),
    "tree double": (on_tree(Leaf(), lambda a, k, b: Node(a, 2 * k, b)), tree),
    "tree shift": (
        lambda t, n: on_tree(Leaf(), lambda a, k, b: Node(a, k + n, b))(t), tree, number
    ),
    "tree member": (lambda t, n: n in inorder(t), tree, number),
    "tree heaviest path": (on_tree(0, lambda a, k, b: k + max(a, b)), tree),
    "tree shortest path": (on_tree(0, lambda a, _, b: 1 + min(a, b)), tree),
    "tree left spine": (on_tree([], lambda a, k, _: [k, *a]), tree),
    "tree nodes at a level": (at_level, tree, small),
    "tree evens": (lambda t: sum(k % 2 == 0 for k in inorder(t)), tree),
    "tree cut at a depth": (cut, tree, small),
    "tree print": (on_tree(".", lambda a, k, b: f"({a} {k} {b})"), tree),
    "tree right spine": (on_tree(0, lambda _, k, b: k + b), tree),
    "search tree insert": (insert, search_tree, number),
    "search tree below": (lambda t, n: [k for k in inorder(t) if k < n], search_tree, number),
    "tree prune odd": (on_tree(Leaf(), lambda a, k, b: Leaf() if k % 2 else Node(a, k, b)), tree),
    "rose size": (on_rose(lambda _, rs: 1 + sum(rs)), rose),
    "rose height": (on_rose(lambda _, rs: 1 + max(rs, default=0)), rose),
    "rose maximum": (on_rose(lambda x, rs: max([x, *rs])), rose),
    "rose flatten": (on_rose(lambda x, rs: [x, *(y for r in rs for y in r)]), rose),
    "rose mirror": (on_rose(lambda x, rs: Rose(x, rs[::-1])), rose),
    "rose increment": (on_rose(lambda x, rs: Rose(x + 1, rs)), rose),
    "rose leaves": (on_rose(lambda _, rs: sum(rs) or 1), rose),
    "rose widest": (on_rose(lambda _, rs: max([len(rs), *rs])), rose),
    "rose heaviest path": (on_rose(lambda x, rs: x + max(rs, default=0)), rose),
    "evaluate": (on_expression(int, int.__neg__, int.__add__, int.__mul__), expression),
    "print infix": (
        on_expression(str, "-{}".format, "({}+{})".format, "({}*{})".format), expression
    ),
    "print postfix": (
        on_expression(str, "{} neg".format, "{} {} +".format, "{} {} *".format), expression
    ),
    "expression numbers": (
        on_expression(lambda n: [n], list, list.__add__, list.__add__), expression
    ),
    "expression swap": (
        on_expression(Num, Neg, lambda a, b: Add(b, a), lambda a, b: Mul(b, a)), expression
    ),
    "expression dual": (on_expression(Num, Neg, Mul, Add), expression),
    "expression drop negations": (on_expression(Num, lambda a: a, Add, Mul), expression),
    "simplify zeros": (
        on_expression(Num, Neg, lambda a, b: b if a == Num(0) else Add(a, b), Mul), expression
    ),
    "expression products": (
        on_expression(lambda _: 0, int, int.__add__, lambda a, b: a + b + 1), expression
    ),
    "link length": (on_link(len), link),
    "link reverse": (on_link(lambda xs: xs[::-1]), link),
    "link append": (on_link(lambda xs, ys: xs + ys), link, link),
    "link stutter": (on_link(lambda xs: [x for x in xs for _ in "ab"]), link),
    "link take": (on_link(lambda xs, n: xs[:n]), link, small),
    "link evens": (on_link(lambda xs: [x for x in xs if x % 2 == 0]), link),
    "link sort": (on_link(sorted), link),
    "link snoc": (on_link(lambda xs, n: [*xs, n]), link, number),
    "link running sum": (on_link(lambda xs: [sum(xs[: i + 1]) for i in range(len(xs))]), link),
    "nested flatten": (atoms, nested),
    "nested depth": (nesting, nested),
    "nested sum": (lambda v: sum(atoms(v)), nested),
    "nested double": (doubled, nested),
    "document numbers": (lambda d: sum(x for x in atoms(d) if isinstance(x, int)), document),
    "document depth": (nesting, document),
    "Fibonacci": (sequence(lambda _, a, b: a + b, 0, 1), number),
    "tribonacci": (sequence(lambda _, a, b, c: a + b + c, 0, 0, 1), number),
    "Pell": (sequence(lambda _, a, b: a + 2 * b, 0, 1), number),
    "derangements": (sequence(lambda n, a, b: (n - 1) * (a + b), 1, 0), number),
    "towers of Hanoi": (sequence(lambda _, a: 2 * a + 1, 0), number),
    "Catalan": (lambda n: comb(2 * n, n) // (n + 1), number),
    "sum of factorials": (lambda n: sum(map(factorial, range(n + 1))), number),
    "halvings": (orbit(lambda n: n == 0, lambda n: n // 2), large),
    "Collatz": (
        lambda n: orbit(lambda n: n == 1, lambda n: 3 * n + 1 if n % 2 else n // 2)(n + 1), number
    ),
    "digital root": (digital_root, large),
    "merge": (lambda xs, ys: sorted(xs + ys), ordered, ordered),
    "Horner": (lambda xs, n: sum(x * n**i for i, x in enumerate(xs)), items, small),
}  # fmt: skip


def zipped(node, left_over=lambda a, b: Leaf()):
    """The function of two trees that is `node` of the results and the keys where both have one."""

    def go(a, b):
        if Leaf() in (a, b):
            return left_over(a, b)
        return node(go(a.left, b.left), a.key, b.key, go(a.right, b.right))

    return go


def nodes(t):
    return [] if t == Leaf() else [t, *nodes(t.left), *nodes(t.right)]


def merged(xs, ys, first=lambda x, y: x <= y):
    if not (xs and ys):
        return xs + ys
    if first(xs[0], ys[0]):
        return [xs[0], *merged(xs[1:], ys, first)]
    return [ys[0], *merged(xs, ys[1:], first)]


def zipped_roses(a, b):
    return Rose(a.label + b.label, [*map(zipped_roses, a.children, b.children)])


def signed(chance, size):
    return [chance.randint(-20, 20) for _ in range(size + 1)]


def small_tree(chance, size):
    return tree(chance, size // 2)


def large_tree(chance, size):
    return tree(chance, 2 * size)


def total(t):
    return sum(inorder(t))


PAIRS = {
    "zip trees": (zipped(lambda a, j, k, b: Node(a, j + k, b)), tree, tree),
    "overlay trees": (
        zipped(lambda a, j, k, b: Node(a, max(j, k), b), lambda a, b: b if a == Leaf() else a),
        tree,
        tree,
    ),
    "dot product of trees": (zipped(lambda a, j, k, b: a + j * k + b, lambda a, b: 0), tree, tree),
    "shared nodes": (zipped(lambda a, j, k, b: a + 1 + b, lambda a, b: 0), large_tree, tree),
    "same shape": (zipped(lambda a, j, k, b: a and b, lambda a, b: a == b), small_tree, small_tree),
    "zip roses": (zipped_roses, rose, rose),
    "add lists": (lambda xs, ys: [*map(sum, zip_longest(xs, ys, fillvalue=0))], items, items),
    "merge unsorted": (merged, items, items),
    "merge links, larger first": (on_link(lambda *both: merged(*both, int.__ge__)), link, link),
    "diameter": (
        lambda t: max((height(n.left) + height(n.right) for n in nodes(t)), default=0),
        large_tree,
    ),
    "tilt": (lambda t: sum(abs(total(n.left) - total(n.right)) for n in nodes(t)), tree),
    "balanced": (lambda t: all(abs(height(n.left) - height(n.right)) < 2 for n in nodes(t)), tree),
    "sum of subtree sums": (lambda t: sum(map(total, nodes(t))), tree),
    "largest segment sum": (
        lambda xs: max(sum(xs[i:j]) for j in range(len(xs) + 1) for i in range(j + 1)),
        signed,
    ),
    "best trade": (lambda xs: max((max(xs[i:]) - x for i, x in enumerate(xs)), default=0), items),
    "deal into two hands": (lambda xs: (xs[::2], xs[1::2]), items),
    "count and sum of a tree": (lambda t: (len(nodes(t)), total(t)), tree),
}
"""On two structures at once, or with a pair for a state. All are in the tuned set."""


def examples(name: str) -> list[tuple[Any, ...]]:
    """The sizes run from 0 to 6 at random, and the held examples' up to 9."""
    function, *makers = (TASKS | PAIRS)[name]
    chance, found = Random(name), {}
    for _ in range(50 * SHOWN):
        most = 6 if len(found) < SHOWN else 9
        inputs = tuple(make(chance, chance.randint(0, most)) for make in makers)
        found.setdefault(repr(inputs), (*inputs, function(*inputs)))
    return [*found.values()][: SHOWN + HELD]


def split(unseen: bool) -> Iterator[tuple[str, list[Any], list[Any]]]:
    """Each task's name, its shown examples and its held ones."""
    for at, name in enumerate(TASKS | PAIRS):
        if (at % 3 == 2 and name in TASKS) == unseen:
            made = examples(name)
            yield name, made[:SHOWN], made[SHOWN:]
