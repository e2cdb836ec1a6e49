// What the positions of both games have in common: how they start, and how a line of moves is written.

import { Grid } from "../board/points.js";
import { ChessPosition, USUAL_START, UndrawnChess960 } from "./chess.js";
import { GoPosition } from "./go.js";

/** @import { Color, InfoReply } from "../api.js" */
/** @typedef {ChessPosition | GoPosition} BoardPosition */

/** Returns the start that an address or a request names. @param {InfoReply} info @param {URLSearchParams} parameters */
export function startPosition(info, parameters) {
  if (info.game === "chess") {
    const [fen, isChess960] = [parameters.get("fen"), info.variant === "chess960"];
    return isChess960 && !fen ? new UndrawnChess960() : ChessPosition.of(fen || USUAL_START, isChess960);
  }
  const stones = (/** @type {Color} */ side) =>
    (parameters.get(`setup_${side}`) ?? "").split(",").map((name) => /** @type {[string, Color]} */ ([name, side]));
  const first = parameters.get("first_player") ?? (parameters.get("setup_black") ? "white" : "black");
  const grid = new Grid("go", info.size);
  const empty = new GoPosition({ grid, rows: grid.unpacked(""), toMove: first === "white" ? "white" : "black" });
  return empty.withSetup([...stones("black"), ...stones("white")]);
}

/**
 * Returns `start` and the position after each move, as far as the moves are written as the server writes them.
 * @param {BoardPosition} start @param {string[]} moves
 */
export function replay(start, moves) {
  const positions = [start];
  for (const move of moves) {
    const last = positions[positions.length - 1];
    // A joseki may return to a point whose stone was captured from outside its corner.
    if (!(last.isLegal(move) || (last instanceof GoPosition && last.grid.point(move)))) break;
    positions.push(last.play(move));
  }
  return positions;
}

/**
 * Writes a move as part of a line. In chess White's moves have their numbers, and Black's if `isFirst`.
 * @param {BoardPosition} before @param {string} move @param {boolean} isFirst
 */
export function textInLine(before, move, isFirst) {
  const text = before.text(move);
  if (before instanceof GoPosition || before instanceof UndrawnChess960) return text;
  if (before.toMove === "white") return `${before.moveNumber}.${text}`;
  return isFirst ? `${before.moveNumber}...${text}` : text;
}
