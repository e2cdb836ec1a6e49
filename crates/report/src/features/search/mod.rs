//! The text and tables of the `search` command: the hits, the next moves, and shares by year.

pub mod section;
mod summary;

pub use summary::SearchSummary;

use std::sync::Arc;

use moveweave_formats::table::{Table, TableColumns};
use moveweave_rules::Winner;
use moveweave_store::hits::{Hits, QueryHitWithGameId};

use self::section::{QueryAlternativeView, findings, games_text_table, sections, title};
use self::summary::summary;
use crate::columns::game_columns;
use crate::gains::with_gain;
use crate::words::joined;
use crate::{Presentation, ReportPage};

const GAMES_PRINTED: usize = 5;

pub fn present(
    hits: &Arc<Hits>,
    provenance: Vec<(&'static str, String)>,
) -> (SearchSummary, Presentation, ReportPage) {
    let mut presentation = Presentation::default();
    presentation.say_findings(findings(hits));
    let patterns = hits.query.alternatives().iter().filter_map(|each| each.chess.as_ref());
    presentation.warnings.extend(patterns.filter_map(|pattern| pattern.advice.clone()));
    for view in QueryAlternativeView::all(hits) {
        let heading = joined([view.title()].into_iter().chain(view.remark.clone()), " ");
        presentation.say(format!("\n{heading}\n{}", view.text().unwrap_or_default()));
        presentation.say_table("What came next", &view.continuations());
    }

    let printed = &hits.earliest[..hits.earliest.len().min(GAMES_PRINTED)];
    presentation.say_table("The first games", &games_text_table(hits, printed));

    presentation.table(hits_table(hits.clone()));
    let shared = hits.clone();
    presentation.table(Table::lazy("continuations", move || continuation_columns(&shared)));
    presentation.table(Table::ready("years", year_columns(hits)));

    let page = ReportPage { title: title(hits), sections: sections(hits), provenance };
    (summary(hits), presentation, page)
}

/// Returns the table `hits`. There may be millions of hits, so the table is made in batches.
fn hits_table(hits: Arc<Hits>) -> Table {
    Table::streamed("hits", move |sink| {
        let mut batches = hits.batches().chain(hits.is_empty().then_some(&[][..]));
        batches.try_for_each(|batch| sink(hit_columns(&hits, batch).into_batch()))
    })
}

fn hit_columns(hits: &Hits, batch: &[QueryHitWithGameId]) -> TableColumns {
    let games: Vec<_> = batch.iter().map(|found| found.game).collect();
    let own = TableColumns::of(batch)
        .field("winner", |found| hits.selection.game(found.game).facts().winner.map(Winner::name))
        .field("ply", |found| found.hit.ply)
        .field("continuation", |found| hits.name_after(found))
        .field("continuation_ply", |found| found.hit.next.map(|next| next.ply))
        .field("alternative", |found| found.hit.alternative);
    game_columns(&hits.selection, &games).beside(own.done())
}

pub fn continuation_columns(hits: &Hits) -> TableColumns {
    let rows = TableColumns::of(&hits.continuations)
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
    with_gain(rows, |row| row.gain).done()
}

pub fn year_columns(hits: &Hits) -> TableColumns {
    TableColumns::of(&hits.years)
        .field("year", |year| year.year)
        .field("games", |year| year.games)
        .field("of", |year| year.of)
        .done()
}
