//! Reads clocks and evaluations from the properties of a Go move, and writes them as Sabaki does.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use moveweave_rules::Color;
use moveweave_rules::notes::MoveMeasure::{self, BlackLead, BlackWinRate, Clock, Elapsed};
use moveweave_rules::notes::{MoveMeasurements, Note};

/// The most bytes of KaTrain's analysis of one move that are unpacked. A real one has under 100 kB.
const MAX_ANALYSIS_BYTES: u64 = 1 << 20;

/// Adds the numbers among the notes of the move at `index`.
pub fn read(notes: &[Note], mover: Color, index: usize, measurements: &mut MoveMeasurements) {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let mut add = |measure, index, value: Option<f64>| {
        value.into_iter().for_each(|value| measurements.add(measure, index, value));
    };

    for (name, values) in notes.iter().filter_map(Note::as_property) {
        let first = values.first().map_or("", String::as_str);
        match (name, mover) {
            ("BL", Color::Black) | ("WL", Color::White) => add(Clock, index, number(first)),
            ("EMT", _) => add(Elapsed, index, number(first)),
            ("SBKV", _) => add(BlackWinRate, index, number(first).map(|percent| percent / 100.0)),
            ("SBKS", _) => add(BlackLead, index, number(first)),
            // Lizzie writes its version, and then the percentage of the side that has just moved.
            ("LZ", _) => {
                let own = first.split_whitespace().nth(1).and_then(number).map(|it| it / 100.0);
                add(
                    BlackWinRate,
                    index,
                    own.map(|it| if mover == Color::Black { it } else { 1.0 - it }),
                );
            }
            ("KT", _) => {
                let analysis = values.get(2).and_then(|packed| katrain_analysis(packed));
                let root = |key| analysis.as_ref()?["root"][key].as_f64();
                add(BlackWinRate, index, root("winrate"));
                add(BlackLead, index, root("scoreLead"));
            }
            _ => {}
        }
    }

    // KataGo's comment is from the search before the move, and so judges the previous move.
    let self_play = notes.iter().filter_map(Note::as_comment).find_map(katago_self_play);
    if let Some(([white_wins, white_loses, _, white_lead], previous)) =
        self_play.zip(index.checked_sub(1))
    {
        add(BlackWinRate, previous, Some((1.0 + white_loses - white_wins) / 2.0));
        add(BlackLead, previous, Some(-white_lead));
    }
}

/// Unpacks the JSON that KaTrain stores, after gzip and base64.
fn katrain_analysis(packed: &str) -> Option<serde_json::Value> {
    let bytes = STANDARD.decode(packed).or_else(|_| URL_SAFE.decode(packed)).ok()?;
    let json = flate2::read::GzDecoder::new(&bytes[..]).take(MAX_ANALYSIS_BYTES);
    serde_json::from_reader(std::io::BufReader::new(json)).ok()
}

/// Parses `0.62 0.38 0.00 1.4 v=400`: White's chances to win, to lose and of no result, and lead.
fn katago_self_play(comment: &str) -> Option<[f64; 4]> {
    let mut words = comment.split_whitespace();
    let mut numbers = [0.0; 4];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next()?.starts_with("v=").then_some(numbers)
}

/// Returns the properties that state a move's numbers.
pub fn properties(mover: Color, value: impl Fn(MoveMeasure) -> Option<f64>) -> Vec<Note> {
    let percent = value(BlackWinRate).map(|rate| (rate * 1e6).round() / 1e4);
    let clock = if mover == Color::Black { "BL" } else { "WL" };
    let all = [
        (clock, value(Clock)),
        ("EMT", value(Elapsed)),
        ("SBKV", percent),
        ("SBKS", value(BlackLead)),
    ];

    let known = all.into_iter().filter_map(|(name, value)| Some((name, value?)));
    known
        .map(|(name, value)| Note::Property { name: name.into(), values: vec![value.to_string()] })
        .collect()
}
