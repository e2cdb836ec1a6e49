"""Tests the options that Python takes from the definitions in Rust."""

import inspect
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import moveweave as mw
import moveweave.dask
import pytest
from conftest import GO, ROOT, run
from moveweave import _commands, _native

GENERATOR = runpy.run_path(str(ROOT / "scripts/generate_python_commands.py"))


def definitions():
    return json.loads(_native.describe_commands())


def keywords(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in parameters if each.kind == each.KEYWORD_ONLY}


def test_the_generated_module_is_up_to_date():
    committed = GENERATOR["MODULE"].read_text(encoding="utf-8")
    fresh = GENERATOR["module_text"](definitions())
    assert committed == fresh, "run scripts/generate_python_commands.py"


def test_a_new_command_needs_nothing_written_by_hand():
    (growth,) = [command for command in definitions() if command["name"] == "growth"]
    text = GENERATOR["module_text"]([*definitions(), growth | {"name": "decay"}])

    assert "def decay(*inputs: Input, **options: Unpack[DecayOptions]) -> Result:" in text
    assert "def decay(self, **options: Unpack[DecayOptions]) -> Result:" in text
    assert '    "decay",\n' in text


def test_every_command_that_gives_a_result_is_a_function():
    commands = set(re.findall(r"^  ([a-z]+)  ", run("--help"), re.MULTILINE))
    functions = {name.replace("import_games", "import") for name in _commands.__all__}
    assert commands - functions == {"completions", "man", "help"}
    assert set(_commands.__all__) <= set(mw.__all__)


@pytest.mark.parametrize("name", _commands.__all__)
def test_options_have_the_names_and_defaults_of_the_command_line(name):
    text = run(name.replace("import_games", "import"), "-h")
    ours = keywords(getattr(mw, name))

    flags = {}
    for entry in re.split(r"\n(?:  -\w, | {6})--", text.partition("Example:")[0])[1:]:
        flag = re.match(r"[a-z-]+", entry)[0].replace("-", "_")
        flags["for_" if flag == "for" else flag] = " ".join(entry.split())
    # The command `games` writes to standard output, and only the function to a file.
    options = ours.keys() - ({"output", "force"} if name == "games" else {"output"})
    # A function prints nothing and opens no browser, so it needs no flags for a terminal.
    assert options == flags.keys() - {"output", "json", "no_browser", "help"}

    for option in options:
        if default := re.search(r"\[default: (.*?)\]", flags[option]):
            assert ours[option] == type(ours[option])(default[1]), option
        else:
            assert ours[option] in (None, False, ()), option

    if name not in ("simulate", "merge", "gtp"):
        assert keywords(getattr(mw.Database, name)) == ours


def test_help_describes_each_option_in_pythons_words():
    for function in (mw.rank, mw.Database.rank):
        assert "\n    keep_traps: Keep traps" in function.__doc__
        assert "`personalize`" in function.__doc__.partition("alpha:")[2]

    for name in _commands.__all__:
        assert "--" not in getattr(mw, name).__doc__


@pytest.mark.parametrize("name", moveweave.dask.__all__)
def test_the_cluster_has_the_defaults_of_one_process(name):
    ours = keywords(getattr(moveweave.dask, name))
    # The client of `evaluate` reads the games itself, so it does not split them into parts.
    added = set() if name == "evaluate" else {("parts", None)}
    assert ours.items() - keywords(getattr(mw, name)).items() == added


def test_an_unknown_or_missing_keyword_is_a_type_error():
    for words, call in [
        (r"rank\(\) got an unexpected keyword argument 'alfa'", lambda: mw.rank(GO, alfa=0.9)),
        ("unexpected keyword argument 'alpha'", lambda: mw.open(GO).tree(alpha=0.9)),
        ("unexpected keyword argument 'depth'", lambda: mw.open(GO, depth=3)),
        ("missing.*'output'", lambda: mw.import_games(GO)),
        ("positional", lambda: mw.simulate(GO)),
    ]:
        with pytest.raises(TypeError, match=words):
            call()


PROGRAM = """\
import moveweave as mw
from moveweave import tree

games = mw.open("games.pgn", where="elo=2400..")
mw.rank(games.network(pattern="move"), alpha=0.9).to_pandas()
tree(games[:10], "more.pgn", reference=games).figures["openings"].save("openings.pdf")
games.spectrum(count="all").eigenvector(games[0].position(2).ply)
mw.rank(games, alfa=0.9)  # wrong
mw.rank(games, alpha="high")  # wrong
games.tree(symmetry="mirror")  # wrong
games.import_games()  # wrong
games.tree().eigenvector(2)  # wrong
"""


def test_mypy_rejects_a_misspelt_or_mistyped_option():
    Path("program.py").write_text(PROGRAM)
    # Following the imports of these packages would take most of mypy's time.
    Path("mypy.ini").write_text(
        "[mypy]\n[mypy-numpy.*,polars.*,pyarrow.*]\nfollow_imports = skip\n"
    )
    mypy = [sys.executable, "-m", "mypy", "--strict", "program.py"]
    output = subprocess.run(mypy, capture_output=True, text=True).stdout

    rejected = {int(line) for line in re.findall(r"^program.py:(\d+): error", output, re.MULTILINE)}
    wrong = {number for number, line in enumerate(PROGRAM.splitlines(), 1) if "# wrong" in line}
    assert rejected == wrong, output
