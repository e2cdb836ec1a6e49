// The view of one node of the network, with its ranks, neighbours, communities and games.

import { address, go } from "../address.js";
import { ApiError, ask } from "../api.js";
import { controls, field, layout, table } from "../controls.js";
import { block, drawing, element, remark } from "../dom.js";
import { unfilteredRemark } from "../filters.js";
import { gameTable } from "../games.js";
import { count, percent } from "../results.js";
import { isDrawnLike, plaquetteEditor } from "./plaquette.js";

/** @import { Color, GameAtMove, InfoReply, PageVisit, PatternCard } from "../api.js" */
/** @typedef {{card: PatternCard, links: number, share: number}} Neighbour */
/** @typedef {{method: string, label: string, size: number, members: PatternCard[]}} Community */
/**
 * @typedef {{card: PatternCard, readings: {card: PatternCard, mover: Color}[], ranks: Record<string, {rank: number}>,
 *   communities: Community[], before: Neighbour[], after: Neighbour[], games: GameAtMove[]}} PatternReply
 */

const RANKINGS = {
  frequency: "Frequency",
  pagerank: "PageRank",
  cheirank: "CheiRank",
  hub: "As a hub",
  authority: "As an authority",
};
const MIRRORING = "Every move is shown as White's. Black's are mirrored, so …Nf6 from g8 is Ng1-f3 here.";

/** Shows boards that each link to their pattern. @param {{card: PatternCard, label: string}[]} items */
export function cards(items) {
  const links = items.map(({ card, label }) => {
    const name = !card.pattern.includes("*") && element("span", {}, card.pattern);
    const properties = {
      href: address("patterns", { node: card.node }),
      title: card.pattern,
      onclick: () => scrollTo(0, 0),
    };
    return element("li", {}, element("a", properties, drawing(card.board), name, element("span", {}, label)));
  });
  return element("ul", { className: "cards" }, ...links);
}

/** @param {PatternCard[]} all */
function counted(all) {
  return cards(all.map((card) => ({ card, label: card.count.toLocaleString("en") })));
}

/** @param {string} title @param {...import("../dom.js").Child} content */
function part(title, ...content) {
  return block("part", element("h2", {}, title), ...content);
}

/** @param {PageVisit} visit */
export async function patterns(visit) {
  /** @type {PatternCard[]} */
  const commonest = (await ask("patterns", {}, visit.signal)).patterns;
  const node = visit.parameters.get("node") || String(commonest[0].node);

  /** @param {PatternReply | ApiError} reply @param {import("../dom.js").Child} communities */
  const show = (reply, communities) => {
    const pattern = reply instanceof ApiError ? null : reply;
    const isDrawn = visit.info.game === "go" && isDrawnLike(node, commonest[0].pattern);
    const text = isDrawn || !/^\d+$/.test(node) ? node : (pattern?.card.pattern ?? node);
    const problem = isDrawn ? "No legal move has this pattern. Change another point." : String(Object(reply).message);
    const stage = [
      ...picture(visit.info, isDrawn ? node : (pattern?.card ?? commonest[0]).pattern, pattern),
      controls(
        field("Pattern or node", text, (typed) => go(address("patterns", { node: typed })), { isInvalid: !pattern }),
      ),
      ...(pattern ? details(visit.info, pattern, node) : [element("p", { className: "note", role: "alert" }, problem)]),
    ];
    const found = [
      unfilteredRemark(visit),
      pattern && neighbours("What leads to it", pattern.before),
      pattern && neighbours("What follows it", pattern.after),
      communities,
      part("Pick one of the most played", counted(commonest)),
    ];
    visit.show(layout({ stage, found }));
  };

  // Finding the communities can be slow the first time, so the pattern is first shown without them.
  const early = await ask("pattern", { node, communities: "false" }, visit.signal).catch((error) => {
    if (error instanceof ApiError) return error;
    throw error;
  });
  if (early instanceof ApiError) return show(early, null);
  show(early, remark("Looking for its communities…"));
  /** @type {PatternReply} */
  const whole = await ask("pattern", { node }, visit.signal);
  show(whole, whole.communities.length > 0 && part("Its communities", ...whole.communities.map(community)));
}

/** @param {InfoReply} info @param {string} drawn @param {PatternReply | null} pattern */
function picture(info, drawn, pattern) {
  if (info.game === "go") return plaquetteEditor(drawn, info.pattern === "atari");
  return [block("board plaquette", pattern && drawing(pattern.card.board)), remark(MIRRORING)];
}

/** @param {InfoReply} info @param {PatternReply} pattern @param {string} typed */
function details(info, { card, readings, ranks, games }, typed) {
  const reading = readings.find((each) => each.card.node === card.node);
  const others = readings.filter((each) => each !== reading && each.card.count > 0);
  const sideOf = (/** @type {string} */ mover) => (mover === "black" ? "Black's, mirrored" : "White's");
  return [
    reading &&
      typed !== card.pattern &&
      element("p", { id: "reading" }, `Read as ${sideOf(reading.mover)}: ${card.pattern}.`),
    others.length > 0 &&
      part("It may also be", cards(others.map((each) => ({ card: each.card, label: sideOf(each.mover) })))),
    element("h2", {}, card.count ? `Played ${count(card.count, "time")}` : "Never played"),
    card.count > 0 &&
      table("Rankings", Object.entries(RANKINGS), [
        { head: "Ranking", cell: ([, name]) => name },
        { head: "Place", cell: ([key]) => ranks[key].rank },
      ]),
    games.length > 0 && element("div", { id: "games" }, element("h2", {}, "In real games"), gameTable(info, games)),
  ];
}

/** @param {string} title @param {Neighbour[]} all */
function neighbours(title, all) {
  return all.length > 0 && part(title, cards(all.map(({ card, share }) => ({ card, label: percent(share) }))));
}

/** @param {Community} community */
function community({ method, label, size, members }) {
  const title = element("h3", {}, element("b", {}, label), ` (by ${method}; ${count(size, "member")})`);
  return block("", title, counted(members));
}
