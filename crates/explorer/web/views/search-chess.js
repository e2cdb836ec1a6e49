// The editor of a chess search, in which the user sets up pieces and chooses what must match.

import { adjusted, changed, go, joined, listed, redirect } from "../address.js";
import { ApiError, ask } from "../api.js";
import { board, flipButton, isFlipped } from "../board/board.js";
import { piece } from "../board/drawing.js";
import { pointsIn, withSymbol } from "../board/points.js";
import { button, choice, controls, field, toggle } from "../controls.js";
import { block, element, shape } from "../dom.js";
import { USUAL_START } from "../rules/chess.js";
import { playsLetter } from "./search-letters.js";

/** @import { Grid, Point } from "../board/points.js" */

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
const COLORS = { "": "As on the board", either: "Either colour" };
/** What a search may ask of one side's pawns on a file, in the order in which presses go through them. */
const FILE_RULES = [
  { sign: null, face: "·", meaning: "any or none" },
  { sign: "!", face: "none", meaning: "no pawn" },
  { sign: "", face: "pawn", meaning: "a pawn" },
];

/** @param {string} text */
function swappedCase(text) {
  return text.replace(/[a-z]/gi, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()));
}

/** Returns a FEN, or the first fields of one, as the other side would have the position. @param {string} fen */
function withColorsSwapped(fen) {
  const [layout, turn, rights, enPassant] = fen.split(" ");
  const fields = [
    swappedCase(layout.split("/").reverse().join("/")),
    turn && (turn === "w" ? "b" : "w"),
    rights && [...swappedCase(rights)].sort().join(""),
    enPassant?.replace(/\d/, (rank) => String(9 - Number(rank))),
  ];
  return fields.filter(Boolean).join(" ");
}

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
    this.colors = parameters.get("colors");
    /** The rules for pawns on files, as `pieces=` takes them: `Pd*` or `!pc*`. */
    this.files = listed("files");
  }

  condition() {
    const own = this.#value(this.fen, this.files);
    if (own === null) return null;
    const files = this.files.map((rule) => rule.replace(/p/i, swappedCase));
    const values = new Set([own, ...(this.colors ? [this.#value(withColorsSwapped(this.fen), files)] : [])]);
    return `${Object.hasOwn(MATCHES, this.match) ? this.match : "position"}=${[...values].join("|")}`;
  }

  /**
   * Returns the value of the condition, or `null` if it would ask for nothing.
   * @param {string} fen @param {string[]} files
   */
  #value(fen, files) {
    const { grid } = this;
    const rows = grid.unpacked(fen.split(" ")[0]);
    const occupied = pointsIn(grid.whole).filter(({ x, y }) => rows[y][x] !== ".");
    if (this.match === "pieces") {
      return [...occupied.map((point) => rows[point.y][point.x] + grid.name(point)), ...files].sort().join(" ") || null;
    }
    if (occupied.length === 0) return null;

    const pieces = (/** @type {string} */ letters) =>
      [...letters].map((letter) => rows.join("").replace(new RegExp(`[^${letter}]`, "g"), "")).join("");
    if (this.match === "material") return `K${pieces("QRBNP")}vK${pieces("qrbnp").toUpperCase()}`;
    return this.match === "pawns" ? grid.packed(rows.map((row) => row.replace(/[^p]/gi, "."))) : fen;
  }

  /**
   * Places a continuation on the board, which is possible only if all its hits share one position.
   * @param {import("./search.js").ContinuationMark} next
   * @param {string} text
   * @param {unknown} _found
   * @param {number} alternative 1 for the hits that have the colours swapped.
   */
  place({ move, fen, side }, text, _found, alternative) {
    if (!fen || alternative > 0)
      return { points: [], text: `${side === "white" ? "White" : "Black"} ${text}`, target: null };
    return { points: this.grid.pointsOf(move), text, target: changed({ fen, placing: null }) };
  }

  /** @param {import("./search.js").LetteredMove[]} marks */
  editor(marks) {
    const { grid, rows } = this;
    const at = (/** @type {Point} */ { x, y }) => rows[y][x];
    const handling = {
      press: (/** @type {Point} */ point, /** @type {MouseEvent} */ event) =>
        playsLetter(marks, point, event) ||
        this.#set(withSymbol(rows, point, at(point) === this.tool ? "." : this.tool[0])),
      drag: (/** @type {Point} */ from, /** @type {Point} */ to) => {
        if (at(from) !== ".") this.#set(withSymbol(withSymbol(rows, from, "."), to, at(from)));
      },
      look: (/** @type {Point} */ point) => (at(point) === "." ? "" : "grip"),
    };
    const tool = (/** @type {string} */ letter, /** @type {string} */ label) => {
      const face = letter === "." ? "✕" : shape("svg", { viewBox: "-.5 -.5 1 1" }, piece(letter, { x: 0, y: 0 }));
      return toggle(label, this.tool === letter, () => redirect(adjusted({ tool: letter, placing: "true" })), face);
    };
    const pieces = Object.entries(NAMES);
    const setTurn = (/** @type {string} */ turn) =>
      go(changed({ fen: `${grid.packed(rows)} ${turn}`.trim(), match: this.match }));

    const stage = [
      board({ grid, rows, marks, description: "The pieces to find" }, handling),
      block("tools", ...pieces.map(([letter, name]) => tool(letter, `White ${name}`)), tool(".", "Remove")),
      block("tools", ...pieces.map(([letter, name]) => tool(letter.toLowerCase(), `Black ${name}`))),
    ];
    const belowStage = [
      controls(
        field("FEN or moves", this.typed ?? this.fen, (text) => this.#paste(text), {
          example: this.example,
          isWide: true,
          isInvalid: this.problem !== "",
        }),
      ),
      this.problem && element("p", { className: "note", role: "alert" }, this.problem),
      this.match === "pieces" && this.#fileRules(),
      controls(
        button("Start", () => go(changed({ fen: USUAL_START, typed: null, match: null, files: null }))),
        button("Clear", () => go(changed({ fen: null, typed: null, match: null, files: null }))),
        flipButton(),
      ),
      controls(
        choice("Find", this.match, MATCHES, (match) => go(changed({ match }))),
        this.match === "position" &&
          choice("To move", this.turn, { "": "Either side", w: "White", b: "Black" }, setTurn),
        choice("Colours", this.colors, COLORS, (colors) => go(changed({ colors: colors || null }))),
      ),
    ];
    return { stage, belowStage };
  }

  /** Makes a button for each side and file, which goes through the rules for its pawns there. */
  #fileRules() {
    const files = isFlipped() ? [...this.grid.letters].reverse() : [...this.grid.letters];
    const rows = Object.entries({ White: "P", Black: "p" }).flatMap(([side, pawn]) => [
      element("span", {}, side),
      ...files.map((file) => {
        const written = FILE_RULES.map(({ sign }) => (sign === null ? "" : `${sign}${pawn}${file}*`));
        const now = Math.max(
          written.findIndex((rule) => this.files.includes(rule)),
          0,
        );
        const next = [...this.files.filter((rule) => rule !== written[now]), written[(now + 1) % written.length]];
        const onclick = () => go(changed({ files: joined(next.filter(Boolean)), match: this.match }));
        const label = `${side}'s pawns on the ${file}-file: ${FILE_RULES[now].meaning}`;
        return toggle(label, now > 0, onclick, FILE_RULES[now].face);
      }),
    ]);
    const heads = ["Pawns", ...files].map((text) => element("span", {}, text));
    return element("div", { id: "files", role: "group", ariaLabel: "Pawns on each file" }, ...heads, ...rows);
  }

  /** Sets the pieces by hand, which leaves the turn and the castling rights open. @param {string[]} rows */
  #set(rows) {
    go(changed({ fen: this.grid.packed(rows), typed: null, match: this.match, placing: null }));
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
      placing: null,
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
