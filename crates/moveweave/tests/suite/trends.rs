//! `trends` as its users meet it. Its statistics are tested from Python, against SciPy.

use moveweave::{Database, Input, Outcome, PeriodLength, TrendsOptions, TrendsSummary};
use serde_json::json;

use crate::real_data::{data, reference};
use crate::support::*;

/// `games` of each date, all different, in which 1.d4 takes the place of 1.e4 in 2003.
fn dated_games(dates: &[&str], games: usize) -> String {
    let game = |date: &str, number: usize| {
        let first = if (date >= "2003") == number.is_multiple_of(5) { "e4" } else { "d4" };
        let time = format!("10:{:02}:{:02}", number / 60, number % 60);
        let [white, black] = [number % 7, 7 + number % 3].map(|player| format!("{player}<b>"));
        let tags = [("Date", date), ("UTCTime", &time), ("White", &white), ("Black", &black)];
        pgn(&[&tags[..], &[("Site", first)]].concat(), &format!("1. {first} e6"))
    };
    dates.iter().flat_map(|date| (0..games).map(|number| game(date, number))).collect()
}

fn six_years() -> Scratch {
    let scratch = Scratch::new();
    let dates = ["2000", "2001.05.??", "2002.05.01", "2003.05.01", "2004.05.01", "2005.05.01"];
    let few = dated_games(&["1851", "????.??.??"], 2).replace("e6", "a6").replacen("a6", "h6", 2);
    scratch.write("games.pgn", dated_games(&dates, 100) + &few);
    scratch
}

#[test]
fn games_that_cannot_be_placed_or_measured_are_counted() {
    let scratch = six_years();
    let said = scratch.ok(&["trends", "games.pgn", "-o", "years"]);
    assert!(said.contains("Play changed in 2003"), "{said}");
    assert!(said.contains("Left out: 2 games without a date."), "{said}");
    assert!(said.contains("fewer than 30 games: 1851, with 2 games in all"), "{said}");

    let periods = scratch.table("years/periods");
    assert_eq!(column::<u32>(&periods, "games"), [2, 100, 100, 100, 100, 100, 100]);
    assert_eq!([&periods[0]["diversity"], &periods[1]["change"]], ["", ""]);
    assert!(!scratch.read("years/index.html").contains("0<b>"));

    let months = scratch.summary(&["trends", "games.pgn", "--period", "month"]);
    let counts = ["games", "undated", "too_coarse"].map(|key| &months[key]);
    assert_eq!(json!(counts), json!([500, 2, 102]));

    scratch.ok(&["trends", "games.pgn", "--period", "5", "-o", "fives"]);
    let periods = column::<String>(&scratch.table("fives/periods"), "period");
    assert_eq!(periods, ["1850..1854", "2000..2004", "2005..2009"]);
}

#[test]
fn gaps_and_open_spans_are_named() {
    let scratch = six_years();
    let spans = ["--before", "..2002", "--after", "2003.."];
    let said =
        scratch.ok(&[&["trends", "games.pgn", "--where", "date!=2001"][..], &spans].concat());
    assert!(said.contains("From the games up to 2002 to the games since 2003, "), "{said}");
    assert!(said.contains("Change since"), "{said}");
    assert!(!scratch.ok(&["trends", "games.pgn"]).contains("Change since"));
}

#[test]
fn any_condition_can_be_followed() {
    let scratch = six_years();
    let conditions = ["tag.Site=d4", "opening=d4", "pieces=Pd4", "position!=e4", "eco=A40"];
    let flags = conditions.iter().flat_map(|condition| ["--follow", condition]);
    scratch.ok(&Vec::from_iter(["trends", "games.pgn", "-o", "out"].into_iter().chain(flags)));

    for condition in conditions {
        let mut rows = scratch.table("out/followed");
        rows.retain(|row| row["condition"] == condition);
        assert_eq!(column::<u32>(&rows, "games"), [1, 20, 20, 20, 80, 80, 80], "{condition}");
    }
    // Seven players have White, and three Black.
    let adopters = column::<String>(&scratch.table("out/adopters"), "condition");
    let credited = conditions.map(|text| adopters.iter().filter(|of| *of == text).count());
    assert_eq!(credited, [10, 7, 7, 10, 10]);
}

#[test]
fn what_cannot_be_answered_is_explained() {
    let scratch = six_years();
    for (flags, status, cause) in [
        ("--period week", 2, "not month, year or a number"),
        ("--period 0", 2, "not month, year or a number"),
        ("--before 2000", 2, "must be given together"),
        ("--before 1990-99 --after 2003", 2, "write a range such as 1990..1999"),
        ("--before 2000..2003 --after 2003..", 2, "must end before --after 2003.. starts"),
        ("--before 1990 --after 2003", 1, "no selected game has a date within --before 1990"),
        ("--follow e4", 2, "--follow e4"),
        ("--follow corner=Q16", 1, "this search is for Go"),
        ("--follow opening=Q16", 1, "not an opening of chess"),
        ("--where date!=1..", 1, "no game has a date"),
        ("--where date=..2000 --period month", 1, "use --period year"),
    ] {
        let arguments = ["trends", "games.pgn"].into_iter().chain(flags.split(' '));
        scratch.fails(&Vec::from_iter(arguments), status, cause);
    }

    scratch.write("damaged.csv", "date,moves\n#VALUE!,e4 e5\n");
    scratch.fails(&["trends", "damaged.csv"], 1, "'#VALUE!' in the column 'date' cannot be read");

    let said = scratch.ok(&["trends", "games.pgn", "--where", "date=1851"]);
    assert!(said.contains("Too few games to find a turning point"), "{said}");
    let ran = scratch.run(&["trends", "games.pgn", "--follow", "opening=c4"]);
    assert!(ran.status == 0 && ran.stderr.contains("no dated game meets --follow opening=c4"));
}

#[test]
fn a_report_has_trends_where_the_dates_span_three_periods() {
    let scratch = six_years();
    let skipped = "--skip=network,rank,spectrum,communities,phases,anomalies,model";
    let report = scratch.summary(&["report", "games.pgn", skipped]);
    assert!(report["findings"].to_string().contains("Play changed in 2003"));
    scratch.ok(&["trends", "games.pgn", "-o", "alone"]);
    assert_eq!(scratch.read("report/trends/periods.csv"), scratch.read("alone/periods.csv"));

    let short = scratch.summary(&["report", "games.pgn", skipped, "--where", "date=2004.."]);
    assert!(!short["sections"].to_string().contains("trends"));
    assert!(short["omitted"].get("trends").is_none());
}

fn folder_of(outcome: &Outcome<TrendsSummary>) -> Scratch {
    let scratch = Scratch::new();
    outcome.write(scratch.path("out"), Default::default()).unwrap();
    scratch
}

#[test]
#[ignore = "needs real games"]
fn professional_play_turned_with_the_3_3_invasion() {
    let input = Input::new([data("go/professional.tar.zst")]).condition("date=1990..2022");
    let games = Database::open(&input).unwrap();
    let summary = moveweave::trends(&games.input(), &TrendsOptions::default()).unwrap().summary;
    assert!(summary.turning_points.len() <= 4);
    let point = summary.turning_points.iter().find(|point| point.period == "2017").unwrap();
    assert_eq!((point.lines.first_risers[0].as_str(), point.holds), ("Q16 R17", Some(true)));
    assert_near(point.change, 0.050, 0.005);

    let expected = reference("go/professional.tar.zst --where size=19");
    let invasion = expected["search"]["3-3 invasion, as a move"]["shape"].as_str().unwrap();
    let options = TrendsOptions::default().period(PeriodLength::Years(1));
    let options = options.follow([format!("shape={invasion}:1..20")]);
    let mut input = games.input();
    input.keep_repeats = true;
    let outcome = moveweave::trends(&input, &options).unwrap();
    assert_near(outcome.summary.followed[0].midpoint.unwrap(), 2018.3, 0.1);

    let followed = folder_of(&outcome).table("out/followed");
    let by_year = expected["invasion_by_ply_20_games_and_all_by_year"].as_object().unwrap();
    for (year, counts) in by_year {
        let row = followed.iter().find(|row| row["period"] == *year).unwrap();
        assert_eq!(&json!([number(row, "games") as u64, number(row, "of") as u64]), counts);
    }
}

#[test]
#[ignore = "needs real games"]
fn the_berlin_rose_among_the_masters() {
    let input = Input::new([data("chess/masters.pgn.zst")]).condition("date=1990..2015");
    let options = TrendsOptions::default().before("1990..1999").after("2001..2015");
    let risers = moveweave::trends(&input, &options).unwrap().summary.between_spans.unwrap();
    assert_eq!(risers.first_risers[3], "1.e4 e5 2.Nf3 Nc6 3.Bb5 Nf6");
}
