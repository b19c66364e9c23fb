"""Program synthesis by typed enumeration.

From basic to advanced: `solve` and `solutions` turn examples into programs, `fill` completes a
column, `enumerate` streams every program of a type, `parse` reads one, and `Library` and
`primitive` choose what programs are made of.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from primitives.values import Just, Left, Nothing, Right
    from synth.enumerator.budget import Stopped
    from synth.enumerator.stream import enumerate
    from synth.errors import Failure, InputError
    from synth.filler.api import fill
    from synth.filler.rule import Rule
    from synth.library import Library, parse, primitive
    from synth.program import Program
    from synth.solver.api import solutions, solve
    from synth.solver.exemplify import exemplify
    from synth.solver.outcome import NotFound

__all__ = [  # noqa: RUF022
    "solve", "solutions", "NotFound", "exemplify", "fill", "Rule", "enumerate", "Stopped",
    "parse", "Program", "Library", "primitive", "Just", "Nothing", "Left", "Right", "Failure",
    "InputError",
]  # fmt: skip

# Names load on first use, so that `import synth` and `synth --help` are instant.
_HOMES = {
    "primitives.values": ("Just", "Left", "Nothing", "Right"),
    "synth.errors": ("Failure", "InputError"),
    "synth.program": ("Program",),
    "synth.library": ("Library", "parse", "primitive"),
    "synth.enumerator.budget": ("Stopped",),
    "synth.enumerator.stream": ("enumerate",),
    "synth.solver.api": ("solutions", "solve"),
    "synth.solver.exemplify": ("exemplify",),
    "synth.solver.outcome": ("NotFound",),
    "synth.filler.api": ("fill",),
    "synth.filler.rule": ("Rule",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(home), name))
        if name == "neural":
            return import_module("synth.neural")
        raise AttributeError(f"module 'synth' has no attribute {name!r}")

    def __dir__():
        return __all__
