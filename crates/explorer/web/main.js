// Shows the view that the address names. Start here; `views/` has one module for each.
//
// A view first draws its board and controls from the address alone, and again when the server has answered. So input
// never waits for a reply, and never meets a board that is out of date.

import { address, currentAddress, parse, redirect, refiltered, watchAddress } from "./address.js";
import { ask, askAfresh } from "./api.js";
import { layout } from "./controls.js";
import { block, element, redraw, update } from "./dom.js";
import { kindName } from "./games.js";
import { bindKeys, listenForInput, scrolled, whenReleased } from "./input.js";
import { count } from "./results.js";
import { offerThemes } from "./theme.js";
import { game } from "./views/game.js";
import { network } from "./views/network.js";
import { joseki, openings } from "./views/openings.js";
import { patterns } from "./views/patterns.js";
import { search } from "./views/search.js";
import { spectrum } from "./views/spectrum.js";

/** The milliseconds between two requests for the server's progress. */
const POLLING = 400;

offerThemes(part("#theme"));
/** @type {import("./api.js").InfoReply} */
const info = await ask("info");
const VIEWS = [
  { name: "openings", title: "Openings", show: openings, suits: true },
  { name: "joseki", title: "Joseki", show: joseki, suits: info.corner_reach !== null },
  { name: "search", title: "Search", show: search, suits: true },
  { name: "game", title: "A game", show: game, suits: true },
  { name: "network", title: "Network", show: network, suits: info.pattern !== null },
  { name: "patterns", title: "Patterns", show: patterns, suits: info.pattern !== null },
  { name: "spectrum", title: "Spectrum", show: spectrum, suits: info.pattern !== null },
];

let lastVisit = new AbortController();
let shownName = "";
/** The messages on what the last visit has taken out of the address. @type {Map<string, string>} */
let corrections = new Map();

/** @param {string} selector */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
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
  const text = problems.join(" ");
  if (part("#problem").textContent !== text) part("#problem").textContent = text;
  part("#problem").hidden = problems.length === 0;
}

/** Says what the server is working on, for as long as a view waits. @param {() => boolean} isWaiting */
async function showProgress(isWaiting) {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, POLLING));
    if (!isWaiting()) return;
    /** @type {{tasks: {title: string, share: number | null}[]}} */
    const { tasks } = await askAfresh("progress").catch(() => ({ tasks: [] }));
    if (!isWaiting()) return;
    const bars = tasks.map(({ title, share }) =>
      block("", `${title}… `, element("progress", { ariaLabel: title, ...(share === null ? {} : { value: share }) })),
    );
    update(part("#working"), bars);
  }
}

async function show() {
  lastVisit.abort();
  lastVisit = new AbortController();
  delete part("main").dataset.address;
  bindKeys({});
  const { signal } = lastVisit;
  const hash = currentAddress();
  const { view: name, parameters } = parse();
  const isOver = () => signal.aborted;
  const ifCurrent = (/** @type {() => void} */ draw) => whenReleased(() => isOver() || draw());
  const problems = corrections;
  corrections = new Map();

  /** @type {import("./api.js").PageVisit} */
  const visit = {
    info,
    parameters,
    problems,
    isOver,
    signal,
    correct: (target) => {
      corrections = problems;
      redirect(target);
    },
    show: (parts, keys = {}) => {
      if (!isOver()) bindKeys(keys);
      ifCurrent(() => {
        redraw(part("main"), [layout(name, parts)]);
        showProblems([...problems.values()]);
        if (name !== shownName) scrollTo(0, scrolled.get(hash) ?? 0);
        shownName = name;
        sessionStorage.setItem(name, hash);
        showNavigation(name);
      });
    },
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

part("#collection").textContent = `· ${count(info.games, "game")} of ${kindName(info)}`;
showNavigation("");
listenForInput();
watchAddress(show);
await show();
