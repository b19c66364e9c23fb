"""Getting a column done, end to end in headless Chromium."""

import re

from playwright.sync_api import expect

from synth.cli import main

STAFF = (
    "Name;Team\r\nAda Lovelace;x\r\n\r\nGrace Hopper;y\r\nÉmilie Châtelet;z\r\nAlan =Turing;z\r\n"
)

# What was copied, as text and with the HTML's number of rows, and its cells.
CLIPBOARDS = {
    "Excel": ('a\t"x\n""y"""\r\nb\t5" nail\r\n', 2, [["a", 'x\n"y"'], ["b", '5" nail']]),
    "Excel, with an empty last cell": ("a\tb\r\nc\t\r\n", 2, [["a", "b"], ["c", ""]]),
    "Google Sheets": ('"one\ntwo"\t1\n"Al" Y\t2', 2, [["one\ntwo", "1"], ['"Al" Y', "2"]]),
    "LibreOffice": ('"a"\t"b\tc"\n\td\n', 2, [['"a"', "b\tc"], ["", "d"]]),
    "an unclosed quote": ('"a\t1\nb\t2\n', 0, [['"a', "1"], ["b", "2"]]),
    "a quote that a later cell closes": ('"a\t1\nb"\t2\n', 0, [['"a', "1"], ['b"', "2"]]),
    "the same, in one column": ('"a\nb\nc"\n', 3, [['"a'], ["b"], ['c"']]),
    "one cell of two lines": ('"a\nb"\n', 1, [["a\nb"]]),
}


def test_typing_fills_the_rest_and_a_choice_settles_a_doubt(user, page):
    user.type("06/06/2001\n05/05/1990\n02/04/1953\n")
    user.cell("Output", 1).click()
    user.type("6 June")
    expect(user.cell("Output", 2)).to_have_value("5 May")
    question = page.get_by_role("group", name="Row 3")
    question.get_by_role("button", name="2 April", exact=True).dblclick(delay=60)
    expect(page.locator("#filled-count")).to_have_text("1 filled")
    assert [row[1] for row in user.grid()] == ["6 June", "5 May", "2 April"]
    user.button("Accept row 2").click()
    expect(page.locator("#filled-count")).to_have_text("0 filled")
    assert user.copied(user.button("Copy column")) == "6 June\n5 May\n2 April"


def test_doubtful_and_failed_rows_are_counted_and_stepped_through(user, page):
    rows = ["06/06/2001\t6 June", *["05/05/1990\t"] * 70, "02/04/1953\t", "n/a\t"]
    user.paste("\n".join(rows))
    expect(page.locator("#summary")).to_contain_text(re.compile(r"71 filled.*1 failed", re.S))
    user.button("Next failed row").click()
    expect(user.cell("Output", 73)).to_be_focused()
    user.button("Previous doubtful row").click()
    expect(user.cell("Output", 72)).to_be_in_viewport()
    user.type("zzz")
    assert user.cell("Output", 71).input_value() == "5 May"  # until a new value replaces it
    user.cell("Output", 72).fill("2 April")
    expect(page.locator("#filled-count")).to_have_text("70 filled")


def test_a_download_is_what_the_command_writes_and_its_rule_fills_another_file(
    user, page, tmp_path
):
    (given := tmp_path / "staff.csv").write_bytes(STAFF.encode("utf-8-sig"))
    user.open(given)
    page.get_by_label("Title of column 3").fill("Last")
    user.cell("Last", 2).fill("Lovelace")
    user.cell("Last", 4).fill("Hopper")
    expect(user.cell("Last", 6)).to_have_value(re.compile("Turing"))
    typed = STAFF
    for old, new in ("Team", "Last"), (";x", "Lovelace"), (";y", "Hopper"):
        typed = typed.replace(old, f"{old};{new}")
    given.write_bytes(typed.encode("utf-8-sig"))
    assert main(["fill", str(given), "-c", "Last", "-o", str(tmp_path / "out.csv")]) == 0
    download = user.downloaded("Download")
    assert download.suggested_filename == "staff-filled.csv"
    assert download.path().read_bytes() == (tmp_path / "out.csv").read_bytes()
    assert user.copied(user.button("Copy column")).startswith("Last\nLovelace\n\nHopper\nChâtelet")
    assert "#" not in page.url
    expect(user.button("Copy link")).to_be_hidden()
    for tab, code in ("Excel", "=.*A2"), ("SQL", "Name"), ("Python", "def "):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel")).to_contain_text(re.compile(code))

    user.downloaded("Download rule").save_as(rule := tmp_path / "last.rule")
    (other := tmp_path / "next.tsv").write_text("Id\tName\n1\tEmmy Noether\n")
    user.open(other)
    expect(user.cell("Output", 2)).to_be_visible()
    page.locator("#open-rule-file").set_input_files(rule)
    expect(user.cell("Last", 2)).to_have_value("Noether")
    assert (
        user.downloaded("Download").path().read_text()
        == "Id\tName\tLast\n1\tEmmy Noether\tNoether\n"
    )


def test_a_dropped_file_gets_one_column_after_another(user, page):
    script = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "mail.csv"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(script, "Mail,User\nada@a.org,ada\nbob@b.net,\n")
    expect(user.cell("User", 3)).to_have_value("bob")
    page.get_by_label("Column to fill").select_option("+ New column")
    user.cell("Output", 2).fill("a.org")
    expect(user.cell("Output", 3)).to_have_value("b.net")
    written = user.downloaded("Download").path().read_text()
    assert written == "Mail,User,Output\nada@a.org,ada,a.org\nbob@b.net,bob,b.net\n"


def test_nothing_typed_is_lost(user, page, context, server):
    def is_back():
        expect(user.cell("Output", 2)).to_have_value("qp")

    user.type("abc\tcba\npq")
    page.reload()
    is_back()
    page.get_by_role("link", name="Dates").click()
    expect(user.cell("Date", 1)).to_be_visible()
    page.go_back()
    is_back()
    user.button("Clear").click()
    assert user.grid() == []
    user.button("Undo").click()
    is_back()
    page.get_by_label("Remove row 1").click()
    assert user.grid() == [["pq", ""]]
    user.button("Undo").click()
    is_back()
    user.cell("Input", 3).fill("xy")
    later = context.new_page()
    later.goto(server.url)
    expect(later.get_by_label("Output, row 3")).to_have_value("yx")


def test_a_mistake_is_outlined_in_view_and_named_by_its_row(user, page):
    rows = [f"[{n}, {n + 1}]\t{2 * n + 1 if n < 4 else ''}" for n in range(1, 60)]
    rows[44] = "[45, 46\t"
    user.paste("\n".join(rows))
    expect(page.get_by_role("alert")).to_contain_text("row 45")
    expect(page.locator("[aria-invalid=true]")).to_have_attribute("aria-label", "Input, row 45")
    expect(user.cell("Input", 45)).to_be_in_viewport()
    user.cell("Input", 45).fill("[45, 46]")
    expect(user.cell("Output", 45)).to_have_value("91")
    expect(page.locator("[aria-invalid=true]")).to_have_count(0)


def test_clipboards_are_read_as_spreadsheets_write_them(page):
    script = "async ([text, html]) => (await import('./clipboard.js')).readCells(text, html)"
    for name, (text, rows, cells) in CLIPBOARDS.items():
        assert page.evaluate(script, [text, "<tr><td>" * rows]) == cells, name


def test_each_pasted_cell_has_its_place(user, page):
    user.paste("2\t19.99\r\n3\t4.50\r\n6\t0.70\r\n")
    expect(user.cell("Output", 1)).to_be_focused()
    user.paste("39.98\r\n13.50\r\n")
    expect(user.cell("Output", 3)).to_have_value("4.20")
    user.button("Clear").click()
    user.paste("\t".join("abcdefghijklmn") + "\n" + "\t".join("ABCDEFGHIJKLMN"))
    user.type("k!\n")
    expect(user.cell("Output", 2)).to_have_value("K!")
    user.button("Clear").click()
    user.paste("Name\tBorn\nAda L\t1815\nAlan T\t1912")
    expect(user.cell("Born", 2)).to_have_value("1912")
    user.button("There is no header").click()
    expect(user.cell("Input 2", 1)).to_have_value("Born")
    user.button("Clear").click()
    user.paste('Name,Town\n"Lovelace, A",London\n')
    expect(user.cell("Name", 2)).to_have_value("Lovelace, A")
