// The views for playing through the openings of whole games, or the joseki of their corners.

import { adjusted, changed, currentAddress, go, joined, picked, redirect } from "../address.js";
import { askLeniently } from "../api.js";
import { flipButton } from "../board/board.js";
import { playingBoard } from "../board/playing.js";
import { Grid } from "../board/points.js";
import { button, choice, controls, steps } from "../controls.js";
import { element, remark } from "../dom.js";
import { completedFilters, filterPanel, filterParameters, filterRemark, hintOnNames } from "../filters.js";
import { PAGING, gameList, leavesEmptyPage, openingName } from "../games.js";
import { count } from "../results.js";
import { UndrawnChess960 } from "../rules/chess.js";
import { startPosition } from "../rules/positions.js";
import { LETTERS, continuationTable, forecastRemark, movesToEvaluate } from "./continuations.js";
import {
  POSITIONS_AT_ONCE,
  analyse,
  analysisOf,
  bestMoveNotes,
  enginePanel,
  followedBy,
  isEngineOn,
  missingEvaluation,
} from "./engine.js";
import { MoveHistory } from "./line.js";
import { searchAddress } from "./search.js";
import { START, backRankField, otherStarts, startChoice, startParameters } from "./starts.js";

/** @import { PageVisit } from "../api.js" */
/** @import { Area } from "../board/points.js" */
/** @import { OpeningsReply } from "./continuations.js" */
/**
 * A reply, with the request, the address and the line that it is for.
 * @typedef {{opening: OpeningsReply, asked: URLSearchParams, address: string, line: MoveHistory}} AnsweredLine
 */

/** The most moves that are numbered on the board. More numbers would hide the stones. */
const MOST_NUMBERED = 40;
const JOSEKI_REMARK =
  "Every corner of every game, including handicap games, is rotated to this corner. " +
  "On this page Black is always the side that played in the corner first.";

/**
 * The last answer in each of the two views, which stays on the page until the next.
 * @type {Map<boolean, AnsweredLine>}
 */
const lastAnswers = new Map();

/** @param {PageVisit} visit */
export function openings(visit) {
  return new LineView(visit, null).show();
}

/** @param {PageVisit} visit */
export function joseki(visit) {
  const { size, corner_reach: side } = visit.info;
  if (!size || !side) throw new Error("These games have no joseki.");
  return new LineView(visit, { left: size - side, top: 0, width: side, height: side }).show();
}

class LineView {
  /** The answer for this very address, once it has come. @type {AnsweredLine | null} */
  answer = null;

  /** @param {PageVisit} visit @param {Area | null} corner */
  constructor(visit, corner) {
    this.visit = visit;
    this.corner = corner;
    this.start = picked(visit.parameters, corner ? [] : START);
    this.line = new MoveHistory(startPosition(visit.info, this.start));
    this.forEngine = { start: this.start, moves: this.line.moves };
    this.isRoot = this.line.position instanceof UndrawnChess960;
    this.isWholePosition = !corner && !this.isRoot;
  }

  async show() {
    const { visit, corner, line } = this;
    const address = currentAddress();
    this.draw();
    const own = picked(visit.parameters, ["moves", "transpositions", ...PAGING]);
    const asked = new URLSearchParams([...own, ...this.start, ...(await completedFilters(visit))]);
    if (corner) asked.set("corners", "true");
    /** @type {OpeningsReply} */
    const opening = await askLeniently(visit, "openings", asked);
    if (this.correctsAddress(opening, asked) || leavesEmptyPage(visit, opening.page)) return;

    this.answer = { opening, asked, address, line };
    lastAnswers.set(corner !== null, this.answer);
    line.learnCommonest(opening.continuations[0]?.move ?? null);
    this.draw();
    if (this.isWholePosition && isEngineOn(visit) && !visit.isOver()) await this.evaluate(opening);
  }

  /**
   * Rewrites an address that was typed by hand as the server writes it, without any move that is illegal.
   * @param {OpeningsReply} opening @param {URLSearchParams} asked
   */
  correctsAddress({ moves, start }, asked) {
    const { info, parameters } = this.visit;
    const ownStart = startParameters(info, { ...start, fen: start.fen ?? asked.get("fen") });
    const ahead = asked.get("moves") === parameters.get("moves") ? parameters.get("ahead") : null;
    const target = adjusted({ moves: joined(moves), ahead, ...(this.corner ? {} : ownStart) });
    const differs = target !== adjusted({});
    if (differs) this.visit.correct(target);
    return differs;
  }

  /** Has the engine judge the position, and then the moves of the table. @param {OpeningsReply} opening */
  async evaluate(opening) {
    const { visit, forEngine } = this;
    await analyse(visit, forEngine);
    const moves = movesToEvaluate(opening);
    for (this.draw(); moves.length > 0 && !visit.isOver(); this.draw()) {
      await analyse(visit, forEngine, { next: moves.splice(0, POSITIONS_AT_ONCE[visit.info.game]) });
    }
  }

  draw() {
    const { visit, corner, line, answer } = this;
    if (visit.isOver()) return;
    const { info } = visit;
    const shown = answer ?? lastAnswers.get(corner !== null);
    const redraw = () => this.draw();
    const play = (/** @type {string} */ move) => go(line.after([move]));
    const allowed = corner ? answer?.opening.legal : undefined;
    const mayPass = !corner || (line.moves.length > 0 && line.moves.at(-1) !== "pass");
    const toStart = line.moves.length > 0 && (() => redirect(line.at(0)));
    const hasWideTable = info.reference_games !== null || Boolean(filterParameters(visit).get("player"));

    const stage = [
      playingBoard(this.picture(), line.position, { play, redraw, allowed }),
      steps(
        button("Start", toStart),
        button("Back", line.moves.length > 0 && (() => line.back())),
        button("Forward", line.canGoForward() && (() => line.forward())),
        info.game === "go" ? button(this.passName(), mayPass && (() => play("pass"))) : flipButton(),
      ),
    ];
    const belowStage = [
      this.isRoot ? answer && backRankField(answer.opening) : line.element(),
      element(
        "p",
        { id: "opening", className: "soft" },
        corner ? JOSEKI_REMARK : shown && openingName(shown.opening.opening),
      ),
      this.isWholePosition &&
        enginePanel(visit, this.forEngine, line.position, { after: (moves) => line.after(moves), redraw }),
      controls(
        !corner && shown && startChoice(info, shown.opening),
        !this.isRoot && element("a", { href: searchAddress(info, line.position, corner !== null) }, "Search from here"),
      ),
    ];
    const more = [transpositionChoice(visit.parameters)];
    visit.show(
      {
        stage,
        belowStage,
        filters: filterPanel(visit, answer?.asked ?? null, { more, inCorners: corner !== null }),
        found: shown ? this.results(shown) : [],
        games: shown && gameList(visit, "openings", shown, shown.opening),
        isStale: !answer,
        stageWidth: hasWideTable ? "narrow" : undefined,
      },
      {
        Home: toStart,
        End: () => redirect(line.at(line.all.length)),
        ArrowLeft: () => line.back(),
        ArrowRight: () => line.forward(),
      },
    );
  }

  passName() {
    return this.corner ? "Elsewhere" : "Pass";
  }

  picture() {
    const { visit, line } = this;
    const { moves } = line;
    const grid = new Grid(visit.info.game, visit.info.size);
    const lettered = (grid.game === "go" && this.answer?.opening.continuations.slice(0, LETTERS.length)) || [];
    return {
      grid,
      rows: line.position.rows,
      description: [this.start.get("fen"), ...line.words()].filter(Boolean).join(" ") || "The start",
      area: this.corner ?? grid.whole,
      last: grid.pointsOf(moves.at(-1) ?? ""),
      numbers: new Map(moves.length > MOST_NUMBERED ? [] : moves.map((move, index) => [move, index + 1])),
      marks: lettered.map(({ move }, place) => ({ points: grid.pointsOf(move), letter: LETTERS[place] })),
      notes: this.isWholePosition ? bestMoveNotes(visit, this.forEngine) : [],
    };
  }

  /** @param {AnsweredLine} shown */
  results({ opening, asked, line }) {
    const { visit, corner } = this;
    const isRoot = line.position instanceof UndrawnChess960;
    const noun = corner ? "corner" : "game";
    // The moves of an earlier position stay on the page until the next come, and cannot be played meanwhile.
    const isOfThisLine = String(line.moves) === String(this.line.moves);
    const after = (/** @type {string} */ move) => (isOfThisLine ? line.after([move]) : currentAddress());
    const forEngine = { start: picked(asked, START), moves: line.moves };
    const evaluation = (/** @type {string} */ move) => analysisOf(followedBy(forEngine, move))?.lines[0].evaluation;
    const toMove = isRoot ? "by start position" : `${opening.to_move === "black" ? "Black" : "White"} to move`;
    return [
      element("h2", {}, `${opening.games ? count(opening.games, noun) : `No ${noun}s`}, ${toMove}`),
      filterRemark(asked),
      opening.games === 0 && hintOnNames(asked),
      ...continuationTable(opening, after, {
        isGo: visit.info.game === "go",
        isRoot,
        passName: this.passName(),
        counted: corner ? "Corners" : "Games",
        evaluation: !corner && !isRoot && isEngineOn(visit) ? evaluation : null,
        missing: missingEvaluation(visit),
      }),
      otherStarts(visit.info, opening),
      forecastRemark(opening.forecast, after),
      opening.reference_games !== null &&
        remark(`The reference, which is not filtered, has it in ${count(opening.reference_games, noun)}.`),
    ];
  }
}

/** @param {URLSearchParams} parameters */
function transpositionChoice(parameters) {
  const commit = (/** @type {string} */ value) => go(changed({ transpositions: value || null }));
  return choice("Transpositions", parameters.get("transpositions"), { "": "Merged", false: "Separate" }, commit);
}
