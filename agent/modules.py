"""Users' own tasks and learners, named as `module:name` or `file.py:name`."""

import os
import runpy
import sys
from importlib import import_module
from typing import Any

from synth.errors import InputError


def split(reference: str) -> tuple[str, str]:
    """The module or file, and the name in it; that is empty if there is none."""
    source, colon, name = reference.rpartition(":")
    return (source, name) if colon and not reference.endswith(".py") else (reference, "")


def members(source: str) -> dict[str, Any]:
    """All that a module or a `.py` file defines. The current folder is searched too."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        return runpy.run_path(source) if source.endswith(".py") else vars(import_module(source))
    except Exception as error:  # the user's module may raise anything
        raise InputError(f"cannot load {source!r}: {type(error).__name__}: {error}") from None
