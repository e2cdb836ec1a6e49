// The parts that describe one pattern, which the map and the view of patterns share.

import { address } from "../address.js";
import { controls } from "../controls.js";
import { block, drawing, element, remark } from "../dom.js";
import { gameTable, pageButtons } from "../games.js";
import { count, percent } from "../results.js";
import { table } from "../table.js";
import { CHEIRANK, HUBS, PAGERANK } from "./explanations.js";

/** @import { Color, GameAtMove, PageVisit, PatternCard } from "../api.js" */
/** @typedef {{card: PatternCard, links: number, share: number}} Neighbour */
/** @typedef {{method: string, label: string, size: number, members: PatternCard[]}} Community */
/**
 * @typedef {{card: PatternCard, readings: {card: PatternCard, mover: Color}[], ranks: Record<string, {rank: number}>,
 *   communities: Community[], before: Neighbour[], after: Neighbour[], games: GameAtMove[], has_more_games: boolean}}
 *   PatternReply
 */

const EXAMPLES_A_PAGE = 10;
const RANKINGS = {
  frequency: "Frequency",
  pagerank: "PageRank",
  cheirank: "CheiRank",
  hub: "Hub",
  authority: "Authority",
};

/** Returns the name of a chess move. A Go pattern, which has `*` for its move, has none. @param {PatternCard} card */
export function moveName({ pattern }) {
  return pattern.includes("*") ? null : pattern;
}

/** @param {number} node */
function patternAddress(node) {
  return address("patterns", { node });
}

/**
 * Shows boards that each link to their pattern.
 * @param {{card: PatternCard, label: string}[]} items @param {(node: number) => string} [addressOf]
 */
export function cards(items, addressOf = patternAddress) {
  const links = items.map(({ card, label }) => {
    const name = moveName(card) && element("span", {}, card.pattern);
    const properties = { href: addressOf(card.node), title: card.pattern, onclick: () => scrollTo(0, 0) };
    return element("li", {}, element("a", properties, drawing(card.board), name, element("span", {}, label)));
  });
  return element("ul", { className: "cards" }, ...links);
}

/** @param {string} title @param {...import("../dom.js").Child} content */
export function part(title, ...content) {
  return block("part", element("h2", {}, title), ...content);
}

/** @param {PatternReply} pattern @param {number} most @param {(node: number) => string} [addressOf] */
export function neighbours({ before, after }, most, addressOf) {
  return Object.entries({ "What follows it": after, "What leads to it": before }).map(([title, all]) => {
    const items = all.slice(0, most).map(({ card, share }) => ({ card, label: percent(share) }));
    return items.length > 0 && part(title, cards(items, addressOf));
  });
}

/** @param {PatternReply} pattern */
export function timesPlayed({ card }) {
  return card.count ? `Played ${count(card.count, "time")}` : "Never played";
}

/** Shows a pattern's place in each ranking, and what the rankings mean. @param {PatternReply} pattern */
export function rankings({ card, ranks }) {
  if (card.count === 0) return [];
  const columns = Object.entries(RANKINGS).map(([key, head]) => ({ head, cell: () => ranks[key].rank }));
  return [
    Object.assign(table("Its place in each ranking", [ranks], columns), { id: "rankings" }),
    remark("These are its places among all patterns. ", `${PAGERANK} ${CHEIRANK} ${HUBS}`),
  ];
}

/** @param {PageVisit} visit @param {PatternReply} pattern */
export function exampleGames({ info, parameters }, { games, has_more_games }) {
  if (games.length === 0) return null;
  const [drawn, other] = info.game === "go" ? ["Black", "White, reversed"] : ["White", "Black, mirrored"];
  const colors = { head: "Played by", cell: (/** @type {GameAtMove} */ { swapped }) => (swapped ? other : drawn) };
  return element(
    "div",
    { id: "games" },
    element("h2", {}, "In real games"),
    gameTable(info, games, { colors }),
    controls(...pageButtons(Number(parameters.get("offset")), EXAMPLES_A_PAGE, has_more_games)),
  );
}
