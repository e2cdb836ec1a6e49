import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

pytest_plugins = ["explorers"]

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
    """Uses temporary folders for the explorer's token and for the cache of evaluations."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def data():
    if "MOVEWEAVE_DATA" not in os.environ:
        pytest.skip("needs real games")
    return Path(os.environ["MOVEWEAVE_DATA"])


@pytest.fixture(scope="session")
def stockfish():
    if not (found := shutil.which("stockfish") or shutil.which("/usr/games/stockfish")):
        pytest.skip("needs stockfish")
    return found


@pytest.fixture(scope="session")
def katago():
    """Returns the options that name KataGo and its network."""
    model = os.environ.get("MOVEWEAVE_KATAGO_MODEL")
    if not (model and shutil.which("katago")):
        pytest.skip("needs katago, and a network named by MOVEWEAVE_KATAGO_MODEL")
    return {"engine": "katago", "engine_model": model}


def fake_engine(*arguments):
    """Returns the command of `fake_engine.py`, which logs to `engine.log` in this folder."""
    script = [sys.executable, "-S", ROOT / "tests/fake_engine.py", Path("engine.log").resolve()]
    return shlex.join(map(str, [*script, *arguments]))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
