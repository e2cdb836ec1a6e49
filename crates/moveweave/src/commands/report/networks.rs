//! The report's sections on the network of moves. Each step is computed once, when first needed.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use moveweave_network::communities::{COMPONENTS, Profiles, Search, TOP};
use moveweave_network::{
    Definition, Graph, Network, Rankings, Spectrum, Surfer, count_store, places,
};
use moveweave_report::sections;
use moveweave_report::sections::spectrum::Spectra;
use moveweave_report::words::count;

use moveweave_network::compare::Group;
use moveweave_rules::Level;

use super::{Context, Part, Section};
use crate::CompareOptions;
use crate::commands::anomalies::Judged;
use crate::commands::communities::Found;
use crate::commands::compare::Compared;
use crate::commands::spectrum::{self, memory_limit};
use crate::commands::{network, rank};
use crate::output::Draft;
use crate::{AnomaliesOptions, CommunitiesOptions, Count, Method, Phase, SpectrumOptions};
use crate::{DefinitionOptions, Error, MatrixOptions, Outcome, Pattern, RankOptions};

/// Communities and phases of fewer games would only describe those games.
const FEWEST_GAMES: usize = 20;
const LEVEL_GAMES: usize = 200;
const PHASE_MOVES: u32 = 50;
const PHASE_PAIRS: usize = 20;

/// One pattern's network.
struct Layer {
    definition: Definition,
    surfer: Surfer,
    network: OnceCell<Result<Arc<Network>, Error>>,
    graph: OnceCell<Graph>,
    rankings: OnceCell<Result<Arc<Rankings>, Error>>,
    /// Of G and of G*.
    spectra: OnceCell<Result<[Spectrum; 2], Error>>,
}

pub struct Networks<'a> {
    context: &'a Context<'a>,
    /// The main one is last.
    layers: Vec<Layer>,
}

impl<'a> Networks<'a> {
    pub fn new(context: &'a Context<'a>) -> Result<Self, Error> {
        let (options, kind) = (context.options, context.store.kind());
        // Nodes to jump to belong to one catalogue.
        let all = Pattern::for_kind(kind);
        let usual = if options.matrix.personalize.is_empty() {
            all
        } else {
            &all[all.len().saturating_sub(1)..]
        };
        let layer = |&pattern: &Pattern| -> Result<Layer, Error> {
            let definition =
                options.definition.clone().pattern(pattern).resolve(kind, context.input.seed)?;
            Ok(Layer {
                definition,
                surfer: options.matrix.surfer(pattern)?,
                network: OnceCell::new(),
                graph: OnceCell::new(),
                rankings: OnceCell::new(),
                spectra: OnceCell::new(),
            })
        };
        let patterns = options.definition.pattern.as_ref().map_or(usual, std::slice::from_ref);
        Ok(Self { context, layers: patterns.iter().map(layer).collect::<Result<_, _>>()? })
    }

    fn layers(&self) -> Result<&[Layer], Error> {
        if self.layers.is_empty() {
            Err(Error::input("the board is too small for any pattern"))
        } else {
            Ok(&self.layers)
        }
    }

    fn counted<'b>(&self, layer: &'b Layer) -> Result<&'b Arc<Network>, Error> {
        let Context { store, input, .. } = self.context;
        let tally = || {
            input.progress.step("counting patterns", 0, None)?;
            Ok(Arc::new(count_store(&layer.definition, store, &store.all(), &input.progress)?))
        };
        layer.network.get_or_init(tally).as_ref().map_err(Clone::clone)
    }

    fn graph<'b>(&self, layer: &'b Layer) -> Result<&'b Graph, Error> {
        let network = self.counted(layer)?;
        network::require_links(network)?;
        Ok(layer.graph.get_or_init(|| Graph::new(network, &layer.surfer.favourites)))
    }

    fn rankings<'b>(&self, layer: &'b Layer) -> Result<&'b Arc<Rankings>, Error> {
        let rank = || {
            Ok(Arc::new(self.graph(layer)?.rankings(&layer.surfer, &self.context.input.progress)?))
        };
        layer.rankings.get_or_init(rank).as_ref().map_err(Clone::clone)
    }

    fn settings(&self, layer: &Layer) -> (DefinitionOptions, MatrixOptions) {
        (
            DefinitionOptions::of(&layer.definition),
            self.context.options.matrix.clone().alpha(layer.surfer.alpha),
        )
    }

    /// The main network's results, with each other pattern's in a folder of its name.
    fn nest(&self, mut results: Vec<Outcome<()>>) -> Outcome<()> {
        let mut main = results.pop().expect("there is a main network");
        let names = self.layers.iter().map(|layer| layer.definition.pattern.to_string());
        main.contents.folders.extend(names.zip(results.into_iter().map(|result| result.contents)));
        main
    }

    pub fn network(&self) -> Result<Part, Error> {
        let counted = self.layers()?.iter().map(|layer| {
            self.counted(layer).map(|network| (network, Arc::new(network.distributions())))
        });
        let counted = counted.collect::<Result<Vec<_>, _>>()?;
        let folder = |(network, shape): &(&Arc<Network>, _)| {
            self.context.folder(
                "network",
                &DefinitionOptions::of(&network.definition),
                network::draft(network, shape),
            )
        };
        let page = sections::network::section(
            &counted.iter().map(|(network, shape)| (&***network, &**shape)).collect::<Vec<_>>(),
        );
        Ok(Part { page, results: self.nest(counted.iter().map(folder).collect()) })
    }

    pub fn rank(&self) -> Result<Part, Error> {
        let (mut ranked, mut results) = (Vec::new(), Vec::new());
        for layer in self.layers()? {
            let (network, rankings, (definition, matrix)) =
                (self.counted(layer)?, self.rankings(layer)?, self.settings(layer));
            results.push(self.context.folder(
                "rank",
                &RankOptions { definition, matrix },
                rank::draft(network, self.graph(layer)?, rankings, &layer.surfer),
            ));
            ranked.push((&**network, &**rankings));
        }
        Ok(Part { page: sections::rank::section(&ranked), results: self.nest(results) })
    }

    fn count_for(&self, layer: &Layer) -> Count {
        match Count::usual(layer.definition.pattern) {
            Count::All => Count::All,
            _ => Count::Largest(self.context.options.count),
        }
    }

    fn spectra<'b>(&self, layer: &'b Layer) -> Result<&'b [Spectrum; 2], Error> {
        let solve = || {
            let (graph, surfer, count, progress) = (
                self.graph(layer)?,
                &layer.surfer,
                self.count_for(layer).number(),
                &self.context.input.progress,
            );
            let solve = |dual| {
                graph.spectrum(surfer, dual, count, COMPONENTS, memory_limit(None) / 2, progress)
            };
            let (forward, dual) = rayon::join(|| solve(false), || solve(true));
            Ok([forward?, dual?])
        };
        layer.spectra.get_or_init(solve).as_ref().map_err(Clone::clone)
    }

    /// The main network, if there are enough games to learn about more than themselves.
    fn main(&self) -> Result<&Layer, Error> {
        let games = self.context.store.len();
        if games < FEWEST_GAMES {
            return Err(Error::input(format!(
                "this takes at least {FEWEST_GAMES} games, and has only {}",
                count(games, "game")
            )));
        }
        self.layers().map(|layers| &layers[layers.len() - 1])
    }

    fn spectrum_folder(
        &self,
        layer: &Layer,
        definition: &Definition,
        spectrum: &Spectrum,
        count: Count,
    ) -> Outcome<()> {
        let options = SpectrumOptions::default()
            .definition(DefinitionOptions::of(definition))
            .matrix(self.settings(layer).1);
        let options = options.count(count).dual(spectrum.dual).components(TOP);
        self.context.folder(
            "spectrum",
            &options,
            spectrum::draft(definition, spectrum, TOP, layer.surfer.keep_traps),
        )
    }

    pub fn spectrum(&self) -> Result<Part, Error> {
        self.main()?;
        let (mut shown, mut results) = (Vec::new(), Vec::new());
        for layer in self.layers()? {
            let ([forward, dual], rankings) = (self.spectra(layer)?, self.rankings(layer)?);
            let [mut folder, dual_folder] = [forward, dual].map(|spectrum| {
                self.spectrum_folder(layer, &layer.definition, spectrum, self.count_for(layer))
            });
            folder.contents.folders.push(("dual".into(), dual_folder.contents));
            results.push(folder);
            shown.push(Spectra {
                pattern: layer.definition.pattern,
                forward,
                dual,
                order: [places(&rankings.pagerank), places(&rankings.cheirank)],
            });
        }
        Ok(Part { page: sections::spectrum::section(&shown), results: self.nest(results) })
    }

    pub fn communities(&self) -> Result<Part, Error> {
        let (layer, Context { store, input, .. }) = (self.main()?, self.context);
        let (graph, [forward, dual], rankings) =
            (self.graph(layer)?, self.spectra(layer)?, self.rankings(layer)?);
        let find = |spectrum: &Spectrum, method| {
            let head =
                &places(if spectrum.dual { &rankings.cheirank } else { &rankings.pagerank })[..TOP];
            let leading = &spectrum.leading(self.context.options.count);
            Search { graph, spectrum: leading, head, eigenvector: None, epsilon: None, start: None }
                .find(method)
        };
        let profiles = Profiles::count(&layer.definition, store, &input.progress)?;
        let found = Found::new(
            &layer.definition,
            [forward, dual].map(|spectrum| find(spectrum, Method::Ancestry)).concat(),
            Some((store.clone(), profiles)),
        );
        let mut page = found.section(8);
        sections::communities::add_phase_plot(
            &mut page,
            layer.definition.pattern,
            dual,
            &find(dual, Method::Angle),
        );
        let (definition, matrix) = self.settings(layer);
        let options = CommunitiesOptions::default()
            .definition(definition)
            .matrix(matrix)
            .count(Count::Largest(self.context.options.count));
        Ok(Part { page, results: self.context.folder("communities", &options, found.draft()) })
    }

    pub fn phases(&self) -> Result<Part, Error> {
        let (layer, Context { store, input, .. }) = (self.main()?, self.context);
        let (mut studied, mut draft) = (Vec::new(), Draft::new(()));
        for (name, phase) in [
            ("first", Phase::First(PHASE_MOVES)),
            ("middle", Phase::Middle(PHASE_MOVES)),
            ("last", Phase::Last(PHASE_MOVES)),
        ] {
            let definition = Definition { phase: Some(phase), ..layer.definition.clone() };
            let network = count_store(&definition, store, &store.all(), &input.progress)?;
            network::require_links(&network)?;
            let graph = Graph::new(&network, &layer.surfer.favourites);
            let spectrum = graph.spectrum(
                &layer.surfer,
                false,
                PHASE_PAIRS,
                TOP,
                memory_limit(None),
                &input.progress,
            )?;
            draft.contents.folders.push((
                name.into(),
                self.spectrum_folder(layer, &definition, &spectrum, Count::Largest(PHASE_PAIRS))
                    .contents,
            ));
            studied.push((format!("{name} {PHASE_MOVES} moves"), network, spectrum));
        }
        let shown: Vec<_> = studied
            .iter()
            .map(|(name, network, spectrum)| (name.clone(), network, spectrum))
            .collect();
        let page = sections::phases::section(
            layer.definition.pattern,
            &shown,
            &self.spectra(layer)?[0].leading(PHASE_PAIRS),
        );
        Ok(Part { page, results: self.context.folder("report", &self.settings(layer).0, draft) })
    }

    pub fn levels(&self) -> Result<Part, Error> {
        let (layer, Context { store, input, .. }) = (self.main()?, self.context);
        let mut levels = BTreeMap::<Level, Vec<u32>>::new();
        for game in store.all() {
            Level::of_game(&store.game(game).facts)
                .into_iter()
                .for_each(|level| levels.entry(level).or_default().push(game));
        }
        levels.retain(|_, games| games.len() >= LEVEL_GAMES);
        let too_few = || {
            Error::input(format!(
                "this takes two levels with {LEVEL_GAMES} games each between players of that level"
            ))
        };
        let ends: [_; 2] = levels.pop_first().zip(levels.pop_last()).ok_or_else(too_few)?.into();
        let [a, b] = ends.each_ref().map(|(level, _)| vec![level.condition()]);
        let options = CompareOptions::default().definition(self.settings(layer).0).a(a).b(b);
        let names = ends.each_ref().map(|(level, _)| {
            if let Level::Elo(_) = level { format!("Elo {level}") } else { level.to_string() }
        });
        let groups = ends.map(|(_, games)| Group { definition: layer.definition.clone(), games });
        let compared =
            Compared::new(store, &groups, names, &options.plan(input.seed), &input.progress)?;
        Ok(Part {
            page: compared.section("levels", Section::Levels.title()),
            results: self.context.folder("compare", &options, compared.draft()),
        })
    }

    pub fn anomalies(&self) -> Result<Part, Error> {
        let (layer, options) = (self.main()?, AnomaliesOptions::default());
        // The scores do not need the eigenvectors, so a failure there does not lose them.
        let leading: Vec<_> = self
            .spectra(layer)
            .into_iter()
            .flatten()
            .map(|spectrum| spectrum.leading(options.count))
            .collect();
        let judged = Judged::new(
            self.counted(layer)?,
            &self.context.store,
            &leading.iter().collect::<Vec<_>>(),
            &self.context.input.progress,
        )?;
        let (definition, matrix) = self.settings(layer);
        Ok(Part {
            page: judged.section(),
            results: self.context.folder(
                "anomalies",
                &options.definition(definition).matrix(matrix),
                judged.draft(),
            ),
        })
    }
}
