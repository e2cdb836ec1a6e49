// Draws what lies on a board above its pieces: lettered moves, and the arrows and marks of notes.

import { shape } from "../dom.js";
import { circle, displayed, text } from "./shapes.js";

/** @import { BoardPicture } from "./drawing.js" */
/** @import { Point } from "./points.js" */
/** A move that is marked with a letter. @typedef {{points: Point[], letter: string, note?: string}} MoveMark */
/**
 * An arrow or a mark, as `/api/notes` gives it.
 * @typedef {{shape: string, point: string, end?: string | null, color?: string | null, text?: string | null}} BoardNote
 */

/** The outline of each shape of mark around its point. @type {Record<string, string>} */
const OUTLINES = {
  square: "M-.24-.24h.48v.48h-.48z",
  triangle: "M0-.32l.28 .48h-.56z",
  cross: "M-.22-.22l.44 .44m0-.44l-.44 .44",
};
/** The radius of a coloured ring, which in Go lies around a lettered disc. */
const RING = { chess: 0.44, go: 0.58 };
const LONGEST_LABEL = 3;

/** @param {BoardPicture} picture @param {BoardNote} note */
export function noteShape(picture, note) {
  const { grid, rows } = picture;
  const [start, end] = [note.point, note.end ?? ""].map((name) => grid.point(name));
  if (!start) return null;
  const from = displayed(picture, start);
  const under = { X: "over-black", O: "over-white" }[rows[start.y][start.x]] ?? "over-wood";
  const origin = { x: 0, y: 0 };
  const placed = (/** @type {(SVGElement | false)[]} */ ...parts) =>
    shape("g", { class: `drawn ${note.color ?? under}`, transform: `translate(${from.x} ${from.y})` }, ...parts);

  if (end) return placed(arrow(from, displayed(picture, end), note.shape === "arrow"));
  if (note.shape === "label") {
    const letters = [...(note.text ?? "")].slice(0, LONGEST_LABEL).join("");
    return placed(under === "over-wood" && circle("wood", origin, 0.42), text("label", origin, letters));
  }
  const outline = OUTLINES[note.shape];
  return placed(
    outline
      ? shape("path", { class: "outline", d: outline })
      : circle("outline", origin, note.color ? RING[grid.game] : 0.26),
  );
}

/**
 * Draws an arrow or a line that starts at the origin.
 * @param {Point} from @param {Point} to @param {boolean} hasHead
 */
function arrow(from, to, hasHead) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const d = hasHead ? `M.2-.08H${length - 0.4}v-.17l.45 .25l-.45 .25v-.17H.2z` : `M0-.06H${length}v.12H0z`;
  return shape("path", { class: "arrow", d, transform: `rotate(${degrees})` });
}

/**
 * Draws a lettered disc, which in chess lies at the head of an arrow.
 * @param {BoardPicture} picture
 * @param {MoveMark} mark
 * @param {MoveMark[]} earlier
 */
export function letteredMove(picture, { points, letter, note }, earlier) {
  const [from, to = from] = points.map((point) => displayed(picture, point));
  if (!from) return null;
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  // An arrow stops short of earlier arrows that end on the same square.
  const rivals = earlier.filter((other) => other.points[1]?.x === points[1]?.x && other.points[1]?.y === points[1]?.y);
  const back = length && (0.55 * rivals.length) / length;
  const end = { x: to.x + (from.x - to.x) * back, y: to.y + (from.y - to.y) * back };
  const badge = shape(
    "g",
    { transform: `translate(${end.x} ${end.y}) scale(${length ? 0.5 : 1})` },
    circle("", { x: 0, y: 0 }, note ? 0.54 : 0.42),
    text("letter", { x: 0, y: note ? -0.24 : 0 }, letter),
    note && text("figure", { x: 0, y: 0.22 }, note),
  );
  const arrow = length > 0 && shape("path", { d: `M${from.x} ${from.y}L${end.x} ${end.y}` });
  return shape("g", { class: "mark", "data-letter": letter }, arrow, badge);
}
