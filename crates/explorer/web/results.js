// How games ended, and how often something was played over the years.

import { block, element } from "./dom.js";

/** @typedef {{games: number, black_wins: number, white_wins: number, draws: number}} ResultCounts */
/** @typedef {{wins: number, draws: number, losses: number}} WinDrawLoss */
/**
 * @typedef {{games: number, score: number, expected: number, value: number, low: number | null, high: number | null}}
 *   Gain
 */

/** The fewest rated games for which a gain is shown. The gain of fewer would only repeat their results. */
const FEWEST_RATED = 5;

export const GAIN_TITLE = "The mover's score minus what ratings and colour predict, with its 95% confidence interval";
/** The smallest share of a bar that has room for its label. */
const LEAST_LABELLED = 0.3;

/** @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.095 ? 1 : 0)}%`;
}

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** Returns the points per finished game, or NaN if there is none. @param {WinDrawLoss} record */
export function score({ wins, draws, losses }) {
  return (wins + draws / 2) / (wins + draws + losses);
}

/** @param {number} share @param {number} [wholeFrom] The percentage from which the decimal is left out. */
function signed(share, wholeFrom = Infinity) {
  const points = Math.round(1000 * share) / 10;
  return `${points < 0 ? "−" : "+"}${Math.abs(points).toFixed(Math.abs(points) < wholeFrom ? 1 : 0)}`;
}

/** Returns a gain's value, if it rests on enough games to be shown. @param {Gain | null} gain */
export function gainValue(gain) {
  return gain && gain.games >= FEWEST_RATED ? gain.value : null;
}

/** Shows a gain above its interval, in bold only if it is beyond chance. @param {Gain | null} gain */
export function gainFigure(gain) {
  if (!gain || gainValue(gain) === null) return null;
  const { games, value, low, high } = gain;
  const isClear = low !== null && high !== null && (low > 0 || high < 0);
  const interval = low === null || high === null ? "few players" : `${signed(low, 10)} to ${signed(high, 10)}`;
  const title = `Scores ${percent(gain.score)} in ${count(games, "rated game")}, where ${percent(gain.expected)} was expected`;
  return element(
    "span",
    { className: `gain ${isClear ? "" : "unclear"}`, title },
    element("b", {}, `${signed(value)}%`),
    element("span", { className: "interval" }, interval),
  );
}

/** @param {[string, number][]} parts The CSS class and the number of games of each part. @param {string} title */
function bar(parts, title) {
  const total = parts.reduce((sum, [, games]) => sum + games, 0);
  const spans = parts.map(([className, games]) => {
    const span = element("span", { className }, games / total >= LEAST_LABELLED && percent(games / total));
    span.style.flex = `${games} 0 0`;
    return span;
  });
  return total > 0 && element("div", { className: "results", role: "img", ariaLabel: title, title }, ...spans);
}

/** @param {ResultCounts} results */
export function resultBar({ white_wins, draws, black_wins }) {
  const parts = Object.entries({ white: white_wins, draw: draws, black: black_wins });
  return bar(parts, `White ${white_wins}, draws ${draws}, Black ${black_wins}`);
}

/** Draws the wins, draws and losses of one player, whatever their colour. @param {WinDrawLoss} record */
export function recordBar({ wins, draws, losses }) {
  return bar(Object.entries({ won: wins, draw: draws, lost: losses }), `Won ${wins}, drawn ${draws}, lost ${losses}`);
}

/** Draws a bar for each period, scaled to the highest. @param {{name: string, share: number}[]} periods */
export function trend(periods) {
  const highest = Math.max(...periods.map(({ share }) => share), Number.MIN_VALUE);
  const bars = periods.map(({ name, share }) => {
    const span = element("span", { title: `${name}: ${percent(share)}` });
    span.style.height = `${(100 * share) / highest}%`;
    return span;
  });
  return block("trend", ...bars);
}
