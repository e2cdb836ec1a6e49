//! What `clean` prints and tabulates.

mod summary;

pub use summary::{CleanSummary, summary};

use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_formats::table::{Columns, Table};
use moveweave_store::clean::{
    CleanedFile, CleanedGames, Disagreement, DropReason, DroppedRecord, RecordLocation,
};

use crate::words::{count, list, number};
use crate::{Presentation, TextTable};

const ROWS_A_BATCH: usize = 16_000;

pub fn dropped_by_reason(cleaning: &CleanedGames) -> BTreeMap<DropReason, u64> {
    let mut records = BTreeMap::new();
    cleaning.dropped().for_each(|dropped| *records.entry(dropped.reason).or_default() += 1);
    records
}

pub fn present(cleaning: &Arc<CleanedGames>, kept: u64) -> Presentation {
    let dropped = dropped_by_reason(cleaning);
    let mut out = Presentation::default();
    let records = count(kept + dropped.values().sum::<u64>(), "record");
    out.say(format!("Kept {} of {records}.", number(kept)));

    let reasons = dropped.iter().map(|(reason, &records)| match reason {
        DropReason::Unreadable(cause) => [format!("not read: {cause}"), number(records)],
        _ => [reason.name().into(), number(records)],
    });
    out.say_grid("Dropped", &TextTable::new(&["Reason", "Records"], reasons));
    out.say_grid("Conflicts", &conflicts_grid(cleaning));

    if cleaning.converted() > 0 {
        out.warn(format!(
            "wrote {} from moves and headers alone: comments and variations are kept only from \
             SGF and PGN files",
            count(cleaning.converted(), "game")
        ));
    }
    if let Some(RecordLocation { file, game_index }) = cleaning.garbled().next() {
        out.warn(format!(
            "some bytes are no characters in {}, and became \u{fffd}; the first is in {file} \
             (game_index {game_index}). If the charset was guessed wrong, give `charset`",
            count(cleaning.garbled().count(), "game")
        ));
    }
    let with_notes = cleaning.listings().into_iter().filter_map(|listing| match listing {
        CleanedFile::DroppedWithNotes(_) => Some(listing.file_name()),
        _ => None,
    });
    let files: Vec<_> = with_notes.collect();
    if !files.is_empty() {
        let records = count(cleaning.annotated_drops(), "dropped record");
        out.say(format!("\nThe text of {records} with notes goes to {}.", list(&files)));
    }
    if cleaning.listings().contains(&CleanedFile::LooseText) {
        let file = CleanedFile::LooseText.file_name();
        out.say(format!(
            "\nThe text that stands between games belongs to none, and goes to {file}."
        ));
    }
    out.table(dropped_table(cleaning.clone()));
    out.table(conflicts_table(cleaning.clone()));
    out
}

fn conflicts_grid(cleaning: &CleanedGames) -> TextTable {
    let mut conflicts = BTreeMap::<Disagreement, u64>::new();
    cleaning
        .conflicts()
        .for_each(|conflict| *conflicts.entry(conflict.disagreement).or_default() += 1);
    let rows = conflicts.into_iter().map(|(disagreement, conflicts)| {
        let what = match disagreement {
            Disagreement::Players => "The same moves by other players, which all stay".into(),
            _ => format!("Copies that disagree on the {disagreement}"),
        };
        [what, number(conflicts)]
    });
    TextTable::new(&["Kind", "Sets"], rows)
}

fn dropped_table(cleaning: Arc<CleanedGames>) -> Table {
    Table::streamed("dropped", move |sink| {
        let mut dropped = cleaning.dropped();
        loop {
            let rows: Vec<_> = dropped.by_ref().take(ROWS_A_BATCH).collect();
            sink(dropped_columns(&rows).into_batch())?;
            if rows.len() < ROWS_A_BATCH {
                return Ok(());
            }
        }
    })
}

fn dropped_columns(rows: &[DroppedRecord<'_>]) -> Columns {
    Columns::of(rows)
        .field("file", |row| &*row.place.file)
        .field("game_index", |row| row.place.game_index)
        .field("reason", |row| row.reason.name())
        .field("kept_file", |row| row.kept.map(|kept| &*kept.file))
        .field("kept_game_index", |row| row.kept.map(|kept| kept.game_index))
        .field("comments", |row| row.notes.map(|notes| notes.comments))
        .field("variations", |row| row.notes.map(|notes| notes.variations))
        .done()
}

/// A row for each record, under its conflict's number.
fn conflicts_table(cleaning: Arc<CleanedGames>) -> Table {
    Table::lazy("conflicts", move || {
        let mut conflicts = Vec::new();
        let mut witnesses = Vec::new();
        for (number, conflict) in (1u64..).zip(cleaning.conflicts()) {
            conflicts.extend(conflict.witnesses.iter().map(|_| (number, conflict.disagreement)));
            witnesses.extend(conflict.witnesses);
        }

        let conflicts = Columns::of(&conflicts)
            .field("conflict", |&(number, _)| number)
            .field("reason", |&(_, disagreement)| disagreement.name());
        let witnesses = Columns::of(&witnesses)
            .field("file", |row| &*row.place.file)
            .field("game_index", |row| row.place.game_index)
            .field("black", |row| row.players[0])
            .field("white", |row| row.players[1])
            .field("date", |row| row.date.map(|date| date.to_string()))
            .field("winner", |row| row.winner.map(|winner| winner.name()))
            .field("kept", |row| row.is_kept);
        conflicts.done().beside(witnesses.done())
    })
}
