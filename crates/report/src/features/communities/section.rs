//! The findings and the page section on communities, with their members drawn as boards.

use std::collections::HashSet;

use moveweave_network::communities::{
    Community, LabelledCommunity, MEMBERS_SHOWN, Method, MoveTacticsSums, highlights,
};
use moveweave_network::{Eigenpair, Node, NodeCatalogue, Pattern, Spectrum};
use moveweave_rules::{GameKind, MoveTactic};
use moveweave_store::Selection;

use crate::captions::{cite_go_paper, how_to_read, is_of_go, noun, occurrence_noun};
use crate::features::spectrum::section::{FILLING_NOTE, complex, is_filling};
use crate::plot::{Plot, PlotAxis, PlotSeries};
use crate::words::{count, game_title, joined, list, move_number, number, percent};
use crate::{BoardCard, Figure, PageSection, ReportFinding, TextTable};

/// The least share of a community's moves that a tactic needs in order to be mentioned.
const NOTABLE_SHARE: f64 = 0.1;
/// The point marker of each direction that the phase plot shows.
const DIRECTION_MARKERS: [usize; 4] = [0, 2, 3, 4];

/// Returns the section on communities. `games` includes the tactical profile of all moves.
pub fn section(
    catalogue: &NodeCatalogue,
    all: &[LabelledCommunity],
    games: Option<(&Selection, &MoveTacticsSums)>,
    most: usize,
) -> PageSection {
    let pattern = catalogue.pattern;
    let title = format!("Communities of {}s", occurrence_noun(pattern));
    let mut section = PageSection::new("communities", &title, findings(pattern, all, most));
    section.text(match pattern.is_labelled() {
        true => format!(
            "A community is a group of {}s that belong together. It is named after its first few \
             members.",
            noun(pattern)
        ),
        false => format!(
            "A community is a group of {}s that belong together in play. Fixed rules choose its \
             label from what the members shown did in the games. {}",
            noun(pattern),
            how_to_read(pattern)
        ),
    });

    let shown = highlights(all, most);
    let title = format!("{} of the {}", number(shown.len()), number(all.len()));
    section.text_table(title, overview_table(&shown));
    section.add_figures(shown.into_iter().map(|labelled| gallery(catalogue, labelled, games)));
    section
}

/// Returns the finding on the communities, which names only some of the `most` that are shown.
pub fn findings(pattern: Pattern, all: &[LabelledCommunity], most: usize) -> Vec<ReportFinding> {
    let noun = noun(pattern);
    let labels = varied_labels(&highlights(all, most)).join("; ");
    let finding = ReportFinding::new(match all.len() {
        0 => "No community was found.".into(),
        1 => format!("There is one community of {noun}s: {labels}."),
        found => format!(
            "There are {} communities of {noun}s. The most distinct are: {labels}.",
            number(found)
        ),
    });
    let paper = "Go network paper: ko fights, and connections on the edge.";
    vec![finding.with_paper_if(is_of_go(pattern), paper)]
}

/// Returns up to four labels of the most distinct communities, skipping any that start alike.
fn varied_labels(shown: &[&LabelledCommunity]) -> Vec<String> {
    let mut characters = HashSet::new();
    let labels = shown.iter().map(|labelled| &labelled.label);
    let varied = labels.filter(|label| characters.insert(label.character()));
    varied.take(4).map(ToString::to_string).collect()
}

pub(crate) fn overview_table(shown: &[&LabelledCommunity]) -> TextTable {
    let rows = shown.iter().map(|labelled| {
        let community = &labelled.community;
        [
            labelled.number.to_string(),
            labelled.label.to_string(),
            number(community.members.len()),
            community.persistence.map_or("-".into(), percent),
            percent(community.chance),
            origin(community),
        ]
    });
    TextTable::new(&["Community", "Label", "Size", "Internal links", "By chance", "From"], rows)
}

pub(crate) fn matrix_name(dual: bool) -> &'static str {
    if dual { "G*" } else { "G" }
}

fn origin(community: &Community) -> String {
    match community.eigenvectors.first() {
        Some(number) => format!("eigenvector {number} of {}", matrix_name(community.dual)),
        None => "Leiden".into(),
    }
}

fn gallery(
    catalogue: &NodeCatalogue,
    labelled: &LabelledCommunity,
    games: Option<(&Selection, &MoveTacticsSums)>,
) -> Figure {
    let members = labelled.community.members.iter().take(MEMBERS_SHOWN);
    Figure::gallery(
        format!("community-{}", labelled.number),
        format!("Community {}: {}", labelled.number, labelled.label),
        caption(catalogue.pattern, labelled, games),
        members.map(|&node| BoardCard::of_node(catalogue, node, None)),
    )
}

fn caption(
    pattern: Pattern,
    labelled: &LabelledCommunity,
    games: Option<(&Selection, &MoveTacticsSums)>,
) -> String {
    let community = &labelled.community;
    let origin = origin(community);
    let mut caption = match community.epsilon {
        Some(epsilon) => format!("From {origin}, by common ancestry at ε = {epsilon}."),
        None => format!("From {origin}."),
    };

    if community.members.len() > MEMBERS_SHOWN {
        let members = count(community.members.len(), noun(pattern));
        caption += &format!(" Shown are {MEMBERS_SHOWN} of its {members}.");
    }
    if let Some((selection, overall)) = games
        && let Some(profile) = &labelled.profile
        && profile.moves > 0
    {
        caption += &format!(" {}.", how_played(selection.kind(), profile));
        if let Some(tactics) =
            labelled.typical.and_then(|it| notable_tactics(selection, &it, overall))
        {
            caption += &format!(" These tactics stand out: {tactics}.");
        }
        caption += &format!(" See {}.", examples(selection, labelled));
    }
    if community.method == Method::Ancestry {
        caption += &cite_go_paper(pattern, if community.dual { "figure 16" } else { "figure 15" });
    }
    caption
}

/// Describes a community's use, as in `Played 90 times, at move 151 on average`.
fn how_played(kind: GameKind, profile: &MoveTacticsSums) -> String {
    let times = count(profile.moves, "time");
    let mean = move_number(kind, profile.mean_move_number().round() as u64);
    match kind {
        GameKind::Sequence => format!("Its tokens occur {times}, at position {mean} on average"),
        _ => format!("Played {times}, at move {mean} on average"),
    }
}

/// Lists the tactics that stand out in `profile`, as in `ko 62% (3.1% of all moves)`.
fn notable_tactics(
    selection: &Selection,
    profile: &MoveTacticsSums,
    overall: &MoveTacticsSums,
) -> Option<String> {
    let mut tactics = Vec::new();
    for &tactic in MoveTactic::of(selection.kind()) {
        if profile.stands_out(tactic, NOTABLE_SHARE, overall) {
            tactics.push(format!(
                "{} {} ({} of all moves)",
                tactic.name().replace('_', " "),
                percent(profile.share(tactic)),
                percent(overall.share(tactic))
            ));
        }
    }
    (!tactics.is_empty()).then(|| list(&tactics))
}

fn examples(selection: &Selection, labelled: &LabelledCommunity) -> String {
    let moves = labelled.examples.iter().map(|(_, at)| {
        let number = selection.play(at.game).move_number(at.index as usize);
        let item = if selection.kind() == GameKind::Sequence { "token" } else { "move" };
        format!("{item} {number} of {}", game_title(selection, at.game))
    });
    joined(moves, "; ")
}

/// Plots the complex eigenvector whose components line up best. `groups` are the angle method's.
pub fn add_phase_plot(
    section: &mut PageSection,
    pattern: Pattern,
    spectrum: &Spectrum,
    groups: &[Community],
) {
    let Some(eigenvector) = best_aligned(pattern, spectrum, groups) else { return };
    let directions: Vec<_> = directions_of(eigenvector, groups).collect();

    section.figure(phase_figure(pattern, spectrum, eigenvector, &directions));
    section.figure(direction_gallery(pattern, &directions));
}

/// Returns the members of an eigenvector's first groups, as many groups as the plot shows.
fn directions_of(eigenvector: usize, groups: &[Community]) -> impl Iterator<Item = &[Node]> {
    let its_groups = groups.iter().filter(move |group| group.eigenvectors[0] == eigenvector);
    its_groups.take(DIRECTION_MARKERS.len()).map(|group| group.members.as_slice())
}

/// Returns the eigenvector with the most members in its directions, counting up to 8 in each.
/// Eigenvectors of real play are preferred to those of moves that only fill territory.
fn best_aligned(pattern: Pattern, spectrum: &Spectrum, groups: &[Community]) -> Option<usize> {
    // The order is reversed so that a tie goes to the earlier eigenvector.
    let eigenvectors = groups.iter().rev().map(|group| group.eigenvectors[0]);
    eigenvectors.max_by_key(|&eigenvector| {
        let members = directions_of(eigenvector, groups).map(|members| members.len().min(8));
        (!is_filling(pattern, &spectrum.pairs[eigenvector - 1]), members.sum::<usize>())
    })
}

fn phase_figure(
    pattern: Pattern,
    spectrum: &Spectrum,
    eigenvector: usize,
    directions: &[&[Node]],
) -> Figure {
    let pair = &spectrum.pairs[eigenvector - 1];
    let title =
        format!("Eigenvector {eigenvector} of {} in the complex plane", spectrum.matrix_name());
    let warning =
        if is_filling(pattern, pair) { format!(" {FILLING_NOTE}") } else { String::new() };
    let caption = format!(
        "Components along one direction rise and fall together as play goes round a cycle. The \
         eigenvalue is {}.{warning}{}",
        complex(pair.value, 3),
        cite_go_paper(pattern, "figure 17")
    );
    Figure::plot("phase-plot", title, caption, phase_plot(pair, directions))
}

fn phase_plot(pair: &Eigenpair, directions: &[&[Node]]) -> Plot {
    let aligned = directions.concat();
    let others = components(pair, |node| !aligned.contains(node));
    let mut series = vec![PlotSeries::points("Other components", 6, others).marker(1)];
    for (index, members) in directions.iter().enumerate() {
        let name = format!("Direction {}", index + 1);
        let points = components(pair, |node| members.contains(node));
        series.push(PlotSeries::points(name, index, points).marker(DIRECTION_MARKERS[index]));
    }

    // An eigenvector is rotated so that its largest component is real.
    let (_, largest) = pair.largest[0];
    let reach = 1.08 * largest.re;
    let real = PlotAxis::linear("Real part").between(-reach, reach);
    let imaginary = PlotAxis::linear("Imaginary part").between(-reach, reach);
    Plot::new(real, imaginary).square().with(series)
}

/// Returns the wanted components of an eigenvector as points of the complex plane.
fn components(pair: &Eigenpair, is_wanted: impl Fn(&Node) -> bool) -> Vec<(f64, f64)> {
    let wanted = pair.largest.iter().filter(|(node, _)| is_wanted(node));
    wanted.map(|(_, value)| (value.re, value.im)).collect()
}

fn direction_gallery(pattern: Pattern, directions: &[&[Node]]) -> Figure {
    let mut cards = Vec::new();
    for (direction, members) in (1..).zip(directions) {
        for &node in members.iter().take(5) {
            cards.push(BoardCard::of_node(
                &pattern.into(),
                node,
                [format!("direction {direction}")],
            ));
        }
    }
    let title = "The largest components along each direction";
    let caption = "Components in the same direction tend to be the same step of a sequence.";
    Figure::gallery("phase-groups", title, caption, cards)
}
