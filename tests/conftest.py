import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
GO, CHESS = ROOT / "samples/gnugo.tar.gz", ROOT / "samples/stockfish.pgn.gz"
CASES = ROOT / "crates/moveweave/tests/fixtures/cases"
PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug/moveweave"


def run(*arguments):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def summary(*arguments):
    return json.loads(run(*arguments, "--json"))


def games(*arguments):
    return [json.loads(line) for line in run("games", *arguments).split("\n") if line]


def assert_same_tables(ours, theirs):
    assert list(ours) == list(theirs)
    for name in theirs:
        assert ours[name].equals(theirs[name]), name


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def own_configuration(tmp_path_factory):
    """Uses a temporary configuration folder, since the explorer keeps its token there."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture
def data():
    if "MOVEWEAVE_DATA" not in os.environ:
        pytest.skip("needs real games")
    return Path(os.environ["MOVEWEAVE_DATA"])


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
