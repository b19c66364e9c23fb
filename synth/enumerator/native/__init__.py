"""Machine code for primitives and for the enumerator's inner loops."""
