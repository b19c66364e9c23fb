"""A rule gives the same on a long table, which it takes a layout at a time, as row by row."""

from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import synth
from synth.filler import blindness
from synth.filler.blindness import sight_of
from synth.filler.bulk import Layouts, by_layout
from synth.filler.running import Runner

ALPHABETS = ["abcdefgxyz", "ABCDXYZ", "0123456789", "éøжяω", "ÉЖΩ"]
MARKS = [*" -.,'@()#/", "  ", ". ", "ß", "Σ", "ı", "İ", "ǅ", "中", "\u0301", "٣", "Ѡ", "\n", "😀"]
CLASSES = [*blindness._CLASS_REACHES, "3 digits", "2 characters"]
MARKERS = [*(f"<{name}>" for name in CLASSES), " ", "-", "a", "Xy", "0", "é"]
STEPS = [
    *"strip upper lower capitalize title properCase tail init reverse".split(),  # noqa: SIM905
    *(f"{name} {n}" for name in ("take", "drop", "takeEnd", "dropEnd") for n in (1, 3)),
    *(f"filter {name}" for name in ("isAlpha", "isUpper", "isLower", "isAlphaNum", "isDigit")),
    *(f'{name} "{m}"' for name in ("before", "afterLast", "trimStart", "trimEnd") for m in " a0"),
    *(f'{name} "a" "X-"' for name in ("replace", "replaceFirst", "replaceWord")),
    "mid 2 2", "mid (-3) 2", "slice 1 3", "padLeft 9 '0'", "unwords . tail . words", "dropAccents",
    'intercalate "/" . chunksOf 2', "concat . map (take 1) . words", 'last . splitOn "-"',
]  # fmt: skip

cuts = st.sampled_from(["token", "field", "textBefore", "textAfter", "textFrom", "textThrough"])
markers = st.sampled_from(MARKERS)
steps = st.one_of(
    st.sampled_from(STEPS),
    st.builds('{} "{}" ({})'.format, cuts, markers, st.sampled_from([1, 2, -1])),
    st.builds('joinTokens "{}" "é"'.format, markers),
    st.builds('dropTokens "{}"'.format, markers),
)
bodies = st.recursive(
    st.sampled_from(["s", "s", "t"]),
    lambda inner: st.one_of(
        st.builds("({}) ({})".format, steps, inner),
        st.builds('({}) ++ "x" ++ ({})'.format, inner, inner),
        st.builds('if hasToken "{}" s then {} else {}'.format, markers, inner, inner),
    ),
    max_leaves=3,
)


@pytest.fixture(scope="module", autouse=True)
def small_groups():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("synth.filler.bulk._FEWEST_ALIKE", 2)
        yield


def cells(random, count):
    """Of one pattern of runs and marks, with runs of any length."""
    pattern = [random.choice([*ALPHABETS[:3] * 6, *ALPHABETS, *MARKS]) for _ in range(6)]
    return [
        "".join(
            "".join(random.choices(part, k=random.choice([1, 2, 3, 9, 12, 12, 14, 15, 20])))
            if part in ALPHABETS
            else part
            for part in pattern[: random.choice([0, 2, 6, 6])]
        )
        for _ in range(count)
    ]


@given(steps, bodies, st.integers(0, 2**32))
def test_a_layout_at_a_time_is_as_row_by_row(step, body, seed):
    program = synth.parse(f"(\\s t -> ({step}) ({body})) :: String -> String -> String")
    assume(sight := sight_of(program.term))
    random, run = Random(seed), Runner(program, {("a", "b"): "c"})
    columns = [cells(random, 300), ["Ab 1", "Cde 23"] * 150]
    results, lengths, failed, rest = by_layout(run, Layouts(columns, sight))
    assert lengths.tolist() == list(map(len, results))
    for index in failed:
        results[index] = None
    for index in {*range(300)} - {*rest}:
        assert results[index] == run((columns[0][index], columns[1][index]))


def test_words_of_any_length_have_one_layout():
    program = synth.parse(r'\s -> upper (token "<word>" (-1) s) ++ ", " ++ take 1 s')
    names = [f"Ann{'a' * n} Ёлкина{'я' * (n % 7)}" for n in range(1, 40)]
    results, _, _, rest = by_layout(
        lambda row: program(*row), Layouts([names], sight_of(program.term))
    )
    assert (results[0], len(rest)) == ("ЁЛКИНАЯ, A", 0)


@pytest.mark.parametrize(
    "text", ['token "<word>" 2 s', "showNumber \"0\" (readNumber '.' 1 s * 2)"]
)
@pytest.mark.parametrize("odd", ["", "x", "ab \0 7", "Ab 7 (x)", "ab 9" + " " * 2**21], ids=len)
def test_failures_and_doubts_are_those_of_a_short_table(text, odd):
    program = synth.parse(f"\\s -> {text}")
    runner = Runner(program, {(row,): program(row) for row in ["ab 12", "c 345", "def 6"]})
    rows = [f"{'q' * (1 + n % 5)} {n}" for n in range(2500)]
    rows[1000::100] = [odd, "12 ab", "-"] * 5
    short = [runner.over([rows[start : start + 500]]) for start in range(0, 2500, 500)]
    results, unlike = runner.over([rows])
    assert results == [result for part, _ in short for result in part]
    assert sorted(unlike) == [500 * n + at for n, (_, part) in enumerate(short) for at in part]
