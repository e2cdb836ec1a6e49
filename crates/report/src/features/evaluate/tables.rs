//! The tables of `evaluate`: each move, each game, and each pattern.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_analysis::MeanLosses;
use moveweave_engines::external::EvaluatedGames;
use moveweave_formats::table::{Table, TableColumns};
use moveweave_network::{GameNodesAndLinks, NO_NODE, NetworkDefinition, Node};
use moveweave_numerics::IntervalEstimate;
use moveweave_rules::notes::{JudgedMove, Judgement};
use moveweave_rules::{Color, Position};
use moveweave_store::StoredGame;
use moveweave_store::scores::ScoredGames;

use super::JudgedMoveSums;
use crate::columns::{game_columns, node_columns, send_in_batches};

const MOVES_A_BATCH: usize = 65_536;

pub(super) fn all(
    games: &Arc<EvaluatedGames>,
    scored: &Arc<ScoredGames>,
    network: NetworkDefinition,
) -> [Table; 3] {
    let [of_moves, of_games, of_patterns] = [(); 3].map(|()| (games.clone(), scored.clone()));
    [
        Table::streamed("moves", move |sink| {
            let games = &of_moves.0;
            let rows = (0..games.games.len()).flat_map(|at| rows_of_game(games, at));
            send_in_batches(sink, rows, MOVES_A_BATCH, move_columns)
        }),
        Table::lazy("games", move || by_game(&of_games.0, &of_games.1)),
        Table::lazy("patterns", move || by_pattern(&of_patterns.0, &of_patterns.1, &network)),
    ]
}

struct JudgedMoveRow<'a> {
    game: StoredGame<'a>,
    index: usize,
    judged: JudgedMove,
    move_text: String,
    best_move_text: Option<String>,
}

fn rows_of_game(games: &EvaluatedGames, at: usize) -> Vec<JudgedMoveRow<'_>> {
    let game = games.selection.game(games.selection.ids()[at]);
    let (mut rows, mut judged) = (Vec::new(), games.judged_moves(at).peekable());
    Position::replay(game.play(), |position, mv| {
        let own = judged.next_if(|&(index, _)| index == position.ply());
        rows.extend(own.map(|(index, judged)| JudgedMoveRow {
            game,
            index,
            judged,
            move_text: position.notation(mv),
            best_move_text: judged.best.map(|best| position.notation(best)),
        }));
    });
    rows
}

fn move_columns(rows: &[JudgedMoveRow<'_>]) -> TableColumns {
    TableColumns::of(rows)
        .field("file", |row| row.game.file_name())
        .field("game_index", |row| row.game.game_index())
        .field("ply", |row| row.index + 1)
        .field("side", |row| row.judged.side.name())
        .field("move", |row| row.game.kind().move_text(row.game.play().moves[row.index]))
        .field("move_text", |row| row.move_text.as_str())
        .field("best_move", |row| row.judged.best.map(|best| row.game.kind().move_text(best)))
        .field("best_move_text", |row| row.best_move_text.as_deref())
        .field("loss", |row| row.judged.loss())
        .field("loss_points", |row| row.judged.loss_in_points())
        .field("judgement", |row| row.judged.judgement().map(Judgement::name))
        .done()
}

fn by_game(games: &EvaluatedGames, scored: &ScoredGames) -> TableColumns {
    let mut columns = game_columns(&games.selection, games.selection.ids());
    for &side in Color::ALL {
        let rows = Vec::from_iter((0..games.games.len()).map(|at| {
            let mut sums = JudgedMoveSums::default();
            sums.add_game(games, scored, at, Some(side));
            let means =
                [sums.losses.loss(), sums.losses.loss_in_points()].map(|it| Some(it?.value));
            (games.accuracy(at, side), means, (sums.losses.moves() > 0).then_some(sums.judgements))
        }));
        let name = |column| format!("{side}_{column}");
        let mut of_side = TableColumns::of(&rows)
            .field(&name("accuracy"), |row| row.0)
            .field(&name("mean_loss"), |row| row.1[0])
            .field(&name("mean_loss_points"), |row| row.1[1]);
        for (index, plural) in ["inaccuracies", "mistakes", "blunders"].into_iter().enumerate() {
            of_side = of_side.field(&name(plural), |row| row.2.map(|counts| counts[index]));
        }
        columns = columns.beside(of_side.done());
    }
    columns
}

fn by_pattern(
    games: &EvaluatedGames,
    scored: &ScoredGames,
    network: &NetworkDefinition,
) -> TableColumns {
    let mut by_node = BTreeMap::<Node, MeanLosses>::new();
    let mut trace = GameNodesAndLinks::default();
    for (at, (game, &id)) in games.games.iter().zip(games.selection.ids()).enumerate() {
        trace.find_nodes(network.pattern, game.play());
        for (index, judged) in games.judged_moves(at).filter(|&(it, _)| trace.nodes[it] != NO_NODE)
        {
            let player = scored[id].clusters[judged.side as usize];
            by_node.entry(trace.nodes[index]).or_default().add(&judged, game.moves[index], player);
        }
    }
    let mut rows = Vec::from_iter(by_node);
    rows.sort_by_key(|(_, losses)| Reverse(losses.moves()));
    let (nodes, losses): (Vec<_>, Vec<_>) = rows.into_iter().unzip();

    let error = |mean: IntervalEstimate| mean.has_interval().then(|| mean.variance().sqrt());
    let means = TableColumns::of(&losses)
        .field("moves", MeanLosses::moves)
        .field("mean_loss", |it| Some(it.loss()?.value))
        .field("error", |it| error(it.loss()?))
        .field("mean_loss_points", |it| Some(it.loss_in_points()?.value))
        .field("error_points", |it| error(it.loss_in_points()?));
    node_columns(&network.catalogue(), &nodes).done().beside(means.done())
}
