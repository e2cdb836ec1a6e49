"""Plays matches to test the Go paper's proposal, and prints docs/results/prediction.md's table.

It goes on where it was stopped, and several runs with different --only may share a folder.
"""

import argparse
import statistics
import subprocess
import sys
from pathlib import Path

from .elo import Difference
from .game import SIZE, Seat, play
from .matches import (
    EQUAL_PLAYOUTS,
    EQUAL_TIME,
    GNU_GO,
    MOVES_A_SECOND,
    NO_SEARCH,
    PAIRINGS,
    PLAYOUTS,
    Ledger,
    Pairing,
    Record,
)
from .openings import openings
from .programs import GNU_GO_LEVEL, Program, gnugo

BUDGETS = {
    EQUAL_PLAYOUTS: f"{PLAYOUTS} playouts",
    EQUAL_TIME: f"{1000 // MOVES_A_SECOND} ms",
    NO_SEARCH: "No search",
}
MAX_PLAYOUTS = {EQUAL_PLAYOUTS: PLAYOUTS, EQUAL_TIME: 10**9, NO_SEARCH: 0}


class MatchRunner:
    def __init__(self, program: str, games: Path, folder: Path) -> None:
        self.program = program
        self.model = folder / "model"
        self.ledger = Ledger(folder)

        selection = [str(games), "--where", f"size={SIZE}", "--quiet"]
        if not self.model.exists():
            training = [program, "priors", *selection, "-o", str(self.model)]
            subprocess.run(training, stdout=sys.stderr, check=True)
        self.openings = openings(subprocess.check_output([program, "games", *selection]))

    def command(self, player: str, budget: str, seed: int) -> list[str]:
        if player == GNU_GO:
            return gnugo(seed)
        options = ["--priors", player, "--playouts", str(MAX_PLAYOUTS[budget])]
        return [self.program, "gtp", str(self.model), *options, "--seed", str(seed)]

    def play_missing(self, pairing: Pairing, games: int) -> None:
        done = self.ledger.games(pairing)
        missing = [number for number in range(games) if number not in done]
        if not missing:
            return
        # A resumed run must not repeat the random numbers of the previous one.
        seed = 2 * missing[0]
        with (
            Program(self.command(pairing.first, pairing.budget, seed)) as first,
            Program(self.command(pairing.second, pairing.budget, seed + 1)) as second,
            Program(gnugo()) as referee,
        ):
            for number in missing:
                seats = [Seat(first, True), Seat(second, pairing.second != GNU_GO)]
                self.ledger.add(pairing, self.play_game(pairing, number, seats, referee))
                print(f"{pairing.name}: {number + 1} of {games}", end="\r", file=sys.stderr)
        print(file=sys.stderr)

    def play_game(
        self, pairing: Pairing, number: int, seats: list[Seat], referee: Program
    ) -> Record:
        if pairing.budget == EQUAL_TIME:
            for seat in seats:
                seat.program.ask(f"time_settings 0 1 {MOVES_A_SECOND}")
        first_is_black = number % 2 == 0
        black, white = seats if first_is_black else reversed(seats)
        ending = play(black, white, referee, self.openings[number // 2 % len(self.openings)])
        return Record(
            pairing.name,
            number,
            ending.black_wins == first_is_black,
            ending.result,
            " ".join(ending.moves),
            [round(statistics.mean(seat.seconds or [0]), 5) for seat in seats],
            [round(statistics.mean(seat.playouts or [0]), 1) for seat in seats],
        )


def table(ledger: Ledger) -> str:
    lines = [
        "| Priors | Against | Budget | Won | Elo (95% interval) | Playouts | Milliseconds |",
        "|---|---|---|--:|--:|--:|--:|",
    ]
    for pairing in PAIRINGS:
        if not (pairs := ledger.pairs(pairing)):
            continue
        difference = Difference.of(pairs)
        seconds, playouts = zip(*(ledger.mean_costs(pairing, side) for side in (0, 1)), strict=True)
        cells = [
            f"`{pairing.first}`",
            f"GNU Go, level {GNU_GO_LEVEL}" if pairing.second == GNU_GO else f"`{pairing.second}`",
            BUDGETS[pairing.budget],
            f"{difference.wins:,} of {difference.games:,}",
            str(difference),
            ", ".join(f"{count:.0f}" for count in playouts if count),
            ", ".join(f"{1000 * time:.0f}" for time in seconds),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    names = [pairing.name for pairing in PAIRINGS]
    parser = argparse.ArgumentParser(
        prog="python3 -m reproduction.monte_carlo", description=__doc__
    )
    parser.add_argument("games", type=Path, help="9x9 games, for the model and the openings")
    parser.add_argument("folder", type=Path, help="for the model and the results")
    parser.add_argument(
        "--only",
        nargs="*",
        choices=names,
        default=names,
        metavar="PAIRING",
        help=f"any of: {', '.join(names)}",
    )
    parser.add_argument("--up-to", type=int, metavar="N", help="games in each pairing")
    parser.add_argument("--program", default="moveweave", help="where the command is")
    arguments = parser.parse_args()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    runner = MatchRunner(arguments.program, arguments.games, arguments.folder)
    for pairing in PAIRINGS:
        if pairing.name in arguments.only:
            runner.play_missing(pairing, arguments.up_to or pairing.games)
    print(table(runner.ledger))


main()
