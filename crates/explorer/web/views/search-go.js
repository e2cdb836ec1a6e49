// The editor of a Go search, in which the user draws a shape and the region in which it must match.

import { adjusted, changed, go, redirect } from "../address.js";
import { board } from "../board/board.js";
import { stone } from "../board/drawing.js";
import { areaAround, contains, pointsIn, withSymbol } from "../board/points.js";
import { button, controls, field, toggle } from "../controls.js";
import { block, remark, shape } from "../dom.js";
import { withStone } from "../rules/go.js";
import { playsLetter } from "./search-letters.js";

/** @import { Area, Grid, Point } from "../board/points.js" */
/** @import { ContinuationMark, SearchReply } from "./search.js" */

/** The label of each drawing tool, by the symbol that it puts in a shape. */
const TOOLS = {
  X: "Black",
  O: "White",
  b: "Black or empty",
  w: "White or empty",
  "?": "Anything",
  "*": "Black plays here",
};
const REGION_TOOL = "region";
const LETTER_HINT = "For a point with a letter, pick the tool first.";
const REGION_HINT = "Choose the region by dragging the mouse, or with “Region”.";
/** The default region reaches this many lines beyond the stones, or to an edge within twice as many. */
const REACH = 2;

/** Writes a region as its corners, such as `M19-T12`. @param {Grid} grid @param {Area} area */
export function regionText(grid, { left, top, width, height }) {
  return `${grid.name({ x: left, y: top })}-${grid.name({ x: left + width - 1, y: top + height - 1 })}`;
}

export class GoEditor {
  /** The first corner of a region that is being chosen by two presses. @type {Point | null} */
  #corner = null;

  /** @param {Grid} grid @param {URLSearchParams} parameters @param {() => void} redraw */
  constructor(grid, parameters, redraw) {
    this.grid = grid;
    this.redraw = redraw;
    this.rows = grid.unpacked(parameters.get("board") ?? "");
    this.tool = parameters.get("tool") ?? "X";
    this.plies = parameters.get("plies");
    const corners = (parameters.get("region") ?? "").split("-").flatMap((name) => grid.point(name) ?? []);
    this.hasChosenRegion = corners.length === 2;
    this.region = this.hasChosenRegion ? areaAround(corners) : this.#regionAroundStones();
  }

  #marked() {
    return pointsIn(this.grid.whole).filter(({ x, y }) => this.rows[y][x] !== ".");
  }

  #regionAroundStones() {
    const last = this.grid.size - 1;
    const lower = (/** @type {number} */ line) => (line <= 2 * REACH ? 0 : line - REACH);
    const upper = (/** @type {number} */ line) => last - lower(last - line);
    const reached = this.#marked().flatMap(({ x, y }) => [
      { x: lower(x), y: lower(y) },
      { x: upper(x), y: upper(y) },
    ]);
    return reached.length > 0 ? areaAround(reached) : null;
  }

  /** Returns the search condition, or `null` for an empty region, which would be found in every game. */
  condition() {
    const { region, grid } = this;
    if (!region || !this.#marked().some((point) => contains(region, point))) return null;

    const { left, top, width, height } = region;
    const edge = (/** @type {boolean} */ isTouched) => (isTouched ? "#" : "");
    const rows = this.rows
      .slice(top, top + height)
      .map((row) => edge(left === 0) + row.slice(left, left + width) + edge(left + width === grid.size));
    const outside = (/** @type {boolean} */ isTouched) => (isTouched ? ["#".repeat(rows[0].length)] : []);
    const all = [...outside(top === 0), ...rows, ...outside(top + height === grid.size)];
    return `shape=${all.join("/")}${this.plies ? `:${this.plies}` : ""}`;
  }

  /** @param {ContinuationMark} next @param {string} text @param {SearchReply} found */
  place(next, text, { origin }) {
    const { grid, region } = this;
    const named = grid.point(next.move);
    if (!named || !origin || !region) return { points: [], text, target: null };

    const point = { x: named.x - origin[0] + region.left, y: named.y - origin[1] + region.top };
    const before = this.rows.map((row) => row.replace("*", "X"));
    const { rows } = withStone(before, point, next.side);
    return {
      points: [point],
      text: `${next.side === "black" ? "Black" : "White"} ${grid.name(point)}`,
      target: changed({ board: grid.packed(rows), placing: null }),
    };
  }

  /** @param {import("./search.js").LetteredMove[]} marks */
  editor(marks) {
    const { grid, rows, region } = this;
    const isChoosingRegion = this.tool === REGION_TOOL;
    const handling = {
      press: (/** @type {Point} */ point, /** @type {MouseEvent} */ event) =>
        playsLetter(marks, point, event) || (isChoosingRegion ? this.#pressCorner(point) : this.#put(point)),
      drag: (/** @type {Point} */ from, /** @type {Point} */ to) => this.#setRegion(from, to),
      look: (/** @type {Point} */ { x, y }) =>
        `${isChoosingRegion ? "grip" : ""} ${this.#corner?.x === x && this.#corner.y === y ? "chosen" : ""}`,
      sweeps: true,
    };
    const tool = (
      /** @type {string} */ name,
      /** @type {string} */ label,
      /** @type {import("../dom.js").Child} */ face,
    ) => toggle(label, this.tool === name, () => redirect(adjusted({ tool: name, placing: "true" })), face);
    const icon = (/** @type {string} */ symbol) =>
      shape("svg", { viewBox: "-.55 -.55 1.1 1.1" }, stone(symbol, { x: 0, y: 0 }));

    const stage = [
      board({ grid, rows, region, marks, description: "The shape to find" }, handling),
      block(
        "tools",
        ...Object.entries(TOOLS).map(([symbol, label]) => tool(symbol, label, icon(symbol))),
        tool(REGION_TOOL, "Region", "Region"),
      ),
    ];
    const belowStage = [
      remark(
        isChoosingRegion
          ? "Drag over the region, or press two of its corners."
          : `${Object(TOOLS)[this.tool] ?? ""}: press a point to set or clear it. ${LETTER_HINT} ${REGION_HINT}`,
      ),
      controls(
        field("Between moves", this.plies, (plies) => go(changed({ plies: plies || null })), {
          example: "1..50",
        }),
        button("Whole board", () => go(changed({ region: regionText(grid, grid.whole) }))),
        button("Around the stones", this.hasChosenRegion && (() => go(changed({ region: null })))),
        button("Clear", () => go(changed({ board: null, region: null }))),
      ),
    ];
    return { stage, belowStage };
  }

  /** Sets or clears a point. Only one point may have `*`, the move to be played. @param {Point} point */
  #put(point) {
    const isSet = this.rows[point.y][point.x] === this.tool;
    const others = this.tool === "*" ? this.rows.map((row) => row.replace("*", ".")) : this.rows;
    go(changed({ board: this.grid.packed(withSymbol(others, point, isSet ? "." : this.tool[0])), placing: null }));
  }

  /** @param {Point} point */
  #pressCorner(point) {
    const first = this.#corner;
    this.#corner = first ? null : point;
    if (first) this.#setRegion(first, point);
    this.redraw();
  }

  /** @param {Point} from @param {Point} to */
  #setRegion(from, to) {
    go(changed({ region: regionText(this.grid, areaAround([from, to])), placing: null }));
  }
}
