//! What must hold for any bytes at all. The property tests and the fuzz targets share it.

use moveweave_formats::export;
use moveweave_formats::parse::Format;
use moveweave_rules::{Game, GameKind};

/// As the format that the text shows, which for CSV includes its columns.
#[allow(dead_code, reason = "each fuzz target calls one of the two")]
pub fn check_as_detected(text: &[u8]) {
    if let Some(format) = Format::detect(text) {
        check(format.clone(), &text[format.preamble()..]);
    }
}

pub fn check(format: Format, text: &[u8]) {
    Format::detect(text);
    for parsed in format.parse(text, false) {
        let game = match parsed {
            Ok(game) => game,
            Err(refusal) => {
                assert!(refusal.offset <= text.len() && !refusal.detail.is_empty());
                continue;
            }
        };
        // An accepted game survives export, which also checks its moves a second time.
        let (format, export): (_, fn(&Game) -> String) = match game.kind {
            GameKind::Chess => (Format::Pgn, export::pgn),
            GameKind::Go { .. } => (Format::Sgf, export::sgf),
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
