// A game with its variations, as a tree of steps whose positions are worked out on demand.

import { joined, withChanges } from "../address.js";
import { GoPosition } from "../rules/go.js";

/** @import { Color, Evaluation } from "../api.js" */
/** @import { BoardPosition } from "../rules/positions.js" */
/**
 * @typedef {{move: string | null, side: Color | null, comment: string | null, nags: number[],
 *   marks: import("../board/marks.js").BoardNote[], setup: [string, Color | null][], variations: number[],
 *   clock: number | null, evaluation: Evaluation | null, judgement: string | null, node: number | null}} StepNotes
 */
/** @typedef {{lines: {introduction: StepNotes, steps: StepNotes[]}[]}} NotesReply */
/** The start of a game, one of its moves, or stones that a variation sets up. @typedef {object} GameStep
 * @property {StepNotes} notes
 * @property {number} index The step's place in `GameTree.steps`.
 * @property {boolean} isMain Whether the step is on the main line, where its index is its ply.
 * @property {GameStep | null} parent
 * @property {GameStep | null} next The next step of the same line.
 * @property {GameStep[]} variations The first steps of the lines that are played in place of `next`.
 * @property {string | null} introduction The comment before the first step of a variation.
 * @property {BoardPosition} [position]
 */

/** @param {(string | null)[]} comments */
function together(...comments) {
  return comments.filter(Boolean).join("\n") || null;
}

export class GameTree {
  /** The start, the main line, and then the steps of the variations. @type {GameStep[]} */
  steps = [];

  /** @param {NotesReply} reply @param {BoardPosition} start @param {import("./engine.js").AskedLine} startLine */
  constructor({ lines }, start, startLine) {
    this.startLine = startLine;
    this.root = this.#add({ ...lines[0].introduction, setup: [] }, null, true, null);
    this.root.position = start;
    const pending = [{ line: 0, from: this.root }];
    for (const { line, from } of pending) pending.push(...this.#addLine(lines[line], from, line === 0));
    this.mainLine = this.steps.filter((step) => step.isMain);
  }

  /**
   * @param {StepNotes} notes @param {GameStep | null} parent @param {boolean} isMain
   * @param {string | null} introduction
   */
  #add(notes, parent, isMain, introduction) {
    /** @type {GameStep} */
    const step = { notes, index: this.steps.length, isMain, parent, next: null, variations: [], introduction };
    this.steps.push(step);
    return step;
  }

  /**
   * Adds a line, and returns its variations. An SGF node with only notes gives them to the step before it.
   * @param {NotesReply["lines"][0]} line @param {GameStep} from @param {boolean} isMain
   */
  #addLine({ introduction, steps }, from, isMain) {
    const variations = [];
    let last = from;
    let before = isMain ? null : introduction.comment;
    for (const notes of steps) {
      const parent = last;
      const isAtBranch = parent === from && !isMain;
      variations.push(...notes.variations.map((line) => ({ line, from: parent })));
      if (notes.move || (!isMain && notes.setup.length > 0)) {
        last = this.#add(isMain ? { ...notes, setup: [] } : notes, parent, isMain, before);
        before = null;
        if (isAtBranch) parent.variations.push(last);
        else parent.next = last;
      } else if (isAtBranch) {
        before = together(before, notes.comment);
      } else {
        const marks = [...last.notes.marks, ...notes.marks];
        last.notes = { ...last.notes, comment: together(last.notes.comment, notes.comment), marks };
      }
    }
    from.notes = { ...from.notes, comment: together(from.notes.comment, before) };
    return variations;
  }

  /** Returns the steps from the first one after the start to `step`. @param {GameStep} step */
  #pathTo(step) {
    const path = [];
    for (let each = step; each.parent; each = each.parent) path.push(each);
    return path.reverse();
  }

  /** Returns the position in which a step's move is played, with its stones and its mover. @param {GameStep} step */
  before({ parent, notes }) {
    const position = this.after(parent ?? this.root);
    return position instanceof GoPosition ? position.withSetup(notes.setup, notes.side ?? undefined) : position;
  }

  /** @param {GameStep} step @returns {BoardPosition} */
  after(step) {
    for (const each of step.position ? [] : this.#pathTo(step)) {
      each.position ??= each.notes.move ? this.before(each).play(each.notes.move) : this.before(each);
    }
    return /** @type {BoardPosition} */ (step.position);
  }

  /**
   * Returns a start and legal moves that lead to a step's position. After set-up stones, a null move or a move out of
   * turn, that position is the start.
   * @param {GameStep} step
   */
  lineTo(step) {
    let { start, moves } = { ...this.startLine, moves: [...this.startLine.moves] };
    for (const each of this.#pathTo(step)) {
      const { move } = each.notes;
      const before = this.before(each);
      if (move && before === each.parent?.position && before.isLegal(move)) moves.push(move);
      else [start, moves] = [asStart(this.after(each)), []];
    }
    return { start, moves };
  }
}

/** Returns the parameters that set a position up. @param {BoardPosition} position */
function asStart(position) {
  if (!(position instanceof GoPosition))
    return new URLSearchParams({ fen: `${position.fen()} 0 ${position.moveNumber}` });
  const [setup_black, setup_white] = [position.stonesOf("black"), position.stonesOf("white")].map(joined);
  return withChanges(new URLSearchParams(), { setup_black, setup_white, first_player: position.toMove });
}

/** Returns a step of the main line, or the one at which a variation leaves it. @param {GameStep} step */
export function lastOnMainLine(step) {
  let each = step;
  while (!each.isMain && each.parent) each = each.parent;
  return each;
}

/** Returns the moves since a variation left the main line. Comments on Go count them from 1. @param {GameStep} step */
export function movesOffTheGame(step) {
  const moves = [];
  for (let each = step; !each.isMain && each.parent; each = each.parent) moves.push(each.notes.move ?? []);
  return moves.flat().reverse();
}
