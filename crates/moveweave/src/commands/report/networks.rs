//! The report's sections on the network of moves. Each step is computed once, when first needed.

use std::cell::OnceCell;
use std::sync::Arc;

use moveweave_network::{Definition, Graph, Network, Rankings, Surfer, count_store};
use moveweave_report::sections;

use super::{Context, Part};
use crate::commands::{network, rank};
use crate::{DefinitionOptions, Error, MatrixOptions, Outcome, Pattern, RankOptions};

/// One pattern's network.
struct Layer {
    definition: Definition,
    surfer: Surfer,
    network: OnceCell<Result<Arc<Network>, Error>>,
    graph: OnceCell<Graph>,
    rankings: OnceCell<Result<Arc<Rankings>, Error>>,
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
        let count = || {
            input.progress.step("counting patterns", 0, None)?;
            Ok(Arc::new(count_store(&layer.definition, store, &store.all(), &input.progress)?))
        };
        layer.network.get_or_init(count).as_ref().map_err(Clone::clone)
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
}
