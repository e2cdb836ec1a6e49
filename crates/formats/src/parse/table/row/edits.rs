//! Makes a game's tags agree with the columns that somebody has edited or deleted.
//!
//! An export has each field twice: in its own column, and among the `tags`. The column decides, and
//! the tags must follow it, because every later export writes them.

use moveweave_rules::{Color, Game, GameKind, RawGameTags};

use super::{GameRow, NamedTableCell};
use crate::export::pgn_date;
use crate::header::{self, DayMonthYearOrders};
use crate::parse::pgn::PgnTagName;
use crate::parse::table::column::ColumnRole;

/// The tags of GIB, NGF and UGF that contain a player's name among other text, indexed by colour.
const TAGS_WITH_NAMES: [&[&str]; 2] = [
    &["GAMEBLACKNAME", "GAMEBLACKNICK", "BUSERINFO", "GAMETAG", "PlayerB", "Black"],
    &["GAMEWHITENAME", "GAMEWHITENICK", "WUSERINFO", "GAMETAG", "PlayerW", "White"],
];

/// The names in PGN and in SGF of the tags for a player's name, rating and rank, indexed by colour.
const PLAYER_TAGS: [[[&str; 2]; 3]; 2] = [
    [["Black", "PB"], ["BlackElo", "BR"], ["BlackRank", "BR"]],
    [["White", "PW"], ["WhiteElo", "WR"], ["WhiteRank", "WR"]],
];

/// Returns the fields that a game's tags give by themselves, if it has any.
pub(super) fn fields_of_tags(game: &Game) -> Option<Game> {
    let cells = game.tags.iter().map(|(name, value)| {
        let first_line = value.lines().next().unwrap_or_default();
        let text = if game.kind.is_chess() { first_line } else { value };
        NamedTableCell { name: name.into(), column: column_of(name, game.kind), text: text.into() }
    });
    let cells: Vec<_> = cells.collect();
    let mut recorded = Game::new(game.kind, Vec::new());
    (!cells.is_empty()).then(|| {
        GameRow::new(cells, DayMonthYearOrders::default()).fill_fields(&mut recorded, None);
        recorded
    })
}

/// Returns the column that a tag corresponds to. NGF and UGF use some PGN names for other things.
fn column_of(tag: &str, kind: GameKind) -> ColumnRole {
    let is_mixed_case = tag.contains(char::is_uppercase) && tag.contains(char::is_lowercase);
    match ColumnRole::named(tag) {
        ColumnRole::Tags => ColumnRole::Other,
        _ if !kind.is_chess() && is_mixed_case => ColumnRole::Other,
        column => column,
    }
}

impl GameRow<'_> {
    /// Puts an export's `termination` in the tags, unless the rest of the record gives the same.
    pub(super) fn bring_termination_up_to_date(&self, game: &mut Game) {
        let stated = self.value(ColumnRole::Termination).filter(|_| self.tags.is_some());
        if let Some(stated) = stated
            && header::termination_in_words(stated) != header::termination_of(game)
        {
            let mut tags = RawGameTags::default();
            let others = game
                .tags
                .iter()
                .filter(|(name, _)| !name.to_lowercase().starts_with("termination"));
            others
                .chain([("Termination", stated)])
                .for_each(|(name, value)| tags.push(name, value));
            game.tags = tags;
        }
    }

    /// Rewrites the tags of each edited field. `recorded` has the fields that the old tags give.
    pub(super) fn bring_tags_up_to_date(&self, game: &mut Game, recorded: &Game) {
        let (facts, old, kind) = (game.facts, recorded.facts, game.kind);
        // A cell that cannot be read counts as damage, not as an edit.
        let unread: Vec<_> = self.unread_cells(game).map(|cell| cell.column).collect();
        let mut tags = game.tags.clone();
        let mut revise =
            |is_edited: bool, known: &[PgnTagName], others: &[ColumnRole], names, value| {
                let of_known = known.iter().copied().flat_map(ColumnRole::all_for);
                let columns: Vec<_> = of_known.chain(others.iter().copied()).collect();
                if is_edited && !unread.iter().any(|column| columns.contains(column)) {
                    tags = replace_tags(&tags, kind, &columns, names, value);
                }
            };

        for (side, name, elo) in [
            (Color::Black, PgnTagName::Black, PgnTagName::BlackElo),
            (Color::White, PgnTagName::White, PgnTagName::WhiteElo),
        ] {
            let at = side as usize;
            let [names, elo_names, rank_names] = PLAYER_TAGS[at];
            let player = game.written_names()[at];
            let is_renamed = player != recorded.written_names()[at];
            revise(is_renamed, &[name], &[], names, player.map(String::from));
            revise(facts.elos[at] != old.elos[at], &[elo], &[], elo_names, text(facts.elos[at]));
            let rank = [ColumnRole::Rank(side)];
            revise(facts.ranks[at] != old.ranks[at], &[], &rank, rank_names, text(facts.ranks[at]));
        }
        let is_edited = game.event != recorded.event;
        revise(is_edited, &[PgnTagName::Event], &[], ["Event", "EV"], game.event.clone());

        let date = if kind.is_chess() { facts.date.map(pgn_date) } else { text(facts.date) };
        let dates = [PgnTagName::Date, PgnTagName::UtcDate];
        let is_ambiguous = self
            .header(PgnTagName::Date)
            .is_some_and(|it| header::date_doubt(it, facts.date).is_some());
        // A date tag is not outdated if the date column only settled the order of its parts.
        let is_reading_of_tag = facts.date.is_some_and(|date| {
            game.tags.iter().any(|(name, text)| {
                column_of(name, kind).header() == Some(PgnTagName::Date)
                    && header::may_be_date(text, date)
            })
        });
        let is_edited = facts.date != old.date && !is_ambiguous && !is_reading_of_tag;
        revise(is_edited, &dates, &[ColumnRole::CreatedAt], ["Date", "DT"], date);
        let times = [PgnTagName::Time, PgnTagName::UtcTime];
        revise(facts.time != old.time, &times, &[], ["Time", "TIME"], text(facts.time));

        let komi_on_fox = game.tags.get("KM").and_then(header::fox_komi);
        let is_edited =
            facts.komi != old.komi && (facts.komi != komi_on_fox || facts.komi.is_none());
        revise(is_edited, &[], &[ColumnRole::Komi], ["Komi", "KM"], text(facts.komi));

        let short = Game { tags: RawGameTags::default(), ..game.clone() };
        let in_cell = self.go_result(game).filter(|_| !kind.is_chess());
        let result = in_cell.or(header::result_text(&short)).map(String::from);
        let has_new_margin =
            in_cell.zip(game.tags.get("RE")).is_some_and(|(new, old)| new != old.trim());
        let is_edited = facts.winner != old.winner || has_new_margin;
        revise(is_edited, &[PgnTagName::Result], &[ColumnRole::Winner], ["Result", "RE"], result);

        // An edited speed leaves the time control alone, since the time control is more exact.
        let speed = text(facts.speed).filter(|_| facts.speed != old.speed);
        revise(speed.is_some(), &[], &[ColumnRole::Speed], ["Speed", "speed"], speed.clone());
        if let Some(speed) = speed.filter(|_| kind.is_chess() && self.has_column(ColumnRole::Speed))
        {
            super::add_new(&mut tags, "Speed", &speed);
        }
        game.tags = if kind.is_chess() { tags } else { without_old_names(&tags, game) };
    }
}

/// Returns `tags` without those that correspond to `columns`. Any `new_value` takes the place of
/// the first of them, under its name in PGN or in SGF from `names`.
fn replace_tags(
    tags: &RawGameTags,
    kind: GameKind,
    columns: &[ColumnRole],
    names: [&str; 2],
    mut new_value: Option<String>,
) -> RawGameTags {
    let mut kept = RawGameTags::default();
    for (name, value) in tags.iter() {
        if !columns.contains(&column_of(name, kind)) {
            kept.push(name, value);
        } else if let Some(value) = new_value.take() {
            kept.push(names[usize::from(!kind.is_chess())], &value);
        }
    }
    kept
}

/// Removes the tags of other Go formats that name a player whom the game no longer has.
fn without_old_names(tags: &RawGameTags, game: &Game) -> RawGameTags {
    let mut outdated = Vec::new();
    for (names, player) in TAGS_WITH_NAMES.into_iter().zip(game.written_names()) {
        let mut values = names.iter().filter_map(|name| tags.get(name));
        if player.is_none_or(|player| !values.any(|value| value.contains(player))) {
            outdated.extend_from_slice(names);
        }
    }
    let mut kept = RawGameTags::default();
    for (name, value) in tags.iter().filter(|(name, _)| !outdated.contains(name)) {
        kept.push(name, value);
    }
    kept
}

fn text(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}
