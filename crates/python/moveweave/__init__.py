"""Move networks and opening trees from databases of Go and chess games.

`open` reads games once and returns a `Database`. Each command is a method of that database, has the
command line's options and defaults, and returns a `Result`:

>>> import moveweave
>>> games = moveweave.open("samples/gnugo.tar.gz")
>>> net = games.where("winner=black").network(pattern="square")
>>> net.summary["nodes"]
1107
>>> ranks = moveweave.rank(net).to_pandas()

Each command is also a function. It takes any mix of files, folders, archives, corpora, databases,
DataFrames and Arrow tables, or games as lists of moves. `help(moveweave.rank)` lists the options.
"""

# NumPy and pyarrow are imported where they are used, as they take longer than opening a corpus.
from . import _commands, _native
from ._commands import *  # noqa: F403
from ._database import Database
from ._database import open as open
from ._drawings import Community, Pattern, Patterns
from ._errors import (
    EngineError,
    Error,
    FileError,
    InputError,
    InputWarning,
    NotFoundError,
    NumericalError,
    UsageError,
)
from ._explorer import Explorer
from ._figures import Figure, Figures
from ._games import Game, Position
from ._inputs import Moves, chess_games, go_games
from ._links import network_from_links
from ._move_table import MoveTable
from ._notes import AnnotatedMove, BoardMark, Variation
from ._predictor import Engine, Forecast, Predictor, Priors
from ._results import Communities, Network, Result, Spectrum
from ._sequences import Sequences, sequences

__version__ = _native.VERSION

# `open` is left out, so that `from moveweave import *` does not hide Python's own.
__all__ = [
    "AnnotatedMove",
    "BoardMark",
    "Communities",
    "Community",
    "Database",
    "Engine",
    "EngineError",
    "Error",
    "Explorer",
    "Figure",
    "Figures",
    "FileError",
    "Forecast",
    "Game",
    "InputError",
    "InputWarning",
    "MoveTable",
    "Moves",
    "Network",
    "NotFoundError",
    "NumericalError",
    "Pattern",
    "Patterns",
    "Position",
    "Predictor",
    "Priors",
    "Result",
    "Sequences",
    "Spectrum",
    "UsageError",
    "Variation",
    "chess_games",
    "go_games",
    "network_from_links",
    "sequences",
]
__all__ += _commands.__all__
