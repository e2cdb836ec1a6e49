mod spans;

use moveweave_analysis::TrendQuery;
use moveweave_analysis::trends::{GamesByPeriod, TrendFindings};
use moveweave_report::features::reading::warnings_on_group;
use moveweave_report::features::trends::{TrendsSummary, page, present};
use moveweave_report::words::count;
use moveweave_store::KeptDetail;

use crate::output::{DraftOutcome, RecordedCommand, provenance};
use crate::{Error, Input, Outcome, TrendsOptions};

/// Finds how play changed, in the tables `periods`, `turning_points`, `changes`, `followed`,
/// `followed_levels`, `logistic_fits` and `adopters` and on a page. Finding no turning point is no
/// error.
///
/// ```
/// use moveweave::{Input, TrendsOptions};
///
/// let opening = |year| if year < 2003 { "e4" } else { "d4" };
/// let game = |year| format!("[Date \"{year}\"]\n\n1. {} *\n\n", opening(year));
/// let text: String = (2000..2006).map(|year| game(year).repeat(50)).collect();
/// let mut games = Input::from_bytes("mine", text.into_bytes());
/// games.keep_repeats = true;
///
/// let summary = moveweave::trends(&games, &TrendsOptions::default())?.summary;
/// assert_eq!(summary.turning_points[0].period, "2003");
/// assert_eq!(summary.turning_points[0].lines.first_risers, ["1.d4"]);
/// # Ok::<(), moveweave::Error>(())
/// ```
pub fn trends(input: &Input, options: &TrendsOptions) -> Result<Outcome<TrendsSummary>, Error> {
    let input = &input.as_sequences_if(options.sequences, &options.columns)?;
    let plan = options.plan(input.seed)?;
    let spans = spans::parse(options)?;
    let mut follow = Vec::new();
    for condition in input.parse_conditions("follow", &options.follow)? {
        if !follow.contains(&condition) {
            follow.push(condition);
        }
    }

    input.run(|| {
        let (games, mut reading) = input.load_with(KeptDetail::Notes)?;
        for condition in &follow {
            condition.require_suited_to(games.kind()).map_err(|problem| {
                Error::with_warnings(format!("`follow={condition}`: {problem}"), &reading.warnings)
            })?;
        }
        for condition in follow.chunks(1) {
            reading.warnings.extend(warnings_on_group(games.selection(), condition, None));
        }

        let spans = spans.map(|spans| spans::select(&spans, games.selection())).transpose()?;
        let findings = TrendQuery { spans, follow }.answer(&games, &plan, &input.progress)?;
        let mut draft = draft(&findings, &reading.warnings)?;
        draft.page(page(&findings, provenance("trends", input, options)));

        let used = options.clone().period(draft.summary.period);
        Ok(draft.finish(RecordedCommand::new("trends", input, &used), &reading))
    })
}

fn require_periods(calendar: &GamesByPeriod, warnings: &[String]) -> Result<(), Error> {
    let problem = match calendar.too_coarse {
        _ if !calendar.periods.is_empty() => return Ok(()),
        0 => "no game has a date, and trends need dates: DT in SGF, Date in PGN, or a column \
              date in a table"
            .into(),
        games => format!(
            "no game's date has a month, and {} only a year; use `period=year`",
            if games == 1 { "one has".into() } else { format!("{} have", count(games, "game")) }
        ),
    };
    Err(Error::with_warnings(problem, warnings))
}

pub(super) fn draft(
    findings: &TrendFindings,
    warnings: &[String],
) -> Result<DraftOutcome<TrendsSummary>, Error> {
    require_periods(&findings.trends.calendar, warnings)?;
    Ok(DraftOutcome::from(present(findings)))
}
