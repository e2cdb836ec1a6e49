"""`enlarge.py CORPUS FOLDER COPIES` makes a large table of games from a corpus of the masters.

Each distinct game of over 30 plies is written `COPIES` times. Version k lacks the last k plies and
has a letter before each name, so that the versions count as different games. They share their
positions, which flatters the size of an index.
"""

import sys
from pathlib import Path

import polars as pl

KEPT = ["black", "white", "black_elo", "white_elo", "date", "event", "result", "moves"]
SHORTEST = 31


def version(games: pl.DataFrame, number: int) -> pl.DataFrame:
    letter = pl.lit(chr(ord("A") + number))
    return games.with_columns(
        black=letter + pl.col("black"),
        white=letter + pl.col("white"),
        moves=pl.col("moves").list.slice(0, pl.col("moves").list.len() - number),
    )


def main(corpus: Path, folder: Path, copies: int) -> None:
    games = pl.read_parquet(corpus / "*.parquet", columns=KEPT)
    games = games.filter(pl.col("moves").list.len() >= SHORTEST)
    games = games.unique("moves", keep="first", maintain_order=True)
    folder.mkdir()
    for number in range(copies):
        version(games, number).write_parquet(folder / f"{number:02}.parquet")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
