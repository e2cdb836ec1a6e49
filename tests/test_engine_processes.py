"""Tests the cache of evaluations, and engines that are missing, die, hang or talk nonsense."""

import json
import signal
import sqlite3
import subprocess
import time
from pathlib import Path

import moveweave as mw
import pytest
from conftest import PROGRAM, fake_engine, summary

GAMES = {
    "chess": "1. Nf3 Nf6 2. Nc3 Nc6 3. e3 e6 4. d3 d6 *\n\n1. Nc3 Nc6 2. Nf3 Nf6 3. e3 e6 *\n",
    "go": "(;KM[6.5];B[pd];W[dp];B[pp];W[dd];B[qf];W[cf];B[jj];W[jd])"
    "(;KM[6.5];B[pp];W[dd];B[pd];W[dp];B[qf];W[cf])",
}
# The first game has 9 positions, and the second has 3 others.
POSITIONS = 12


@pytest.fixture(params=GAMES)
def command(request):
    Path("games").write_text(GAMES[request.param])
    return ["evaluate", "games", "--engine", fake_engine(), "--cache", "cache", "--threads", "2"]


def logged(word):
    lines = Path("engine.log").read_text().splitlines() if Path("engine.log").exists() else []
    return [line.removeprefix(word).strip() for line in lines if line.startswith(word)]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def assert_no_process_is_left():
    assert logged("process")
    wait_for(lambda: not any(map(is_running, logged("process"))))


def failure(*arguments):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)
    assert done.returncode in (1, 2) and "panicked" not in done.stderr
    return done.stderr


def test_each_position_is_searched_once_for_each_engine_and_budget(command):
    first = summary(*command)
    assert first["positions_searched"] == len(logged("search")) == POSITIONS
    again = summary(*command)
    assert (again["positions_searched"], again["positions_cached"]) == (0, POSITIONS)
    assert again["mean_loss"] == first["mean_loss"] and len(logged("search")) == POSITIONS

    assert summary(*command, "--nodes", 7)["positions_searched"] == POSITIONS
    command[3] += " another"
    assert summary(*command)["positions_searched"] == POSITIONS
    assert_no_process_is_left()


def test_go_positions_differ_by_komi_rules_and_prisoners():
    capture = "B[ba];W[bb];B[cb];W[{}];B[ab];W[{}];B[bc];W[jj]"
    games = [
        "KM[6.5];" + capture.format("pp", "pd"),
        "KM[6.5];B[ba];W[];B[cb];W[pp];B[ab];W[pd];B[bc];W[jj]",
        "KM[7.5];" + capture.format("pp", "pd"),
        "KM[6.5]RU[AGA];" + capture.format("pp", "pd"),
        "KM[6.5];" + capture.format("pd", "pp"),
    ]
    Path("games").write_text("".join(f"(;{game})" for game in games))
    result = mw.evaluate("games", engine=fake_engine(), cache="cache", plies="8..8", quiet=True)
    assert result.summary["positions_searched"] == 2 * 4
    asked = {(query["rules"], query["komi"]) for query in map(json.loads, logged("search"))}
    assert asked == {("japanese", 6.5), ("chinese", 7.5), ("aga", 6.5)}


def test_only_exact_scores_count_and_each_is_the_mover_s():
    games = mw.chess_games([["Nf3", "a6"]])
    moves = mw.evaluate(games, engine=fake_engine(), quiet=True).to_pandas("moves")
    assert list(moves.best_move) == ["a2a3", "a7a6"]
    assert list(moves.loss.round(2)) == [18.21, 0]
    assert moves.judgement[0] == "blunder"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("die", "stopped (exit status: 1)|out of memory"),
        ("hang", "did not answer within 2 seconds|--engine-timeout"),
        ("babble", "its last output was"),
        ("illegal", "legal"),
        ("empty", "its last output was"),
    ],
)
def test_a_failing_engine_loses_no_work_and_leaves_no_process(command, fault, message, monkeypatch):
    monkeypatch.setenv("FAKE_FAULT", fault)
    monkeypatch.setenv("FAKE_AFTER", "5")
    command[-1] = "1"
    error = failure(*command, "--engine-timeout", "2", "-o", "out")
    assert all(part in error for part in message.split("|")), error
    assert "will continue from there" in error and "\x1b" not in error and len(error) < 1500
    assert not Path("out").exists()
    assert_no_process_is_left()

    monkeypatch.delenv("FAKE_FAULT")
    resumed = summary(*command)
    assert (resumed["positions_cached"], resumed["positions_searched"]) == (5, POSITIONS - 5)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_goes_on_where_it_stopped(command, sent, monkeypatch):
    monkeypatch.setenv("FAKE_FAULT", "hang")
    monkeypatch.setenv("FAKE_AFTER", "5")
    command[-1] = "1"
    with subprocess.Popen([PROGRAM, *command], stderr=subprocess.PIPE, text=True) as running:
        assert "should take about" in running.stderr.readline()
        wait_for(lambda: logged("hanging"))
        running.send_signal(sent)
        assert running.wait() == 130
    assert_no_process_is_left()
    monkeypatch.delenv("FAKE_FAULT")
    assert summary(*command)["positions_cached"] >= 4


def test_several_runs_share_a_cache(command):
    runs = [subprocess.Popen([PROGRAM, *command, "-q"], stdout=subprocess.DEVNULL) for _ in "1234"]
    assert [run.wait() for run in runs] == [0] * 4
    assert summary(*command)["positions_searched"] == 0


def test_a_file_that_is_no_cache_is_left_untouched(command):
    with sqlite3.connect("theirs") as database:
        database.execute("create table games (moves)")
    Path("tiny").write_text("x")
    for name in ("games", "theirs", "tiny"):
        before = Path(name).read_bytes()
        command[5] = name
        assert "name another file with --cache" in failure(*command)
        assert Path(name).read_bytes() == before
    command[5] = "out/cache"
    assert "inside the result folder" in failure(*command, "-o", "out")


def test_a_missing_or_wrong_engine_is_named(command):
    for engine, message in [
        ("no-such-engine", "'no-such-engine' was not found"),
        ("./games", "is not executable"),
        ("true", " needs "),
        ("'open", "unclosed quotation mark"),
    ]:
        command[3] = engine
        assert message in failure(*command)
    with pytest.raises(mw.EngineError, match="was not found"):
        mw.evaluate("games", engine="no-such-engine")
    assert "--nodes has no effect without --engine" in failure("review", "games", "--nodes", "5")
    assert "name an engine with --engine" in failure("evaluate", "games")


def test_the_command_is_not_given_to_a_shell(command):
    command[3] += " ; touch made"
    summary(*command)
    assert not Path("made").exists()
