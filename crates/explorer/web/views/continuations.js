// The table of what is played from a position, and what the predictor expects there.

import { adjusted, parse, redirect } from "../address.js";
import { previewing } from "../board/preview.js";
import { button, controls, toggle } from "../controls.js";
import { block, element, remark } from "../dom.js";
import { gameLink, openingName } from "../games.js";
import { GAIN_TITLE, count, gainFigure, gainValue, percent, resultBar, score, trend } from "../results.js";
import { sorted, table } from "../table.js";

/** @import { Color, Evaluation, Forecast, GameAtMove, InfoReply, OpeningName, StartPosition } from "../api.js" */
/** @import { Gain, ResultCounts, WinDrawLoss } from "../results.js" */
/** @typedef {WinDrawLoss & {games: number, gain: Gain | null}} PlayerScore */
/** @typedef {{first_year: number, years: number, games: number[]}} PeriodCounts */
/**
 * @typedef {{move: string, text: string, opening: OpeningName | null, results: ResultCounts, gain: Gain | null,
 *   reference_gain: Gain | null, mean_rating: string | null, games_by_period: number[], first_place: GameAtMove | null,
 *   reference: ResultCounts | null, played: PlayerScore | null, faced: PlayerScore | null, last_date: string | null,
 *   in_repertoire: boolean}} Continuation
 */
/**
 * @typedef {{moves: string[], to_move: Color, distinct_games: number, start: StartPosition,
 *   starts: InfoReply["starts"],
 *   opening: OpeningName | null, legal: string[], games: number, results: ResultCounts, reference_games: number | null,
 *   periods: PeriodCounts, continuations: Continuation[], more_continuations: number, forecast: Forecast[] | null,
 *   page: GameAtMove[]}} OpeningsReply
 */

/** The letters that mark the commonest moves on a Go board. */
export const LETTERS = "abcdefgh";
/** A score from fewer games than this is greyed, as it says next to nothing. */
const FEWEST_TELLING = 10;
/** The number of moves that are listed until the user asks for all. */
const USUAL_ROWS = 12;

/** Shows a player's score, such as `54% of 120`. @param {PlayerScore | null} own */
function ownScore(own) {
  if (!own) return null;
  const { games, wins, draws, losses, gain } = own;
  const prediction = gain ? `; ratings and colour predict ${percent(gain.expected)}` : "";
  const title = `Won ${wins}, drawn ${draws}, lost ${losses}${prediction}`;
  const points = wins + draws + losses > 0 ? percent(score(own)) : "–";
  const className = `nowrap ${games < FEWEST_TELLING ? "few" : ""}`;
  return block(
    "",
    element("span", { className, title }, element("b", {}, points), element("small", {}, " of ", games)),
    gainFigure(gain),
  );
}

/** Draws a move's share of the games in each period. @param {Continuation} next @param {PeriodCounts} periods */
function shares({ games_by_period }, { first_year, years, games }) {
  const periods = games.map((all, period) => ({
    name: `From ${first_year + period * years}`,
    share: games_by_period[period] / Math.max(all, 1),
  }));
  return periods.length > 1 && trend(periods);
}

/**
 * Shows what a move adds to the opening's name.
 * @param {OpeningName | null} before @param {OpeningName | null} after
 */
function newName(before, after) {
  if (!after || after.name === before?.name) return null;
  const known = before?.name.split(/[:,] /) ?? [];
  const parts = after.name.split(/[:,] /);
  const added = parts.slice(parts.findIndex((part, place) => part !== known[place]));
  return element("span", { className: "name", title: openingName(after) ?? "" }, `${after.eco} ${added.join(", ")}`);
}

/** @param {Continuation} next @param {Color} toMove */
function firstPlayer({ first_place: place }, toMove) {
  if (!place) return null;
  const { black, white, date } = place.game;
  const name = (toMove === "black") !== place.swapped ? black : white;
  const text = `${date?.slice(0, 4)} ${name ?? "?"}`;
  return Object.assign(gameLink(place, text), { className: "name", title: text });
}

/** Returns the score of the side to move. @param {ResultCounts | null} results @param {Color} side */
function moverScore(results, side) {
  const white = results && score({ wins: results.white_wins, draws: results.draws, losses: results.black_wins });
  return white !== null && side === "black" ? 1 - white : white;
}

/** Turns a rating or a rank such as `3k` or `9p` into a number that rises with it. @param {string | null} level */
function strength(level) {
  if (level === null) return null;
  const number = parseInt(level);
  return { k: -number, p: 100 + number }[level.slice(-1)] ?? number;
}

/** @param {Evaluation | undefined} evaluation @param {Color} side */
function moverAdvantage(evaluation, side) {
  const white = evaluation && (evaluation.black_lead === null ? evaluation.white_chance : -evaluation.black_lead);
  return typeof white === "number" ? white * (side === "white" ? 1 : -1) : null;
}

function listsAll() {
  return parse().parameters.has("all");
}

/**
 * Returns the commonest moves and those of the repertoire, or all if the user asked for them.
 * @param {OpeningsReply} opening
 */
function listedMoves({ continuations }) {
  return continuations.filter((next, place) => listsAll() || place < USUAL_ROWS || next.in_repertoire);
}

/** @param {OpeningsReply} opening */
export function movesToEvaluate(opening) {
  return listedMoves(opening).map(({ move }) => move);
}

/**
 * @typedef {object} ContinuationOptions
 * @property {boolean} isGo
 * @property {boolean} isRoot Whether the rows are the start positions of Chess960, which nobody chose.
 * @property {string} passName
 * @property {string} counted
 * @property {((move: string) => Evaluation | undefined) | null} evaluation
 * @property {string} missing The text for an evaluation that has not come.
 */

/**
 * @param {OpeningsReply} opening @param {(move: string) => string} after @param {ContinuationOptions} options
 * @returns {import("../table.js").Column<Continuation>[]}
 */
function columns(opening, after, { isGo, isRoot, passName, counted, evaluation, missing }) {
  const { periods, to_move: side, continuations } = opening;
  /** @param {Continuation} next */
  const moveLink = (next) => {
    const { move, text } = next;
    const letter = isGo && move !== "pass" && LETTERS[continuations.indexOf(next)];
    const prepared = element("span", { className: "prepared", role: "img", ariaLabel: "in the repertoire" }, "★");
    const name = [letter && `${letter}: `, move === "pass" ? passName : text, next.in_repertoire && prepared];
    return block(
      "",
      element("a", { href: after(move), className: "move" }, ...name),
      newName(opening.opening, next.opening),
    );
  };
  const lastShare = (/** @type {Continuation} */ next) => next.games_by_period.at(-1);
  /**
   * @type {(head: string, title: string, own: (next: Continuation) => PlayerScore | null) => ReturnType<typeof
   *   columns>[0]}
   */
  const ofPlayer = (head, title, own) => ({
    head,
    title,
    cell: (next) => ownScore(own(next)),
    key: (next) => score(own(next) ?? { wins: 0, draws: 0, losses: 0 }),
  });
  const hasPlayer = continuations.some((next) => next.played || next.faced);
  const minor = "minor";

  return [
    { head: isRoot ? "Start" : "Move", className: "named", cell: moveLink, risesFirst: true, key: (next) => next.text },
    { head: counted, cell: (next) => next.results.games, key: (next) => next.results.games },
    {
      head: "Results",
      title: "White's wins, draws and Black's wins",
      isBelow: true,
      cell: (next) => resultBar(next.results),
      key: (next) => moverScore(next.results, side),
    },
    ofPlayer("Own score", "The player's score when they made this move", (next) => next.played),
    {
      ...ofPlayer("Against it", "The player's score when their opponent made this move", (next) => next.faced),
      className: continuations.some((next) => next.played) ? minor : "",
    },
    {
      head: isRoot ? "White's gain" : "Gain",
      title: GAIN_TITLE,
      className: hasPlayer ? minor : "",
      cell: (next) => gainFigure(next.gain),
      key: (next) => gainValue(next.gain),
    },
    {
      head: "Engine",
      title: "The evaluation after the move",
      className: "evaluation",
      cell: ({ move }) => evaluation && (evaluation(move)?.text ?? missing),
      key: ({ move }) => moverAdvantage(evaluation?.(move), side),
    },
    {
      head: "Reference",
      className: minor,
      cell: (next) => next.reference?.games,
      key: (next) => next.reference?.games,
    },
    {
      head: "Its results",
      isBelow: true,
      cell: (next) => next.reference && resultBar(next.reference),
      key: (next) => moverScore(next.reference, side),
    },
    {
      head: "Its gain",
      title: GAIN_TITLE,
      className: minor,
      cell: (next) => gainFigure(next.reference_gain),
      key: (next) => gainValue(next.reference_gain),
    },
    {
      head: "Strength",
      title: "The players' average rating or rank",
      className: minor,
      cell: (next) => next.mean_rating,
      key: (next) => strength(next.mean_rating),
    },
    {
      head: "Trend",
      title: `The move's share since ${periods.first_year}; sorted by the latest share`,
      className: minor,
      isBelow: true,
      cell: (next) => shares(next, periods),
      key: lastShare,
    },
    { head: "Last played", className: `${minor} named`, cell: (next) => next.last_date, key: (next) => next.last_date },
    {
      head: "First here",
      isBelow: true,
      cell: (next) => !isRoot && firstPlayer(next, side),
      risesFirst: true,
      key: (next) => next.first_place?.game.date,
    },
  ];
}

/**
 * Returns the table, and the controls below it.
 * @param {OpeningsReply} opening @param {(move: string) => string} after @param {ContinuationOptions} options
 */
export function continuationTable(opening, after, options) {
  const { continuations, more_continuations, to_move } = opening;
  if (continuations.length === 0) return [];
  const all = columns(opening, after, options);
  const rows = sorted(listedMoves(opening), all);
  const hasAllColumns = parse().parameters.has("wide");
  const made = table("Continuations", rows, all, (row, { move }) =>
    previewing(row, move, to_move).classList.add("playable"),
  );
  made.id = "continuations";
  made.classList.toggle("all-columns", hasAllColumns);

  const switchTo = (/** @type {string} */ name, /** @type {boolean} */ isOn) => () =>
    redirect(adjusted({ [name]: isOn ? "true" : null }));
  const noun = options.isRoot ? "start" : "move";
  const continued = continuations.reduce((sum, next) => sum + next.results.games, 0);
  const ended = more_continuations === 0 ? opening.games - continued : 0;
  const notes = [
    ended > 0 && `${count(ended, options.counted === "Games" ? "game" : "corner")} without a further move. `,
    continuations.some((next) => next.in_repertoire) && "★ is in the repertoire. ",
    listsAll() && more_continuations > 0 && `And ${count(more_continuations, `rarer ${noun}`)}.`,
  ];
  const columnSwitch = toggle("All columns", hasAllColumns, switchTo("wide", !hasAllColumns));
  columnSwitch.classList.add("if-narrow");
  return [
    made,
    controls(
      continuations.length > USUAL_ROWS &&
        button(listsAll() ? `Fewer ${noun}s` : `More ${noun}s`, switchTo("all", !listsAll())),
      columnSwitch,
      remark(...notes),
    ),
  ];
}

/** @param {Forecast[] | null} forecast @param {(move: string) => string} after */
export function forecastRemark(forecast, after) {
  if (!forecast?.length) return null;
  const moves = forecast.flatMap(({ move, text, probability }, place) => [
    place > 0 && ", ",
    element("a", { href: after(move) }, text),
    `\u00a0${percent(probability)}`,
  ]);
  return Object.assign(remark("The predictor expects ", ...moves, "."), { id: "forecast" });
}
