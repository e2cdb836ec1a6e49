//! Finds the hits in one segment, and uses its position index and prefilter to replay few games.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameKind;
use rayon::prelude::*;

use super::QueryHitWithGameId;
use crate::search::{GoSearchTarget, QueryAlternative, SearchQuery};
use crate::segment::RowSet;
use crate::{GameView, SelectedSegment};

/// The number of games that a thread replays between two checks for cancellation.
const GAMES_PER_TASK: usize = 2048;

/// Returns the hits by game and then by ply. Without `uses_indexes`, every game is replayed.
pub(super) fn hits_in(
    query: &SearchQuery,
    kind: GameKind,
    segment: SelectedSegment<'_>,
    uses_indexes: bool,
    progress: &Progress,
) -> Result<Vec<QueryHitWithGameId>, Cancelled> {
    progress.check()?;
    let mut rows = *segment.rows;
    if uses_indexes {
        if let Some(hits) = chess_position_hits(query, kind, segment) {
            return Ok(hits);
        }
        rows = RowSet::NONE;
        for alternative in query.alternatives() {
            rows.unite(&possible_rows(alternative, kind, segment));
        }
    }

    let rows = Vec::from_iter(rows.iter());
    let parts = rows.par_chunks(GAMES_PER_TASK).map(|rows| {
        progress.check()?;
        let (mut found, mut of_game) = (Vec::new(), Vec::new());
        for game in rows.iter().map(|&row| segment.game(row)) {
            query.find(game.play(), game.prefilter().filter(|_| uses_indexes), &mut of_game);
            found.extend(of_game.iter().map(|&hit| QueryHitWithGameId { game: game.id(), hit }));
        }
        Ok(found)
    });
    Ok(parts.collect::<Result<Vec<_>, _>>()?.concat())
}

/// Returns the hits of a query for one whole chess position, which need no replay.
fn chess_position_hits(
    query: &SearchQuery,
    kind: GameKind,
    segment: SelectedSegment<'_>,
) -> Option<Vec<QueryHitWithGameId>> {
    let [alternative] = query.alternatives() else { return None };
    let position = alternative.chess.as_ref().filter(|_| kind.is_chess())?.whole_position()?;
    let mut visits = segment.visits(&position.lookup);
    visits.retain(|visit| alternative.plies.contains(visit.ply().into()));
    let hits = visits.into_iter().map(|visit| QueryHitWithGameId {
        game: visit.game(segment).id(),
        hit: position.hit(kind, visit.ply().into(), visit.next()),
    });
    Some(hits.collect())
}

/// Returns the selected games in which an alternative may have a hit.
fn possible_rows(
    alternative: &QueryAlternative,
    kind: GameKind,
    segment: SelectedSegment<'_>,
) -> RowSet {
    let lookup = match (kind.size(), &alternative.chess, alternative.go.as_deref()) {
        (None, Some(pattern), _) => match pattern.whole_position() {
            Some(position) => &position.lookup,
            None => return pattern.possible_rows(segment.segment(), segment.rows),
        },
        (Some(size), _, Some(GoSearchTarget::Position(boards))) => {
            match boards.iter().find(|board| board.size == size) {
                Some(board) => &board.lookup,
                None => return RowSet::NONE,
            }
        }
        (Some(_), _, Some(_)) => return *segment.rows,
        _ => return RowSet::NONE,
    };
    segment.visits(lookup).into_iter().map(|visit| visit.game(segment).id().row()).collect()
}

impl SelectedSegment<'_> {
    /// Returns the selected games, of any kind, in which an alternative has a hit.
    pub(crate) fn rows_with_a_hit(self, alternative: &QueryAlternative) -> RowSet {
        let mut found = RowSet::NONE;
        for (kind, mut rows) in self.segment().moves.kinds() {
            rows.intersect(self.rows);
            let mut rows =
                possible_rows(alternative, kind, SelectedSegment { rows: &rows, ..self });
            rows.retain(|row| {
                let game = self.game(row);
                alternative.occurs_in(game.play(), game.prefilter())
            });
            found.unite(&rows);
        }
        found
    }
}
