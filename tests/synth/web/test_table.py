"""Getting a column done, end to end in headless Chromium."""

import re

from playwright.sync_api import expect

from synth.cli import main

STAFF = (
    "Name;Team\r\nAda Lovelace;x\r\n\r\nGrace Hopper;y\r\nÉmilie Châtelet;z\r\nAlan =Turing;z\r\n"
)


def test_typing_fills_the_rest_and_a_choice_settles_a_doubt(user, page):
    user.type("report.pdf\nphoto.png\narchive.tar.gz\n")
    user.cell("Output", 1).click()
    user.type("report")
    expect(user.cell("Output", 2)).to_have_value("photo")
    expect(page.locator(".confidence")).to_contain_text("% confident")
    question = page.get_by_role("group", name="Row 3")
    question.get_by_role("button", name="archive.tar", exact=True).dblclick(delay=60)
    expect(page.locator("#filled-count")).to_have_text("1 filled")
    assert [row[1] for row in user.grid()] == ["report", "photo", "archive.tar"]
    user.button("Accept row 2").click()
    expect(page.locator("#filled-count")).to_have_text("0 filled")
    assert user.copied(user.button("Copy column")) == "report\nphoto\narchive.tar"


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
    expect(user.cell("User", 3)).to_have_value("")  # nobody has said that it was to be filled
    user.button("Keep them").click()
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
    expect(user.button("Redo")).to_be_visible()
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


def test_numbers_keep_their_signs_and_zeros(user, page):
    user.paste("$1,204.50\t1204.50\n$35.00\t35.00\n-$5,160.65\t\n$12,000.10\t")
    expect(page.locator("#filled-count")).to_have_text("2 filled")
    assert [row[1] for row in user.grid()[2:]] == ["-5160.65", "12000.10"]


def test_rows_that_contradict_are_outlined_and_one_can_be_an_exception(user, page):
    user.paste("a b\tb\nc d\td\ne f\t\ng h\t\na b\t")
    expect(user.cell("Output", 3)).to_have_value("f")
    user.cell("Output", 5).fill("=odd")
    expect(page.get_by_role("alert")).to_contain_text("rows 1 and 5")
    expect(page.locator("[aria-invalid=true]")).to_have_count(2)
    expect(page.locator("#filled-count")).to_have_text("2 filled before your last change")
    user.cell("Input", 4).fill("x y")
    expect(user.cell("Output", 4)).to_have_value("")  # h would now be wrong
    user.button("Go to row 1").click()
    expect(user.cell("Output", 1)).to_be_focused()
    user.button("Keep row 5 as an exception").click()
    expect(user.cell("Output", 4)).to_have_value("y")
    page.reload()
    assert user.copied(user.button("Copy column")) == "b\nd\nf\ny\n'=odd"


def test_a_later_answer_can_fill_the_table(user, page):
    user.paste("ab cd\tcd\nef gh ij\t\nk\t\nl.m N op\t")
    expect(page.locator(".answer")).to_have_count(1)
    before = user.grid()
    user.button("More answers").click()
    expect(page.locator(".answer")).to_have_count(6)
    page.reload()
    expect(page.locator(".answer")).to_have_count(6)
    second = page.locator(".answer").nth(1)
    program = second.locator(".program").text_content()
    second.locator("summary").click()
    user.button("Fill by this rule").first.click()
    expect(page.locator(".program")).to_have_text([program])
    user.button("Learn from my cells instead").click()
    expect(page.locator(".program")).not_to_have_text([program])
    expect(page.locator(".answer").first).to_be_visible()
    assert user.grid() == before


def test_a_long_table_is_drawn_only_where_it_shows(user, page, tmp_path):
    lines = [
        "Mail,User",
        "ann7@a.org,ann7",
        "b2@cd.fr,b2",
        *(f"u{n}@b.net," for n in range(4, 5001)),
    ]
    (path := tmp_path / "long.csv").write_text("\n".join(lines))
    user.open(path)
    expect(page.locator("#filled-count")).to_have_text("4,997 filled")
    page.locator("#grid").evaluate("grid => grid.scrollTop = grid.scrollHeight")
    expect(user.cell("User", 5000)).to_have_value("u5000")
    assert page.locator("#body [role=row]").count() < 200


def test_letters_that_can_be_read_in_two_ways_are_the_users_to_choose(user, page, tmp_path):
    (path := tmp_path / "cz.csv").write_bytes("Name;Big\nDvořák;\nNěmcová;\n".encode("cp1250"))
    user.open(path)
    user.cell("Big", 2).fill("DVOŘÁK")
    page.get_by_label("Reads as").select_option(label="Dvořák")
    expect(user.cell("Big", 3)).to_have_value("NĚMCOVÁ")
    assert user.downloaded("Download").path().read_text("cp1250").endswith(";NĚMCOVÁ\n")
