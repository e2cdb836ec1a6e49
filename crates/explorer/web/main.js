// Shows the view that the address names, so that every view can be bookmarked.

import { ask, element } from "./dom.js";
import { game } from "./game.js";
import { openings } from "./openings.js";
import { patterns } from "./patterns.js";
import { spectrum } from "./spectrum.js";

const VIEWS = new Map(Object.entries({ openings, patterns, spectrum, game }));

const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @type {import("./dom.js").Info} */
const info = await ask("info");
/** @type {import("./dom.js").View} */
let view = { content: [] };
let shownName = "";

async function show() {
  const asked = location.hash;
  const [path, query] = asked.replace(/^#\/?/, "").split("?");
  const name = path || "openings";
  try {
    const make = VIEWS.get(name);
    if (!make) throw new Error(`There is no view called '${name}'.`);
    const made = await make(info, Object.fromEntries(new URLSearchParams(query)));
    if (asked !== location.hash) return;
    const focused = document.activeElement?.id;
    view = made;
    part("main").replaceChildren(element("div", { className: "split" }, ...view.content));
    if (focused) document.getElementById(focused)?.focus();
    if (name !== shownName || name === "patterns") scrollTo(0, 0);
    shownName = name;
    part("#problem").hidden = true;
  } catch (error) {
    if (asked !== location.hash) return;
    // The last view stays, so that a mistyped filter can be corrected.
    part("#problem").textContent = error instanceof Error ? error.message : String(error);
    part("#problem").hidden = false;
  }
  document
    .querySelectorAll("nav a")
    .forEach((link) => (link.ariaCurrent = link.getAttribute("href") === `#/${shownName}` ? "page" : null));
  part("main").dataset.address = asked;
}

part("#collection").textContent =
  `· ${info.games.toLocaleString("en")} ${info.games === 1 ? "game" : "games"} of ${info.size ? `${info.size}x${info.size} Go` : "chess"}`;
addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  const action = view.keys?.[event.key];
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (!action || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
await show();
