"""Plays one game between two programs, with GNU Go as the referee."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from .programs import Misbehaviour, Program

SIZE = 9
KOMI = 7.5
MAX_MOVES = 400


@dataclass
class Seat:
    """A program that plays one game, with the time and the playouts of each of its moves."""

    program: Program
    counts_playouts: bool
    seconds: list[float] = field(default_factory=list)
    playouts: list[int] = field(default_factory=list)

    def move(self, color: str) -> str:
        start = time.perf_counter()
        move = self.program.ask(f"genmove {color}").lower()
        self.seconds.append(time.perf_counter() - start)
        if self.counts_playouts:
            self.playouts.append(int(self.program.ask("moveweave-playouts")))
        return move


@dataclass
class FinishedGame:
    black_wins: bool
    # The result is in SGF's form, such as `B+3.5`, or `W+R` for a resignation.
    result: str
    moves: list[str]


def play(black: Seat, white: Seat, referee: Program, opening: Sequence[str]) -> FinishedGame:
    """Plays a game from `opening`. The referee and the opponent both refuse an illegal move."""
    everyone = [referee, black.program, white.program]
    for program in everyone:
        for command in (f"boardsize {SIZE}", "clear_board", f"komi {KOMI}"):
            program.ask(command)

    moves: list[str] = []
    for number in range(MAX_MOVES):
        color, seat = ("w", white) if number % 2 else ("b", black)
        is_given = number < len(opening)
        move = opening[number] if is_given else seat.move(color)
        if move == "resign":
            return FinishedGame(color == "w", "B+R" if color == "w" else "W+R", moves)

        for program in everyone:
            if is_given or program is not seat.program:
                program.ask(f"play {color} {move}")
        moves.append(move.upper())
        if moves[-2:] == ["PASS", "PASS"]:
            result = referee.ask("final_score")
            return FinishedGame(result.startswith("B"), result, moves)
    raise Misbehaviour(f"a game did not end within {MAX_MOVES} moves")
