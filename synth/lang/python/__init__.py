"""The boundary between Python's values and the language's.

Inside a program each type has one representation. Python has many for the same thing: a list of
numbers may be a `list`, a `tuple` or an array. A *form* says which of them some values use. Types
are inferred from forms, and results are given back in the form that the examples had.
"""
