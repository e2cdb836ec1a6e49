// The moves of a game in two columns, with its comments and variations between them.

import { afterRedraw, block, element, remark, versioned } from "../dom.js";
import { GoPosition } from "../rules/go.js";
import { textInLine } from "../rules/positions.js";

/** @import { Child } from "../dom.js" */
/** @import { GameStep, GameTree } from "./game-tree.js" */
/** @typedef {{novelty: number | null, surprises: {move: number, bits: number}[]}} NotableMoves */

/** The symbols of PGN's numeric annotation glyphs. @type {Record<number, string>} */
// prettier-ignore
const NAGS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: " □", 10: " =", 11: " =", 13: " ∞", 14: " +=", 15: " =+",
  16: " ±", 17: " ∓", 18: " +−", 19: " −+", 22: " ⊙", 23: " ⊙", 36: " ↑", 40: " →", 44: " =∞", 132: " ⇆", 146: " N",
};
/** @type {Record<string, number>} */
const NAG_OF_JUDGEMENT = { inaccuracy: 6, mistake: 2, blunder: 4 };
/** The class of each glyph that says how good a move is. @type {Record<number, string>} */
const VERDICTS = { 1: "good", 3: "good", 6: "inaccuracy", 2: "mistake", 4: "blunder" };
const LAST_MOVE_NAG = 6;
/** Variations that nest more deeply are not written out, and are reached by playing their moves. */
const DEEPEST = 12;

/**
 * @param {GameTree} tree @param {GameStep} current
 * @param {{version: string, addressOf: (step: GameStep) => string} & NotableMoves} options `version` changes whenever
 *   the list must be written anew.
 */
export function moveList(tree, current, options) {
  afterRedraw(() => markCurrent(current));
  const list = versioned("moves", options.version, () => new MoveListWriter(tree, options).mainLine());
  return Object.assign(list, { role: "group", ariaLabel: "Moves", tabIndex: 0 });
}

/**
 * Marks a step and scrolls the list to it. The arrow keys step, so the Tab key stops only there.
 * @param {GameStep} step
 */
function markCurrent(step) {
  const list = document.getElementById("moves");
  const [old, link] = [list?.querySelector("[aria-current]"), document.getElementById(`step-${step.index}`)];
  if (!list || old === link) return;
  if (old) Object.assign(old, { ariaCurrent: null, tabIndex: -1 });
  if (!link) return list.scrollTo(0, step.parent ? list.scrollTop : 0);
  Object.assign(link, { ariaCurrent: "step", tabIndex: 0 });
  if (old === document.activeElement) link.focus({ preventScroll: true });
  const below = link.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (below < 0 || below > list.clientHeight * 0.7) list.scrollBy(0, below - list.clientHeight * 0.3);
}

/** @param {string | null} text */
function comment(text) {
  return text && element("span", { className: "comment" }, text);
}

/**
 * Returns the lines that a list shows after a step: those in its place, and at a line's end those after it.
 * @param {GameStep} step
 */
function variationsAt(step) {
  return [...(step.parent?.next === step ? step.parent.variations : []), ...(step.next ? [] : step.variations)];
}

class MoveListWriter {
  /** @param {GameTree} tree @param {Parameters<typeof moveList>[2]} options */
  constructor(tree, options) {
    this.tree = tree;
    this.options = options;
  }

  /** Writes rows of a number and the moves of both sides. Notes end a row early. */
  mainLine() {
    const { tree } = this;
    /** @type {Child[]} */
    const cells = [this.#notesAfter(tree.root)];
    let isRowOpen = false;
    for (const step of tree.mainLine.slice(1)) {
      const before = tree.before(step);
      const isGo = before instanceof GoPosition;
      const isSecond = before.toMove === (isGo ? "white" : "black");
      if (!isSecond || !isRowOpen) {
        cells.push(element("span", { className: "row-number" }, !isGo && String(before.moveNumber)));
        if (isSecond) cells.push(element("span", { className: "soft" }, "…"));
      }
      const number = isGo && element("span", { className: `go-${before.toMove} soft` }, `${before.moveNumber} `);
      const { evaluation } = step.notes;
      const link = this.#link(step, number, before.text(step.notes.move ?? ""));
      if (evaluation) link.append(element("small", {}, evaluation.text));
      const notes = this.#notesAfter(step);
      cells.push(link, notes);
      isRowOpen = !isSecond && !notes;
    }
    return cells;
  }

  /** @param {GameStep} step */
  #notesAfter(step) {
    const notes = [comment(step.notes.comment), ...variationsAt(step).map((first) => this.#variation(first, 1))];
    return notes.some(Boolean) && block("notes", ...notes);
  }

  /** @param {GameStep} first @param {number} depth @returns {HTMLElement} */
  #variation(first, depth) {
    if (depth > DEEPEST) return remark("More variations follow here. Play their moves to enter them.");
    const line = block("variation", comment(first.introduction) || null);
    let isInterrupted = true;
    for (let /** @type {GameStep | null} */ step = first; step; step = step.next) {
      const { move } = step.notes;
      const before = this.tree.before(step);
      const stone = move && before instanceof GoPosition && element("span", { className: `go-${before.toMove}` });
      const link = this.#link(step, stone, move ? textInLine(before, move, isInterrupted) : "Set-up");
      const notes = [
        comment(step.notes.comment) || [],
        variationsAt(step).map((each) => this.#variation(each, depth + 1)),
      ].flat();
      line.append(" ", link, " ", ...notes);
      isInterrupted = notes.length > 0;
    }
    return line;
  }

  /** @param {GameStep} step @param {Child} prefix @param {string} text */
  #link(step, prefix, text) {
    const { novelty, surprises, addressOf } = this.options;
    const { nags, judgement } = step.notes;
    const isJudged = judgement && !nags.some((nag) => nag <= LAST_MOVE_NAG);
    const glyphs = isJudged ? [NAG_OF_JUDGEMENT[judgement], ...nags] : nags;
    const surprise = step.isMain && surprises.find(({ move }) => move === step.index);
    const classes = [
      "step",
      VERDICTS[glyphs[0]],
      step.isMain && step.index === novelty && "novelty",
      surprise && "surprise",
    ];
    const properties = {
      id: `step-${step.index}`,
      href: addressOf(step),
      className: classes.filter(Boolean).join(" "),
      title: surprise ? `${surprise.bits.toFixed(0)} bits of surprise` : "",
      tabIndex: -1,
    };
    return element("a", properties, element("span", {}, prefix, text, ...glyphs.map((nag) => NAGS[nag] ?? ` $${nag}`)));
  }
}
