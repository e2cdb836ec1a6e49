//! The report's sections on the opening tree. Each step is computed once, when first needed.

use std::cell::OnceCell;
use std::sync::Arc;

use moveweave_openings::{History, Lines, Study};
use moveweave_report::sections;
use moveweave_tree::Tree;

use super::{Context, Part};
use crate::commands::growth::{self, order_remark};
use crate::commands::tree::player::Own;
use crate::commands::tree::{self, left_out, lines_of};
use crate::output::{Draft, Reading};
use crate::{Error, GrowthOptions, Order, SimulateOptions, TreeOptions};

pub struct Openings<'a> {
    context: &'a Context<'a>,
    lines: OnceCell<Result<Arc<Lines>, Error>>,
    tree: OnceCell<Tree>,
    history: OnceCell<Result<Arc<History>, Error>>,
}

impl<'a> Openings<'a> {
    pub fn new(context: &'a Context<'a>) -> Result<Self, Error> {
        context.options.own.find_player(&context.store)?;
        Ok(Self {
            context,
            lines: OnceCell::new(),
            tree: OnceCell::new(),
            history: OnceCell::new(),
        })
    }

    fn lines(&self) -> Result<&Arc<Lines>, Error> {
        self.lines
            .get_or_init(|| lines_of(self.context.store.clone(), self.context.options.symmetry))
            .as_ref()
            .map_err(Clone::clone)
    }

    fn sorted(&self) -> Result<(&Arc<Lines>, &Tree), Error> {
        self.lines().map(|lines| (lines, self.tree.get_or_init(|| lines.tree())))
    }

    fn growth_options(&self, order: Order) -> GrowthOptions {
        GrowthOptions::default()
            .order(order)
            .depth(self.context.options.depth)
            .symmetry(self.context.options.symmetry)
    }

    fn history(&self) -> Result<&Arc<History>, Error> {
        let Context { input, options, store, .. } = self.context;
        let grow = || {
            let lines = self.lines()?;
            let dates = lines.games.iter().filter_map(|&game| store.game(game).facts.date);
            let (dated, fully_dated) =
                (dates.clone().count(), dates.filter(|date| date.day().is_some()).count());
            let most_exact = if dated == 0 {
                Order::Input
            } else if 2 * fully_dated >= dated {
                Order::Date
            } else {
                Order::Year
            };
            let GrowthOptions { order, depth, diversity_depth, .. } =
                self.growth_options(options.order.unwrap_or(most_exact));
            let history =
                lines.history(order, depth, diversity_depth, input.seed, &input.progress)?;
            if history.growth.measures.games == 0 {
                Err(Error::input(format!("no game has the date that --order {order} needs")))
            } else {
                Ok(Arc::new(history))
            }
        };
        self.history.get_or_init(grow).as_ref().map_err(Clone::clone)
    }

    pub fn player(&self, reading: &mut Reading) -> Result<Part, Error> {
        let (Context { input, options, .. }, (lines, tree)) = (self.context, self.sorted()?);
        let (own, mut draft) =
            (Own::study(input, &options.own, lines, tree, options.depth)?, Draft::new(()));
        own.add_to(&mut draft, lines);
        let page = own.section(lines);
        *reading = std::mem::take(reading).with_side_input(own.reading);
        Ok(Part { page, results: self.context.folder("tree", &options.own, draft) })
    }

    pub fn tree(&self) -> Result<Part, Error> {
        let (Context { input, options, .. }, (lines, tree)) = (self.context, self.sorted()?);
        let options = TreeOptions::default().depth(options.depth).symmetry(options.symmetry);
        let study = Study::of_games(lines, tree, &options.plan(input.seed), &input.progress)?;
        let folded =
            if lines.is_folded() { "Games that mirror each other count as one line. " } else { "" };
        let page = sections::tree::section(
            &study,
            lines.kind(),
            &format!("{folded}{}", left_out(lines.left_out)),
        );
        Ok(Part {
            page,
            results: self.context.folder(
                "tree",
                &options,
                tree::draft(lines.kind(), lines.left_out, study),
            ),
        })
    }

    pub fn growth(&self) -> Result<Part, Error> {
        let (lines, history) = (self.lines()?, self.history()?);
        let undated = if history.order == Order::Input && self.context.options.order.is_none() {
            "No game has a date. "
        } else {
            ""
        };
        let page = sections::growth::section(
            lines,
            history,
            &format!("{undated}{}", order_remark(history)),
        );
        Ok(Part {
            page,
            results: self.context.folder(
                "growth",
                &self.growth_options(history.order),
                growth::draft(lines, history),
            ),
        })
    }

    pub fn model(&self) -> Result<Part, Error> {
        /// Small trees scatter, so enough are grown to add up to about this many games.
        const GAMES_IN_ALL: usize = 500_000;
        let (data, input) = (&self.history()?.growth, self.context.input);
        let b = data.saturation.ok_or_else(|| Error::input("too few games share their openings to measure the B that the model is tuned to"))?.b;
        let trees = (GAMES_IN_ALL / data.measures.games).clamp(2, 32) as u32;
        let options = SimulateOptions::default()
            .games(data.measures.games as u32)
            .trees(trees)
            .depth(data.measures.depth)
            .calibrate(b)
            .seed(input.seed);
        let mut model = options.checked_model()?;
        model.nu = model.calibrate(b, trees, &input.progress)?.ok_or_else(|| {
            Error::input(format!("no nu from 0.2 to 2 gives the model these games' B of {b:.2}"))
        })?;
        let grown = model.ensemble(trees, &input.progress)?.fitted();
        let mut draft = growth::laws(&grown);
        draft.summary.model_nu = Some(model.nu);
        Ok(Part {
            page: sections::model::section(data, &grown, model.nu),
            results: self.context.folder("simulate", &options, draft),
        })
    }
}
