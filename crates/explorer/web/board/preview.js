// Shows on the board the move of the row that is under the pointer, or that has the focus.

import { update } from "../dom.js";
import { STONES } from "../rules/go.js";
import { stone } from "./drawing.js";
import { noteShape } from "./marks.js";

/** @type {import("./drawing.js").BoardPicture | null} */
let picture = null;
const canHover = matchMedia("(hover: hover)");

/**
 * Makes an element show a move on the board.
 * @param {HTMLElement} row @param {string} move @param {import("../api.js").Color} side
 */
export function previewing(row, move, side) {
  Object.assign(row.dataset, { move, side });
  return row;
}

/** Sets the board that moves are shown on. @param {import("./drawing.js").BoardPicture} shown */
export function previewOn(shown) {
  picture = shown;
  showPreview();
}

function showPreview() {
  const layer = document.querySelector(".board .preview");
  if (!layer || !picture) return;
  const hovered = canHover.matches ? document.querySelector("[data-move]:hover") : null;
  const row = hovered ?? document.querySelector("[data-move] :focus-visible")?.closest("[data-move]");
  const move = row instanceof HTMLElement && !row.closest("[aria-busy]") ? row.dataset : {};
  const { grid } = picture;
  const [from, to] = grid.pointsOf(move.move ?? "");
  const arrow =
    to && noteShape(picture, { shape: "arrow", point: grid.name(from), end: grid.name(to), color: "green" });
  update(layer, [arrow ?? (from && stone(STONES[move.side === "black" ? "black" : "white"], from))]);
}

for (const change of ["pointerover", "pointerout", "focusin", "focusout"]) {
  // The browser updates `:hover` and the focus only after the event.
  addEventListener(change, () => requestAnimationFrame(showPreview));
}
