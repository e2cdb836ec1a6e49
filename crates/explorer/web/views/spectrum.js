// The view of the eigenvalues, and of the moves of one eigenvector.

import { changed, go, parse, picked, redirect } from "../address.js";
import { ApiError, askLeniently, refusal } from "../api.js";
import { button, choice, controls } from "../controls.js";
import { drawing, element, remark } from "../dom.js";
import { filterRemark, networkFilterPanel, networkFilters } from "../filters.js";
import { EIGENVECTOR } from "./explanations.js";
import { cards } from "./pattern-details.js";

/** @typedef {{re: number, im: number, text: string, ipr: number}} Eigenvalue */
/**
 * @typedef {{matrix: string, plot: string, eigenvalues: Eigenvalue[], eigenvector: number,
 *   components: {card: import("../api.js").PatternCard, text: string}[], fills_territory: boolean}} SpectrumReply
 */

const MATRICES = { false: "G: along the links", true: "G*: against them" };
/** Eigenvalues within this distance are hard to tell apart on the plot. */
const CROWDED = 0.06;
const MOST_NEARBY = 12;
/** A click that is more than this many pixels from every eigenvalue chooses none. */
const REACH = 40;

/**
 * The last reply, which stays on the page until the next.
 * @type {{asked: URLSearchParams, reply: SpectrumReply} | null}
 */
let last = null;

/** @param {import("../api.js").PageVisit} visit */
export async function spectrum(visit) {
  if (last) draw(visit, last, true);
  else visit.show({ stage: [remark("Finding the eigenvalues…")], filters: networkFilterPanel(visit, null), found: [] });
  const own = picked(visit.parameters, ["dual", "eigenvector"]);
  const asked = new URLSearchParams([...own, ...(await networkFilters(visit))]);
  const reply = await askLeniently(visit, "spectrum", asked).catch(refusal);
  last = reply instanceof ApiError ? null : { asked, reply };
  if (last) return draw(visit, last, false);
  const stage = [element("p", { className: "note", role: "alert" }, `There is no spectrum: ${reply.message}.`)];
  visit.show({ stage, filters: networkFilterPanel(visit, asked), found: [] });
}

/** @param {import("../api.js").PageVisit} visit @param {NonNullable<typeof last>} answer @param {boolean} isStale */
function draw(visit, { asked, reply }, isStale) {
  const { matrix, plot, eigenvalues, eigenvector, components, fills_territory } = reply;
  const { text, ipr } = eigenvalues[eigenvector - 1];
  const choose = (/** @type {number} */ number) =>
    redirect(changed({ eigenvector: Math.min(Math.max(number, 1), eigenvalues.length) }));
  const step = (/** @type {number} */ by) => () =>
    choose((Number(parse().parameters.get("eigenvector")) || eigenvector) + by);
  const numbered = eigenvalues.map((each, index) => [String(index + 1), `${index + 1}: ${each.text}`]);

  const picture = drawing(plot);
  picture.setAttribute("role", "group");
  picture.querySelectorAll("a").forEach((link) => link.setAttribute("tabindex", "-1"));
  const stage = [
    element("div", { className: "plot", onclick: chooseNearest }, picture),
    nearby(eigenvalues, eigenvector),
    controls(
      choice("Matrix", visit.parameters.get("dual") ?? "false", MATRICES, (dual) =>
        go(changed({ dual, eigenvector: null })),
      ),
      choice("Eigenvalue", String(eigenvector), numbered, (number) => choose(Number(number))),
      button("Previous", eigenvector > 1 && step(-1)),
      button("Next", eigenvector < eigenvalues.length && step(1)),
    ),
    remark(
      "Press near an eigenvalue, or use the arrow keys. ",
      "The nearer it is to the circle, the longer play stays among its moves.",
    ),
  ];
  const found = [
    element("h2", {}, `Eigenvector ${eigenvector} of ${matrix}, with eigenvalue ${text}`),
    filterRemark(asked),
    remark(`${EIGENVECTOR} The first eigenvector is ${matrix === "G" ? "PageRank" : "CheiRank"} itself.`),
    fills_territory &&
      element(
        "p",
        { className: "note" },
        "Many of these moves fill the mover's own territory, as some programs do at the end of a game.",
      ),
    element("h3", {}, "It is concentrated on about ", Math.round(ipr), " of the nodes. Its largest components are:"),
    cards(components.map((each) => ({ card: each.card, label: each.text }))),
  ];
  const filters = networkFilterPanel(visit, isStale ? null : asked);
  visit.show({ stage, filters, found, isStale }, { ArrowLeft: step(-1), ArrowRight: step(1) });
}

/** Chooses the eigenvalue nearest to a click, as the one drawn on top may be another. @param {MouseEvent} event */
function chooseNearest(event) {
  if (event.detail === 0) return;
  event.preventDefault();
  const marks = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("a")].map((link) => {
    const { x, y, width, height } = link.getBoundingClientRect();
    return { link, distance: Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY) };
  });
  const { link, distance } = marks.reduce((nearest, mark) => (mark.distance <= nearest.distance ? mark : nearest));
  const eigenvector = parse(link.getAttribute("href") ?? "").parameters.get("eigenvector");
  if (distance <= REACH) go(changed({ eigenvector }));
}

/**
 * Shows links to the eigenvalues that lie close to the chosen one, or under it.
 * @param {Eigenvalue[]} eigenvalues
 * @param {number} chosen
 */
function nearby(eigenvalues, chosen) {
  const centre = eigenvalues[chosen - 1];
  const near = eigenvalues
    .map(({ re, im, text }, index) => ({
      number: index + 1,
      text,
      distance: Math.hypot(re - centre.re, im - centre.im),
    }))
    .filter(({ number, distance }) => number !== chosen && distance <= CROWDED)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_NEARBY);
  const links = near.map(({ number, text }) =>
    element("a", { href: changed({ eigenvector: number }) }, `${number}: ${text}`),
  );
  return element("div", { id: "nearby", className: "controls soft" }, links.length > 0 && "Close by:", ...links);
}
