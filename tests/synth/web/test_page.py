"""Predicates and their answers, end to end in headless Chromium."""

from urllib.parse import urlencode

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=document.title=1>"
FULL = {"event": "error", "reason": "refused", "message": "too many requests are waiting"}


def test_from_claims_to_python(user, page):
    user.ask('f "abc" == "cba"\nf "hello" == "olleh"')
    best = page.locator(".answer").first
    expect(best.locator(".type")).to_have_text("String -> String")
    best.get_by_label("Argument 1").fill("drawer")
    expect(best.locator("output")).to_have_text('"reward"')
    exec(user.copied(best.locator(".copy")), module := {})
    assert module["f"]("xyz") == "zyx"


def test_a_double_click_on_a_choice_adds_one_example(user, page):
    user.ask("f 2 == 4")
    page.locator(".choices button:enabled:has(code)").first.dblclick(delay=60)
    expect(page.locator(".answer").first).to_be_visible()
    first, second = page.locator("#text").input_value().split("\n")
    assert (first, second[:5]) == ("f 2 == 4", "&& f ")
    page.go_back()
    user.button("Other…").first.click()
    user.type("7")
    assert page.locator("#text").input_value().endswith(" == 7")


def test_markup_stays_text(user, page):
    user.paste(f"a\t{MARKUP}a\n{MARKUP}\t")
    expect(page.locator(".program").first).to_contain_text("onerror")
    expect(page.get_by_role("tabpanel").first).to_contain_text("onerror")
    expect(page.locator("output").first).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0
    user.ask(f'"{MARKUP}"')
    expect(page.locator("#outcome")).to_have_text(f'"{MARKUP}" :: String')
    user.ask(f'f "😀😀{MARKUP}" ==\n  revrse "a"')
    expect(page.get_by_role("alert")).to_contain_text("did you mean 'reverse'")
    expect(page.locator("mark")).to_have_text("revrse")
    assert page.locator("main img").count() == 0
    assert page.title() == "magicsynth"


def test_links_reloads_and_back_bring_back_the_query_and_its_answers(user, page, server):
    text = '"a&b=c #100% é+" ++ "!"'
    user.ask(text)
    link = user.copied(user.button("Copy link"))
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#outcome")).to_contain_text("a&b=c #100% é+!")
    page.get_by_role("link", name="Programs of a type").click()
    for count in 10, 15:
        user.button("More answers").click()
        expect(page.locator(".answer")).to_have_count(count)
    page.reload()
    expect(page.locator(".answer")).to_have_count(15)
    page.locator("#text").fill("[a] -> a")
    expect(page.locator("#old")).to_be_visible()
    expect(user.button("More answers")).to_be_hidden()
    page.go_back()
    expect(page.locator("#text")).to_have_value(text)
    page.goto(f"{server.url}#{urlencode({'rows': '[[1,'})}")
    expect(page.get_by_role("alert")).to_contain_text("damaged")


def test_more_answers_stays_with_progress_and_errors_beside_it(user, page, context, server):
    page.set_viewport_size({"width": 360, "height": 640})
    user.ask("[a] -> [a]")
    more, status = user.button("More answers"), page.locator("#status")
    expect(status).to_contain_text("5 answers in")
    with server.dawdling(), server.dawdling(), server.stream("search", text="1") as ahead:
        next(ahead)
        more.click()
        expect(status).to_have_text("Waiting for a free worker, behind 1 more…")
        ahead.close()
        expect(status).to_have_text("Waiting for a free worker…")
        page.keyboard.press("Escape")
        expect(status).to_have_text("Stopped with 5 answers")
    page.route("**/api/search", lambda route: route.fulfill(status=503, json=FULL), times=1)
    more.click()
    expect(status).to_have_text(FULL["message"])
    context.set_offline(True)
    more.click()
    expect(status).to_contain_text("does not answer")
    expect(status).to_be_in_viewport()
    context.set_offline(False)
    more.click()
    expect(page.locator(".answer")).to_have_count(10)


def test_a_trial_that_must_wait_shows_no_old_result(user, page, server):
    user.ask(r"\s -> reverse s :: String")
    argument, output = page.get_by_label("Argument 1"), page.locator("output")
    argument.fill("ab")
    expect(output).to_have_text('"ba"')
    with server.stream("try", program="unruly", type="String -> Int", arguments=["dawdle"]):
        argument.fill("xyz")
        assert output.get_attribute("aria-busy") == "true"
        assert "ba" not in output.text_content()
    expect(output).to_have_text('"zyx"')


def test_every_starter_has_an_answer_that_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    starters = page.locator("#starters a").all()
    assert starters
    for starter in starters:
        with page.expect_response("**/api/search"):
            starter.click()
        expect(page.locator(".answer").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_stopping_or_leaving_frees_the_worker(user, page, server, hopeless):
    for leave in lambda: page.keyboard.press("Escape"), lambda: page.goto("about:blank"):
        with server.dawdling():
            user.ask(hopeless)
            expect(page.locator("#status")).to_contain_text("Searching String")
            leave()
            assert server.ask("search", text="1")[-1] == {"event": "done"}
