// The editor of a chess search, in which the user sets up pieces and chooses what must match.

import { redirect, changed, go } from "../address.js";
import { ApiError, ask } from "../api.js";
import { board, flipButton } from "../board/board.js";
import { piece } from "../board/drawing.js";
import { pointsIn, withSymbol } from "../board/points.js";
import { button, choice, controls, field, toggle } from "../controls.js";
import { block, element, shape } from "../dom.js";

/** @import { Grid, Point } from "../board/points.js" */

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
/** Matches the tag that gives the start position in pasted PGN. */
const FEN_TAG = /\[\s*FEN\s+"([^"]*)"\s*\]/i;
/** Matches the part of a web address before a FEN, and the quotes around a FEN. */
const AROUND_FEN = /^https?:.*[/=](?=(?:\w+\/){7}\w+)|^["']|["']$/g;
/** Matches all but the moves of pasted PGN: headers, comments, annotations and the result. */
const BESIDE_MOVES = /\{[^}]*\}|\[[^\]]*\]|\$\d+|1-0|0-1|1\/2-1\/2|\*/g;
const NAMES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };
const MATCHES = {
  position: "Exactly this position",
  pieces: "These pieces, and any others",
  pawns: "These pawns, and any pieces",
  material: "This material, anywhere",
};

export class ChessEditor {
  /** The reason why the typed moves give no position, or an empty text. */
  problem = "";

  /** @param {Grid} grid @param {URLSearchParams} parameters @param {boolean} isChess960 */
  constructor(grid, parameters, isChess960) {
    this.example = isChess960 ? "BBQNNRKR 1.c4" : "1.e4 c5";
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

    const pieces = (/** @type {string} */ letters) =>
      [...letters].map((letter) => rows.join("").replace(new RegExp(`[^${letter}]`, "g"), "")).join("");
    switch (this.match) {
      case "pieces":
        return `pieces=${occupied.map((point) => rows[point.y][point.x] + grid.name(point)).join(" ")}`;
      case "pawns":
        return `pawns=${grid.packed(rows)}`;
      case "material":
        return `material=K${pieces("QRBNP")}vK${pieces("qrbnp").toUpperCase()}`;
      default:
        return `position=${this.fen}`;
    }
  }

  /**
   * Places a continuation on the board, which is possible only if all its hits share one position.
   * @param {import("./search.js").ContinuationMark} next
   * @param {string} text
   */
  place({ move, fen, side }, text) {
    if (!fen) return { points: [], text: `${side === "white" ? "White" : "Black"} ${text}`, target: null };
    return { points: this.grid.pointsOf(move), text, target: changed({ fen }) };
  }

  /** @param {import("../board/drawing.js").MoveMark[]} marks */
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
      return toggle(label, this.tool === letter, () => redirect(changed({ tool: letter })), face);
    };
    const pieces = Object.entries(NAMES);
    const setTurn = (/** @type {string} */ turn) =>
      go(changed({ fen: `${grid.packed(rows)} ${turn}`.trim(), match: this.match }));

    return [
      board({ grid, rows, marks, description: "The pieces to find" }, handling),
      block("tools", ...pieces.map(([letter, name]) => tool(letter, `White ${name}`)), tool(".", "Remove")),
      block("tools", ...pieces.map(([letter, name]) => tool(letter.toLowerCase(), `Black ${name}`))),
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
          example: this.example,
          isWide: true,
          isInvalid: this.problem !== "",
        }),
      ),
      this.problem && element("p", { className: "note", role: "alert" }, this.problem),
    ];
  }

  /** Sets the pieces by hand, which leaves the turn and the castling rights open. @param {string[]} rows */
  #set(rows) {
    go(changed({ fen: this.grid.packed(rows), typed: null, match: this.match }));
  }

  /** Takes a FEN or moves. Moves stay in the address until they parse, to be corrected. @param {string} text */
  #paste(text) {
    const hasMoves = text.replace(BESIDE_MOVES, "").trim() !== "";
    const written = (hasMoves ? null : FEN_TAG.exec(text)?.[1]) ?? text;
    const fen = written
      .trim()
      .replace(AROUND_FEN, "")
      .replace(/(?:[\s_]|%20)+/g, " ");
    go(text === "" || /^\w+(\/\w+){3}/.test(fen) ? this.#withFen(fen) : changed({ typed: text }));
  }

  /** Returns the address for a FEN. One with both kings is taken to be a whole position. @param {string} fen */
  #withFen(fen) {
    const isWhole = ["k", "K"].every((king) => fen.split(" ")[0].includes(king));
    return changed({
      fen: fen || null,
      typed: null,
      match: isWhole && this.match === "pieces" ? "position" : this.match,
    });
  }

  /** Returns the address of the position after the typed moves, or sets `problem` and returns `null`. */
  async readTyped() {
    const typed = this.typed ?? "";
    const moves = typed.replace(BESIDE_MOVES, " ").trim();
    const fen = FEN_TAG.exec(typed)?.[1];
    if (moves === "") {
      this.problem = "This text has no moves and no FEN.";
      return null;
    }
    try {
      return this.#withFen((await ask("openings", fen ? { fen, moves } : { moves })).fen);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.problem = error.message;
      return null;
    }
  }
}
