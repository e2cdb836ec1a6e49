// The filters, which every list of games shares.

import { FILTERS, changed, go, parse, picked } from "./address.js";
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

/**
 * Returns the filters to send to the server. The player defaults to the one given on the command line.
 * @param {Pick<PageVisit, "info" | "parameters">} visit
 */
export function filterParameters({ info, parameters }) {
  const filters = picked(parameters, FILTERS);
  if (info.player && !filters.has("player")) filters.set("player", info.player);
  return filters;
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
  const lapsed = player ? {} : { color: null, result: result === "win" || result === "loss" ? null : result };
  go(changed({ player, ...lapsed }));
}

/** Makes a field for each condition, and an empty one to add another. @param {PageVisit} visit */
function conditionFields({ info, parameters, ignored }) {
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
      isInvalid: ignored.has("where") && condition !== "",
      isWide: true,
      suggest: (typed) => conditions(KEYS[kind], typed),
    });
  });
}

/** @param {PageVisit} visit @param {...import("./dom.js").Child} more The controls that only one view has. */
export function filterPanel(visit, ...more) {
  const { info, ignored } = visit;
  const filters = filterParameters(visit);
  const isGo = info.game === "go";
  const hasPlayer = Boolean(filters.get("player"));
  const typed = (/** @type {string} */ label, /** @type {string} */ name, /** @type {string} */ example) =>
    field(label, filters.get(name), setting(name), { example, isInvalid: ignored.has(name) });

  const colors = { "": "Either colour", white: "White", black: "Black" };
  const ownResults = hasPlayer ? { win: "The player won", loss: "The player lost" } : {};
  const results = { "": "Any", ...ownResults, white: "White won", black: "Black won", draw: "Drawn" };
  const speeds = [["", "Any"], ...info.speeds.map((speed) => [speed, speed])];
  const none = Object.fromEntries(FILTERS.map((name) => [name, null]));

  const playing = choice("Playing", filters.get("color"), colors, setting("color"));
  playing.querySelector("select")?.toggleAttribute("disabled", !hasPlayer);
  return element(
    "div",
    { className: "filters", role: "group", ariaLabel: "Filters" },
    controls(
      field("Player", filters.get("player"), setPlayer, {
        example: "Name, * for any text",
        suggest: (text) => names("player", text),
      }),
      playing,
      isGo ? typed("Rank of both", "level", "6d..9d") : typed("Elo of both", "level", "2400.."),
      typed("Date", "date", "1998..2007"),
      choice("Result", filters.get("result"), Object.entries(results), setting("result")),
      info.speeds.length > 0 && choice("Speed", filters.get("speed"), speeds, setting("speed")),
      ...more,
    ),
    controls(...conditionFields(visit)),
    button("Clear filters", FILTERS.some((name) => visit.parameters.has(name)) && (() => go(changed(none)))),
  );
}

/** Makes a remark that lists the filters in force. @param {URLSearchParams} asked */
export function filterRemark(asked) {
  const inForce = [...picked(asked, FILTERS)].filter(([, value]) => value);
  const texts = inForce.map(([name, value]) => (name === "where" ? value : `${name} ${value}`));
  return remark(texts.length > 0 && `Only: ${texts.join(" · ")}`);
}

/** Makes a remark that filters do not apply, for the views of the network. @param {PageVisit} visit */
export function unfilteredRemark(visit) {
  return (
    [...filterParameters(visit).values()].some(Boolean) && remark("This view is of all games: filters do not apply.")
  );
}
