// A board on which legal moves are played.

import { afterRedraw, element } from "../dom.js";
import { GoPosition } from "../rules/go.js";
import { board } from "./board.js";

/** @import { BoardPicture } from "./drawing.js" */
/** @import { Point } from "./points.js" */
/** @typedef {object} MoveHandlers
 * @property {(move: string) => void} play
 * @property {() => void} redraw
 * @property {string[]} [allowed] The only moves that may be played in Go, where the rules alone do not decide.
 */

const PROMOTIONS = Object.entries({ q: "Queen", r: "Rook", b: "Bishop", n: "Knight" });

/** The selected piece's square, followed by its promotion square if any. A change of filter keeps the selection. */
const pending = { position: "", begun: "" };

/**
 * @param {BoardPicture} picture
 * @param {import("../rules/positions.js").BoardPosition} position
 * @param {MoveHandlers} handlers
 */
export function playingBoard(picture, position, handlers) {
  if (!(position instanceof GoPosition)) return chessBoard(picture, position, handlers);
  const { grid } = picture;
  const isLegal = (/** @type {Point} */ point) =>
    handlers.allowed?.includes(grid.name(point)) ?? position.isLegal(grid.name(point));
  return board(picture, {
    press: (point) => isLegal(point) && handlers.play(grid.name(point)),
    look: (point) => (isLegal(point) ? "" : "closed"),
  });
}

/**
 * @param {BoardPicture} picture @param {import("../rules/chess.js").ChessPosition} position
 * @param {MoveHandlers} handlers
 */
function chessBoard(picture, position, { play, redraw }) {
  const { grid } = picture;
  if (pending.position !== position.fen()) Object.assign(pending, { position: position.fen(), begun: "" });
  // Each move is found under the squares that are pressed for it. Castling is also the king's move onto its rook.
  const moves = new Map(position.castlings());
  for (const move of position.legalMoves()) moves.set(move, move);
  const begins = (/** @type {string} */ start) => [...moves.keys()].some((pressed) => pressed.startsWith(start));
  const selected = () => pending.begun.slice(0, 2);

  /** @param {string} origin @param {string} square */
  const press = (origin, square) => {
    const move = moves.get(origin + square);
    if (move) return play(move);
    if (origin && begins(origin + square)) pending.begun = origin + square;
    else pending.begun = square !== origin && begins(square) ? square : "";
    redraw();
  };
  /** @param {string} square */
  const look = (square) => {
    if (selected() && begins(selected() + square)) return "target";
    if (selected() === square) return "grip chosen";
    return begins(square) ? "grip" : "closed";
  };

  const made = board(picture, {
    press: (point) => press(selected(), grid.name(point)),
    drag: (from, to) => press(grid.name(from), grid.name(to)),
    look: (point) => look(grid.name(point)),
  });
  if (pending.begun.length > 2) made.append(promotions((letter) => play(pending.begun + letter)));
  return made;
}

/** @param {(letter: string) => void} promote */
function promotions(promote) {
  const choices = PROMOTIONS.map(([letter, name]) =>
    element("button", { type: "button", id: `promote-${letter}`, onclick: () => promote(letter) }, name),
  );
  if (!document.querySelector(".promotion")) afterRedraw(() => document.getElementById("promote-q")?.focus());
  return element("div", { className: "promotion", role: "group", ariaLabel: "Promote to" }, ...choices);
}
