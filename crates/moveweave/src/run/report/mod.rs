//! The command `report`. `Analyses` caches the results that several sections share.

mod context;
mod networks;
mod openings;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use moveweave_analysis::trends::GamesByPeriod;
use moveweave_report::features::info::reading_rows;
use moveweave_report::words::count;
use moveweave_report::{PageSection, Presentation, ReportPage, features};
use moveweave_store::{GameCountBreakdown, KeptDetail};
use serde::Serialize;

use self::context::{BuiltReportSection, ReportContext};
use self::networks::NetworkSectionBuilder;
use self::openings::OpeningSectionBuilder;
use crate::error::require;
use crate::output::{CommandOutputs, DraftOutcome, RecordedCommand, provenance};
use crate::{Error, ErrorKind, Input, Outcome, ReportOptions, Section};

/// The number of most active players that the page names.
const TOP_PLAYERS: usize = 5;
/// The largest number of sections that a page shows without folding them.
const MAX_UNFOLDED_SECTIONS: usize = 2;
/// The sections that a page starts with.
const LEADING_SECTIONS: [Section; 6] = [
    Section::Player,
    Section::Info,
    Section::Tree,
    Section::Corners,
    Section::Trends,
    Section::Growth,
];

type BuildSection = fn(&ReportSectionBuilders<'_>) -> Result<BuiltReportSection, Error>;

/// The sections, in chains that run in parallel. A chain's sections share results, and run in turn.
const CHAINS: [&[(Section, BuildSection)]; 5] = [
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

/// Everything that the functions in [`CHAINS`] need to build their sections.
struct ReportSectionBuilders<'a> {
    context: &'a ReportContext<'a>,
    networks: NetworkSectionBuilder<'a>,
    openings: OpeningSectionBuilder<'a>,
    warnings: &'a [String],
}

impl ReportSectionBuilders<'_> {
    /// Builds the wanted sections. Each thread takes whole chains until none is left.
    ///
    /// The chains are not Rayon tasks, because a thread that waits within one chain could steal
    /// another. Its own chain would then stand still, while the other threads ran out of work.
    fn build(&self, wanted: &[Section]) -> Vec<(Section, Result<BuiltReportSection, Error>)> {
        let next = AtomicUsize::new(0);
        let by_thread = rayon::broadcast(|_| {
            let chains = std::iter::from_fn(|| CHAINS.get(next.fetch_add(1, Ordering::Relaxed)));
            let sections =
                chains.copied().flatten().filter(|(section, _)| wanted.contains(section));
            Vec::from_iter(sections.map(|&(section, make)| (section, catch_panic(|| make(self)))))
        });
        by_thread.into_iter().flatten().collect()
    }
}

/// Runs every analysis that suits the games, and makes one page: `index.html` in the result folder.
///
/// An analysis that fails, or has too few games, says so on the page and does not stop the others.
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
        // Only these sections use clocks and evaluations.
        let needs_notes = wanted.contains(&Section::Player) || wanted.contains(&Section::Trends);
        let (games, mut reading) =
            input.load_with(if needs_notes { KeptDetail::Notes } else { KeptDetail::Fields })?;
        input.look_up_mover(&options.definition, games.selection(), &mut reading)?;
        let context = ReportContext { input, options, games, read: reading.summary.clone() };
        let wanted: Vec<_> = wanted.into_iter().filter(|&each| context.includes(each)).collect();
        let networks = NetworkSectionBuilder::new(&context, &wanted)?;
        let openings = OpeningSectionBuilder::new(&context, &wanted)?;

        // The user named the player or the reference, so an error here fails the whole report.
        let mut made = BTreeMap::new();
        if wanted.contains(&Section::Player) {
            made.insert(Section::Player, Ok(catch_panic(|| openings.player(&mut reading))?));
        }
        let builders = ReportSectionBuilders {
            context: &context,
            networks,
            openings,
            warnings: &reading.warnings,
        };
        made.extend(builders.build(&wanted));

        let mut builder = ReportBuilder::default();
        for (section, part) in wanted.iter().filter_map(|section| made.remove_entry(section)) {
            match part {
                Ok(part) => builder.add(section, part),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => builder.omit(section, &error, &context),
            }
        }
        Ok(builder.draft(&context).finish(RecordedCommand::new("report", input, options), &reading))
    })
}

fn catch_panic(
    make: impl FnOnce() -> Result<BuiltReportSection, Error>,
) -> Result<BuiltReportSection, Error> {
    catch_unwind(AssertUnwindSafe(make)).unwrap_or_else(|_| {
        let message = "this analysis failed because of a bug in moveweave; please report it";
        Err(Error::new(ErrorKind::Numerical, message))
    })
}

/// The findings of a report, and the sections that it has and lacks.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReportSummary {
    /// The findings of every section.
    pub findings: Vec<String>,
    /// The sentences that the page opens with.
    pub headlines: Vec<String>,
    /// The sections that have results.
    pub sections: Vec<Section>,
    /// The sections that have no results, each with the reason.
    pub omitted: BTreeMap<Section, String>,
}

impl ReportContext<'_> {
    /// Returns whether to include a section. Joseki in chess and trends over a short time are left
    /// out, unless `--only` asks for them.
    fn includes(&self, section: Section) -> bool {
        let suits_the_games = match section {
            Section::Corners => !self.games.kind().is_chess(),
            Section::Trends => {
                GamesByPeriod::new(self.games.selection(), None).has_enough_periods()
            }
            _ => true,
        };
        suits_the_games || self.options.only.contains(&section)
    }

    /// Makes the page, with the sections for players first. On a long page, only the player's own
    /// section is unfolded.
    fn page(&self, mut parts: Vec<(Section, PageSection)>) -> ReportPage {
        parts.sort_by_key(|(section, _)| {
            LEADING_SECTIONS
                .iter()
                .position(|first| first == section)
                .unwrap_or(LEADING_SECTIONS.len())
        });
        let is_long = parts.len() > MAX_UNFOLDED_SECTIONS;
        let sections = parts.into_iter().map(|(section, mut part)| {
            part.is_folded = is_long && section != Section::Player;
            part
        });

        let selection = self.games.selection();
        ReportPage {
            title: format!("{} of {}", count(selection.len(), "game"), selection.kind()),
            sections: sections.collect(),
            provenance: provenance("report", self.input, self.options),
        }
    }

    fn info(&self, warnings: &[String]) -> BuiltReportSection {
        let selection = self.games.selection();
        let overview = GameCountBreakdown::of(selection.iter());
        let players = selection.games_by_player().into_iter().take(TOP_PLAYERS);
        let players: Vec<_> = players.map(|(name, games)| (name.into(), games)).collect();
        let notes: Vec<_> =
            warnings.iter().map(|warning| format!("Note: {}.", self.with_flags(warning))).collect();
        let rows = reading_rows(&self.read);
        let page = features::info::section::section(&overview, rows, &players, &notes);
        let folder = self.folder("info", &(), features::info::present(&overview, &self.read));
        BuiltReportSection { page, folder }
    }
}

/// The sections of a report that have been finished or omitted so far.
#[derive(Default)]
struct ReportBuilder {
    page: Vec<(Section, PageSection)>,
    folders: Vec<(Section, CommandOutputs)>,
    omitted: BTreeMap<Section, String>,
    warnings: Vec<String>,
}

impl ReportBuilder {
    fn add(&mut self, section: Section, mut part: BuiltReportSection) {
        part.page.folder = Some(section.name());
        self.page.push((section, part.page));
        self.folders.push((section, part.folder));
    }

    fn omit(&mut self, section: Section, error: &Error, context: &ReportContext<'_>) {
        let reason = context.with_flags(&error.to_string());
        let mut missing = PageSection::new(section.name(), section.title(), Vec::new());
        missing.note(format!("Not shown: {}.", reason.trim_end_matches('.')));
        self.page.push((section, missing));
        self.omitted.insert(section, reason);
        // A section that is omitted for too few games needs no warning. Any other error gets one.
        if error.kind() != ErrorKind::Input {
            self.warnings.push(format!("the section '{section}' failed: {error}"));
        }
    }

    fn draft(self, context: &ReportContext<'_>) -> DraftOutcome<ReportSummary> {
        let findings: Vec<_> = self.page.iter().flat_map(|(_, part)| part.all_findings()).collect();
        let page = context.page(self.page);
        let summary = ReportSummary {
            findings: findings.iter().map(|finding| finding.text.clone()).collect(),
            headlines: page.lead().into_iter().map(|(_, finding)| finding.text).collect(),
            sections: self.folders.iter().map(|&(section, _)| section).collect(),
            omitted: self.omitted,
        };
        let mut presentation = Presentation { warnings: self.warnings, ..Presentation::default() };
        presentation.say_findings(findings);

        let mut draft = DraftOutcome::new(summary, presentation);
        for (section, folder) in self.folders {
            draft.contents.folders.push((section.name().into(), folder));
        }
        draft.page(page);
        draft
    }
}

#[test]
fn every_section_but_the_player_s_is_in_one_chain() {
    let mut chained: Vec<_> = CHAINS.concat().into_iter().map(|(section, _)| section).collect();
    chained.push(Section::Player);
    chained.sort();
    assert_eq!(chained, Section::ALL);
}
