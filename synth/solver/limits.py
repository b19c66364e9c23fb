"""Limits that several rules and witnesses set for the same reason."""

LEAST_EVIDENCE = 3
"""Examples, or distinct values. Any two agree with some rule by chance."""
DEAREST_SOURCE = 4
"""The cost of a list that the user may have had in mind, such as the fields of a text."""
SOURCES = 4
"""Of such lists, or of other readings of one input, only the first so many are worked on."""
SEARCHED_SOURCES = 2
"""And only so many where each needs a search of its own."""
CHECKED = 8
"""Of the rows that pass a quick test, only so many of the cheapest are run in full."""
RIVALS = 12
"""Fits or parts that are kept beside the best, to tell how sure it is."""
RIVAL_TESTS = 3
"""The same for a test. Each is tried in every tree."""
MOST_ITEMS = 200
"""Of a longer list, the rest is left to the verifier."""
STEPS_FOR_A_DIVISOR = 10
"""A greatest common divisor takes as long as so many comparisons."""
