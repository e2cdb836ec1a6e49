//! The page section that compares two groups of games.

mod figures;
mod galleries;
mod verdict;

use moveweave_analysis::contrast::{LEAST_MOVES, ObservationUnit};
use moveweave_network::compare::{FEWEST_PLAYERS, GroupAOrB};
use moveweave_numerics::FALSE_DISCOVERY_RATE;

use self::figures::ComparisonFigureData;
pub use self::verdict::GameGroupTestResults;
use self::verdict::p_value;
use crate::captions::{is_of_go, noun};
use crate::words::{decimal, number, shortened};
use crate::{PageSection, ReportFinding, TextTable};

pub(crate) use self::galleries::lines_text_table;

/// The id of the section in which a report compares its lowest and highest levels.
const LEVELS: &str = "levels";
const LONGEST_SHORT_NAME: usize = 26;
const LINES_LISTED: usize = 12;

/// Returns the section on a comparison. `left_out` has the number of games for each cause.
pub fn section(
    id: &'static str,
    title: &str,
    compared: &GameGroupTestResults,
    left_out: &[(&str, u64)],
) -> PageSection {
    let GameGroupTestResults { catalogue, names, comparison, contrast, .. } = compared;
    let paper = "Go network paper: 1d and 9d differ, a little.";
    let has_paper = id == LEVELS && is_of_go(catalogue.pattern);
    let finding = ReportFinding::new(compared.verdict()).with_paper_if(has_paper, paper);

    let mut section = PageSection::new(id, title, vec![finding]);
    section.tables = vec!["distinctive_lines", "distinctive", "node_differences"];
    section.text(introduction(names));
    section.text_table_beside_figure("The groups", groups_text_table(compared));
    section.text_table_beside_figure("Games left out", left_out_text_table(compared, left_out));

    let short_names = &short_names(names);
    let figures = ComparisonFigureData { id, catalogue, comparison, contrast, short_names };
    section.text(how_features_are_tested(compared));
    section.text_table("The lines that differ most", lines_text_table(contrast, LINES_LISTED));
    for takes_corners in [true, false] {
        section.add_figures(GroupAOrB::BOTH.map(|side| figures.lines(side, takes_corners)));
    }
    section.add_figures(GroupAOrB::BOTH.map(|side| figures.patterns(side)));
    section.add_figures(GroupAOrB::BOTH.map(|side| figures.replies(side)));

    section.text(
        "The tests over all moves assign each game to its more active player. A group's effective \
         number of players is how many equally active players would carry the same weight. Any two \
         samples of games differ a good deal by chance, so what counts is the excess over shuffled \
         groups.",
    );
    section.text_table("The tests", tests_text_table(compared));
    section.add_figures([figures.tests(), figures.nodes(), figures.baseline()]);
    section
}

/// Returns names that fit a title and still differ. Two paths often differ only near their ends.
fn short_names([a, b]: &[String; 2]) -> [String; 2] {
    let is_short = |name: &str| name.chars().count() <= LONGEST_SHORT_NAME;
    let shared = a.char_indices().zip(b.chars()).take_while(|((_, own), other)| own == other);
    let last_break = shared.filter(|(_, letter)| ['/', '\\', ' '].contains(letter)).last();
    let start = last_break.map_or(0, |((index, _), _)| index + 1);
    let [a, b] = [a, b].map(|name| match start {
        1.. if !is_short(name) => shortened(&format!("…{}", &name[start..]), LONGEST_SHORT_NAME),
        _ => shortened(name, LONGEST_SHORT_NAME),
    });
    if a == b { ["group A".into(), "group B".into()] } else { [a, b] }
}

fn introduction([a, b]: &[String; 2]) -> String {
    format!(
        "Group A is {a}, and group B is {b}. The groups may also differ in era, handicap or speed, \
         and no test here can tell those causes apart."
    )
}

fn how_features_are_tested(compared: &GameGroupTestResults) -> String {
    let noun = noun(compared.catalogue.pattern);
    if compared.contrast.tested.total() == 0 {
        return format!("There are too few games to test any single {noun}, reply or line.");
    }
    let votes = match compared.contrast.unit {
        ObservationUnit::Players => "each player counts once, however many games they have".into(),
        ObservationUnit::Games => format!(
            "each game counts once, since a group has under {FEWEST_PLAYERS} players with \
             {LEAST_MOVES} moves; so a difference may be the habit of a few players"
        ),
    };
    let outcome = match compared.contrast.distinctive.len() {
        0 => "None stands out.".into(),
        _ => format!(
            "Up to {:.0}% of the differences found may be due to chance.",
            100.0 * FALSE_DISCOVERY_RATE
        ),
    };
    format!("In the test of each single {noun}, reply and line, {votes}. {outcome}")
}

pub(crate) fn groups_text_table(compared: &GameGroupTestResults) -> TextTable {
    let voter_counts = &compared.contrast.voter_counts;
    let rows = [
        ("Games".to_string(), compared.games.map(number)),
        ("Players".into(), voter_counts.map(|group| number(group.players))),
        (
            format!("Players with {LEAST_MOVES} moves"),
            voter_counts.map(|group| number(group.voters)),
        ),
        (
            "Effective players".into(),
            compared.comparison.effective_players.map(|n| format!("{n:.1}")),
        ),
    ];
    TextTable::new(&["", "A", "B"], rows.map(|(measure, [a, b])| [measure, a, b]))
}

fn left_out_text_table(compared: &GameGroupTestResults, left_out: &[(&str, u64)]) -> TextTable {
    let [a, b] = compared.games;
    let surplus = ("From the larger group, in the tests over all moves only", a.abs_diff(b) as u64);
    let causes = left_out.iter().copied().chain([surplus]).filter(|&(_, games)| games > 0);
    let mut rows: Vec<_> = causes.map(|(cause, games)| [cause.into(), number(games)]).collect();
    if rows.is_empty() {
        rows.push(["Any".into(), number(0u64)]);
    }
    TextTable::new(&["Which", "Games"], rows)
}

pub(crate) fn tests_text_table(compared: &GameGroupTestResults) -> TextTable {
    let GameGroupTestResults { comparison, contrast, .. } = compared;
    let r = format!(
        "{:.3}, and {:.3} ± {:.3}",
        comparison.r,
        comparison.r_null_mean(),
        comparison.r_null_sd()
    );
    let divergence =
        format!("{:.4} and {:.4} bits", comparison.divergence, comparison.divergence_excess());
    let by_players = comparison.by_players.as_ref().map_or("too few players".into(), p_value);
    let correlation = format!(
        "{}; {} of the top 30 are shared",
        decimal(comparison.rank_correlation, 2),
        comparison.top_overlap
    );
    let found = contrast.found();
    let of_tested = |found: usize, tested: usize| match tested {
        0 => "none could be tested".into(),
        _ => format!("{} of {} tested, over {}", number(found), number(tested), contrast.unit),
    };

    let rows = [
        ("Games from each group", number(comparison.games_per_group)),
        ("Difference r, and r by chance", r),
        ("Divergence, and excess over chance", divergence),
        ("Shuffling games", p_value(&comparison.by_games)),
        ("Shuffling players", by_players),
        ("Correlation of the PageRanks", correlation),
        ("Patterns that differ", of_tested(found.patterns, contrast.tested.patterns)),
        ("Replies that differ", of_tested(found.replies, contrast.tested.replies)),
        ("Lines that differ", of_tested(found.lines, contrast.tested.lines)),
    ];
    TextTable::new(&["Measure", "Value"], rows.map(|(measure, value)| [measure.into(), value]))
}

#[test]
fn long_names_are_cut_where_they_agree() {
    let short = |a: &str, b: &str| short_names(&[a.into(), b.into()]);
    let folder = "/home/somebody/databases/chess";
    assert_eq!(short(&format!("{folder}/a.pgn"), &format!("{folder}/b.pgn")), ["…a.pgn", "…b.pgn"]);
    assert_eq!(short(&"x".repeat(40), &"x".repeat(41)), ["group A", "group B"]);
    assert_eq!(short("rank=6d", "rank=9d"), ["rank=6d", "rank=9d"]);
}
