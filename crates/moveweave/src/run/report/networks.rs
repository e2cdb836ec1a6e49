//! The report's sections on the network of moves.

use std::sync::Arc;

use moveweave_analysis::{
    Analyses, CommunitySettings, EigenpairSettings, MatrixAnalyses, NetworkAnalyses,
};
use moveweave_network::anomalies::GameAnomalies;
use moveweave_network::communities::{COMPONENTS, Community, TOP};
use moveweave_network::compare::ComparedGameGroup;
use moveweave_network::{LeadingPatterns, NetworkDefinition, Spectrum, SurferSettings, places};
use moveweave_report::Presentation;
use moveweave_report::features::compare::ExcludedGameCounts;
use moveweave_report::features::spectrum::section::NetworkSpectra;
use moveweave_report::features::{anomalies, communities, compare, network, rank, spectrum};
use moveweave_report::words::count;
use moveweave_rules::GameKind;
use moveweave_store::StrengthLevel;
use rayon::prelude::*;

use super::context::{BuiltReportSection, ReportContext};
use crate::output::{CommandOutputs, DraftOutcome};
use crate::run::compare::test_difference;
use crate::{
    AnomaliesOptions, CommunitiesOptions, CompareOptions, Count, DefinitionOptions, Error,
    ErrorKind, MatrixOptions, Method, Pattern, Phase, Progress, RankOptions, Section,
    SpectrumOptions,
};

/// The fewest games for most network sections, whose results would otherwise fit only those games.
const MIN_GAMES: usize = 20;
const COMMUNITIES_SHOWN: usize = 8;
/// The fewest games that a level of strength needs in order to be compared with another.
const LEVEL_GAMES: usize = 200;
const PHASE_MOVES: u32 = 50;
const PHASE_EIGENPAIRS: usize = 20;
const PHASES: [(&str, Phase); 3] = [
    ("first", Phase::First(PHASE_MOVES)),
    ("middle", Phase::Middle(PHASE_MOVES)),
    ("last", Phase::Last(PHASE_MOVES)),
];
const SECTIONS_ON_EVERY_MOVE: [Section; 5] =
    [Section::Network, Section::Communities, Section::Phases, Section::Levels, Section::Anomalies];

/// The settings of one pattern's network in a report, from which its analyses are made.
struct ReportNetworkSettings<'a> {
    context: &'a ReportContext<'a>,
    games: Arc<Analyses>,
    definition: NetworkDefinition,
    surfer: SurferSettings,
    /// The number of networks that are solved in parallel, and so share the free memory.
    solved_at_once: usize,
}

impl ReportNetworkSettings<'_> {
    fn progress(&self) -> &Progress {
        &self.context.input.progress
    }

    fn network(&self) -> Result<Arc<NetworkAnalyses>, Error> {
        Ok(self.games.network(&self.definition, self.progress())?)
    }

    fn matrix(&self) -> Result<Arc<MatrixAnalyses>, Error> {
        Ok(self.network()?.matrix(&self.surfer)?)
    }

    fn eigenpairs(&self) -> Count {
        Count::usual(self.definition.pattern, self.context.options.count)
    }

    /// Returns the spectra of G and of G*.
    fn spectra(&self) -> Result<[Arc<Spectrum>; 2], Error> {
        let count = self.eigenpairs().number();
        let [forward, dual] =
            self.matrix()?.both_spectra(count, COMPONENTS, self.solved_at_once, self.progress());
        Ok([forward?, dual?])
    }

    fn communities(&self, spectrum: &Spectrum, method: Method) -> Result<Vec<Community>, Error> {
        let leading = spectrum.leading(self.context.options.count);
        Ok(self.matrix()?.communities(&leading, CommunitySettings::by(method), self.progress())?)
    }

    fn definition_options(&self) -> DefinitionOptions {
        DefinitionOptions::of(&self.definition)
    }

    fn matrix_options(&self) -> MatrixOptions {
        self.context.options.matrix.clone().alpha(self.surfer.alpha)
    }

    /// Returns a spectrum's folder. `definition` is that of this network or one of its phases.
    fn spectrum_folder(
        &self,
        definition: &NetworkDefinition,
        spectrum: &Spectrum,
        count: Count,
    ) -> CommandOutputs {
        let options = SpectrumOptions::default()
            .definition(DefinitionOptions::of(definition))
            .matrix(self.matrix_options())
            .count(count)
            .dual(spectrum.dual)
            .components(TOP);
        let draft = spectrum::present_in_report(definition, spectrum, TOP);
        self.context.folder("spectrum", &options, draft)
    }
}

pub(super) struct NetworkSectionBuilder<'a> {
    context: &'a ReportContext<'a>,
    /// The settings of each pattern's network, with the main network last.
    networks: Vec<ReportNetworkSettings<'a>>,
}

impl<'a> NetworkSectionBuilder<'a> {
    pub fn new(context: &'a ReportContext<'a>, wanted: &[Section]) -> Result<Self, Error> {
        let ReportContext { input, options, games, .. } = context;
        let suitable = Pattern::for_kind(games.kind());
        let patterns = match &options.definition.pattern {
            Some(pattern) => std::slice::from_ref(pattern),
            None if options.matrix.personalize.is_empty() => suitable,
            // The nodes of `--personalize` belong to one pattern, so only that network is made.
            None => &suitable[suitable.len().saturating_sub(1)..],
        };

        // Each of these sections goes through all games again, up to three times.
        let sections = wanted.iter().filter(|section| SECTIONS_ON_EVERY_MOVE.contains(section));
        let games = match games.kind() {
            GameKind::Go { .. } if sections.count() > 1 => {
                Analyses::new(games.selection().with_surroundings(&input.progress)?)
            }
            _ => games.clone(),
        };

        let mut networks = Vec::new();
        for &pattern in patterns {
            let definition = options.definition.clone().pattern(pattern);
            networks.push(ReportNetworkSettings {
                context,
                games: games.clone(),
                definition: input.definition(&definition, games.kind())?,
                surfer: options.matrix.surfer(&pattern.into())?,
                solved_at_once: patterns.len(),
            });
        }
        Ok(Self { context, networks })
    }

    fn networks(&self) -> Result<&[ReportNetworkSettings<'a>], Error> {
        if self.networks.is_empty() {
            return Err(Error::input("the board is too small for any pattern"));
        }
        Ok(&self.networks)
    }

    /// Returns the main network, if there are enough games to generalise from.
    fn main(&self) -> Result<&ReportNetworkSettings<'a>, Error> {
        let games = self.context.games.selection().len();
        if games < MIN_GAMES {
            let games = count(games, "game");
            let message = format!("this section needs {MIN_GAMES} games, and found only {games}");
            return Err(Error::input(message));
        }
        self.networks().map(|all| &all[all.len() - 1])
    }

    /// Returns the main network's folder, with the folders of the other patterns inside it.
    fn nest(&self, mut folders: Vec<CommandOutputs>) -> CommandOutputs {
        let mut main = folders.pop().expect("there is a main network");
        let names = self.networks.iter().map(|settings| settings.definition.pattern.to_string());
        main.folders.extend(names.zip(folders));
        main
    }

    pub fn network(&self) -> Result<BuiltReportSection, Error> {
        let mut counted = Vec::new();
        let mut folders = Vec::new();
        for settings in self.networks()? {
            let network = settings.network()?;
            let options = settings.definition_options();
            let distributions = network.distributions();
            let draft = network::present(network.counts(), &distributions);
            folders.push(self.context.folder("network", &options, draft));
            counted.push((network.counts().clone(), distributions));
        }
        let mut page = network::section::section(&borrowed(&counted));
        match self.leading_patterns() {
            Ok(leading) => network::section::add_map(&mut page, leading),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => page.note(format!("The map of the network is not shown: {error}.")),
        }
        Ok(BuiltReportSection { page, folder: self.nest(folders) })
    }

    fn leading_patterns(&self) -> Result<LeadingPatterns, Error> {
        let (settings, seed) = (self.main()?, self.context.input.seed);
        let (network, most) = (settings.network()?, network::map::PATTERNS_IN_A_REPORT);
        Ok(network.leading_patterns(&settings.surfer, most, seed, settings.progress())?)
    }

    pub fn rank(&self) -> Result<BuiltReportSection, Error> {
        let mut ranked = Vec::new();
        let mut folders = Vec::new();
        for settings in self.networks()? {
            let counts = settings.network()?.counts().clone();
            let rankings = settings.matrix()?.rankings(settings.progress())?;
            let options = RankOptions {
                errors: Default::default(),
                definition: settings.definition_options(),
                matrix: settings.matrix_options(),
                ..RankOptions::default()
            };
            folders.push(self.context.folder("rank", &options, rank::present(&counts, &rankings)));
            ranked.push((counts, rankings));
        }
        let page = rank::section::section(&borrowed(&ranked));
        Ok(BuiltReportSection { page, folder: self.nest(folders) })
    }

    pub fn spectrum(&self) -> Result<BuiltReportSection, Error> {
        self.main()?;
        let solved = Vec::from_par_iter(
            self.networks.par_iter().with_max_len(1).map(ReportNetworkSettings::spectra),
        );
        let solved = solved.into_iter().collect::<Result<Vec<_>, _>>()?;

        let mut shown = Vec::new();
        let mut folders = Vec::new();
        for (settings, [forward, dual]) in self.networks.iter().zip(&solved) {
            let mut folder =
                settings.spectrum_folder(&settings.definition, forward, settings.eigenpairs());
            let inner = settings.spectrum_folder(&settings.definition, dual, settings.eigenpairs());
            folder.folders.push(("dual".into(), inner));
            folders.push(folder);

            let rankings = settings.matrix()?.rankings(settings.progress())?;
            let order = [places(&rankings.pagerank), places(&rankings.cheirank)];
            shown.push(NetworkSpectra {
                pattern: settings.definition.pattern,
                forward,
                dual,
                order,
            });
        }
        Ok(BuiltReportSection {
            page: spectrum::section::section(&shown),
            folder: self.nest(folders),
        })
    }

    pub fn communities(&self) -> Result<BuiltReportSection, Error> {
        let settings = self.main()?;
        let [forward, dual] = settings.spectra()?;
        let mut by_ancestry = settings.communities(&forward, Method::Ancestry)?;
        by_ancestry.extend(settings.communities(&dual, Method::Ancestry)?);
        let by_angle = settings.communities(&dual, Method::Angle)?;

        let network = settings.network()?;
        let labelled = network.labelled(by_ancestry, settings.progress())?;
        let profiles = network.profiles(settings.progress())?;
        let games = profiles.as_deref().map(|profiles| (self.context.games.selection(), profiles));

        let pattern = settings.definition.pattern;
        let overall = games.map(|(selection, profiles)| (selection, &profiles.overall));
        let mut page =
            communities::section::section(&pattern.into(), &labelled, overall, COMMUNITIES_SHOWN);
        communities::section::add_phase_plot(&mut page, pattern, &dual, &by_angle);

        let options = CommunitiesOptions::default()
            .definition(settings.definition_options())
            .matrix(settings.matrix_options())
            .count(Count::Largest(self.context.options.count));
        let draft = communities::present(&settings.definition, &labelled, games);
        Ok(BuiltReportSection { page, folder: self.context.folder("communities", &options, draft) })
    }

    pub fn phases(&self) -> Result<BuiltReportSection, Error> {
        let settings = self.main()?;
        let plan = EigenpairSettings { dual: false, count: PHASE_EIGENPAIRS, components: TOP };
        let study = |(name, phase)| {
            let definition =
                NetworkDefinition { phase: Some(phase), ..settings.definition.clone() };
            let network = settings.games.uncached_network(&definition, settings.progress())?;
            let spectrum =
                network.matrix(&settings.surfer)?.spectrum(plan, None, settings.progress())?;
            Ok((name, definition, network.counts().clone(), spectrum))
        };
        let solved: Vec<Result<_, Error>> = PHASES.into_par_iter().map(study).collect();

        let mut draft = DraftOutcome::new((), Presentation::default());
        let is_chess = self.context.games.kind().is_chess();
        let unit = if is_chess { "half-moves" } else { "moves" };
        let mut studied = Vec::new();
        for phase in solved {
            let (name, definition, counts, spectrum) = phase?;
            let folder =
                settings.spectrum_folder(&definition, &spectrum, Count::Largest(PHASE_EIGENPAIRS));
            draft.contents.folders.push((name.into(), folder));
            studied.push((format!("{name} {PHASE_MOVES} {unit}"), counts, spectrum));
        }

        let shown: Vec<_> = studied
            .iter()
            .map(|(name, counts, pairs)| (name.clone(), &**counts, &**pairs))
            .collect();
        let [whole, _] = settings.spectra()?;
        let page = spectrum::phases::section(
            settings.definition.pattern,
            &shown,
            &whole.leading(PHASE_EIGENPAIRS),
        );
        Ok(BuiltReportSection {
            page,
            folder: self.context.folder("report", &settings.definition_options(), draft),
        })
    }

    pub fn levels(&self) -> Result<BuiltReportSection, Error> {
        let settings = self.main()?;
        let (input, games) = (self.context.input, &settings.games);
        let mut levels = games.by_level();
        levels.retain(|_, games| games.len() >= LEVEL_GAMES);
        let (Some(weakest), Some(strongest)) = (levels.pop_first(), levels.pop_last()) else {
            return Err(Error::input(format!(
                "this section needs two ranks or rating bands, each with {LEVEL_GAMES} games \
                 between its own players"
            )));
        };

        let ends = [weakest, strongest];
        let [a, b] = ends.each_ref().map(|(level, _)| [level.condition()]);
        let options = CompareOptions::default().definition(settings.definition_options()).a(a).b(b);
        let names = ends.each_ref().map(|&(level, _)| level_name(level));
        let groups = ends
            .map(|(_, games)| ComparedGameGroup { definition: settings.definition.clone(), games });
        let plan = options.plan(input.seed)?;
        let compared = test_difference(games.selection(), &groups, names, &plan, &input.progress)?;

        let in_groups: usize = compared.games.iter().sum();
        let left_out = ExcludedGameCounts {
            in_neither_group: games.selection().len() - in_groups,
            ..ExcludedGameCounts::default()
        };
        let draft = compare::present(&compared, left_out);
        let title = Section::Levels.title();
        let page = compare::section::section("levels", title, &compared, &left_out.causes(&[]));
        Ok(BuiltReportSection { page, folder: self.context.folder("compare", &options, draft) })
    }

    pub fn anomalies(&self) -> Result<BuiltReportSection, Error> {
        let settings = self.main()?;
        let selection = settings.games.selection();
        let options = AnomaliesOptions::default()
            .definition(settings.definition_options())
            .matrix(settings.matrix_options());

        // The scores do not need the eigenvectors, so a failure there does not lose them.
        let spectra = settings.spectra().into_iter().flatten();
        let leading: Vec<_> = spectra.map(|spectrum| spectrum.leading(options.count)).collect();
        let leading: Vec<_> = leading.iter().collect();
        let network = settings.network()?;
        let anomalies = Arc::new(GameAnomalies::find(
            network.counts(),
            selection,
            &leading,
            settings.progress(),
        )?);

        let draft = anomalies::present(&settings.definition, selection, &anomalies);
        let page = anomalies::section::section(selection, &anomalies);
        Ok(BuiltReportSection { page, folder: self.context.folder("anomalies", &options, draft) })
    }
}

fn level_name(level: StrengthLevel) -> String {
    match level {
        StrengthLevel::Elo(_) => format!("Elo {level}"),
        StrengthLevel::Rank(_) => level.to_string(),
    }
}

fn borrowed<A, B>(pairs: &[(Arc<A>, Arc<B>)]) -> Vec<(&A, &B)> {
    pairs.iter().map(|(a, b)| (&**a, &**b)).collect()
}
