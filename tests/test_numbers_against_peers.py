"""Tests the analyses against NumPy, SciPy, powerlaw and leidenalg."""

import io
from collections import Counter

import igraph
import leidenalg
import numpy as np
import pandas as pd
import powerlaw
import pytest
from conftest import CHESS, GO, run, summary
from scipy.spatial.distance import jensenshannon


def adjacency(folder, nodes):
    links, matrix = pd.read_csv(f"{folder}/links.csv"), np.zeros((nodes, nodes))
    matrix[links.target, links.source] = links["count"]
    return matrix


@pytest.mark.parametrize(
    ("count", "dual", "alpha"), [("all", False, 1), (40, True, 1), (25, False, 0.7)]
)
def test_eigenpairs_are_those_of_the_whole_matrix(count, dual, alpha):
    nodes = summary("network", GO, "--pattern", "square", "-o", "net")["nodes"]
    weights = adjacency("net", nodes).T if dual else adjacency("net", nodes)
    weights[:, weights.sum(axis=0) == 0] = 1
    google = alpha * weights / weights.sum(axis=0) + (1 - alpha) / nodes
    run(
        "spectrum",
        "net",
        "-k",
        count,
        "--alpha",
        alpha,
        "--keep-traps",
        "--vectors",
        "-o",
        "out",
        *["--dual"] * dual,
    )
    table, vectors = pd.read_csv("out/eigenvalues.csv"), np.load("out/eigenvectors.npy")
    values = (table.re + 1j * table.im).to_numpy()
    assert len(values) == (nodes if count == "all" else count)
    expected = np.sort(np.abs(np.linalg.eigvals(google)))[::-1]
    np.testing.assert_allclose(np.abs(values[:200]), expected[: len(values)][:200], atol=1e-8)
    np.testing.assert_allclose(
        np.linalg.norm(google @ vectors - vectors * values, axis=0), table.residual, atol=1e-12
    )
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=0), 1)
    np.testing.assert_allclose(1 / (np.abs(vectors) ** 4).sum(axis=0), table.ipr)
    np.testing.assert_allclose(vectors.real.max(axis=0), np.abs(vectors).max(axis=0))


def test_hubs_and_authorities_are_the_leading_singular_vectors():
    weights = adjacency("net", summary("network", GO, "--pattern", "square", "-o", "net")["nodes"])
    run("rank", "net", "-o", "out")
    ranks, (left, _, right) = pd.read_csv("out/ranks.csv"), np.linalg.svd(weights)
    for name, vector in (("authority", left[:, 0]), ("hub", right[0])):
        np.testing.assert_allclose(ranks[name], (vector / vector.sum())[ranks.node], atol=1e-10)


@pytest.mark.parametrize(("exponent", "head"), [(1.8, 0), (2.2, 1), (3.2, 0)])
def test_power_law_fits_agree_with_powerlaw(exponent, head):
    rng = np.random.default_rng(0)
    sizes = np.concatenate(
        [np.minimum(rng.zipf(exponent, 8000), 200_000), rng.integers(1, 6, 3000 * head)]
    )
    with open("sequences", "w") as file:
        file.writelines(f"{token}\n" * size for token, size in enumerate(sizes))
    run("tree", "sequences", "--sequences", "-o", "out")
    ours = pd.read_csv("out/depths.csv").iloc[0]
    theirs = powerlaw.Fit(
        sizes, discrete=True, estimate_discrete=False, parameter_ranges={"alpha": [1, 6]}, verbose=0
    )
    assert ours.exponent == pytest.approx(theirs.power_law.alpha, abs=0.01)
    assert ours.exponent == pytest.approx(exponent, abs=3 * ours.exponent_error)


@pytest.mark.parametrize(
    ("sample", "resolution", "seed"),
    [(GO, 1, 0), (GO, 1, 1), (GO, 3, 2), (CHESS, 1, 0), (CHESS, 5, 1)],
)
def test_leiden_is_connected_and_as_good_as_leidenalg(sample, resolution, seed):
    run("network", sample, "-o", "net")
    ours = summary(
        "communities",
        "net",
        "--method=leiden",
        "--resolution",
        resolution,
        "--seed",
        seed,
        "-o",
        "out",
    )
    links, members = (
        pd.read_csv("net/links.csv"),
        pd.read_csv("out/members.csv").set_index("node").community,
    )
    graph = igraph.Graph.DataFrame(links, use_vids=False)
    membership = members[graph.vs["name"]].tolist()
    assert ours["modularity"] == pytest.approx(graph.modularity(membership, weights="count"))
    theirs = leidenalg.find_partition(
        graph,
        leidenalg.RBConfigurationVertexPartition,
        weights="count",
        resolution_parameter=resolution,
        seed=0,
    )
    for partition in (membership, theirs.membership):
        communities = igraph.VertexClustering(graph, partition).subgraphs()
        assert all(
            community.is_connected("weak") for community in communities if community.vcount()
        )
    quality = [
        graph.modularity(each, weights="count", resolution=resolution)
        for each in (membership, theirs)
    ]
    assert quality[0] > 0.97 * quality[1]


def test_compare_s_measures_follow_their_definitions():
    for side in ("black", "white"):
        run("network", CHESS, "--sample", 300, "--moves-by", side, "-o", side)
    ours = summary(
        "compare",
        CHESS,
        "--sample",
        300,
        "--a-moves-by",
        "black",
        "--b-moves-by",
        "white",
        "--nodes",
        10_000,
        "-o",
        "out",
    )
    a, b = (
        pd.read_csv(f"{side}/links.csv").set_index(["source", "target"])["count"]
        for side in ("black", "white")
    )
    nodes = [node for _, node in pd.concat({"a": a, "b": b}, axis=1).fillna(0).groupby("source")]
    assert ours["r"] == pytest.approx(
        np.mean([(node.a - node.b).abs().sum() / node.a.sum() for node in nodes if node.a.any()])
    )
    shared = [node for node in nodes if node.a.any() and node.b.any()]
    divergences = [jensenshannon(node.a, node.b, base=2) ** 2 for node in shared]
    assert ours["divergence"] == pytest.approx(
        np.average(divergences, weights=[node.to_numpy().sum() for node in shared])
    )


def test_diversity_is_the_exponential_of_entropy():
    openings = ["e4 e5 Nf3 Nc6"] * 60 + ["e4 c5 Nf3 d6"] * 30 + ["d4 d5 c4 e6"] * 10
    with open("in.pgn", "w") as file:
        file.writelines(f'[Date "2001.01.01"]\n\n{moves} *\n\n' for moves in openings)
    run("growth", "in.pgn", "--keep-repeats", "-o", "out")
    shares = np.array(list(Counter(openings).values())) / len(openings)
    year = pd.read_csv("out/years.csv").iloc[0]
    assert year.diversity == pytest.approx(np.exp(-(shares * np.log(shares)).sum()))
    assert year.mean_novelty_depth == pytest.approx((1 + 2 + 1) / 3)


def test_csv_games_are_a_table():
    table = pd.read_csv(io.StringIO(run("games", GO, "--format", "csv")))
    assert (len(table), table.moves.str.split().map(len).sum()) == (
        150,
        summary("info", GO)["input"]["moves"],
    )
