// Lets a press on a lettered move of the search's board play that move.

import { go } from "../address.js";

/** @import { Point } from "../board/points.js" */

/** Whether the last press played a move. */
let hasPlayed = false;

/**
 * Plays the lettered move that a press is on, and returns whether the press is dealt with.
 * @param {import("./search.js").LetteredMove[]} marks @param {Point} point @param {MouseEvent} event
 */
export function playsLetter(marks, point, event) {
  // The second click of a double click would take back the stone that the first has played.
  if (hasPlayed && event.detail === 2) return true;
  // Of several chess moves to one square, only the first has its letter there.
  const pointed = [...document.querySelectorAll(".mark circle")].find((disc) => {
    const { x, y, width } = disc.getBoundingClientRect();
    return event.detail > 0 && Math.hypot(x + width / 2 - event.clientX, y + width / 2 - event.clientY) <= width / 2;
  });
  const letter = pointed?.closest(".mark")?.getAttribute("data-letter");
  const mark =
    marks.find((each) => each.letter === letter) ??
    marks.find(({ points }) => points.at(-1)?.x === point.x && points.at(-1)?.y === point.y);
  hasPlayed = Boolean(mark?.target);
  if (mark?.target) go(mark.target);
  return hasPlayed;
}
