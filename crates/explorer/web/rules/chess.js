// The rules of chess and Chess960, so that a move appears without waiting for the server.

/** @import { Color } from "../api.js" */
/** A square, counted row by row from a8. @typedef {number} Square */

export const USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const FILES = "abcdefgh";
const AROUND = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => (x || y ? [[x, y]] : [])));
/** The steps of each piece but the pawn, as columns and rows. @type {Record<string, number[][]>} */
const STEPS = {
  k: AROUND,
  q: AROUND,
  r: AROUND.filter(([x, y]) => !(x && y)),
  b: AROUND.filter(([x, y]) => x && y),
  n: [-2, -1, 1, 2].flatMap((x) => [-1, 1].map((sign) => [x, sign * (3 - Math.abs(x))])),
};

const nameOf = (/** @type {Square} */ square) => FILES[square % 8] + (8 - (square >> 3));
const squareOf = (/** @type {string} */ name) => FILES.indexOf(name[0]) + 8 * (8 - Number(name[1]));
const sideOf = (/** @type {string} */ piece) => (piece === "." ? null : piece < "a" ? "white" : "black");
const own = (/** @type {string} */ letter, /** @type {Color} */ side) =>
  side === "white" ? letter.toUpperCase() : letter.toLowerCase();
const span = (/** @type {Square} */ a, /** @type {Square} */ b) =>
  Array.from({ length: Math.abs(a - b) + 1 }, (_, step) => Math.min(a, b) + step);

/** Returns the squares that a piece attacks. @param {string[]} board @param {Square} from @param {string} piece */
function attacks(board, from, piece) {
  const kind = piece.toLowerCase();
  const steps = STEPS[kind] ?? [-1, 1].map((x) => [x, piece === "P" ? -1 : 1]);
  const reached = [];
  for (const [across, down] of steps) {
    let [x, y] = [(from % 8) + across, (from >> 3) + down];
    for (; x >= 0 && x < 8 && y >= 0 && y < 8; x += across, y += down) {
      reached.push(8 * y + x);
      if (board[8 * y + x] !== "." || !"qrb".includes(kind)) break;
    }
  }
  return reached;
}

/**
 * Returns whether a king of `side` would be in check.
 * @param {string[]} board @param {Square} at @param {Color} side
 */
function isAttacked(board, at, side) {
  const enemy = side === "white" ? "black" : "white";
  return [..."pnbrqk"].some((kind) => attacks(board, at, own(kind, side)).some((it) => board[it] === own(kind, enemy)));
}

/** A position, which never changes. Moves are in UCI, and `pass` is the null move of a variation. */
export class ChessPosition {
  /** @type {string[] | null} */
  #legal = null;

  /**
   * @param {{board: string[], toMove: Color, castlingRooks: Square[], enPassant: Square | null, moveNumber: number,
   *   isChess960: boolean}} state
   */
  constructor({ board, toMove, castlingRooks, enPassant, moveNumber, isChess960 }) {
    this.board = board;
    this.toMove = toMove;
    this.castlingRooks = castlingRooks;
    this.enPassant = enPassant;
    this.moveNumber = moveNumber;
    this.isChess960 = isChess960;
    this.rows = Array.from({ length: 8 }, (_, y) => board.slice(8 * y, 8 * y + 8).join(""));
  }

  /**
   * Reads a FEN. The server checks it, so any text gives some position.
   * @param {string} fen @param {boolean} isChess960
   */
  static of(fen, isChess960) {
    const [layout, turn, rights = "", enPassant = "", , number] = fen.split(" ");
    const squares = layout.replace(/\d/g, (run) => ".".repeat(Number(run))).replace(/[^.pnbrqk]/gi, "");
    const board = [...squares.padEnd(64, ".").slice(0, 64)];
    const castlingRooks = [...rights].flatMap((letter) => {
      const rooks = (letter < "a" ? span(56, 63) : span(0, 7)).filter((it) => board[it] === (letter < "a" ? "R" : "r"));
      const named = letter.toLowerCase();
      return { k: rooks.at(-1), q: rooks[0] }[named] ?? rooks.filter((rook) => nameOf(rook)[0] === named);
    });
    return new ChessPosition({
      board,
      toMove: turn === "b" ? "black" : "white",
      castlingRooks,
      enPassant: /^[a-h][36]$/.test(enPassant) ? squareOf(enPassant) : null,
      moveNumber: Number(number) || 1,
      isChess960,
    });
  }

  /** Writes the first four fields of a FEN. */
  fen() {
    const layout = this.rows.join("/").replace(/\.+/g, (run) => String(run.length));
    const rights = this.castlingRooks.map((rook) =>
      own(this.isChess960 ? nameOf(rook)[0] : rook % 8 ? "k" : "q", rook > 7 ? "white" : "black"),
    );
    const enPassant = this.enPassant === null ? "-" : nameOf(this.enPassant);
    return `${layout} ${this.toMove[0]} ${rights.sort().join("") || "-"} ${enPassant}`;
  }

  legalMoves() {
    this.#legal ??= [...this.board.flatMap((_, from) => this.#movesFrom(from)), ...this.castlings().values()];
    return this.#legal;
  }

  /** @param {string} move */
  isLegal(move) {
    const ordinary = /^[a-h][1-8]/.test(move) ? this.#movesFrom(squareOf(move)) : [];
    return ordinary.includes(move) || [...this.castlings().values()].includes(move);
  }

  /** Returns each legal castling by the squares of its king and rook, such as `e1h1`. @returns {Map<string, string>} */
  castlings() {
    const king = this.board.indexOf(own("k", this.toMove));
    const rooks = this.castlingRooks.filter(
      (rook) => sideOf(this.board[rook]) === this.toMove && rook >> 3 === king >> 3,
    );
    const possible = rooks.filter((rook) => {
      const [kingTo, rookTo] = castledSquares(king, rook);
      const without = this.board.map((piece, square) => (square === king || square === rook ? "." : piece));
      const isFree = [...span(king, kingTo), ...span(rook, rookTo)].every((square) => without[square] === ".");
      return isFree && !span(king, kingTo).some((square) => isAttacked(without, square, this.toMove));
    });
    const move = (/** @type {Square} */ rook) => nameOf(this.isChess960 ? rook : castledSquares(king, rook)[0]);
    return new Map(possible.map((rook) => [nameOf(king) + nameOf(rook), nameOf(king) + move(rook)]));
  }

  /** @param {string} move @returns {ChessPosition} */
  play(move) {
    const moveNumber = this.moveNumber + (this.toMove === "black" ? 1 : 0);
    /** @type {Color} */
    const toMove = this.toMove === "white" ? "black" : "white";
    if (move === "pass") return new ChessPosition({ ...this, toMove, moveNumber, enPassant: null });

    const [from, to] = [squareOf(move), squareOf(move.slice(2))];
    const kind = this.board[from].toLowerCase();
    const castlingRooks = this.castlingRooks.filter(
      (rook) => rook !== from && rook !== to && !(kind === "k" && sideOf(this.board[rook]) === this.toMove),
    );
    const enPassant = kind === "p" && Math.abs(to - from) === 16 ? (from + to) / 2 : null;
    const board = this.#boardAfter(from, to, move[4]);
    return new ChessPosition({ ...this, board, toMove, moveNumber, castlingRooks, enPassant });
  }

  /** Writes a legal move in SAN. @param {string} move */
  text(move) {
    if (move === "pass") return "--";
    const after = this.play(move);
    const isCheck = isAttacked(after.board, after.board.indexOf(own("k", after.toMove)), after.toMove);
    return this.#withoutCheck(move) + (isCheck ? (after.legalMoves().length > 0 ? "+" : "#") : "");
  }

  /** @param {string} move */
  #withoutCheck(move) {
    const [from, to] = [squareOf(move), squareOf(move.slice(2))];
    if (this.#castlingRook(from, to) !== null) return to > from ? "O-O" : "O-O-O";
    const piece = this.board[from];
    if (piece.toLowerCase() === "p") {
      return (move[0] === move[2] ? "" : `${move[0]}x`) + nameOf(to) + (move[4] ? `=${move[4].toUpperCase()}` : "");
    }
    const rivals = attacks(this.board, to, piece)
      .filter((other) => other !== from && this.board[other] === piece && this.isLegal(nameOf(other) + nameOf(to)))
      .map(nameOf);
    const origin = ["", move[0], move[1]].find((part) => !rivals.some((rival) => rival.includes(part)));
    return piece.toUpperCase() + (origin ?? nameOf(from)) + (this.board[to] === "." ? "" : "x") + nameOf(to);
  }

  /** Returns the legal moves from a square, without castling. @param {Square} from */
  #movesFrom(from) {
    const { board, toMove } = this;
    if (sideOf(board[from]) !== toMove) return [];
    const isPawn = board[from].toLowerCase() === "p";
    const targets = attacks(board, from, board[from]).filter(
      (to) => sideOf(board[to]) !== toMove && (!isPawn || board[to] !== "." || to === this.enPassant),
    );
    const [ahead, homeRow] = toMove === "white" ? [-8, 6] : [8, 1];
    if (isPawn && board[from + ahead] === ".") {
      targets.push(from + ahead);
      if (from >> 3 === homeRow && board[from + 2 * ahead] === ".") targets.push(from + 2 * ahead);
    }
    return targets.flatMap((to) => {
      const after = this.#boardAfter(from, to);
      if (isAttacked(after, after.indexOf(own("k", toMove)), toMove)) return [];
      const endings = isPawn && (to < 8 || to > 55) ? [..."qrbn"] : [""];
      return endings.map((ending) => nameOf(from) + nameOf(to) + ending);
    });
  }

  /**
   * Returns the rook that a move castles with, or `null` for any other move.
   * @param {Square} from @param {Square} to
   */
  #castlingRook(from, to) {
    if (this.board[from].toLowerCase() !== "k") return null;
    if (this.board[to] === own("r", this.toMove)) return to;
    return Math.abs(to - from) === 2 ? (from & 56) + (to > from ? 7 : 0) : null;
  }

  /** @param {Square} from @param {Square} to @param {string} [promotion] */
  #boardAfter(from, to, promotion) {
    const board = [...this.board];
    const rook = this.#castlingRook(from, to);
    board[from] = ".";
    if (rook !== null) {
      const [kingTo, rookTo] = castledSquares(from, rook);
      board[rook] = ".";
      [board[kingTo], board[rookTo]] = [this.board[from], this.board[rook]];
      return board;
    }
    if (this.board[from].toLowerCase() === "p" && to === this.enPassant) board[(from & 56) + (to % 8)] = ".";
    board[to] = promotion ? own(promotion, this.toMove) : this.board[from];
    return board;
  }
}

/** Returns where the king and the rook stand after castling. @param {Square} king @param {Square} rook */
function castledSquares(king, rook) {
  return (rook > king ? [6, 5] : [2, 3]).map((file) => (king & 56) + file);
}

/** The board of Chess960 before a start is drawn. Its moves are back ranks, which the server checks. */
export class UndrawnChess960 extends ChessPosition {
  constructor() {
    super(ChessPosition.of("8/pppppppp/8/8/8/8/PPPPPPPP/8", true));
  }

  legalMoves() {
    return [];
  }

  /** @param {string} backRank */
  isLegal(backRank) {
    return [...backRank].sort().join("") === "BBKNNQRR";
  }

  /** @param {string} backRank */
  play(backRank) {
    return ChessPosition.of(`${backRank.toLowerCase()}/pppppppp/8/8/8/8/PPPPPPPP/${backRank} w KQkq`, true);
  }

  /** @param {string} backRank */
  text(backRank) {
    return backRank;
  }
}
