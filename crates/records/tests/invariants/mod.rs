//! What must hold for any bytes at all. The property tests and the fuzz targets share it.

use moveweave_records::{Format, export};
use moveweave_rules::Kind;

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
        let (format, exported) = match game.kind {
            Kind::Chess => (Format::Pgn, export::pgn(&game)),
            Kind::Go { .. } => (Format::Sgf, export::sgf(&game)),
        };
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
