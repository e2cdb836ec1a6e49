"""Tests the reproduction command on folders that are too small for most claims."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from conftest import CHESS, GO, ROOT


def rows():
    options = ["--trees=2", "--games=20000", "--eigenpairs=20", "--halves=2"]
    command = [sys.executable, "-m", "reproduction", ".", *options]
    text = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, text=True)
    cells = [line.split(" | ") for line in text.splitlines() if "** | " in line]
    return {row[1]: (row[4], row[2].strip("*")) for row in cells}


def test_without_databases_only_the_model_is_tested():
    found = rows()
    assert found["Zipf's law of patterns"] == ("The database is missing", "not tested")
    assert found["B of the linear model at ν = 0.85"][1] == "holds"
    assert found["B stays the same with fragmentation"][1] == "fails"


def test_other_games_get_their_own_verdicts():
    Path("go").mkdir()
    Path("chess").mkdir()
    Path("go/professional.tar.zst").symlink_to(GO)
    Path("chess/masters.pgn.zst").symlink_to(CHESS)
    records = [f"(;PB[{n}]SZ[19];B[pd];W[qf];B[nc]{';W[rd]' * (n % 2)})" for n in range(20)]
    Path("go/kgs").write_text("".join(records))
    found = rows()
    assert found["Nodes of `atari`"] == ("2,051", "holds")
    assert found["Links per game"][0].startswith("2.5")
    assert found["Links per game"][1] == "fails"
    assert found["Heaps' law"] == ("The database has too few such games", "not tested")


def test_a_test_that_cannot_go_either_way_gives_no_verdict(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from reproduction.claims import Control, calibrated, statement

    def verdict(bound, real):
        def judge(gap):
            return statement(str(gap), gap < bound)

        controls = Control("true", lambda: 0.12), Control("false", lambda: 0.5)
        return calibrated("claim", "test", judge, real, *controls).verdict

    assert [verdict(0.2, 0.15), verdict(0.2, 0.3)] == ["holds", "fails"]
    assert [verdict(0.1, 0.15), verdict(0.6, 0.15)] == ["no verdict", "no verdict"]


def test_a_control_shows_its_outcome_only_if_that_is_unexpected(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from reproduction.claims import Finding, control_cell

    assert control_cell("Shuffled", Finding("0.1", "fails"), "fails") == "Shuffled: 0.1"
    assert control_cell("", Finding("0.1", "unclear"), "fails") == "0.1 (unclear)"


def test_a_partial_correlation_finds_an_effect_and_not_a_common_cause(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from reproduction.evaluations import Adjusted, powers
    from reproduction.move_quality import correlation_claim

    rng = np.random.default_rng(0)
    depth = rng.normal(size=3000)
    loss = depth**2 + rng.normal(size=3000)

    def verdict(effect):
        followers = effect * loss - depth**2 + rng.normal(size=3000)
        data = Adjusted.of(loss, followers, powers(depth, 2), np.arange(3000) // 10)
        return correlation_claim("claim", "test", data, -0.1, signed=True).verdict

    assert [verdict(-0.15), verdict(0), verdict(0.15)] == ["holds", "fails", "fails"]
