//! One player's repertoire: what goes well, what goes badly, and where it leaves the reference.

mod choices;
mod exits;
mod words;

pub use choices::grid as choices_grid;
pub use exits::grid as exits_grid;
use moveweave_openings::{FEWEST_JUDGED, OpeningReview, Repertoire, ScoreSummary};
use moveweave_rules::Color;

use self::choices::Verdict;
use crate::lines::{plural, side_phrase, sides};
use crate::words::{count, list, number, percent};
use crate::{Finding, PageSection};

/// `name` is the player's as the user gave it, if the review is of a player.
pub fn findings(name: Option<&str>, review: &OpeningReview) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some((name, repertoire)) = name.zip(review.repertoire.as_ref()) {
        findings.push(overall_finding(name, review, repertoire));
        for verdict in Verdict::BOTH {
            findings.extend(choices::findings(&review.plays, repertoire, verdict));
        }
    }
    findings.extend(exits::finding(review));
    findings
}

/// `joseki` is the same review of the games' corners.
pub fn section(
    name: Option<&str>,
    openings: &OpeningReview,
    joseki: Option<&OpeningReview>,
) -> PageSection {
    let mut all = findings(name, openings);
    if let Some(review @ OpeningReview { plays, repertoire: Some(repertoire), .. }) = joseki {
        all.extend(Verdict::BOTH.map(|it| choices::findings(plays, repertoire, it)).concat());
        all.extend(exits::finding(review));
    }

    let title =
        name.map_or("Against the reference".into(), |name| format!("The openings of {name}"));
    let mut section = PageSection::new("player", title, all);
    if openings.repertoire.is_some() {
        section.text(how_to_read());
    }
    add_review(&mut section, openings);
    if let Some(joseki) = joseki {
        section.heading("Joseki");
        section.text(
            "Each corner of each game, handicap games too, is drawn in the upper right with the \
             side that played there first as Black. It is judged by the result of its game.",
        );
        add_review(&mut section, joseki);
    }
    section
}

fn how_to_read() -> String {
    format!(
        "An opening is a position after one of the player's own moves, by any order of moves, with \
         at least {FEWEST_JUDGED} finished games. A score is points a game, a draw being half. \
         Expected is what ratings and colour predict, moved by how the player usually does \
         against that. The gain is the score less the expected one, shrunk towards 0 where the \
         games are few, with its 95% interval. Among many openings some stand out by luck: only \
         those called clear stand out by more."
    )
}

fn add_review(section: &mut PageSection, review: &OpeningReview) {
    let plays = &review.plays;
    let Some(repertoire) = &review.repertoire else { return exits::add_to(section, review) };

    for verdict in Verdict::BOTH {
        section.figure(choices::gallery(plays, repertoire, verdict));
    }
    if repertoire.worst.is_empty() && repertoire.best.is_empty() {
        let lines = plural(plays.line_kind());
        section.note(match repertoire.choices[..] {
            [] => format!("Too few games share their {lines} to name the best and the worst."),
            _ => format!("None of the {lines} goes better or worse than the others."),
        });
    }
    exits::add_to(section, review);

    for side in sides(plays.line_kind()) {
        let title = format!("Most played {}", side_phrase(plays.line_kind(), side));
        section.grid(title, choices_grid(plays, choices::most_played(repertoire, side)));
    }
}

fn overall_finding(name: &str, review: &OpeningReview, repertoire: &Repertoire) -> Finding {
    let kind = review.plays.line_kind();
    let scored = sides(kind).into_iter().filter(|&side| repertoire.total(side).finished > 0);
    let scores: Vec<_> = scored
        .map(|side| {
            let total = repertoire.total(side);
            format!("{} {} ({})", percent(total.score), side_phrase(kind, side), basis(total))
        })
        .collect();

    let mut text = match scores[..] {
        [] => format!("No game of {name} has a result."),
        _ => format!("{name} scores {}.", list(&scores)),
    };
    if repertoire.handicap_games > 0 {
        let games: usize = Color::ALL.iter().map(|&side| repertoire.total(side).games).sum();
        text += &format!(
            " Handicap games, {} of the {}, are followed from their own stones.",
            number(repertoire.handicap_games),
            number(games)
        );
    }
    Finding::new(text).leading()
}

/// `120 games; ratings and colour predict 48%`
fn basis(total: ScoreSummary) -> String {
    let games = count(total.games, "game");
    if 2 * total.rated < total.finished {
        return games;
    }
    format!("{games}; ratings and colour predict {}", percent(total.predicted))
}
