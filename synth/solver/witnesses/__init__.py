"""Witnesses that propose constant arguments: which cut, format or rounding gives part of a text.

A bank could never enumerate every date format or delimiter. These read them off the examples, and
give whole terms, called proposals. `pieces.py` gathers them; `family.py` says how to add a kind.
"""
