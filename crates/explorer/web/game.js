import { board, flipButton } from "./board.js";
import { address, ask, element, field, openingName, players } from "./dom.js";

/** @typedef {{game: import("./dom.js").Headers, opening: import("./dom.js").OpeningName | null, moves: string[], texts: string[], move: number, board: string, node: number | null, from_start: boolean, novelty: number | null, surprises: {move: number, bits: number}[]}} Game */

/** @param {import("./dom.js").Info} info @param {import("./dom.js").Parameters} parameters @returns {Promise<import("./dom.js").View>} */
export async function game(info, parameters) {
  /** @type {Game} */
  const { game, moves, texts, move, node, from_start, novelty, surprises, ...shown } = await ask("game", {
    id: "0",
    ...parameters,
  });
  const at = (/** @type {number} */ number) => address("game", { id: game.id, move: number });
  // Keys can outrun the replies, so a step counts from the address. It adds nothing to the history.
  const step = (/** @type {number} */ by) => () => {
    const now = Number(new URLSearchParams(location.hash.split("?")[1]).get("move"));
    location.replace(at(Math.min(Math.max(now + by, 0), moves.length)));
  };
  const keys = {
    Home: step(-Infinity),
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    End: step(Infinity),
    PageUp: step(-10),
    PageDown: step(10),
  };
  const buttons = Object.entries({ Start: keys.Home, Back: keys.ArrowLeft, Forward: keys.ArrowRight, End: keys.End });
  const left = element(
    "div",
    {},
    board(info, shown.board),
    element(
      "div",
      { className: "controls" },
      ...buttons.map(([label, onclick]) =>
        element("button", { type: "button", id: `button-${label}`, onclick }, label),
      ),
      info.game === "chess" && flipButton(),
    ),
    element(
      "p",
      { id: "place" },
      `Move ${move} of ${moves.length}. `,
      node !== null && element("a", { href: address("patterns", { node }) }, "Its pattern"),
      node !== null && from_start && " · ",
      from_start &&
        element(
          "a",
          { href: address("openings", { moves: moves.slice(0, move).join(","), player: "" }) },
          "This position in the openings",
        ),
    ),
    element("p", { className: "soft" }, "The arrow keys step through the game."),
    element(
      "div",
      { className: "controls" },
      field(`Game, from 0 to ${info.games - 1}`, String(game.id), "", (id) => address("game", { id })),
    ),
  );
  const links = texts.map((text, index) => {
    const [number, surprise] = [index + 1, surprises.find((each) => each.move === index + 1)];
    const className = [number === novelty && "novelty", surprise && "surprise"].filter(Boolean).join(" ");
    const title = surprise ? `${surprise.bits.toFixed(0)} bits of surprise` : "";
    return element(
      "a",
      { href: at(number), className, title, ariaCurrent: number === move ? "step" : null },
      info.game === "go" ? `${number} ${text}` : text,
    );
  });
  const result = game.winner === "draw" ? "a draw" : game.winner && `${game.winner} won`;
  const right = element(
    "div",
    {},
    element("h2", {}, players(info, game)),
    element(
      "p",
      { className: "soft" },
      [game.event, game.date, result, openingName(shown.opening), `${game.file} #${game.game_index}`]
        .filter(Boolean)
        .join(" · "),
    ),
    element(
      "h3",
      {},
      novelty !== null && element("span", { className: "key novelty" }, "The novelty"),
      novelty !== null && " is the first move that no earlier game here has. ",
      surprises.length > 0 && element("span", { className: "key surprise" }, "Surprising moves"),
      surprises.length > 0 && " are those that the other games would least expect.",
    ),
    element("div", { className: "moves" }, ...links),
  );
  return { content: [left, right], keys };
}
