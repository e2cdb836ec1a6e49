//! The findings and the page section on an opening tree.

mod branches;
pub(crate) mod figures;

use moveweave_numerics::tree::TestedPowerLaw;
use moveweave_openings::{OpeningLineKind, PopularOpening, TreeStatistics, scoring_side};
use moveweave_rules::{GameKind, line_text};

use self::figures::ZIPF_EXPONENT;
use crate::captions::{FEWEST_GAMES, require_games};
use crate::lines::{self, SEQUENCE, count_of, depth_remark, side_title, unit};
use crate::words::{count, estimate, move_number, number, opening_name, percent};
use crate::{BoardCard, Figure, PageSection, ReportFinding, TextTable, gains};

/// The greatest distance from Zipf's exponent at which a fitted exponent counts as close to it.
const ZIPF_TOLERANCE: f64 = 0.2;

/// Returns the findings on a tree. `kind` is `None` for plain sequences.
pub fn findings(stats: &TreeStatistics, kind: Option<OpeningLineKind>) -> Vec<ReportFinding> {
    uniqueness_finding(stats, kind).into_iter().chain(popularity_finding(stats, kind)).collect()
}

pub fn section(stats: &TreeStatistics, kind: OpeningLineKind, remark: &str) -> PageSection {
    let findings = findings(stats, Some(kind)).into_iter().chain(commonest_finding(stats, kind));
    let mut section = PageSection::new("tree", "The opening tree", findings.collect());
    section.text(format!(
        "Every sequence of opening moves is a node of a tree, and its popularity is the number of \
         {}s that began that way. {}{remark}",
        unit(kind),
        depth_remark(kind)
    ));
    section.cover = branches::figure(stats, kind).filter(|_| kind.corner.is_none());
    section.figure(openings_gallery(stats, kind));
    let first_two = popular_table(stats, kind, 2 + kind.game.start_depth(), 8);
    section.text_table("The most played first two plies", first_two);

    if !require_games(&mut section, stats.games as u64, FEWEST_GAMES, "the statistics of the tree")
    {
        return section;
    }
    section.add_figures(figures::all(stats, unit(kind)));
    if stats.laws.pooled_law().is_none() {
        section.note(
            "Too few openings are shared by several games to fit an exponent to their popularity.",
        );
    }
    section
}

pub fn popular_table(
    stats: &TreeStatistics,
    kind: OpeningLineKind,
    depth: usize,
    most: usize,
) -> TextTable {
    let first = kind.game.first_player();
    let first_wins = format!("{} wins", side_title(kind, first));
    let second_wins = format!("{} wins", side_title(kind, !first));
    let games = if kind.corner.is_some() { "Corners" } else { "Games" };

    let listed = || stats.openings_at(depth).take(most);
    let rows = listed().map(|PopularOpening { moves, results, .. }| {
        let finished = results.finished() as f64;
        [
            line_text(kind.game, moves),
            number(results.games),
            percent(results.games as f64 / stats.games as f64),
            percent(results.wins(first) as f64 / finished),
            percent(results.draws as f64 / finished),
            percent(results.wins(!first) as f64 / finished),
        ]
    });
    let gains = listed().map(|opening| gains::text(opening.gain, opening.results.finished()));
    TextTable::new(&["Line", games, "Share", &first_wins, "Draws", &second_wins], rows)
        .with_column("Last mover's gain", gains)
        .with_column("Opening", listed().map(|opening| opening_name(kind.game, &opening.moves)))
}

fn commonest_finding(stats: &TreeStatistics, kind: OpeningLineKind) -> Option<ReportFinding> {
    let PopularOpening { moves, results, .. } =
        stats.openings_at(drawn_depth(stats, kind)).next()?;
    let name = opening_name(kind.game, moves).map(|name| format!(" ({name})"));
    let plies = plies_at(moves.len() as u64, Some(kind));
    let text = format!(
        "The most played opening of {} is {}{}, in {} of the {}.",
        count(move_number(kind.game, plies), "move"),
        line_text(kind.game, moves),
        name.unwrap_or_default(),
        percent(results.games as f64 / stats.games as f64),
        games_in_tree(kind)
    );
    (results.games > 1).then(|| ReportFinding::new(text).with_own_headline().shown_in("openings"))
}

fn games_in_tree(kind: OpeningLineKind) -> &'static str {
    match kind {
        OpeningLineKind { corner: Some(_), .. } => "corner lines",
        OpeningLineKind { game: GameKind::Go { .. }, .. } => "games without handicap",
        _ => "games",
    }
}

/// Returns how many plies the games have played at a depth of their tree.
fn plies_at(depth: u64, kind: Option<OpeningLineKind>) -> u64 {
    depth.saturating_sub(kind.map_or(0, |kind| kind.game.start_depth() as u64))
}

fn uniqueness_finding(
    stats: &TreeStatistics,
    kind: Option<OpeningLineKind>,
) -> Option<ReportFinding> {
    if (stats.games as u64) < FEWEST_GAMES {
        return None;
    }

    // A game that is alone by its start of Chess960 is also alone after its first move.
    let depth = plies_at(stats.median_uniqueness()?, kind).max(1);
    let other = kind.map_or(SEQUENCE, unit);
    let games = count(stats.games, other);
    let text = format!(
        "Half of the {games} in the opening tree differ from every other {other} by ply {depth} (a \
         ply is one side's move)."
    );
    let headline = kind.map(|kind| {
        let (turn, games) = (move_number(kind.game, depth), games_in_tree(kind));
        format!("By move {turn}, half of the {games} have a move sequence that no other has.")
    });
    let finding = ReportFinding::new(text).with_headline(headline).shown_in("uniqueness");
    Some(finding.with_paper("Weiqi tree paper: this depth has a single peak."))
}

fn popularity_finding(
    stats: &TreeStatistics,
    kind: Option<OpeningLineKind>,
) -> Option<ReportFinding> {
    let TestedPowerLaw { fit, error, .. } = stats.laws.pooled_law()?;
    let is_close = (fit.exponent - ZIPF_EXPONENT).abs() <= ZIPF_TOLERANCE;
    let may_be_close =
        (fit.exponent - ZIPF_EXPONENT).abs() <= ZIPF_TOLERANCE + 2.0 * error.unwrap_or(0.0);
    let verdict = match (is_close, may_be_close) {
        (true, _) => "close to",
        (false, true) => "too uncertain to compare with",
        (false, false) => "not close to",
    };

    let depth = plies_at(stats.depth() as u64, kind);
    let exponent = estimate(fit.exponent, error);
    let least = count(fit.x_min, kind.map_or(SEQUENCE, unit));
    let text = format!(
        "A few openings are very common and most are rare: a power law fitted to their popularity \
         has exponent {exponent}, {verdict} Zipf's 2. The fit covers openings with at least \
         {least}, up to ply {depth}."
    );
    Some(ReportFinding::new(text).with_paper("Chess and Weiqi papers: 2, which is Zipf's law."))
}

fn drawn_depth(stats: &TreeStatistics, kind: OpeningLineKind) -> usize {
    let depth = match kind.game {
        GameKind::Go { .. } if kind.corner.is_none() => 4,
        GameKind::Chess960 => 3,
        _ => 6,
    };
    stats.depth().min(depth)
}

fn openings_gallery(stats: &TreeStatistics, kind: OpeningLineKind) -> Figure {
    let depth = drawn_depth(stats, kind);
    let drawn = || stats.openings_at(depth).take(10);
    let cards = drawn().map(|opening| opening_card(opening, kind));

    let plies = plies_at(depth as u64, Some(kind));
    let title = format!("The most played openings after {plies} plies");
    let caption = gains::explained("A draw counts as half a point.", drawn().any(has_gain));
    Figure::gallery("openings", title, caption, cards).sized(180)
}

pub(crate) fn has_gain(opening: &PopularOpening) -> bool {
    gains::if_representative(opening.gain, opening.results.finished()).is_some()
}

pub(crate) fn opening_card(opening: &PopularOpening, kind: OpeningLineKind) -> BoardCard {
    let PopularOpening { moves, results, gain } = opening;
    let mover = scoring_side(kind.game, moves.len());

    let mut label = vec![line_text(kind.game, moves), count_of(kind, results.games)];
    if let Some(score) = results.score(mover) {
        label.push(format!("{} scores {}", side_title(kind, mover), percent(score)));
    }
    label.extend(gains::text(*gain, results.finished()).map(|gain| format!("Gain {gain}")));
    lines::card(kind, moves, label)
}
