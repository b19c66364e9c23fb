"""`@loop` compiles a function over numpy arrays, and caches it as the enumerator's kernels are."""

from synth.enumerator.native.loops import loop

__all__ = ["loop"]
