mod networks;
mod openings;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use moveweave_report::words::{count, shortened};
use moveweave_report::{Page, sections};
use moveweave_rules::{GameStore, Overview, named_enum};
use serde::Serialize;

use self::networks::Networks;
use self::openings::Openings;
use super::tree::DEPTH;
use crate::options::require;
use crate::output::{Draft, Reading, options_json};
use crate::{
    DefinitionOptions, Error, ErrorKind, Input, MatrixOptions, Order, Outcome, PlayerOptions,
    Symmetry, VERSION,
};

named_enum! {
    /// A section of a report, and the name of its folder.
    #[non_exhaustive]
    pub enum Section {
        /// What the games are.
        Info = "info",
        /// One player's openings.
        Player = "player",
        /// Patterns and links.
        Network = "network",
        /// PageRank and CheiRank.
        Rank = "rank",
        /// Eigenvalues and eigenvectors.
        Spectrum = "spectrum",
        /// Groups of moves.
        Communities = "communities",
        /// The first, middle and last moves.
        Phases = "phases",
        /// The weakest players against the strongest.
        Levels = "levels",
        /// Games that do not look real.
        Anomalies = "anomalies",
        /// The opening tree.
        Tree = "tree",
        /// How it grew.
        Growth = "growth",
        /// The calibrated growth model.
        Model = "model",
    }
}

options! {
    /// The options of [`report`].
    pub struct ReportOptions with definition: DefinitionOptions, matrix: MatrixOptions, own: PlayerOptions {
        /// Make only these sections
        #[flag(value_name = "SECTION", value_delimiter = ',', value_parser = choices!(Section))]
        only: Vec<Section>,
        /// Leave these sections out
        #[flag(value_name = "SECTION", value_delimiter = ',', value_parser = choices!(Section))]
        skip: Vec<Section>,
        /// Eigenpairs of the largest network
        #[flag(short = 'k', value_name = "N")]
        count: usize = 50,
        /// Follow the openings for this many plies
        #[flag(value_name = "PLIES")]
        depth: usize = DEPTH,
        /// Whether Go games that mirror each other are one line
        #[flag(value_parser = choices!(Symmetry))]
        symmetry: Symmetry = Symmetry::Fold,
        /// The order in which the tree grows; by default the most exact that the dates allow
        #[flag(value_parser = choices!(Order))]
        order: Option<Order>,
    }
}

/// What a report holds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReportSummary {
    /// The sentences that the page opens with.
    pub findings: Vec<String>,
    /// The sections that have results.
    pub sections: Vec<Section>,
    /// The sections that have none, each with the reason.
    pub omitted: BTreeMap<Section, String>,
}

/// A section's part of the page, and its result folder.
struct Part {
    page: moveweave_report::Section,
    results: Outcome<()>,
}

/// What every section works from.
struct Context<'a> {
    input: &'a Input,
    options: &'a ReportOptions,
    store: Arc<GameStore>,
    /// Without the skipped games, which the report lists once.
    reading: Reading,
}

impl Context<'_> {
    fn folder<S: Serialize>(
        &self,
        command: &str,
        options: &impl Serialize,
        draft: Draft<S>,
    ) -> Outcome<()> {
        draft.finish(command, options_json(self.input, options), &self.reading).untyped()
    }

    fn info(&self, warnings: &[String]) -> Part {
        let (store, mut overview, mut games_of) =
            (&self.store, Overview::default(), HashMap::new());
        for game in store.all() {
            overview.add(store.kind(), &store.game(game).facts, store.play(game).moves.len());
            store
                .game(game)
                .players
                .into_iter()
                .flatten()
                .for_each(|player| *games_of.entry(player).or_insert(0u64) += 1);
        }
        let mut players: Vec<_> = games_of.into_iter().collect();
        players.sort_unstable_by_key(|&(player, games)| (std::cmp::Reverse(games), player));
        let most_active: Vec<_> = players
            .iter()
            .take(5)
            .map(|&(player, games)| (store.name(player).to_string(), games))
            .collect();
        let warnings: Vec<_> = warnings.iter().map(|warning| format!("Note: {warning}.")).collect();
        let page = sections::info::section(
            &overview,
            super::info::reading_rows(&self.reading.summary),
            &most_active,
            &warnings,
        );
        Part {
            page,
            results: self.folder("info", &(), super::info::draft(&overview, &self.reading.summary)),
        }
    }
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
    require(options.depth > 0 && options.count > 0, "--depth and -k must be at least 1")?;
    options.matrix.checked()?;
    let has_player = options.own.player.is_some() || !options.own.reference.is_empty();
    require(
        has_player || !options.only.contains(&Section::Player),
        "the section 'player' needs --player or --reference",
    )?;
    let is_wanted = |section: &Section| {
        (options.only.is_empty() || options.only.contains(section))
            && !options.skip.contains(section)
            && (has_player || *section != Section::Player)
    };
    let wanted: Vec<Section> = Section::ALL.iter().copied().filter(is_wanted).collect();
    require(!wanted.is_empty(), "--only and --skip leave no section")?;
    input.run(|| {
        let loaded = input.load()?;
        let mut reading = Reading::of_analysis(&loaded.tally);
        let context = Context {
            input,
            options,
            store: loaded.store,
            reading: Reading { summary: reading.summary.clone(), ..Reading::default() },
        };
        let (networks, openings) = (Networks::new(&context)?, Openings::new(&context)?);
        let mut draft = Draft::new(ReportSummary {
            findings: Vec::new(),
            sections: Vec::new(),
            omitted: BTreeMap::new(),
        });
        let mut page = Page {
            title: format!("{} of {}", count(context.store.len(), "game"), context.store.kind()),
            sections: Vec::new(),
            provenance: provenance("report", input, options),
        };
        for section in wanted {
            let make = || match section {
                Section::Info => Ok(context.info(&reading.warnings)),
                Section::Player => openings.player(&mut reading),
                Section::Network => networks.network(),
                Section::Rank => networks.rank(),
                Section::Spectrum => networks.spectrum(),
                Section::Communities => networks.communities(),
                Section::Phases => networks.phases(),
                Section::Levels => networks.levels(),
                Section::Anomalies => networks.anomalies(),
                Section::Tree => openings.tree(),
                Section::Growth => openings.growth(),
                Section::Model => openings.model(),
            };
            let crashed = |_| {
                Err(Error::new(
                    ErrorKind::Numerical,
                    "this analysis failed on a fault in moveweave; please report it",
                ))
            };
            match std::panic::catch_unwind(std::panic::AssertUnwindSafe(make))
                .unwrap_or_else(crashed)
            {
                Ok(mut part) => {
                    part.page.folder = Some(section.name());
                    draft.summary.sections.push(section);
                    draft.contents.folders.push((section.name().into(), part.results.contents));
                    page.sections.push(part.page);
                }
                // The user named the reference, so a fault in it is theirs to hear of at once.
                Err(error)
                    if error.kind() == ErrorKind::Cancelled || section == Section::Player =>
                {
                    return Err(error);
                }
                Err(error) => {
                    let mut missing =
                        moveweave_report::Section::new(section.name(), section.title(), Vec::new());
                    missing
                        .note(format!("Not shown: {}.", error.to_string().trim_end_matches('.')));
                    page.sections.push(missing);
                    draft.warnings.extend(
                        (error.kind() != ErrorKind::Input)
                            .then(|| format!("the section '{section}' failed: {error}")),
                    );
                    draft.summary.omitted.insert(section, error.to_string());
                }
            }
        }
        let findings: Vec<_> =
            page.sections.iter().flat_map(|section| section.findings.clone()).collect();
        draft.summary.findings = findings.iter().map(|finding| finding.text.clone()).collect();
        draft.say_findings(findings);
        draft.page(page);
        Ok(draft.finish("report", options_json(input, options), &reading))
    })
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
        }
    }
}

/// The command line that makes a page again, and its version.
pub(super) fn provenance<O: Serialize + Default>(
    command: &str,
    input: &Input,
    options: &O,
) -> Vec<(&'static str, String)> {
    let (given, defaults) =
        (options_json(input, options), options_json(&Input::default(), &O::default()));
    let quoted = |value: &serde_json::Value| {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        let is_plain =
            !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./=:,".contains(c));
        if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
    };
    let mut words = vec!["moveweave".into(), command.to_string()];
    for (key, value) in
        given.as_object().into_iter().flatten().filter(|&(key, value)| defaults[key] != *value)
    {
        let flag = format!("--{}", key.replace('_', "-"));
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            words.extend(
                (key != "inputs")
                    .then(|| flag.clone())
                    .into_iter()
                    .chain((!item.is_boolean()).then(|| quoted(item))),
            );
        }
    }
    vec![
        ("Command", shortened(&words.join(" "), 4000)),
        ("Inputs", input.names()),
        ("Version", format!("moveweave {VERSION}")),
    ]
}
