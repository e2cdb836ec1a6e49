"""Starts explorers and opens checked pages, for the tests of the browser and of the routes."""

import http.client
import json
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from conftest import GO, PROGRAM, run

HOSTILE = "<script>alert(1)</script>"
# This script delays every reply, so that a step that does not wait for its view always fails,
# and not only on a busy machine.
DELAY_REPLIES = """{
  const prompt = window.fetch;
  window.fetch = (...request) =>
    new Promise((go) => setTimeout(go, 150)).then(() => prompt(...request));
}"""
HOLD_REPLIES = """() => {
  const released = new Promise((release) => (window.releaseReplies = release));
  const prompt = window.fetch;
  window.fetch = (...request) => released.then(() => prompt(...request));
}"""


@contextmanager
def watched(browser, url, width=1280, refusals=False, height=900, theme="light"):
    """Opens a page on which any error, dialog or request to another site fails the test.

    A narrow page has a touch screen. With `refusals`, the server may answer 400 or 404.
    """
    viewport = {"width": width, "height": height}
    page = browser.new_page(viewport=viewport, has_touch=width < 500, color_scheme=theme)
    faults = []

    def on_console(message):
        is_refusal = re.search(r"status of 40[04]", message.text)
        if message.type == "error" and not (refusals and is_refusal):
            faults.append(message.text)

    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda request: (
            request.url.startswith((url.split("#")[0], "data:")) or faults.append(request.url)
        ),
    )
    page.add_init_script(DELAY_REPLIES)
    page.goto(url)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()
    assert faults == []


def settled(page):
    """Waits until the explorer shows what its address names."""
    page.wait_for_function("() => document.querySelector('main').dataset.address === location.hash")
    return page


@contextmanager
def explorer(*arguments):
    command = [PROGRAM, "explore", *arguments, "--port", "0", "-k", "12"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.\d+:\S+/", server.stdout.readline())[0]
        finally:
            server.kill()


def request(url, path, method="GET", **headers):
    """Returns the status and JSON body for `path`, which is relative to the explorer's `url`."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request(method, urlsplit(url).path.rstrip("/") + path, headers=headers)
    reply = connection.getresponse()
    return reply.status, json.load(reply)


def ask(url, route, **parameters):
    status, body = request(url, f"/api/{route}?{urlencode(parameters, doseq=True)}")
    assert status == 200, body
    return body


def hostile_copy(sample):
    """Copies the sample with player names that would run as a script or formula if unescaped."""
    text = run("games", sample, "--format", "sgf" if sample == GO else "pgn")
    text = re.sub(r'(PB\[|\[White ")[^]"]*', rf"\1{HOSTILE}", text)
    text = re.sub(r'(PW\[|\[Black ")[^]"]*', r"\1=1+1", text).replace("????.??.??", "2020.01.02")
    Path("games").write_text(text)
    return "games"


def point(page, name):
    return page.get_by_label(name, exact=True)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*centre(point(page, start)))
    page.mouse.down()
    page.mouse.move(*centre(point(page, end)), steps=3)
    page.mouse.up()


def heading(page):
    return page.locator(".found h2").first


def submit(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).press("Enter")
    settled(page)


def state(page):
    values = "fields => fields.map((field) => field.value)"
    main = settled(page).locator("main")
    return main.text_content(), page.eval_on_selector_all("input, select", values)


def stones(page):
    return page.eval_on_selector_all(
        ".board circle.stone",
        "all => all.map((stone) => ['cx', 'cy', 'class'].map((name) => stone.getAttribute(name)))",
    )


def held_replies(page):
    """Keeps every later request to a route unanswered, until the returned function is called."""
    page.evaluate(HOLD_REPLIES)
    return lambda: page.evaluate("releaseReplies()")
