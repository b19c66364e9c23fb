"""Edge cases, with the values that the Haskell report and Data.List give."""

from fractions import Fraction

import pytest

import synth
from primitives.values import FAIL, Just, Nothing

CASES = {
    'take (-1) "abc"': "",
    'drop (-1) "abc"': "abc",
    'takeEnd 0 "abc"': "",
    'takeEnd 5 "abc"': "abc",
    'takeEnd (-1) "abc"': "",
    'dropEnd 0 "abc"': "abc",
    'dropEnd 5 "abc"': "",
    'dropEnd (-1) "abc"': "abc",
    "dropUntilEq ' ' \"a b c\"": "b c",
    "dropUntilEq ' ' \"abc\"": "",
    'splitAt (-1) "ab"': ("", "ab"),
    'slice (-2) 2 "abc"': "ab",
    'rotate (-1) "abc"': "cab",
    'rotate 3 ""': "",
    "lastIndex 1 [1, 2, 1, 3]": 2,
    '[lcsLength "kitten" "sitting", lcsLength "" "a", lcsLength "ab" "ba"]': [4, 0, 1],
    '[editDistance "kitten" "sitting", editDistance "" "ab", editDistance "ab" ""]': [3, 2, 2],
    'stride 2 "abcde"': "ace",
    'chunksOf 2 "abcde"': ["ab", "cd", "e"],
    "insertAt 9 'x' \"ab\"": "abx",
    '[removeAt (-1) "ab", removeAt 2 "ab", swapAt 0 2 "ab"]': ["ab", "ab", "ab"],
    "replaceAt 1 0 [7]": [7],
    'swapAt 0 2 "abc"': "cba",
    "replicate (-2) 1": [],
    "intersperse 0 [1, 2]": [1, 0, 2],
    'intercalate ", " ["", "a", ""]': ", a, ",
    'interleave "a" "123"': "a123",
    'transpose ["abc", "", "d", "ef"]': ["ade", "bf", "c"],
    'subsequences "abc"': ["", "a", "b", "ab", "c", "ac", "bc", "abc"],
    'permutations "abc"': ["abc", "bac", "cba", "bca", "cab", "acb"],
    'take 8 (drop 6 (permutations "1234"))': [
        *("4321", "3421", "3241", "4231", "2431", "2341", "4123", "1423")
    ],
    'inits ""': [""],
    'group ""': [],
    'group "aaba"': ["aa", "b", "a"],
    "groupBy (<) [1, 3, 2, 0, 4]": [[1, 3, 2], [0, 4]],
    "nubBy (<) [2, 3, 1]": [2, 1],
    'union "aab" "bcc"': "aabc",
    'intersect "aabc" "ca"': "aac",
    '"abab" \\\\ "ba"': "ab",
    'sortOn length ["bb", "c", "aa"]': ["c", "bb", "aa"],
    'sortBy (comparing length) ["bb", "c", "aa", "", "a"]': ["", "c", "a", "bb", "aa"],
    "sort [Just 1, Nothing]": [Nothing, Just(1)],
    "insert 2 [1, 3, 0]": [1, 2, 3, 0],
    "foldr (-) 0 [1, 2, 3]": 2,
    "foldl (-) 0 [1, 2, 3]": -6,
    "scanr (-) 0 [1, 2, 3]": [2, -1, 3, 0],
    "scanl1 (+) []": [],
    "mapAccumR (\\s x -> (s + x, s)) 0 [1, 2, 3]": (6, [5, 3, 0]),
    'isSuffixOf "" "a"': True,
    'isSuffixOf "aa" "a"': False,
    'isInfixOf "" ""': True,
    'runs isDigit "12a3"': ["12", "3"],
    'lines "a\\n\\nb\\n"': ["a", "", "b"],
    'lines ""': [],
    'unlines ["a", ""]': "a\n\n",
    'words " a \\t b\\n"': ["a", "b"],
    'splitOn "," ",a,"': ["", "a", ""],
    '(before "-" "ab", after "-" "ab")': ("ab", ""),
    '(beforeLast "-" "a-b-c", afterLast "-" "a-b-c")': ("a-b", "c"),
    "padLeft 3 '0' \"7\"": "007",
    "toUpper 'ß'": "ß",
    "toLower 'İ'": "i",
    "isDigit '٣'": False,
    'map digitToInt "9aF"': [9, 10, 15],
    "[div (-7) 2, mod (-7) 2, quot (-7) 2, rem (-7) 2, quot 7 (-2), rem 7 (-2)]": [
        *(-4, 1, -3, -1, -3, 1)
    ],
    "[gcd 0 0, gcd (-4) 6, lcm 0 0, lcm (-4) 6]": [0, 2, 0, 12],
    "[0 ^ 0, (-1) ^ 1000001, 2 ^ 61]": [1, -1, 2**61],
    "filter isPrime [-3 .. 10]": [2, 3, 5, 7],
    "[5, 3 .. 0]": [5, 3, 1],
    "[1, 3 .. 0]": [],
    "['a', 'c' .. 'f']": "ace",
    "map round [0.5, 1.5, 2.5, -0.5]": [0, 2, 2, 0],
    "properFraction (-1.5)": (-1, -0.5),
    "map show [0.1, 0.05, 1.0e7, 1234.5, -0.00125]": [
        *("0.1", "5.0e-2", "1.0e7", "1234.5", "-1.25e-3")
    ],
    'read " -12 " + 0': -12,
    "(1 % 2) ^^ (-2) + 1 % 3": Fraction(13, 3),
    "[Just (0.1 + 0.2)] ~= [Just 0.3]": True,
    "[1.0] ~= [1.001]": False,
    "iterate (* 2) 1 !! 10": 1024,
    "(total head 7 [], total head 7 [1])": (7, 1),
    '(total init "", total init "ab", total tail "x" "")': ("", "a", "x"),
    "((+) . negate `on` abs . pred) 3 7": 4,
    "[0o17, 0O7, -0x1e]": [15, 7, -30],
    'map read ["0x10", "0O17", " ( (-5) ) ", "- 7"] ++ [0]': [16, 15, -5, -7, 0],
    'map read ["0x10", "(-1.5)", "1e2"] ++ [0.5]': [16.0, -1.5, 100.0, 0.5],
    "iF True 1 (head [])": 1,
    "False && head []": False,
    "fromMaybe (head []) (Just 1)": 1,
}

UNDEFINED = [
    *(
        'head ""',
        'tail ""',
        'init ""',
        '"abc" !! (-1)',
        '"abc" !! 3',
    ),
    *("div 1 0", "2 ^ (-1)", "10 ^ 4000", "3 ^ 999999999999", "maximum (drop 1 [1])", "chr (-1)"),
    *('read "1_0" + 0', 'read "+1" + 0', 'read "٣" + 0', 'read "-" + 0', 'read "nan" + 0.5'),
    *('read "0x" + 0', 'read "0o8" + 0', 'read "1f" + 0', 'read "(1" + 0', 'read "--1" + 0.5'),
    *("digitToInt 'g'", "intToDigit (-1)", "sqrt (-1)", "1 / 0", "fromJust Nothing + 1"),
    *('splitOn "" "a"', 'chunksOf 0 "a"', "[1, 1 .. 2]", "iterate succ 0 !! (-1)"),
    *("replicate 999999999999 0", "[1 .. 999999999999]", "padLeft 999999999999 'x' \"\""),
]


@pytest.mark.parametrize(("expression", "expected"), CASES.items(), ids=list(CASES))
def test_value(expression, expected):
    assert repr(synth.parse(expression)()) == repr(expected)


@pytest.mark.parametrize("expression", UNDEFINED)
def test_undefined(expression):
    assert synth.parse(expression).attempt() is FAIL
