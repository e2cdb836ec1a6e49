// Draws a position as SVG, with one unit between neighbouring points.

import { shape } from "../dom.js";
import { letteredMove, noteShape } from "./marks.js";
import { pointsIn } from "./points.js";
import { circle, displayed, rectangle, text } from "./shapes.js";

/** @import { Area, Grid, Point } from "./points.js" */

/** @typedef {object} BoardPicture
 * @property {Grid} grid
 * @property {string[]} rows The rows of the board, in the symbols of a FEN or of a Go shape.
 * @property {string} description
 * @property {Area} [area] The part of the board that is drawn.
 * @property {boolean} [isFlipped]
 * @property {Point[]} [last] The points of the last move.
 * @property {Map<string, number>} [numbers] The move number of each stone, by the name of its point.
 * @property {import("./marks.js").MoveMark[]} [marks]
 * @property {import("./marks.js").BoardNote[]} [notes]
 * @property {Area | null} [region] The area outside which the board is dimmed.
 */

/** The room for the coordinates, on the left and below. */
export const MARGIN = { go: 0.9, chess: 0.35 };
/**
 * The outline of each piece and the lines on it, in a square of 100.
 * @type {Record<string, {body: string, lines: string}>}
 */
const PIECES = await (await fetch("pieces.json")).json();

/** @param {BoardPicture} picture */
export function draw(picture) {
  const { grid, description, area = grid.whole } = picture;
  const margin = MARGIN[grid.game];
  const viewBox = [area.left - 0.5 - margin, area.top - 0.5, area.width + margin, area.height + margin].join(" ");
  const parts = grid.game === "go" ? goBoard(picture, area) : chessBoard(picture);
  const marks = (picture.marks ?? [])
    .map((each, place, all) => letteredMove(picture, each, all.slice(0, place)))
    .reverse();
  return shape(
    "svg",
    { viewBox, role: "img", "aria-label": description },
    ...parts,
    shape("g", {}, ...marks, ...(picture.notes ?? []).map((note) => noteShape(picture, note))),
    shape("g", { class: "preview" }),
    coordinates(picture, area),
  );
}

/** @param {string} letter The piece's letter in a FEN. @param {Point} point */
export function piece(letter, { x, y }) {
  const { body = "", lines = "" } = PIECES[letter.toLowerCase()] ?? {};
  const transform = `translate(${x - 0.5} ${y - 0.5}) scale(.01)`;
  return shape(
    "g",
    { class: `piece ${letter < "a" ? "white" : "black"}`, transform, "data-piece": letter, "data-at": `${x},${y}` },
    shape("path", { d: body }),
    shape("path", { class: "details", d: lines }),
  );
}

/** @param {BoardPicture} picture */
function chessBoard(picture) {
  const { grid, rows, last = [] } = picture;
  const square = (/** @type {string} */ className, /** @type {Point} */ { x, y }) =>
    rectangle(className, { left: x, top: y, width: 1, height: 1 });
  const points = pointsIn(grid.whole).sort((a, b) => b.y - a.y);
  const dark = points.filter(({ x, y }) => (x + y) % 2 === 1);
  const occupied = points.filter(({ x, y }) => rows[y][x] !== ".");
  return [
    shape("g", {}, rectangle("light", grid.whole), ...dark.map((point) => square("dark", point))),
    shape("g", {}, ...last.map((point) => square("last", displayed(picture, point)))),
    shape("g", {}, ...occupied.map((point) => piece(rows[point.y][point.x], displayed(picture, point)))),
  ];
}

/** Draws one symbol of a Go shape. @param {string} symbol @param {Point} point */
export function stone(symbol, point) {
  const color = "Xb*".includes(symbol) ? "black" : "white";
  if (symbol === "?") return text("any", point, "?");
  if (symbol === "*") return circle("stone black awaited", point, 0.42);
  return "XObw".includes(symbol) && circle(`stone ${color}`, point, "XO".includes(symbol) ? 0.47 : 0.26);
}

/** @param {BoardPicture} picture @param {Area} area */
function goBoard({ grid, rows, last = [], numbers, region }, area) {
  const points = pointsIn(area);
  const labels = points.flatMap((point) => {
    const number = rows[point.y][point.x] !== "." && numbers?.get(grid.name(point));
    return number ? text(`on-${rows[point.y][point.x] === "X" ? "black" : "white"}`, point, String(number)) : [];
  });
  return [
    shape("g", {}, rectangle("wood", area), lines(grid.size, area), ...stars(grid.size, points)),
    shape("g", {}, ...points.map((point) => stone(rows[point.y][point.x], point)), ...labels),
    shape("g", {}, ...last.map((point) => circle("last", point, 0.5)), ...(region ? dimmed(area, region) : [])),
  ];
}

/** Draws the grid, whose lines run on where the board continues. @param {number} size @param {Area} area */
function lines(size, { left, top, width, height }) {
  const span = (/** @type {number} */ first, /** @type {number} */ length) => ({
    from: Math.max(first - 0.5, 0),
    to: Math.min(first + length - 0.5, size - 1),
  });
  const across = span(left, width);
  const down = span(top, height);
  const columns = Array.from({ length: width }, (_, x) => `M${left + x} ${down.from}V${down.to}`);
  const rows = Array.from({ length: height }, (_, y) => `M${across.from} ${top + y}H${across.to}`);
  return shape("path", { class: "lines", d: [...columns, ...rows].join("") });
}

/** @param {number} size @param {Point[]} points */
function stars(size, points) {
  const near = size >= 13 ? 3 : 2;
  const starLines = size < 7 ? [] : [near, size - 1 - near, ...(size >= 15 ? [(size - 1) / 2] : [])];
  const starred = points.filter(({ x, y }) => starLines.includes(x) && starLines.includes(y));
  return starred.map((point) => circle("star", point, 0.11));
}

/** @param {Area} area @param {Area} region */
function dimmed(area, region) {
  const outline = (/** @type {Area} */ { left, top, width, height }) =>
    `M${left - 0.5} ${top - 0.5}h${width}v${height}h${-width}z`;
  return [shape("path", { class: "dimmed", d: outline(area) + outline(region) }), rectangle("region", region)];
}

/** @param {BoardPicture} picture @param {Area} area */
function coordinates(picture, { left, top, width, height }) {
  const { grid } = picture;
  const beside = 0.5 + MARGIN[grid.game] / 2;
  const columns = Array.from({ length: width }, (_, place) => {
    const x = left + place;
    return text("", { x: displayed(picture, { x, y: 0 }).x, y: top + height - 1 + beside }, grid.letters[x]);
  });
  const rows = Array.from({ length: height }, (_, place) => {
    const y = top + place;
    return text("", { x: left - beside, y: displayed(picture, { x: 0, y }).y }, String(grid.size - y));
  });
  return shape("g", { class: "coordinates" }, ...columns, ...rows);
}
