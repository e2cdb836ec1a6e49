//! The best and the worst of a player's openings.

use moveweave_openings::{Lines, Repertoire, RepertoireLine};
use moveweave_rules::Color;

use super::words;
use crate::diagram::Diagram;
use crate::lines::{self, side_phrase, sides};
use crate::words::{capitalised, number, percent};
use crate::{Card, Figure, Finding, TextTable};

const DRAWN_A_SIDE: usize = 4;
/// The most played are listed after so many of the player's own moves, and so many of each.
const OWN_MOVES_LISTED: u16 = 3;
const LISTED_A_MOVE: usize = 4;
pub(crate) const BOARD_PIXELS: usize = 220;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Worst,
    Best,
}

impl Verdict {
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

    fn figure_id(self, plays: &Lines) -> String {
        format!("{}-{}", self.name(), if plays.are_corners() { "joseki" } else { "lines" })
    }
}

fn noun(plays: &Lines) -> &'static str {
    if plays.are_corners() { "joseki" } else { "opening" }
}

/// Each side's first, if it is clear. Else only the likeliest, which is said to be no more.
pub fn findings(plays: &Lines, repertoire: &Repertoire, verdict: Verdict) -> Vec<Finding> {
    let kind = plays.line_kind();
    let choices = verdict.choices(repertoire);

    let firsts = sides(kind).map(|side| choices.iter().find(|choice| choice.side == side));
    let mut texts = Vec::new();
    for choice in firsts.into_iter().flatten().filter(|choice| choice.is_clear()) {
        let side = side_phrase(kind, choice.side);
        texts.push(format!(
            "The {} {} {side} is {}.",
            verdict.name(),
            noun(plays),
            facts(plays, choice)
        ));
    }
    if texts.is_empty() && verdict == Verdict::Worst {
        texts.extend(without_a_clear_worst(plays, repertoire));
    }

    let findings = texts.into_iter().map(Finding::new);
    findings.map(|finding| finding.leading().shown_in(verdict.figure_id(plays))).collect()
}

fn without_a_clear_worst(plays: &Lines, repertoire: &Repertoire) -> Option<String> {
    let noun = noun(plays);
    if let Some(first_move) = repertoire.weak_first_move() {
        let facts = facts(plays, first_move);
        return Some(format!(
            "No one {noun} goes clearly badly, but together they do after {facts}."
        ));
    }
    let weakest = repertoire.worst.first()?;
    let side = side_phrase(plays.line_kind(), weakest.side);
    let facts = facts(plays, weakest);
    Some(format!("No {noun} goes worse than luck can explain. The weakest, {side}, is {facts}."))
}

fn facts(plays: &Lines, choice: &RepertoireLine) -> String {
    format!("{}: {}", words::title(plays, choice.example), words::score(choice.standing))
}

pub fn gallery(plays: &Lines, repertoire: &Repertoire, verdict: Verdict) -> Figure {
    let by_side = sides(plays.line_kind()).map(|side| {
        let of_side = verdict.choices(repertoire).iter().filter(move |choice| choice.side == side);
        of_side.take(DRAWN_A_SIDE).map(|choice| card(plays, choice))
    });
    let plural = if plays.are_corners() { "joseki" } else { "openings" };
    let title = format!("The {} {plural}", verdict.name());
    let caption = "By side, the clear ones first, and then by their gain.";
    Figure::gallery(verdict.figure_id(plays), title, caption, by_side.into_iter().flatten())
        .sized(BOARD_PIXELS)
}

fn card(plays: &Lines, choice: &RepertoireLine) -> Card {
    let kind = plays.line_kind();
    let play = plays.until(choice.example);
    let label = [
        words::line(plays, choice.example),
        format!(
            "{}: {}",
            capitalised(side_phrase(kind, choice.side)),
            words::score(choice.standing)
        ),
        format!("Gain {}, {}", words::gain(choice.standing), sureness(choice)),
    ];

    let card = match kind.corner {
        Some(_) => lines::card(kind, play.moves, label),
        None => Card::new(
            Diagram::of_play_seen_by(play, choice.side),
            label.into_iter().chain(words::name(plays, choice.example)),
        ),
    };
    card.with_games(words::games(plays, &choice.places, choice.side))
}

fn sureness(choice: &RepertoireLine) -> &'static str {
    if choice.is_clear() { "clear" } else { "may be luck" }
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

pub fn grid<'a>(
    plays: &Lines,
    choices: impl Iterator<Item = &'a RepertoireLine> + Clone,
) -> TextTable {
    let rows = choices.clone().map(|choice| {
        [
            words::line(plays, choice.example),
            lines::side_name(plays.line_kind(), choice.side).into(),
            number(choice.standing.games),
            percent(choice.standing.score),
            percent(choice.standing.expected),
            words::gain(choice.standing),
        ]
    });
    TextTable::new(&["Line", "As", "Games", "Score", "Expected", "Gain"], rows)
        .with_column("Clear", choices.clone().map(|choice| choice.is_clear().then(|| "yes".into())))
        .with_column("Opening", choices.map(|choice| words::name(plays, choice.example)))
}
