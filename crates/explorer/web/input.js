// Handles the clicks and keys that every view treats alike.

import { currentAddress, go, redirect, refiltered } from "./address.js";

/** @type {Record<string, (() => void) | false>} */
let keys = {};
/**
 * The redraws that wait for the mouse button's release, so that no link moves from under a click.
 * @type {(() => void)[] | null}
 */
let heldBack = null;
/** The menu that the pointer last opened. @type {EventTarget | null} */
let pointedMenu = null;

/** The scroll position at which each address was left for a game. @type {Map<string, number>} */
export const scrolled = new Map();

/** Sets what each key does in the view that is shown. @param {typeof keys} actions */
export function bindKeys(actions) {
  keys = actions;
}

/** @param {() => void} draw */
export function whenReleased(draw) {
  if (heldBack) heldBack.push(draw);
  else draw();
}

function release() {
  const waiting = heldBack ?? [];
  heldBack = null;
  waiting.forEach((draw) => draw());
}

/** Releases the redraws after the click event that may follow, unless another press has begun by then. */
function releaseSoon() {
  const ofThisPress = heldBack;
  setTimeout(() => heldBack === ofThisPress && release());
}

/** @param {PointerEvent} event */
function press(event) {
  release();
  const control = event.target instanceof Element ? event.target.closest("a, button, tr, select") : null;
  // An open menu would swallow the release, so it holds nothing back.
  pointedMenu = control instanceof HTMLSelectElement ? control : null;
  if (control && !pointedMenu && event.button === 0) heldBack = [];
}

/** Submits the focused field, as not every click takes the focus from it. @param {MouseEvent} event */
function sendTyping(event) {
  const typing = document.activeElement;
  if (typing instanceof HTMLInputElement && event.target !== typing) typing.blur();
}

/**
 * Follows a link under the current filters, which its own click may have just changed. A link of the class `step` adds
 * nothing to the history, and a click anywhere in a row of the class `playable` follows its move.
 * @param {MouseEvent} event
 */
function followLink(event) {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a") ?? event.target.closest(".playable")?.querySelector("a");
  const target = link?.getAttribute("href");
  if (!link || !target?.startsWith("#/") || event.defaultPrevented) return;
  event.preventDefault();
  // The second click of a double click lands on a move of the next position, which nobody chose.
  if (event.detail === 2 && link.closest(".playable, #forecast")) return;
  if (link.closest("#games")) scrolled.set(currentAddress(), scrollY);
  (link.classList.contains("step") ? redirect : go)(refiltered(target));
}

/** @param {KeyboardEvent} event */
function followKey(event) {
  const { target, key } = event;
  const action = keys[key];
  // A menu keeps the keys that move up and down in it.
  const isInMenu = target instanceof HTMLSelectElement && key !== "ArrowLeft" && key !== "ArrowRight";
  if (!action || isInMenu || target instanceof HTMLInputElement) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

/** Gives the keys back to the view after a choice that was made with the pointer. @param {Event} event */
function leaveMenu({ target }) {
  if (target === pointedMenu && target instanceof HTMLElement) target.blur();
  pointedMenu = null;
}

export function listenForInput() {
  addEventListener("keydown", followKey);
  addEventListener("change", leaveMenu);
  addEventListener("pointerdown", press);
  addEventListener("click", sendTyping, true);
  addEventListener("click", followLink);
  addEventListener("click", release);
  for (const ending of ["pointerup", "pointercancel", "dragend", "blur"]) addEventListener(ending, releaseSoon);
}
