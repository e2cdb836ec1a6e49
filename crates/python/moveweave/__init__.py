"""Move networks and opening trees from databases of Go and chess games.

Each command is a function with the command line's options and defaults, and gives a `Result`:

>>> import moveweave
>>> net = moveweave.network("samples/gnugo.tar.gz", pattern="square", where="winner=black")
>>> net.summary["nodes"]
1107
>>> ranks = moveweave.rank(net).to_pandas()

Inputs are files, folders, archives, tables and corpora, or games as lists of moves. These options are common:

    where: Keeps the games that meet these conditions, such as `rank=7d..9d` or `opening=e4 c5`.
    keep_repeats: Counts a game each time it occurs.
    sample: Uses a random sample of this many games.
    seed: Fixes all randomness.
    strict: Raises `InputError` on any skipped game or damaged file.
    charset: Reads text in this charset, such as `gbk`, in place of a guess for each game.
    output: A result folder to write, with `tables` as `csv`, `parquet` or `excel` (CSV marked as UTF-8).
    threads: All cores by default.
    quiet: Shows no progress and no `InputWarning`.
"""

from . import _native
from ._drawings import Community, Figure, Figures, Pattern, Patterns
from ._errors import Error, FileError, InputError, InputWarning, NotFoundError, NumericalError, UsageError
from ._games import Explorer, explore, games, import_games, info, report
from ._networks import anomalies, communities, compare, merge, network, priors, rank, spectrum
from ._request import Moves, chess_games, go_games
from ._results import Communities, Network, Result, Spectrum
from ._trees import growth, simulate, tree

__version__ = _native.VERSION

__all__ = [
    "Communities",
    "Community",
    "Error",
    "Explorer",
    "Figure",
    "Figures",
    "FileError",
    "InputError",
    "InputWarning",
    "Moves",
    "Network",
    "NotFoundError",
    "NumericalError",
    "Pattern",
    "Patterns",
    "Result",
    "Spectrum",
    "UsageError",
    "anomalies",
    "chess_games",
    "communities",
    "compare",
    "explore",
    "games",
    "go_games",
    "growth",
    "import_games",
    "info",
    "merge",
    "network",
    "priors",
    "rank",
    "report",
    "simulate",
    "spectrum",
    "tree",
]
