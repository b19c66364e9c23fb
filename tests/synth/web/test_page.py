"""The page, end to end in headless Chromium."""

import re
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "<img src=x onerror=document.title=1>"
PATIENCE_MS = 120_000

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def context():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        browser.close()


@pytest.fixture
def page(context, server):
    """Any error in a script, breach of the security policy or outside request fails the test."""
    faults = []
    page = context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda each: each.url.startswith(server.url) or faults.append(each.url))
    page.goto(server.url)
    yield page
    page.close()
    assert faults == []


def ask(page, text):
    page.get_by_role("radio", name="Predicate").check()
    page.get_by_role("textbox", name="Predicate").fill(text)
    page.keyboard.press("Enter")


def press(page, keys):
    for run in re.split("(\t)", keys):
        page.keyboard.press("Tab") if run == "\t" else page.keyboard.type(run)


def cell(page, name):
    return page.get_by_label(name, exact=True)


def copied(page, action):
    """What the action puts on the clipboard."""
    page.evaluate("navigator.clipboard.writeText('nothing')")
    action()
    for _ in range(PATIENCE_MS // 10):
        if (text := page.evaluate("navigator.clipboard.readText()")) != "nothing":
            return text
        page.wait_for_timeout(10)
    pytest.fail("nothing was copied")


def test_from_examples_to_python_by_keyboard_alone(page):
    for given, wanted in ("abc", "cba"), ("hello", "olleh"):
        press(page, f"{given}\t{wanted}")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Shift+Tab")
    press(page, "stressed\n")
    best = page.locator(".answer").first
    expect(best.locator(".type")).to_have_text("String -> String")
    expect(cell(page, "Output, row 3")).to_have_attribute("placeholder", "desserts")
    expect(page.locator("#stop")).to_be_hidden()
    box = best.get_by_label("Argument 1")
    for _ in range(12):
        page.keyboard.press("Tab")
        if box.evaluate("box => box === document.activeElement"):
            break
    press(page, "drawer\n")
    expect(best.locator("output")).to_have_text('"reward"')
    exec(copied(page, lambda: press(page, "\t\t\n")), module := {})
    assert module["f"]("xyz") == "zyx"


def test_one_click_on_an_output_adds_it_to_the_grid(page):
    press(page, "ba\tab\n")
    expect(page.locator("#stop")).to_be_hidden()
    page.get_by_role("button", name="Exemplify").click()
    page.locator(".choices button:enabled:has(code)").first.click()
    expect(cell(page, "Output, row 2")).not_to_have_value("")
    expect(page.locator(".answer").first).to_be_visible()
    rows = page.evaluate("JSON.parse(new URLSearchParams(location.hash.slice(1)).get('rows'))")
    assert all(rows[1])


def test_an_output_that_no_answer_gives_can_be_typed_into_the_predicate(page):
    ask(page, "f 2 == 4")
    page.get_by_role("button", name="Other").first.click()
    press(page, "7")
    first, second = page.locator("#text").input_value().split("\n")
    assert (first, second[:5], second[-5:]) == ("f 2 == 4", "&& f ", " == 7")
    expect(page.locator("#exemplify")).to_be_hidden()


def test_markup_stays_text(page):
    press(page, f"a\t{MARKUP}a")
    cell(page, "Input, row 2").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".program").first).to_contain_text("onerror")
    expect(page.locator(".python").first).to_contain_text("onerror")
    expect(page.locator("output").first).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0
    ask(page, f'"{MARKUP}"')
    expect(page.locator("#outcome")).to_have_text(f'"{MARKUP}" :: String')
    ask(page, f'f "{MARKUP}" == nope')
    expect(page.locator("#mirror")).to_contain_text(MARKUP)
    expect(page.locator("mark")).to_have_text("nope")
    assert page.locator("main img").count() == 0
    assert page.title() == "magicsynth"


def test_mistakes_are_marked_where_they_are(page):
    press(page, "1\t2\t\t2\t3\t\t3\t[4]\n")
    expect(cell(page, "Output, row 3")).to_have_attribute("aria-invalid", "true")
    ask(page, 'f "😀😀" ==\n  revrse "a"')
    expect(page.get_by_role("alert")).to_contain_text("did you mean 'reverse'")
    expect(page.locator("mark")).to_have_text("revrse")
    press(page, "x")
    expect(page.get_by_role("alert", include_hidden=True)).to_be_empty()


def test_a_link_brings_back_the_query_and_so_does_the_back_button(page, server):
    text = '"a&b=c #100% é+" ++ "!"'
    ask(page, text)
    link = copied(page, page.get_by_role("button", name="Copy link").click)
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#outcome")).to_contain_text("a&b=c #100% é+!")
    page.get_by_role("link", name="Programs of a type").click()
    expect(page.locator(".answer")).to_have_count(5)
    page.get_by_role("button", name="More answers").click()
    expect(page.locator(".answer")).to_have_count(10)
    page.go_back()
    expect(page.locator("#text")).to_have_value(text)
    page.goto(f"{server.url}#{urlencode({'rows': '[[1,'})}")
    expect(page.get_by_role("alert")).to_contain_text("damaged")


def test_every_starter_has_an_answer_that_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    starters = page.locator("#starters a").all()
    assert starters
    for starter in starters:
        with page.expect_response("**/api/search"):
            starter.click()
        expect(page.locator(".answer").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_cells_pasted_from_a_spreadsheet(page):
    copied = 'a\t1\t"x\n""y"""\r\nb\t\t5" nail\r\nc\t3\t\r\nd\t4\tz\r\n'
    page.evaluate("text => navigator.clipboard.writeText(text)", copied)
    page.keyboard.press("ControlOrMeta+V")
    expect(cell(page, "Output, row 4")).to_have_value("z")
    cells = [each.input_value() for each in page.locator("#grid input").all()]
    assert cells == ["a", "1", r'"x\n\"y\""', "b", "", '5" nail', "c", "3", "", "d", "4", "z"]


def test_rows_move_up_and_lose_their_filled_outputs_when_one_is_removed(page):
    press(page, "ab\tba\t\txyz\tzyx\t\tpq\n")
    expect(cell(page, "Output, row 3")).to_have_attribute("placeholder", "qp")
    page.get_by_role("button", name="Remove row 1").click()
    cells = [each.input_value() for each in page.locator("#grid input").all()]
    assert cells == ["xyz", "zyx", "pq", ""]
    expect(page.locator(".filled")).to_have_count(0)


def test_stopping_or_leaving_frees_the_worker(page, server, hopeless):
    for leave in lambda: page.keyboard.press("Escape"), lambda: page.goto("about:blank"):
        with server.dawdling():
            ask(page, hopeless)
            expect(page.locator("#status")).to_contain_text("Searching String")
            leave()
            assert server.ask("search", text="1")[-1] == {"event": "done"}
