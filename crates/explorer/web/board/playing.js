// A board on which legal moves are played.

import { element } from "../dom.js";
import { board } from "./board.js";

/** @import { Point } from "./points.js" */

const PROMOTIONS = Object.entries({ q: "Queen", r: "Rook", b: "Bishop", n: "Knight" });

/** The selected piece's square, followed by its promotion square if any. A change of filter keeps the selection. */
const pending = { position: "", begun: "" };

export class PlayingBoard {
  /**
   * @param {import("./drawing.js").BoardPicture} picture
   * @param {string[]} legal
   * @param {(move: string) => void} play
   * @param {() => void} redraw
   */
  constructor(picture, legal, play, redraw) {
    this.picture = picture;
    this.legal = legal;
    this.play = play;
    this.redraw = redraw;
    if (pending.position !== picture.description) Object.assign(pending, { position: picture.description, begun: "" });
  }

  element() {
    const { grid } = this.picture;
    if (grid.game === "go") {
      const isLegal = (/** @type {Point} */ point) => this.legal.includes(grid.name(point));
      const press = (/** @type {Point} */ point) => isLegal(point) && this.play(grid.name(point));
      return board(this.picture, { press, look: (point) => (isLegal(point) ? "" : "closed") });
    }

    const made = board(this.picture, {
      press: (point) => this.#press(pending.begun.slice(0, 2), grid.name(point)),
      drag: (from, to) => this.#press(grid.name(from), grid.name(to)),
      look: (point) => this.#look(grid.name(point)),
    });
    if (pending.begun.length > 2) made.append(this.#promotions());
    return made;
  }

  /** @param {string} start */
  #begins(start) {
    return this.legal.some((move) => move.startsWith(start));
  }

  /** @param {string} origin @param {string} square */
  #press(origin, square) {
    if (this.legal.includes(origin + square)) return this.play(origin + square);
    if (origin && this.#begins(origin + square)) pending.begun = origin + square;
    else pending.begun = square !== origin && this.#begins(square) ? square : "";
    this.redraw();
    if (pending.begun.length > 2) document.getElementById("promote-q")?.focus();
  }

  /** @param {string} square */
  #look(square) {
    const origin = pending.begun.slice(0, 2);
    if (origin && this.#begins(origin + square)) return "target";
    if (origin === square) return "grip chosen";
    return this.#begins(square) ? "grip" : "closed";
  }

  #promotions() {
    const choices = PROMOTIONS.map(([letter, name]) =>
      element(
        "button",
        { type: "button", id: `promote-${letter}`, onclick: () => this.play(pending.begun + letter) },
        name,
      ),
    );
    return element("div", { className: "promotion", role: "group", ariaLabel: "Promote to" }, ...choices);
  }
}
