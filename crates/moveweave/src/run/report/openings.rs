//! The report's sections on the opening tree.

use std::sync::{Arc, OnceLock};

use moveweave_analysis::{
    OpeningTreeAnalyses, TreeGrowthCalibration, TreeGrowthSimulation, TrendQuery,
};
use moveweave_openings::{OpeningLinePlan, ReferenceAndInputLines, TreeGrowthHistory};
use moveweave_report::features::growth::order_remark;
use moveweave_report::features::reading::ReadingReport;
use moveweave_report::features::review::NamedReview;
use moveweave_report::features::tree::left_out;
use moveweave_report::features::{self, growth, tree};
use moveweave_review::{PlayerReview, ReviewSources};

use super::context::{BuiltReportSection, ReportContext};
use crate::run::opening_reviewer::OpeningReviewer;
use crate::run::{review, trends};
use crate::{Error, GrowthOptions, Order, Section, SimulateOptions, TreeOptions, TrendsOptions};

/// The approximate number of games to simulate over all trees, since small trees vary widely.
const SIMULATED_GAMES: usize = 500_000;

pub(super) struct OpeningSectionBuilder<'a> {
    context: &'a ReportContext<'a>,
    reviewer: OpeningReviewer<'a>,
    /// The games beyond the selected ones that count for novelties, for each kind of line.
    others: Vec<(OpeningLinePlan, ReferenceAndInputLines)>,
    /// The growth of the tree of whole games, which the model is calibrated to.
    history: OnceLock<Arc<TreeGrowthHistory>>,
}

impl<'a> OpeningSectionBuilder<'a> {
    pub fn new(context: &'a ReportContext<'a>, wanted: &[Section]) -> Result<Self, Error> {
        let ReportContext { input, options, games, .. } = context;
        let reviewer = OpeningReviewer::new(input, &options.own, games)?;

        let mut others = Vec::new();
        for plan in OpeningLinePlan::every_kind(games.kind()) {
            let plan = OpeningLinePlan { fold: options.symmetry.of_games().fold, ..plan };
            let section = if plan.corner.is_some() { Section::Corners } else { Section::Growth };
            if wanted.contains(&section) {
                // The player's section reports on the reference, so this report is discarded.
                let discarded = &mut ReadingReport::default();
                let read =
                    input.other_games(&options.own.reference, games.kind(), plan, discarded)?;
                others.extend(read.map(|read| (plan, read)));
            }
        }
        Ok(Self { context, reviewer, others, history: OnceLock::new() })
    }

    fn opening_tree(&self) -> Result<Arc<OpeningTreeAnalyses>, Error> {
        let tree = self.context.games.tree(self.context.options.symmetry.of_games());
        tree.require_lines()?;
        Ok(tree)
    }

    fn growth_options(&self, tree: &OpeningTreeAnalyses) -> GrowthOptions {
        let options = self.context.options;
        GrowthOptions::default()
            .order(options.order.unwrap_or_else(|| tree.lines().usual_order()))
            .depth(options.depth)
            .symmetry(options.symmetry)
            .corners(tree.lines().plan().corner.is_some())
    }

    fn history_of(&self, tree: &OpeningTreeAnalyses) -> Result<Arc<TreeGrowthHistory>, Error> {
        let input = self.context.input;
        let others = self.others.iter().find(|(plan, _)| *plan == tree.lines().plan());
        let plan = self.growth_options(tree).plan(input.seed)?;
        Ok(tree.history(others.map(|(_, games)| games), &plan, &input.progress)?)
    }

    /// Returns the cached growth history of `tree`, which must be the tree of whole games.
    fn history(&self, tree: &OpeningTreeAnalyses) -> Result<Arc<TreeGrowthHistory>, Error> {
        let history = self.history.get().cloned().map_or_else(|| self.history_of(tree), Ok)?;
        self.history.get_or_init(|| history.clone());
        if history.growth.measures.games == 0 {
            let order = history.order;
            return Err(Error::input(format!("no game has the date that `order={order}` needs")));
        }
        Ok(history)
    }

    /// Builds a player's review, or without a player the comparison with a reference. The folder
    /// also has the tables of `tree --player`, and in Go a subfolder with those of the joseki.
    pub fn player(&self, reading: &mut ReadingReport) -> Result<BuiltReportSection, Error> {
        let ReportContext { input, options, games, .. } = self.context;
        let reference = self.reviewer.reference_for_departures(games, reading)?;
        let (reference, depth) = (reference.as_deref(), options.depth);
        let openings = self.reviewer.review_every_kind(
            games,
            reference,
            options.symmetry.of_games().fold,
            depth,
        )?;

        let name = options.own.player.as_deref();
        let of_openings = features::player::present(name, &openings[0]);
        let joseki_folder = openings.get(1).map(|joseki| {
            self.context.folder("tree", &options.own, ((), features::player::present(name, joseki)))
        });
        let (page, mut folder) = match name {
            None => (
                features::player::section::section(
                    None,
                    &openings[0],
                    openings.get(1).map(|it| &**it),
                ),
                self.context.folder("tree", &options.own, ((), of_openings)),
            ),
            Some(name) => {
                let progress = &input.progress;
                let sources = ReviewSources {
                    games,
                    openings,
                    side: None,
                    depth,
                    reference,
                    repertoire: None,
                    progress,
                };
                let review = NamedReview { name, review: &PlayerReview::of(sources, None)? };
                let mut draft = review::draft(review);
                // The tables of the openings come first, as they do without a player.
                draft.presentation.tables.splice(..0, of_openings.tables);
                (review.section(), self.context.folder("review", &options.own, draft))
            }
        };
        folder.folders.extend(joseki_folder.map(|inner| ("corners".into(), inner)));
        Ok(BuiltReportSection { page, folder })
    }

    pub fn tree(&self) -> Result<BuiltReportSection, Error> {
        let ReportContext { input, options, .. } = self.context;
        let options = TreeOptions::default().depth(options.depth).symmetry(options.symmetry);
        let tree = self.opening_tree()?;
        let stats = tree.study(&options.plan(input.seed)?, &input.progress)?;

        let lines = tree.lines();
        let mut remark = left_out(lines.left_out);
        if lines.is_folded() {
            remark.insert_str(0, "Games that mirror each other count as one line. ");
        }
        let draft = tree::present(&stats, lines.line_kind(), lines.left_out);
        let page = tree::section::section(&stats, lines.line_kind(), &remark);
        Ok(BuiltReportSection { page, folder: self.context.folder("tree", &options, draft) })
    }

    pub fn growth(&self) -> Result<BuiltReportSection, Error> {
        let tree = self.opening_tree()?;
        let history = self.history(&tree)?;

        let mut remark = order_remark(tree.lines(), &history);
        if history.order == Order::Input && self.context.options.order.is_none() {
            remark.insert_str(0, "No game has a date. ");
        }
        let draft = growth::present(tree.lines(), &history);
        let page = growth::section::section(tree.lines(), &history, &remark);
        let folder = self.context.folder("growth", &self.growth_options(&tree), draft);
        Ok(BuiltReportSection { page, folder })
    }

    /// Builds the joseki section: the folder of `tree --corners`, with `growth --corners` inside.
    pub fn corners(&self) -> Result<BuiltReportSection, Error> {
        let ReportContext { input, options, games, .. } = self.context;
        let options =
            TreeOptions::default().depth(options.depth).symmetry(options.symmetry).corners(true);
        let tree = games.tree(options.lines().plan(games.kind())?);
        tree.require_lines()?;
        let stats = tree.study(&options.plan(input.seed)?, &input.progress)?;
        let growth_options = self.growth_options(&tree);
        let history = self.history_of(&tree)?;

        let lines = tree.lines();
        let draft = tree::present(&stats, lines.line_kind(), lines.left_out);
        let mut folder = self.context.folder("tree", &options, draft);
        if history.growth.measures.games > 0 {
            let draft = growth::present(lines, &history);
            let inner = self.context.folder("growth", &growth_options, draft);
            folder.folders.push(("growth".into(), inner));
        }
        let page = tree::corners::section(lines, &stats, &history, &left_out(lines.left_out));
        Ok(BuiltReportSection { page, folder })
    }

    pub fn trends(&self) -> Result<BuiltReportSection, Error> {
        let ReportContext { input, games, .. } = self.context;
        let options = TrendsOptions::default();
        let findings =
            TrendQuery::default().answer(games, &options.plan(input.seed)?, &input.progress)?;
        let draft = trends::draft(&findings, &[])?;
        let options = options.period(draft.summary.period);
        let page = features::trends::section::section(&findings);
        Ok(BuiltReportSection { page, folder: self.context.folder("trends", &options, draft) })
    }

    pub fn model(&self) -> Result<BuiltReportSection, Error> {
        let input = self.context.input;
        let history = self.history(&*self.opening_tree()?)?;
        let measured = &history.growth;
        let Some(b) = measured.saturation.map(|fit| fit.b) else {
            return Err(Error::input(
                "too few games share their openings to measure B, which the model is fitted to",
            ));
        };

        let trees = (SIMULATED_GAMES / measured.measures.games).clamp(2, 32) as u32;
        let options = SimulateOptions::default()
            .games(measured.measures.games as u32)
            .trees(trees)
            .depth(measured.measures.depth)
            .calibrate(b)
            .seed(input.seed);
        let calibration = Some(TreeGrowthCalibration { b, trees });
        let simulation = TreeGrowthSimulation::run(
            options.checked_model()?,
            trees,
            calibration,
            &input.progress,
        )?;
        let TreeGrowthSimulation { model, growth } = simulation.ok_or_else(|| {
            Error::input(format!("the model cannot reproduce B = {b:.2} with any ν from 0.2 to 2"))
        })?;

        let page = growth::model::section(measured, &growth, model.nu);
        let draft = growth::present_simulation(growth, Some(model.nu));
        Ok(BuiltReportSection { page, folder: self.context.folder("simulate", &options, draft) })
    }
}
