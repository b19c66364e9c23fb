"""Filling a column of a table from its first few cells."""
