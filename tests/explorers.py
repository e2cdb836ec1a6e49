"""The explorers that several files of browser tests share. `conftest.py` loads them."""

from pathlib import Path

import pytest
from browsing import explorer
from conftest import CASES, CHESS, GO

MODELS = CASES.parent / "model-v1"
ONE_GAME_PER_YEAR = """
[White "Ash"][Black "Oak"][Date "2001.01.01"][TimeControl "60+0"] 1. e4 e5 2. Nf3 1-0
[White "Ash"][Black "Elm"][Date "2002.01.01"][TimeControl "900+5"] 1. e4 c5 0-1
[White "Oak"][Black "Ash"][Date "2003.01.01"][Event "Spring Open"] 1. d4 d5 1-0
"""


@pytest.fixture(scope="session")
def go_url(own_configuration):
    with explorer(GO, "--pattern", "atari", "--model", MODELS / "go") as url:
        yield url


@pytest.fixture(scope="session")
def chess_url(own_configuration):
    with explorer(CHESS, "--sample", "300") as url:
        yield url


@pytest.fixture
def small_url():
    Path("games").write_text(ONE_GAME_PER_YEAR)
    with explorer("games") as url:
        yield url
