//! Making a game's tags agree with the columns that somebody has edited or deleted.
//!
//! An export has each field twice: in its own column, and among the `tags`. The column decides, and
//! the tags must follow it, because every later export writes them.

use moveweave_rules::{Color, Game, GameKind, Tags};

use super::{Cell, Row};
use crate::corpus::GameColumns;
use crate::export::pgn_date;
use crate::header::{self, DateOrders};
use crate::parse::pgn::Known;
use crate::parse::table::column::Column;

/// The tags of GIB, NGF and UGF that have a player's name among other text, Black's first.
const TAGS_WITH_NAMES: [&[&str]; 2] = [
    &["GAMEBLACKNAME", "GAMEBLACKNICK", "BUSERINFO", "GAMETAG", "PlayerB", "Black"],
    &["GAMEWHITENAME", "GAMEWHITENICK", "WUSERINFO", "GAMETAG", "PlayerW", "White"],
];

/// Returns the fields that a game's tags give by themselves, if it has any.
pub(super) fn fields_of_tags(game: &Game) -> Option<Game> {
    let cells = game.tags.iter().map(|(name, value)| Cell {
        name: name.into(),
        column: column_of(name, game.kind),
        text: if game.kind == GameKind::Chess {
            value.lines().next().unwrap_or_default()
        } else {
            value
        }
        .into(),
    });
    let cells: Vec<_> = cells.collect();
    let mut recorded = Game::new(game.kind, Vec::new());
    (!cells.is_empty()).then(|| {
        Row::new(cells, DateOrders::default()).describe(&mut recorded, None);
        recorded
    })
}

/// NGF and UGF share some names of tags with PGN, and write other things in them.
fn column_of(tag: &str, kind: GameKind) -> Column {
    let is_mixed_case = tag.contains(char::is_uppercase) && tag.contains(char::is_lowercase);
    match Column::named(tag) {
        Column::Tags => Column::Other,
        _ if kind != GameKind::Chess && is_mixed_case => Column::Other,
        column => column,
    }
}

/// What an edit makes of one field's tags.
struct Revision<'a> {
    columns: &'a [Column],
    /// The tag that takes their place: its names in PGN and in SGF, and its value.
    names: [&'a str; 2],
    value: Option<String>,
}

impl Row<'_> {
    /// `recorded` comes from [`fields_of_tags`].
    pub(super) fn bring_tags_up_to_date(&self, game: &mut Game, recorded: &Game) {
        let (facts, old, kind) = (game.facts, recorded.facts, game.kind);
        // A cell that cannot be read is damage, and no edit.
        let unread: Vec<_> = self.unread_cells(game).map(|cell| cell.column).collect();
        let mut tags = game.tags.clone();
        let mut revise = |is_edited: bool, known: &[Known], others: &[Column], names, value| {
            let of_known = known.iter().flat_map(|&it| {
                [Column::Header, Column::Alias, Column::Account].map(|form| form(it))
            });
            let columns: Vec<_> = of_known.chain(others.iter().copied()).collect();
            if is_edited && !unread.iter().any(|column| columns.contains(column)) {
                Revision { columns: &columns, names, value }.apply(&mut tags, kind);
            }
        };

        for (side, name, elo, [names, elo_names, rank_names]) in [
            (
                Color::Black,
                Known::Black,
                Known::BlackElo,
                [["Black", "PB"], ["BlackElo", "BR"], ["BlackRank", "BR"]],
            ),
            (
                Color::White,
                Known::White,
                Known::WhiteElo,
                [["White", "PW"], ["WhiteElo", "WR"], ["WhiteRank", "WR"]],
            ),
        ] {
            let at = side as usize;
            let player = game.written_names()[at];
            let is_renamed = player != recorded.written_names()[at];
            revise(is_renamed, &[name], &[], names, player.map(String::from));
            revise(facts.elos[at] != old.elos[at], &[elo], &[], elo_names, text(facts.elos[at]));
            let rank = [Column::Rank(side)];
            revise(facts.ranks[at] != old.ranks[at], &[], &rank, rank_names, text(facts.ranks[at]));
        }
        revise(
            game.event != recorded.event,
            &[Known::Event],
            &[],
            ["Event", "EV"],
            game.event.clone(),
        );

        let date =
            if kind == GameKind::Chess { facts.date.map(pgn_date) } else { text(facts.date) };
        let dates = [Known::Date, Known::UtcDate];
        let is_ambiguous =
            self.header(Known::Date).is_some_and(|it| header::date_doubt(it, facts.date).is_some());
        // The column that the tag came from has decided the order of its day and month.
        let is_reading_of_tag = facts.date.is_some_and(|date| {
            let mut tags = game.tags.iter();
            tags.any(|(name, text)| {
                column_of(name, kind).header() == Some(Known::Date)
                    && header::may_be_date(text, date)
            })
        });
        revise(
            facts.date != old.date && !is_ambiguous && !is_reading_of_tag,
            &dates,
            &[Column::CreatedAt],
            ["Date", "DT"],
            date,
        );
        let times = [Known::Time, Known::UtcTime];
        revise(facts.time != old.time, &times, &[], ["Time", "TIME"], text(facts.time));

        let komi_on_fox = game.tags.get("KM").and_then(header::fox_komi);
        let is_edited =
            facts.komi != old.komi && (facts.komi != komi_on_fox || facts.komi.is_none());
        revise(is_edited, &[], &[Column::Komi], ["Komi", "KM"], text(facts.komi));

        let short = Game { tags: Tags::default(), ..game.clone() };
        let in_cell = self.go_result(game).filter(|_| kind != GameKind::Chess);
        let result = in_cell.or(GameColumns::result(&short)).map(String::from);
        let has_new_margin =
            in_cell.zip(game.tags.get("RE")).is_some_and(|(new, old)| new != old.trim());
        let is_edited = facts.winner != old.winner || has_new_margin;
        revise(is_edited, &[Known::Result], &[Column::Winner], ["Result", "RE"], result);

        // The time control stays, as it says more than its class does.
        let speed = text(facts.speed).filter(|_| facts.speed != old.speed);
        revise(speed.is_some(), &[], &[Column::Speed], ["Speed", "speed"], speed.clone());
        if let Some(speed) =
            speed.filter(|_| kind == GameKind::Chess && self.has_column(Column::Speed))
        {
            super::add_new(&mut tags, "Speed", &speed);
        }
        game.tags = if kind == GameKind::Chess { tags } else { without_old_names(&tags, game) };
    }
}

impl Revision<'_> {
    /// Puts the new tag in place of the first old one, and removes the others.
    fn apply(mut self, tags: &mut Tags, kind: GameKind) {
        for (name, value) in std::mem::take(tags).iter() {
            if !self.columns.contains(&column_of(name, kind)) {
                tags.push(name, value);
            } else if let Some(value) = self.value.take() {
                tags.push(self.names[usize::from(kind != GameKind::Chess)], &value);
            }
        }
    }
}

/// Removes the tags of other Go formats that name a player whom the game no longer has.
fn without_old_names(tags: &Tags, game: &Game) -> Tags {
    let mut outdated = Vec::new();
    for (names, player) in TAGS_WITH_NAMES.into_iter().zip(game.written_names()) {
        let mut values = names.iter().filter_map(|name| tags.get(name));
        if player.is_none_or(|player| !values.any(|value| value.contains(player))) {
            outdated.extend_from_slice(names);
        }
    }
    let mut kept = Tags::default();
    for (name, value) in tags.iter().filter(|(name, _)| !outdated.contains(name)) {
        kept.push(name, value);
    }
    kept
}

fn text(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}
