// Setting up chess pieces, and saying how much of them must match.

import { amend, changed, go } from "../address.js";
import { Refusal, ask } from "../api.js";
import { board, flipButton } from "../board/board.js";
import { piece } from "../board/drawing.js";
import { pointsIn, withSymbol } from "../board/points.js";
import { button, choice, controls, field, toggle } from "../controls.js";
import { block, element, shape } from "../dom.js";

/** @typedef {import("../board/points.js").Point} Point */

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
/** The start position that pasted PGN names. */
const FEN_TAG = /\[\s*FEN\s+"([^"]*)"\s*\]/i;
/** What stands before the board in a web address, and the quotes around a FEN. */
const AROUND_FEN = /^https?:.*[/=](?=(?:\w+\/){7}\w+)|^["']|["']$/g;
/** What pasted PGN has: headers, comments, marks and a result. */
const BESIDE_MOVES = /\{[^}]*\}|\[[^\]]*\]|\$\d+|1-0|0-1|1\/2-1\/2|\*/g;
const NAMES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };
const MATCHES = {
  position: "Exactly this position",
  pieces: "These pieces, and any others",
  pawns: "These pawns, and any pieces",
  material: "This material, anywhere",
};

export class ChessSketch {
  /** Why the moves that were typed give no position. */
  problem = "";

  /** @param {import("../board/points.js").Grid} grid @param {URLSearchParams} parameters */
  constructor(grid, parameters) {
    this.grid = grid;
    this.typed = parameters.get("typed");
    this.fen = parameters.get("fen") ?? "";
    const [layout, turn = ""] = this.fen.split(" ");
    this.rows = grid.unpacked(layout);
    this.turn = turn;
    this.tool = parameters.get("tool") ?? "P";
    this.match = parameters.get("match") ?? (turn ? "position" : "pieces");
  }

  condition() {
    const { grid, rows } = this;
    const occupied = pointsIn(grid.whole).filter(({ x, y }) => rows[y][x] !== ".");
    if (occupied.length === 0) return null;

    const men = (/** @type {string} */ letters) =>
      [...letters].map((letter) => rows.join("").replace(new RegExp(`[^${letter}]`, "g"), "")).join("");
    switch (this.match) {
      case "pieces":
        return `pieces=${occupied.map((point) => rows[point.y][point.x] + grid.name(point)).join(" ")}`;
      case "pawns":
        return `pawns=${grid.packed(rows)}`;
      case "material":
        return `material=K${men("QRBNP")}vK${men("qrbnp").toUpperCase()}`;
      default:
        return `position=${this.fen}`;
    }
  }

  /**
   * A move has a place on the board only if all hits share its position.
   * @param {import("./search.js").Next} next
   * @param {string} text
   */
  place({ move, fen, side }, text) {
    if (!fen) return { points: [], text: `${side === "white" ? "White" : "Black"} ${text}`, target: null };
    return { points: this.grid.pointsOf(move), text, target: changed({ fen }) };
  }

  /** @param {import("../board/drawing.js").Mark[]} marks */
  editor(marks) {
    const { grid, rows } = this;
    const at = (/** @type {Point} */ { x, y }) => rows[y][x];
    const handling = {
      press: (/** @type {Point} */ point) =>
        this.#set(withSymbol(rows, point, at(point) === this.tool ? "." : this.tool[0])),
      drag: (/** @type {Point} */ from, /** @type {Point} */ to) => {
        if (at(from) !== ".") this.#set(withSymbol(withSymbol(rows, from, "."), to, at(from)));
      },
      look: (/** @type {Point} */ point) => (at(point) === "." ? "" : "grip"),
    };
    const tool = (/** @type {string} */ letter, /** @type {string} */ label) => {
      const face = letter === "." ? "✕" : shape("svg", { viewBox: "-.5 -.5 1 1" }, piece(letter, { x: 0, y: 0 }));
      return toggle(label, this.tool === letter, () => amend(changed({ tool: letter })), face);
    };
    const men = Object.entries(NAMES);
    const setTurn = (/** @type {string} */ turn) =>
      go(changed({ fen: `${grid.packed(rows)} ${turn}`.trim(), match: this.match }));

    return [
      board({ grid, rows, marks, description: "The pieces to find" }, handling),
      block("tools", ...men.map(([letter, name]) => tool(letter, `White ${name}`)), tool(".", "Remove")),
      block("tools", ...men.map(([letter, name]) => tool(letter.toLowerCase(), `Black ${name}`))),
      controls(
        button("Start", () => go(changed({ fen: START, typed: null, match: null }))),
        button("Clear", () => go(changed({ fen: null, typed: null, match: null }))),
        flipButton(),
      ),
      controls(
        choice("Find", this.match, MATCHES, (match) => go(changed({ match }))),
        this.match === "position" &&
          choice("To move", this.turn, { "": "Either side", w: "White", b: "Black" }, setTurn),
        field("FEN or moves", this.typed ?? this.fen, (text) => this.#paste(text), {
          example: "1.e4 c5",
          isWide: true,
          isInvalid: this.problem !== "",
        }),
      ),
      this.problem && element("p", { className: "note", role: "alert" }, this.problem),
    ];
  }

  /** A change by hand leaves the turn and the rights open. @param {string[]} rows */
  #set(rows) {
    go(changed({ fen: this.grid.packed(rows), typed: null, match: this.match }));
  }

  /** Moves stay in the address until they are read, so that a slip can be corrected. @param {string} text */
  #paste(text) {
    const hasMoves = text.replace(BESIDE_MOVES, "").trim() !== "";
    const written = (hasMoves ? null : FEN_TAG.exec(text)?.[1]) ?? text;
    const fen = written
      .trim()
      .replace(AROUND_FEN, "")
      .replace(/(?:[\s_]|%20)+/g, " ");
    go(text === "" || /^\w+(\/\w+){3}/.test(fen) ? this.#withFen(fen) : changed({ typed: text }));
  }

  /** A whole position is mostly meant as one. @param {string} fen */
  #withFen(fen) {
    const isWhole = ["k", "K"].every((king) => fen.split(" ")[0].includes(king));
    return changed({
      fen: fen || null,
      typed: null,
      match: isWhole && this.match === "pieces" ? "position" : this.match,
    });
  }

  /** The address of the position after the typed moves, unless they have a fault. */
  async readTyped() {
    const typed = this.typed ?? "";
    const moves = typed.replace(BESIDE_MOVES, " ").trim();
    const start = FEN_TAG.exec(typed)?.[1] ?? START;
    if (start.split(" ", 2).join() !== START.split(" ", 2).join()) {
      this.problem = "These moves start from a set-up position. Paste the FEN of the position to find.";
      return null;
    }
    if (moves === "") {
      this.problem = "This text has no moves and no FEN.";
      return null;
    }
    try {
      return this.#withFen((await ask("openings", { moves })).fen);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.problem = error.message;
      return null;
    }
  }
}
