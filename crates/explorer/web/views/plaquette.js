// The editor of a Go pattern. The pattern keeps the user's orientation, whichever one the network stores.

import { address, go } from "../address.js";
import { stone } from "../board/drawing.js";
import { choice, controls } from "../controls.js";
import { block, element, remark, shape } from "../dom.js";

/** @typedef {{x: number, y: number, symbol: string}} Cell */

/** Returns a pattern's cells, with the short rows of a diamond centred. @param {string} pattern @returns {Cell[]} */
function cellsOf(pattern) {
  const rows = pattern.split("/");
  return rows.flatMap((row, y) =>
    [...row].map((symbol, place) => ({ x: (rows.length - row.length) / 2 + place, y, symbol })),
  );
}

/** Returns whether a text has the same outline as a pattern. @param {string} text @param {string} pattern */
export function isDrawnLike(text, pattern) {
  const outline = (/** @type {string} */ each) => each.replace(/[#.XOxo]/g, ".");
  return outline(text) === outline(pattern);
}

/** @param {string} pattern @param {boolean} hasAtaris */
export function plaquetteEditor(pattern, hasAtaris) {
  const cells = cellsOf(pattern);
  const side = pattern.split("/").length;
  const middle = (side - 1) / 2;
  const redraw = (/** @type {(cell: Cell) => string} */ change) => {
    const symbols = cells.map((cell) => (cell.symbol === "*" ? "*" : change(cell)));
    go(address("patterns", { node: pattern.replace(/[^/]/g, () => symbols.shift() ?? "") }));
  };

  const buttons = cells.map((cell) => {
    const isNearest = Math.abs(cell.x - middle) + Math.abs(cell.y - middle) === 1;
    const cycle = hasAtaris && isNearest ? ".XOxo." : ".XO.";
    const next = cycle[cycle.indexOf(cell.symbol) + 1];
    const made = element("button", {
      type: "button",
      ariaLabel: `Column ${cell.x + 1}, row ${cell.y + 1}`,
      disabled: "*#".includes(cell.symbol),
      onclick: () => redraw((each) => (each === cell ? next : each.symbol)),
    });
    made.style.gridArea = `${cell.y + 1} / ${cell.x + 1}`;
    return made;
  });
  const layer = block("points", ...buttons);
  layer.style.gridTemplate = `repeat(${side}, 1fr) / repeat(${side}, 1fr)`;

  const ataris = hasAtaris && " A triangle marks a stone in atari.";
  return [
    block("board plaquette", picture(pattern, cells, side), layer),
    remark("Black plays at the cross. Press a point to change its stone.", ataris),
    edgeChoices(cells, middle, redraw),
  ];
}

/** @param {string} pattern @param {Cell[]} cells @param {number} side */
function picture(pattern, cells, side) {
  const middle = (side - 1) / 2;
  const reach = (/** @type {number} */ x, /** @type {number} */ y) =>
    cells.some((cell) => cell.x === x && cell.y === y && cell.symbol === "#") ? 0 : 0.5;
  const onBoard = cells.filter(({ symbol }) => symbol !== "#");
  const wood = onBoard.map(({ x, y }) => `M${x - 0.5} ${y - 0.5}h1v1h-1z`);
  const lines = onBoard.flatMap(({ x, y }) => [
    `M${x - reach(x - 1, middle)} ${y}H${x + reach(x + 1, middle)}`,
    `M${x} ${y - reach(middle, y - 1)}V${y + reach(middle, y + 1)}`,
  ]);
  const stones = onBoard.flatMap(({ x, y, symbol }) => [
    symbol === "*"
      ? shape("path", { class: "cross", d: `M${x - 0.27} ${y - 0.27}l.54 .54m0-.54l-.54 .54` })
      : stone(symbol.toUpperCase(), { x, y }),
    "xo".includes(symbol) &&
      shape("path", { class: symbol === "x" ? "on-black" : "on-white", d: `M${x} ${y - 0.25}l.22 .38h-.44z` }),
  ]);
  return shape(
    "svg",
    { viewBox: `-.5 -.5 ${side} ${side}`, role: "img", "aria-label": pattern },
    shape("path", { class: "wood", d: wood.join("") }),
    shape("path", { class: "lines", d: lines.join("") }),
    ...stones,
  );
}

/** @param {Cell[]} cells @param {number} middle @param {(change: (cell: Cell) => string) => void} redraw */
function edgeChoices(cells, middle, redraw) {
  const off = cells.filter(({ symbol }) => symbol === "#");
  const linesOff = {
    y: off.filter(({ x, y }) => x === middle && y < middle).length,
    x: off.filter(({ x, y }) => y === middle && x < middle).length,
  };
  const options = [["0", "Far"], ...(middle > 1 ? [["1", "One line away"]] : []), [String(middle), "At the move"]];
  const edge = (/** @type {string} */ label, /** @type {"x" | "y"} */ axis) =>
    choice(label, String(linesOff[axis]), options, (value) => {
      const first = { ...linesOff, [axis]: Number(value) };
      redraw(({ x, y, symbol }) => (x < first.x || y < first.y ? "#" : symbol.replace("#", ".")));
    });
  return controls(edge("Upper edge", "y"), edge("Left edge", "x"));
}
