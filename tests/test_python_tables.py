"""Tests DataFrames and Arrow tables as inputs, against the files that they came from."""

import dataclasses

import moveweave as mw
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as parquet
import pytest
from conftest import CASES, CHESS, GO, assert_same_tables, games

pytestmark = pytest.mark.filterwarnings("ignore::moveweave.InputWarning")

MESSY_CASES = [CASES / "go", CASES / "chess"]
TEXT_COLUMNS = ["file", "game", "black", "black_rank", "date", "winner"]

TABLE_FORMS = {
    "result": lambda result: result,
    "arrow": lambda result: result["games"],
    "arrow stream": lambda result: result["games"].to_reader(),
    "pandas": lambda result: result.to_pandas(),
    "pandas, nullable": lambda result: result.to_pandas().convert_dtypes(),
    "pandas, on arrow": lambda result: result["games"].to_pandas(types_mapper=pd.ArrowDtype),
    "pandas, categorical": lambda result: result.to_pandas().astype(
        dict.fromkeys(TEXT_COLUMNS, "category")
    ),
    "polars": lambda result: result.to_polars(),
    "polars, categorical": lambda result: result.to_polars().cast(
        dict.fromkeys(TEXT_COLUMNS, pl.Categorical)
    ),
}


def listed(*inputs):
    return [dataclasses.asdict(game) for game in mw.open(*inputs)]


@pytest.mark.parametrize("form", TABLE_FORMS)
def test_a_table_of_games_gives_the_same_games_back(form):
    assert listed(TABLE_FORMS[form](mw.games(MESSY_CASES))) == games(*MESSY_CASES)


def test_a_filtered_frame_gives_what_the_condition_gives():
    result = mw.games(CHESS)
    frame = result.to_pandas()
    expected = mw.tree(CHESS, where="winner=black")

    assert_same_tables(mw.tree(frame[frame["winner"] == "black"]), expected)
    assert_same_tables(mw.tree(result.to_polars().filter(winner="black")), expected)
    assert listed(frame[frame["winner"] == "black"]) == games(CHESS, "--where=winner=black")


def test_a_filtered_part_of_a_corpus_is_not_taken_for_a_damaged_one():
    mw.import_games(GO, output="corpus")
    assert listed(parquet.read_table("corpus/part-0000001.parquet")[:9]) == games(GO)[:9]


def test_tables_and_paths_mix_in_their_order():
    frame = pd.DataFrame({"moves": ["e4 c5"]})
    mixed = listed([frame, GO], pl.DataFrame({"movetext": ["1. d4 d5"]}))

    assert mixed[0]["moves"] == ["e2e4", "c7c5"]
    assert mixed[1:-1] == games(GO)
    assert mixed[-1]["moves"] == ["d2d4", "d7d5"]
    assert mixed[0]["file"] != mixed[-1]["file"]


def test_a_frames_own_columns_are_headers_and_its_index_is_not():
    frame = pd.DataFrame(
        {
            "Moves": ["e4 c5", "d4"],
            "WhiteElo": [1510, None],
            "Date": pd.to_datetime(["2003-04-05", None]),
            "Round": [1, "2.1"],
            7: ["x", "y"],
        },
        index=pd.Index(["first", "second"], name="label"),
    )
    frame["band"] = pd.cut(frame["WhiteElo"], [1000, 2000])
    frame["month"] = frame["Date"].dt.to_period("M")
    first, second = mw.open(frame)

    assert (first.white_elo, first.date) == (1510, "2003-04-05")
    assert (second.white_elo, second.date) == (None, None)
    assert first.tags["band"] == "(1000, 2000]"
    assert first.tags["month"] == "2003-04"
    assert second.tags == {"Round": "2.1", "7": "y"}


def test_a_date_with_a_time_zone_is_the_day_that_the_frame_shows():
    midnight = pd.Timestamp("2020-01-01", tz="Asia/Tokyo")
    frame = pd.DataFrame({"date": [midnight], "moves": ["e4 e5"]})
    assert mw.open(frame)[0].date == "2020-01-01"


def test_a_single_column_is_a_list_of_games_or_of_paths():
    assert len(mw.open(mw.games(CHESS, sample=5).to_pandas()["moves"])) == 5
    assert len(mw.open(pd.Series([str(GO)]))) == 150


def test_what_holds_no_games_is_refused_even_among_other_inputs():
    for table in (pd.DataFrame({"white": ["Ash"]}), pa.table({"white": ["Ash"], "moves": [40]})):
        with pytest.raises(mw.InputError, match=r"needs a column 'moves'.*white"):
            mw.info(GO, table)

    with pytest.raises(mw.InputError, match=r"no usable game.*no rows"):
        mw.tree(mw.games(GO).to_pandas().query("size == 9"))
    with pytest.raises(TypeError, match=r"result of tree\(\) holds no games"):
        mw.info(mw.tree(GO))
    with pytest.raises(TypeError, match="LazyFrame"):
        mw.info(pl.LazyFrame({"moves": ["e4"]}))
