//! The report asks the library for each section's results. What two sections share is made once,
//! as the library keeps it.

mod networks;
mod openings;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use moveweave_analysis::Analyses;
use moveweave_analysis::trends::GamesByPeriod;
use moveweave_report::features::info::reading_rows;
use moveweave_report::features::reading::InputReport;
use moveweave_report::words::count;
use moveweave_report::{Page, Presentation, features};
use moveweave_rules::GameKind;
use moveweave_store::Overview;
use rayon::prelude::*;
use serde::Serialize;

use self::networks::Networks;
use self::openings::Openings;
use crate::command::{About, Command, Takes};
use crate::error::require;
use crate::output::{Contents, Draft, Invocation, options_json, provenance};
use crate::{Error, ErrorKind, Input, InputSummary, Outcome, ReportOptions, Section};

pub(super) const COMMAND: Command<ReportOptions, ReportSummary> = Command {
    about: About {
        name: "report",
        help: "Run every analysis that suits the games, and write one page \
               (to ./report without -o)",
        example: "kgs/ --where rank=6d..9d -o report",
        takes: Takes::Games,
    },
    run: report,
};

/// The players that the page names as the most active.
const MOST_ACTIVE: usize = 5;
/// A page with more sections folds them.
const MOST_UNFOLDED: usize = 2;
/// The sections that a page starts with.
const FOR_PLAYERS: [Section; 6] = [
    Section::Player,
    Section::Info,
    Section::Tree,
    Section::Corners,
    Section::Trends,
    Section::Growth,
];

type Make = fn(&Makers<'_>) -> Result<Part, Error>;

/// The sections of one chain share results, and are made in turn. The chains are made side by side.
const CHAINS: [&[(Section, Make)]; 5] = [
    &[
        (Section::Network, |all| all.networks.network()),
        (Section::Rank, |all| all.networks.rank()),
        (Section::Spectrum, |all| all.networks.spectrum()),
        (Section::Communities, |all| all.networks.communities()),
        (Section::Phases, |all| all.networks.phases()),
        (Section::Anomalies, |all| all.networks.anomalies()),
    ],
    &[(Section::Levels, |all| all.networks.levels())],
    &[
        (Section::Info, |all| Ok(all.context.info(all.warnings))),
        (Section::Trends, |all| all.openings.trends()),
    ],
    &[
        (Section::Tree, |all| all.openings.tree()),
        (Section::Growth, |all| all.openings.growth()),
        (Section::Model, |all| all.openings.model()),
    ],
    &[(Section::Corners, |all| all.openings.corners())],
];

struct Makers<'a> {
    context: &'a Context<'a>,
    networks: Networks<'a>,
    openings: Openings<'a>,
    warnings: &'a [String],
}

/// Every analysis that suits the games, as one page: `index.html` in the written folder.
///
/// An analysis that fails, or has too few games, says so on the page and costs no other.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// use moveweave::{ReportOptions, Section, TableFormat};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("report");
/// let games = moveweave::Input::new(["samples/stockfish.pgn.gz"]);
/// let options = ReportOptions::default().only([Section::Info, Section::Tree]);
/// moveweave::report(&games, &options)?.write(&folder, TableFormat::Csv)?;
/// assert!(folder.join("index.html").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn report(input: &Input, options: &ReportOptions) -> Result<Outcome<ReportSummary>, Error> {
    require(options.depth > 0 && options.count > 0, "`depth` and `count` must be at least 1")?;
    options.matrix.checked()?;
    let has_player = options.own.player.is_some() || input.has_second(&options.own.reference);
    let wanted = options.sections(has_player)?;

    let input = &input.for_novelties(&options.own.reference)?;
    input.run_with_second(|| {
        let (games, mut reading) = input.load()?;
        input.look_up_mover(&options.definition, games.selection(), &mut reading)?;
        let context = Context { input, options, games, read: reading.summary.clone() };
        let networks = Networks::new(&context)?;
        let wanted: Vec<_> =
            wanted.into_iter().filter(|&each| context.has_place_for(each)).collect();
        let openings = Openings::new(&context, &wanted)?;

        // The user named the reference, so a fault in it is theirs to hear of at once.
        let mut made = BTreeMap::new();
        if wanted.contains(&Section::Player) {
            made.insert(Section::Player, Ok(without_panic(|| openings.player(&mut reading))?));
        }
        let makers = Makers { context: &context, networks, openings, warnings: &reading.warnings };
        let chains = CHAINS.into_par_iter().with_max_len(1).flat_map_iter(|chain| {
            let sections = chain.iter().filter(|(section, _)| wanted.contains(section));
            sections.map(|&(section, make)| (section, without_panic(|| make(&makers))))
        });
        made.extend(chains.collect::<Vec<_>>());

        let mut assembly = Assembly::default();
        for (section, part) in wanted.iter().filter_map(|section| made.remove_entry(section)) {
            match part {
                Ok(part) => assembly.add(section, part),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => assembly.omit(section, &error, &context),
            }
        }
        Ok(assembly.draft(&context).finish(Invocation::new("report", input, options), &reading))
    })
}

fn without_panic(make: impl FnOnce() -> Result<Part, Error>) -> Result<Part, Error> {
    catch_unwind(AssertUnwindSafe(make)).unwrap_or_else(|_| {
        let message = "this analysis failed on a fault in moveweave; please report it";
        Err(Error::new(ErrorKind::Numerical, message))
    })
}

/// What a report holds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReportSummary {
    /// The findings of every section.
    pub findings: Vec<String>,
    /// The sentences that the page opens with.
    pub headlines: Vec<String>,
    /// The sections that have results.
    pub sections: Vec<Section>,
    /// The sections that have none, each with the reason.
    pub omitted: BTreeMap<Section, String>,
}

/// A section's part of the page, and its result folder.
struct Part {
    page: moveweave_report::PageSection,
    folder: Contents,
}

/// What every section works from.
struct Context<'a> {
    input: &'a Input,
    options: &'a ReportOptions,
    games: Arc<Analyses>,
    read: InputSummary,
}

impl Context<'_> {
    /// Unless it is asked to, a report mentions no joseki in chess, and no trends in a short time.
    fn has_place_for(&self, section: Section) -> bool {
        let suits_the_games = match section {
            Section::Corners => self.games.kind() != GameKind::Chess,
            Section::Trends => GamesByPeriod::new(self.games.selection(), None).spans_enough(),
            _ => true,
        };
        suits_the_games || self.options.only.contains(&section)
    }

    /// Spells options as flags, since the page quotes the command line that makes it again.
    fn with_flags(&self, message: &str) -> String {
        let options = options_json(self.input, self.options);
        crate::flags::with_flags(message, |name| options.get(name).is_some())
    }

    /// The folder that `command` would write, without the skipped games: the report lists those.
    fn folder<S: Serialize>(
        &self,
        command: &'static str,
        options: &impl Serialize,
        draft: Draft<S>,
    ) -> Contents {
        let invocation = Invocation::bare(command, options_json(self.input, options));
        draft
            .finish(
                invocation,
                &InputReport { summary: self.read.clone(), ..InputReport::default() },
            )
            .contents
    }

    /// What players ask comes before the physics, and only a player's own section is open.
    fn page(&self, mut parts: Vec<(Section, moveweave_report::PageSection)>) -> Page {
        parts.sort_by_key(|(section, _)| {
            FOR_PLAYERS.iter().position(|first| first == section).unwrap_or(FOR_PLAYERS.len())
        });
        let is_long = parts.len() > MOST_UNFOLDED;
        let sections = parts.into_iter().map(|(section, mut part)| {
            part.is_folded = is_long && section != Section::Player;
            part
        });

        let selection = self.games.selection();
        Page {
            title: format!("{} of {}", count(selection.len(), "game"), selection.kind()),
            sections: sections.collect(),
            provenance: provenance("report", self.input, self.options),
        }
    }

    fn info(&self, warnings: &[String]) -> Part {
        let selection = self.games.selection();
        let overview = Overview::of(selection.iter());
        let players = selection.games_by_player().into_iter().take(MOST_ACTIVE);
        let players: Vec<_> = players.map(|(name, games)| (name.into(), games)).collect();
        let notes: Vec<_> =
            warnings.iter().map(|warning| format!("Note: {}.", self.with_flags(warning))).collect();
        Part {
            page: features::info::section::section(
                &overview,
                reading_rows(&self.read),
                &players,
                &notes,
            ),
            folder: self.folder("info", &(), super::info::draft(&overview, &self.read)),
        }
    }
}

/// The sections so far.
#[derive(Default)]
struct Assembly {
    page: Vec<(Section, moveweave_report::PageSection)>,
    folders: Vec<(Section, Contents)>,
    omitted: BTreeMap<Section, String>,
    warnings: Vec<String>,
}

impl Assembly {
    fn add(&mut self, section: Section, mut part: Part) {
        part.page.folder = Some(section.name());
        self.page.push((section, part.page));
        self.folders.push((section, part.folder));
    }

    fn omit(&mut self, section: Section, error: &Error, context: &Context<'_>) {
        let reason = context.with_flags(&error.to_string());
        let mut missing =
            moveweave_report::PageSection::new(section.name(), section.title(), Vec::new());
        missing.note(format!("Not shown: {}.", reason.trim_end_matches('.')));
        self.page.push((section, missing));
        self.omitted.insert(section, reason);
        // Too few games for a section is no failure.
        if error.kind() != ErrorKind::Input {
            self.warnings.push(format!("the section '{section}' failed: {error}"));
        }
    }

    fn draft(self, context: &Context<'_>) -> Draft<ReportSummary> {
        let findings: Vec<_> =
            self.page.iter().flat_map(|(_, part)| part.findings.clone()).collect();
        let page = context.page(self.page);
        let summary = ReportSummary {
            findings: findings.iter().map(|finding| finding.text.clone()).collect(),
            headlines: page.lead().into_iter().map(|(_, finding)| finding.text).collect(),
            sections: self.folders.iter().map(|&(section, _)| section).collect(),
            omitted: self.omitted,
        };
        let mut presentation = Presentation { warnings: self.warnings, ..Presentation::default() };
        presentation.say_findings(findings);

        let mut draft = Draft::new(summary, presentation);
        for (section, folder) in self.folders {
            draft.contents.folders.push((section.name().into(), folder));
        }
        draft.page(page);
        draft
    }
}

impl Section {
    /// The heading of a section that has no results.
    fn title(self) -> &'static str {
        match self {
            Self::Info => "The games",
            Self::Player => "A player's openings",
            Self::Network => "The network of moves",
            Self::Rank => "Rankings",
            Self::Spectrum => "Spectra",
            Self::Communities => "Communities of moves",
            Self::Phases => "Phases of the game",
            Self::Levels => "Weaker and stronger players",
            Self::Anomalies => "Unusual games",
            Self::Tree => "The opening tree",
            Self::Growth => "How the tree grew",
            Self::Model => "The growth model",
            Self::Corners => "Joseki",
            Self::Trends => "When play changed",
        }
    }
}

#[test]
fn every_section_but_the_player_s_is_in_one_chain() {
    let mut chained: Vec<_> = CHAINS.concat().into_iter().map(|(section, _)| section).collect();
    chained.push(Section::Player);
    chained.sort();
    assert_eq!(chained, Section::ALL);
}
