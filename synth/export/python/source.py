"""Finding the source of a live function, class or constant."""

import ast
import inspect
import symtable
import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from importlib.util import resolve_name
from types import CodeType, FunctionType, ModuleType
from typing import Any

from synth.errors import InputError
from synth.export.python.trees import define, rewrite, variable

Namespace = Mapping[str, Any]


def is_ours(module_name: str) -> bool:
    return module_name.partition(".")[0] in ("primitives", "synth")


def is_installed(module_name: str | None) -> bool:
    """Whether the module is imported, as a library is. Any other has its source copied."""
    package = (module_name or "").partition(".")[0]
    path = getattr(sys.modules.get(package), "__file__", None) or ""
    is_library = package in sys.stdlib_module_names or "site-packages" in path
    return is_library and not is_ours(package) and package != "__main__"


@lru_cache(maxsize=64)
def _parse(source: str) -> ast.Module:
    return ast.parse(source)


def _file_of(thing: Any) -> tuple[ast.Module, int]:
    """The tree of the file that defines it, and the line on which it starts."""
    try:
        lines, index = inspect.findsource(thing)
        return _parse("".join(lines)), index + 1
    except (OSError, TypeError, SyntaxError):
        raise _no_source(thing) from None


def _no_source(thing: Any) -> InputError:
    return InputError(f"cannot export {thing.__name__}: its source is not in a file")


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _spans(node: ast.Lambda, code: CodeType) -> bool:
    """Whether the lambda's body holds all the code: several lambdas may share a line."""
    body = node.body
    first, last = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    places = [(line, column) for line, _, column, end in code.co_positions() if line and end]
    return node.lineno == code.co_firstlineno and all(
        first <= (line, column or 0) <= last for line, column in places
    )


def function_source(function: FunctionType) -> ast.FunctionDef:
    """A copy of its definition, without annotations. A lambda becomes a def."""
    code = function.__code__
    kind = ast.Lambda if code.co_name == "<lambda>" else ast.FunctionDef
    line, statements = code.co_firstlineno, _file_of(function)[0].body
    holders = [s for s in statements if _first_line(s) <= line <= (s.end_lineno or 0)]
    candidates = [node for s in holders for node in ast.walk(s) if isinstance(node, kind)]
    for node in reversed(candidates):  # the innermost first
        if isinstance(node, ast.Lambda) and _spans(node, code):
            return rewrite(define("function", node.args, [ast.Return(node.body)]), _unannotated)
        if isinstance(node, ast.FunctionDef) and _first_line(node) == line:
            is_shipped = function.__module__.startswith("primitives.")
            return rewrite(rewrite(node, _unguarded) if is_shipped else node, _unannotated)
    raise _no_source(function)


def _unguarded(node: ast.AST) -> ast.AST:
    """Without the checks on size, which only keep a search within its memory."""
    match node:
        case ast.Call(ast.Name("bounded"), [size]):
            return size
        case ast.FunctionDef(body=body) | ast.For(body=body):  # a check alone leaves its argument
            node.body = [
                s for s in body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.BinOp))
            ]
    return node


def class_source(cls: type) -> ast.ClassDef:
    """A copy of its definition. Its fields keep their annotations, which may declare them."""
    tree, line = _file_of(cls)
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and _first_line(node) <= line <= node.lineno:
            return rewrite(node, _unannotated)
    raise _no_source(cls)


def _unannotated(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.arg):
        node.annotation = None
    elif isinstance(node, ast.FunctionDef):
        node = rewrite(node, _plain_assignment)
        node.returns = None
    return node


def _plain_assignment(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.AnnAssign):
        return ast.Assign([node.target], node.value) if node.value else ast.Pass()
    return node


def assignment_source(module: ModuleType, name: str) -> tuple[ast.expr, Namespace] | None:
    """What was assigned to a module's name, and where; imports are followed."""
    for statement in reversed(_file_of(module)[0].body):
        match statement:
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(
                ast.Name(target), _, value
            ) if target == name and value:
                return value, vars(module)
            case ast.ImportFrom(origin, aliases, level):
                for alias in aliases:
                    if (alias.asname or alias.name) == name:
                        path = resolve_name("." * level + (origin or ""), module.__package__)
                        return _imported(import_module(path), alias.name)
    return None


def _imported(module: ModuleType, name: str) -> tuple[ast.expr, Namespace] | None:
    if not is_installed(module.__name__):
        return assignment_source(module, name)
    short = module.__name__.rpartition(".")[2]
    return ast.Attribute(variable(short), name), {short: module}


def namespace_of(function: FunctionType) -> Namespace:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return ChainMap({name: cell.cell_contents for name, cell in cells}, function.__globals__)


def outer_names(node: ast.AST) -> list[str]:
    """The names that the code reads from outside itself."""

    def read(table: symtable.SymbolTable) -> Iterator[str]:
        for symbol in table.get_symbols():
            if symbol.is_global() and (symbol.is_referenced() or symbol.is_declared_global()):
                yield symbol.get_name()
        for child in table.get_children():
            yield from read(child)

    text = ast.unparse(ast.fix_missing_locations(node))
    return list(dict.fromkeys(read(symtable.symtable(text, "<export>", "exec"))))
