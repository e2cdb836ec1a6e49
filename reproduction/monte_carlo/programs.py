"""Runs Go programs, and talks to them over the Go Text Protocol."""

import select
import shutil
import subprocess
from collections.abc import Sequence
from typing import Self

# No move of a match takes nearly this long.
TIMEOUT_SECONDS = 120
# At GNU Go's default level, 10, a game takes about twenty times as long.
GNU_GO_LEVEL = 1


class Misbehaviour(Exception):
    """An error that says that a program crashed, hung, refused a command or played illegally."""


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        self.name = " ".join(command)
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def ask(self, command: str) -> str:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{command}\n".encode())
        response = b""
        while not response.endswith(b"\n\n"):
            if not select.select([self._process.stdout], [], [], TIMEOUT_SECONDS)[0]:
                raise Misbehaviour(f"{self.name} hangs on '{command}'")
            if not (more := self._process.stdout.read(1 << 16)):
                raise Misbehaviour(f"{self.name} ended on '{command}'")
            response += more
        if not response.startswith(b"="):
            raise Misbehaviour(f"{self.name} refused '{command}': {response.decode().strip()}")
        return response[1:].decode().strip()


def gnugo(seed: int = 0) -> list[str]:
    """Returns the command that starts GNU Go with the rules that moveweave's engine assumes."""
    program = shutil.which("gnugo") or "/usr/games/gnugo"
    rules = ["--chinese-rules", "--positional-superko"]
    # GNU Go takes the seed 0 to mean the time of day.
    return [program, "--mode", "gtp", *rules, "--level", str(GNU_GO_LEVEL), "--seed", str(seed + 1)]
