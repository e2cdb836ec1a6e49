// The points of a board, by name and by coordinates. Columns and rows count from the upper left.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, top: number, width: number, height: number}} Area */

export class Grid {
  /** @param {"go" | "chess"} game @param {number | null} size */
  constructor(game, size) {
    this.game = game;
    this.size = size ?? 8;
    this.letters = game === "go" ? "ABCDEFGHJKLMNOPQRSTUVWXYZ" : "abcdefgh";
    /** @type {Area} */
    this.whole = { left: 0, top: 0, width: this.size, height: this.size };
  }

  /** @param {Point} point */
  name({ x, y }) {
    return this.letters[x] + (this.size - y);
  }

  /** Returns the named point, or `null` for a pass or anything else off the board. @param {string} name */
  point(name) {
    const x = this.letters.indexOf(name[0]);
    const y = this.size - Number(name.slice(1));
    return x >= 0 && x < this.size && Number.isInteger(y) && y >= 0 && y < this.size ? { x, y } : null;
  }

  /** Returns where a move starts and ends, which in Go is one point. @param {string} move */
  pointsOf(move) {
    const names = this.game === "go" ? [move] : [move.slice(0, 2), move.slice(2, 4)];
    return names.flatMap((name) => this.point(name) ?? []);
  }

  /** Writes rows as in a FEN, with a number for each run of empty points. @param {string[]} rows */
  packed(rows) {
    return rows.map((row) => row.replace(/\.+/g, (run) => String(run.length))).join("/");
  }

  /** Reads rows that are written as in a FEN, and cuts or pads them to the board. @param {string} text */
  unpacked(text) {
    const rows = text.split("/").map((row) => row.replace(/\d{1,2}/g, (run) => ".".repeat(Number(run))));
    return Array.from({ length: this.size }, (_, y) => (rows[y] ?? "").padEnd(this.size, ".").slice(0, this.size));
  }
}

/** Returns the points of an area, row by row. @param {Area} area @returns {Point[]} */
export function pointsIn({ left, top, width, height }) {
  return Array.from({ length: width * height }, (_, index) => ({
    x: left + (index % width),
    y: top + Math.floor(index / width),
  }));
}

/** Returns the smallest area that contains all the points. @param {Point[]} points @returns {Area} */
export function areaAround(points) {
  const columns = points.map(({ x }) => x);
  const rows = points.map(({ y }) => y);
  const left = Math.min(...columns);
  const top = Math.min(...rows);
  return { left, top, width: Math.max(...columns) - left + 1, height: Math.max(...rows) - top + 1 };
}

/** @param {Area} area @param {Point} point */
export function contains({ left, top, width, height }, { x, y }) {
  return x >= left && x < left + width && y >= top && y < top + height;
}

/** @param {string[]} rows @param {Point} point @param {string} symbol */
export function withSymbol(rows, { x, y }, symbol) {
  return rows.map((row, each) => (each === y ? row.slice(0, x) + symbol + row.slice(x + 1) : row));
}
