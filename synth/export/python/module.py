"""The module being written: the imports, constants and helpers that its functions reach."""

import ast
import builtins
import inspect
import keyword
import re
import sys
from dataclasses import dataclass
from functools import partial, reduce
from itertools import count
from math import isfinite
from types import FunctionType, ModuleType
from typing import Any

from primitives.primitive import Primitive
from primitives.values import Just
from synth.errors import InputError
from synth.export.python.source import (
    Namespace,
    assignment_source,
    class_source,
    function_source,
    is_installed,
    is_ours,
    namespace_of,
    outer_names,
)
from synth.export.python.trees import (
    Node,
    assign,
    call,
    constant,
    fill,
    names_in,
    rename,
    rewrite,
    variable,
)
from synth.lang.converters import CONSTRUCTORS
from synth.lang.python.objects import RUN_FROM_SOURCE
from synth.lang.python.spellings import Generated

_TAGGED = [constructor for sides in CONSTRUCTORS.values() for constructor in sides]


class Module:
    def __init__(self, main: str, *, maybe_as_none: bool = False) -> None:
        """With `maybe_as_none`, copied primitives use None for Nothing, and `x` for `Just x`."""
        self._main, self.maybe_as_none = main, maybe_as_none
        self._declared: dict[Generated, str] = {}
        self._statements: dict[str, ast.stmt] = {}
        """By the name that each binds; a statement comes after those that it needs."""
        self._taken = {main, *vars(builtins), *keyword.kwlist}
        self._carried: dict[tuple[int, str], tuple[str, Any]] = {}
        """Names by identity. Each value is kept, so that its identity is not reused."""

    def claim(self, wanted: str) -> str:
        """An unused name like `wanted`."""
        stem = re.sub(r"\W", "_", wanted)
        stem = stem if stem.isidentifier() and stem.strip("_") else "helper"
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        self._taken.add(name := next(name for name in names if name not in self._taken))
        return name

    def add(self, name: str, statement: ast.stmt) -> None:
        self._statements[name] = statement

    def refer(self, value: Any, name: str = "", namespace: Namespace | None = None) -> ast.Name:
        """A name for a live value, which was found as `name` in `namespace`."""
        value = value.function if isinstance(value, Primitive) else value
        own_name = getattr(value, "__name__", "<lambda>")
        if own_name != self._main and vars(builtins).get(own_name, self) is value:
            return variable(own_name)
        key = id(value), name if isinstance(value, int | float | str | bytes) else ""
        if key not in self._carried:
            is_named = own_name != "<lambda>" and not isinstance(value, ModuleType)
            alias = self.claim(own_name if is_named else name or own_name)
            self._carried[key] = alias, value
            self.add(alias, self._statement(alias, value, name, namespace or {}))
        return variable(self._carried[key][0])

    def import_class(self, cls: type) -> ast.Name:
        """A name for a user's own class. A copy would not recognise its instances."""
        home, key = sys.modules.get(cls.__module__), (id(cls), "")
        if key not in self._carried and not cls.__module__.startswith(RUN_FROM_SOURCE):
            outermost, *inner = cls.__qualname__.split(".")
            if "<locals>" in inner or not hasattr(home, outermost):
                raise InputError(
                    f"cannot export {cls.__name__}: define it at the top level of a module"
                )
            alias = self.claim(cls.__name__)
            self._carried[key] = alias, cls
            if inner:
                owner = self.import_class(getattr(home, outermost))
                self.add(alias, assign(alias, reduce(ast.Attribute, inner, owner)))  # type: ignore[arg-type]
            else:
                self.add(alias, ast.ImportFrom(cls.__module__, [_alias(outermost, alias)], 0))
        return self.refer(cls)

    def declare_class(self, spelling: Generated) -> ast.Name:
        """A dataclass for a constructor of a `data` declaration."""
        if spelling not in self._declared:
            name = self._declared[spelling] = self.claim(spelling.name)
            fields = "; ".join(f"{each}: object" for each in spelling.attributes) or "pass"
            source = f"@{self.refer(dataclass).id}(frozen=True)\nclass {name}: {fields}"
            self.add(name, ast.parse(source).body[0])
        return variable(self._declared[spelling])

    def link(self, node: Node, namespace: Namespace) -> Node:
        """The code, with everything that it reads from `namespace` carried into this module."""
        if self.maybe_as_none and namespace.get("Just") is Just:
            node = _with_none(node)
        outer = outer_names(node)
        found = {name: namespace[name] for name in outer if name in namespace}

        def rule(part: ast.AST) -> ast.AST:
            match part:
                case ast.Attribute(ast.Name(name), attribute) if _is_copied(found.get(name)):
                    value = getattr(found[name], attribute)
                    return self._mark(self.refer(value, attribute, vars(found[name])))
                case ast.Call(ast.Name("isinstance"), [value, ast.Name(name) as constructor]):
                    # By its tag, a value from magicsynth is as good as this module's own.
                    if is_ours(namespace.get("__name__", "")) and found.get(name) in _TAGGED:
                        return fill("value[0] == kind.tag", value=value, kind=constructor)
            return part

        node = rewrite(node, rule)
        used = set(names_in(node))
        aliases = {
            name: self.refer(found.get(name, vars(builtins).get(name)), name, namespace).id
            for name in outer
            if name in used and (name in found or name in vars(builtins))
            if not _is_copied(found.get(name))
        }
        return rename(node, aliases | {f"#{name}": name for name in self._taken})

    @staticmethod
    def _mark(name: ast.Name) -> ast.Name:
        """Sets a name of this module apart from the same name in the code being linked."""
        return variable(f"#{name.id}")

    def _statement(self, alias: str, value: Any, name: str, namespace: Namespace) -> ast.stmt:
        if isinstance(value, ModuleType):
            return ast.Import([_alias(value.__name__, alias)])
        home, own_name = getattr(value, "__module__", None), getattr(value, "__name__", "")
        home = "functools" if home == "_functools" else home
        if is_installed(home) and getattr(sys.modules.get(home or ""), own_name, None) is value:
            return ast.ImportFrom(home, [_alias(own_name, alias)], 0)
        definition: ast.FunctionDef | ast.ClassDef
        if isinstance(value, type):
            definition = self.link(class_source(value), vars(sys.modules[value.__module__]))
        elif callable(value) and isinstance(inspect.unwrap(value), FunctionType):
            definition = self._function(value)
        else:
            return assign(alias, self._constant(value, name, namespace))
        definition.name = alias
        return definition

    def _function(self, value: Any) -> ast.FunctionDef:
        function = inspect.unwrap(value)
        definition = function_source(function)
        # Only a decorator that has wrapped the function, as `cache` does, has more to do.
        definition.decorator_list = [
            decorator
            for decorator in definition.decorator_list
            if value is not function and not re.match(r"[\w.]*primitive\(", ast.unparse(decorator))
        ]
        definition.args.defaults = []
        definition = self.link(definition, namespace_of(function))
        definition.args.defaults = [self._express(item) for item in function.__defaults__ or ()]
        return definition

    def _constant(self, value: Any, name: str, namespace: Namespace) -> ast.expr:
        try:
            return self._express(value)
        except InputError:
            module = sys.modules.get(namespace.get("__name__", ""))
            if module and name in vars(module) and (source := assignment_source(module, name)):
                return self.link(*source)
            raise

    def _express(self, value: Any) -> ast.expr:
        """An expression for the value as it is now."""
        kind = type(value)
        if kind is float and not isfinite(value):
            return call(self.refer(float), constant(str(value)))
        if value is None or kind in (bool, int, float, str, bytes):
            return constant(value)
        if kind in (list, tuple):
            return (ast.List if kind is list else ast.Tuple)(list(map(self._express, value)))
        if kind in (set, frozenset):
            return call(self.refer(kind), self._express(sorted(value, key=repr)))
        if kind is dict:
            return ast.Dict([*map(self._express, value)], [*map(self._express, value.values())])
        if kind is re.Pattern:
            flags = [value.flags] if value.flags & ~re.UNICODE else []
            compiler = ast.Attribute(self.refer(re, "re"), "compile")
            return call(compiler, *map(constant, [value.pattern, *flags]))
        if kind is partial:
            named = [ast.keyword(key, self._express(item)) for key, item in value.keywords.items()]
            given = list(map(self._express, (value.func, *value.args)))
            return ast.Call(self.refer(partial), given, named)
        owner = getattr(value, "__objclass__", getattr(value, "__self__", None))
        if inspect.isroutine(value) and owner is not None and not isinstance(owner, ModuleType):
            return ast.Attribute(self._express(owner), value.__name__)
        if kind in (FunctionType, Primitive) or inspect.isbuiltin(value) or inspect.isclass(value):
            return self.refer(value)
        raise InputError(f"cannot export {value!r:.60}: assign it to a name at the top of a module")

    def render(self, main: ast.FunctionDef, comment: str, *wanted: ast.Name) -> str:
        """The source of `main`, after whatever it and the `wanted` names reach."""
        reached: set[str] = set()
        pending = [*names_in(main), *(name.id for name in wanted)]
        while pending:
            if (name := pending.pop()) in self._statements and name not in reached:
                reached.add(name)
                pending += names_in(self._statements[name])
        imports, blocks = list[str](), list[str]()
        for name, statement in self._statements.items():
            if name in reached:
                is_import = isinstance(statement, ast.Import | ast.ImportFrom)
                (imports if is_import else blocks).append(_text(statement))
        imports.sort(key=lambda line: (line.startswith("from"), line))
        head = "\n\n".join(filter(None, ['"""Written by magicsynth."""', "\n".join(imports)]))
        return "\n\n\n".join([head, *blocks, f"# {comment}\n{_text(main)}"]) + "\n"


def _with_none(node: Node) -> Node:
    """A primitive's code for Maybe, as it is where None stands for Nothing."""

    def rule(part: ast.AST) -> ast.AST:
        match part:
            case ast.Call(ast.Name("isinstance"), [value, ast.Name("Just")]):
                return fill("v is not None", v=value)
            case ast.UnaryOp(ast.Not(), ast.Compare(value, [ast.IsNot()], [other])):
                return ast.Compare(value, [ast.Is()], [other])
            case ast.Call(ast.Name("Just"), [value]) | ast.Attribute(value, "value"):
                return value
            case ast.Name("Nothing"):
                return constant(None)
        return part

    return rewrite(node, rule) if {"Just", "Nothing"} & {*names_in(node)} else node


def _is_copied(value: Any) -> bool:
    return isinstance(value, ModuleType) and not is_installed(value.__name__)


def _alias(name: str, alias: str) -> ast.alias:
    return ast.alias(name, None if name == alias else alias)


def _text(statement: ast.stmt) -> str:
    return ast.unparse(ast.fix_missing_locations(statement))
