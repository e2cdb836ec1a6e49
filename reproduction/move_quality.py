"""Tests the two questions of the papers that need an engine's evaluations."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .chess_growth import MASTERS, YEARS, growth
from .claims import (
    FAILS,
    HOLDS,
    UNCLEAR,
    Claim,
    Control,
    Finding,
    Study,
    calibrated,
    statement,
    untested,
)
from .evaluations import GAME, Adjusted, Floats, judge_novelties, powers, residuals
from .go_networks.study import KGS
from .lab import Lab, command_line

HELD_OUT = ["date=2015", "handicap=0"]
OTHER_YEARS = "date=..2014|2016.."
HELD_OUT_GAMES, VISITS = 300, 1
FEWEST_MOVES, LARGEST_POINTS = 20, 20
NOVELTIES, DEEPEST, LAST_YEAR, NODES, LARGEST_LOSS = 3000, 30, 2003, 50_000, 15
SHUFFLES = 999
# A test fails if it rules out a correlation of this size, which its control plants.
PATTERN_EFFECT, NOVELTY_EFFECT = 0.25, 0.1

STUDY = Study(
    "Questions that need an engine",
    f"KataGo judged {HELD_OUT_GAMES} even KGS games from 2015 at {VISITS} visit, with losses capped"
    f" at {LARGEST_POINTS} points. The `diamond` network comes from the other years, and a pattern"
    f" needs {FEWEST_MOVES} judged moves. At one visit, a loss also reflects how well KataGo's"
    " small network knows a shape.\n\n"
    f"Stockfish judged {NOVELTIES:,} random novelties of the masters, up to ply {DEEPEST} and the"
    f" year {LAST_YEAR}, at {NODES:,} nodes, with losses capped at {LARGEST_LOSS}.\n\n"
    "Here r is a partial correlation, with its standard error over patterns or over the"
    " novelties' players. A claim fails only if the test rules out an r of the planted size.",
)


def correlation_claim(text: str, test: str, data: Adjusted, planted: float, signed: bool) -> Claim:
    """Tests for a correlation: one with the sign of `planted` if `signed`, and else any."""

    def judge(adjusted: Adjusted) -> Finding:
        r = adjusted.correlation()
        size = r.value * np.sign(planted) if signed else abs(r.value)
        is_ruled_out = size + 2 * r.error < abs(planted)
        outcome = HOLDS if size > 2 * r.error else FAILS if is_ruled_out else UNCLEAR
        return Finding(f"r = {r:+.3f}, n = {len(adjusted.outcome):,}".replace("± +", "± "), outcome)

    true = Control(f"Planted {planted:+}", lambda: data.planted(planted))
    return calibrated(text, test, judge, data, true, Control("Shuffled", lambda: data.planted(0)))


def pattern_losses(lab: Lab, engine: str) -> pd.DataFrame:
    """Returns the patterns that the held-out games play often, with their losses and ranks."""
    games = lab.database(KGS).where(*HELD_OUT).sample(HELD_OUT_GAMES, seed=0)
    where = " ".join(f"--where {condition}" for condition in HELD_OUT)
    options = {"sample": HELD_OUT_GAMES, "engine": "KATAGO", "nodes": VISITS}
    lab.note_used(f"{command_line('evaluate', (KGS,), options)} {where}")
    moves = games.evaluate(engine=engine, nodes=VISITS, quiet=True).to_pandas("moves")
    nodes = games.moves(columns=["node"]).to_pandas().astype({"file": str}).dropna(subset="node")
    moves = moves.merge(nodes[[*GAME, "ply", "node"]].astype({"node": int}), on=[*GAME, "ply"])

    # The loss that is usual at a move's stage of the game is taken off first.
    loss = moves["loss_points"].clip(upper=LARGEST_POINTS)
    moves["excess"] = loss - loss.groupby(moves["ply"] // 10).transform("mean")
    patterns = moves.groupby("node").agg(
        moves=("excess", "size"), excess=("excess", "mean"), ply=("ply", "mean")
    )
    ranks = lab.run("rank", KGS, where=OTHER_YEARS).to_pandas("ranks")
    return patterns.query(f"moves >= {FEWEST_MOVES}").reset_index().merge(ranks, on="node")


def community_claim(lab: Lab, patterns: pd.DataFrame, covariates: Floats) -> Claim:
    members = lab.run("communities", KGS, where=OTHER_YEARS, method="leiden").to_pandas("members")
    community = patterns["node"].map(members.set_index("node")["community"]).fillna(0)
    groups = residuals(pd.get_dummies(community), covariates)
    excess = residuals(patterns["excess"], covariates)
    rng = np.random.default_rng(0)

    def explained(outcome: Any) -> Any:
        return 1 - residuals(outcome, groups).var(axis=0) / outcome.var(axis=0)

    def judge(outcome: Floats) -> Finding:
        by_chance = explained(np.column_stack([rng.permutation(outcome) for _ in range(SHUFFLES)]))
        share = explained(outcome)
        p = (1 + (by_chance >= share).sum()) / (1 + SHUFFLES)
        return statement(f"{share:.1%} against {by_chance.mean():.1%}, p = {p:.3f}", p < 0.05)

    def planted(correlation: float) -> Floats:
        effect = groups @ rng.normal(size=groups.shape[1])
        return (
            Adjusted.of(effect, excess, covariates, patterns["node"]).planted(correlation).outcome
        )

    return calibrated(
        "The community predicts the loss too",
        "Share of the remaining variance explained, against shuffles",
        judge,
        excess,
        Control(f"Planted r = {PATTERN_EFFECT}", lambda: planted(PATTERN_EFFECT)),
        Control("Shuffled", lambda: planted(0)),
    )


@STUDY.at("Go networks, conclusion")
def values_of_patterns(lab: Lab) -> Iterator[Claim]:
    """The network predicts a pattern's loss."""
    if lab.katago is None:
        yield untested("The network predicts a pattern's loss", "No KataGo was named")
        return
    patterns = pattern_losses(lab, lab.katago)
    frequency, stage = powers(np.log(patterns["count"]), 3), powers(patterns["ply"], 2)
    covariates = np.column_stack([frequency, stage])
    for column, text in [
        ("pagerank", "A pattern's PageRank predicts its loss, beyond its frequency and stage"),
        ("cheirank", "CheiRank predicts the loss too"),
    ]:
        rank = np.log(patterns[column])
        data = Adjusted.of(rank, patterns["excess"], covariates, patterns["node"])
        yield correlation_claim(text, "r is two errors from 0", data, PATTERN_EFFECT, signed=False)
    yield community_claim(lab, patterns, covariates)


@STUDY.at("Innovation in chess, introduction")
def useful_novelties(lab: Lab) -> Iterator[Claim]:
    """A worse novelty has fewer followers."""
    if lab.stockfish is None:
        yield untested("A worse novelty has fewer followers", "No Stockfish was named")
        return
    games = lab.database(MASTERS, YEARS)
    ratings = games.moves(columns=["elo"], plies=f"1..{DEEPEST}").to_pandas().astype({"file": str})
    ratings = ratings[[*GAME, "ply", "elo"]].rename(columns={"ply": "depth"}).dropna()
    novelties = growth(lab).to_pandas("novelties").merge(ratings, on=[*GAME, "depth"])
    novelties["year"] = novelties["date"].str[:4].astype(int)
    novelties = novelties.query(f"year <= {LAST_YEAR}").drop(columns="ply", errors="ignore")
    novelties = novelties.sample(min(NOVELTIES, len(novelties)), random_state=0)

    lab.note_used(f"moveweave evaluate GAMES --engine STOCKFISH --nodes {NODES} --plies D..D")
    rows = judge_novelties(games, novelties, engine=lab.stockfish, nodes=NODES)
    covariates = np.column_stack(
        [
            powers(rows["depth"], 3),
            powers(rows["year"], 2),
            powers(np.log1p(rows["predecessors"]), 3),
            powers(rows["elo"].astype(float), 2),
        ]
    )
    loss, followers = rows["loss"].clip(upper=LARGEST_LOSS), np.log1p(rows["followers"])
    yield correlation_claim(
        "A worse novelty has fewer followers, allowing for depth, year, predecessors and rating",
        "r of the loss and ln(1 + followers) is two errors below 0",
        Adjusted.of(loss, followers, covariates, rows["player"].fillna("")),
        -NOVELTY_EFFECT,
        signed=True,
    )
