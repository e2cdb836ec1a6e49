// The view of one node of the network, with its ranks, neighbours, communities and games.

import { address, go, withChanges } from "../address.js";
import { ApiError, ask, askLeniently, refusal } from "../api.js";
import { controls, field } from "../controls.js";
import { block, drawing, element, remark } from "../dom.js";
import { filterRemark, networkFilterPanel, networkFilters } from "../filters.js";
import { leavesEmptyPage } from "../games.js";
import { count } from "../results.js";
import { MIRRORING } from "./explanations.js";
import { cards, exampleGames, neighbours, part, rankings, timesPlayed } from "./pattern-details.js";
import { isDrawnLike, plaquetteEditor } from "./plaquette.js";

/** @import { PageVisit, PatternCard } from "../api.js" */
/** @import { Community, PatternReply } from "./pattern-details.js" */
/**
 * @typedef {{asked: URLSearchParams, commonest: PatternCard[], pattern: PatternReply | null, problem: string,
 *   hasCommunities: boolean}} PatternAnswer
 */

/** The empty pattern of each kind in Go, which the editor starts from. @type {Record<string, string>} */
const EMPTY_PATTERNS = { square: ".../.*./...", atari: ".../.*./...", diamond: "./.../..*../.../." };
const MOST_NEIGHBOURS = 12;

/** The last answer, which stays on the page until the next. @type {PatternAnswer | null} */
let last = null;

/** @param {PageVisit} visit */
export async function patterns(visit) {
  draw(visit, last, true);
  const asked = await networkFilters(visit);
  const all = await askLeniently(visit, "patterns", asked).catch(refusal);
  /** @type {(reply: PatternReply | ApiError, hasCommunities: boolean) => void} */
  const show = (reply, hasCommunities) => {
    const [pattern, problem] = reply instanceof ApiError ? [null, reply.message] : [reply, ""];
    last = { asked, commonest: all.patterns ?? [], pattern, problem, hasCommunities };
    draw(visit, last, false);
  };
  if (all instanceof ApiError) return show(all, false);

  // Finding the communities can be slow the first time, so the pattern is first shown without them.
  const node = visit.parameters.get("node") || all.patterns[0].node;
  const own = withChanges(asked, { node, offset: visit.parameters.get("offset"), communities: "false" });
  /** @type {PatternReply | ApiError} */
  const early = await askLeniently(visit, "pattern", own, "node").catch(refusal);
  if (!(early instanceof ApiError) && leavesEmptyPage(visit, early.games)) return;
  show(early, false);
  if (early instanceof ApiError) return;
  const { communities } = await ask("pattern", withChanges(asked, { node }), visit.signal);
  show({ ...early, communities }, true);
}

/** @param {PageVisit} visit @param {PatternAnswer | null} answer @param {boolean} isStale */
function draw(visit, answer, isStale) {
  const { info } = visit;
  const pattern = answer?.pattern ?? null;
  const typed = visit.parameters.get("node") ?? "";
  const empty = EMPTY_PATTERNS[info.pattern ?? ""];
  const isDrawn = info.game === "go" && isDrawnLike(typed, empty);
  const text = isDrawn || !/^\d*$/.test(typed) ? typed : (pattern?.card.pattern ?? typed);
  const isRefused = answer !== null && !pattern && !isStale;
  const problem =
    isDrawn && answer?.commonest.length ? "No legal move has this pattern. Change another point." : answer?.problem;

  const stage = [
    ...(info.game === "go"
      ? plaquetteEditor(isDrawn ? typed : (pattern?.card.pattern ?? empty), info.pattern === "atari")
      : [block("board plaquette", pattern && drawing(pattern.card.board)), remark(MIRRORING)]),
    controls(field("Pattern or node", text, (node) => go(address("patterns", { node })), { isInvalid: isRefused })),
    isRefused && element("p", { className: "note", role: "alert" }, problem),
    ...(pattern && !isStale ? readings(pattern, typed) : []),
  ];
  const found = [
    pattern && element("h2", {}, timesPlayed(pattern)),
    answer && filterRemark(answer.asked),
    ...(pattern ? [...rankings(pattern), ...neighbours(pattern, MOST_NEIGHBOURS), exampleGames(visit, pattern)] : []),
    pattern && !answer?.hasCommunities && remark("Looking for its communities…"),
    pattern !== null &&
      pattern.communities.length > 0 &&
      part("Its communities", ...pattern.communities.map(community)),
    answer !== null && answer.commonest.length > 0 && part("Pick one of the most played", counted(answer.commonest)),
  ];
  const filters = networkFilterPanel(visit, (!isStale && answer?.asked) || null);
  visit.show({ stage, filters, found, isStale, stageWidth: "narrow" });
}

/** @param {PatternCard[]} all */
function counted(all) {
  return cards(all.map((card) => ({ card, label: card.count.toLocaleString("en") })));
}

/**
 * Says how a typed chess move was read, and what else it may mean.
 * @param {PatternReply} pattern @param {string} typed
 */
function readings({ card, readings: all }, typed) {
  const reading = all.find((each) => each.card.node === card.node);
  const others = all.filter((each) => each !== reading && each.card.count > 0);
  const sideOf = (/** @type {string} */ mover) => (mover === "black" ? "Black's, mirrored" : "White's");
  return [
    reading &&
      typed !== card.pattern &&
      element("p", { id: "reading" }, `Read as ${sideOf(reading.mover)}: ${card.pattern}.`),
    others.length > 0 &&
      part("It may also be", cards(others.map((each) => ({ card: each.card, label: sideOf(each.mover) })))),
  ];
}

/** @param {Community} community */
function community({ method, label, size, members }) {
  const title = element("h3", {}, element("b", {}, label), ` (by ${method}; ${count(size, "member")})`);
  return block("", title, counted(members));
}
