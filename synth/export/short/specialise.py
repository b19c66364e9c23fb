"""Rewriting a tree until a target can print it, checking each rewrite on the rows."""

from collections.abc import Iterator
from fractions import Fraction

from primitives.values import FAIL
from synth.export.short.meaning import Rows, agree
from synth.export.short.steps import STEPS
from synth.export.short.targets import Templates, template
from synth.export.short.tree import Node, Tree, Unsupported, call, nodes, op

_READ_BY_PARENT = ("column", "variable", "lookup", "each", "fromLocale")


def specialise(tree: Tree, rows: Rows, templates: Templates) -> Tree:
    """A tree of the target's operations, equal to `tree` on the rows where that is defined.

    Raises Unsupported with the innermost step of `tree` that has no such form.
    """
    try:
        return _Specialiser(templates, {*nodes(tree)}).visit(tree, rows.defining(tree))
    except Unsupported:
        known = {*templates, *STEPS, *_READ_BY_PARENT}
        for node in nodes(tree):  # a step without any entry explains why those around it failed
            if node.operation not in known:
                raise Unsupported(str(node)) from None
        raise


class _Specialiser:
    def __init__(self, templates: Templates, steps: set[Node]) -> None:
        self._templates, self._steps = templates, steps
        self._done: dict[tuple[Node, Rows], Tree] = {}
        self._open: set[Node] = set()

    def visit(self, tree: Tree, rows: Rows) -> Tree:
        if isinstance(tree, Fraction) and 10**40 % tree.denominator:
            return call("/", op.fromIntegral(tree.numerator), tree.denominator)
        if not isinstance(tree, Node) or tree.operation in ("column", "variable"):
            return tree
        if tree in self._open:  # two steps may each be written with the other
            raise Unsupported
        for wider in rows.lineage():  # what serves for all rows serves inside a branch
            if not isinstance(known := self._done.get((tree, wider)), Unsupported | None):
                return known
        if (tree, rows) not in self._done:
            self._open.add(tree)
            try:
                self._done[tree, rows] = self._first_printable(tree, rows)
            finally:
                self._open.remove(tree)
        if isinstance(result := self._done[tree, rows], Unsupported):
            raise result
        return result

    def _first_printable(self, node: Node, rows: Rows) -> Tree:
        if template(self._templates, node):
            scopes = _scopes(node, rows)
            return call(node.operation, *map(self.visit, node.arguments, scopes))
        culprit = Unsupported(str(node)) if node in self._steps else Unsupported()
        for rewritten in _rewrites(node, rows):
            pairs = zip(rows[node], rows[rewritten], strict=True)
            if all(wanted is FAIL or agree(wanted, found) for wanted, found in pairs):
                try:
                    return self.visit(rewritten, rows)
                except Unsupported as error:
                    culprit = error if error.args else culprit
        return culprit


def _rewrites(node: Node, rows: Rows) -> Iterator[Tree]:
    if node.operation in STEPS:
        found = STEPS[node.operation](rows, *node.arguments)
        yield from found if isinstance(found, Iterator | list) else [found]


def _scopes(node: Node, rows: Rows) -> list[Rows]:
    """For each argument, the rows on which its value is used."""
    first, last = node.arguments[0], node.arguments[-1]
    match node.operation:
        case "iF":
            return [rows, rows.where(first, True), rows.where(first, False)]
        case "otherwise":
            return [rows.defining(first), rows.defining(first, False)]
        case "each" | "select":
            return [rows, rows.for_each(first, last), rows]
    return [rows] * len(node.arguments)
