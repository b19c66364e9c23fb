import pytest

import synth
from synth.lang import templates
from synth.lang.templates import Templates


@pytest.mark.parametrize(
    ("type", "library"),
    [
        ("[String] -> String", "strings"),
        ("Double -> [Double] -> Double", "default"),
        ("(a -> b) -> [a] -> [b]", "lists"),
    ],
)
def test_a_stream_prints_as_its_programs_do_with_fewer_layouts(type, library, monkeypatch):
    programs, laid_out, show_term = synth.enumerate(type, library)[:400], [], templates.show_term
    monkeypatch.setattr(templates, "show_term", lambda *a: laid_out.append(a) or show_term(*a))
    show = Templates(programs[0].type).show
    assert [show(each.term) for each in programs] == [*map(str, programs)]
    assert len(laid_out) < 360


def test_names_inside_literals_and_names_of_variables_are_left_alone():
    library = synth.Library.load("strings")
    for name in "s", "shout":
        library |= synth.primitive("String -> String", name=name)(str.upper)
    texts = [rf'\t -> "shout {{0}}" ++ {name} t' for name in ("s", "shout", "upper", "s")]
    programs = [synth.parse(text, library) for text in texts]
    show = Templates(programs[0].type).show
    assert [show(each.term) for each in programs] == [*map(str, programs)]


def test_names_that_a_case_moves_do_not_change_places():
    pairs = ("reverse", "reverse"), ("reverse", "init")
    texts = [rf"\xs -> case {f} xs of {{ [] -> {g} xs; _ : ys -> ys }}" for f, g in pairs]
    programs = [*map(synth.parse, texts)]
    show = Templates(programs[0].type).show
    assert [show(each.term) for each in programs] == [*map(str, programs)]
