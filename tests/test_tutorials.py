"""Runs the commands and the code of the README and the tutorials, as they are printed."""

import io
import itertools
import os
import re
import shlex
import subprocess
import sys
import tarfile
import urllib.request
import zipfile
from gzip import decompress
from pathlib import Path

import pyarrow
import pytest
from conftest import CHESS, GO, PROGRAM, ROOT, fake_engine


def blocks(page):
    """Returns the language and the text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S)


def explore(command, environment):
    """Starts the explorer, fetches its first page, and stops it."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = next(m[0] for line in server.stdout if (m := re.search(r"http://\S+/", line)))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<title>" in opener.open(address).read()
        finally:
            server.terminate()


def follow(page, downloads, engine):
    """Follows a page in this folder, and returns all that was printed. Nothing is downloaded."""
    programs = Path("programs").resolve()
    programs.mkdir()
    (programs / "moveweave").symlink_to(PROGRAM.resolve())
    (programs / "stockfish").write_text(f'#!/bin/sh\nexec {engine} "$@"\n')
    (programs / "stockfish").chmod(0o755)
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}

    printed = []

    def run(command):
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        assert done.returncode == 0, (command, done.stderr)
        printed.append(done.stdout)

    for language, text in blocks(page):
        assert language in ("sh", "python", "text")
        if language == "python":
            run([sys.executable, "-c", text])
        for line in text.splitlines() if language == "sh" else []:
            # The tests have built the program already.
            line = line.replace("cargo run --release --", "moveweave")
            match shlex.split(line, comments=True):
                case ["curl", "-O", address]:
                    Path(Path(address).name).write_bytes(downloads[Path(address).name])
                case ["curl", "-o", name, _]:
                    Path(name).write_bytes(downloads[Path(name).name])
                case ["moveweave", "explore", *arguments]:
                    explore([PROGRAM, "explore", *arguments, "--port", "0"], environment)
                case ["scripts/test.sh"]:
                    assert os.access(ROOT / "scripts/test.sh", os.X_OK)
                case _:
                    run(["sh", "-ec", line])

    for name in re.findall(r"[Oo]pen `?([\w/]+\.html)", page.read_text()):
        assert Path(name).stat().st_size > 0
    return "".join(printed)


def chess_games(text):
    return [b"[Event " + game for game in text.split(b"[Event ")[1:]]


def zipped(name, games):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr(f"{name}.pgn", b"".join(games))
    return {f"{name}.zip": archive.getvalue()}


def downloads_from_the_samples():
    """Returns the tutorials' downloads, made from the samples with dates and players added."""
    with tarfile.open(GO) as archive:
        records = [archive.extractfile(member).read() for member in archive if member.isfile()]
    dated = [
        record.replace(b"DT[2026", b"DT[%d" % (2015 + index % 4))
        .replace(b"PB[GNU Go 3.8", b"PB[Black %d" % (index % 13))
        .replace(b"PW[GNU Go 3.8", b"PW[White %d" % (index % 11))
        for index, record in enumerate(records)
    ]

    def played_by(name, games):
        return [game.replace(b'White "Stockfish 15.1', b'White "' + name) for game in games]

    games = chess_games(decompress(CHESS.read_bytes()))
    karpov = played_by(b"Karpov, Anatoly", games[:60]) + played_by(b"Karpov,An", games[60:80])
    # The fake engine knows only pawn moves, so these games stop while there are some.
    mine = [re.sub(rb" 5\. .* ", b" ", game) for game in played_by(b"NAME", games[:80])]
    mine = [game.replace(b"Stockfish 15.1", b"Rival %d" % n) for n, game in enumerate(mine)]
    return {
        "games.tgz": b"".join(dated),
        "my-games.pgn": b"".join(mine),
        **zipped("Karpov", karpov),
        **zipped("Kasparov", karpov[:10] + games[80:120]),
    }


def unpacked(path):
    return pyarrow.input_stream(path, compression="zstd").read()


def real_downloads(tutorial, data):
    if tutorial == "researcher":
        return {"games.tgz": (data / "go/professional.tar.zst").read_bytes()}
    if tutorial == "player":
        games = chess_games(unpacked(data / "chess/online.pgn.zst"))
        return {"my-games.pgn": b"".join(games[:1000])}

    # The masters' database is the players' files, one after the other.
    games = chess_games(unpacked(data / "chess/masters.pgn.zst"))

    def file_of(name):
        runs = itertools.groupby(games, lambda game: b'"' + name.encode() in game)
        return zipped(name, max((list(run) for is_theirs, run in runs if is_theirs), key=len))

    return file_of("Karpov") | file_of("Kasparov")


def test_the_readme_runs_on_the_samples():
    Path("samples").symlink_to(ROOT / "samples")
    printed = follow(ROOT / "README.md", {}, fake_engine())
    assert "Found in" in printed
    assert "GNU Go 3.8" in printed


@pytest.mark.parametrize(
    ("tutorial", "result"),
    [
        ("researcher", "trends/figures/trends-change-corner.svg"),
        ("player", "review/review.pgn"),
        ("curator", "karpov.pgn"),
    ],
)
def test_a_tutorial_runs_on_the_samples(tutorial, result):
    follow(ROOT / f"docs/tutorials/{tutorial}.md", downloads_from_the_samples(), fake_engine())
    assert Path(result).stat().st_size > 0
    if tutorial == "curator":
        assert len(chess_games(Path(result).read_bytes())) == 80


@pytest.mark.parametrize("tutorial", ["researcher", "player", "curator"])
def test_a_tutorial_quotes_what_the_real_games_give(tutorial, data, stockfish):
    page = ROOT / f"docs/tutorials/{tutorial}.md"
    printed = follow(page, real_downloads(tutorial, data), stockfish)
    quoted = [part for kind, text in blocks(page) if kind == "text" for part in text.split("...\n")]
    assert quoted
    for part in quoted:
        assert " ".join(part.split()) in " ".join(printed.split())
