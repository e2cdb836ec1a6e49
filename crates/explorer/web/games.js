// Lists of games, each of which links to the move at which it was found.

import { FILTERS, address, withChanges, changed, go, parse } from "./address.js";
import { button, choice, controls, table } from "./controls.js";
import { element, remark } from "./dom.js";
import { filterParameters } from "./filters.js";

/** @import { GameAtMove, GameSummary, InfoReply, OpeningName } from "./api.js" */

export const PAGING = ["sort", "offset"];
const GAMES_A_PAGE = 20;
const ORDERS = { newest: "Newest first", oldest: "Oldest first", strongest: "Strongest first" };
const RESULTS = {
  chess: { white: "1–0", black: "0–1", draw: "½–½" },
  go: { white: "W+", black: "B+", draw: "Jigo" },
};

/** Names both players, first the side that usually opens. @param {InfoReply} info @param {GameSummary} game */
export function players(info, game) {
  const names = { black: [game.black, game.black_level], white: [game.white, game.white_level] };
  const [first, second] = Object.entries(names).map(([color, [name, level]]) =>
    element("span", { className: `${info.game}-${color}` }, name ?? "?", level && ` (${level})`),
  );
  return info.game === "chess" ? [second, " – ", first] : [first, " – ", second];
}

/** @param {OpeningName | null} opening */
export function openingName(opening) {
  return opening && `${opening.eco} ${opening.name}`;
}

/** Names the kind of game, such as `19x19 Go`. @param {InfoReply} info */
export function kindName({ size, variant }) {
  if (size) return `${size}x${size} Go`;
  return variant === "chess960" ? "Chess960" : "chess";
}

/** Chess players count a move of each side as one. @param {InfoReply} info @param {number} ply */
export function moveNumber(info, ply) {
  return info.game === "chess" ? Math.ceil(ply / 2) : ply;
}

/** @param {GameAtMove} place @param {...import("./dom.js").Child} text */
export function gameLink({ game, move, turn }, ...text) {
  return element("a", { href: address("game", { id: game.id, move, turn: turn || null }) }, ...text);
}

/** @param {InfoReply} info @param {GameAtMove[]} places */
export function gameTable(info, places) {
  return table("Games", places, [
    { head: "Players", cell: (place) => gameLink(place, ...players(info, place.game)) },
    { head: "Date", cell: ({ game }) => game.date && element("span", { className: "nowrap" }, game.date) },
    { head: "Result", cell: ({ game }) => game.winner && RESULTS[info.game][game.winner] },
    { head: "Move", title: "Where the game has it", cell: ({ full_move }) => full_move },
    { head: "Colours", cell: ({ swapped }) => swapped && "reversed" },
  ]);
}

/**
 * Shows one page of the games that were found, with a link to download them all.
 * @param {InfoReply} info
 * @param {string} route
 * @param {URLSearchParams} asked
 * @param {{games: number, page: GameAtMove[]}} found
 */
export function gameList(info, route, asked, { games, page }) {
  if (games === 0) return null;
  const offset = Number(asked.get("offset"));
  const turnTo = (/** @type {number} */ first) => () => go(changed({ offset: Math.max(first, 0) || null }));
  const drawnAt = location.hash;
  /** Updates the download link, as its click may have just submitted a filter. @param {MouseEvent} event */
  const refilter = (event) => {
    if (location.hash === drawnAt) return;
    const filters = filterParameters({ info, parameters: parse().parameters });
    const now = withChanges(asked, Object.fromEntries(FILTERS.map((name) => [name, filters.getAll(name)])));
    /** @type {HTMLAnchorElement} */ (event.currentTarget).search = String(now);
  };
  const format = info.game === "go" ? "SGF" : "PGN";
  return element(
    "div",
    { id: "games" },
    element("h2", {}, "The games"),
    gameTable(info, page),
    controls(
      choice("Order", asked.get("sort") ?? "newest", ORDERS, (sort) => go(changed({ sort }))),
      button("Previous", offset > 0 && turnTo(offset - GAMES_A_PAGE)),
      button("Next", offset + GAMES_A_PAGE < games && turnTo(offset + GAMES_A_PAGE)),
    ),
    remark(
      page.length > 0 && `${offset + 1} to ${offset + page.length} of ${games.toLocaleString("en")}. `,
      element(
        "a",
        { href: `api/download/${route}?${asked}`, download: "", onclick: refilter },
        `Download all as ${format}`,
      ),
    ),
  );
}
