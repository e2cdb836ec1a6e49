// The simple shapes that boards and their marks are made of. One unit lies between neighbouring points.

import { shape } from "../dom.js";

/** @import { BoardPicture } from "./drawing.js" */
/** @import { Area, Point } from "./points.js" */

/** Returns where a point is drawn on a board that may be flipped. @param {BoardPicture} picture @param {Point} point */
export function displayed({ grid, isFlipped }, { x, y }) {
  return isFlipped ? { x: grid.size - 1 - x, y: grid.size - 1 - y } : { x, y };
}

/** @param {string} className @param {Area} area */
export function rectangle(className, { left, top, width, height }) {
  return shape("rect", { class: className, x: left - 0.5, y: top - 0.5, width, height });
}

/** @param {string} className @param {Point} point @param {number} r */
export function circle(className, { x, y }, r) {
  return shape("circle", { class: className, cx: x, cy: y, r });
}

/**
 * Draws text. Browsers misplace type of less than a pixel, so it is set large and scaled down.
 * @param {string} className
 * @param {Point} point
 * @param {string} content
 */
export function text(className, { x, y }, content) {
  return shape("text", { class: className, dy: ".35em", transform: `translate(${x} ${y}) scale(.01)` }, content);
}
