"""Commands on the opening tree."""

from ._names import Model, Order, Symmetry
from ._request import Input, Path, Paths, Texts, run
from ._results import Result, TableFormat


def tree(
    *inputs: Input,
    depth: int = 40,
    symmetry: Symmetry = "fold",
    transpositions: bool = False,
    top: int = 20,
    bootstrap: int = 0,
    book: Path | None = None,
    min_games: int = 2,
    sequences: bool = False,
    player: str | None = None,
    reference: Paths = (),
    where: Texts = (),
    keep_repeats: bool = False,
    sample: int | None = None,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    output: Path | None = None,
    tables: TableFormat = "csv",
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Measures the opening tree: widths, popularity, branching and the most played lines.

    Args:
        depth: Follows the games for this many plies.
        symmetry: Whether Go games that mirror each other are one line.
        transpositions: Counts positions in place of sequences.
        top: Lists this many lines at each depth.
        bootstrap: Tests each power law with this many samples.
        book: A PGN or SGF file to write, with the lines that `min_games` games share.
        sequences: Reads plain token sequences, one a line, in place of games.
        player: Adds this player's score by line; a `*` stands for any text.
        reference: Adds each game's first move out of these games.
    """
    return run("tree", Result, locals())


def growth(
    *inputs: Input,
    order: Order = "date",
    depth: int = 40,
    symmetry: Symmetry = "fold",
    diversity_depth: int = 4,
    sequences: bool = False,
    where: Texts = (),
    keep_repeats: bool = False,
    sample: int | None = None,
    seed: int = 0,
    strict: bool = False,
    charset: str | None = None,
    output: Path | None = None,
    tables: TableFormat = "csv",
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Measures how the opening tree grew, and who played what first.

    Args:
        order: `date` takes games with full dates, `year` also partial ones, and `input` all.
        diversity_depth: The plies that tell openings apart in the table `years`.
    """
    return run("growth", Result, locals())


def simulate(
    *,
    model: Model = "linear",
    nu: float = 0.85,
    games: int = 100_000,
    trees: int = 1,
    depth: int = 40,
    noise: float = 0.0,
    burn_in: int = 0,
    calibrate: float | None = None,
    write_games: Path | None = None,
    seed: int = 0,
    output: Path | None = None,
    tables: TableFormat = "csv",
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Grows trees by the model of nested preferential growth, and measures them as `growth` does.

    Args:
        nu: At a vertex seen n times, a game innovates with chance n to the power -nu.
        games: In each tree.
        noise: With this chance a known move is chosen uniformly.
        burn_in: Games that are played before the measuring starts.
        calibrate: Finds the nu that gives this B, in place of `nu`.
        write_games: A file for the first tree's games, which `sequences=True` reads.
    """
    return run("simulate", Result, locals())
