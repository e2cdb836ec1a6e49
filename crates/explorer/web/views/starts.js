// The position that a line starts from: handicap stones in Go, and a FEN or a start of Chess960 in chess.

import { withChanges, changed, go, joined } from "../address.js";
import { choice, controls, field } from "../controls.js";
import { element, remark } from "../dom.js";
import { count } from "../results.js";

/** @import { InfoReply, StartPosition } from "../api.js" */
/** @import { OpeningsReply } from "./continuations.js" */

export const START = ["setup_black", "setup_white", "first_player", "fen"];
/** @type {StartPosition} */
const EMPTY = { setup_black: [], setup_white: [], first_player: "black", fen: null, back_rank: null, move_number: 1 };
const MOST_LINKED = 5;
const MOST_OFFERED = 12;

/**
 * Returns the parameters for a start, which are all `null` for the usual one.
 * @param {InfoReply} info @param {StartPosition} start
 */
export function startParameters(info, { setup_black, setup_white, first_player, fen }) {
  if (info.game === "chess") return { fen };
  const usual = setup_black.length === 0 ? "black" : "white";
  const first = first_player === usual ? null : first_player;
  return { setup_black: joined(setup_black), setup_white: joined(setup_white), first_player: first };
}

/**
 * Writes a start as a query string, which is equal for equal starts.
 * @param {InfoReply} info @param {StartPosition} start
 */
function text(info, start) {
  return String(withChanges(new URLSearchParams(), startParameters(info, start)));
}

/** @param {StartPosition} start */
function name({ setup_black, setup_white, first_player }) {
  const stones = [...setup_black, ...setup_white];
  if (stones.length > 0) return `${count(stones.length, "stone")} (${stones.join(" ")})`;
  return first_player === "black" ? "Empty board" : "Empty board, White first";
}

/** Returns the address of a start. @param {string} written The start as a query string. */
function from(written) {
  const start = new URLSearchParams(written);
  return changed({ ...Object.fromEntries(START.map((each) => [each, start.get(each)])), moves: null, ahead: null });
}

/** @param {InfoReply} info @param {OpeningsReply} opening */
export function startChoice(info, opening) {
  if (info.game !== "go") return null;
  const bySize = [...info.starts].sort((a, b) => a.setup_black.length - b.setup_black.length);
  const options = new Map([EMPTY, ...bySize, opening.start].map((start) => [text(info, start), name(start)]));
  return options.size > 1 && choice("Handicap", text(info, opening.start), [...options], (chosen) => go(from(chosen)));
}

/**
 * Links to the other starts, whose games the empty board leaves out, or from a set-up position to the usual one.
 * @param {InfoReply} info @param {OpeningsReply} opening
 */
export function otherStarts(info, opening) {
  if (opening.start.fen) {
    const usual = element("a", { href: from("") }, "Go to the usual start");
    return Object.assign(remark("These moves start from a set-up position. ", usual, "."), { id: "starts" });
  }
  if (text(info, opening.start) !== "" || opening.starts.length === 0) return null;
  const links = opening.starts
    .slice(0, MOST_LINKED)
    .flatMap((start, place) => [
      place > 0 && ", ",
      `${count(start.games, "game")} from `,
      element("a", { href: from(text(info, start)) }, name(start)),
    ]);
  const rest = opening.starts.length > MOST_LINKED ? ", and more under “Handicap”." : ".";
  return Object.assign(remark("Others start elsewhere: ", ...links, rest), { id: "starts" });
}

/**
 * Makes the field for a start of Chess960, which takes a back rank or its number.
 * @param {OpeningsReply} opening
 */
export function backRankField(opening) {
  // The legal moves at the root are the starts in the order of their numbers. Any other number gets a sign, as the
  // server would skip it as the number of a move, and not refuse it.
  const backRank = (/** @type {string} */ typed) =>
    opening.legal[Number(typed)] ?? typed.toUpperCase().replace(/^\d/, "#$&");
  const commit = (/** @type {string} */ typed) => typed && go(changed({ moves: backRank(typed), ahead: null }));
  const suggest = async (/** @type {string} */ typed) =>
    opening.legal.filter((start) => start.startsWith(typed.toUpperCase())).slice(0, MOST_OFFERED);
  return controls(field("Start position", "", commit, { example: "BBQNNRKR, or 0 to 959", isWide: true, suggest }));
}
