"""Prints how professionals' agreement with KataGo, and the losses of their novelties, changed."""

import argparse
from pathlib import Path

import moveweave
import numpy as np
import pandas as pd

from .evaluations import GAME, judge_novelties
from .lab import Measured

ERAS = {
    "2010-2016": range(2010, 2017),
    "2017-2018": range(2017, 2019),
    "2019-2023": range(2019, 2024),
}
GAMES_A_YEAR, PLIES = 100, "1..40"
NOVELTIES_AN_ERA, NOVELTY_VISITS = 400, 16


def mean_over_players(values: pd.Series, players: pd.Series) -> Measured:
    """Returns a mean, with a standard error that allows for one player's moves being alike."""
    sums = (values - values.mean()).groupby(players.astype(str).to_numpy()).sum()
    return Measured(float(values.mean()), float(np.sqrt((sums**2).sum())) / len(values))


def opening_moves(even: moveweave.Database, years: range, engine: str) -> pd.DataFrame:
    judged = []
    for year in years:
        games = even.where(f"date={year}").sample(GAMES_A_YEAR, seed=0)
        moves = games.evaluate(engine=engine, nodes=1, plies=PLIES, quiet=True).to_pandas("moves")
        players = games.moves(columns=["player"], plies=PLIES).to_pandas().astype({"file": str})
        judged.append(moves.merge(players[[*GAME, "ply", "player"]], on=[*GAME, "ply"]))
    return pd.concat(judged, ignore_index=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with go/professional.tar.zst")
    parser.add_argument("katago", help="KataGo's command, with -model")
    arguments = parser.parse_args()
    games = moveweave.open(arguments.data / "go/professional.tar.zst", quiet=True).where("size=19")
    even = games.where("handicap=0")

    print("| Years | Agreement, % | Mean loss in points |\n|---|--:|--:|")
    for era, years in ERAS.items():
        moves = opening_moves(even, years, arguments.katago)
        agrees = 100.0 * (moves["move"] == moves["best_move"])
        figures = [mean_over_players(it, moves["player"]) for it in (agrees, moves["loss_points"])]
        print(f"| {era} | {figures[0]:.1f} | {figures[1]:.2f} |", flush=True)

    novelties = games.growth(quiet=True).to_pandas("novelties").dropna(subset="date")
    print("\n| Years | Median depth | The novelty's loss | The player's next move's | Difference |")
    print("|---|--:|--:|--:|--:|")
    for era, years in ERAS.items():
        of_era = novelties[novelties["date"].str[:4].astype(int).isin(years)]
        chosen = of_era.sample(NOVELTIES_AN_ERA, random_state=0).drop(
            columns="ply", errors="ignore"
        )
        rows = judge_novelties(games, chosen, 2, engine=arguments.katago, nodes=NOVELTY_VISITS)
        new, later = (rows[rows["ply"] == rows["depth"] + plies] for plies in (0, 2))
        pairs = new.merge(later[[*GAME, "loss_points"]], on=GAME, suffixes=("", "_later"))
        losses = [pairs["loss_points"], pairs["loss_points_later"]]
        means = [mean_over_players(it, pairs["player"]) for it in (*losses, losses[0] - losses[1])]
        cells = " | ".join(format(mean, ".2f") for mean in means)
        print(f"| {era} | {pairs['depth'].median():.0f} | {cells} |", flush=True)


main()
