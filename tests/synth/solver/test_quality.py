"""Everyday requests: from two or three examples, the first answer is the one that a person means.

Each request lists its examples, and ends with one that the solver is not shown.
"""

from random import Random

import pytest

import synth

REQUESTS = {
    "first word": [("hello big world", "hello"), ("to be", "to"), ("carpe diem now", "carpe")],
    "last word": [("hello big world", "world"), ("to be", "be"), ("a b c defg", "defg")],
    "second word": [("one two three", "two"), ("a quick fox ran", "quick"), ("to be or", "be")],
    "initials": [("Ada Lovelace", "AL"), ("John von Neumann", "JvN"), ("Al B Cy Di", "ABCD")],
    "surname first": [
        ("Ada Lovelace", "Lovelace, Ada"),
        ("Alan Turing", "Turing, Alan"),
        ("Grace Hopper", "Hopper, Grace"),
    ],
    "surname and initial": [
        ("John Smith", "Smith, J."),
        ("Ada Lovelace", "Lovelace, A."),
        ("Kurt Gödel", "Gödel, K."),
    ],
    "greeting": [("Ann", "Hello, Ann!"), ("Robert", "Hello, Robert!"), ("Li", "Hello, Li!")],
    "address from names": [
        ("Ann", "Lee", "ann.lee@example.com"),
        ("Robert", "Frost", "robert.frost@example.com"),
        ("Jo", "March", "jo.march@example.com"),
    ],
    "user of an address": [("ann@a.org", "ann"), ("bob.k@mail.com", "bob.k"), ("x@y.io", "x")],
    "domain": [("ann@a.org", "a.org"), ("bob.k@mail.com", "mail.com"), ("x@y.co.uk", "y.co.uk")],
    "extension": [("notes.txt", "txt"), ("a.b.jpeg", "jpeg"), ("x.tar.gz", "gz")],
    "file name": [("/usr/bin/env", "env"), ("/a/notes.txt", "notes.txt"), ("/a/b/c/d", "d")],
    "in parentheses": [("Ann (42) x", "42"), ("R2 (seven)", "seven"), ("a b (cde) f", "cde")],
    "digits only": [("(555) 123-4567", "5551234567"), ("a1b22", "122"), ("9 x.8", "98")],
    "dashes for spaces": [("a b c", "a-b-c"), ("big cat", "big-cat"), ("w x y z", "w-x-y-z")],
    "slug": [("Hello Big World", "hello-big-world"), ("A Cat", "a-cat"), ("X Yz W", "x-yz-w")],
    "capitalise each word": [("ab cd", "Ab Cd"), ("the big cat", "The Big Cat"), ("x yz", "X Yz")],
    "reverse the words": [("a bc d", "d bc a"), ("big cat", "cat big"), ("w x y zz", "zz y x w")],
    "reverse each word": [("ab cde", "ba edc"), ("big red cat", "gib der tac"), ("xy z", "yx z")],
    "squeeze spaces": [("a   b ", "a b"), (" big  red cat", "big red cat"), ("x  y   z", "x y z")],
    "count words": [("a bc d", 3), ("big cat", 2), ("one", 1), ("v w x y z", 5)],
    "count a letter": [("banana", "a", 3), ("hello", "l", 2), ("cat", "z", 0), ("aab", "b", 1)],
    "palindrome": [("level", True), ("label", False), ("noon", True), ("abca", False)],
    "reorder a date": [
        ("2021-03-15", "15/03/2021"),
        ("1999-12-01", "01/12/1999"),
        ("2005-07-28", "28/07/2005"),
    ],
    "pad with zeros": [("7", "0007"), ("123", "0123"), ("45", "0045")],
    "sum of a text": [("1 2 3", 6), ("10 25", 35), ("4 4 4 100", 112)],
    "join with commas": [(["a", "b", "c"], "a, b, c"), (["x", "yz"], "x, yz"), (["q"], "q")],
    "longest word": [("a large zoo", "large"), ("three is ok", "three"), ("an apple pie", "apple")],
    "double each": [([1, 2, 3], [2, 4, 6]), ([10, 7], [20, 14]), ([5, 0, -3], [10, 0, -6])],
    "squares": [([1, 2, 3], [1, 4, 9]), ([10, 7], [100, 49]), ([5, -3], [25, 9])],
    "evens": [([1, 2, 3, 4], [2, 4]), ([8, 6, 7, 10, 5], [8, 6, 10]), ([3, 12, 9], [12])],
    "positives": [([1, -2, 3], [1, 3]), ([-5, 0, 8, 2, -1], [8, 2]), ([4, 0, -9, 1], [4, 1])],
    "descending": [([1, 3, 2], [3, 2, 1]), ([5, 9, 0, 7], [9, 7, 5, 0]), ([2, 8, 2], [8, 2, 2])],
    "second largest": [([1, 9, 4], 4), ([7, 2, 8, 3], 7), ([5, 6, 0, 9], 6), ([3, 10, 20, 1], 10)],
    "spread": [([3, 9, 4], 6), ([17, 2, 8], 15), ([5, 6, 1, 30], 29)],
    "running total": [([1, 2, 3], [1, 3, 6]), ([5, 5, 0, 2], [5, 10, 10, 12]), ([4, 9], [4, 13])],
    "without repeats": [([1, 2, 1, 3], [1, 2, 3]), ([5, 5, 4], [5, 4]), ([9, 0, 0, 9], [9, 0])],
    "dot product": [([1, 2], [3, 4], 11), ([2, 0, 5], [7, 1, 3], 29), ([6, 1], [2, 9], 21)],
    "swap the ends": [
        ([1, 2, 3, 4], [4, 2, 3, 1]),
        ([9, 5, 7, 0, 6], [6, 5, 7, 0, 9]),
        ([8, 1, 4, 4, 2, 3], [3, 1, 4, 4, 2, 8]),
    ],
    "flatten": [([[1], [2, 3]], [1, 2, 3]), ([[7, 5], [], [4]], [7, 5, 4]), ([[0], [9]], [0, 9])],
    "average": [([1.0, 2.0], 1.5), ([3.0, 5.0, 10.0], 6.0), ([2.0, 2.5, 4.5, 1.0], 2.5)],
    "factorial": [(3, 6), (4, 24), (5, 120), (7, 5040)],
    "sum of digits": [(123, 6), (905, 14), (48, 12)],
    "Fahrenheit": [(0, 32), (100, 212), (25, 77), (-40, -40)],
}  # fmt: skip


@pytest.mark.parametrize("name", REQUESTS)
def test_the_first_answer_is_the_one_meant(name):
    *shown, (*inputs, output) = REQUESTS[name]
    program = synth.solve(shown, timeout=60, effort=1_500_000)
    assert program.attempt(*inputs) == output, str(program)


def test_a_total_runs_over_the_numbers_up_to_the_argument():
    examples = [(10, 17), (20, 77), (5, 10), (28, 100), (9, 17), (14, 41)]
    assert synth.solve(examples, timeout=60, effort=1_500_000)(30) == 129


def test_many_examples_support_more_cases_than_the_first_few_would():
    chance = Random(0)
    rows = [(*sorted(chance.sample(range(100), 4)), chance.randrange(100)) for _ in range(200)]
    examples = [(*row, "vwxyz"[sum(row[-1] >= each for each in row[:-1])]) for row in rows]
    program = synth.solve(examples[:150], timeout=60, effort=6_000_000)
    assert all(program(*inputs) == output for *inputs, output in examples[150:]), str(program)
