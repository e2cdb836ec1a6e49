// The view of the network's map, and of the pattern that is pressed on it.

import { address, changed, go, picked, withChanges } from "../address.js";
import { ApiError, askLeniently, refusal } from "../api.js";
import { choice, controls } from "../controls.js";
import { block, drawing, element, remark } from "../dom.js";
import { filterRemark, networkFilterPanel, networkFilters } from "../filters.js";
import { leavesEmptyPage } from "../games.js";
import { count, percent } from "../results.js";
import { EIGENVECTOR, MIRRORING, PAGERANK } from "./explanations.js";
import { ZOOM_KEYS, mapWindow, zoomButtons } from "./map.js";
import { exampleGames, moveName, neighbours, rankings, timesPlayed } from "./pattern-details.js";

/** @import { PageVisit, PatternCard } from "../api.js" */
/** @import { PatternReply } from "./pattern-details.js" */
/**
 * @typedef {{games: number, map: string, patterns: {card: PatternCard, community: number}[],
 *   communities: {label: string, color: string}[], eigenvector_share: number | null}} NetworkReply
 */
/** @typedef {{asked: URLSearchParams, map: NetworkReply | ApiError, pattern: PatternReply | null}} NetworkAnswer */

const SIZES = [12, 20, 30, 56, 90];
const MOST_EIGENVECTORS = 12;
const MOST_NEIGHBOURS = 5;
/** The colours of an eigenvector's two families on the map. */
const FAMILIES = [
  { label: "One family", color: "#56b4e9" },
  { label: "The other family", color: "#e69f00" },
];
const isOnPhone = matchMedia("(max-width: 760px)");

/** The last answer, which stays on the page until the next. @type {NetworkAnswer | null} */
let last = null;

/** @param {PageVisit} visit */
function size({ parameters }) {
  return parameters.get("size") ?? (isOnPhone.matches ? "12" : "30");
}

/** @param {PageVisit} visit */
export async function network(visit) {
  const { parameters } = visit;
  draw(visit, last, true);
  const own = picked(parameters, ["node", "eigenvector"]);
  const asked = new URLSearchParams([...(await networkFilters(visit)), ...own, ["size", size(visit)]]);
  if (isOnPhone.matches) asked.set("columns", String(Math.max(Math.floor(Math.sqrt(Number(size(visit)) || 0)), 1)));
  const map = await askLeniently(visit, "network", asked).catch(refusal);

  let pattern = null;
  if (asked.has("node") && !(map instanceof ApiError)) {
    const changes = {
      size: null,
      columns: null,
      eigenvector: null,
      communities: "false",
      offset: parameters.get("offset"),
    };
    pattern = await askLeniently(visit, "pattern", withChanges(asked, changes), "node").catch(refusal);
    if (pattern instanceof ApiError) visit.problems.set("node", `${pattern.message}.`);
    else if (leavesEmptyPage(visit, pattern.games)) return;
  }
  last = { asked, map, pattern: pattern instanceof ApiError ? null : pattern };
  draw(visit, last, false);
}

/** @param {PageVisit} visit @param {NetworkAnswer | null} answer @param {boolean} isStale */
function draw(visit, answer, isStale) {
  const { info, parameters } = visit;
  const filters = networkFilterPanel(visit, (!isStale && answer?.asked) || null);
  if (!answer || answer.map instanceof ApiError) {
    const problem = answer?.map instanceof ApiError && !isStale && `There is no map: ${answer.map.message}.`;
    const stage = [problem ? element("p", { className: "note", role: "alert" }, problem) : remark("Drawing the map…")];
    return visit.show({ stage, filters, found: [], stageWidth: "wide" });
  }

  const { asked, map, pattern } = answer;
  const eigenvectors = Array.from({ length: Math.min(info.eigenvectors, MOST_EIGENVECTORS) - 1 }, (_, place) => [
    String(place + 2),
    `Eigenvector ${place + 2}`,
  ]);
  const stage = [
    mapWindow(map.map, String(asked)),
    controls(
      ...zoomButtons(),
      choice("Colour by", parameters.get("eigenvector"), [["", "Community"], ...eigenvectors], (eigenvector) =>
        go(changed({ eigenvector: eigenvector || null })),
      ),
      choice(
        "Patterns",
        size(visit),
        SIZES.map((each) => [String(each), String(each)]),
        (chosen) => go(changed({ size: chosen })),
      ),
    ),
  ];
  const found = pattern ? chosenPattern(map, pattern, asked) : overview(visit, map, asked);
  const games = pattern && exampleGames(visit, pattern);
  visit.show({ stage, belowStage: legend(map, asked), filters, found, games, isStale, stageWidth: "wide" }, ZOOM_KEYS);
}

/** @param {NetworkReply} map @param {URLSearchParams} asked */
function legend({ patterns, communities, eigenvector_share }, asked) {
  const isByEigenvector = asked.has("eigenvector");
  const entries = (isByEigenvector ? FAMILIES : communities).map(({ label, color }, index) => {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = color;
    const places = patterns.flatMap(({ community }, place) => (community === index ? place + 1 : []));
    return element(
      "li",
      {},
      swatch,
      label,
      !isByEigenvector && element("span", { className: "soft" }, ` (${places.join(", ")})`),
    );
  });
  const inSpectrum = address("spectrum", { eigenvector: asked.get("eigenvector") });
  const meaning = isByEigenvector
    ? [
        `${EIGENVECTOR} A pattern without colour is in neither. `,
        `The map covers ${percent(eigenvector_share ?? 0)} of this eigenvector. `,
        element("a", { href: inSpectrum }, "See its own leading moves"),
        ".",
      ]
    : ["A community is a group of patterns that mostly follow each other."];
  return [element("ul", { id: "legend" }, ...entries), remark(...meaning)];
}

/** @param {PageVisit} visit @param {NetworkReply} map @param {URLSearchParams} asked */
function overview({ info }, map, asked) {
  const isGo = info.game === "go";
  return [
    element("h2", {}, `The network of ${count(map.games, "game")}`),
    filterRemark(asked),
    asked.get("player") && !asked.has("opponents") && remark("Only the player's own replies count."),
    element(
      "p",
      {},
      isGo
        ? "Each board is a kind of move: the stones around the point where Black plays (×). " +
            "White's moves count too, with the colours reversed."
        : `Each board is a move. ${MIRRORING}`,
      " An arrow points to a common reply, which is the next move that lands nearby.",
      " A wider arrow means a more common reply.",
    ),
    element("p", {}, `The boards are numbered and sized by PageRank. ${PAGERANK}`),
    element("p", {}, "Press a board to see what leads to it, what follows it, and its games."),
  ];
}

/** @param {NetworkReply} map @param {PatternReply} pattern @param {URLSearchParams} asked */
function chosenPattern(map, pattern, asked) {
  const { card } = pattern;
  const place = map.patterns.findIndex((each) => each.card.node === card.node);
  const name = moveName(card) ?? (place < 0 ? "A pattern beyond the map" : `Pattern ${place + 1}`);
  return [
    block(
      "chosen-pattern",
      drawing(card.board),
      block(
        "",
        element("h2", {}, name),
        element("p", {}, timesPlayed(pattern)),
        controls(
          element("a", { href: address("patterns", { node: card.node }) }, "Open in Patterns"),
          element("a", { href: changed({ node: null }) }, "All links"),
        ),
      ),
    ),
    filterRemark(asked),
    ...neighbours(pattern, MOST_NEIGHBOURS, (node) => changed({ node })),
    ...rankings(pattern),
  ];
}
