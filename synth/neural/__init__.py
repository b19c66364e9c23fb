"""Networks that read a problem and write its model. They need the extra `neural`."""

from synth.errors import needs_extra

with needs_extra("neural"):
    # Imported here so that every module of the package fails with the same advice.
    import optax  # noqa: F401

    from synth.neural.regression import fit, monomials

__all__ = ["fit", "monomials"]
