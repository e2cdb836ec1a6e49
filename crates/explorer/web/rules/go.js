// The rules of Go, so that a move appears without waiting for the server.

import { pointsIn, withSymbol } from "../board/points.js";

/** @import { Color } from "../api.js" */
/** @import { Grid, Point } from "../board/points.js" */

export const STONES = { black: "X", white: "O" };

/** @param {Point} point */
function neighbours({ x, y }) {
  return [-1, 1].flatMap((step) => [
    { x: x + step, y },
    { x, y: y + step },
  ]);
}

/**
 * Returns the stones of a chain if only stones and the edge surround it, and otherwise none.
 * @param {string[]} rows @param {Point} start
 */
function chainWithoutLiberty(rows, start) {
  const chain = new Map([[`${start.x} ${start.y}`, start]]);
  for (const member of chain.values()) {
    for (const near of neighbours(member)) {
      const symbol = rows[near.y]?.[near.x];
      if (symbol === rows[start.y][start.x]) chain.set(`${near.x} ${near.y}`, near);
      else if (symbol !== undefined && !"XO".includes(symbol)) return [];
    }
  }
  return [...chain.values()];
}

/**
 * Puts a stone on a board or a shape, and takes off the stones that it certainly captures.
 * @param {string[]} before @param {Point} point @param {Color} side
 */
export function withStone(before, point, side) {
  let rows = withSymbol(before, point, STONES[side]);
  /** @type {Point[]} */
  const captured = [];
  for (const near of neighbours(point)) {
    if (rows[near.y]?.[near.x] !== STONES[side === "black" ? "white" : "black"]) continue;
    const chain = chainWithoutLiberty(rows, near);
    rows = without(rows, chain);
    captured.push(...chain);
  }
  return { rows, captured };
}

/** @param {string[]} rows @param {Point[]} points */
function without(rows, points) {
  return points.reduce((left, point) => withSymbol(left, point, "."), rows);
}

/** A position, which never changes. */
export class GoPosition {
  /** @param {{grid: Grid, rows: string[], toMove: Color, ko?: string | null, moveNumber?: number}} state */
  constructor({ grid, rows, toMove, ko = null, moveNumber = 1 }) {
    this.grid = grid;
    this.rows = rows;
    this.toMove = toMove;
    this.ko = ko;
    this.moveNumber = moveNumber;
  }

  /** Sets points to stones, or clears them. @param {[string, Color | null][]} stones @param {Color} [toMove] */
  withSetup(stones, toMove = this.toMove) {
    if (stones.length === 0 && toMove === this.toMove) return this;
    const rows = stones.reduce((before, [name, side]) => {
      const point = this.grid.point(name);
      return point ? withSymbol(before, point, side ? STONES[side] : ".") : before;
    }, this.rows);
    return new GoPosition({ ...this, rows, toMove, ko: null });
  }

  /** Names the points of one side's stones. @param {Color} side */
  stonesOf(side) {
    const points = pointsIn(this.grid.whole).filter(({ x, y }) => this.rows[y][x] === STONES[side]);
    return points.map((point) => this.grid.name(point));
  }

  /** @param {string} move */
  isLegal(move) {
    const point = this.grid.point(move);
    if (!point) return move === "pass";
    if (this.rows[point.y][point.x] !== "." || move === this.ko) return false;
    return chainWithoutLiberty(withStone(this.rows, point, this.toMove).rows, point).length === 0;
  }

  /** Plays any move, as a variation may have an illegal one. @param {string} move @returns {GoPosition} */
  play(move) {
    /** @type {Color} */
    const toMove = this.toMove === "black" ? "white" : "black";
    const next = { ...this, toMove, ko: null, moveNumber: this.moveNumber + 1 };
    const point = this.grid.point(move);
    if (!point) return new GoPosition(next);

    const { rows, captured } = withStone(this.rows, point, this.toMove);
    const isKo = captured.length === 1 && withStone(rows, captured[0], toMove).captured.length === 1;
    const ko = isKo ? this.grid.name(captured[0]) : null;
    return new GoPosition({ ...next, rows: without(rows, chainWithoutLiberty(rows, point)), ko });
  }

  /** @param {string} move */
  text(move) {
    return move;
  }
}
