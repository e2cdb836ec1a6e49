//! Someone's own games, and a reference beside them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use moveweave_openings::{Departure, Lines, PlayerLine, Repertoire};
use moveweave_report::sections::player as view;
use moveweave_report::words::{count, list};
use moveweave_rules::{GameStore, Move, Play, Position, TextPattern, line_text};
use moveweave_table::{Columns, Table};
use moveweave_tree::Tree;
use serde::Serialize;

use super::tables::with_results;
use super::{Symmetry, lines_of};
use crate::output::{Draft, Reading};
use crate::{Error, Input};

options! {
    /// Whose games to look at, and what to hold them against.
    pub struct PlayerOptions {
        /// Give this player's score by line and colour; any case, and * for any text
        #[flag(value_name = "NAME", help_heading = "Own games")]
        player: Option<String>,
        /// Show where each game leaves these games, and what they play there; repeatable
        #[flag(value_name = "INPUT", help_heading = "Own games")]
        reference: Vec<PathBuf>,
    }
}

impl PlayerOptions {
    /// The player's name as a pattern, if some game has it.
    pub(crate) fn find_player(&self, store: &GameStore) -> Result<Option<TextPattern>, Error> {
        let Some(name) = &self.player else { return Ok(None) };
        let names = || store.all().into_iter().flat_map(|game| store.players(game)).flatten();
        let pattern = TextPattern::new(name);
        if names().any(|known| pattern.matches(known)) {
            return Ok(Some(pattern));
        }
        let loose = TextPattern::new(&format!(
            "*{}*",
            name.split([' ', ',']).max_by_key(|word| word.len()).unwrap_or_default()
        ));
        let similar: BTreeSet<_> = names()
            .filter(|known| loose.matches(known))
            .map(|known| format!("'{known}'"))
            .collect();
        let hint = if similar.is_empty() {
            "a * stands for any text".into()
        } else {
            format!("there is {}", list(&similar.into_iter().take(5).collect::<Vec<_>>()))
        };
        Err(Error::input(format!("no selected game has the player '{name}'; {hint}")))
    }

    /// A warning, if the name fits more than one player.
    pub(crate) fn pooled_names(&self, store: &GameStore) -> Option<String> {
        const NAMED: usize = 5;
        let name = self.player.as_ref().filter(|name| name.contains('*'))?;
        let pattern = TextPattern::new(name);
        let names = store.all().into_iter().flat_map(|game| store.players(game)).flatten();
        let fitting: BTreeSet<_> = names.filter(|known| pattern.matches(known)).collect();
        let mut shown: Vec<_> =
            fitting.iter().take(NAMED).map(|known| format!("'{known}'")).collect();
        shown.extend((fitting.len() > NAMED).then(|| format!("{} more", fitting.len() - NAMED)));
        (fitting.len() > 1).then(|| {
            let names = count(fitting.len(), "name");
            format!("--player '{name}' fits {names}, whose games are pooled: {}", list(&shown))
        })
    }

    /// The reference's games of the same kind as `lines`.
    pub(crate) fn load_reference(
        &self,
        input: &Input,
        lines: &Lines,
    ) -> Result<Option<(Arc<Lines>, Reading)>, Error> {
        if self.reference.is_empty() {
            return Ok(None);
        }
        let loaded = input.elsewhere(&self.reference).of_kind(lines.kind()).load()?;
        let symmetry = if lines.is_folded() { Symmetry::Fold } else { Symmetry::Keep };
        Ok(Some((lines_of(loaded.store, symmetry)?, Reading::of_analysis(&loaded.tally))))
    }
}

pub(crate) struct Own {
    player: Option<(String, Repertoire)>,
    departures: Option<Arc<Vec<Departure>>>,
    pub reading: Reading,
}

impl Own {
    pub fn study(
        input: &Input,
        options: &PlayerOptions,
        lines: &Lines,
        tree: &Tree,
        depth: usize,
    ) -> Result<Self, Error> {
        let pattern = options.find_player(&lines.store)?;
        let player = options
            .player
            .clone()
            .zip(pattern.as_ref().map(|pattern| lines.repertoire(tree, pattern, depth)));
        let warnings = options.pooled_names(&lines.store).into_iter().collect();
        let reading = Reading { warnings, ..Reading::default() };
        let Some((reference, of_reference)) = options.load_reference(input, lines)? else {
            return Ok(Self { player, departures: None, reading });
        };
        let reading = reading.with_side_input(of_reference);
        let is_own = |&line: &u32| {
            pattern.as_ref().is_none_or(|pattern| lines.color_of(line, pattern).is_some())
        };
        let own: Vec<u32> = (0..lines.games.len() as u32).filter(is_own).collect();
        Ok(Self {
            player,
            departures: Some(Arc::new(lines.departures(&own, &reference, &reference.tree()))),
            reading,
        })
    }

    pub fn section(&self, lines: &Lines) -> moveweave_report::Section {
        view::section(
            lines,
            self.player.as_ref().map(|(name, repertoire)| (name.as_str(), repertoire)),
            self.departures.as_deref().map_or(&[], Vec::as_slice),
        )
    }

    pub fn add_to<S: Serialize>(&self, draft: &mut Draft<S>, lines: &Arc<Lines>) {
        let kind = lines.kind();
        if let Some((name, repertoire)) = &self.player {
            draft.say("\n");
            draft.say_findings(view::findings(name, kind, repertoire));
            draft.say_grid(
                "Worst frequent lines",
                &view::lines_grid(kind, repertoire.worst.iter().take(10)),
            );
            for (table, rows) in
                [("player_lines", &repertoire.lines), ("worst_lines", &repertoire.worst)]
            {
                let columns = Columns::of(rows)
                    .field("color", |row| row.color.name())
                    .field("depth", |row| row.moves.len())
                    .field("line", |row| line_text(kind, &row.moves));
                let columns = with_results(columns, |row: &PlayerLine| row.results)
                    .field("score", |row| row.results.score(row.color));
                draft.table(Table::ready(
                    table,
                    columns.field("points_lost", |row| row.points_lost).done(),
                ));
            }
        }
        if let Some(departures) = self.departures.clone() {
            draft.say_grid(
                "Most often out of the reference",
                &view::departures_grid(lines, &departures, 10),
            );
            let lines = lines.clone();
            draft.table(Table::lazy("departures", move || departure_columns(&lines, &departures)));
        }
    }
}

fn departure_columns(lines: &Lines, departures: &[Departure]) -> Columns {
    let (store, kind) = (&lines.store, lines.kind());
    let games: Vec<_> = departures.iter().map(|row| lines.games[row.line as usize]).collect();
    let play = |row: &Departure| store.play(lines.games[row.line as usize]);
    let written = |row: &Departure, mv: Move| {
        Position::after(Play::from_start(kind, &play(row).moves[..row.depth])).notation(mv)
    };
    let own = Columns::of(departures)
        .field("depth", |row| row.leaves.then_some(row.depth + 1))
        .field("line", |row| line_text(kind, &play(row).moves[..row.depth]))
        .field("move", |row| row.leaves.then(|| kind.move_text(play(row).moves[row.depth])))
        .field("move_text", |row| row.leaves.then(|| written(row, play(row).moves[row.depth])))
        .field("color", |row| row.leaves.then(|| play(row).mover(row.depth).name()))
        .field("reference_games", |row| row.reference_games)
        .field("reference_move", |row| row.alternatives.first().map(|best| kind.move_text(best.0)))
        .field("reference_move_text", |row| {
            row.alternatives.first().map(|best| written(row, best.0))
        })
        .field("reference_move_games", |row| row.alternatives.first().map(|best| best.1.games))
        .field("reference_move_score", |row| {
            row.alternatives.first().and_then(|best| best.1.score(play(row).mover(row.depth)))
        })
        .field("other_moves", |row| {
            row.alternatives
                .iter()
                .skip(1)
                .map(|other| kind.move_text(other.0))
                .collect::<Vec<_>>()
                .join(" ")
        });
    moveweave_report::results::columns::game_columns(store, &games).beside(own.done())
}
