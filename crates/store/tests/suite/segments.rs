//! Checks a store of several segments against the records that went into it.

use std::sync::LazyLock;

use moveweave_formats::{GameRecord, NeededFields};
use moveweave_numerics::random::generator;
use moveweave_progress::Progress;
use moveweave_rules::names::PlayerAliases;
use moveweave_rules::{GameKind, Position, line_text};
use moveweave_store::condition::Condition;
use moveweave_store::hits::{Hits, SearchedGames};
use moveweave_store::{
    GameId, GameReader, GameSource, GameStoreBuilder, GameView, KeptDetail, Selection,
};
use moveweave_test_support::naive_search::Game;
use moveweave_test_support::pgn;
use moveweave_test_support::reading::{strict_reader, text_file};
use rand::prelude::*;

/// A segment of a store holds this many games.
const SEGMENT: usize = 16_384;
const GO_GAMES: usize = 50;
const GAMES: usize = 2 * SEGMENT + 1000;

/// Writes a random chess game, whose tags and their order depend on its number.
fn chess_game(number: usize, rng: &mut impl Rng) -> String {
    let (mut position, mut moves) = (Position::start(GameKind::Chess), Vec::new());
    for _ in 0..rng.random_range(1..30) {
        let Some(&mv) = position.legal_moves().choose(rng) else { break };
        position.play(mv);
        moves.push(mv);
    }

    // Aliases start late in the first segment and at the start of the third. The second has none.
    let has_alias = number % 97 == 5 && !(SEGMENT..2 * SEGMENT).contains(&number) && number > 9000
        || [SEGMENT - 1, 2 * SEGMENT].contains(&number);
    let white = if has_alias { "Ashby, T".into() } else { format!("White {}", number % 301) };
    let mut tags = vec![("White", white), ("Round", number.to_string())];
    for (every, name, value) in [
        (2, "Black", format!("Black {}", number % 53)),
        (3, "Date", format!("{}.03.04", 1990 + number % 20)),
        (5, "Event", format!("Open {}", number / 1000)),
        (7, "Annotator", format!("Note {}", number % 4)),
        (11, "WhiteElo", (1500 + number % 900).to_string()),
    ] {
        if number.is_multiple_of(every) {
            tags.insert(number % tags.len(), (name, value));
        }
    }
    let tags = Vec::from_iter(tags.iter().map(|(name, value)| (*name, value.as_str())));
    pgn(&tags, &line_text(GameKind::Chess, &moves))
}

/// The tests share these records, Go first and then chess, and the store that was filled with them.
static STORED: LazyLock<(Vec<GameRecord>, Selection)> = LazyLock::new(|| {
    let mut rng = generator(5, 0);
    let go: String = (0..GO_GAMES).map(|_| Game::random(9, &mut rng).sgf("PB[Oak]")).collect();
    let chess: String = (GO_GAMES..GAMES).map(|number| chess_game(number, &mut rng)).collect();
    let aliases = PlayerAliases::of_pairs(&[["Ashby, T", "Ashby, Tom"].map(String::from)]);
    let mut reader = GameReader { aliases: Some(aliases.into()), ..strict_reader(&go) };
    reader.sources.push(text_file(&chess));

    let (mut records, mut builder) = (Vec::new(), GameStoreBuilder::new(KeptDetail::Notes));
    let counts = GameSource::Files(reader).for_each(NeededFields::ALL, |record| {
        builder.push(record);
        // The neighbourhoods of Go moves are a by-product of reading, which no store keeps.
        records.push_mut(record.clone()).game.neighbourhoods.clear();
        Ok(())
    });
    (records, builder.finish(counts.unwrap()).into())
});

/// Returns the ids of the games whose records `keep` accepts.
fn ids_where(keep: impl Fn(&GameRecord) -> bool) -> Vec<GameId> {
    let (records, all) = &*STORED;
    all.ids().iter().zip(records).filter(|(_, record)| keep(record)).map(|(&id, _)| id).collect()
}

fn has_alias(record: &GameRecord) -> bool {
    record.game.known_as != [None, None]
}

#[test]
fn every_stored_game_comes_back_equal() {
    let (records, all) = &*STORED;
    assert_eq!([records.len(), all.len()], [GAMES; 2]);
    let aliased = records.chunks(SEGMENT).map(|segment| segment.iter().any(has_alias));
    assert_eq!(Vec::from_iter(aliased), [true, false, true]);
    assert!(records.iter().all(|record| record.game.tags.iter().next().is_some()));
    for (game, record) in all.iter().zip(records) {
        assert_eq!(&game.into_record(), record);
    }
}

#[test]
fn a_game_keeps_its_id_and_its_value_in_every_subset() {
    let (records, all) = &*STORED;
    let filter = |games: &Selection, text: &str| games.filter(&[text.parse().unwrap()]).unwrap();
    let is_noted = |record: &GameRecord| record.game.tags.get("Annotator") == Some("Note 1");
    let is_third = |record: &GameRecord| record.game_index.is_multiple_of(3);
    let thirds = all.subset(ids_where(is_third));
    let edges = [0, SEGMENT - 1, SEGMENT, 2 * SEGMENT, GAMES - 1].map(|index| all.ids()[index]);
    let numbers = all.per_game(Vec::from_iter(0..GAMES));

    for (subset, expected) in [
        (all.subset(edges.to_vec()), edges.to_vec()),
        (all.of_kind(GameKind::Chess), all.ids()[GO_GAMES..].to_vec()),
        (filter(all, "player=Ashby, Tom"), ids_where(has_alias)),
        (filter(all, "tag.Annotator=Note 1"), ids_where(is_noted)),
        (filter(&thirds, "tag.Annotator=Note 1"), ids_where(|it| is_third(it) && is_noted(it))),
        (thirds, ids_where(is_third)),
    ] {
        assert_eq!(subset.ids(), expected);
        assert!(subset.shares_store_with(all) && numbers[*expected.last().unwrap()] >= 2 * SEGMENT);
        let values = subset.per_game(Vec::from_iter(subset.iter().map(GameView::into_record)));
        assert!(values.iter().map(|(id, _)| id).eq(expected.iter().copied()));
        for (number, &id) in all.ids().iter().enumerate() {
            assert_eq!(numbers[id], number);
            assert_eq!(subset.index_of(id), expected.binary_search(&id).ok());
            if subset.contains(id) {
                assert_eq!(values[id], records[number]);
            }
        }
    }
}

#[test]
fn a_prefiltered_chess_search_equals_the_plain_one() {
    let chess = STORED.1.of_kind(GameKind::Chess);
    let sparse = chess.retain(|game| game.game_index() % 3 == 1);
    for text in [
        "position=e4",
        "position=Nf3|d4 d5",
        "pieces=Nf3 pe5",
        "pieces=Qh5",
        "pieces=Ke2:5..20",
        "eco=A40",
    ] {
        let conditions: [Condition; 1] = [text.parse().unwrap()];
        let query = Condition::query_of_all(&conditions).unwrap();
        for games in [&chess, &sparse] {
            let [prefiltered, plain] = [true, false].map(|uses_indexes| {
                let (years, scorer) = (&games.year_counts(), &games.scorer());
                let searched = SearchedGames { years, scorer, uses_indexes };
                Hits::find(&query, games, searched, &Progress::default()).unwrap()
            });
            let hits = |found: &Hits| Vec::from_iter(found.iter().map(|at| (at.game, at.hit)));
            assert_eq!(hits(&prefiltered), hits(&plain), "{text}");

            let is_selected = |id: &GameId| games.contains(*id);
            let mut expected = ids_where(|record| query.occurs_in(record.play()));
            expected.retain(is_selected);
            let with_hit = Vec::from_iter(plain.first_of_each_game().map(|at| at.game));
            assert_eq!(with_hit, expected, "{text}");
            assert_eq!(games.filter(&conditions).unwrap().ids(), expected, "{text}");
            assert!(expected.last() >= Some(&STORED.1.ids()[2 * SEGMENT]), "{text}");
        }
    }
}
