// The view that shows where a shape or a position was played, what came next, and when.

import { address, changed, currentAddress, go, picked, redirect } from "../address.js";
import { ApiError, askLeniently, refusal } from "../api.js";
import { Grid } from "../board/points.js";
import { previewing } from "../board/preview.js";
import { controls, field } from "../controls.js";
import { block, drawing, element, remark } from "../dom.js";
import { completedFilters, conditions, filterPanel, filterRemark } from "../filters.js";
import { PAGING, gameList, leavesEmptyPage } from "../games.js";
import { GAIN_TITLE, count, gainFigure, gainValue, percent, recordBar, score } from "../results.js";
import { ChessPosition } from "../rules/chess.js";
import { sorted, table } from "../table.js";
import { ChessEditor } from "./search-chess.js";
import { GoEditor, regionText } from "./search-go.js";
import { yearChart } from "./years.js";

/** @import { Color, GameAtMove, InfoReply, PageVisit } from "../api.js" */
/** @import { Child } from "../dom.js" */
/**
 * @typedef {import("../results.js").WinDrawLoss & {move: string, side: Color, fen: string | null,
 *   gain: import("../results.js").Gain | null}} ContinuationMark
 */
/**
 * @typedef {{games: number, hits: number, games_searched: number, board: string | null, origin: number[] | null,
 *   continuations: {move_text: string, hits: number, later: number, alternative: number}[], marks: ContinuationMark[],
 *   more_continuations: number, years: import("./years.js").YearCount[], page: GameAtMove[]}} SearchReply
 */
/**
 * A continuation on the user's board.
 * @typedef {{points: import("../board/points.js").Point[], text: string, target: string | null}} PlacedMove
 */
/** @typedef {import("../board/marks.js").MoveMark & PlacedMove} LetteredMove */
/** The editor in which the user draws a search. @typedef {object} SearchEditor
 * @property {() => string | null} condition
 * @property {(next: ContinuationMark, text: string, found: SearchReply, alternative: number) => PlacedMove} place
 * @property {(marks: LetteredMove[]) => {stage: Child[], belowStage: Child[]}} editor
 */

const LETTERS = { go: "ABCDEFGH", chess: "ABCDE" };
const KEYS = {
  go: ["corner=", "position=", "shape="],
  chess: ["opening_name=", "eco=", "position=", "pieces=", "material="],
  chess960: ["position=", "pieces=", "material="],
};
const EXAMPLES = { go: "corner=Q16 R17", chess: "opening_name=*Najdorf*", chess960: "position=BBQNNRKR c4" };
/** The milliseconds to wait for another stone before a search starts. */
const PAUSE = 120;

/**
 * The results of the last search, which stay on the page while the next one runs.
 * @type {{asked: URLSearchParams, address: string, found: SearchReply} | null}
 */
let last = null;

/**
 * Returns the address of a search that starts from a position.
 * @param {InfoReply} info
 * @param {import("../rules/positions.js").BoardPosition} position
 * @param {boolean} [isCorner] Whether only the region around the stones must match, and not the whole board.
 */
export function searchAddress(info, position, isCorner = false) {
  const grid = new Grid(info.game, info.size);
  return address(
    "search",
    position instanceof ChessPosition
      ? { fen: position.fen() }
      : { board: grid.packed(position.rows), region: isCorner ? null : regionText(grid, grid.whole) },
  );
}

/** @param {PageVisit} visit */
export async function search(visit) {
  const { info, parameters } = visit;
  const grid = new Grid(info.game, info.size);
  const written = parameters.getAll("for").filter(Boolean);
  const drawn =
    info.game === "go"
      ? new GoEditor(grid, parameters, draw)
      : new ChessEditor(grid, parameters, info.variant === "chess960");
  if (drawn instanceof ChessEditor && drawn.typed) {
    const position = await drawn.readTyped();
    if (visit.isOver()) return;
    if (position) return redirect(position);
  }

  /** @type {SearchEditor | null} */
  const sketch = written.length > 0 ? null : drawn;
  const sought = sketch ? [sketch.condition() ?? []].flat() : written;
  const here = currentAddress();

  let isWaiting = sought.length > 0;
  let problem = "";
  function draw() {
    const found = isWaiting ? null : last?.found;
    const placed = found ? placeAll(info.game, sketch, found) : [];
    // After a tool is picked, the next press is for that tool wherever it lands, so no letter is in its way.
    const marks = (parameters.has("placing") ? [] : placed).filter(
      ({ letter }, place) => letter && placed.findIndex((other) => other.letter === letter) === place,
    );
    const picture = last?.found.board && block("board", drawing(last.found.board));
    const { stage, belowStage } = sketch?.editor(marks) ?? { stage: [picture], belowStage: [] };
    visit.show({
      stage: sketch ? stage : [writtenField(visit, written), ...stage],
      belowStage: [...belowStage, sketch && writtenField(visit, written)],
      filters: filterPanel(visit, (!isWaiting && last?.asked) || null),
      found: last
        ? results(last, isWaiting ? placeAll(info.game, null, last.found) : placed, grid)
        : [hint(info.game, isWaiting, problem)],
      games: last && gameList(visit, "search", last, last.found),
      isStale: isWaiting,
    });
  }

  if (!isWaiting) last = null;
  draw();
  if (!isWaiting) return;
  const asked = new URLSearchParams([...picked(parameters, PAGING), ...(await completedFilters(visit))]);
  sought.forEach((condition) => asked.append("for", condition));
  if (sketch && String(asked) !== String(last?.asked)) await new Promise((resume) => setTimeout(resume, PAUSE));
  if (visit.isOver()) return;

  /** @type {SearchReply | ApiError} */
  const reply = await askLeniently(visit, "search", asked, "for").catch(refusal);
  if (reply instanceof ApiError) problem = reply.message.replace(/^for: /, "");
  else if (leavesEmptyPage(visit, reply.page)) return;
  last = reply instanceof ApiError ? null : { asked, address: here, found: reply };
  isWaiting = false;
  draw();
}

/**
 * Places each continuation on the board. Both sides' moves on one point share a letter.
 * @param {"go" | "chess"} game
 * @param {SearchEditor | null} sketch
 * @param {SearchReply} found
 */
function placeAll(game, sketch, found) {
  /** @type {string[]} */
  const lettered = [];
  return found.marks.map((next, place) => {
    const { move_text, hits, later, alternative } = found.continuations[place];
    const placed = sketch?.place(next, move_text, found, alternative) ?? { points: [], text: move_text, target: null };
    const isPlaced = placed.points.length > 0;
    if (isPlaced && !lettered.includes(next.move)) lettered.push(next.move);
    const letter = (isPlaced && LETTERS[game][lettered.indexOf(next.move)]) || "";
    const note = Number.isNaN(score(next)) ? "" : (100 * score(next)).toFixed(0);
    return { ...placed, letter, note, next, hits, later };
  });
}

/** @param {PageVisit} visit @param {string[]} written */
function writtenField({ info }, written) {
  const commit = (/** @type {string} */ value) => go(changed({ for: value ? [value, ...written.slice(1)] : null }));
  const kind = info.variant === "chess960" ? "chess960" : info.game;
  const label =
    written.length > 0 ? "Written search; empty it to use the board" : "Written search, in place of the board";
  const input = field(label, written[0], commit, {
    example: EXAMPLES[kind],
    isWide: true,
    suggest: (typed) => conditions(KEYS[kind], typed),
  });
  input.querySelector("input")?.setAttribute("id", "field-for");
  return controls(input);
}

/** @param {"go" | "chess"} game @param {boolean} isWaiting @param {string} problem */
function hint(game, isWaiting, problem) {
  if (problem) return element("p", { className: "note", role: "alert" }, `This search cannot be run: ${problem}.`);
  if (isWaiting) return element("h2", {}, "Searching…");
  return remark(
    game === "go"
      ? "Place stones, and drag over the part of the board that must match. " +
          "The search covers every orientation, with either side as Black. " +
          "A region that touches a corner or side matches only there, and any other region matches anywhere."
      : "Pick a piece and place it, or paste a FEN or some moves.",
  );
}

/**
 * @param {{asked: URLSearchParams, found: SearchReply}} search @param {ReturnType<typeof placeAll>} placed
 * @param {Grid} grid
 */
function results({ asked, found }, placed, grid) {
  const { games, games_searched, hits, more_continuations } = found;
  const among = `${count(games_searched, "game")}`;
  const headline = games
    ? `Found in ${games.toLocaleString("en")} of ${among} (${percent(games / games_searched)})`
    : `Not found in ${among}`;
  const name = (/** @type {(typeof placed)[0]} */ { letter, text, target }) =>
    element(
      target ? "a" : "span",
      { className: "move", ...(target ? { href: target } : {}) },
      letter && `${letter}: `,
      text,
    );

  /** @type {import("../table.js").Column<(typeof placed)[0]>[]} */
  const columns = [
    { head: "Next", className: "nowrap", cell: name, key: (row) => row.text },
    { head: "Hits", cell: (row) => row.hits, key: (row) => row.hits },
    {
      head: "Later",
      title: "How often other moves came first",
      isBelow: true,
      cell: (row) => row.later > 0 && element("small", {}, `${percent(row.later / row.hits)} later`),
      key: (row) => row.later / row.hits,
    },
    { head: "Mover won, drew, lost", cell: (row) => recordBar(row.next), key: (row) => score(row.next) },
    {
      head: "Gain",
      title: GAIN_TITLE,
      cell: (row) => gainFigure(row.next.gain),
      key: (row) => gainValue(row.next.gain),
    },
  ];
  const continuations = table("Continuations", sorted(placed, columns), columns, (row, { points, next, target }) => {
    previewing(row, points.map((point) => grid.name(point)).join(""), next.side);
    if (target) row.classList.add("playable");
  });
  continuations.id = "continuations";
  const isMarked = placed.some(({ letter }) => letter);
  return [
    element("h2", {}, headline),
    filterRemark(asked),
    placed.length > 0 && continuations,
    games > 0 &&
      remark(
        `${count(hits, "hit")}. `,
        more_continuations > 0 && `${count(more_continuations, "rarer move")} not listed. `,
        isMarked &&
          "Press a letter on the board to play its move. The figure under it is the mover's score in percent.",
      ),
    games > 0 && yearChart(found.years),
  ];
}
