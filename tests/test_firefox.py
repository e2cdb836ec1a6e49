"""Tests the main paths of the explorer and the report in Firefox, through its own driver."""

import shutil
from pathlib import Path

import pytest
from conftest import GO, run

# The driver cannot be imported on every version of Python.
marionette_driver = pytest.importorskip("marionette_driver", exc_type=ImportError)
KEYS = marionette_driver.keys.Keys


class Firefox:
    """The few steps that the test in Firefox needs. Each waits for its element."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, script):
        wait = marionette_driver.Wait(self.driver, timeout=30, interval=0.05)
        return wait.until(lambda it: it.execute_script(f"return {script}"), message=script)

    def find(self, selector):
        self.until("document.querySelector('main').dataset.address === location.hash")
        return self.until(f"document.querySelector({selector!r})")

    def click(self, *selectors):
        for selector in selectors:
            target = self.find(selector)
            self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", [target])
            mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
            mouse.pointer_move(0, 0, origin=target).click().perform()

    def press(self, *keys):
        self.driver.actions.sequence("key", "keyboard").send_keys("".join(keys)).perform()

    def expect(self, selector, text):
        self.until(f"document.querySelector({selector!r})?.textContent.includes({text!r})")


@pytest.fixture
def firefox():
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox")
    driver = marionette_driver.marionette.Marionette(
        bin=program, headless=True, port=0, gecko_log="firefox.log", workspace="."
    )
    driver.start_session()
    driver.set_window_rect(width=1280, height=1000)
    yield Firefox(driver)
    driver.quit(in_app=False)
    driver.cleanup()


def square(name):
    return f"[aria-label='{name}']"


def test_the_main_paths_work_in_firefox(firefox, chess_url, go_url):
    firefox.driver.navigate(chess_url)
    firefox.click(square("e2"), square("e4"), "#continuations a")
    firefox.expect("#line", "1.e4 c5")
    firefox.find("#field-Result").send_keys(KEYS.ARROW_DOWN)
    firefox.expect(".found", "result white")
    firefox.press(KEYS.ARROW_RIGHT)
    firefox.expect("#line", "1.e4 c5 2.")
    assert firefox.find("#field-Result").get_property("value") == "white"
    firefox.click("#games a")
    firefox.expect("#place", "Move 2 of")
    firefox.press(KEYS.ARROW_RIGHT * 5)
    firefox.expect("#place", "Move 4 of")
    firefox.find("#place")
    firefox.driver.refresh()
    firefox.expect("#place", "Move 4 of")
    firefox.driver.go_back()
    firefox.expect("#line", "1.e4 c5 2.")

    firefox.driver.navigate(f"{go_url}#/joseki")
    firefox.click(square("Q16"), ".below-stage .controls a")
    firefox.expect(".found h2", "Found in")
    firefox.click("nav a[href^='#/network']", "#map a:nth-of-type(2) > rect")
    firefox.expect(".found h2", "Pattern 2")
    firefox.click(".cards a", "nav a[href^='#/spectrum']", "[id='button-Next']")
    firefox.expect(".found h2", "Eigenvector 3")
    firefox.click(".cards a")
    firefox.expect(".found h2", "Played")

    run("report", GO, "--sample", "40", "--only", "info,network,tree,corners", "-o", "out")
    firefox.driver.navigate(Path("out/index.html").resolve().as_uri())
    links = firefox.driver.find_elements("css selector", "#findings a, .contents a")
    assert len(links) > 8
    for link in links:
        firefox.driver.execute_script(
            "document.querySelectorAll('details').forEach((it) => (it.open = false))"
        )
        firefox.driver.execute_script("scrollTo(0, 0)")
        link.click()
        target = f"document.querySelector({link.get_property('hash')!r})"
        firefox.until(f"{target}.checkVisibility()")
        firefox.until(f"Math.abs({target}.getBoundingClientRect().top) < innerHeight")
