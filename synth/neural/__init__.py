"""Networks that read a problem and write its model. All but running a guide needs JAX."""

from typing import TYPE_CHECKING, Any

from synth.errors import needs_extra

if TYPE_CHECKING:
    from synth.neural.regression import fit, monomials

__all__ = ["fit", "monomials"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    with needs_extra("neural"):
        from synth.neural import regression
    return getattr(regression, name)
