// The views for playing through the openings of whole games, or the joseki of their corners.

import { withChanges, changed, go, picked } from "../address.js";
import { askLeniently } from "../api.js";
import { flipButton } from "../board/board.js";
import { PlayingBoard } from "../board/playing.js";
import { Grid } from "../board/points.js";
import { button, choice, controls, layout } from "../controls.js";
import { element, remark } from "../dom.js";
import { filterPanel, filterParameters, filterRemark } from "../filters.js";
import { PAGING, gameList, openingName } from "../games.js";
import { count } from "../results.js";
import { LETTERS, continuationTable, forecastRemark } from "./continuations.js";
import { MoveHistory } from "./line.js";
import { searchAddress } from "./search.js";
import { START, awaitsStart, backRankField, otherStarts, startChoice } from "./starts.js";

/** @import { InfoReply, PageVisit } from "../api.js" */
/** @import { OpeningsReply } from "./continuations.js" */

/** The most moves that are numbered on the board. More numbers would hide the stones. */
const MOST_NUMBERED = 40;
const JOSEKI_REMARK =
  "Every corner of every game, handicap games too, is turned to lie here, " +
  "with the side that played there first as Black.";

/** @param {PageVisit} visit */
export function openings(visit) {
  return showLine(visit, null);
}

/** @param {PageVisit} visit */
export function joseki(visit) {
  const { size, corner_reach: side } = visit.info;
  if (!size || !side) throw new Error("These games have no joseki.");
  return showLine(visit, { left: size - side, top: 0, width: side, height: side });
}

/** @param {PageVisit} visit @param {import("../board/points.js").Area | null} corner */
async function showLine(visit, corner) {
  const { info, parameters } = visit;
  const own = picked(parameters, ["moves", "transpositions", ...PAGING, ...(corner ? [] : START)]);
  const asked = withChanges(new URLSearchParams([...own, ...filterParameters(visit)]), { corners: corner && "true" });
  /** @type {OpeningsReply} */
  const opening = await askLeniently(visit, "openings", asked);

  const line = new MoveHistory(opening);
  const isGo = info.game === "go";
  const play = (/** @type {string} */ move) => go(line.after(move));
  const isRoot = awaitsStart(info, opening);
  const board = new PlayingBoard(picture(info, opening, corner), isRoot ? [] : opening.legal, play, draw);
  const noun = corner ? "corner" : "game";
  const passName = corner ? "Elsewhere" : "Pass";
  const after = (/** @type {string} */ move) => line.after(move);

  function draw() {
    const stage = [
      board.element(),
      controls(
        button("Start", opening.moves.length > 0 && (() => go(line.at(0)))),
        button("Back", opening.moves.length > 0 && (() => line.back())),
        button("Forward", line.next() !== undefined && (() => line.forward())),
        isGo ? button(passName, opening.legal.includes("pass") && (() => play("pass"))) : flipButton(),
        !isRoot && element("a", { href: searchAddress(info, opening, corner) }, "Search from here"),
      ),
      backRankField(info, opening) ?? line.element(),
      element("p", { id: "opening", className: "soft" }, corner ? JOSEKI_REMARK : openingName(opening.opening)),
    ];
    const found = [
      element("h2", {}, headline(opening, noun, isRoot)),
      filterRemark(asked),
      otherStarts(info, opening),
      forecastRemark(opening.forecast, after),
      continuationTable(opening, after, { isLettered: isGo, isRoot, passName, counted: corner ? "Corners" : "Games" }),
      opening.more_continuations > 0 &&
        remark(`And ${count(opening.more_continuations, isRoot ? "rarer start" : "rarer move")}.`),
      opening.reference_games !== null &&
        remark(`The reference, which is not filtered, has it in ${count(opening.reference_games, noun)}.`),
    ];
    const filters = filterPanel(visit, !corner && startChoice(info, opening), transpositionChoice(asked));
    const keys = { Home: () => go(line.at(0)), ArrowLeft: () => line.back(), ArrowRight: () => line.forward() };
    visit.show(layout({ stage, filters, found, games: gameList(info, "openings", asked, opening) }), keys);
  }
  draw();
}

/**
 * @param {InfoReply} info
 * @param {OpeningsReply} opening
 * @param {import("../board/points.js").Area | null} corner
 */
function picture(info, { rows, moves, line, continuations, start }, corner) {
  const grid = new Grid(info.game, info.size);
  const lettered = info.game === "go" ? continuations.slice(0, LETTERS.length) : [];
  return {
    grid,
    rows,
    description: [start.fen, line].filter(Boolean).join(" ") || "The start",
    area: corner ?? grid.whole,
    last: grid.pointsOf(moves.at(-1) ?? ""),
    numbers: new Map(moves.length > MOST_NUMBERED ? [] : moves.map((move, index) => [move, index + 1])),
    marks: lettered.map(({ move }, place) => ({ points: grid.pointsOf(move), letter: LETTERS[place] })),
  };
}

/** @param {OpeningsReply} opening @param {string} noun @param {boolean} isRoot */
function headline({ games, to_move }, noun, isRoot) {
  const next = isRoot ? "by start position" : `${to_move === "black" ? "Black" : "White"} to move`;
  return `${games ? count(games, noun) : `No ${noun}s`}, ${next}`;
}

/** @param {URLSearchParams} asked */
function transpositionChoice(asked) {
  const commit = (/** @type {string} */ value) => go(changed({ transpositions: value === "true" ? null : value }));
  return choice("Transpositions", asked.get("transpositions") ?? "true", { true: "Merged", false: "Apart" }, commit);
}
