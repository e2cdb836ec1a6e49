//! The summary, text and tables of the `clean` command.

use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_formats::table::{Table, TableColumns};
use moveweave_store::clean::{
    CleanedFile, CleaningDecisions, ConflictingHeaders, DroppedRecord, RecordDropReason,
    RecordLocation,
};
use serde::Serialize;

use crate::columns::send_in_batches;
use crate::words::{count, number};
use crate::{Presentation, TextTable};

const ROWS_A_BATCH: usize = 16_000;

/// The numbers of records that cleaning kept and dropped.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CleanSummary {
    /// The number of games written.
    pub kept: u64,
    /// The number of records that were not written, including unreadable ones.
    pub dropped: u64,
    /// The number of games written that have gained notes from their dropped copies.
    pub merged: u64,
    /// The number of sets of records that have the same moves but conflicting headers.
    pub conflicts: u64,
    /// The number dropped for each reason: `copy`, `cut-short`, `not-selected`, or a read error.
    pub dropped_by_reason: BTreeMap<String, u64>,
}

pub fn present(cleaned: &Arc<CleaningDecisions>, kept: u64) -> (CleanSummary, Presentation) {
    let mut dropped = BTreeMap::<RecordDropReason, u64>::new();
    cleaned.dropped().for_each(|record| *dropped.entry(record.reason).or_default() += 1);
    let summary = CleanSummary {
        kept,
        dropped: dropped.values().sum(),
        merged: cleaned.merged_games(),
        conflicts: cleaned.conflicts().len() as u64,
        dropped_by_reason: dropped.iter().map(|(reason, &n)| (reason.name().into(), n)).collect(),
    };

    let mut out = Presentation::default();
    let records = count(kept + summary.dropped, "record");
    out.say(format!("Kept {} of {records}.", number(kept)));

    let reasons = dropped.iter().map(|(reason, &records)| match reason {
        RecordDropReason::Unreadable(cause) => [format!("not read: {cause}"), number(records)],
        _ => [reason.name().into(), number(records)],
    });
    out.say_table("Dropped", &TextTable::new(&["Reason", "Records"], reasons));
    out.say_table("Conflicts", &conflicts_text_table(cleaned));

    if let Some(RecordLocation { file, game_index }) = cleaned.garbled().next() {
        out.warn(format!(
            "some bytes in {} could not be decoded, and were replaced by \u{fffd}; the first is in \
             {file} (game_index {game_index}). If the wrong encoding was detected, give `charset`",
            count(cleaned.garbled().count(), "game")
        ));
    }
    if summary.merged > 0 {
        out.say(format!(
            "\nAdded the annotations of dropped duplicates to {}.",
            count(summary.merged, "game")
        ));
    }
    if cleaned.files().contains(&CleanedFile::LooseText) {
        let file = CleanedFile::LooseText.file_name();
        out.say(format!("\nText found between games is saved in {file}."));
    }
    out.table(dropped_table(cleaned.clone()));
    out.table(conflicts_table(cleaned.clone()));
    (summary, out)
}

fn conflicts_text_table(cleaned: &CleaningDecisions) -> TextTable {
    let mut conflicts = BTreeMap::<ConflictingHeaders, u64>::new();
    cleaned
        .conflicts()
        .for_each(|conflict| *conflicts.entry(conflict.disagreement).or_default() += 1);
    let rows = conflicts.into_iter().map(|(disagreement, conflicts)| {
        let what = match disagreement {
            ConflictingHeaders::Players => "Same moves but different players (all kept)".into(),
            _ => format!("Duplicates that disagree on the {disagreement}"),
        };
        [what, number(conflicts)]
    });
    TextTable::new(&["Kind", "Sets"], rows)
}

fn dropped_table(cleaned: Arc<CleaningDecisions>) -> Table {
    Table::streamed("dropped", move |sink| {
        send_in_batches(sink, cleaned.dropped(), ROWS_A_BATCH, dropped_columns)
    })
}

fn dropped_columns(rows: &[DroppedRecord<'_>]) -> TableColumns {
    TableColumns::of(rows)
        .field("file", |row| &*row.place.file)
        .field("game_index", |row| row.place.game_index)
        .field("reason", |row| row.reason.name())
        .field("kept_file", |row| row.kept.map(|kept| &*kept.file))
        .field("kept_game_index", |row| row.kept.map(|kept| kept.game_index))
        .field("comments", |row| row.notes.map(|notes| notes.comments))
        .field("variations", |row| row.notes.map(|notes| notes.variations))
        .done()
}

/// Returns the table `conflicts`, which has a row for each record of each numbered conflict.
fn conflicts_table(cleaned: Arc<CleaningDecisions>) -> Table {
    Table::lazy("conflicts", move || {
        let mut conflicts = Vec::new();
        let mut records = Vec::new();
        for (number, conflict) in (1u64..).zip(cleaned.conflicts()) {
            conflicts.extend(conflict.records.iter().map(|_| (number, conflict.disagreement)));
            records.extend(conflict.records);
        }

        let conflicts = TableColumns::of(&conflicts)
            .field("conflict", |&(number, _)| number)
            .field("reason", |&(_, disagreement)| disagreement.name());
        let records = TableColumns::of(&records)
            .field("file", |row| &*row.place.file)
            .field("game_index", |row| row.place.game_index)
            .field("black", |row| row.players[0])
            .field("white", |row| row.players[1])
            .field("date", |row| row.date.map(|date| date.to_string()))
            .field("winner", |row| row.winner.map(|winner| winner.name()))
            .field("kept", |row| row.is_kept);
        conflicts.done().beside(records.done())
    })
}
