use std::collections::BTreeMap;

use moveweave_records::Record;
use moveweave_report::results::info::{self as view, InputCounts};
use moveweave_rules::Overview;
use serde::Serialize;

use crate::output::{Draft, Reading, options_json};
use crate::{Error, Input, InputSummary, Outcome};

options! {
    /// The options of [`info`]. It has none beyond its [`Input`].
    pub struct InfoOptions {}
}

/// The selected games, counted by their traits.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InfoSummary {
    /// By game and board size.
    pub kinds: Vec<KindCount>,
    /// The earliest date.
    pub first_date: Option<String>,
    /// The latest date.
    pub last_date: Option<String>,
    /// The games whose day is known.
    pub full_dates: u64,
    /// The games with handicap stones.
    pub handicap_games: u64,
    /// The games without a move.
    pub games_without_moves: u64,
    /// By year.
    pub years: BTreeMap<u16, u64>,
    /// By rank or band of Elo ratings. Each game counts for both players.
    pub levels: BTreeMap<String, u64>,
    /// By `black`, `white` and `draw`.
    pub winners: BTreeMap<String, u64>,
    /// By class of time control.
    pub speeds: BTreeMap<String, u64>,
}

/// The games of one kind.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KindCount {
    /// `go` or `chess`.
    pub game: String,
    /// The side of a Go board.
    pub size: Option<u8>,
    /// How many there are.
    pub games: u64,
}

/// Reads and checks everything, and says what is there. Repeats are counted and kept.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/gnugo.tar.gz"]);
/// let info = moveweave::info(&games, &Default::default())?;
/// assert_eq!((info.input.games, info.summary.kinds[0].size), (150, Some(19)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn info(input: &Input, options: &InfoOptions) -> Result<Outcome<InfoSummary>, Error> {
    let add = |overview: &mut Overview, records: &[Record]| {
        records
            .iter()
            .for_each(|Record { game, .. }| overview.add(game.kind, &game.facts, game.moves.len()))
    };
    let (parts, tally) = input.run(|| Ok(input.plain_reader()?.fold(Overview::default, add)?))?;
    input.require_games(&tally)?;
    let reading = Reading::of_all(&tally);
    let overview = parts.into_iter().fold(Overview::default(), Overview::merged);
    let draft = draft_with_figures(&overview, &reading.summary);
    Ok(draft.finish("info", options_json(input, options), &reading))
}

/// In a report, the figures belong to the page.
pub(super) fn draft(overview: &Overview, input: &InputSummary) -> Draft<InfoSummary> {
    let mut draft = draft_with_figures(overview, input);
    draft.contents.figures = None;
    draft
}

fn draft_with_figures(overview: &Overview, input: &InputSummary) -> Draft<InfoSummary> {
    fn by_name<K: ToString>(counts: &BTreeMap<K, u64>) -> BTreeMap<String, u64> {
        counts.iter().map(|(key, &games)| (key.to_string(), games)).collect()
    }
    let mut draft = Draft::new(InfoSummary {
        kinds: overview
            .kinds
            .iter()
            .map(|(kind, &games)| KindCount { game: kind.game().into(), size: kind.size(), games })
            .collect(),
        first_date: overview.dates.map(|dates| dates.0.to_string()),
        last_date: overview.dates.map(|dates| dates.1.to_string()),
        full_dates: overview.full_dates,
        handicap_games: overview.handicap_games,
        games_without_moves: overview.lengths.get(&0).copied().unwrap_or(0),
        years: overview.years.clone(),
        levels: by_name(&overview.player_levels),
        winners: by_name(&overview.winners),
        speeds: by_name(&overview.speeds),
    });
    draft.present(view::present(overview, &counts(input)));
    draft
}

pub(super) fn reading_rows(input: &InputSummary) -> Vec<[String; 2]> {
    view::reading_rows(&counts(input))
}

fn counts(input: &InputSummary) -> InputCounts {
    InputCounts {
        games: input.games,
        selected: input.selected,
        repeats: input.repeats,
        skipped: input.skipped.clone(),
        files: input.files,
        damaged_files: input.damaged_files,
        other_files: input.other_files,
    }
}
