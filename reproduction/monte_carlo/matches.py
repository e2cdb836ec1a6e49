"""Defines the pairings, and stores their games in files to which any number of runs can add."""

import json
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

PLAYOUTS = 300
# The protocol counts whole seconds, so equal time is one second for this many moves.
MOVES_A_SECOND = 100
GNU_GO = "gnugo"
EQUAL_PLAYOUTS, EQUAL_TIME, NO_SEARCH = "playouts", "time", "none"


@dataclass(frozen=True)
class Pairing:
    """A match between two players, each of which is a value of `--priors` or GNU Go."""

    first: str
    second: str
    budget: str
    games: int = 400

    @property
    def name(self) -> str:
        return f"{self.first}-{self.second}-{self.budget}"


# The difference that the paper is about is the smallest, so it gets the most games.
PAIRINGS = [
    Pairing("network", "patterns", EQUAL_PLAYOUTS, 1000),
    Pairing("network", "none", EQUAL_PLAYOUTS),
    Pairing("patterns", "none", EQUAL_PLAYOUTS),
    Pairing("network", "patterns", EQUAL_TIME, 1000),
    Pairing("network", "none", EQUAL_TIME),
    Pairing("patterns", "none", EQUAL_TIME),
    Pairing("network", GNU_GO, EQUAL_PLAYOUTS),
    Pairing("none", GNU_GO, EQUAL_PLAYOUTS),
    Pairing("network", GNU_GO, NO_SEARCH),
]


@dataclass(frozen=True)
class Record:
    """The record of one game. The first player has Black in the games with even numbers."""

    pairing: str
    number: int
    first_wins: bool
    result: str
    moves: str
    # The two lists have the mean cost of a move for the first player and for the second.
    seconds: list[float]
    playouts: list[float]


class Ledger:
    """A folder of played games, with a file for each pairing and one game per line."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def games(self, pairing: Pairing) -> dict[int, Record]:
        path = self._path(pairing)
        text = path.read_text() if path.exists() else ""
        # A run that was stopped may have left half a line.
        lines = [line for line in text.splitlines() if line.endswith("}")]
        records = (Record(**json.loads(line)) for line in lines)
        return {record.number: record for record in records}

    def add(self, pairing: Pairing, record: Record) -> None:
        with self._path(pairing).open("a") as file:
            file.write("\n" + json.dumps(asdict(record)))

    def pairs(self, pairing: Pairing) -> list[int]:
        """Returns the first player's wins in each opening that was played with both colours."""
        games = self.games(pairing)
        firsts = [number for number in sorted(games) if number % 2 == 0 and number + 1 in games]
        return [games[number].first_wins + games[number + 1].first_wins for number in firsts]

    def mean_costs(self, pairing: Pairing, player: int) -> tuple[float, float]:
        """Returns the mean seconds and the mean playouts of one player's moves."""
        games = self.games(pairing).values()
        seconds = statistics.mean(game.seconds[player] for game in games)
        return seconds, statistics.mean(game.playouts[player] for game in games)

    def _path(self, pairing: Pairing) -> Path:
        return self._folder / f"{pairing.name}.jsonl"
