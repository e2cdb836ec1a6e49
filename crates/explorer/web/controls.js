// Buttons, fields and tables. A redraw keeps old elements, so a handler must take its element from the event.

import { block, element } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** @param {Event} event */
function valueOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget).value.trim();
}

/**
 * Makes a button. One without an action does nothing, but can still be reached by keyboard.
 * @param {string} label
 * @param {(() => void) | false} action
 */
export function button(label, action) {
  const properties = { id: `button-${label}`, ariaDisabled: action ? null : "true", onclick: action || null };
  return element("button", { type: "button", ...properties }, label);
}

/**
 * Makes one of several buttons of which exactly one is chosen.
 * @param {string} label
 * @param {boolean} isChosen
 * @param {() => void} onclick
 * @param {Child} [face]
 */
export function toggle(label, isChosen, onclick, face = label) {
  return element(
    "button",
    { type: "button", ariaLabel: label, title: label, ariaPressed: String(isChosen), onclick },
    face,
  );
}

/**
 * @param {string} label @param {string | null} value @param {(value: string) => void} commit
 * @param {{example?: string, isInvalid?: boolean, isWide?: boolean, suggest?: (typed: string) => Promise<string[]>}}
 *   [options]
 */
export function field(label, value, commit, { example = "", isInvalid, isWide, suggest } = {}) {
  const input = element("input", {
    id: `field-${label}`,
    value: value ?? "",
    placeholder: example,
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: false,
    ariaInvalid: isInvalid ? "true" : null,
    onchange: (event) => commit(valueOf(event)),
  });
  if (suggest) {
    input.setAttribute("list", "names");
    input.oninput = input.onfocus = (/** @type {Event} */ event) =>
      offer(/** @type {HTMLInputElement} */ (event.currentTarget), suggest);
  }
  return element("label", { className: isWide ? "whole-row" : "" }, label, input);
}

/** @param {HTMLInputElement} input @param {(typed: string) => Promise<string[]>} suggest */
async function offer(input, suggest) {
  const typed = input.value;
  const names = await suggest(typed).catch(() => []);
  if (input.value !== typed || input !== document.activeElement) return;
  input.list?.replaceChildren(...names.map((value) => element("option", { value })));
}

/**
 * @param {string} label
 * @param {string | null} value
 * @param {Record<string, string> | string[][]} options The text for each value.
 * @param {(value: string) => void} commit
 */
export function choice(label, value, options, commit) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  // An address may have a value that is not among the options, and the menu must not show another in its place.
  const all = value && !pairs.some(([each]) => each === value) ? [...pairs, [value, value]] : pairs;
  const items = all.map(([each, text]) => element("option", { value: each, selected: each === (value ?? "") }, text));
  const onchange = (/** @type {Event} */ event) => commit(valueOf(event));
  return element("label", {}, label, element("select", { id: `field-${label}`, ariaLabel: label, onchange }, ...items));
}

/** Makes the row of buttons under a board. @param {...Child} children */
export function steps(...children) {
  return block("controls steps", ...children);
}

/** @param {...Child} children */
export function controls(...children) {
  return block("controls", ...children);
}

/**
 * The parts of a view. The stage has the board, and `found` the moves beside it. On a phone those two come first.
 * @typedef {object} ViewParts
 * @property {Child[]} stage
 * @property {Child[]} [belowStage]
 * @property {Child} [filters]
 * @property {Child[]} found
 * @property {Child} [games]
 * @property {boolean} [isStale] Whether the results are still those of the last address.
 * @property {"narrow" | "wide"} [stageWidth]
 */

/** @param {string} view @param {ViewParts} parts */
export function layout(view, { stage, belowStage = [], filters, found, games, isStale, stageWidth }) {
  return element(
    "div",
    { id: `view-${view}`, className: `split ${stageWidth ?? "usual"}-stage` },
    block("column", block("stage", ...stage), block("below-stage", ...belowStage), filters),
    element("div", { className: "column", ariaBusy: isStale ? "true" : null }, block("found", ...found), games),
  );
}
