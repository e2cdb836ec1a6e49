"""Benchmarks the move predictor's training and its predictions."""

import json
import subprocess
from pathlib import Path

from harness import ROOT, Command, in_turn, moveweave, report, report_cost, require


def write_even_games(program: Path, archive: Path, path: Path) -> None:
    """Writes the moves of the even games in which Black starts, one game per line."""
    listing = subprocess.check_output([program, "games", archive, "--where", "handicap=0", "-q"])
    games = (json.loads(line) for line in listing.splitlines())
    usual = (game for game in games if game["moves"] and game["first_player"] == "black")
    path.write_text("".join(" ".join(game["moves"]) + "\n" for game in usual))


def rows(kgs: Path, work: Path, rounds: int) -> None:
    built = ROOT / "target/release"
    test: Command = ["--test", *kgs.glob("KGS-2018_03*"), "-o", work / "model"]
    training: Command = [built / "moveweave", "priors", *sorted(kgs.glob("KGS-2017_*")), *test]
    commands: list[Command] = [[*training, "--json", "-q", "--threads", n] for n in (1, 2)]
    one, two = in_turn(commands, rounds)
    require(one.answer["top1"] == two.answer["top1"], "priors on one and two threads")
    report("`priors` on KGS of 2017, two threads", two, "one thread", one)

    games = work / "even-games.txt"
    archive = next(kgs.glob("KGS-2018_12*"))
    write_even_games(built / "moveweave", archive, games)
    commands = [
        [built / "examples/prediction_speed", work / "model", games],
        moveweave("info", archive, "--where", "handicap=0"),
    ]
    predicting, reading = in_turn(commands, rounds)
    positions = len(games.read_text().split())
    report_cost(f"All legal points of {positions:,} positions", predicting, "`info`", reading)
