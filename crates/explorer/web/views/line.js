// The line of the openings: the moves on the board, and those that were taken back.

import { changed, joined, listed, redirect } from "../address.js";
import { element } from "../dom.js";
import { replay, textInLine } from "../rules/positions.js";

/** The presses of "Forward" that are left over for the next position, which takes them as it is made. */
let handedOver = 0;

export class MoveHistory {
  /**
   * The commonest next move: `undefined` until the server has answered, and `null` if there is none.
   * @type {string | null | undefined}
   */
  #commonest;
  /** The presses of "Forward" that wait to learn the commonest move. */
  #waitingSteps = handedOver;

  /** @param {import("../rules/positions.js").BoardPosition} start */
  constructor(start) {
    const played = listed("moves");
    const all = [...played, ...listed("ahead")];
    this.positions = replay(start, all);
    this.all = all.slice(0, this.positions.length - 1);
    this.moves = this.all.slice(0, played.length);
    this.position = this.positions[this.moves.length];
    handedOver = 0;
  }

  /** @param {number} plies */
  at(plies) {
    return changed({ moves: joined(this.all.slice(0, plies)), ahead: joined(this.all.slice(plies)) });
  }

  /** Returns the address after more moves. The line ahead stays if they follow it. @param {string[]} more */
  after(more) {
    const plies = this.moves.length;
    const follows = more.every((move, place) => move === this.all[plies + place]);
    return follows ? this.at(plies + more.length) : changed({ moves: joined([...this.moves, ...more]), ahead: null });
  }

  canGoForward() {
    return this.moves.length < this.all.length || this.#commonest !== null;
  }

  back() {
    if (this.#waitingSteps > 0) this.#waitingSteps -= 1;
    else if (this.moves.length > 0) redirect(this.at(this.moves.length - 1));
  }

  forward() {
    if (this.moves.length < this.all.length) return redirect(this.at(this.moves.length + 1));
    this.#waitingSteps += 1;
    if (this.#commonest !== undefined) this.learnCommonest(this.#commonest);
  }

  /** Takes the commonest next move, and plays it if a press is waiting. @param {string | null} move */
  learnCommonest(move) {
    this.#commonest = move;
    if (move === null) this.#waitingSteps = 0;
    if (move === null || this.#waitingSteps === 0) return;
    handedOver = this.#waitingSteps - 1;
    redirect(this.after([move]));
  }

  /** Writes the moves on the board. */
  words() {
    return this.moves.map((move, ply) => textInLine(this.positions[ply], move, ply === 0));
  }

  element() {
    const links = this.words().flatMap((word, index) => [
      index > 0 && " ",
      element("a", { className: "step", href: this.at(index + 1) }, word),
    ]);
    const hint = "Play on the board, or pick a move from the table.";
    return element("p", { id: "line" }, ...(links.length > 0 ? links : [hint]));
  }
}
