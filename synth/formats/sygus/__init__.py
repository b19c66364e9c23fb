"""SyGuS programming-by-example problems over strings, in the syntax of version 1 or 2."""

from synth.formats.sygus.problem import Answer, Problem
from synth.formats.sygus.reader import load, loads

__all__ = ["Answer", "Problem", "load", "loads"]
