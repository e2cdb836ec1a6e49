"""Checks the manual's links, its generated page, and the site that mdBook makes of it."""

import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, run
from playwright.sync_api import expect

DOCS = ROOT / "docs"
PAGES = sorted(DOCS.rglob("*.md"))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def links(page):
    found = re.findall(r'\]\(([^)\s]+)\)|src="([^"]+)"', re.sub(r"`[^`\n]*`", "", prose(page)))
    return [link for link in map("".join, found) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*PAGES, *ROOT.glob("*.md")]:
        for link in links(page):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            # The site has only the files of docs/.
            is_reachable = target.exists() and (page not in PAGES or DOCS in target.parents)
            if not is_reachable or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []


def test_the_contents_list_every_page_once():
    contents = DOCS / "SUMMARY.md"
    assert sorted([contents, *(DOCS / link for link in links(contents))]) == PAGES


def test_the_reference_of_commands_is_that_of_the_program():
    script = runpy.run_path(str(ROOT / "scripts/generate_command_reference.py"))
    page = script["PAGE"].read_text()
    assert page == script["page"](PROGRAM), "run scripts/build_manual.sh"

    sections = dict(re.findall(r"^## (\w+)\n(.*?)(?=^## )", page, re.M | re.S))
    commands = re.findall(r"^  ([a-z]+)  ", run("--help"), re.M)
    assert [*sections, "help"] == commands
    for command, section in sections.items():
        flags = re.findall(r"^ {2,6}(?:-\w, )?(--[a-z-]+)", run(command, "-h"), re.M)
        assert {flag for flag in flags if not re.search(f"{flag}[ `]", section)} == {"--help"}


def test_the_site_has_a_search_and_fits_a_phone(browser):
    if not shutil.which("mdbook"):
        pytest.skip("needs mdbook")
    site = Path("site").resolve()
    built = subprocess.run(["mdbook", "build", ROOT, "-d", site], capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    assert "WARN" not in built.stderr

    page = browser.new_page(viewport={"width": 390, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((site / "index.html").as_uri() + "?search=polyglot")
    expect(page.locator("a[href^='reference/commands.html']", has_text="tree").last).to_be_visible()
    for name in ["tutorials/player.html", "reference/commands.html"]:
        page.goto((site / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
