//! Seeded property tests: damaged records never panic, and what is accepted is sound.

mod invariants;

use moveweave_formats::parse::{ParseSettings, PgnOrSgfText, RecordFormat};
use moveweave_formats::{export, notes};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const PUNCTUATION: &[u8] = b"()[]{},\t;:\\\"\n\r %$*.-/01289BWaestxNOQ\0\x81\x5c\xa0\xc2\xe2\xff";

fn seeds(extension: &str) -> Vec<Vec<u8>> {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../moveweave/tests/fixtures");
    let paths = walkdir::WalkDir::new(cases)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|known| known == extension))
        .map(|path| std::fs::read(path).unwrap())
        .collect()
}

/// Generates a real file with bytes changed, added or dropped, or cut short and joined to itself.
fn damaged(extension: &str) -> impl Strategy<Value = Vec<u8>> + use<> {
    let edits = prop::collection::vec((any::<Index>(), 0..7, select(PUNCTUATION)), 0..6);
    (select(seeds(extension)), edits).prop_map(|(mut text, edits)| {
        for (place, edit, byte) in edits {
            let at = place.index(text.len());
            match edit {
                0 | 1 => text[at] = byte,
                2 | 3 => text.insert(at, byte),
                4 | 5 => _ = text.remove(at),
                _ => text = [&text[..at], &text].concat(),
            }
        }
        text
    })
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn sgf(text in damaged("sgf")) { invariants::check(RecordFormat::Sgf, &text) }

    #[test]
    fn pgn(text in damaged("pgn")) { invariants::check(RecordFormat::Pgn, &text) }

    #[test]
    fn gib(text in damaged("gib")) { invariants::check(RecordFormat::Gib, &text) }

    #[test]
    fn ngf(text in damaged("ngf")) { invariants::check(RecordFormat::Ngf, &text) }

    #[test]
    fn ugf(text in damaged("ugf")) { invariants::check(RecordFormat::Ugf, &text) }

    #[test]
    fn sgf_lines(text in damaged("txt")) { invariants::check(RecordFormat::SgfLines, &text) }

    #[test]
    fn csv(text in damaged("csv")) { invariants::check_as_detected(&text) }

    #[test]
    fn json_lines(text in damaged("jsonl")) {
        invariants::check(RecordFormat::Json(Default::default()), &text)
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn cutting_a_collection_changes_no_game(
        (format, files) in prop_oneof![
            (Just(RecordFormat::Sgf), prop::collection::vec(select(seeds("sgf")), 400)),
            (Just(RecordFormat::Pgn), prop::collection::vec(select(seeds("pgn")), 400)),
        ]
    ) {
        let text = files.join(&b'\n');
        let outcomes = |text: &[u8]| {
            let games = format.parse(text, false).into_iter();
            games.map(|parsed| parsed.map_err(|failure| failure.reason)).collect::<Vec<_>>()
        };
        let (head, tail) = text.split_at(format.cut(&text).unwrap());
        prop_assert_eq!([outcomes(head), outcomes(tail)].concat(), outcomes(&text));
    }
}

#[test]
fn control_characters_in_a_result_give_the_export_no_winner() {
    let text = b"(;SZ[9]RE[B\0\0];B[cc];W[dd])";
    assert_eq!(RecordFormat::Sgf.parse(text, false)[0].as_ref().unwrap().facts.winner, None);
    invariants::check(RecordFormat::Sgf, text);
}

#[test]
fn a_name_that_is_wrapped_onto_two_lines_is_cleaned_to_one_tag() {
    let text = b"[White \"Van der\nBerg\"]\n[Event \"Club\nnight\"]\n\n1. e4 *\n";
    let settings = ParseSettings { keeps_tags: true, keeps_notes: true, ..Default::default() };
    let mut cleaned = Vec::new();
    RecordFormat::Pgn.read(text, false, settings, &Default::default(), &mut |game, span| {
        cleaned.push(PgnOrSgfText::of_record(text, span.notation, &game.unwrap(), settings).text);
    });
    assert_eq!(cleaned, ["[White \"Van der Berg\"]\n[Event \"Club night\"]\n\n1. e4 *\n\n"]);
}

#[test]
fn the_export_keeps_every_line_of_a_required_tag() {
    let text = b"[Event \"Club\nnight\"]\n[Site \"Wijk\naan Zee\"]\n\
                 [Round \"3\"]\n[Round \"4\"]\n\n1. e4 *";
    let games = RecordFormat::Pgn.parse(text, false);
    let written = export::pgn(games[0].as_ref().unwrap());
    let tags = Vec::from_iter(written.lines().filter(|line| !line.contains('?')).take(6));
    let expected = [
        "[Event \"Club night\"]",
        "[Site \"Wijk\"]",
        "[Round \"3\"]",
        "[Result \"*\"]",
        "[SiteX \"aan Zee\"]",
        "[RoundX \"4\"]",
    ];
    assert_eq!(tags, expected);
}

#[test]
fn an_export_keeps_the_text_of_a_header_that_it_rewrites() {
    let exported = |format: RecordFormat, text: &str| {
        export::record(format.parse(text.as_bytes(), false)[0].as_ref().unwrap())
    };
    let pgn = exported(
        RecordFormat::Pgn,
        "[Date \"spring 1850\"]\n[White \"A  B\"]\n[Black \"?\"]\n[Result \"+/-\"]\n\n1. e4 *",
    );
    let end = "[Result \"1-0\"]\n[DateX \"spring 1850\"]\n[ResultX \"+/-\"]\n\n1. e4 1-0\n\n";
    assert!(pgn.ends_with(end), "{pgn}");
    assert_eq!(exported(RecordFormat::Pgn, &pgn), pgn);

    let sgf = exported(RecordFormat::Sgf, "(;BR[9p, Meijin]DT[spring 1850]KM[6.50];B[aa])");
    let end = "BR[9p]DT[1850]KM[6.5]BRX[9p, Meijin]DTX[spring 1850]\n;B[aa])\n";
    assert!(sgf.ends_with(end), "{sgf}");
    assert_eq!(exported(RecordFormat::Sgf, &sgf), sgf);
}

#[test]
fn a_game_without_tags_keeps_the_comments_before_its_first_move() {
    let text =
        b"{One} {Two} 1. e4 1-0 {Won}\n{Three} 1. d4 *\n\n{Four}\n1. c4 *\n\n{Title}\n\n1. b3 *";
    assert!(matches!(RecordFormat::detect(&text[..27]), Some(RecordFormat::Pgn)));
    let games = RecordFormat::Pgn.parse(text, false);
    let movetexts = games.iter().map(|game| notes::movetext(game.as_ref().unwrap()));
    assert_eq!(
        Vec::from_iter(movetexts.map(Option::unwrap_or_default)),
        ["{One} {Two} 1. e4 {Won}", "{Three} 1. d4", "{Four} 1. c4", ""]
    );
    invariants::check(RecordFormat::Pgn, text);
}

#[test]
fn odd_records_are_written_as_the_one_game_that_they_are() {
    for text in [
        "[Event\"\n\n\"]\n(][]",
        "1.(e6)",
        "1.$e4",
        "[Result\"1\0-0\n",
        "1.e4 {a\n\x7f[Site \"b\"] {c} e5",
    ] {
        invariants::check(RecordFormat::Pgn, text.as_bytes());
    }
    for text in [
        "(;GM[1](;B[qd]);FF[4])",
        "(;GM[1]PB[a])[]B[aa];W[bb])",
        "(;GM[1]PB[a]x])[]B[aa];W[bb])",
        "(;GM[1];B[cd]CA[GBK]SZ[9]()[])",
        "(;GM[1](;W[dd]);W[d\u{90}])",
        "(;GM[1](;C[x])(;B[e]))(;GM[1])",
        "(;GM[1]RE[W+R](;B[aa])(;B[bb]RE[B+R]))(;GM[1];B[bb])",
    ] {
        invariants::check(RecordFormat::Sgf, text.as_bytes());
    }
}
