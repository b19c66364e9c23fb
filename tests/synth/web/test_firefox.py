"""The main path in Firefox. Playwright drives only its own build, so this uses Mozilla's driver."""

import shutil

import pytest
from marionette_driver import By, keys
from marionette_driver.marionette import Marionette

VALUES = "return [...document.querySelectorAll('.target textarea')].map(cell => cell.value)"


@pytest.fixture
def firefox(tmp_path):
    if (path := shutil.which("firefox-esr") or shutil.which("firefox")) is None:
        pytest.skip("there is no firefox on PATH")
    prefs = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "browser.download.folderList": 2,  # the folder below
        "browser.download.dir": str(tmp_path),
    }
    settings = {"prefs": prefs, "gecko_log": str(tmp_path), "workspace": str(tmp_path)}
    browser = Marionette(port=0, app="fxdesktop", bin=path, headless=True, **settings)
    try:
        browser.start_session({"strictFileInteractability": False})
        browser.timeout.implicit = 120
        yield browser
    finally:
        browser.cleanup()


def test_from_a_file_to_the_filled_file(firefox, server, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def is_filled():
        return firefox.execute_script(VALUES) == ["73301", "07102"]

    (path := tmp_path / "towns.csv").write_text("Address,Zip\nAustin TX 73301,\nNewark NJ 07102,\n")
    firefox.navigate(server.url)
    find("[aria-label='Input, row 1']")
    find("#open-table-file").send_keys(str(path))
    find("[aria-label='Zip, row 2']").send_keys("73301" + keys.Keys.ENTER)
    server.wait_until(is_filled)
    firefox.refresh()
    server.wait_until(is_filled)
    find("#download:enabled").click()
    written = tmp_path / "towns-filled.csv"
    server.wait_until(lambda: written.exists() and written.read_text())
    assert written.read_text() == "Address,Zip\nAustin TX 73301,73301\nNewark NJ 07102,07102\n"
