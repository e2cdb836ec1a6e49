// Lists of games, each of which links to the move at which it was found.

import { address, adjusted, changed, currentAddress, go } from "./address.js";
import { button, choice, controls } from "./controls.js";
import { afterRedraw, element, remark } from "./dom.js";
import { count } from "./results.js";
import { table } from "./table.js";

/** @import { GameAtMove, GameSummary, InfoReply, OpeningName, PageVisit } from "./api.js" */

export const PAGING = ["sort", "offset"];
const GAMES_A_PAGE = 20;
const ORDERS = { newest: "Newest first", oldest: "Oldest first", strongest: "Strongest first" };
const RESULTS = {
  chess: { white: "1–0", black: "0–1", draw: "½–½" },
  go: { white: "W+", black: "B+", draw: "Jigo" },
};

/** The address whose games are to be downloaded as soon as they are listed. @type {string | null} */
let awaitedDownload = null;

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

/** Links to a game on the site where it was played. @param {GameSummary} game */
export function siteLink({ link }) {
  if (!link || !URL.canParse(link)) return null;
  const site = new URL(link).hostname.replace(/^www\./, "");
  return element("a", { href: link, target: "_blank", rel: "noreferrer" }, site);
}

/** Returns a game with each player under the colour that they have on a joseki's board. @param {GameAtMove} place */
function inBoardColors({ game, swapped }) {
  if (!swapped) return game;
  const winner = game.winner && /** @type {const} */ ({ black: "white", white: "black", draw: "draw" })[game.winner];
  const { black: white, white: black, black_level: white_level, white_level: black_level } = game;
  return { ...game, black, white, black_level, white_level, winner };
}

/**
 * @param {InfoReply} info @param {GameAtMove[]} places
 * @param {{inCorners?: boolean, colors?: import("./table.js").Column<GameAtMove>}} [options] `colors` is the column
 *   that says how a game's colours differ from those on the board.
 */
export function gameTable(info, places, { inCorners, colors } = {}) {
  const shown = (/** @type {GameAtMove} */ place) => (inCorners ? inBoardColors(place) : place.game);
  const result = (/** @type {GameSummary} */ { winner }) => winner && RESULTS[info.game][winner];
  return table("Games", places, [
    { head: "Players", className: "players", cell: (place) => gameLink(place, ...players(info, shown(place))) },
    {
      head: "Event",
      isBelow: true,
      cell: ({ game }) => game.event && element("span", { className: "name" }, game.event),
    },
    { head: "Date", className: "nowrap", cell: ({ game }) => game.date },
    { head: "Site", isBelow: true, cell: ({ game }) => siteLink(game) },
    { head: "Result", className: "nowrap", cell: (place) => result(shown(place)) },
    { head: "Move", title: "The move at which the game reaches it", cell: ({ full_move }) => full_move },
    colors ?? {
      head: "Colours",
      title: "The colours in the actual game",
      cell: ({ swapped }) => swapped && "reversed",
    },
  ]);
}

/**
 * Makes the buttons that turn the pages of a list.
 * @param {number} offset @param {number} pageLength @param {boolean} hasMore
 */
export function pageButtons(offset, pageLength, hasMore) {
  const turnTo = (/** @type {number} */ first) => () => go(adjusted({ offset: Math.max(first, 0) || null }));
  return [
    button("Previous", offset > 0 && turnTo(offset - pageLength)),
    button("Next", hasMore && turnTo(offset + pageLength)),
  ];
}

/**
 * Goes to the first page if the address names one beyond the list's end.
 * @param {PageVisit} visit @param {unknown[]} page
 */
export function leavesEmptyPage(visit, page) {
  const isBeyond = page.length === 0 && visit.parameters.has("offset");
  if (isBeyond) visit.correct(changed({}));
  return isBeyond;
}

/**
 * Shows one page of the games that were found, with a link to download them all.
 * @param {PageVisit} visit
 * @param {string} route
 * @param {{asked: URLSearchParams, address: string}} request The request, and the address that it was made for.
 * @param {{games: number, distinct_games?: number, page: GameAtMove[]}} found
 */
export function gameList(visit, route, request, { games, distinct_games = games, page }) {
  if (games === 0) return null;
  const { asked } = request;
  const offset = Number(asked.get("offset"));
  const inCorners = asked.has("corners");
  const format = visit.info.game === "go" ? "SGF" : "PGN";
  const all = distinct_games === games ? "all" : `the ${count(distinct_games, "game")} that have them`;
  return element(
    "div",
    { id: "games" },
    element("h2", {}, "The games"),
    gameTable(visit.info, page, { inCorners }),
    controls(
      choice("Order", asked.get("sort") ?? "newest", ORDERS, (sort) => go(changed({ sort }))),
      ...pageButtons(offset, GAMES_A_PAGE, offset + GAMES_A_PAGE < games),
    ),
    remark(
      `${offset + 1} to ${offset + page.length} of ${count(games, inCorners ? "corner" : "game")}. `,
      downloadLink(visit, `api/download/${route}?${asked}`, request.address, `Download ${all} as ${format}`),
    ),
  );
}

/**
 * Makes the link to the games of the address `listed`. Its click may submit a filter, and then the download waits for
 * the new list, and is dropped if the filter is refused.
 * @param {PageVisit} visit @param {string} href @param {string} listed @param {string} text
 */
function downloadLink(visit, href, listed, text) {
  if (listed === currentAddress()) {
    const isDue = awaitedDownload === listed && visit.problems.size === 0;
    awaitedDownload = null;
    if (isDue) afterRedraw(() => document.getElementById("download")?.click());
  }
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (listed === currentAddress()) return;
    event.preventDefault();
    awaitedDownload = currentAddress();
  };
  return element("a", { id: "download", href, download: "", onclick }, text);
}
