"""The syntax tree of a function, from the text that it was imported from."""

import ast
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any


def definition_of(function: Callable[..., Any]) -> ast.FunctionDef | None:
    """None unless a `def` at the top of a module made it. A generated module has a `__source__`.

    Raises OSError if its file is gone or has changed, as it may while a process runs: the code of
    another function must not be run, or cached, under this one's name.
    """
    code = function.__code__
    if code.co_qualname != code.co_name or not code.co_name.isidentifier():
        return None
    if generated := function.__globals__.get("__source__"):
        return _generated(generated)[code.co_name]
    if (definition := _in_file(code.co_filename).get(code)) is None:
        raise OSError(f"{code.co_filename} has changed since it was imported")
    return definition


@lru_cache(maxsize=4)
def _generated(source: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


@lru_cache(maxsize=64)
def _in_file(path: str) -> dict[CodeType, ast.FunctionDef]:
    """Code objects are equal if they were compiled from the same text at the same place."""
    try:
        module = ast.parse(Path(path).read_bytes())
    except SyntaxError:
        return {}
    nodes = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    by_line = {min([node.lineno, *[d.lineno for d in node.decorator_list]]): node for node in nodes}
    return {
        code: by_line[code.co_firstlineno]
        for code in compile(module, path, "exec", dont_inherit=True).co_consts
        if isinstance(code, CodeType) and code.co_firstlineno in by_line
    }
