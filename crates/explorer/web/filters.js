// The filters, which every list of games shares.

import { FILTERS, NETWORK_FILTERS, changed, go, parse, picked, withChanges } from "./address.js";
import { ask } from "./api.js";
import { button, choice, controls, field } from "./controls.js";
import { element, remark } from "./dom.js";

/** @import { PageVisit } from "./api.js" */

/** The list of names that each key of a condition takes. @type {Record<string, string>} */
const NAMED = { player: "player", black: "player", white: "player", event: "event", opening_name: "opening_name" };
const KEYS = {
  go: ["black=", "white=", "event=", "handicap=", "black_rank=", "white_rank=", "moves=", "corner=", "file=", "tag."],
  chess: ["black=", "white=", "event=", "opening_name=", "eco=", "black_elo=", "white_elo=", "moves=", "file=", "tag."],
  chess960: ["black=", "white=", "event=", "start=", "black_elo=", "white_elo=", "moves=", "file=", "tag."],
};
const EXAMPLES = { go: "handicap=0", chess: "eco=B20..B99", chess960: "start=BBQNNRKR" };
const PHASES = {
  "": "The whole game",
  "first:30": "First 30 plies",
  "middle:30": "Middle 30 plies",
  "last:30": "Last 30 plies",
};
const GO_PHASES = {
  "": "The whole game",
  "first:50": "First 50 moves",
  "middle:50": "Middle 50 moves",
  "last:50": "Last 50 moves",
};
const MOST_OTHER_NAMES = 5;

/** The names that each typed part of a name fits, the commonest first. @type {Map<string, string[]>} */
const completions = new Map();

/**
 * Returns the filters to send to the server. The player defaults to the one given on the command line.
 * @param {Pick<PageVisit, "info" | "parameters">} visit
 */
export function filterParameters({ info, parameters }) {
  const filters = picked(parameters, FILTERS);
  if (info.player && !filters.has("player")) filters.set("player", info.player);
  return filters;
}

/**
 * Returns the filters as `filterParameters` does, but with part of a name replaced by the commonest name that has it.
 * @param {PageVisit} visit
 */
export async function completedFilters(visit) {
  const filters = filterParameters(visit);
  const text = filters.get("player");
  if (!text || text === visit.info.player || text.includes("*")) return filters;
  /** @type {{names: string[], is_whole: boolean}} */
  const { names, is_whole } = await ask("names", { text }, visit.signal);
  completions.set(text, is_whole ? [] : names);
  return withChanges(filters, { player: completions.get(text)?.[0] ?? text });
}

/** Returns the completed filters with those of the network. @param {PageVisit} visit */
export async function networkFilters(visit) {
  return new URLSearchParams([...(await completedFilters(visit)), ...picked(visit.parameters, NETWORK_FILTERS)]);
}

/** @param {string} key @param {string} text @returns {Promise<string[]>} */
async function names(key, text) {
  return (await ask("names", { key, text })).names;
}

/** Suggests the keys of a condition, and then the names for that key. @param {string[]} keys @param {string} typed */
export async function conditions(keys, typed) {
  const [, start, key, text] = /^((\w+)!?=)(.*)/.exec(typed) ?? [];
  if (!key) return keys;
  return Object.hasOwn(NAMED, key) ? (await names(NAMED[key], text)).map((name) => start + name) : [];
}

/** @param {string} name */
function setting(name) {
  return (/** @type {string} */ value) => go(changed({ [name]: value || null }));
}

/** Sets the player. Without one, the filters for a colour, a win or a loss are dropped. @param {string} player */
function setPlayer(player) {
  const result = parse().parameters.get("result");
  const lapsed = player
    ? {}
    : { color: null, opponents: null, result: result === "win" || result === "loss" ? null : result };
  go(changed({ player, ...lapsed }));
}

/**
 * Makes a field for each condition, and an empty one to add another.
 * @param {PageVisit} visit @param {URLSearchParams | null} asked
 */
function conditionFields({ info, parameters }, asked) {
  const written = parameters.getAll("where");
  const kind = info.variant === "chess960" ? "chess960" : info.game;
  return [...written, ""].map((condition, place) => {
    const commit = (/** @type {string} */ value) => {
      const all = parse().parameters.getAll("where");
      all[place] = value;
      go(changed({ where: all.filter(Boolean) }));
    };
    return field(place ? `Condition ${place + 1}` : "Condition", condition, commit, {
      example: `Anything that --where takes, such as ${EXAMPLES[kind]}`,
      isInvalid: asked !== null && condition !== "" && !asked.getAll("where").includes(condition),
      isWide: true,
      suggest: (typed) => conditions(KEYS[kind], typed),
    });
  });
}

/**
 * @param {PageVisit} visit
 * @param {URLSearchParams | null} asked The parameters that the server has taken, once it has answered.
 * @param {{more?: import("./dom.js").Child[], inCorners?: boolean}} [options] `more` has the controls of one view.
 */
export function filterPanel(visit, asked, { more = [], inCorners = false } = {}) {
  const { info, problems } = visit;
  const filters = filterParameters(visit);
  const isGo = info.game === "go";
  const hasPlayer = Boolean(filters.get("player"));
  const typed = (/** @type {string} */ label, /** @type {string} */ name, /** @type {string} */ example) =>
    field(label, filters.get(name), setting(name), { example, isInvalid: problems.has(name) });

  const [black, white] = inCorners ? ["Black (first in the corner)", "White (second)"] : ["Black", "White"];
  const colors = { "": "Either colour", white, black };
  const ownResults = hasPlayer ? { win: "The player won", loss: "The player lost" } : {};
  const results = { "": "Any", ...ownResults, white: `${white} won`, black: `${black} won`, draw: "Drawn" };
  const speeds = [["", "Any"], ...info.speeds.map((speed) => [speed, speed])];

  const playing = choice("Playing", filters.get("color"), colors, setting("color"));
  playing.querySelector("select")?.toggleAttribute("disabled", !hasPlayer);
  return element(
    "div",
    { className: "filters", role: "group", ariaLabel: "Filters" },
    controls(
      field("Player", filters.get("player"), setPlayer, {
        example: "A name, or part of one",
        suggest: (text) => names("player", text),
      }),
      playing,
      isGo ? typed("Rank of both", "level", "6d-9d") : typed("Elo of both", "level", "2400+"),
      typed("Date", "date", "1998-2007"),
      choice("Result", filters.get("result"), Object.entries(results), setting("result")),
      info.speeds.length > 0 && choice("Speed", filters.get("speed"), speeds, setting("speed")),
      ...more,
    ),
    controls(...conditionFields(visit, asked)),
    button("Clear filters", () => clearFilters(visit)),
  );
}

/** Makes the filters of the views of the network. @param {PageVisit} visit @param {URLSearchParams | null} asked */
export function networkFilterPanel(visit, asked) {
  const { info, parameters } = visit;
  const movers = { "": "The player", true: "Both sides" };
  const more = [
    choice("Phase", parameters.get("phase"), info.game === "go" ? GO_PHASES : PHASES, setting("phase")),
    filterParameters(visit).get("player") &&
      choice("Moves by", parameters.get("opponents"), movers, setting("opponents")),
  ];
  return filterPanel(visit, asked, { more });
}

/** Empties every field of the panel, also the player of the command line. @param {PageVisit} visit */
function clearFilters({ info }) {
  const none = Object.fromEntries([...FILTERS, ...NETWORK_FILTERS, "transpositions"].map((name) => [name, null]));
  go(changed({ ...none, player: info.player && "" }));
}

/** Makes a remark that lists the filters in force. @param {URLSearchParams} asked */
export function filterRemark(asked) {
  const inForce = [...picked(asked, [...FILTERS, "phase"])].filter(([, value]) => value);
  const texts = inForce.map(([name, value]) => (name === "where" ? value : `${name} ${value}`));
  const others = completions.get(parse().parameters.get("player") ?? "")?.slice(1, 1 + MOST_OTHER_NAMES) ?? [];
  const links = others.flatMap((player, place) => [
    place === 0 ? ". That part of a name also matches " : "; ",
    element("a", { href: changed({ player }), onclick: keepOwnFilters }, player),
  ]);
  return remark(texts.length > 0 && `Only: ${texts.join(" · ")}`, ...links);
}

/** Explains an empty result if a condition may have only part of a name. @param {URLSearchParams} asked */
export function hintOnNames(asked) {
  const [, key, name] =
    asked
      .getAll("where")
      .map((it) => /^(\w+)=([^*]+)$/.exec(it))
      .find((it) => it && it[1] in NAMED) ?? [];
  return key && remark(`A condition must give a whole name. To match part of one, write ${key}=*${name}*.`);
}

/** Follows a link that changes a filter. Any other link takes the current filters along. @param {MouseEvent} event */
function keepOwnFilters(event) {
  event.preventDefault();
  go(/** @type {HTMLAnchorElement} */ (event.currentTarget).hash);
}
