"""The corpus of everyday programs stays readable as the language and its primitives change."""

from pathlib import Path

import synth

CORPUS = Path(__file__).parents[2] / "benchmarks" / "corpus"


def test_every_tenth_program_parses_with_its_stated_type():
    files = sorted(CORPUS.glob("*.txt"))
    assert files
    for file in files:
        _, *lines = file.read_text(encoding="utf-8").splitlines()
        for line in lines[::10]:
            _, source = line.split(" | ", 1)
            type = synth.parse(source).type
            assert file.name == "answers.txt" or source.endswith(f" :: {type}"), line
