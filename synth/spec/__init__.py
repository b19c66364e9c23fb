"""Specifications: examples, predicates, and the types that their values imply."""
