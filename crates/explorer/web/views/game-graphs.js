// The graphs of a game's evaluation and of its clocks. A press on one goes to that move.

import { block, element, shape } from "../dom.js";

/** @import { Evaluation } from "../api.js" */
/** @import { GameStep } from "./game-tree.js" */
/**
 * The ply that is shown, the last one, and what a press does.
 * @typedef {{ply: number, last: number, goTo: (ply: number) => void}} PlyAxis
 */

/** The least lead, in points, that reaches the edge of the graph of a Go game. */
const LEAST_FULL_LEAD = 10;

/**
 * @param {string} title @param {string[]} scale The labels of the top, the middle and the bottom.
 * @param {PlyAxis} axis @param {SVGElement[]} curves The curves, with plies across and from 0 at the top down to 100.
 */
function graph(title, scale, { ply, last, goTo }, curves) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    const { x, width } = /** @type {HTMLElement} */ (event.currentTarget).getBoundingClientRect();
    goTo(Math.round(((event.clientX - x) / width) * last));
  };
  const attributes = { viewBox: `0 0 ${last} 100`, preserveAspectRatio: "none", role: "img", "aria-label": title };
  const lines = [
    shape("path", { class: "middle", d: `M0 50H${last}` }),
    shape("path", { class: "cursor", d: `M${ply} 0V100` }),
  ];
  return block(
    "graph",
    element("h3", {}, title),
    block("scale", ...scale.map((label) => element("span", {}, label))),
    element("div", { className: "frame", onclick }, shape("svg", attributes, ...curves, ...lines)),
  );
}

/**
 * Draws White's part from below.
 * @param {(Evaluation | null | undefined)[]} evaluations The one after each ply. @param {PlyAxis} axis
 */
export function evaluationGraph(evaluations, axis) {
  const leads = evaluations.flatMap((it) => it?.black_lead ?? []);
  const most = Math.ceil(Math.max(LEAST_FULL_LEAD, ...leads.map(Math.abs)));
  const points = evaluations.flatMap((it, ply) => {
    const value = leads.length > 0 ? it?.black_lead : it?.white_chance;
    if (typeof value !== "number") return [];
    return [[ply, leads.length > 0 ? 50 + (50 * value) / most : 100 - value]];
  });
  if (points.length < 2) return null;
  const area = (/** @type {string} */ className, /** @type {number} */ edge) =>
    shape("path", { class: className, d: `M${points[0][0]} ${edge}L${points.join(" ")}V${edge}z` });
  const [title, ...scale] =
    leads.length > 0
      ? ["The lead in points", `W+${most}`, "0", `B+${most}`]
      : ["White's winning chance", "100%", "50%", "0%"];
  return Object.assign(graph(title, scale, axis, [area("of-black", 0), area("of-white", 100)]), { id: "evaluation" });
}

/** Writes seconds as `1:30:00` or `2:05`. @param {number} seconds */
export function clockText(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => String(Math.floor(part)));
  return parts
    .slice(seconds >= 3600 ? 0 : 1)
    .map((part, place) => part.padStart(place ? 2 : 1, "0"))
    .join(":");
}

/** @param {GameStep[]} mainLine @param {PlyAxis} axis */
export function clockGraph(mainLine, axis) {
  const timed = mainLine.filter(({ notes }) => notes.clock !== null);
  const most = Math.max(...timed.map(({ notes }) => notes.clock ?? 0));
  if (timed.length < 2 || most === 0) return null;
  const curves = ["white", "black"].map((side) => {
    const own = timed.filter(({ notes }) => notes.side === side);
    const points = own.map(({ index, notes }) => [index, 100 - (100 * (notes.clock ?? 0)) / most]);
    return shape("polyline", { class: `clock-${side}`, points: points.join(" ") });
  });
  const scale = [most, most / 2, 0].map(clockText);
  return Object.assign(graph("Time left, in each side's colour", scale, axis, curves), { id: "clocks" });
}
