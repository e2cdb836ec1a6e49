//! The report's sections on the network of moves.

use std::sync::Arc;

use moveweave_analysis::{CommunityPlan, MatrixAnalyses, NetworkAnalyses, SpectrumPlan};
use moveweave_network::anomalies::Anomalies;
use moveweave_network::communities::{COMPONENTS, Community, TOP};
use moveweave_network::compare::GameGroup;
use moveweave_network::{NetworkDefinition, RandomSurfer, Spectrum, places};
use moveweave_report::features::compare::ExcludedGames;
use moveweave_report::features::spectrum::section::Spectra;
use moveweave_report::words::count;
use moveweave_report::{Presentation, features};
use moveweave_rules::GameKind;
use moveweave_store::StrengthLevel;
use rayon::prelude::*;

use super::{Context, Part};
use crate::output::{Contents, Draft};
use crate::run::{anomalies, communities, compare, network, rank};
use crate::{
    AnomaliesOptions, CommunitiesOptions, CompareOptions, Count, DefinitionOptions, Error,
    MatrixOptions, Method, Pattern, Phase, Progress, RankOptions, Section, SpectrumOptions,
    SpectrumSummary,
};

/// Communities and phases of fewer games would only describe those games.
const FEWEST_GAMES: usize = 20;
const COMMUNITIES_SHOWN: usize = 8;
const LEVEL_GAMES: usize = 200;
const PHASE_MOVES: u32 = 50;
const PHASE_PAIRS: usize = 20;
const PHASES: [(&str, Phase); 3] = [
    ("first", Phase::First(PHASE_MOVES)),
    ("middle", Phase::Middle(PHASE_MOVES)),
    ("last", Phase::Last(PHASE_MOVES)),
];

/// One pattern's network, as the options ask for it.
struct Layer<'a> {
    context: &'a Context<'a>,
    definition: NetworkDefinition,
    surfer: RandomSurfer,
    /// How many layers share the free memory.
    solved_at_once: usize,
}

impl Layer<'_> {
    fn progress(&self) -> &Progress {
        &self.context.input.progress
    }

    fn network(&self) -> Result<Arc<NetworkAnalyses>, Error> {
        Ok(self.context.games.network(&self.definition, self.progress())?)
    }

    fn matrix(&self) -> Result<Arc<MatrixAnalyses>, Error> {
        Ok(self.network()?.matrix(&self.surfer)?)
    }

    fn eigenpairs(&self) -> Count {
        Count::usual(self.definition.pattern, self.context.options.count)
    }

    /// Of G and of G*.
    fn spectra(&self) -> Result<[Arc<Spectrum>; 2], Error> {
        let count = self.eigenpairs().number();
        let [forward, dual] =
            self.matrix()?.both_spectra(count, COMPONENTS, self.solved_at_once, self.progress());
        Ok([forward?, dual?])
    }

    fn communities(&self, spectrum: &Spectrum, method: Method) -> Result<Vec<Community>, Error> {
        let leading = spectrum.leading(self.context.options.count);
        Ok(self.matrix()?.communities(&leading, CommunityPlan::by(method), self.progress())?)
    }

    fn definition_options(&self) -> DefinitionOptions {
        DefinitionOptions::of(&self.definition)
    }

    fn matrix_options(&self) -> MatrixOptions {
        self.context.options.matrix.clone().alpha(self.surfer.alpha)
    }

    /// `definition` is the layer's own, or that of one of its phases.
    fn spectrum_folder(
        &self,
        definition: &NetworkDefinition,
        spectrum: &Spectrum,
        count: Count,
    ) -> Contents {
        let options = SpectrumOptions::default()
            .definition(DefinitionOptions::of(definition))
            .matrix(self.matrix_options())
            .count(count)
            .dual(spectrum.dual)
            .components(TOP);
        let draft = Draft::new(
            SpectrumSummary::of(definition, spectrum),
            features::spectrum::present_in_report(definition.pattern, spectrum, TOP),
        );
        self.context.folder("spectrum", &options, draft)
    }
}

pub(super) struct Networks<'a> {
    context: &'a Context<'a>,
    /// The main one is last.
    layers: Vec<Layer<'a>>,
}

impl<'a> Networks<'a> {
    pub fn new(context: &'a Context<'a>) -> Result<Self, Error> {
        let Context { input, options, games, .. } = context;
        let suitable = Pattern::for_kind(games.kind());
        let patterns = match &options.definition.pattern {
            Some(pattern) => std::slice::from_ref(pattern),
            None if options.matrix.personalize.is_empty() => suitable,
            // Nodes to jump to belong to one catalogue.
            None => &suitable[suitable.len().saturating_sub(1)..],
        };

        let mut layers = Vec::new();
        for &pattern in patterns {
            let definition = options.definition.clone().pattern(pattern);
            layers.push(Layer {
                context,
                definition: input.definition(&definition, games.kind())?,
                surfer: options.matrix.surfer(pattern)?,
                solved_at_once: patterns.len(),
            });
        }
        Ok(Self { context, layers })
    }

    fn layers(&self) -> Result<&[Layer<'a>], Error> {
        if self.layers.is_empty() {
            return Err(Error::input("the board is too small for any pattern"));
        }
        Ok(&self.layers)
    }

    /// The main network, if there are enough games to learn about more than themselves.
    fn main(&self) -> Result<&Layer<'a>, Error> {
        let games = self.context.games.selection().len();
        if games < FEWEST_GAMES {
            let games = count(games, "game");
            let message = format!("this takes at least {FEWEST_GAMES} games, and has only {games}");
            return Err(Error::input(message));
        }
        self.layers().map(|layers| &layers[layers.len() - 1])
    }

    /// The main network's folder, with each other pattern's inside it.
    fn nest(&self, mut folders: Vec<Contents>) -> Contents {
        let mut main = folders.pop().expect("there is a main network");
        let names = self.layers.iter().map(|layer| layer.definition.pattern.to_string());
        main.folders.extend(names.zip(folders));
        main
    }

    pub fn network(&self) -> Result<Part, Error> {
        let mut counted = Vec::new();
        let mut folders = Vec::new();
        for layer in self.layers()? {
            let network = layer.network()?;
            let options = layer.definition_options();
            folders.push(self.context.folder("network", &options, network::draft(&network)));
            counted.push((network.counts().clone(), network.distributions()));
        }
        Ok(Part {
            page: features::network::section::section(&borrowed(&counted)),
            folder: self.nest(folders),
        })
    }

    pub fn rank(&self) -> Result<Part, Error> {
        let mut ranked = Vec::new();
        let mut folders = Vec::new();
        for layer in self.layers()? {
            let counts = layer.network()?.counts().clone();
            let rankings = layer.matrix()?.rankings(layer.progress())?;
            let options = RankOptions {
                errors: Default::default(),
                definition: layer.definition_options(),
                matrix: layer.matrix_options(),
            };
            folders.push(self.context.folder("rank", &options, rank::draft(&counts, &rankings)));
            ranked.push((counts, rankings));
        }
        Ok(Part {
            page: features::rank::section::section(&borrowed(&ranked)),
            folder: self.nest(folders),
        })
    }

    pub fn spectrum(&self) -> Result<Part, Error> {
        self.main()?;
        let solved = Vec::from_par_iter(self.layers.par_iter().with_max_len(1).map(Layer::spectra));
        let solved = solved.into_iter().collect::<Result<Vec<_>, _>>()?;

        let mut shown = Vec::new();
        let mut folders = Vec::new();
        for (layer, [forward, dual]) in self.layers.iter().zip(&solved) {
            let mut folder = layer.spectrum_folder(&layer.definition, forward, layer.eigenpairs());
            let inner = layer.spectrum_folder(&layer.definition, dual, layer.eigenpairs());
            folder.folders.push(("dual".into(), inner));
            folders.push(folder);

            let rankings = layer.matrix()?.rankings(layer.progress())?;
            let order = [places(&rankings.pagerank), places(&rankings.cheirank)];
            shown.push(Spectra { pattern: layer.definition.pattern, forward, dual, order });
        }
        Ok(Part { page: features::spectrum::section::section(&shown), folder: self.nest(folders) })
    }

    pub fn communities(&self) -> Result<Part, Error> {
        let layer = self.main()?;
        let [forward, dual] = layer.spectra()?;
        let mut by_ancestry = layer.communities(&forward, Method::Ancestry)?;
        by_ancestry.extend(layer.communities(&dual, Method::Ancestry)?);
        let by_angle = layer.communities(&dual, Method::Angle)?;

        let network = layer.network()?;
        let labelled = network.labelled(by_ancestry, layer.progress())?;
        let profiles = network.profiles(layer.progress())?;
        let games = profiles.as_deref().map(|profiles| (self.context.games.selection(), profiles));

        let pattern = layer.definition.pattern;
        let overall = games.map(|(selection, profiles)| (selection, &profiles.overall));
        let mut page =
            features::communities::section::section(pattern, &labelled, overall, COMMUNITIES_SHOWN);
        features::communities::section::add_phase_plot(&mut page, pattern, &dual, &by_angle);

        let options = CommunitiesOptions::default()
            .definition(layer.definition_options())
            .matrix(layer.matrix_options())
            .count(Count::Largest(self.context.options.count));
        let draft = communities::draft(&layer.definition, &labelled, games);
        Ok(Part { page, folder: self.context.folder("communities", &options, draft) })
    }

    pub fn phases(&self) -> Result<Part, Error> {
        let layer = self.main()?;
        let plan = SpectrumPlan { dual: false, count: PHASE_PAIRS, components: TOP };
        let study = |(name, phase)| {
            let definition = NetworkDefinition { phase: Some(phase), ..layer.definition.clone() };
            let network = self.context.games.passing_network(&definition, layer.progress())?;
            let spectrum = network.matrix(&layer.surfer)?.spectrum(plan, None, layer.progress())?;
            Ok((name, definition, network.counts().clone(), spectrum))
        };
        let solved: Vec<Result<_, Error>> = PHASES.into_par_iter().map(study).collect();

        let mut draft = Draft::new((), Presentation::default());
        let is_chess = self.context.games.kind() == GameKind::Chess;
        let unit = if is_chess { "half-moves" } else { "moves" };
        let mut studied = Vec::new();
        for phase in solved {
            let (name, definition, counts, spectrum) = phase?;
            let folder = layer.spectrum_folder(&definition, &spectrum, Count::Largest(PHASE_PAIRS));
            draft.contents.folders.push((name.into(), folder));
            studied.push((format!("{name} {PHASE_MOVES} {unit}"), counts, spectrum));
        }

        let shown: Vec<_> = studied
            .iter()
            .map(|(name, counts, pairs)| (name.clone(), &**counts, &**pairs))
            .collect();
        let [whole, _] = layer.spectra()?;
        Ok(Part {
            page: features::spectrum::phases::section(
                layer.definition.pattern,
                &shown,
                &whole.leading(PHASE_PAIRS),
            ),
            folder: self.context.folder("report", &layer.definition_options(), draft),
        })
    }

    pub fn levels(&self) -> Result<Part, Error> {
        let layer = self.main()?;
        let Context { input, games, .. } = self.context;
        let mut levels = games.by_level();
        levels.retain(|_, games| games.len() >= LEVEL_GAMES);
        let (Some(weakest), Some(strongest)) = (levels.pop_first(), levels.pop_last()) else {
            return Err(Error::input(format!(
                "this takes two levels with {LEVEL_GAMES} games each between players of that level"
            )));
        };

        let ends = [weakest, strongest];
        let [a, b] = ends.each_ref().map(|(level, _)| [level.condition()]);
        let options = CompareOptions::default().definition(layer.definition_options()).a(a).b(b);
        let names = ends.each_ref().map(|&(level, _)| level_name(level));
        let groups =
            ends.map(|(_, games)| GameGroup { definition: layer.definition.clone(), games });
        let plan = options.plan(input.seed)?;
        let compared =
            compare::both_tests(games.selection(), &groups, names, &plan, &input.progress)?;

        let in_groups: usize = compared.games.iter().sum();
        let left_out = ExcludedGames {
            in_neither_group: games.selection().len() - in_groups,
            ..ExcludedGames::default()
        };
        let draft = compare::draft(&compared, left_out);
        let title = Section::Levels.title();
        Ok(Part {
            page: features::compare::section::section(
                "levels",
                title,
                &compared,
                &left_out.causes(&[]),
            ),
            folder: self.context.folder("compare", &options, draft),
        })
    }

    pub fn anomalies(&self) -> Result<Part, Error> {
        let layer = self.main()?;
        let selection = self.context.games.selection();
        let options = AnomaliesOptions::default()
            .definition(layer.definition_options())
            .matrix(layer.matrix_options());

        // The scores do not need the eigenvectors, so a failure there does not lose them.
        let spectra = layer.spectra().into_iter().flatten();
        let leading: Vec<_> = spectra.map(|spectrum| spectrum.leading(options.count)).collect();
        let leading: Vec<_> = leading.iter().collect();
        let network = layer.network()?;
        let anomalies =
            Arc::new(Anomalies::find(network.counts(), selection, &leading, layer.progress())?);

        let draft = anomalies::draft(&layer.definition, selection, &anomalies);
        Ok(Part {
            page: features::anomalies::section::section(selection, &anomalies),
            folder: self.context.folder("anomalies", &options, draft),
        })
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
