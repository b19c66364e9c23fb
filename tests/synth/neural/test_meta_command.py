import json

import pytest

from synth.cli import main

ROWS = [(1000 + 150.5 * i, i * i % 7) for i in range(12)]
CLEAN = "name,area,rooms,price\n" + "".join(
    f"flat {area},{area},{rooms},{3 * area - 20 * rooms + 5}\n" for area, rooms in ROWS
)


@pytest.fixture
def fit(tmp_path, capsys):
    def run(text, *options):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8", newline="")
        status = main(["meta", "fit", str(tmp_path / "table.csv"), "--target", "price", *options])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN + "Total,21933,23,65399\n",
        CLEAN.replace(",", ";").replace(".", ","),
        "\ufeffFlats\r\n\r\n" + CLEAN.replace("price", "Price").replace("\n", "\r\n"),
        CLEAN.replace(",1150.5,", ',"1,150.5",').replace(",3005.0", ',"$3,005.00"'),
        "," + "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines()))[1:],
    ],
)
def test_a_table_gives_the_same_weights_however_it_was_saved(fit, text):
    status, out, err = fit(text, "--json")
    found = {each["term"]: each["weight"] for each in json.loads(out)["weights"]}
    assert status == 0
    assert found == pytest.approx({"1": 5, "area": 3, "rooms": -20})
    assert "leaving out 'name'" in err


def test_the_model_is_printed_as_a_sum(fit):
    text = "x,price\n" + "".join(f"{x},{1 + 2 * x - x * x}\n" for x in range(10))
    assert fit(text, "--degree", "2")[1] == "price =\n  +1\n  +2 * x\n  -1 * x^2\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (CLEAN.replace(",1150.5,", ",,"), "row 3, column 'area' is empty"),
        (CLEAN.replace(",1150.5,", ",11S0,"), "row 3, column 'area' has '11S0'"),
        (CLEAN.replace(",1150.5,", ",1e999,"), "not a number"),
        (CLEAN.replace(",1150.5,", ',"1150,5",'), "decimal mark"),
        ("x;price\n1,250;2\n2,500;4\n", "--decimal"),
        (CLEAN.replace("price", "prize"), "did you mean 'prize'"),
        ("x,price\n", "no rows"),
        ("x,price\na,1\nb,2\n", "no column of numbers"),
    ],
)
def test_a_bad_table_is_explained(fit, text, complaint):
    status, out, err = fit(text)
    assert (status, out) == (2, "")
    assert complaint in err


def test_training_does_not_replace_a_file_unasked(tmp_path, capsys):
    (tmp_path / "mine.npz").write_text("precious")
    assert main(["meta", "train", "--out", str(tmp_path / "mine.npz")]) == 2
    assert "--force" in capsys.readouterr().err
    assert (tmp_path / "mine.npz").read_text() == "precious"
