// The moves on the board, and those that were taken back.

import { changed, go, joined, listed } from "../address.js";
import { element } from "../dom.js";

export class MoveHistory {
  /** @param {import("./continuations.js").OpeningsReply} opening */
  constructor(opening) {
    this.opening = opening;
    this.ahead = listed("ahead");
    this.all = [...opening.moves, ...this.ahead];
  }

  /** @param {number} plies */
  at(plies) {
    return changed({ moves: joined(this.all.slice(0, plies)), ahead: joined(this.all.slice(plies)) });
  }

  /** @param {string} move */
  after(move) {
    const { moves } = this.opening;
    return move === this.ahead[0]
      ? this.at(moves.length + 1)
      : changed({ moves: joined([...moves, move]), ahead: null });
  }

  /** @returns {string | undefined} */
  next() {
    return this.ahead[0] ?? this.opening.continuations[0]?.move;
  }

  // Key presses can outrun the replies, so a step counts from the address.
  #pliesNow() {
    return listed("moves").length;
  }

  back() {
    if (this.#pliesNow() > 0) go(this.at(Math.min(this.#pliesNow(), this.all.length) - 1));
  }

  forward() {
    const next = this.next();
    if (this.#pliesNow() < this.all.length) go(this.at(this.#pliesNow() + 1));
    else if (next && this.ahead.length === 0) go(this.after(next));
  }

  element() {
    const words = this.opening.line.split(" ").filter(Boolean);
    const links = words.flatMap((word, index) => [index > 0 && " ", element("a", { href: this.at(index + 1) }, word)]);
    const hint = "Play on the board, or pick a move from the table.";
    return element("p", { id: "line" }, ...(links.length > 0 ? links : [hint]));
  }
}
