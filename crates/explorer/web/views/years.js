// The chart of the share of each year's games in which a search has a hit.

import { block, element, remark } from "../dom.js";
import { count, percent } from "../results.js";

/** @typedef {{year: number, games: number, of: number}} YearCount */
/** @typedef {{first: number, last: number, games: number, of: number}} YearSpan */

/** A bar has at least this many games and this share of all, since fewer would give spikes by chance. */
const FEWEST_A_BAR = { games: 20, share: 0.001 };
const MOST_LABELS = 6;

/** Joins years with few games to those that follow. @param {YearCount[]} years @param {number} fewest */
function spans(years, fewest) {
  /** @type {YearSpan[]} */
  const all = [];
  for (const { year, games, of } of years) {
    const open = all.at(-1);
    if (open && open.of < fewest) Object.assign(open, { last: year, games: open.games + games, of: open.of + of });
    else all.push({ first: year, last: year, games, of });
  }
  const [before, last] = all.slice(-2);
  if (!last || last.of >= fewest) return all;
  return [
    ...all.slice(0, -2),
    { ...before, last: last.last, games: before.games + last.games, of: before.of + last.of },
  ];
}

/** Rounds a share up to 1, 2, 4 or 6 times a power of ten. @param {number} share */
function roundedUp(share) {
  const power = 10 ** Math.floor(Math.log10(share));
  return power * ([1, 2, 4, 6].find((factor) => share <= factor * power * 1.000001) ?? 10);
}

/** @param {YearSpan} span */
function name({ first, last }) {
  return first === last ? String(first) : `${first}–${last}`;
}

/** @param {YearCount[]} years */
export function yearChart(years) {
  const played = years.filter(({ of }) => of > 0);
  const total = played.reduce((sum, { of }) => sum + of, 0);
  const joinedYears = spans(played, Math.max(FEWEST_A_BAR.games, FEWEST_A_BAR.share * total));
  // A few dozen games would all be joined, so each of their years keeps its bar.
  const bars = total < 2 * FEWEST_A_BAR.games ? spans(played, 1) : joinedYears;
  const share = (/** @type {YearSpan} */ { games, of }) => games / of;
  if (bars.length < 2 || !bars.some(share)) return null;

  const peak = bars.reduce((best, bar) => (share(bar) > share(best) ? bar : best));
  const top = roundedUp(share(peak));
  const barsALabel = Math.ceil(bars.length / MOST_LABELS);
  const columns = bars.map((bar, place) => {
    const filled = element("span", { className: bar.first === bar.last ? "" : "joined" });
    filled.style.height = `${(100 * share(bar)) / top}%`;
    const isLabelled = place % barsALabel === 0 && place + barsALabel / 2 <= bars.length;
    const title = `${name(bar)}: ${percent(share(bar))} of ${count(bar.of, "game")}`;
    return element("div", { title }, filled, isLabelled && element("small", {}, String(bar.first)));
  });
  const summary = `The highest is ${percent(share(peak))}, in ${name(peak)}.`;
  return element(
    "div",
    { id: "years", className: "graph" },
    element("h2", {}, "Share of each year's games"),
    block(
      "scale",
      ...[top, top / 2, 0].map((value) => element("span", {}, `${Number((100 * value).toPrecision(2))}%`)),
    ),
    element("div", { className: "bars", role: "img", ariaLabel: summary }, ...columns),
    remark(
      summary,
      bars.some((bar) => bar.first !== bar.last) && " A pale bar joins several years that have few games.",
    ),
  );
}
