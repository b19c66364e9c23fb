"""Printing a tree as one SQL expression, through sqlglot's syntax trees."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import count

import sqlglot
from sqlglot import exp

from synth.errors import InputError
from synth.export.short.targets import numeral, template
from synth.export.short.targets.sql_templates import TEMPLATES
from synth.export.short.tree import Node, Tree, hoisted, is_a

_ONE_LINE = 100
_LOOKS_TYPED = re.compile(r"[-+\d\s.,:/eTZ]*|(?i:true|false)")
"""A loader may have made a number, a date or a Boolean of such cells."""
_LEVELS = ((exp.Mul, exp.Div, exp.Mod), (exp.Add, exp.Sub), (exp.DPipe,), (exp.Predicate,))


def expression(
    tree: Tree, dialect: str, columns: Sequence[str], rows: Sequence[Sequence[str]]
) -> str:
    cells = [_column(name, [row[at] for row in rows], dialect) for at, name in enumerate(columns)]
    built = _Printer(dialect, cells).guarded(tree)
    line = built.sql(dialect)
    # sqlglot would indent a line break inside a name.
    is_plain = len(line) <= _ONE_LINE or "\n" in line
    return line if is_plain else built.sql(dialect, pretty=True, max_text_width=_ONE_LINE)


def _column(name: str, cells: list[str], dialect: str) -> exp.Expr:
    if not name or "\0" in name or (dialect == "spark" and "${" in name):
        raise InputError(f"{name!r} cannot be the name of a column in {dialect}: rename it")
    column: exp.Expr = exp.column(name, quoted=True)
    if all(map(_LOOKS_TYPED.fullmatch, cells)):
        column = exp.cast(column, "TEXT")
    return exp.func("COALESCE", column, exp.Literal.string("")) if "" in cells else column


@cache
def _parsed(text: str, dialect: str) -> exp.Expr:
    """A template, with a column named _0, _1 and so on for each argument."""
    quote = "`" if dialect == "spark" else '"'
    marked = re.sub(r"(?<!AS )\b([a-z][a-z_\d]*)\(", rf"{quote}\1 {quote}(", text)
    tree = sqlglot.parse_one(re.sub(r"\{(\d+)\}", r"_\1", marked), dialect)
    for function in tree.find_all(exp.Anonymous):
        function.set("this", function.name.strip())
    return tree


def _level(tree: exp.Expr | None) -> int:
    """How loosely an operator binds, or -1 for what needs no parentheses."""
    if not isinstance(tree, exp.Binary | exp.Not | exp.Neg):
        return -1
    levels = [level for level, kinds in enumerate(_LEVELS) if isinstance(tree, kinds)]
    return levels[0] if levels else 0 if isinstance(tree, exp.Neg) else len(_LEVELS)


def _conditional(condition: Tree, test: exp.Expr, yes: exp.Expr, no: exp.Expr) -> exp.Expr:
    """A condition that failed is NULL, and must choose neither branch."""
    if is_a(condition, "fits") and isinstance(no, exp.Case) and not no.this:
        return exp.Case(ifs=[exp.If(this=test, true=yes), *no.args["ifs"]])
    return exp.case(test).when(exp.true(), yes).when(exp.false(), no)


def _folded(tree: exp.Expr) -> exp.Expr:
    """x - 1 + 3 is x + 2. Such sums come of counting from 1."""
    signs: dict[type, int] = {exp.Add: 1, exp.Sub: -1}
    sums = [tree, tree.this] if type(tree) in signs else []
    if not sums or not all(type(each) in signs and each.expression.is_int for each in sums):
        return tree
    total = sum(signs[type(each)] * each.expression.to_py() for each in sums)
    kind, rest = exp.Add if total > 0 else exp.Sub, tree.this.this
    return kind(this=rest, expression=exp.Literal.number(abs(total))) if total else rest


class _Printer:
    def __init__(self, dialect: str, columns: Sequence[exp.Expr]) -> None:
        self._dialect, self._columns = dialect, columns
        # The templates' own variables must not hide a column.
        names = {each.name.lower() for cell in columns for each in cell.find_all(exp.Column)}
        self._suffix = next(
            end
            for end in ("_" * n for n in count())
            if names.isdisjoint([f"item{end}", f"place{end}"])
        )

    def guarded(self, tree: Tree, passed: Sequence[Tree] = ()) -> exp.Expr:
        """`passed` are the conditions that are known to hold."""
        conditions, value = hoisted(tree, passed)
        tests = [self._build(each, passed) for each in conditions]
        built = self._build(value, [*passed, *conditions])
        return exp.case().when(exp.and_(*tests), built) if tests else built

    def _build(self, tree: Tree, passed: Sequence[Tree]) -> exp.Expr:
        if not isinstance(tree, Node):
            return self._constant(tree)
        match tree.operation, tree.arguments:
            case "column", [index]:
                return self._columns[index].copy()
            case "variable", _:
                return exp.column(f"item{self._suffix}")
            case "iF", [condition, yes, no]:
                test, first = (
                    self._build(condition, passed),
                    self.guarded(yes, [*passed, condition]),
                )
                return _conditional(condition, test, first, self.guarded(no, passed))
            case (("choose" | "choose_or"), [pairs, *default, key]):
                cases = [exp.If(this=self._constant(k), true=self._constant(v)) for k, v in pairs]
                found = exp.Case(this=self._build(key, passed), ifs=cases)
                if not default:
                    return found
                found.set("default", self._build(default[0], passed))
                return exp.case().when(self._build(key, passed).is_(exp.null()).not_(), found)
        text, arguments = template(TEMPLATES[self._dialect], tree) or ("", ())
        return self._filled(text, [self.guarded(each, passed) for each in arguments])

    def _constant(self, value: Tree) -> exp.Expr:
        if isinstance(value, int | Fraction) and not isinstance(value, bool):
            return exp.Literal.number(numeral(value))
        if not isinstance(value, str):
            return exp.convert(value)
        if "\0" in value:
            raise InputError("cannot export this rule to SQL: its text has a null character")
        # Spark substitutes ${name} even inside a literal.
        first, *rest = re.split(r"(?<=\$)(?=\{)", value) if self._dialect == "spark" else [value]
        literal = exp.Literal.string(first)
        return (
            exp.Concat(expressions=[literal, *map(exp.Literal.string, rest)]) if rest else literal
        )

    def _filled(self, text: str, arguments: Sequence[exp.Expr]) -> exp.Expr:
        text = re.sub(r"\b(item|place)\b", rf"\1{self._suffix}", text)
        holder = exp.Paren(this=_parsed(text, self._dialect).copy())
        for slot in [*holder.find_all(exp.Column)]:
            if re.fullmatch(r"_\d+", slot.name):
                argument = arguments[int(slot.name[1:])].copy()
                outer, inner = _level(slot.parent), _level(argument)
                is_chain = slot.arg_key == "this" and isinstance(slot.parent, exp.Binary)
                if outer >= 0 and inner > outer - (not is_chain or outer > 2):
                    argument = exp.Paren(this=argument)
                slot.replace(argument)
        for each in [holder.this, *holder.this.iter_expressions()]:
            if (folded := _folded(each)) is not each:
                each.replace(folded)
        return holder.this.pop()  # type: ignore[no-any-return]
