//! What became of the input: figures for the summary, and warnings for people.

use std::collections::BTreeMap;

use moveweave_records::{Skip, Tally};
use moveweave_report::words::{count, list, number};
use moveweave_table::{Columns, Table};
use serde::{Deserialize, Serialize};

use crate::input::kind_condition;

/// The `input` of a summary.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct InputSummary {
    /// The valid games read.
    pub games: u64,
    /// Their moves, passes included.
    pub moves: u64,
    /// The games that met the conditions and repeat an earlier one.
    pub repeats: u64,
    /// The games that the command used.
    pub selected: u64,
    /// The skipped games, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// The files that could not be read to their end.
    pub damaged_files: u64,
    /// The files with game records, counting those inside archives.
    pub files: u64,
    /// The files passed over as something else.
    pub other_files: u64,
}

impl InputSummary {
    pub(crate) fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.repeats += other.repeats;
        self.selected += other.selected;
        self.damaged_files += other.damaged_files;
        self.files += other.files;
        self.other_files += other.other_files;
        other
            .skipped
            .iter()
            .for_each(|(reason, games)| *self.skipped.entry(reason.clone()).or_default() += games);
    }

    /// `2 illegal-san and 1 ko`
    pub(crate) fn skip_reasons(&self) -> String {
        list(
            &self
                .skipped
                .iter()
                .map(|(reason, &games)| format!("{} {reason}", number(games)))
                .collect::<Vec<_>>(),
        )
    }
}

/// All that a command has to say about its input.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    pub summary: InputSummary,
    pub warnings: Vec<String>,
    /// A line on the games used, for the top of the printed summary.
    pub headline: String,
    pub tallies: Vec<Tally>,
}

impl Reading {
    /// For a command that uses every selected game.
    pub fn of_all(tally: &Tally) -> Self {
        const DAMAGE_NAMED: usize = 10;
        let Tally { games, moves, repeats, selected, damaged_files, files, other_files, .. } =
            *tally;
        let skipped =
            tally.skipped.iter().map(|(reason, &games)| (reason.to_string(), games)).collect();
        let summary = InputSummary {
            games,
            moves,
            repeats,
            selected,
            skipped,
            damaged_files,
            files,
            other_files,
        };
        let mut warnings: Vec<_> =
            tally.damage.iter().take(DAMAGE_NAMED).map(ToString::to_string).collect();
        warnings.extend(damaged_files.checked_sub(DAMAGE_NAMED as u64 + 1).map(|more| {
            format!("{} could not be read whole either", count(more + 1, "more file"))
        }));
        let total = tally.skipped.values().sum::<u64>();
        warnings.extend(tally.first_skip.iter().map(|first| {
            format!(
                "skipped {} ({}); the first is in {first}",
                count(total, "game"),
                summary.skip_reasons()
            )
        }));
        warnings.extend(tally.first_doubt.iter().map(|first| {
            let games = count(tally.doubts, "game");
            format!("a header is unknown or incomplete in {games}; the first is in {first}")
        }));
        Self { summary, warnings, headline: String::new(), tallies: vec![tally.clone()] }
    }

    /// For an analysis, which uses one kind of game and may have dropped repeats.
    pub fn of_analysis(tally: &Tally) -> Self {
        let mut reading = Self::of_all(tally);
        let Some(used) = tally.commonest_kind() else { return reading };
        let others = tally.kinds.iter().filter(|&(&kind, _)| kind != used);
        let others: Vec<_> = others
            .map(|(&kind, &games)| {
                format!("{} of {kind} (--where {})", count(games, "game"), kind_condition(kind))
            })
            .collect();
        reading.warnings.extend((!others.is_empty()).then(|| {
            format!(
                "an analysis takes one kind of game, here {used}; it left out {}",
                list(&others)
            )
        }));
        let dropped = tally.matching - tally.kinds.values().sum::<u64>();
        let repeats = if dropped > 0 {
            format!(", after dropping {}", count(dropped, "repeat"))
        } else {
            Default::default()
        };
        reading.headline = format!("Using {} of {used}{repeats}.\n", count(tally.selected, "game"));
        reading
    }

    /// Adds a second input, such as a reference or a test set. Its figures stay out of the summary.
    #[must_use]
    pub fn with_side_input(mut self, other: Self) -> Self {
        self.warnings.extend(other.warnings);
        self.tallies.extend(other.tallies);
        self
    }
}

/// Every skipped game, if there is any.
pub(crate) fn skipped_table(tallies: &[Tally]) -> Option<Table> {
    let logs: Vec<_> = tallies
        .iter()
        .filter(|tally| tally.first_skip.is_some())
        .map(|tally| tally.skips.clone())
        .collect();
    let columns = |skips: &[Skip]| {
        let place = Columns::of(skips)
            .field("file", |skip| skip.file.as_str())
            .field("game_index", |skip| skip.game_index)
            .field("line", |skip| skip.line);
        place
            .field("move", |skip| skip.move_number)
            .field("reason", |skip| skip.reason.name())
            .field("detail", |skip| skip.detail.as_str())
            .done()
    };
    (!logs.is_empty()).then(|| {
        Table::streamed("skipped", move |sink| {
            logs.iter()
                .try_for_each(|log| log.for_each_batch(|skips| sink(columns(skips).into_batch())))
        })
    })
}
