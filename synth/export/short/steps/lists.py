"""Lists. A spreadsheet has none, so there each item is cut from the text by itself."""

from collections.abc import Callable, Iterator
from functools import reduce

from synth.export.short.meaning import Rows
from synth.export.short.patterns import escape
from synth.export.short.steps.common import (
    Steps,
    at_most,
    avoiding,
    constant,
    counted,
    from_end,
    guarded,
    less,
    literal_starts,
    minus,
    plus,
    seen,
)
from synth.export.short.tree import Tree, call, concatenation, is_a, nodes, op, substituted

_SPARE_ITEMS, _MOST_ITEMS = 2, 24


def _room(rows: Rows, count: Tree) -> Iterator[tuple[int, Tree]]:
    """How many items to write out, and the guard of that. If the target has the space to spare,
    they are a few more than any row has.
    """
    longest = max([1, *seen(rows, count)])
    if longest <= _MOST_ITEMS:
        yield longest + _SPARE_ITEMS, at_most(count, op.spare(longest + _SPARE_ITEMS))
        yield longest, at_most(count, longest)


def unrolled(
    rows: Rows, separator: Tree, count: Tree, item: Callable[[int], Tree], fewest: int = 0
) -> Iterator[Tree]:
    """`count` items, joined."""
    for most, fits in _room(rows, count):
        pieces = [concatenation(separator if at else "", item(at)) for at in range(most)]
        optional = [op.iF(less(at, count), pieces[at], "") for at in range(fewest, most)]
        yield op.guard(fits, concatenation(*pieces[:fewest], *optional))


def _join(rows: Rows, separator: Tree, items: Tree) -> Iterator[Tree]:
    if is_a(items, "splitOn"):
        yield op.replace(items.arguments[0], separator, items.arguments[1])
    if is_a(items, "words"):
        yield op.joinTokens("<word>", separator, *items.arguments)
        return
    source = items
    while is_a(source, "each", "reverse[]"):
        source = source.arguments[-1]
    count, fewest = call("length[]", items), int(is_a(source, "splitOn"))
    yield from unrolled(rows, separator, count, lambda at: op.item(at, items), fewest)


def _joined(separator: Tree, items: Tree) -> Tree:
    """SQL leaves out an item that failed."""
    joined = op.join(separator, items)
    can_fail = any(is_a(each, "each") for each in nodes(items))
    return op.guard(op.complete(items), joined) if can_fail else joined


def _item(rows: Rows, index: int, items: Tree) -> Iterator[Tree]:
    position = index + (index >= 0)
    match items.operation, items.arguments:
        case "words", [text]:
            yield op.token("<word>", position, text)
        case "splitOn", [separator, text]:
            yield from _part(rows, separator, position, text)
        case "each", [variable, body, source]:
            yield substituted(body, variable, op.item(index, source))
        case "readNumbers", [point, text]:
            yield op.readNumber(point, position, text)
        case "reverse[]", [source]:
            yield op.item(-1 - index, source)
        case "take[]", [int(count), source] if 0 <= index < count:
            yield op.item(index, source)
        case "drop[]", [int(count), source] if min(index, count) >= 0:
            yield op.item(index + count, source)


def _part(rows: Rows, separator: Tree, position: int, text: Tree) -> Iterator[Tree]:
    """Like `field`, but with the spaces around it."""
    if isinstance(separator, str) and not any("  " in each for each in seen(rows, text)):
        enclosed = concatenation(separator, text, separator)
        spaces = avoiding(rows, enclosed, [f" {escape(separator)}", f"{escape(separator)} "])
        yield guarded(op.field(separator, position, text), *spaces)
    padded = concatenation(separator, text), concatenation(text, separator)
    start, end = ([*literal_starts(separator, position, each)][-1] for each in padded)
    yield op.slice_from(start, op.slice_to(end, text))


def _count(_: Rows, items: Tree) -> Iterator[Tree]:
    match items.operation, items.arguments:
        case "splitOn", arguments:
            yield plus(op.occurrences(*arguments), 1)
        case "words", [text]:
            yield op.countTokens("<word>", text)
        case "readNumbers", [_, text]:
            yield op.countTokens("<number>", text)
        case (("each" | "reverse[]" | "sort[]"), [*_, source]):
            yield call("length[]", source)
        case "take[]", [count, source]:
            yield op.min(count, call("length[]", source))
        case "drop[]", [count, source]:
            yield op.max(0, minus(call("length[]", source), count))


def _folded(combine: Callable[[Tree, Tree], Tree], is_sum: bool) -> Callable[..., Iterator[Tree]]:
    """Of a list of numbers. A missing item adds nothing, or stands for the first again."""

    def entry(rows: Rows, numbers: Tree) -> Iterator[Tree]:
        count = call("length[]", numbers)
        for most, fits in _room(rows, count) if is_a(numbers, "readNumbers") else ():
            missing = 0 if is_sum else op.item(0, numbers)
            items = [op.iF(less(at, count), op.item(at, numbers), missing) for at in range(most)]
            yield op.guard(fits, reduce(combine, items))

    return entry


def _chunks(_: Rows, width: int, text: Tree) -> Tree:
    return op.find_all(rf"[\s\S]{{1,{width}}}", text)


def _looked_up(default: Tree, found: Tree) -> Iterator[Tree]:
    if is_a(found, "lookup") and isinstance(found.arguments[1], tuple):
        key, pairs = found.arguments
        firsts = tuple(reversed(dict(reversed(pairs)).items()))
        yield op.choose(firsts, key) if default is None else op.choose_or(firsts, default, key)


def _choose_or(_: Rows, pairs: Tree, default: Tree, key: Tree) -> Tree:
    """A key that failed must not get the default."""
    nothing = op.slice_to(0, key if isinstance(pairs[0][0], str) else op.show(key))
    return op.otherwise(op.choose(pairs, key), concatenation(default, nothing))


STEPS: Steps = {
    "sort": lambda _, text: op.join("", call("sort[]", op.characters(text))),
    "nub": lambda _, text: op.join("", call("nub[]", op.characters(text))),
    "characters": lambda _, text: op.find_all(r"[\s\S]", text),
    "chunksOf": constant(1, _chunks),
    "words": lambda _, text: op.find_all(r"\S+", text),
    "splitOn": constant(1, lambda _, separator, text: op.split_at(escape(separator), text)),
    "intercalate": lambda _, separator, items: _joined(separator, items),
    "unwords": lambda _, items: _joined(" ", items),
    "concat": lambda _, items: _joined("", items),
    "join": _join,
    "complete": lambda _, items: True,
    "head[]": lambda _, items: op.item(0, items),
    "last[]": lambda _, items: op.item(-1, items),
    "!![]": lambda _, items, at: counted(at, op.item(at, items)),
    "item": constant(1, _item),
    "take[]": lambda _, count, items: counted(count, call("slice_to[]", count, items)),
    "drop[]": lambda _, count, items: counted(count, call("slice_from[]", count, items)),
    "takeEnd[]": from_end(take=True, suffix="[]"),
    "dropEnd[]": from_end(take=False, suffix="[]"),
    "length[]": _count,
    "sum": _folded(plus, is_sum=True),
    "maximum[]": _folded(op.max, is_sum=False),
    "minimum[]": _folded(op.min, is_sum=False),
    "fromJust": lambda _, found: _looked_up(None, found),
    "fromMaybe": lambda _, default, found: _looked_up(default, found),
    "choose_or": _choose_or,
}
