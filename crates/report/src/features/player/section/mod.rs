//! The page section on a player's best and worst openings, and where they leave the reference.

pub(super) mod departures;
pub(super) mod repertoire;
pub(crate) mod words;

use moveweave_openings::{
    FEWEST_JUDGED, OpeningLineKind, OpeningReview, PlayerScoreSummary, Repertoire,
};
use moveweave_rules::Color;

use self::repertoire::WorstOrBestOpenings;
use crate::lines::{plural, side_phrase, side_title, sides};
use crate::plot::share_bars;
use crate::words::{count, list, number, percent};
use crate::{PageSection, ReportFinding};

/// Returns a review's findings. `name` is the player's name as the user gave it, if any.
pub fn findings(name: Option<&str>, review: &OpeningReview) -> Vec<ReportFinding> {
    let mut findings = Vec::new();
    if let Some((name, repertoire)) = name.zip(review.repertoire.as_ref()) {
        findings.push(overall_finding(name, review, repertoire));
        findings.extend(repertoire::findings(&review.played_lines, repertoire));
    }
    findings.extend(departures::finding(review));
    findings
}

/// Returns the section on a review of `openings`. `joseki` reviews the same games' corners.
pub fn section(
    name: Option<&str>,
    openings: &OpeningReview,
    joseki: Option<&OpeningReview>,
) -> PageSection {
    let mut all = findings(name, openings);
    if let Some(review @ OpeningReview { repertoire: Some(repertoire), .. }) = joseki {
        all.extend(repertoire::findings(&review.played_lines, repertoire));
        all.extend(departures::finding(review));
    }

    let title = name
        .map_or("Comparison with the reference".into(), |name| format!("The openings of {name}"));
    let mut section = PageSection::new("player", title, all);
    if openings.repertoire.is_some() {
        section.text(how_to_read());
    }
    add_review(&mut section, openings);
    if let Some(joseki) = joseki {
        section.heading("Joseki");
        section.text(
            "Each corner of each game, including handicap games, is drawn in the upper right, with \
             the side that played there first as Black. A corner is scored by the result of its \
             game.",
        );
        add_review(&mut section, joseki);
    }
    section
}

fn how_to_read() -> String {
    format!(
        "An opening here is a position after one of the player's own moves, reached by any move \
         order, with at least {FEWEST_JUDGED} finished games. The score is the average points a \
         game, with a draw as half a point. The expected score is predicted from ratings and \
         colour, and adjusted for how the player usually performs. The gain is the score minus the \
         expected score, shown with its 95% interval. With few games it is pulled towards 0, since \
         part of such a result is probably luck. Among many openings some stand out by luck alone, \
         so only those marked clear are reliable."
    )
}

fn add_review(section: &mut PageSection, review: &OpeningReview) {
    let lines = &review.played_lines;
    let Some(repertoire) = &review.repertoire else { return departures::add_to(section, review) };

    section.add_figures(
        WorstOrBestOpenings::BOTH.map(|end| repertoire::gallery(lines, repertoire, end)),
    );
    if repertoire.worst.is_empty() && repertoire.best.is_empty() {
        let noun = plural(lines.line_kind());
        section.note(match repertoire.choices[..] {
            [] => format!("Too few games share their {noun} to name the best and the worst."),
            _ => format!("None of the {noun} scores better or worse than the others."),
        });
    }
    departures::add_to(section, review);

    for side in sides(lines.line_kind()) {
        let title = format!("Most played {}", side_phrase(lines.line_kind(), side));
        let most_played = repertoire::most_played(repertoire, side);
        section.text_table(title, repertoire::text_table(lines, most_played));
    }
}

fn overall_finding(name: &str, review: &OpeningReview, repertoire: &Repertoire) -> ReportFinding {
    let kind = review.played_lines.line_kind();
    let scored = sides(kind).into_iter().filter(|&side| repertoire.total(side).finished > 0);
    let scores: Vec<_> =
        scored.map(|side| total_text(kind, side, repertoire.total(side))).collect();

    let mut text = match scores[..] {
        [] => format!("No game of {name} has a result."),
        _ => format!("{name} scores {}.", list(&scores)),
    };
    if repertoire.handicap_games > 0 {
        let games: usize = Color::ALL.iter().map(|&side| repertoire.total(side).games).sum();
        let (those, start) = match kind.game.is_chess() {
            true => ("Games from a set-up position", "starts"),
            false => ("Handicap games", "stones"),
        };
        text += &format!(
            " {those} ({} of the {}) are followed from their own {start}.",
            number(repertoire.handicap_games),
            number(games)
        );
    }
    let bars = sides(kind).map(|side| (side_title(kind, side), repertoire.total(side).score));
    ReportFinding::new(text).with_own_headline().with_thumbnail(Some(share_bars("Score", &bars)))
}

/// Formats a side's score, as in `52% as white (120 games; ratings and colour predict 48%)`.
fn total_text(kind: OpeningLineKind, side: Color, total: PlayerScoreSummary) -> String {
    let mut basis = count(total.games, "game");
    if 2 * total.rated >= total.finished {
        basis += &format!("; ratings and colour predict {}", percent(total.predicted));
    }
    format!("{} {} ({basis})", percent(total.score), side_phrase(kind, side))
}
