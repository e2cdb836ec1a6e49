//! The hits of a search, what followed them, and their share of each year.

pub mod section;
mod summary;

pub use summary::{SearchSummary, summary};

use std::sync::Arc;

use moveweave_formats::table::{Columns, Table};
use moveweave_rules::Winner;
use moveweave_store::hits::{GameHit, ScoredHits};

use crate::columns::game_columns;
use crate::features::search::section::{SearchTarget, findings, games_grid, sections, title};
use crate::gains::with_gain;
use crate::{Page, Presentation};

const GAMES_PRINTED: usize = 5;

/// What is printed and tabulated, and the page.
pub fn present(
    hits: &Arc<ScoredHits>,
    provenance: Vec<(&'static str, String)>,
) -> (Presentation, Page) {
    let mut presentation = Presentation::default();
    presentation.say_findings(findings(hits));
    let patterns = hits.query.alternatives().iter().filter_map(|each| each.chess.as_ref());
    presentation.warnings.extend(patterns.filter_map(|pattern| pattern.advice.clone()));
    for sought in SearchTarget::all(hits) {
        let heading =
            Vec::from_iter([sought.title()].into_iter().chain(sought.remark.clone())).join(" ");
        presentation.say(format!("\n{heading}\n{}", sought.text().unwrap_or_default()));
        presentation.say_grid("What came next", &sought.continuations());
    }

    let printed = &hits.earliest[..hits.earliest.len().min(GAMES_PRINTED)];
    presentation.say_grid("The first games", &games_grid(hits, printed));
    presentation.tables = vec![hits_table(hits), continuations_table(hits), years_table(hits)];

    (presentation, Page { title: title(hits), sections: sections(hits), provenance })
}

/// There may be millions of hits, so their texts are never all in memory at once.
fn hits_table(hits: &Arc<ScoredHits>) -> Table {
    let hits = hits.clone();
    Table::streamed("hits", move |sink| {
        let mut batches = hits.batches().chain(hits.is_empty().then_some(&[][..]));
        batches.try_for_each(|batch| sink(hit_columns(&hits, batch).into_batch()))
    })
}

fn hit_columns(hits: &ScoredHits, batch: &[GameHit]) -> Columns {
    let games: Vec<_> = batch.iter().map(|found| found.game).collect();
    let own = Columns::of(batch)
        .field("winner", |found| hits.selection.game(found.game).facts().winner.map(Winner::name))
        .field("ply", |found| found.hit.ply)
        .field("continuation", |found| hits.name_after(found))
        .field("continuation_ply", |found| found.hit.next.map(|next| next.ply))
        .field("alternative", |found| found.hit.alternative);
    game_columns(&hits.selection, &games).beside(own.done())
}

fn continuations_table(hits: &Arc<ScoredHits>) -> Table {
    let hits = hits.clone();
    Table::lazy("continuations", move || continuation_columns(&hits))
}

pub fn continuation_columns(hits: &ScoredHits) -> Columns {
    let rows = Columns::of(&hits.continuations)
        .field("move", |row| hits.name(row))
        .field("hits", |row| row.results.games)
        .field("black_wins", |row| row.results.black_wins)
        .field("white_wins", |row| row.results.white_wins)
        .field("draws", |row| row.results.draws)
        .field("move_text", |row| hits.text(row))
        .field("side", |row| hits.side(row))
        .field("score", |row| row.score())
        .field("later", |row| row.later)
        .field("alternative", |row| row.alternative);
    with_gain(rows, |row| hits.gain(row)).done()
}

fn years_table(hits: &ScoredHits) -> Table {
    Table::ready("years", year_columns(hits))
}

pub fn year_columns(hits: &ScoredHits) -> Columns {
    Columns::of(&hits.years)
        .field("year", |year| year.year)
        .field("games", |year| year.games)
        .field("of", |year| year.of)
        .done()
}
