//! The invariants that parsing must keep for any input, shared by property tests and fuzz targets.

use moveweave_formats::parse::{
    ParseSettings, ParsedGame, PgnOrSgfText, RecordFormat, RecordSpan, game_tree, merge_notes,
};
use moveweave_formats::{export, notes};
use moveweave_rules::Game;
use moveweave_rules::notes::GameNotes;

/// Checks the invariants with the format detected from `text`, which for CSV includes its columns.
#[allow(dead_code, reason = "each fuzz target calls one of the two")]
pub fn check_as_detected(text: &[u8]) {
    if let Some(format) = RecordFormat::detect(text) {
        check(format.clone(), &text[format.preamble()..]);
    }
}

pub fn check(format: RecordFormat, text: &[u8]) {
    RecordFormat::detect(text);
    let settings = ParseSettings { keeps_tags: true, keeps_notes: true, ..Default::default() };
    let records = read(&format, text, settings);
    let main_lines = read(&format, text, ParseSettings::default());
    assert_eq!(records.len(), main_lines.len());
    let mut previous: Option<Game> = None;

    for ((parsed, span), (main_line, _)) in records.into_iter().zip(main_lines) {
        let game = match parsed {
            Ok(game) => game,
            Err(failure) => {
                assert!(failure.offset <= text.len() && !failure.detail.is_empty());
                assert!(main_line.is_err(), "notes cost a game: {failure:?}");
                continue;
            }
        };
        let main_line = main_line.unwrap();
        assert_eq!(main_line.play(), game.play());
        assert_eq!(main_line.identity.annotation, game.identity.annotation);
        assert!(game.notes.is_none() || game.identity.annotation.has_notes());

        // An accepted game survives export and cleaning, which also check its moves a second time.
        check_written(&game, &export::record(&game));
        let source = &text[span.span_with_comments(text)];
        let cleaned = PgnOrSgfText::of_record(source, span.notation, &game, settings).text;
        // In a legacy charset, a brace may be half of a character to one reading and not the other.
        if str::from_utf8(source).is_ok() {
            check_written(&game, &cleaned);
        }
        check_stored_notes(&game);
        previous.replace(game.clone()).iter().for_each(|previous| check_merge(&game, previous));
    }
}

fn read(
    format: &RecordFormat,
    text: &[u8],
    settings: ParseSettings,
) -> Vec<(ParsedGame, RecordSpan)> {
    let mut records = Vec::new();
    format.read(text, false, settings, &Default::default(), &mut |game, span| {
        records.push((game, span))
    });
    records
}

fn check_written(game: &Game, written: &str) {
    let format = if game.kind.is_chess() { RecordFormat::Pgn } else { RecordFormat::Sgf };
    let again = format.parse(written.as_bytes(), false);
    let [Ok(again)] = again.as_slice() else { panic!("{written} reads back as {again:?}") };
    assert_eq!((again.play(), again.facts.winner), (game.play(), game.facts.winner), "{written}");

    // What precedes the first move of a Go game is read back into its tags.
    let starts_with_a_move =
        |text: &str| [";B[", ";W[", ";(;B[", ";(;W["].iter().any(|it| text.starts_with(it));
    if game.kind.is_chess() || notes::movetext(game).is_none_or(|text| starts_with_a_move(&text)) {
        // Cleaning puts an empty node between two brackets that touch.
        let without_empty_nodes = |text: &str| {
            let parts = Vec::from_iter(text.split(';').filter(|part| !part.is_empty()));
            parts.join(";").replace(";(", "(")
        };
        let text_of = |game| notes::movetext(game).map(|text| without_empty_nodes(&text));
        assert_eq!(text_of(again), text_of(game), "{written}");
    }
}

fn check_stored_notes(game: &Game) {
    let untagged = Game { tags: Default::default(), ..game.clone() };
    let tree =
        game_tree(&untagged).unwrap_or_else(|failure| panic!("{failure:?} in {:?}", game.notes));
    let moves = tree.main_line().nodes.iter().filter_map(|node| Some(node.played?.1));
    assert!(moves.eq(game.moves.iter().copied()), "{:?}", game.notes);
    assert_eq!(
        notes::movetext(&Game { notes: notes::of_tree(&tree, game.play()), ..untagged }),
        notes::movetext(game)
    );

    let mut packed = Vec::new();
    game.notes.iter().for_each(|notes| notes.pack(&mut packed));
    assert_eq!(GameNotes::unpack(&packed).as_ref(), game.notes.as_deref());
}

/// Merges the notes of any other game from the same start, which must leave the moves as they are.
fn check_merge(game: &Game, other: &Game) {
    let has_moves = !game.moves.is_empty() || game.kind.size().is_some();
    if game.play().until(0) == other.play().until(0) && has_moves {
        let mut merged = game.clone();
        merge_notes(&mut merged, other).unwrap();
        check_written(&merged, &export::record(&merged));
        check_stored_notes(&merged);
    }
}
