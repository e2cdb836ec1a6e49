"""The rows on the move predictor: its speed beside that of release 8372e0c, and its training."""

import json
import subprocess
from pathlib import Path

from harness import RELEASE, Command, check_out, in_turn, report, require

HERE = Path(__file__).resolve().parent
RELEASE_MAIN = """
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let games = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    moveweave_network::priors::Predictors::time(&games);
}
"""


def build_released_predictor(work: Path) -> Path:
    checkout = work / RELEASE
    program = checkout / "target/release/examples/timed"
    if program.exists():
        return program
    check_out(RELEASE, checkout)

    crate = checkout / "crates/network"
    with (crate / "src/priors/predictor.rs").open("a") as source:
        source.write((HERE / "released_predictor.rs").read_text())
    (crate / "examples/timed.rs").write_text(RELEASE_MAIN)
    build = ["cargo", "build", "-q", "--release", "--locked", "--example", "timed"]
    subprocess.run(build, cwd=crate, check=True)
    return program


def write_even_games(program: Path, archive: Path, path: Path) -> None:
    """The moves of one game a line."""
    listing = subprocess.check_output([program, "games", archive, "--where", "handicap=0", "-q"])
    games = (json.loads(line) for line in listing.splitlines())
    usual = (game for game in games if game["moves"] and game["first_player"] == "black")
    path.write_text("".join(" ".join(game["moves"]) + "\n" for game in usual))


def rows(kgs: Path, work: Path, rounds: int) -> None:
    built = HERE.parent / "target/release"
    test: Command = ["--test", *kgs.glob("KGS-2018_03*"), "-o", work / "model"]
    training: Command = [built / "moveweave", "priors", *sorted(kgs.glob("KGS-2017_*")), *test]
    commands: list[Command] = [[*training, "--json", "-q", "--threads", n] for n in (1, 2)]
    one, two = in_turn(commands, rounds)
    require(one.answer["top1"] == two.answer["top1"], "priors on one and two threads")
    report("`priors` on KGS of 2017, two threads", two, "one thread", one)

    games = work / "even-games.txt"
    write_even_games(built / "moveweave", next(kgs.glob("KGS-2018_12*")), games)
    commands = [
        [built / "examples/prediction_speed", work / "model", games],
        [build_released_predictor(work), games],
    ]
    ours, released = in_turn(commands, rounds)
    require(ours.answer["points"] == released.answer["points"], "legal points")
    positions = len(games.read_text().split())
    report(f"All legal points of {positions:,} positions", ours, f"release {RELEASE}", released)
