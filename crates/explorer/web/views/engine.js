// Asks the engine about positions, and shows its lines.

import { adjusted, joined, redirect, withChanges } from "../address.js";
import { ApiError, askAfresh, refusal } from "../api.js";
import { previewing } from "../board/preview.js";
import { button, controls, toggle } from "../controls.js";
import { element } from "../dom.js";
import { replay, textInLine } from "../rules/positions.js";

/** @import { Evaluation, PageVisit } from "../api.js" */
/** @import { BoardPosition } from "../rules/positions.js" */
/** @typedef {{nodes: number, effort: number, lines: {evaluation: Evaluation, moves: string[]}[]}} Analysis */
/** A position for the engine. @typedef {{start: URLSearchParams, moves: string[]}} AskedLine */

/** The number of positions in one request. The engine finishes a request before it turns to the next position. */
export const POSITIONS_AT_ONCE = { chess: 4, go: 2 };
const DEEPER = 10;
const MOST_EFFORT = 100;

/** The deepest analysis of each position, by its request. @type {Map<string, Analysis>} */
const known = new Map();
/** The visit during which a deeper search runs. @type {PageVisit | null} */
let searchingDeeper = null;
/** The visit during which the engine has failed, and is not asked again. @type {PageVisit | null} */
let failedVisit = null;

/** @param {AskedLine} line */
function request({ start, moves }) {
  return withChanges(start, { moves: joined(moves) });
}

/** @param {PageVisit} visit */
export function isEngineOn({ info, parameters }) {
  return info.engine !== null && parameters.get("analysis") !== "off";
}

/** Returns what stands for an evaluation that has not come. @param {PageVisit} visit */
export function missingEvaluation(visit) {
  return failedVisit === visit ? "–" : "…";
}

/** @param {AskedLine} line */
export function analysisOf(line) {
  return known.get(String(request(line)));
}

/** @param {AskedLine} line @param {string} move @returns {AskedLine} */
export function followedBy({ start, moves }, move) {
  return { start, moves: [...moves, move] };
}

/**
 * Has the engine analyse the position after `line`. With `next` it takes the position after each of those moves
 * instead, and with `last` that many of the last positions of the line.
 * @param {PageVisit} visit @param {AskedLine} line @param {{next?: string[], last?: number, effort?: number}} [options]
 */
export async function analyse(visit, line, { next, last = 1, effort = 1 } = {}) {
  const plies = Array.from({ length: last }, (_, place) => line.moves.length + 1 - last + place);
  const lines =
    next?.map((move) => followedBy(line, move)) ?? plies.map((ply) => ({ ...line, moves: line.moves.slice(0, ply) }));
  const isDone = (/** @type {AskedLine} */ each) => (analysisOf(each)?.effort ?? 0) >= effort;
  if (lines.every(isDone) || failedVisit === visit) return;
  const asked = withChanges(request(line), { next: next && joined(next), last, effort });
  /** @type {{nodes: number, positions: Pick<Analysis, "lines">[]} | ApiError} */
  const reply = await askAfresh("analysis", asked, visit.signal).catch(refusal);
  if (reply instanceof ApiError) {
    failedVisit = visit;
    visit.problems.set("analysis", `There is no analysis: ${reply.message}.`);
    return;
  }
  const { nodes, positions } = reply;
  lines.forEach(
    (each, place) => isDone(each) || known.set(String(request(each)), { nodes, effort, ...positions[place] }),
  );
}

/** Returns the arrow or the circle of the engine's best move. @param {PageVisit} visit @param {AskedLine} line */
export function bestMoveNotes(visit, line) {
  const move = isEngineOn(visit) && analysisOf(line)?.lines[0].moves[0];
  if (!move) return [];
  const isGo = visit.info.game === "go";
  return [
    {
      color: "blue",
      ...(isGo ? { shape: "circle", point: move } : { shape: "arrow", point: move.slice(0, 2), end: move.slice(2, 4) }),
    },
  ];
}

/**
 * Shows the engine's lines. Each of their moves links to the position after it.
 * @param {PageVisit} visit @param {AskedLine} line @param {BoardPosition} position
 * @param {{after: (moves: string[]) => string, redraw: () => void}} view
 */
export function enginePanel(visit, line, position, { after, redraw }) {
  const { info } = visit;
  if (info.engine === null) return null;
  const isOn = isEngineOn(visit);
  const analysis = isOn ? analysisOf(line) : undefined;
  const rows = (analysis?.lines ?? []).map(({ evaluation, moves }) => {
    const links = replay(position, moves)
      .slice(0, -1)
      .map((before, place) => {
        const properties = { href: after(moves.slice(0, place + 1)), tabIndex: place === 0 ? 0 : -1 };
        return element("a", properties, textInLine(before, moves[place], place === 0));
      });
    const row = element(
      "li",
      { className: "playable" },
      element("b", {}, evaluation.text),
      ...links,
      moves.length === 0 && "The game is over.",
    );
    return previewing(row, moves[0] ?? "", position.toMove);
  });

  const deepen = async () => {
    searchingDeeper = visit;
    redraw();
    await analyse(visit, line, { effort: (analysis?.effort ?? 1) * DEEPER }).catch(
      (error) => visit.isOver() || visit.problems.set("analysis", error.message),
    );
    if (searchingDeeper === visit) searchingDeeper = null;
    redraw();
  };
  const isSearching = !analysis || searchingDeeper === visit;
  const state = failedVisit === visit ? "no answer" : "searching…";
  const size = `${analysis?.nodes.toLocaleString("en")} ${info.game === "go" ? "visits" : "nodes"}`;
  return element(
    "div",
    { id: "engine", role: "group", ariaLabel: "The engine" },
    controls(
      toggle("Engine", isOn, () => redirect(adjusted({ analysis: isOn ? "off" : null }))),
      element("span", { className: "soft" }, info.engine, isOn && ` · ${isSearching ? state : size}`),
      isOn && button("Deeper", !isSearching && analysis.effort < MOST_EFFORT && deepen),
    ),
    isOn && element("ol", {}, ...rows),
  );
}
