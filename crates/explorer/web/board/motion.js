// Slides the pieces from one position to the next, and under the pointer that drags one.

const SLIDE = { duration: 160, easing: "ease-out" };
/** No piece slides if more than this many have moved, as they do when the board is flipped. */
const MOST_SLIDING = 4;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The pieces that were last drawn. @type {ReturnType<typeof drawnPieces>} */
let before = [];
/** Whether a drag has just put its piece down, which therefore does not slide. */
let wasDropped = false;

function drawnPieces() {
  return [...document.querySelectorAll(".board [data-piece]")].map((drawn) => {
    const [letter, at] = ["data-piece", "data-at"].map((name) => drawn.getAttribute(name) ?? "");
    const [x, y] = at.split(",").map(Number);
    return { drawn: /** @type {SVGElement} */ (drawn), letter, x, y, name: letter + at };
  });
}

/** Slides each piece that has moved since the last call from where it stood. */
export function slidePieces() {
  const now = drawnPieces();
  const lacking = (/** @type {typeof now} */ some, /** @type {typeof now} */ others) =>
    some.filter(({ name }) => !others.some((other) => other.name === name));
  const [arrived, left] = [lacking(now, before), lacking(before, now)];
  const slides = !wasDropped && !prefersStillness.matches && arrived.length <= MOST_SLIDING;
  [before, wasDropped] = [now, false];
  if (arrived.length + left.length === 0) return;

  // A redraw may give an element to another piece, which must not go on with the slide.
  for (const { drawn } of now) drawn.getAnimations().forEach((animation) => animation.cancel());
  for (const { drawn, letter, x, y } of slides ? arrived : []) {
    const distance = (/** @type {typeof now[0]} */ other) => Math.hypot(other.x - x, other.y - y);
    const [origin] = left.filter((other) => other.letter === letter).sort((a, b) => distance(a) - distance(b));
    if (origin) drawn.animate({ translate: [`${origin.x - x}px ${origin.y - y}px`, "0px 0px"] }, SLIDE);
  }
}

/**
 * Draws the piece of a square away from it by some squares, or puts it back if `shift` is `null`.
 * @param {import("./points.js").Point} square The square as it is displayed. @param {number[] | null} shift
 */
export function carryPiece(square, shift) {
  for (const { drawn, x, y } of drawnPieces()) {
    drawn.style.translate = shift && x === square.x && y === square.y ? `${shift[0]}px ${shift[1]}px` : "";
  }
}

export function dropPiece() {
  wasDropped = true;
}
