"""From a specification to a program: top-down deduction that meets a bottom-up bank.

A *column* is one input, on which every term has a value. A *goal* is a type and the values allowed
on some columns. A *context* is the variables in scope with their values on each column, and the
bank of terms over them; a *row* is one such term. A *witness* is a primitive's inverse: from its
outputs, goals for its arguments, or *proposals* for constant ones such as a date format. A *rule*
reduces a goal to *subproblems*, and a *derivation* is a solved goal. A *fit* meets every example;
a *slip* is one mistyped example. *Effort* is counted in steps, each about one look-up of a goal.
Start at `search.py`.
"""
