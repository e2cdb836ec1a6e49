//! Communities as boards.

use std::collections::HashSet;

use moveweave_network::communities::{Community, LabelledCommunity, Method, Profile};
use moveweave_network::{Node, Pattern, Spectrum};
use moveweave_rules::{GameStore, Tactic};

use super::spectrum::complex;
use super::{go_paper, how_to_read, noun};
use crate::plot::{Axis, Plot, Series};
use crate::words::{count, game_title, list, number, percent};
use crate::{Card, Figure, Finding, Grid, Section};

/// Persistence beyond chance, marked down for groups that are tiny or have no character.
fn distinction(labelled: &LabelledCommunity) -> f64 {
    let Community { persistence, chance, members, .. } = &labelled.community;
    let size = members.len().min(8) as f64;
    let character = if labelled.label.is_mixed() { 0.3 } else { 1.0 };
    (persistence.unwrap_or(0.0) - chance) * size.powi(2) * character
}

pub(crate) fn matrix_name(dual: bool) -> &'static str {
    if dual { "G*" } else { "G" }
}

fn origin(community: &Community) -> String {
    let matrix = matrix_name(community.dual);
    match community.eigenvectors.first() {
        Some(number) => format!("eigenvector {number} of {matrix}"),
        None => "Leiden".into(),
    }
}

/// The most distinct communities, one of each label before any label comes twice.
pub fn highlights(all: &[LabelledCommunity], most: usize) -> Vec<&LabelledCommunity> {
    let mut ranked: Vec<_> = all.iter().collect();
    ranked.sort_by(|a, b| distinction(b).total_cmp(&distinction(a)));
    let mut labels = HashSet::new();
    let (first, again): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|each| {
        each.community.members.len() >= 4 && distinction(each) > 0.0 && labels.insert(&each.label)
    });
    first.into_iter().chain(again).take(most).collect()
}

pub fn findings(pattern: Pattern, all: &[LabelledCommunity]) -> Vec<Finding> {
    // Labels that start alike would make a dull list.
    let mut starts = HashSet::new();
    let varied = highlights(all, 40)
        .into_iter()
        .filter(|each| starts.insert(each.label.to_string().split(' ').next().map(String::from)));
    let labels: Vec<_> = varied.take(4).map(|each| each.label.to_string()).collect();
    let text = match all.len() {
        0 => "No community was found.".into(),
        1 => format!("There is one community of {}s: {}.", noun(pattern), labels[0]),
        found => format!(
            "There are {} communities of {}s. The most distinct are: {}.",
            number(found),
            noun(pattern),
            labels.join("; ")
        ),
    };
    vec![if pattern == Pattern::Move {
        Finding::new(text)
    } else {
        Finding::new(text).beside("Go network paper: ko fights, and connections on the edge.")
    }]
}

pub fn overview(shown: &[&LabelledCommunity]) -> Grid {
    let rows = shown.iter().map(|each| {
        let Community { members, persistence, chance, .. } = &each.community;
        [
            each.number.to_string(),
            each.label.to_string(),
            number(members.len()),
            persistence.map_or("-".into(), percent),
            percent(*chance),
            origin(&each.community),
        ]
    });
    Grid::new(&["Community", "Label", "Size", "Links that stay", "By chance", "From"], rows)
}

/// `games` has the games, and the profile of all their moves.
pub fn section(
    pattern: Pattern,
    all: &[LabelledCommunity],
    games: Option<(&GameStore, &Profile)>,
    most: usize,
) -> Section {
    let mut section = Section::new("communities", "Communities of moves", findings(pattern, all));
    section.text(format!("A community is a group of {}s that belong together in play. Its label comes from what they did in the games, by fixed rules. {}", noun(pattern), how_to_read(pattern)));
    let shown = highlights(all, most);
    section.grid(format!("{} of the {}", number(shown.len()), number(all.len())), overview(&shown));
    for each in shown {
        let community = &each.community;
        let mut caption = format!(
            "From {}{}.",
            origin(&each.community),
            community
                .epsilon
                .map(|epsilon| format!(", by common ancestry at ε = {epsilon}"))
                .unwrap_or_default()
        );
        caption += &if community.members.len() > 20 {
            format!(" These are 20 of its {}.", count(community.members.len(), noun(pattern)))
        } else {
            String::new()
        };
        if let Some(((store, overall), profile)) =
            games.zip(each.profile.filter(|profile| profile.moves > 0))
        {
            let notable = Tactic::of(store.kind())
                .iter()
                .filter(|&&tactic| profile.share(tactic) >= (1.5 * overall.share(tactic)).max(0.1));
            let tactics: Vec<_> = notable
                .map(|&tactic| {
                    format!(
                        "{} {} ({} of all moves)",
                        tactic.name().replace('_', " "),
                        percent(profile.share(tactic)),
                        percent(overall.share(tactic))
                    )
                })
                .collect();
            let examples: Vec<_> = each
                .examples
                .iter()
                .map(|(_, at)| format!("move {} of {}", at.index + 1, game_title(store, at.game)))
                .collect();
            let colon = if tactics.is_empty() { "" } else { ": " };
            caption += &format!(
                " Played {}, at move {:.0} on average{colon}{}. See {}.",
                count(profile.moves, "time"),
                profile.mean_move_number(),
                list(&tactics),
                examples.join("; ")
            );
        }
        caption += &if community.method == Method::Ancestry {
            go_paper(pattern, if community.dual { "figure 16" } else { "figure 15" })
        } else {
            String::new()
        };
        let cards =
            community.members.iter().take(20).map(|&node| Card::of_node(pattern, node, None));
        section.figure(Figure::gallery(
            format!("community-{}", each.number),
            format!("Community {}: {}", each.number, each.label),
            caption,
            cards,
        ));
    }
    section
}

/// Adds the complex eigenvector whose components line up best, from the groups of the angle method.
pub fn add_phase_plot(
    section: &mut Section,
    pattern: Pattern,
    spectrum: &Spectrum,
    groups: &[Community],
) {
    let of =
        |number: usize| groups.iter().filter(move |group| group.eigenvectors[0] == number).take(4);
    let aligned =
        |&number: &usize| of(number).map(|group| group.members.len().min(8)).sum::<usize>();
    let Some(number) = groups.iter().rev().map(|group| group.eigenvectors[0]).max_by_key(aligned)
    else {
        return;
    };
    let pair = &spectrum.pairs[number - 1];
    let points = |keep: &dyn Fn(&Node) -> bool| {
        pair.largest
            .iter()
            .filter(|(node, _)| keep(node))
            .map(|(_, x)| (x.re, x.im))
            .collect::<Vec<_>>()
    };
    let others = Series::points(
        "Other components",
        6,
        points(&|node| of(number).all(|group| !group.members.contains(node))),
    )
    .marker(1);
    let rays = of(number).enumerate().map(|(i, group)| {
        Series::points(
            format!("Direction {}", i + 1),
            i,
            points(&|node| group.members.contains(node)),
        )
        .marker([0, 2, 3, 4][i])
    });
    let reach = 1.08 * pair.largest[0].1.re;
    let axis = |label| Axis::linear(label).between(-reach, reach);
    let title = format!("Eigenvector {number} of {} in the complex plane", spectrum.matrix_name());
    let caption = format!(
        "Components along one direction rise and fall together as play goes round a cycle. The eigenvalue is {}.{}",
        complex(pair.value, 3),
        go_paper(pattern, "figure 17")
    );
    section.figure(Figure::plot(
        "phase-plot",
        title,
        caption,
        Plot::new(axis("Real part"), axis("Imaginary part")).square().with([others]).with(rays),
    ));
    let cards = of(number).enumerate().flat_map(|(i, group)| {
        group
            .members
            .iter()
            .take(5)
            .map(move |&node| Card::of_node(pattern, node, [format!("direction {}", i + 1)]))
    });
    section.figure(Figure::gallery(
        "phase-groups",
        "The largest components along each direction",
        "Those of one direction tend to be the same step of a sequence.",
        cards,
    ));
}
