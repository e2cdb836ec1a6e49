//! The invariants that parsing must keep for any input, shared by property tests and fuzz targets.

use moveweave_formats::export;
use moveweave_formats::parse::RecordFormat;
use moveweave_rules::{Game, GameKind};

/// Checks the invariants with the format detected from `text`, which for CSV includes its columns.
#[allow(dead_code, reason = "each fuzz target calls one of the two")]
pub fn check_as_detected(text: &[u8]) {
    if let Some(format) = RecordFormat::detect(text) {
        check(format.clone(), &text[format.preamble()..]);
    }
}

pub fn check(format: RecordFormat, text: &[u8]) {
    RecordFormat::detect(text);
    for parsed in format.parse(text, false) {
        let game = match parsed {
            Ok(game) => game,
            Err(failure) => {
                assert!(failure.offset <= text.len() && !failure.detail.is_empty());
                continue;
            }
        };
        // An accepted game survives export, which also checks its moves a second time.
        let (format, export): (_, fn(&Game) -> String) = match game.kind {
            GameKind::Chess | GameKind::Chess960 => (RecordFormat::Pgn, export::pgn),
            GameKind::Go { .. } => (RecordFormat::Sgf, export::sgf),
        };
        let exported = export(&game);
        match format.parse(exported.as_bytes(), false).as_slice() {
            [Ok(again)] => assert_eq!(
                (again.play(), again.facts.winner),
                (game.play(), game.facts.winner),
                "{exported}"
            ),
            other => panic!("{exported} reads back as {other:?}"),
        }
    }
}
