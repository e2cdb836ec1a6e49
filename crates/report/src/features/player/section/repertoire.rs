//! The part of a review that shows a player's best, worst and most played openings.

use moveweave_openings::{Lines, Repertoire, RepertoireLine};
use moveweave_rules::Color;

use super::words;
use crate::diagram::BoardDiagram;
use crate::lines::{self, side_phrase, sides};
use crate::words::{capitalised, number, percent};
use crate::{BoardCard, Figure, ReportFinding, TextTable};

const DRAWN_A_SIDE: usize = 4;
/// The greatest depth, in the player's own moves, at which the most played lines are listed.
const OWN_MOVES_LISTED: u16 = 3;
const LISTED_A_MOVE: usize = 4;
pub(crate) const BOARD_PIXELS: usize = 220;

/// One end of the ranking of a player's lines by their gain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WorstOrBestOpenings {
    Worst,
    Best,
}

impl WorstOrBestOpenings {
    pub const BOTH: [Self; 2] = [Self::Worst, Self::Best];

    fn name(self) -> &'static str {
        match self {
            Self::Worst => "worst",
            Self::Best => "best",
        }
    }

    fn choices(self, repertoire: &Repertoire) -> &[RepertoireLine] {
        match self {
            Self::Worst => &repertoire.worst,
            Self::Best => &repertoire.best,
        }
    }

    fn figure_id(self, lines: &Lines) -> String {
        format!("{}-{}", self.name(), if lines.are_corners() { "joseki" } else { "lines" })
    }
}

fn noun(lines: &Lines) -> &'static str {
    if lines.are_corners() { "joseki" } else { "opening" }
}

/// Returns the findings on the worst lines, and then those on the best.
pub fn findings(lines: &Lines, repertoire: &Repertoire) -> Vec<ReportFinding> {
    WorstOrBestOpenings::BOTH.map(|end| findings_on(lines, repertoire, end)).concat()
}

/// Names each side's worst or best line, if chance cannot explain its result. If no line is clearly
/// the worst, names the likeliest candidate and says that it may be luck.
fn findings_on(
    lines: &Lines,
    repertoire: &Repertoire,
    end: WorstOrBestOpenings,
) -> Vec<ReportFinding> {
    let kind = lines.line_kind();
    let choices = end.choices(repertoire);

    let firsts = sides(kind).map(|side| choices.iter().find(|choice| choice.side == side));
    let mut findings = Vec::new();
    for choice in firsts.into_iter().flatten().filter(|choice| choice.is_clear()) {
        let side = side_phrase(kind, choice.side);
        let line = describe_line(lines, choice);
        let estimate = words::gain_sentence(choice.standing).unwrap_or_default();
        let text = format!("The {} {} {side} is {line}.{estimate}", end.name(), noun(lines));
        findings.push(headline_on(lines, choice, text));
    }
    if findings.is_empty() && end == WorstOrBestOpenings::Worst {
        findings.extend(without_a_clear_worst(lines, repertoire));
    }
    findings.into_iter().map(|finding| finding.shown_in(end.figure_id(lines))).collect()
}

fn without_a_clear_worst(lines: &Lines, repertoire: &Repertoire) -> Option<ReportFinding> {
    let noun = noun(lines);
    if let Some(first_move) = repertoire.weak_first_move() {
        let line = describe_line(lines, first_move);
        let text =
            format!("No single {noun} scores clearly badly, but together they do after {line}.");
        return Some(headline_on(lines, first_move, text));
    }
    let weakest = repertoire.worst.first()?;
    let side = side_phrase(lines.line_kind(), weakest.side);
    let line = describe_line(lines, weakest);
    let text =
        format!("No {noun} scores worse than luck can explain. The weakest, {side}, is {line}.");
    Some(ReportFinding::new(text))
}

fn headline_on(lines: &Lines, choice: &RepertoireLine, text: String) -> ReportFinding {
    let board = card(lines, choice).diagram.svg();
    ReportFinding::new(text).with_own_headline().with_thumbnail(Some(board))
}

fn describe_line(lines: &Lines, choice: &RepertoireLine) -> String {
    let (title, score) = (words::title(lines, choice.example), words::score(choice.standing));
    format!("{title}: it scores {score}")
}

pub fn gallery(lines: &Lines, repertoire: &Repertoire, end: WorstOrBestOpenings) -> Figure {
    let by_side = sides(lines.line_kind()).map(|side| {
        let of_side = end.choices(repertoire).iter().filter(move |choice| choice.side == side);
        of_side.take(DRAWN_A_SIDE).map(|choice| card(lines, choice))
    });
    let plural = if lines.are_corners() { "joseki" } else { "openings" };
    let title = format!("The {} {plural}", end.name());
    let caption = "The lines are grouped by side, and sorted by gain with the clear results first.";
    Figure::gallery(end.figure_id(lines), title, caption, by_side.into_iter().flatten())
        .sized(BOARD_PIXELS)
}

fn card(lines: &Lines, choice: &RepertoireLine) -> BoardCard {
    let kind = lines.line_kind();
    let play = lines.until(choice.example);
    let certainty = if choice.is_clear() { "clear" } else { "may be luck" };
    let side = capitalised(side_phrase(kind, choice.side));
    let label = [
        words::line(lines, choice.example),
        format!("{side}: {}", words::score(choice.standing)),
        format!("Estimated gain {}, {certainty}", words::gain(choice.standing)),
    ];

    let card = match kind.corner {
        Some(_) => lines::card(kind, play.moves, label),
        None => BoardCard::new(
            BoardDiagram::of_play_seen_by(play, choice.side),
            label.into_iter().chain(words::name(lines, choice.example)),
        ),
    };
    card.with_games(words::games(lines, &choice.places, choice.side))
}

pub fn most_played(
    repertoire: &Repertoire,
    side: Color,
) -> impl Iterator<Item = &RepertoireLine> + Clone {
    let by_depth =
        repertoire.choices.chunk_by(|a, b| (a.side, a.example.ply) == (b.side, b.example.ply));
    by_depth
        .filter(move |same| same[0].side == side && same[0].example.ply <= 2 * OWN_MOVES_LISTED)
        .flat_map(|same| same.iter().take(LISTED_A_MOVE))
}

pub fn text_table<'a>(
    lines: &Lines,
    choices: impl Iterator<Item = &'a RepertoireLine> + Clone,
) -> TextTable {
    let rows = choices.clone().map(|choice| {
        [
            words::line(lines, choice.example),
            lines::side_name(lines.line_kind(), choice.side).into(),
            number(choice.standing.games),
            percent(choice.standing.score),
            percent(choice.standing.expected),
            words::gain(choice.standing),
        ]
    });
    TextTable::new(&["Line", "As", "Games", "Score", "Expected", "Estimated gain"], rows)
        .with_column("Clear", choices.clone().map(|choice| choice.is_clear().then(|| "yes".into())))
        .with_column("Opening", choices.map(|choice| words::name(lines, choice.example)))
}
