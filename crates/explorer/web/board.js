// The server's drawing of a board, with coordinates and a button on each point.

import { drawing, element } from "./dom.js";

const PROMOTIONS = Object.entries({ q: "Queen", r: "Rook", b: "Bishop", n: "Knight" });

/** The page holds the choice, so that it lasts from view to view. */
export function flipButton() {
  const onclick = () => document.body.classList.toggle("flipped");
  return element("button", { type: "button", id: "button-Flip", onclick }, "Flip");
}

/** @param {number} side @param {HTMLElement[]} buttons In reading order. */
export function pointGrid(side, buttons) {
  const grid = element("div", { className: "points" }, ...buttons);
  grid.style.gridTemplate = `repeat(${side}, minmax(0, 1fr)) / repeat(${side}, minmax(0, 1fr))`;
  return grid;
}

/**
 * @param {import("./dom.js").Info} info
 * @param {string} markup
 * @param {{legal: string[], popular: string[], play: (move: string) => void}} [moves]
 */
export function board(info, markup, moves) {
  const side = info.size ?? 8;
  const files = [...(info.game === "go" ? "ABCDEFGHJKLMNOPQRSTUVWXYZ" : "abcdefgh").slice(0, side)];
  const rows = files.map((_, index) => String(side - index));
  const labels = (/** @type {string} */ className, /** @type {string[]} */ texts) =>
    element("div", { className }, ...texts.map((text) => element("span", {}, text)));
  const parts = [drawing(markup), labels("files", files), labels("rows", rows)];
  const frame = element("div", { className: `board ${info.game}` }, ...parts);
  if (!moves) return frame;

  const names = rows.flatMap((row) => files.map((file) => file + row));
  let origin = "";
  const promotion = element("div", { className: "promotion", role: "group", ariaLabel: "Promote to" });
  const promote = (/** @type {string} */ squares) =>
    PROMOTIONS.map(([letter, piece]) =>
      element("button", { type: "button", onclick: () => moves.play(squares + letter) }, piece),
    );
  /** @param {string} name */
  const moveTo = (name) =>
    moves.legal.find((move) => (info.game === "go" ? move === name : origin !== "" && move.startsWith(origin + name)));
  const buttons = names.map((name) => {
    const place = info.game === "go" ? moves.popular.indexOf(name) : -1;
    const onclick = () => {
      const move = moveTo(name);
      if (move && origin && move !== origin + name) return promotion.replaceChildren(...promote(origin + name));
      promotion.replaceChildren();
      if (move) return moves.play(move);
      origin = origin !== name && moves.legal.some((legal) => legal.startsWith(name)) ? name : "";
      buttons.forEach(
        (each, index) => (each.className = names[index] === origin ? "chosen" : moveTo(names[index]) ? "target" : ""),
      );
    };
    const disabled = info.game === "go" && !moveTo(name);
    // The table of continuations is the way in for the keyboard; 361 tab stops would not be.
    return element(
      "button",
      { type: "button", ariaLabel: name, tabIndex: -1, className: place < 0 ? "" : "popular", disabled, onclick },
      place >= 0 && "abcde"[place],
    );
  });
  frame.append(pointGrid(side, buttons), promotion);
  return frame;
}
