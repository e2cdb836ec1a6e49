"""The values that options can take."""

from typing import Literal

PatternName = Literal["square", "atari", "diamond", "move"]
Symmetry = Literal["fold", "keep"]
Order = Literal["date", "year", "input"]
Method = Literal["top", "filtered", "ancestry", "angle", "leiden"]
GameFormat = Literal["jsonl", "csv", "sgf", "pgn", "excel"]
Model = Literal["linear", "nonlinear", "uniform", "fragmentation"]
