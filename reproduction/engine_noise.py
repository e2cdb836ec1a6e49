"""Prints how far the losses of short searches lie from those of a search ten times as long."""

import argparse
from pathlib import Path
from typing import Any

import moveweave


def print_noise(games: moveweave.Database, column: str, budgets: list[int], **options: Any) -> None:
    """Compares each budget with the last."""
    tables = [games.evaluate(nodes=it, quiet=True, **options).to_pandas("moves") for it in budgets]
    deep = tables[-1]
    for nodes, moves in zip(budgets, tables, strict=True):
        errors = (moves[column] - deep[column]).abs()
        same = (moves["best_move"] == deep["best_move"]).mean()
        figures = [moves[column].mean(), errors.median(), errors.quantile(0.9)]
        cells = " | ".join(format(figure, ".2f") for figure in figures)
        print(f"| {nodes:,} | {len(moves)} | {cells} | {same:.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with chess/online.pgn.zst and go/kgs")
    parser.add_argument("stockfish", help="Stockfish's command")
    parser.add_argument("katago", help="KataGo's command, with -model")
    arguments = parser.parse_args()

    print("| Budget | Moves | Mean loss | Median difference | 90th percentile | Same best move |")
    print("|--:|--:|--:|--:|--:|--:|")
    chess = moveweave.open(arguments.data / "chess/online.pgn.zst", quiet=True)
    chess = chess.where("variant=standard").sample(8, seed=0)
    print_noise(chess, "loss", [5000, 50_000, 500_000], engine=arguments.stockfish, plies="1..40")
    go = moveweave.open(arguments.data / "go/kgs", quiet=True).where("handicap=0").sample(5, seed=0)
    print_noise(go, "loss_points", [1, 25, 250], engine=arguments.katago, plies="11..45")


main()
