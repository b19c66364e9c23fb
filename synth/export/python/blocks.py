"""From expressions to statements: assignments, `if`, loops, and a def for each recursion."""

import ast
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import count
from typing import Any

from synth.export.python import trees
from synth.export.python.trees import assign, call, variable
from synth.lang.stackless import recurse


def statements(expression: ast.expr, *, split: bool = False) -> list[ast.stmt]:
    """Statements that return the expression. With `split`, even a lone choice gets an `if`."""
    match expression:
        case ast.Call(ast.Lambda(ast.arguments(args=[ast.arg(name)]), body), [value]):
            return [assign(name, value), *statements(body, split=split)]
        case ast.IfExp(test, yes, no) if (
            split or isinstance(no, ast.IfExp) or _binds(yes) or _binds(no)
        ):
            return [ast.If(test, statements(yes), []), *statements(no, split=split)]
    return [ast.Return(expression)]


def _binds(expression: ast.expr) -> bool:
    return isinstance(expression, ast.Call) and isinstance(expression.func, ast.Lambda)


def with_loops(block: Sequence[ast.stmt], reduce: str) -> list[ast.stmt]:
    """With a `for` in place of each call of `reduce` that is returned."""
    written: list[ast.stmt] = []
    for statement in block:
        match statement:
            case ast.Return(ast.Call(ast.Name(name), [ast.Lambda() as step, items, start])) if (
                name == reduce and not _has_closure(step.body)
            ):
                state, item = trees.parameters_of(step)
                *bindings, last = _assignments(step.body, state)
                loop = ast.For(variable(item), items, [*bindings, last], [])
                written += [assign(state, start), loop, ast.Return(variable(state))]
            case ast.If(test, yes, []):
                written.append(ast.If(test, with_loops(yes, reduce), []))
            case _:
                written.append(statement)
    return written


def _assignments(expression: ast.expr, target: str) -> list[ast.stmt]:
    match expression:
        case ast.Call(ast.Lambda(ast.arguments(args=[ast.arg(name)]), body), [value]):
            return [assign(name, value), *_assignments(body, target)]
    return [assign(target, expression)]


def _has_closure(node: ast.AST) -> bool:
    """Whether it may keep a variable that a loop would go on to change."""
    called = {id(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)}
    return any(isinstance(part, ast.Lambda) and id(part) not in called for part in ast.walk(node))


def with_definitions(
    name: str, parameters: Sequence[str], block: list[ast.stmt], refer: Callable[[Any], ast.expr]
) -> list[ast.stmt]:
    """The body of a function, with each `RECURSIVE` call as a def, or as the function itself."""
    if (whole := _as_itself(name, parameters, block)) is not None:
        block = whole
    visible = {*parameters, *(n for each in block if (n := _assigned(each)))}
    definitions: list[ast.stmt] = []
    numbers = count()

    def hoist(node: ast.AST) -> ast.AST:
        match node:
            case ast.Call(
                ast.Name(trees.RECURSIVE | trees.DEEP as kind),
                [ast.Lambda() as function, *arguments],
            ):
                itself, *own = trees.parameters_of(function)
                free = _free(function, visible)
                visible.add(new := f"{itself}.{next(numbers)}")
                given = [variable(new), *map(variable, free)]
                bare = call(refer(partial), *given) if free else given[0]

                def pass_on(part: ast.AST) -> ast.AST:
                    if isinstance(part, ast.Call) and part.func is bare:
                        return call(*given, *part.args)
                    return bare if getattr(part, "id", None) == itself else part

                body = statements(trees.rewrite(function.body, pass_on), split=True)
                looped, called = _looped(new, [*free, *own], body), call(*given, *arguments)
                if kind == trees.DEEP and looped is body:
                    own, looped = [itself, *own], statements(function.body, split=True)
                    visible.add(step := f"step#{new}")
                    called = trees.rename(call(refer(recurse), bare, *arguments), {new: step})
                    new = step
                signature = trees.function([*free, *own], function.body).args
                definitions.append(trees.define(new, signature, looped))
                return called
        return node

    block = [trees.rewrite(statement, hoist) for statement in block]
    return (
        [*definitions, *block] if whole is None or definitions else _looped(name, parameters, block)
    )


def _assigned(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.FunctionDef(name=name):
            return name
    return None


def _free(function: ast.Lambda, visible: Collection[str]) -> list[str]:
    bound = {*trees.binders_in(function), *visible}
    return [n for n in dict.fromkeys(trees.names_in(function)) if "#" in n and n not in bound]


def _as_itself(
    name: str, parameters: Sequence[str], block: Sequence[ast.stmt]
) -> list[ast.stmt] | None:
    """Where a function only hands its arguments to a recursion, it can be that recursion."""
    match block:
        case [ast.Return(ast.Call(ast.Name(trees.RECURSIVE), [ast.Lambda() as function, *given]))]:
            passed = [getattr(each, "id", "") for each in given]
        case _:
            return None
    itself, *own = trees.parameters_of(function)
    calls = [part.func for part in ast.walk(function) if isinstance(part, ast.Call)]
    is_only_called = sum(getattr(each, "id", "") == itself for each in calls) == trees.count_uses(
        itself, function
    )
    unused = {each for each in parameters if not trees.count_uses(each, function)}
    if not name or not is_only_called or len(unused.intersection(passed)) < len(passed):
        return None

    def redirect(part: ast.AST) -> ast.AST:
        match part:
            case ast.Call(ast.Name(found), arguments) if found == itself:
                new = dict(zip(passed, arguments, strict=True))
                return call(variable(name), *[new.get(each, variable(each)) for each in parameters])
        return part

    body = trees.rename(function.body, dict(zip(own, passed, strict=True)))
    return statements(trees.rewrite(body, redirect), split=True)


def _looped(name: str, parameters: Sequence[str], block: list[ast.stmt]) -> list[ast.stmt]:
    """As a `while` loop, if the function calls itself only as its last step."""

    def jump(node: ast.AST) -> ast.AST:
        match node:
            case ast.Return(ast.Call(ast.Name(found), arguments)) if found == name:
                pairs = zip(parameters, arguments, strict=True)
                changed = {old: new for old, new in pairs if getattr(new, "id", None) != old}
                targets, values = [*map(variable, changed)], [*changed.values()]
                if len(changed) == 1:
                    return ast.Assign([targets[0]], values[0])
                return ast.Assign([ast.Tuple([*targets])], ast.Tuple(values))
        return node

    def continued(body: list[ast.stmt]) -> list[ast.stmt]:
        nested = [
            ast.If(s.test, continued(s.body), []) if isinstance(s, ast.If) else s for s in body
        ]
        return nested if isinstance(body[-1], ast.Return) else [*nested, ast.Continue()]

    whole = ast.Module(block, [])
    looped = trees.rewrite(whole, jump)
    if trees.count_uses(name, looped) or not trees.count_uses(name, whole) or _has_closure(whole):
        return block
    body = continued(looped.body)
    return [
        ast.While(
            ast.Constant(True), body[: -1 if isinstance(body[-1], ast.Continue) else None], []
        )
    ]
