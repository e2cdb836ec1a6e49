// The table of what is played from a position, and what the predictor expects there.

import { table } from "../controls.js";
import { block, element, remark } from "../dom.js";
import { gameLink, openingName } from "../games.js";
import { GAIN_TITLE, gainFigure, percent, resultBar, score, trend } from "../results.js";

/** @import { Color, Forecast, GameAtMove, InfoReply, OpeningName, Position, StartPosition } from "../api.js" */
/** @import { Gain, ResultCounts, WinDrawLoss } from "../results.js" */
/** @typedef {WinDrawLoss & {games: number, gain: Gain | null}} PlayerScore */
/** @typedef {{first_year: number, years: number, games: number[]}} PeriodCounts */
/**
 * @typedef {{move: string, text: string, opening: OpeningName | null, results: ResultCounts, gain: Gain | null,
 *   reference_gain: Gain | null, mean_rating: string | null, games_by_period: number[], first_place: GameAtMove | null,
 *   reference: ResultCounts | null, played: PlayerScore | null, faced: PlayerScore | null}} Continuation
 */
/**
 * @typedef {Position & {moves: string[], line: string, start: StartPosition, starts: InfoReply["starts"],
 *   opening: OpeningName | null, legal: string[], games: number, results: ResultCounts, reference_games: number | null,
 *   periods: PeriodCounts, continuations: Continuation[], more_continuations: number, forecast: Forecast[] | null,
 *   page: GameAtMove[]}} OpeningsReply
 */

/** The letters that mark the commonest moves on a Go board. */
export const LETTERS = "abcdefgh";
/** A score from fewer games than this is greyed, as it says next to nothing. */
const FEWEST_TELLING = 10;

/** Shows a player's score, such as `54% of 120`. @param {PlayerScore | null} own */
function ownScore(own) {
  if (!own) return null;
  const { games, wins, draws, losses, gain } = own;
  const prediction = gain ? `; ratings and colour predict ${percent(gain.expected)}` : "";
  const title = `Won ${wins}, drawn ${draws}, lost ${losses}${prediction}`;
  const points = wins + draws + losses > 0 ? percent(score(own)) : "–";
  const className = `nowrap ${games < FEWEST_TELLING ? "few" : ""}`;
  return block("", element("span", { className, title }, element("b", {}, points), " of ", games), gainFigure(gain));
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
  return gameLink(place, `${name ?? "?"}, ${date?.slice(0, 4)}`);
}

/**
 * @param {OpeningsReply} opening @param {(move: string) => string} after
 * @param {{isLettered: boolean, isRoot: boolean, passName: string, counted: string}} options At the root of Chess960
 *   the rows are start positions, which nobody chose.
 */
export function continuationTable(opening, after, { isLettered, isRoot, passName, counted }) {
  const { periods, to_move, continuations } = opening;
  /** @param {Continuation} next @param {number} place */
  const moveLink = (next, place) => {
    const { move, text } = next;
    const letter = isLettered && move !== "pass" && LETTERS[place] && `${LETTERS[place]}: `;
    const link = element("a", { href: after(move), className: "move" }, letter, move === "pass" ? passName : text);
    return block("", link, newName(opening.opening, next.opening));
  };

  const made = table("Continuations", continuations, [
    { head: isRoot ? "Start" : "Move", cell: moveLink },
    { head: counted, cell: (next) => next.results.games },
    { head: "Own score", title: "The player's, where they made this move", cell: (next) => ownScore(next.played) },
    { head: "Against it", title: "The player's, where their opponent made it", cell: (next) => ownScore(next.faced) },
    { head: "White, draw, Black", cell: (next) => resultBar(next.results) },
    { head: isRoot ? "White's gain" : "Gain", title: GAIN_TITLE, cell: (next) => gainFigure(next.gain) },
    { head: "Reference", cell: (next) => next.reference?.games },
    { head: "Its results", cell: (next) => next.reference && resultBar(next.reference) },
    { head: "Its gain", title: GAIN_TITLE, cell: (next) => gainFigure(next.reference_gain) },
    { head: "Mean level", cell: (next) => next.mean_rating },
    { head: `Share since ${periods.first_year}`, cell: (next) => shares(next, periods) },
    { head: "First here", cell: (next) => !isRoot && firstPlayer(next, to_move) },
  ]);
  made.id = "continuations";
  return continuations.length > 0 && made;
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
