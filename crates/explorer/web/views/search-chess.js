// Setting up chess pieces, and saying how much of them must match.

import { amend, changed, go } from "../address.js";
import { ask } from "../api.js";
import { board, flipButton } from "../board/board.js";
import { piece } from "../board/drawing.js";
import { pointsIn, withSymbol } from "../board/points.js";
import { button, choice, controls, field, toggle } from "../controls.js";
import { block, element, shape } from "../dom.js";

/** @typedef {import("../board/points.js").Point} Point */

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
const NAMES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };
const MATCHES = {
  position: "Exactly this position",
  pieces: "These pieces, and any others",
  pawns: "These pawns, and any pieces",
  material: "This material, anywhere",
};

export class ChessSketch {
  /** Why the last text that was pasted is no position. */
  #problem = "";

  /** @param {import("../board/points.js").Grid} grid @param {URLSearchParams} parameters @param {() => void} redraw */
  constructor(grid, parameters, redraw) {
    this.grid = grid;
    this.redraw = redraw;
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

  /** A move has a place on the board only if all hits share its position. @param {import("./search.js").Next} next @param {string} text */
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
        button("Start", () => go(changed({ fen: START, match: null }))),
        button("Clear", () => go(changed({ fen: null, match: null }))),
        flipButton(),
      ),
      controls(
        choice("Find", this.match, MATCHES, (match) => go(changed({ match }))),
        this.match === "position" &&
          choice("To move", this.turn, { "": "Either side", w: "White", b: "Black" }, setTurn),
        field("FEN or moves", this.#pasted ?? this.fen, (text) => this.#paste(text), {
          example: "1.e4 c5",
          isWide: true,
          isInvalid: this.#problem !== "",
        }),
      ),
      this.#problem && element("p", { className: "note", role: "alert" }, this.#problem),
    ];
  }

  /** That text, which stays to be corrected. @type {string | null} */
  #pasted = null;

  /** A change by hand leaves the turn and the rights open. @param {string[]} rows */
  #set(rows) {
    go(changed({ fen: this.grid.packed(rows), match: this.match }));
  }

  /** @param {string} text */
  async #paste(text) {
    const isFen = text === "" || text.split("/").length > 3;
    try {
      const fen = isFen ? text : (await ask("openings", { moves: text })).fen;
      const isWhole = /k/.test(fen.split(" ")[0]) && /K/.test(fen.split(" ")[0]);
      go(changed({ fen: fen || null, match: isWhole && this.match === "pieces" ? "position" : this.match }));
    } catch (error) {
      this.#pasted = text;
      this.#problem = error instanceof Error ? error.message : String(error);
      this.redraw();
    }
  }
}
