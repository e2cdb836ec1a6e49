//! How the tree grew.

pub(super) mod plots;

use self::plots::{
    crossovers, exponents, first_games, heaps_axes, heaps_series, innovation, preference, survival,
};

use moveweave_openings::{History, Innovation, Lines, Year};
use moveweave_rules::{Kind, Play, line_text};
use moveweave_tree::growth::Growth;

use super::has_enough;
use crate::diagram::Diagram;
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, estimate, game_date, game_players, number, percent};
use crate::{Card, Figure, Finding, Section};

pub fn findings(growth: &Growth) -> Vec<Finding> {
    let innovation = growth.innovation.map(|fit| {
        let odds = |seen| format!("1 in {}", number(fit.at(seen).recip().round() as u64));
        let examples = if fit.to >= 1000 { format!(", and {} after 1,000", odds(1000.0)) } else { String::new() };
        let text = format!("The better known an opening, the rarer a new move in it: {} games after 10 earlier ones{examples} (ν = {}).", odds(10.0), estimate(fit.exponent, fit.error));
        Finding::new(text).beside("Chess innovation paper: ν = 0.88.")
    });
    let saturation = growth.saturation.map(|fit| {
        let text = format!("New openings keep appearing, as new words do in a text (Heaps' law), and faster the deeper one looks (B = {}, plies 1 to {}).", estimate(fit.b, fit.error), fit.deepest);
        Finding::new(text).beside("Chess innovation paper: B = 0.85.")
    });
    innovation.into_iter().chain(saturation).collect()
}

/// A novelty's line, with the new move last.
pub fn novelty_play<'a>(lines: &'a Lines, innovation: &Innovation) -> Play<'a> {
    Play::from_start(
        lines.kind(),
        &lines.moves(innovation.line)[..=innovation.novelty.depth as usize],
    )
}

/// `6...a6` or `7 R14`
pub fn last_move_text(play: Play<'_>) -> String {
    let (text, index) = (line_text(play.kind, play.moves), play.moves.len() - 1);
    let last = text.rsplit(' ').next().unwrap_or_default();
    match play.kind {
        Kind::Chess if index % 2 == 0 => last.into(),
        Kind::Chess => format!("{}...{last}", index / 2 + 1),
        Kind::Go { .. } => format!("{last} at move {}", index + 1),
    }
}

pub fn section(lines: &Lines, history: &History, remark: &str) -> Section {
    let growth = &history.growth;
    let mut section = Section::new("growth", "How the tree grew", findings(growth));
    section.text(format!("Add the games to the tree one by one. Each follows known moves for a while, and then plays a novelty: a move that no earlier game here has. {remark}"));
    if !has_enough(&mut section, growth.measures.games as u64, 100, "the laws of growth") {
        return section;
    }
    section.figure(Figure::plot(
            "growing-tree",
            "The tree of the first games",
            "Each line is one of the first 40 games. It shares the path of earlier games up to its novelty, which a circle marks. (Chess innovation paper, figure 1.)",
            first_games(lines, history),
        ));
    laws(growth).into_iter().for_each(|figure| section.figure(figure));
    if growth.innovation.is_none() || growth.saturation.is_none() {
        section.note("Too few games share their openings to fit both ν and B.");
    }
    let by_year = |label: &str, value: fn(&Year) -> Option<f64>| {
        let points: Vec<_> = history
            .years
            .iter()
            .filter(|year| year.games >= 30)
            .filter_map(|year| Some((year.year.into(), value(year)?)))
            .collect();
        Plot::new(Axis::years(), Axis::linear(label).starting_at(0.0))
            .with((points.len() >= 3).then(|| Series::points("Years with enough games", 0, points)))
    };
    section.figure(Figure::plot(
        "novelty-by-year",
        "Depth of novelties by year",
        "It rises as opening theory deepens, and also simply as this tree fills.",
        by_year("Mean ply of the novelty", |year| year.novelty_ply),
    ));
    let caption = format!(
        "How many equally played openings of {} plies would be as varied as each year's, in samples of {}. A dip is a fashion.",
        history.diversity_depth,
        count(history.diversity_sample, "game")
    );
    section.figure(Figure::plot(
        "diversity-by-year",
        "Diversity of openings by year",
        caption,
        by_year("Effective number of openings", |year| year.diversity),
    ));
    let cards = history.influential().take(10).map(|innovation| {
        let (play, followers) = (novelty_play(lines, innovation), innovation.novelty.followers);
        let game = lines.games[innovation.line as usize];
        Card::new(
            Diagram::of_play(play),
            [
                format!("{}, followed by {}", last_move_text(play), number(followers)),
                game_players(&lines.store, game),
                game_date(&lines.store, game),
            ],
        )
    });
    let followed =
        history.innovations.iter().filter(|innovation| innovation.novelty.followers > 0).count()
            as f64
            / history.innovations.len() as f64;
    let caption = format!(
        "New moves in positions that many games had reached, which the most later games took up. Only {} of all novelties were ever repeated. New means new to these games.",
        percent(followed)
    );
    section.figure(
        Figure::gallery("novelties", "The most influential novelties", caption, cards).sized(180),
    );
    section
}

/// The figures that any growing tree has, a simulated one too.
pub fn laws(growth: &Growth) -> Vec<Figure> {
    let caption = "Each depth starts along the diagonal, where every game is new, and then bends into a power law; dashed lines are the fits to the last decade. (Chess innovation paper, figure 2.)";
    vec![
        Figure::plot("heaps", "Heaps' law", caption, heaps_axes().with(heaps_series(growth))),
        Figure::plot(
            "heaps-exponents",
            "The Heaps exponent by depth",
            "Near 1, almost every game brings a new opening at that depth. (Chess innovation paper, figure 2, inset.)",
            exponents(&[("Games", growth)]),
        ),
        Figure::plot(
            "crossovers",
            "Where Heaps' law sets in",
            "A straight line means that the crossover grows exponentially with the exponent. (Chess innovation paper, equation 3.)",
            crossovers(&[("Games", growth)]),
        ),
        Figure::plot(
            "innovation",
            "The chance of a novelty",
            "It falls as a power of how often the position was reached before, and never to zero. (Chess innovation paper, figure 3a.)",
            innovation(&[("Games", growth)]),
        ),
        Figure::plot(
            "preference",
            "Preference for popular moves",
            "How popular, at that moment, were the known moves that games chose from ply 5 on. A rise to the right means that the popular get more popular. (Chess innovation paper, figure 3b.)",
            preference(&growth.measures),
        ),
        Figure::plot(
            "survival-branching",
            "How long games follow known paths",
            "The more games the tree has, the later a game leaves it. (Chess innovation paper, figure 3c.)",
            survival(growth, false),
        ),
        Figure::plot(
            "survival-length",
            "How long games last",
            "If the curves coincide, game length does not depend on the size of the tree. (Chess innovation paper, figure 3c, inset.)",
            survival(growth, true),
        ),
    ]
}
