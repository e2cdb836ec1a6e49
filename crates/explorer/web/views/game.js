// The view that steps through one game, its variations, and any moves that the user tries.

import { address, adjusted, go, joined, listed, picked, redirect, withChanges } from "../address.js";
import { ask, askLeniently } from "../api.js";
import { flipButton } from "../board/board.js";
import { playingBoard } from "../board/playing.js";
import { Grid } from "../board/points.js";
import { button, controls, field, steps } from "../controls.js";
import { block, element, remark } from "../dom.js";
import { moveNumber, openingName, players, siteLink } from "../games.js";
import { replay, startPosition, textInLine } from "../rules/positions.js";
import { forecastRemark } from "./continuations.js";
import { POSITIONS_AT_ONCE, analyse, analysisOf, bestMoveNotes, enginePanel, isEngineOn } from "./engine.js";
import { clockGraph, clockText, evaluationGraph } from "./game-graphs.js";
import { moveList } from "./game-moves.js";
import { GameTree, lastOnMainLine, movesOffTheGame } from "./game-tree.js";
import { searchAddress } from "./search.js";
import { startParameters } from "./starts.js";

/** @import { Forecast, GameSummary, InfoReply, OpeningName, PageVisit, StartPosition } from "../api.js" */
/** @import { GameStep } from "./game-tree.js" */
/**
 * @typedef {import("./game-moves.js").NotableMoves & {game: GameSummary, tags: string[][], opening: OpeningName | null,
 *   start: StartPosition, novelty_is_certain: boolean | null, novelty_depth: number}} GameReply
 */
/** @typedef {{name: string, facts: GameReply, tree: GameTree, isTurned: boolean, hasSurprises: boolean}} LoadedGame */

const STEPS_A_PAGE = 10;

/** The game that was last shown, through which the page steps without the server. @type {LoadedGame | null} */
let loaded = null;

/** @param {PageVisit} visit */
export async function game(visit) {
  const asked = withChanges(picked(visit.parameters, ["turn"]), { id: visit.parameters.get("id") ?? 0 });
  const name = String(asked);
  if (loaded?.name !== name) {
    visit.show({ stage: [], found: [], games: element("div", { id: "about" }, gameField(visit, asked.get("id"))) });
    loaded = await load(visit, asked, name);
  }
  const shown = loaded;
  const view = new GameView(visit, shown);
  view.draw();

  // The first surprises wait for the network of all games, so a game is first shown without them.
  const addSurprises = async () => {
    if (shown.hasSurprises) return;
    const { surprises } = await ask("game", { id: String(shown.facts.game.id) }, visit.signal);
    Object.assign(shown, { facts: { ...shown.facts, surprises }, hasSurprises: true });
    view.draw();
  };
  await Promise.all([addSurprises(), view.addForecast(), view.addAnalysis()]);
}

/** @param {PageVisit} visit @param {URLSearchParams} asked @param {string} name @returns {Promise<LoadedGame>} */
async function load(visit, asked, name) {
  const notes = await askLeniently(visit, "notes", asked, "id");
  /** @type {GameReply} */
  const facts = await ask("game", withChanges(asked, { surprises: "false" }), visit.signal);
  const start = withChanges(new URLSearchParams(), startParameters(visit.info, facts.start));
  const moves = facts.start.back_rank && !facts.start.fen ? [facts.start.back_rank] : [];
  const position = replay(startPosition(visit.info, start), moves)[moves.length];
  const tree = new GameTree(notes, position, { start, moves });
  return { name, facts, tree, isTurned: Number(asked.get("turn")) > 0, hasSurprises: false };
}

/**
 * Returns the address of a step.
 * @param {GameStep} step @param {string[]} [tried] The user's moves after it.
 * @param {string[]} [ahead] More of the user's moves, which were taken back.
 */
function addressOf(step, tried = [], ahead = []) {
  const place = step.isMain ? { move: step.index, step: null } : { move: null, step: step.index };
  return adjusted({ ...place, tried: joined(tried), ahead: tried.length > 0 ? joined(ahead) : null });
}

/** @param {PageVisit} visit @param {string | null} id */
function gameField({ info }, id) {
  return controls(field(`Game, from 0 to ${info.games - 1}`, id, (typed) => go(address("game", { id: typed }))));
}

class GameView {
  /** @type {Forecast[] | null} */
  forecast = null;

  /** @param {PageVisit} visit @param {LoadedGame} game */
  constructor(visit, game) {
    const { tree } = game;
    const number = (/** @type {string} */ name) => Math.floor(Number(visit.parameters.get(name))) || 0;
    this.visit = visit;
    this.game = game;
    this.tree = tree;
    this.step = (number("step") && tree.steps[number("step")]) || this.mainStep(number("move"));
    const own = [...listed("tried"), ...listed("ahead")];
    this.positions = replay(tree.after(this.step), own);
    const illegal = own.findIndex((move, ply) => !this.positions[ply].isLegal(move));
    this.ownMoves = illegal < 0 ? own : own.slice(0, illegal);
    this.tried = this.ownMoves.slice(0, listed("tried").length);
    this.position = this.positions[this.tried.length];
    const { start, moves } = tree.lineTo(this.step);
    this.line = { start, moves: [...moves, ...this.tried] };
    this.forEngine = this.underOwnRules(this.line);
  }

  /** @param {number} ply */
  mainStep(ply) {
    const { mainLine } = this.game.tree;
    return mainLine[Math.min(Math.max(ply, 0), mainLine.length - 1)];
  }

  /** Makes the engine judge a line with this game's rules and komi. @param {import("./engine.js").AskedLine} line */
  underOwnRules({ start, moves }) {
    return { start: withChanges(start, { id: this.game.facts.game.id }), moves };
  }

  /** Returns the line to each ply of the game that an engine can reach by legal moves from its start. */
  linesOfGame() {
    const { mainLine, startLine } = this.tree;
    const whole = this.underOwnRules(this.tree.lineTo(mainLine[mainLine.length - 1]));
    const skipped = mainLine.length - 1 + startLine.moves.length - whole.moves.length;
    const lengths = mainLine.map((_, ply) => ply + startLine.moves.length - skipped);
    return lengths.map((length) => (length < 0 ? null : { ...whole, moves: whole.moves.slice(0, length) }));
  }

  async addForecast() {
    if (!this.visit.info.has_model) return;
    const asked = withChanges(this.line.start, { moves: joined(this.line.moves) });
    this.forecast = (await ask("openings", asked, this.visit.signal)).forecast;
    this.draw();
  }

  /** Has the engine judge the position, and then the whole game if the user has asked for its graph. */
  async addAnalysis() {
    const { visit } = this;
    if (!isEngineOn(visit)) return;
    await analyse(visit, this.forEngine);
    this.draw();
    const lines = visit.parameters.has("graph") ? this.linesOfGame().flatMap((line) => line ?? []) : [];
    while (lines.length > 0 && !visit.isOver()) {
      const batch = lines.splice(0, POSITIONS_AT_ONCE[visit.info.game]);
      if (batch.every(analysisOf)) continue;
      await analyse(visit, batch[batch.length - 1], { last: batch.length });
      this.draw();
    }
  }

  /**
   * Returns the address after more moves, which follow the game or a variation for as long as they can.
   * @param {string[]} moves
   */
  after(moves) {
    let { step } = this;
    const tried = [...this.tried];
    for (const move of moves) {
      const isNext = (/** @type {GameStep | null} */ next) =>
        next?.notes.move === move && this.tree.before(next) === step.position;
      const next = tried.length === 0 && [step.next, ...step.variations].find(isNext);
      if (next) step = next;
      else tried.push(move);
      this.tree.after(step);
    }
    return addressOf(step, tried);
  }

  /** Returns the action that goes some steps forward, or back if `by` is negative. @param {number} by */
  stepping(by) {
    let { step } = this;
    let tried = this.tried.length;
    for (let left = Math.abs(by); left > 0; left--) {
      const next = by < 0 ? step.parent : (step.next ?? step.variations[0]);
      if (tried > 0 && (by < 0 || tried < this.ownMoves.length)) tried += Math.sign(by);
      else if (tried === 0 && next) step = next;
      else break;
    }
    const target = () => addressOf(step, this.ownMoves.slice(0, tried), this.ownMoves.slice(tried));
    return (step !== this.step || tried !== this.tried.length) && (() => redirect(target()));
  }

  /**
   * Returns the action that goes to another move from the same position, if there is one.
   * @param {number} by @returns {(() => void) | false}
   */
  switching(by) {
    const { parent } = this.step;
    const siblings = [parent?.next ?? [], parent?.variations ?? []].flat();
    const other = this.tried.length === 0 && siblings[siblings.indexOf(this.step) + by];
    return other ? () => redirect(addressOf(other)) : false;
  }

  draw() {
    const { visit, step, tried, position, tree } = this;
    const { info } = visit;
    const { facts, name, hasSurprises } = this.game;
    const grid = new Grid(info.game, info.size);
    const redraw = () => this.draw();
    const goTo = (/** @type {number} */ ply) => redirect(addressOf(this.mainStep(ply)));
    const picture = {
      grid,
      rows: position.rows,
      description: this.place(),
      last: grid.pointsOf(tried.at(-1) ?? step.notes.move ?? ""),
      numbers: new Map([...movesOffTheGame(step), ...tried].map((move, place) => [move, place + 1])),
      notes: [...(tried.length === 0 ? step.notes.marks : []), ...bestMoveNotes(visit, this.forEngine)],
    };
    const keys = {
      Home: this.stepping(-Infinity),
      PageUp: this.stepping(-STEPS_A_PAGE),
      ArrowLeft: this.stepping(-1),
      ArrowRight: this.stepping(1),
      PageDown: this.stepping(STEPS_A_PAGE),
      End: this.stepping(Infinity),
      ArrowUp: this.switching(-1),
      ArrowDown: this.switching(1),
    };
    const stage = [
      playingBoard(picture, position, { play: (move) => redirect(this.after([move])), redraw }),
      steps(
        button("Start", keys.Home),
        button("Back", keys.ArrowLeft),
        button("Forward", keys.ArrowRight),
        button("End", keys.End),
        info.game === "chess" ? flipButton() : button("Pass", () => redirect(this.after(["pass"]))),
      ),
    ];
    const version = [name, hasSurprises, visit.parameters.get("graph")].join(" ");
    const found = [
      element("h2", {}, ...players(info, facts.game)),
      moveList(tree, step, { ...facts, version, addressOf: (each) => addressOf(each) }),
      enginePanel(visit, this.forEngine, position, { after: (moves) => this.after(moves), redraw }),
      ...this.graphs(goTo),
    ];
    const details = element(
      "div",
      { id: "about" },
      tree.mainLine.length > 1 && legend(info, facts),
      block(
        "tags soft",
        ...facts.tags.map(([name, value]) => element("span", {}, element("b", {}, name), ` ${value}`)),
      ),
      gameField(visit, String(facts.game.id)),
    );
    visit.show({ stage, belowStage: this.belowStage(goTo), found, games: details }, keys);
  }

  /** @param {(ply: number) => void} goTo */
  belowStage(goTo) {
    const { step, tried, line } = this;
    const { info } = this.visit;
    const { facts, isTurned } = this.game;
    const { novelty } = facts;
    const node = tried.length === 0 ? step.notes.node : null;
    const link = siteLink(facts.game);
    const inOpenings = address("openings", { ...Object.fromEntries(line.start), moves: joined(line.moves) });
    const branch = lastOnMainLine(step);
    return [
      element("p", { id: "place" }, this.place()),
      controls(
        (branch !== step || tried.length > 0) && button("Back to the game", () => goTo(branch.index)),
        novelty !== null && button("Go to the novelty", () => goTo(novelty)),
        element("a", { href: inOpenings }, "This position in the openings"),
        element("a", { href: searchAddress(info, this.position) }, "Search from here"),
        node !== null && element("a", { href: address("patterns", { node }) }, "Its pattern"),
      ),
      forecastRemark(this.forecast, (move) => this.after([move])),
      remark(circumstances(facts), isTurned && " · rotated or mirrored to match your board", link && " · ", link),
    ];
  }

  /** @param {(ply: number) => void} goTo */
  graphs(goTo) {
    const { visit } = this;
    const { mainLine } = this.tree;
    const axis = { ply: lastOnMainLine(this.step).index, last: mainLine.length - 1, goTo };
    const isByEngine = isEngineOn(visit) && visit.parameters.has("graph");
    const evaluations = isByEngine
      ? this.linesOfGame().map((line) => line && analysisOf(line)?.lines[0].evaluation)
      : mainLine.map(({ notes }) => notes.evaluation);
    const evaluate = () => redirect(adjusted({ graph: "engine" }));
    return [
      evaluationGraph(evaluations, axis),
      isEngineOn(visit) && !isByEngine && axis.last > 0 && controls(button("Evaluate the whole game", evaluate)),
      clockGraph(mainLine, axis),
    ];
  }

  /** Returns a text such as `Move 12 of 40, by White.` */
  place() {
    const { step, tried, tree } = this;
    if (tried.length > 0) {
      return `Trying ${tried.map((move, ply) => textInLine(this.positions[ply], move, ply === 0)).join(" ")}.`;
    }
    const last = tree.mainLine.length > 1 ? tree.before(this.mainStep(Infinity)).moveNumber : 0;
    const { moveNumber: number, toMove } = tree.before(step);
    if (!step.parent)
      return this.game.facts.start.fen
        ? `The set-up position, before move ${number} of ${last}.`
        : `Move 0 of ${last}.`;
    const { clock } = step.notes;
    const side = this.visit.info.game === "chess" ? `, by ${toMove === "white" ? "White" : "Black"}` : "";
    const left = clock === null ? "" : `, with ${clockText(clock)} left`;
    return `Move ${number} of ${step.isMain ? last : "a variation"}${side}${left}.`;
  }
}

/** @param {GameReply} facts */
function circumstances({ game, opening, start }) {
  const result = game.winner && { draw: "A draw", black: "Black won", white: "White won" }[game.winner];
  return [game.event, game.date, result, start.back_rank, openingName(opening), `${game.file} #${game.game_index}`]
    .filter(Boolean)
    .join(" · ");
}

/** @param {InfoReply} info @param {GameReply} facts */
function legend(info, { novelty, novelty_is_certain, novelty_depth, surprises }) {
  const where = info.reference_games === null ? "here" : "here or in the reference";
  return remark(
    novelty === null
      ? `The game has no novelty in its first ${moveNumber(info, novelty_depth)} moves. `
      : element("span", { className: "key novelty" }, "The novelty"),
    novelty !== null && ` is the first move to a position that no earlier game ${where} has, by any move order. `,
    novelty_is_certain === false && "Another game has that position too, and the dates do not show which was first. ",
    surprises.length > 0 && element("span", { className: "key surprise" }, "Surprising moves"),
    surprises.length > 0 && " are the least likely ones, judging by the other games. ",
    "The left and right arrow keys step through the game, and up and down switch between variations. ",
    "Play on the board to try other moves.",
  );
}
