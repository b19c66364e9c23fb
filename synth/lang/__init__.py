"""The typed lambda calculus: types, terms, syntax, evaluation and export."""
