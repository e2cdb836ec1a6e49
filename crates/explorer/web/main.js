// Shows the view that the address names. Start here; `views/` has one module for each.

import { address, go, parse, refiltered } from "./address.js";
import { ask } from "./api.js";
import { block, element, update } from "./dom.js";
import { kindName } from "./games.js";
import { count } from "./results.js";
import { game } from "./views/game.js";
import { joseki, openings } from "./views/openings.js";
import { patterns } from "./views/patterns.js";
import { search } from "./views/search.js";
import { spectrum } from "./views/spectrum.js";

/** The milliseconds between two requests for the server's progress. */
const POLLING = 400;

/** @type {import("./api.js").InfoReply} */
const info = await ask("info");
const VIEWS = [
  { name: "openings", title: "Openings", show: openings, suits: true },
  { name: "joseki", title: "Joseki", show: joseki, suits: info.corner_reach !== null },
  { name: "search", title: "Search", show: search, suits: true },
  { name: "game", title: "A game", show: game, suits: true },
  { name: "patterns", title: "Patterns", show: patterns, suits: info.pattern !== null },
  { name: "spectrum", title: "Spectrum", show: spectrum, suits: info.pattern !== null },
];

/** The scroll position at which each address was left for a game. @type {Map<string, number>} */
const scrolled = new Map();
let lastVisit = new AbortController();
let shownName = "";
/** @type {Record<string, () => void>} */
let keys = {};
/**
 * The redraws that wait for the mouse button's release, so that no link moves from under a click.
 * @type {(() => void)[] | null}
 */
let heldBack = null;

/** @param {string} selector */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {() => void} draw */
function whenReleased(draw) {
  if (heldBack) heldBack.push(draw);
  else draw();
}

/** Shows a link to each view, at the address where it was left. @param {string} current */
function showNavigation(current) {
  const links = VIEWS.filter(({ suits }) => suits).map(({ name, title }) => {
    const href = refiltered(sessionStorage.getItem(name) ?? address(name));
    return element("a", { href, ariaCurrent: name === current ? "page" : null }, title);
  });
  update(part("nav"), links);
}

/** @param {string[]} problems */
function showProblems(problems) {
  part("#problem").textContent = problems.join(" ");
  part("#problem").hidden = problems.length === 0;
}

/** Says what the server is working on, for as long as a view waits. @param {() => boolean} isWaiting */
async function showProgress(isWaiting) {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, POLLING));
    if (!isWaiting()) return;
    /** @type {{tasks: {title: string, share: number | null}[]}} */
    const { tasks } = await ask("progress").catch(() => ({ tasks: [] }));
    if (!isWaiting()) return;
    const bars = tasks.map(({ title, share }) =>
      block("", `${title}… `, element("progress", share === null ? {} : { value: share })),
    );
    update(part("#working"), bars);
  }
}

async function show() {
  lastVisit.abort();
  lastVisit = new AbortController();
  const { signal } = lastVisit;
  const hash = location.hash;
  const { view: name, parameters } = parse();
  const isOver = () => signal.aborted;
  const ifCurrent = (/** @type {() => void} */ draw) => whenReleased(() => isOver() || draw());

  /** @type {import("./api.js").PageVisit} */
  const visit = {
    info,
    parameters,
    ignored: new Map(),
    isOver,
    signal,
    show: (content, ownKeys = {}) =>
      ifCurrent(() => {
        update(part("main"), [element("div", { id: `view-${name}`, className: "split" }, ...content)]);
        showProblems([...visit.ignored.values()].map((problem) => `Left out, as it cannot be used. ${problem}.`));
        if (name !== shownName) scrollTo(0, scrolled.get(hash) ?? 0);
        shownName = name;
        keys = ownKeys;
        sessionStorage.setItem(name, hash);
        showNavigation(name);
      }),
  };

  let isDone = false;
  showProgress(() => !isDone && !isOver());
  try {
    const view = VIEWS.find((each) => each.name === name);
    if (!view) throw new Error(`There is no view called '${name}'.`);
    await view.show(visit);
  } catch (error) {
    if (!isOver()) sessionStorage.removeItem(name);
    ifCurrent(() => showProblems([error instanceof Error ? error.message : String(error)]));
  }
  isDone = true;
  ifCurrent(() => {
    update(part("#working"), []);
    part("main").dataset.address = hash;
  });
}

/** Submits the focused field, as not every click takes the focus from it. @param {MouseEvent} event */
function sendTyping(event) {
  const typing = document.activeElement;
  if (typing instanceof HTMLInputElement && event.target !== typing) typing.blur();
}

/** Follows a link under the current filters, which its own click may have just changed. @param {MouseEvent} event */
function followLink(event) {
  const target = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!target || !target.startsWith("#/") || event.defaultPrevented) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (event.target instanceof Element && event.target.closest("#games")) scrolled.set(location.hash, scrollY);
  go(refiltered(target));
}

/** @param {KeyboardEvent} event */
function followKey(event) {
  const action = keys[event.key];
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (!action || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

function release() {
  // The redraws wait for the click event, which comes right after the release.
  setTimeout(() => {
    const waiting = heldBack ?? [];
    heldBack = null;
    waiting.forEach((draw) => draw());
  });
}

part("#collection").textContent = `· ${count(info.games, "game")} of ${kindName(info)}`;
showNavigation("");
addEventListener("hashchange", show);
addEventListener("keydown", followKey);
addEventListener("click", sendTyping, true);
addEventListener("click", followLink);
addEventListener("pointerdown", (event) => {
  // Only links and buttons hold back redraws, as an open menu would swallow the release.
  const isOnControl = event.target instanceof Element && event.target.closest("a, button") !== null;
  if (isOnControl && event.button === 0) heldBack ??= [];
});
for (const ending of ["pointerup", "pointercancel", "dragend", "blur"]) addEventListener(ending, release);
await show();
