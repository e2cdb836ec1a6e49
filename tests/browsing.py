"""Servers and watched pages, for the tests that use a browser or the explorer's routes."""

import http.client
import json
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from conftest import GO, PROGRAM, run

HOSTILE = "<script>alert(1)</script>"
# With late replies, a step that does not wait for its view fails every time, and not only on a busy
# machine.
LATE_REPLIES = """{
  const prompt = window.fetch;
  window.fetch = (...request) =>
    new Promise((go) => setTimeout(go, 150)).then(() => prompt(...request));
}"""


@contextmanager
def watched(browser, url, width=1280, refusals=False):
    """A page on which any error, dialog or request to another place fails the test.

    A narrow one takes touch. With `refusals`, the server may refuse requests.
    """
    page = browser.new_page(viewport={"width": width, "height": 900}, has_touch=width < 500)
    faults = []

    def hear(message):
        is_refusal = re.search(r"status of 40[04]", message.text)
        if message.type == "error" and not (refusals and is_refusal):
            faults.append(message.text)

    page.on("console", hear)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda request: (
            request.url.startswith((url.split("#")[0], "data:")) or faults.append(request.url)
        ),
    )
    page.add_init_script(LATE_REPLIES)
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
            yield re.search(r"http://127\.0\.0\.1:\S+/", server.stdout.readline())[0]
        finally:
            server.kill()


def request(url, path, method="GET", **headers):
    """`path` is taken from the explorer's own root, which `url` names."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request(method, urlsplit(url).path.rstrip("/") + path, headers=headers)
    reply = connection.getresponse()
    return reply.status, json.load(reply)


def ask(url, route, **parameters):
    status, body = request(url, f"/api/{route}?{urlencode(parameters, doseq=True)}")
    assert status == 200, body
    return body


def hostile_copy(sample):
    """The sample under names that would run, if they were not kept as text."""
    text = run("games", sample, "--format", "sgf" if sample == GO else "pgn")
    text = re.sub(r'(PB\[|\[White ")[^]"]*', rf"\1{HOSTILE}", text)
    text = re.sub(r'(PW\[|\[Black ")[^]"]*', r"\1=1+1", text).replace("????.??.??", "2020.01.02")
    Path("games").write_text(text)
    return "games"
