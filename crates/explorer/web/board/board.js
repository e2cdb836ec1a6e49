// A board with a button on each point, for the mouse, a finger and the keyboard.

import { adjusted, parse, redirect } from "../address.js";
import { button } from "../controls.js";
import { afterRedraw, block, element } from "../dom.js";
import { MARGIN, draw } from "./drawing.js";
import { carryPiece, dropPiece, slidePieces } from "./motion.js";
import { areaAround, contains, pointsIn } from "./points.js";
import { previewOn } from "./preview.js";
import { displayed } from "./shapes.js";

/** @import { Area, Point } from "./points.js" */
/** @typedef {object} BoardHandlers
 * @property {(point: Point, event: MouseEvent) => void} press
 * @property {(from: Point, to: Point) => void} [drag]
 * @property {(point: Point) => string} [look] The classes of a point's button. A finger can drag only from a `grip`.
 * @property {boolean} [sweeps] Whether a drag selects a rectangle.
 */

/** @type {Record<string, Point>} */
const STEPS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** @type {Record<string, string>} */
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** The name of the point that is the board's only stop for the Tab key. */
let cursor = "";
/** @type {Point | null} */
let dragStart = null;

/** Returns whether a chess board is displayed from Black's side, as it is by default for a player who has Black. */
export function isFlipped() {
  const { parameters } = parse();
  return (parameters.get("flip") ?? String(parameters.get("color") === "black")) === "true";
}

export function flipButton() {
  return button("Flip", () => redirect(adjusted({ flip: String(!isFlipped()) })));
}

/** @param {import("./drawing.js").BoardPicture} unturned @param {BoardHandlers} [handling] */
export function board(unturned, handling) {
  const { game } = unturned.grid;
  const picture = { ...unturned, isFlipped: game === "chess" && isFlipped() };
  afterRedraw(slidePieces);
  afterRedraw(() => previewOn(picture));
  return block(`board ${game}`, draw(picture), handling && buttons(picture, handling));
}

/** @param {import("./drawing.js").BoardPicture} picture @param {BoardHandlers} handling */
function buttons(picture, handling) {
  const { grid, rows, area = grid.whole } = picture;
  const points = pointsIn(area).map((place) => displayed(picture, place));
  const stop = points.find((point) => grid.name(point) === cursor) ?? points[0];
  const all = points.map((point) =>
    element("button", {
      type: "button",
      ariaLabel: grid.name(point),
      ariaDescription: occupant(grid.game, rows[point.y][point.x]),
      className: handling.look?.(point) ?? "",
      tabIndex: point === stop ? 0 : -1,
      onclick: (event) => handling.press(point, event),
    }),
  );

  const layer = element("div", { className: "points", role: "group", ariaLabel: "Board" }, ...all);
  const margin = MARGIN[grid.game];
  layer.style.inset = `0 0 ${(100 * margin) / (area.height + margin)}% ${(100 * margin) / (area.width + margin)}%`;
  layer.style.gridTemplate = `repeat(${area.height}, minmax(0, 1fr)) / repeat(${area.width}, minmax(0, 1fr))`;
  // A click leaves the arrow keys to step through the moves.
  layer.onmousedown = (event) => event.preventDefault();
  layer.onkeydown = (event) => moveCursor(event, area);
  if (handling.drag) followDrags(layer, picture, points, handling);
  return layer;
}

/** @param {"go" | "chess"} game @param {string} symbol */
function occupant(game, symbol) {
  if (game === "go") return { X: "black stone", O: "white stone" }[symbol] ?? null;
  const piece = PIECE_NAMES[symbol.toLowerCase()];
  return piece ? `${symbol === symbol.toLowerCase() ? "black" : "white"} ${piece}` : null;
}

/** @param {KeyboardEvent} event @param {Area} area */
function moveCursor(event, { width, height }) {
  const step = STEPS[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();

  const all = buttonsOf(event);
  const from = all.indexOf(/** @type {HTMLElement} */ (event.target));
  const to = { x: (from % width) + step.x, y: Math.floor(from / width) + step.y };
  if (!contains({ left: 0, top: 0, width, height }, to)) return;
  const next = all[to.y * width + to.x];
  all.forEach((each) => (each.tabIndex = each === next ? 0 : -1));
  cursor = next.ariaLabel ?? "";
  next.focus();
}

/** @param {Event} event */
function buttonsOf(event) {
  return /** @type {HTMLElement[]} */ ([.../** @type {HTMLElement} */ (event.currentTarget).children]);
}

/**
 * @param {HTMLElement} layer @param {import("./drawing.js").BoardPicture} picture
 * @param {Point[]} points The point of each button. @param {BoardHandlers} handling
 */
function followDrags(layer, picture, points, { drag, sweeps, look }) {
  /** Finds the point under the pointer, as touch events stay with the first button. @param {PointerEvent} event */
  const under = (event) => {
    const found = /** @type {HTMLElement} */ (document.elementFromPoint(event.clientX, event.clientY));
    return points[buttonsOf(event).indexOf(found)];
  };
  /** @param {PointerEvent} event @param {Point[]} ends */
  const showSweep = (event, ends) => {
    const areas = sweeps && ends.length > 0 ? [areaAround(ends)] : ends.map((end) => areaAround([end]));
    buttonsOf(event).forEach((each, place) =>
      each.classList.toggle(
        "swept",
        areas.some((area) => contains(area, points[place])),
      ),
    );
  };

  /** Lets the dragged piece follow the pointer. @param {PointerEvent} event @param {boolean} isHeld */
  const carry = (event, isHeld) => {
    if (!dragStart || sweeps || !look?.(dragStart).includes("grip")) return;
    const square = displayed(picture, dragStart);
    const { x, y, width } = buttonsOf(event)[square.y * picture.grid.size + square.x].getBoundingClientRect();
    carryPiece(square, isHeld ? [(event.clientX - x) / width - 0.5, (event.clientY - y) / width - 0.5] : null);
  };

  layer.onpointerdown = (event) => (dragStart = event.button === 0 ? under(event) : null);
  layer.onpointermove = (event) => {
    const here = under(event);
    carry(event, event.buttons > 0);
    if (event.buttons === 0) dragStart = null;
    showSweep(event, dragStart && here ? [dragStart, here] : []);
  };
  layer.onpointerleave = (event) => carry(event, false);
  layer.onpointerup = layer.onpointercancel = (event) => {
    const from = dragStart;
    const to = event.type === "pointerup" && under(event);
    carry(event, false);
    dragStart = null;
    showSweep(event, []);
    if (!from || !to || (from.x === to.x && from.y === to.y)) return;
    dropPiece();
    drag?.(from, to);
  };
}
