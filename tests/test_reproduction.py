"""The reproduction command, on folders that are too small for most claims."""

import os
import subprocess
import sys
from pathlib import Path

from conftest import CHESS, GO, ROOT


def rows():
    command = [
        sys.executable,
        "-m",
        "reproduction",
        ".",
        "--trees=2",
        "--games=20000",
        "--eigenpairs=20",
    ]
    text = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, text=True)
    cells = [line.strip("| ").split(" | ") for line in text.splitlines() if line.endswith("** |")]
    return {row[1]: (row[3], row[6].strip("*")) for row in cells}


def test_without_databases_only_the_model_is_tested():
    found = rows()
    assert found["Zipf's law of patterns"] == ("The database is missing", "not tested")
    assert found["B of the linear model at ν = 0.85"][1] in ("agrees", "near")


def test_other_games_get_their_own_verdicts():
    Path("go").mkdir()
    Path("chess").mkdir()
    Path("go/professional.tar.zst").symlink_to(GO)
    Path("chess/masters.pgn.zst").symlink_to(CHESS)
    Path("go/kgs").write_text("(;SZ[19];B[pd];W[qf];B[nc];W[rd])(;SZ[19];B[dd];W[cf];B[fc])")
    found = rows()
    assert found["Classes of `atari`, exactly"] == ("2,051", "holds")
    assert found["Links a game"][0].startswith("2.5")
    assert found["Links a game"][1] == "differs"
    assert found["Heaps' law"] == ("The database has too few such games", "not tested")
