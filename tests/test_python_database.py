"""Tests a `Database`, its games and their positions against the command line and other tools."""

import dataclasses
import gzip
import io
import random
import shutil
import tarfile
import tempfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import chess
import chess.pgn
import moveweave as mw
import pyarrow.parquet as parquet
import pytest
from conftest import CASES, CHESS, GO, assert_same_tables, games, run, summary
from sgfmill import common, sgf, sgf_moves

pytestmark = pytest.mark.filterwarnings("ignore::moveweave.InputWarning")

LISTED_CASES = [CASES / "go", CASES / "chess"]


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """Writes games with players, ratings and dates, some of them twice with other headers."""
    rng = random.Random(1)
    lines = [" ".join(game["moves"]) for game in games(CHESS, "--sample=150")]

    rows = ["white,black,white_elo,date,result,moves"]
    for line in lines + lines[:60]:
        white, black = rng.sample(["Ash", "Birch", "Cedar", "Elm"], 2)
        elo = rng.choice(["", 1500, 1900, 2300])
        date = rng.choice(["", "2001-03-04", "2001-07-08", "2002-01-02", "2003"])
        rows.append(f"{white},{black},{elo},{date},{rng.choice(['1-0', '0-1'])},{line}")

    path = tmp_path_factory.mktemp("club") / "club.csv"
    path.write_text("\n".join(rows) + "\n")
    return path


def listed(database):
    return [dataclasses.asdict(game) for game in database]


def where(*conditions):
    return [f"--where={condition}" for condition in conditions]


def test_games_have_the_fields_that_the_command_lists():
    database = mw.open(LISTED_CASES)
    expected = games(*LISTED_CASES)

    assert len(database) == len(expected)
    assert listed(database) == expected
    assert database.games()["games"] == mw.games(LISTED_CASES)["games"]


@pytest.mark.parametrize(
    "conditions",
    [[], ["player=Ash"], ["date=2001", "white_elo=1900.."], ["opening=e4", "winner!=black"]],
    ids=str,
)
@pytest.mark.parametrize("name", ["info", "network", "rank", "tree", "growth"])
def test_a_selection_gives_what_the_command_gives(club, name, conditions):
    expected = summary(name, club, *where(*conditions), "--threads=1", "--tables=parquet", "-o=out")
    result = getattr(mw.open(club).where(*conditions), name)(threads=1, tables="parquet")

    assert result.summary == expected
    for table in result:
        assert result[table].equals(parquet.read_table(f"out/{table}.parquet")), table


def test_conditions_may_be_given_at_any_step(club):
    expected = games(club, *where("player=Ash", "date=2001"))
    database = mw.open(club)

    assert listed(database.where("player=Ash").where("date=2001")) == expected
    assert listed(database.where(["player=Ash", "date=2001"])) == expected
    assert listed(mw.open(club, where="player=Ash").where("date=2001")) == expected

    in_both = database.where("player=Ash").tree(where="date=2001")
    assert_same_tables(in_both, mw.tree(club, where=["player=Ash", "date=2001"]))


def test_nothing_is_read_again(club):
    shutil.copy(club, "gone.csv")
    database = mw.open("gone.csv")
    Path("gone.csv").unlink()

    assert (
        database.where("opening=d4").tree()["depths"] == mw.tree(club, where="opening=d4")["depths"]
    )


def test_a_sample_is_that_of_the_command(club):
    database = mw.open(club)
    expected = mw.tree(club, sample=20, seed=3)

    assert_same_tables(database.sample(20, seed=3).tree(seed=3), expected)
    assert_same_tables(database.tree(sample=20, seed=3), expected)
    assert len(database.sample(1e6)) == len(database) - expected.summary["input"]["repeats"]

    with_repeats = mw.open(club, keep_repeats=True)
    assert listed(with_repeats.sample(20)) == games(club, "--sample=20")


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("year", lambda game: [int(game["date"][:4])] if game["date"] else []),
        ("white_elo", lambda game: [game["white_elo"]] if game["white_elo"] else []),
        ("winner", lambda game: [game["winner"]]),
        ("player", lambda game: [game["white"], game["black"]]),
    ],
)
def test_groups_hold_the_games_with_each_value(club, key, values):
    expected = defaultdict(list)
    for game in games(club):
        for value in values(game):
            expected[value].append(game)

    groups = mw.open(club).group_by(key)
    assert {value: listed(group) for value, group in groups.items()} == expected
    assert key == "winner" or list(groups) == sorted(expected)


def test_indices_and_slices_work_as_on_a_list(club):
    database = mw.open(club).where("player=Elm")
    expected = games(club, *where("player=Elm"))

    for index in (0, 7, -1, -len(expected)):
        assert dataclasses.asdict(database[index]) == expected[index]
    for part in (slice(5), slice(-4, None), slice(3, 40, 7), slice(9, 2)):
        assert listed(database[part]) == expected[part]
    assert database[3] in database[:5]

    for index in (len(expected), -len(expected) - 1):
        with pytest.raises(IndexError, match="no game"):
            database[index]


def test_mistakes_are_named(club):
    database = mw.open(club)
    for error, words, call in [
        (mw.UsageError, "colour", lambda: database.where("colour=red")),
        (TypeError, "where takes texts", lambda: database.where({"rank": "6d"})),
        (mw.UsageError, "colour", lambda: database.group_by("colour")),
        (mw.UsageError, "n must be", lambda: database.sample(-1)),
        (mw.InputError, "no usable game", lambda: database.where("elo=4000..").tree()),
        (mw.NotFoundError, "nowhere", lambda: mw.open("nowhere")),
        (mw.UsageError, "input order", lambda: database[::-1]),
        (TypeError, "moveweave.open", lambda: mw.Database(club)),
        (TypeError, r"^tree\(\) .* 'dept'", lambda: database.tree(dept=3)),
        (TypeError, "str", lambda: database["games"]),
        (IndexError, "no ply 999", lambda: database[0].position(999)),
        (mw.UsageError, "z9", lambda: database[0].position(0).at("z9")),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_opening_warns_once_and_at_the_callers_line():
    Path("bad.pgn").write_text("1. e4 e5 1-0\n\n1. e4 e4 0-1\n")
    with pytest.warns(mw.InputWarning, match="skipped 1 game") as caught:
        database = mw.open("bad.pgn")
        result = database.where("winner=white").info()

    assert [warning.filename for warning in caught] == [__file__]
    assert result.warnings == [str(caught[0].message)]
    assert "1 game" in repr(database)


def test_where_names_the_nearest_player_once():
    Path("two.pgn").write_text('[White "Birch"] 1. e4 *\n[White "Ash"] 1. d4 *\n')
    with pytest.warns(mw.InputWarning, match="the nearest name is 'Birch'") as caught:
        selected = mw.open("two.pgn").where("player=Ash|Birtch").where("moves=1")
        assert len(caught) == 1
        result = selected.info()

    assert [warning.filename for warning in caught] == [__file__]
    assert (len(selected), result.warnings) == (1, [str(caught[0].message)])


def test_a_database_opened_quietly_is_narrowed_quietly(recwarn):
    Path("two.pgn").write_text('[White "Birch"] 1. e4 *\n[White "Ash"] 1. d4 *\n')
    selected = mw.open("two.pgn", quiet=True)[1:].where("moves=1").where("player=Ash|Birtch")

    assert not recwarn
    assert "the nearest name is 'Birch'" in selected.info(quiet=True).warnings[0]


def test_a_star_import_leaves_pythons_own_open():
    names = {}
    exec("from moveweave import *", names)
    assert "rank" in names and "open" not in names


def test_databases_and_paths_mix_in_their_order(club):
    mixed = mw.games(mw.open(GO), club, mw.open(CHESS)[:3], GO)["games"]
    expected = games(GO, club) + games(CHESS)[:3] + games(GO)
    assert mixed["moves"].to_pylist() == [game["moves"] for game in expected]


def test_vs_test_and_reference_take_what_is_in_memory(club):
    mw.open(GO)[:20].games(format="sgf", output="test.sgf")
    for name, option, source, other, options in [
        ("compare", "vs", CHESS, club, {"permutations": 9}),
        ("tree", "reference", club, CHESS, {}),
        ("priors", "test", mw.open(GO)[20:], "test.sgf", {"positions": 1000, "pattern": "square"}),
    ]:
        command = getattr(mw, name)
        expected = command(source, **{option: other}, **options, threads=1)
        for held in (mw.open(other), [mw.games(other).to_pandas()]):
            assert_same_tables(command(source, **{option: held}, **options, threads=1), expected)


def test_a_database_among_other_inputs_keeps_its_account(club):
    database = mw.open(LISTED_CASES)
    expected = mw.info(LISTED_CASES, club)
    assert expected.summary["input"]["skipped"]

    for inputs in ([database, club], [database[:9], database[9:], club], [mw.open(database), club]):
        result = mw.info(inputs)
        assert result.summary["input"] == expected.summary["input"]
        assert result.warnings == expected.warnings
        assert result["skipped"] == expected["skipped"]

    with pytest.raises(mw.InputError, match="both counted the same file"):
        mw.merge(mw.network(mw.open(club), CHESS), mw.network(club))


def test_the_networks_of_selections_add_up_to_the_whole(club):
    database = mw.open(club, keep_repeats=True)
    parts = [group.network() for group in database.group_by("winner").values()]
    merged, whole = mw.merge(parts), database.network()

    assert_same_tables(merged, whole)
    # Repeats are found only within a part.
    repeats = sum(part.summary["input"]["repeats"] for part in parts)
    assert merged.summary["input"] == whole.summary["input"] | {"repeats": repeats}
    with pytest.raises(mw.InputError, match="networks 1 and 3 both counted some games"):
        mw.merge(parts, whole)


def test_a_summary_records_no_condition_that_would_choose_other_games(club):
    database = mw.open(club)
    early, late = database.where("date=2001"), database.where("date=2002..")
    names = [f"<{club} where date=2001>", f"<{club} where date=2002..>"]

    compared = early.compare(vs=late, permutations=9).summary
    assert compared["groups"] == names
    assert compared["options"]["inputs"] + compared["options"]["vs"] == names
    assert compared["options"]["where"] == []
    assert mw.info(early, CHESS).summary["options"]["inputs"] == [names[0], str(CHESS)]

    by_date = {day: games.info().summary for day, games in database.group_by("date").items()}
    assert by_date["2001-03-04"]["options"]["where"] == ["date=2001-03-04"]
    assert by_date["2003"]["options"]["where"] == ["<exactly the date 2003>"]


def test_what_a_database_was_opened_with_holds_unless_a_call_says_otherwise(club):
    database = mw.open(club, club, seed=5, threads=1, keep_repeats=True).where("winner=white")

    for given in ({}, {"seed": 0, "threads": 2, "keep_repeats": False}):
        options = {"seed": 5, "threads": 1, "keep_repeats": True} | given
        expected = mw.network(club, club, where="winner=white", shuffle=True, **options)
        result = database.network(shuffle=True, **given)
        assert result.summary == expected.summary
        assert_same_tables(result, expected)

    assert mw.tree(club, charset="utf-8", reference=database).summary["options"]["reference"]


def test_listing_other_components_gives_what_a_new_solve_gives():
    network = mw.open(CHESS, threads=1).network()
    mw.spectrum(network, count=6, components=3, threads=1)

    options = {"count": 6, "components": 40, "threads": 1}
    assert_same_tables(mw.spectrum(network, **options), mw.spectrum(CHESS, **options))


def test_a_database_is_exported_and_imported(club):
    ash = mw.open(club).where("player=Ash")
    ash.games(format="pgn", output="ash.pgn")
    ash.import_games(output="corpus")

    assert Path("ash.pgn").read_text() == run("games", club, *where("player=Ash"), "--format=pgn")
    assert games("corpus") == games(club, *where("player=Ash"))


def test_no_output_lands_on_the_files_of_a_database():
    Path("keep").mkdir()
    Path("keep/games.pgn").write_text("1. e4 e5 *\n")
    database = mw.open("keep")

    for call in (
        lambda: database.tree(output="keep"),
        lambda: database.tree(book="keep/games.pgn"),
        lambda: database.games(output="keep/new.jsonl"),
    ):
        with pytest.raises(mw.Error):
            call()
    assert [file.name for file in Path("keep").iterdir()] == ["games.pgn"]


def test_a_network_stays_in_memory(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "nowhere")
    network = mw.open(CHESS).network(output="network")

    assert_same_tables(mw.rank(network, threads=1), mw.rank("network", threads=1))
    with pytest.raises(mw.Error, match="needs games"):
        mw.tree(network)


def test_chess_positions_are_those_of_python_chess():
    text = io.StringIO(gzip.decompress(CHESS.read_bytes()).decode())
    for game in mw.open(CHESS)[:4]:
        board = chess.Board()
        moves = [None, *chess.pgn.read_game(text).mainline_moves()]

        for move, position in zip(moves, game.positions(), strict=True):
            if move:
                board.push(move)
            assert position.ply == board.ply()
            assert position.to_move == chess.COLOR_NAMES[board.turn]
            assert sorted(position.legal_moves) == sorted(
                legal.uci() for legal in board.legal_moves
            )

        for square in chess.SQUARES:
            piece = board.piece_at(square)
            assert game.position(-1).at(chess.square_name(square)) == (piece and piece.symbol())


def test_go_positions_are_those_of_sgfmill():
    colors = {"b": "black", "w": "white"}
    stones = {"b": "X", "w": "O", None: None}
    with tarfile.open(GO) as archive:
        records = [archive.extractfile(member).read() for member in archive if member.isfile()]

    for game, record in zip(mw.open(GO)[:3], records, strict=False):
        board, plays = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(record))
        for ply, (color, point) in enumerate(plays):
            assert game.position(ply).to_move == colors[color]
            assert common.format_vertex(point) in game.position(ply).legal_moves
            if point:
                board.play(*point, color)

        end = game.position(-1)
        for point in board.board_points:
            assert end.at(common.format_vertex(point)) == stones[board.get(*point)]


def test_games_and_positions_draw_themselves_with_names_as_text():
    hostile = "<script>alert(1)</script>"
    Path("x.pgn").write_text(f'[White "{hostile}"]\n[Event "{hostile}"]\n\n1. e4 e5 1-0\n')
    Path("x.sgf").write_text(f"(;SZ[9]PB[{hostile}\x1b]RE[{hostile}];B[cc];W[dd])")

    for game in mw.open("x.pgn", "x.sgf"):
        assert "<svg" in game._repr_html_() and "alert(1)" in game._repr_html_()
        assert "<script" not in game._repr_html_()
        assert repr(game).isprintable()

        drawings = [position._repr_svg_() for position in game.positions()]
        assert len(set(drawings)) == 3
        assert all(ElementTree.fromstring(drawing).tag.endswith("svg") for drawing in drawings)
