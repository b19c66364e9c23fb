"""Rewrites of Python expressions into what a person would have written."""

import ast
from collections.abc import Sequence

from synth.export.python import trees
from synth.export.python.trees import call, constant, parameters_of

_READ_ONCE = {"sum", "max", "min", "sorted", "set", "frozenset", "dict", "tuple", "list", "Counter"}
"""These take any iterable, and read all of it."""
_UNORDERED = {"set", "frozenset", "sorted", "len"}


def tidy(node: ast.AST) -> ast.AST:
    """A rule for `trees.rewrite`. The node is a fresh copy, but its children may be shared."""
    for rule in (_literals, _numbers, _collections, _loops):
        if (better := rule(node)) is not None:
            return tidy(better)
    return node


def _literals(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.List(items) if any(_splice(each) != [each] for each in items):
            return ast.List([spliced for item in items for spliced in _splice(item)], ast.Load())
        case ast.BinOp(ast.List(left), ast.Add(), ast.List(right)):
            return ast.List([*left, *right], ast.Load())
        case ast.BinOp(ast.Constant(str(left)), ast.Add(), ast.Constant(str(right))):
            return ast.Constant(left + right)
        case ast.BinOp(text, ast.Add(), ast.Constant("")):
            return text
        case ast.Compare(left, [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]) if (
            _is_literal(left)  # of which Python warns
        ):
            return ast.Constant((ast.unparse(left) == "None") == isinstance(test, ast.Is))
        case ast.IfExp(ast.Constant(test), yes, no):
            return yes if test else no
        case ast.BoolOp(operator, [*first, ast.BoolOp(same, rest)]) if type(operator) is type(same):
            return ast.BoolOp(operator, [*first, *rest])
        case ast.Lambda(body=ast.Call(ast.Name(name) as callee, [_, *_] as arguments, [])):
            passed = [isinstance(argument, ast.Name) and argument.id for argument in arguments]
            if passed == parameters_of(node) and name not in passed:
                return callee
    return None


def _is_literal(node: ast.expr) -> bool:
    parts = (ast.Constant, ast.Tuple, ast.UnaryOp)
    return all(isinstance(each, parts) for each in ast.walk(node) if isinstance(each, ast.expr))


def _splice(item: ast.expr) -> Sequence[ast.expr]:
    match item:
        case ast.Starred(ast.List(items)):
            return items
    return [item]


def _numbers(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.BinOp(ast.Constant(int(left)), ast.Add(), ast.Constant(int(right))):
            return constant(left + right)
        case ast.BinOp(number, ast.Add() | ast.Sub(), ast.Constant(int(0))):
            return number
        case ast.BinOp(
            ast.BinOp(number, ast.Add() | ast.Sub() as sign, ast.Constant(int(first))),
            ast.Add(),
            ast.Constant(int(second)),
        ):
            total = second + (first if isinstance(sign, ast.Add) else -first)
            return ast.BinOp(number, ast.Sub() if total < 0 else ast.Add(), constant(abs(total)))
        case ast.Call(ast.Name("max"), [ast.Constant(int(left)), ast.Constant(int(right))]):
            return ast.Constant(max(left, right))
        case ast.Call(ast.Name("max"), [ast.Call(ast.Name("len")) as size, ast.Constant(int(0))]):
            return size
        case ast.Call(ast.Name("range") as function, [ast.Constant(int(0)), stop]):
            return call(function, stop)
    return None


def _collections(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Call(ast.Name(name), [ast.Call(ast.Name(inner), [items], []), *rest], named) if (
            (inner == "list" and name in _READ_ONCE and not rest)
            or (inner == "sorted" and name in _UNORDERED and not rest and not named)
        ) and not isinstance(items, ast.GeneratorExp):
            return ast.Call(node.func, [items], named)
        case ast.Call(
            ast.Name("len"), [ast.Call(ast.Name("list"), [ast.Call(ast.Attribute(table, "items"))])]
        ):
            return call(node.func, table)
        case ast.Call(ast.Name("dict"), [ast.Call(ast.Attribute(table, "items"))]):
            is_counter = isinstance(table, ast.Call) and getattr(table.func, "id", "") != "dict"
            return call(node.func, table) if is_counter else table
        case ast.Call(ast.Name("dict"), [ast.ListComp(ast.Tuple([key, value]), loops)]):
            return ast.DictComp(key, value, loops)
        case ast.Call(ast.Name("set"), [ast.ListComp(item, loops)]):
            return ast.SetComp(item, loops)
        case ast.Call(ast.Name("set"), [members]) if _is_set(members):
            return members
    return None


def _is_set(node: ast.expr) -> bool:
    match node:
        case ast.SetComp() | ast.Call(ast.Name("set")):
            return True
        case ast.BinOp(left):
            return _is_set(left)
    return False


def _loops(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.comprehension(
            target, ast.Call(ast.Attribute(attr=trees.JOIN) | ast.Name("list"), [items], []), tests
        ):
            return ast.comprehension(target, items, tests, 0)
        case ast.ListComp(
            item,
            [
                ast.comprehension(
                    ast.Name(outer) as target,
                    ast.ListComp(ast.Name(kept), [ast.comprehension(ast.Name(inner)) as source]),
                    tests,
                )
            ],
        ) if kept == inner:
            earlier = [trees.rename(each, {inner: outer}) for each in source.ifs]
            return ast.ListComp(item, [ast.comprehension(target, source.iter, earlier + tests, 0)])
    return None
