// The view that steps through one game.

import { address, redirect, changed, go, joined, parse, picked } from "../address.js";
import { ask, askLeniently } from "../api.js";
import { board, flipButton } from "../board/board.js";
import { Grid } from "../board/points.js";
import { button, controls, field, layout } from "../controls.js";
import { block, element, remark } from "../dom.js";
import { moveNumber, openingName, players } from "../games.js";
import { forecastRemark } from "./continuations.js";
import { searchAddress } from "./search.js";
import { startParameters } from "./starts.js";

/** @import { Forecast, GameSummary, InfoReply, OpeningName, PageVisit, Position, StartPosition } from "../api.js" */
/**
 * @typedef {Position & {game: GameSummary, tags: string[][], opening: OpeningName | null, start: StartPosition,
 *   moves: string[], texts: string[], move: number, node: number | null, novelty: number | null,
 *   novelty_is_certain: boolean | null, novelty_depth: number, surprises: {move: number, bits: number}[],
 *   forecast: Forecast[] | null}} GameReply
 */

const STEPS = { Home: -Infinity, PageUp: -10, ArrowLeft: -1, ArrowRight: 1, PageDown: 10, End: Infinity };
const BUTTONS = { Start: -Infinity, Back: -1, Forward: 1, End: Infinity };

/** The surprising moves of the last game, which each step shows again. @type {Map<number, GameReply["surprises"]>} */
const lastSurprises = new Map();

/** @param {PageVisit} visit */
export async function game(visit) {
  const asked = picked(visit.parameters, ["id", "move", "turn"]);
  if (!asked.has("id")) asked.set("id", "0");
  asked.set("surprises", "false");
  /** @type {GameReply} */
  const shown = await askLeniently(visit, "game", asked, "id");
  const { id } = shown.game;
  const isTurned = Number(asked.get("turn")) > 0;

  // The first surprises wait for the network of all games, so a game is first shown without them.
  let surprises = lastSurprises.get(id);
  if (!surprises) {
    show(visit, shown, isTurned);
    /** @type {GameReply} */
    const whole = await ask("game", { id: String(id) }, visit.signal);
    surprises = whole.surprises;
    lastSurprises.clear();
    lastSurprises.set(id, surprises);
  }
  show(visit, { ...shown, surprises }, isTurned);
}

/** @param {PageVisit} visit @param {GameReply} shown @param {boolean} isTurned */
function show(visit, shown, isTurned) {
  const { info } = visit;
  const { moves, move, node } = shown;

  // Key presses can outrun the replies, so a step counts from the address. A step adds nothing to the history.
  const step = (/** @type {number} */ by) => () => {
    const now = Number(parse().parameters.get("move")) || 0;
    redirect(changed({ move: Math.min(Math.max(now + by, 0), moves.length) }));
  };
  const line = [...(shown.start.back_rank ? [shown.start.back_rank] : []), ...moves.slice(0, move)];
  const inOpenings = (/** @type {string[]} */ ...more) =>
    address("openings", { ...startParameters(info, shown.start), moves: joined([...line, ...more]) });

  const grid = new Grid(info.game, info.size);
  const description = `After move ${numberAfter(info, shown.start, move)}`;
  const stage = [
    board({ grid, rows: shown.rows, description, last: grid.pointsOf(moves[move - 1] ?? "") }),
    controls(
      ...Object.entries(BUTTONS).map(([label, by]) => button(label, step(by))),
      info.game === "chess" && flipButton(),
    ),
    element("p", { id: "place" }, place(info, shown)),
    controls(
      element("a", { href: inOpenings() }, "This position in the openings"),
      element("a", { href: searchAddress(info, shown, null) }, "Search from here"),
      node !== null && element("a", { href: address("patterns", { node }) }, "Its pattern"),
    ),
    forecastRemark(shown.forecast, inOpenings),
  ];
  const found = [
    element("h2", {}, ...players(info, shown.game)),
    remark(circumstances(shown), isTurned && " · turned to lie as your board does"),
    moveList(info, shown),
    legend(info, shown),
    block("tags soft", ...shown.tags.map(([name, value]) => element("span", {}, element("b", {}, name), ` ${value}`))),
    controls(field(`Game, from 0 to ${info.games - 1}`, String(shown.game.id), (id) => go(address("game", { id })))),
  ];
  const keys = Object.fromEntries(Object.entries(STEPS).map(([key, by]) => [key, step(by)]));
  visit.show(layout({ stage, found }), keys);
}

/** Returns a text such as `Move 12 of 40, by White.` @param {InfoReply} info @param {GameReply} shown */
function place(info, { move, moves, start, to_move }) {
  const last = numberAfter(info, start, moves.length);
  if (move === 0 && start.fen) return `The set-up position, before move ${start.move_number} of ${last}.`;
  const side = info.game === "chess" && move > 0 ? `, by ${to_move === "black" ? "White" : "Black"}` : "";
  return `Move ${numberAfter(info, start, move)} of ${last}${side}.`;
}

/**
 * Returns the number of the last of a game's first `plies` moves. A set-up position has its own first number.
 * @param {InfoReply} info @param {StartPosition} start @param {number} plies
 */
function numberAfter(info, { first_player, move_number }, plies) {
  const skipped = info.game === "chess" && first_player === "black" ? 1 : 0;
  return move_number - 1 + moveNumber(info, plies + skipped);
}

/** @param {GameReply} shown */
function circumstances({ game, opening, start }) {
  const result = game.winner && { draw: "A draw", black: "Black won", white: "White won" }[game.winner];
  return [game.event, game.date, result, start.back_rank, openingName(opening), `${game.file} #${game.game_index}`]
    .filter(Boolean)
    .join(" · ");
}

/**
 * Lists the moves. The arrow keys step through them, so the Tab key stops only at the current move.
 * @param {InfoReply} info
 * @param {GameReply} shown
 */
function moveList(info, { texts, move, novelty, surprises }) {
  const links = texts.map((text, index) => {
    const number = index + 1;
    const surprise = surprises.find((each) => each.move === number);
    const properties = {
      href: changed({ move: number }),
      className: [number === novelty && "novelty", surprise && "surprise"].filter(Boolean).join(" "),
      title: surprise ? `${surprise.bits.toFixed(0)} bits of surprise` : "",
      ariaCurrent: number === move ? "step" : null,
      tabIndex: number === move ? 0 : -1,
      onclick: () => document.querySelector(".board")?.scrollIntoView({ block: "nearest" }),
    };
    return element("a", properties, info.game === "go" ? `${number} ${text}` : text);
  });
  return block("moves", ...links);
}

/** @param {InfoReply} info @param {GameReply} shown */
function legend(info, { novelty, novelty_is_certain, novelty_depth, surprises }) {
  const where = info.reference_games === null ? "here" : "here or in the reference";
  return remark(
    novelty === null
      ? `The game has no novelty in its first ${moveNumber(info, novelty_depth)} moves. `
      : element("span", { className: "key novelty" }, "The novelty"),
    novelty !== null && ` is the first move to a position that no earlier game ${where} has, by any order of moves. `,
    novelty_is_certain === false && "Another game has that position too, and the dates cannot tell which was first. ",
    surprises.length > 0 && element("span", { className: "key surprise" }, "Surprising moves"),
    surprises.length > 0 && " are those that the other games would least expect. ",
    "The arrow keys step through the game.",
  );
}
