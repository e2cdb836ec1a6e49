// The view that shows where a shape or a position was played, what came next, and when.

import { address, redirect, changed, go, picked } from "../address.js";
import { ApiError, askLeniently } from "../api.js";
import { Grid } from "../board/points.js";
import { controls, field, layout, table } from "../controls.js";
import { block, drawing, element, remark } from "../dom.js";
import { conditions, filterPanel, filterParameters, filterRemark } from "../filters.js";
import { PAGING, gameList } from "../games.js";
import { GAIN_TITLE, count, gainFigure, percent, recordBar, score, trend } from "../results.js";
import { ChessEditor } from "./search-chess.js";
import { GoEditor, regionText } from "./search-go.js";

/** @import { Color, GameAtMove, InfoReply, PageVisit, Position } from "../api.js" */
/**
 * @typedef {import("../results.js").WinDrawLoss & {move: string, side: Color, fen: string | null,
 *   gain: import("../results.js").Gain | null}} ContinuationMark
 */
/** @typedef {{year: number, games: number, of: number}} YearCount */
/**
 * @typedef {{games: number, hits: number, games_searched: number, board: string | null, origin: number[] | null,
 *   continuations: {move_text: string, hits: number, later: number}[], marks: ContinuationMark[],
 *   more_continuations: number, years: YearCount[], page: GameAtMove[]}} SearchReply
 */
/**
 * A continuation on the user's board.
 * @typedef {{points: import("../board/points.js").Point[], text: string, target: string | null}} PlacedMove
 */
/** The editor in which the user draws a search. @typedef {object} SearchEditor
 * @property {() => string | null} condition
 * @property {(next: ContinuationMark, text: string, found: SearchReply) => PlacedMove} place
 * @property {(marks: import("../board/drawing.js").MoveMark[]) => import("../dom.js").Child[]} editor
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
/** The fewest games that a year needs in the chart. Fewer would give spikes by chance. */
const FEWEST_A_YEAR = 20;

/**
 * The results of the last search, which stay on the page while the next one runs.
 * @type {{asked: URLSearchParams, found: SearchReply} | null}
 */
let last = null;

/**
 * Returns the address of a search that starts from a position.
 * @param {InfoReply} info
 * @param {Position} position
 * @param {import("../board/points.js").Area | null} region
 */
export function searchAddress(info, { rows, fen }, region) {
  const grid = new Grid(info.game, info.size);
  return address(
    "search",
    fen ? { fen } : { board: grid.packed(rows), region: regionText(grid, region ?? grid.whole) },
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
  const asked = new URLSearchParams([...picked(parameters, PAGING), ...filterParameters(visit)]);
  sought.forEach((condition) => asked.append("for", condition));

  let isWaiting = sought.length > 0;
  let problem = "";
  function draw() {
    const found = isWaiting ? null : last?.found;
    const placed = found ? placeAll(info.game, sketch, found) : [];
    const marks = placed.filter(
      ({ letter }, place) => letter && placed.findIndex((other) => other.letter === letter) === place,
    );
    const picture = last?.found.board && block("board", drawing(last.found.board));
    const stage = [writtenField(visit, written), ...(sketch ? sketch.editor(marks) : [picture])];

    const parts = layout({
      stage,
      filters: filterPanel(visit),
      found: last
        ? results(last, isWaiting ? placeAll(info.game, null, last.found) : placed)
        : [hint(info.game, isWaiting, problem)],
      games: last && gameList(info, "search", last.asked, last.found),
    });
    parts[1].ariaBusy = isWaiting ? "true" : null;
    visit.show(parts);
  }

  if (!isWaiting) last = null;
  draw();
  if (!isWaiting) return;
  await new Promise((resume) => setTimeout(resume, sketch ? PAUSE : 0));
  if (visit.isOver()) return;

  const reply = await askLeniently(visit, "search", asked, "for").catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    problem = error.message.replace(/^for: /, "");
  });
  if (visit.isOver()) return;
  last = reply ? { asked, found: reply } : null;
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
  const lettered = [...new Set(found.marks.map((next) => next.move))];
  return found.marks.map((next, place) => {
    const { move_text, hits, later } = found.continuations[place];
    const placed = sketch?.place(next, move_text, found) ?? { points: [], text: move_text, target: null };
    const letter = (placed.points.length > 0 && LETTERS[game][lettered.indexOf(next.move)]) || "";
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
  if (problem) return element("p", { className: "note", role: "alert" }, `This cannot be sought: ${problem}.`);
  if (isWaiting) return element("h2", {}, "Searching…");
  return remark(
    game === "go"
      ? "Place stones, and drag over the part of the board that must match. " +
          "It is sought in every orientation and with either side as Black: " +
          "in a corner or on a side if the region touches one, and else anywhere."
      : "Pick a piece and place it, or paste a FEN or some moves.",
  );
}

/** @param {{asked: URLSearchParams, found: SearchReply}} search @param {ReturnType<typeof placeAll>} placed */
function results({ asked, found }, placed) {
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

  const continuations = table("Continuations", placed, [
    { head: "Next", cell: name },
    { head: "Hits", cell: (row) => row.hits },
    { head: "Mover won, drew, lost", cell: (row) => recordBar(row.next) },
    { head: "Gain", title: GAIN_TITLE, cell: (row) => gainFigure(row.next.gain) },
    {
      head: "Later",
      title: "How often other moves came first",
      cell: (row) => row.later > 0 && percent(row.later / row.hits),
    },
  ]);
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
        isMarked && "On the board, the figure under a letter is the mover's score in percent.",
      ),
    games > 0 && yearChart(found.years),
  ];
}

/** @param {YearCount[]} years */
function yearChart(years) {
  const full = years.filter(({ of }) => of >= FEWEST_A_YEAR);
  const shown = full.length > 1 ? full : years;
  if (shown.length < 2) return null;

  const first = shown[0].year;
  const final = shown[shown.length - 1].year;
  const shares = new Map(shown.map(({ year, games, of }) => [year, games / of]));
  const periods = Array.from({ length: final - first + 1 }, (_, index) => ({
    name: String(first + index),
    share: shares.get(first + index) ?? 0,
  }));
  const peak = periods.reduce((best, period) => (period.share > best.share ? period : best));
  const leftOut =
    shown === full && full.length < years.length && ` Years with fewer than ${FEWEST_A_YEAR} games are blank.`;
  return element(
    "div",
    { id: "years" },
    element("h2", {}, "Share of each year's games"),
    trend(periods),
    block("axis", element("span", {}, String(first)), element("span", {}, String(final))),
    remark(`The highest is ${percent(peak.share)}, in ${peak.name}.`, leftOut),
  );
}
