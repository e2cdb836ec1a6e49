// Playing through the openings of whole games, or the joseki of their corners.

import { applied, changed, go, joined, listed, picked } from "../address.js";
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
import { searchAddress } from "./search.js";

/** @typedef {import("../api.js").Visit} Visit */
/** @typedef {import("./continuations.js").Opening} Opening */

const START = ["setup_black", "setup_white", "first_player"];
/** More numbers would hide the stones. */
const MOST_NUMBERED = 40;
const JOSEKI_REMARK =
  "Every corner of every game, handicap games too, is turned to lie here, with the side that played there first as Black.";

/** @param {Visit} visit */
export function openings(visit) {
  return showLine(visit, null);
}

/** @param {Visit} visit */
export function joseki(visit) {
  const { size, corner_size: side } = visit.info;
  if (!size || !side) throw new Error("These games have no joseki.");
  return showLine(visit, { left: size - side, top: 0, width: side, height: side });
}

/** The parameters of a start. The usual one has none. @param {import("../api.js").Info} info @param {import("../api.js").Start} start */
export function startParameters(info, { setup_black, setup_white, first_player }) {
  const usual = info.game === "go" && setup_black.length === 0 ? "black" : "white";
  const first = first_player === usual ? null : first_player;
  return { setup_black: joined(setup_black), setup_white: joined(setup_white), first_player: first };
}

/** @param {Visit} visit @param {import("../board/points.js").Area | null} corner */
async function showLine(visit, corner) {
  const { info, parameters } = visit;
  const own = picked(parameters, ["moves", "transpositions", ...PAGING, ...(corner ? [] : START)]);
  const asked = applied(new URLSearchParams([...own, ...filterParameters(visit)]), { corners: corner && "true" });
  /** @type {Opening} */
  const opening = await askLeniently(visit, "openings", asked);

  const line = new Line(opening);
  const isGo = info.game === "go";
  const play = (/** @type {string} */ move) => go(line.after(move));
  const board = new PlayingBoard(picture(info, opening, corner), opening.legal, play, draw);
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
        element("a", { href: searchAddress(info, opening, corner) }, "Search from here"),
      ),
      line.element(),
      element("p", { id: "opening", className: "soft" }, corner ? JOSEKI_REMARK : openingName(opening.opening)),
    ];
    const found = [
      element("h2", {}, headline(opening, corner ? "corner" : "game")),
      filterRemark(asked),
      forecastRemark(opening.forecast, after),
      continuationTable(opening, after, { isLettered: isGo, passName, counted: corner ? "Corners" : "Games" }),
      opening.more_continuations > 0 && remark(`And ${count(opening.more_continuations, "rarer move")}.`),
      opening.reference_games !== null &&
        remark(
          `The reference, which is not filtered, has it in ${count(opening.reference_games, corner ? "corner" : "game")}.`,
        ),
    ];
    const filters = filterPanel(visit, !corner && startChoice(info, opening), transpositionChoice(asked));
    const keys = { Home: () => go(line.at(0)), ArrowLeft: () => line.back(), ArrowRight: () => line.forward() };
    visit.show(layout({ stage, filters, found, games: gameList(info, "openings", asked, opening) }), keys);
  }
  draw();
}

/** The moves on the board, and those that were taken back. */
class Line {
  /** @param {Opening} opening */
  constructor(opening) {
    this.opening = opening;
    this.ahead = listed("ahead");
    this.all = [...opening.moves, ...this.ahead];
  }

  /** @param {number} plies */
  at(plies) {
    return changed({ moves: joined(this.all.slice(0, plies)), ahead: joined(this.all.slice(plies)) });
  }

  /** @param {string} move */
  after(move) {
    const { moves } = this.opening;
    return move === this.ahead[0]
      ? this.at(moves.length + 1)
      : changed({ moves: joined([...moves, move]), ahead: null });
  }

  /** @returns {string | undefined} */
  next() {
    return this.ahead[0] ?? this.opening.continuations[0]?.move;
  }

  // Keys can outrun the replies, so a step counts from the address.
  #pliesNow() {
    return listed("moves").length;
  }

  back() {
    if (this.#pliesNow() > 0) go(this.at(Math.min(this.#pliesNow(), this.all.length) - 1));
  }

  forward() {
    const next = this.next();
    if (this.#pliesNow() < this.all.length) go(this.at(this.#pliesNow() + 1));
    else if (next && this.ahead.length === 0) go(this.after(next));
  }

  element() {
    const words = this.opening.line.split(" ").filter(Boolean);
    const links = words.flatMap((word, index) => [index > 0 && " ", element("a", { href: this.at(index + 1) }, word)]);
    const hint = "Play on the board, or pick a move from the table.";
    return element("p", { id: "line" }, ...(links.length > 0 ? links : [hint]));
  }
}

/** @param {import("../api.js").Info} info @param {Opening} opening @param {import("../board/points.js").Area | null} corner */
function picture(info, { rows, moves, line, continuations }, corner) {
  const grid = new Grid(info.game, info.size);
  const lettered = info.game === "go" ? continuations.slice(0, LETTERS.length) : [];
  return {
    grid,
    rows,
    description: line || "The start",
    area: corner ?? grid.whole,
    last: grid.pointsOf(moves.at(-1) ?? ""),
    numbers: new Map(moves.length > MOST_NUMBERED ? [] : moves.map((move, index) => [move, index + 1])),
    marks: lettered.map(({ move }, place) => ({ points: grid.pointsOf(move), letter: LETTERS[place] })),
  };
}

/** @param {Opening} opening @param {string} noun */
function headline({ games, to_move }, noun) {
  return `${games ? count(games, noun) : `No ${noun}s`}, ${to_move === "black" ? "Black" : "White"} to move`;
}

/** @param {URLSearchParams} asked */
function transpositionChoice(asked) {
  const commit = (/** @type {string} */ value) => go(changed({ transpositions: value === "true" ? null : value }));
  return choice("Transpositions", asked.get("transpositions") ?? "true", { true: "Merged", false: "Apart" }, commit);
}

/** Handicap games start elsewhere. @param {import("../api.js").Info} info @param {Opening} opening */
function startChoice(info, opening) {
  const value = (/** @type {import("../api.js").Start} */ start) =>
    String(applied(new URLSearchParams(), startParameters(info, start)));
  const name = (/** @type {import("../api.js").Start} */ { setup_black, setup_white, first_player }) => {
    const stones = [...setup_black, ...setup_white];
    return stones.length > 0 ? `${count(stones.length, "stone")}: ${stones.join(" ")}` : `Empty, ${first_player} first`;
  };
  const starts = new Map([
    ["", "Empty board"],
    [value(opening.start), value(opening.start) ? name(opening.start) : "Empty board"],
  ]);
  info.starts.forEach((start) => starts.set(value(start), `${name(start)} (${count(start.games, "game")})`));

  const commit = (/** @type {string} */ chosen) => {
    const start = new URLSearchParams(chosen);
    go(changed({ ...Object.fromEntries(START.map((each) => [each, start.get(each)])), moves: null, ahead: null }));
  };
  const inOrder = [...new Set(["", ...info.starts.map(value), ...starts.keys()])];
  const options = inOrder.map((each) => [each, starts.get(each) ?? ""]);
  return starts.size > 1 && choice("Handicap", value(opening.start), options, commit);
}
