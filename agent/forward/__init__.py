"""A variational forward model, and a learner built on it. They need the extra `neural`."""

from typing import TYPE_CHECKING

from synth.errors import needs_extra

__all__ = ["ForwardAgent"]

if TYPE_CHECKING:
    from agent.forward.learner import ForwardAgent
else:
    # Loaded on first use, so that `python -m agent.forward` can start without the extra.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'agent.forward' has no attribute {name!r}")
        with needs_extra("neural"):
            from agent.forward.learner import ForwardAgent
        return ForwardAgent
