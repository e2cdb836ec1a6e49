import { pointGrid } from "./board.js";
import { address, ask, cards, choice, drawing, element, field, gameTable, go, percent, table } from "./dom.js";

/** @typedef {import("./dom.js").Card} Card */
/** @typedef {{card: Card, links: number, share: number}} Neighbour */
/** @typedef {{card: Card, ranks: Record<string, {value: number, rank: number}>, communities: {method: string, label: string, size: number, members: Card[]}[], before: Neighbour[], after: Neighbour[], games: {game: import("./dom.js").Headers, move: number}[]}} Pattern */

const RANKINGS = {
  frequency: "Frequency",
  pagerank: "PageRank",
  cheirank: "CheiRank",
  hub: "As a hub",
  authority: "As an authority",
};

/** A plaquette whose points go from empty to black to white, and whose edges can be moved. @param {Card} card */
function editor(card) {
  const rows = card.pattern.split("/");
  const middle = (rows.length - 1) / 2;
  const grid = rows.map((row) => [...row.padStart((rows.length + row.length) / 2).padEnd(rows.length)]);
  /** @param {(mark: string, x: number, y: number) => string} change */
  const redrawn = (change) => {
    const node = grid
      .map((row, y) => row.map((mark, x) => (mark === " " ? "" : mark === "*" ? mark : change(mark, x, y))).join(""))
      .join("/");
    return address("patterns", { node });
  };
  const buttons = grid.flatMap((row, y) =>
    row.map((mark, x) => {
      const next = mark === "." ? "X" : "Xx".includes(mark) ? "O" : ".";
      const onclick = () => go(redrawn((each, u, v) => (u === x && v === y ? next : each.toUpperCase())));
      return element("button", {
        type: "button",
        ariaLabel: `Column ${x + 1}, row ${y + 1}`,
        disabled: " *#".includes(mark),
        onclick,
      });
    }),
  );
  // Lines off the board, counted from the top and from the left.
  const off = [grid.map((row) => row[middle]), grid[middle]].map((line) => line.lastIndexOf("#", middle) + 1);
  const options = [["0", "Far"], ...(middle > 1 ? [["1", "One line away"]] : []), [String(middle), "At the move"]];
  const edge = (/** @type {string} */ label, /** @type {number} */ axis) =>
    choice(label, String(off[axis]), options, (value) => {
      const [top, left] = off.map((lines, each) => (each === axis ? Number(value) : lines));
      return redrawn((mark, x, y) => (y < top || x < left ? "#" : mark === "#" ? "." : mark.toUpperCase()));
    });
  return [
    element("div", { className: "board plaquette" }, drawing(card.board), pointGrid(rows.length, buttons)),
    element("p", { className: "soft" }, "Black plays at the cross. Click a point to change its stone."),
    element("div", { className: "controls" }, edge("Upper edge", 0), edge("Left edge", 1)),
  ];
}

/** @param {import("./dom.js").Info} info @param {import("./dom.js").Parameters} parameters @returns {Promise<import("./dom.js").View>} */
export async function patterns(info, parameters) {
  /** @type {Card[]} */
  const commonest = (await ask("patterns")).patterns;
  /** @type {Pattern} */
  const { card, ranks, communities, before, after, games } = await ask("pattern", {
    node: parameters.node || String(commonest[0].node),
  });
  const counted = (/** @type {Card[]} */ all) =>
    cards(all.map((each) => ({ card: each, label: each.count.toLocaleString("en") })));
  const linked = (/** @type {string} */ title, /** @type {Neighbour[]} */ all) =>
    all.length > 0 &&
    element(
      "div",
      {},
      element("h2", {}, title),
      cards(all.map((each) => ({ card: each.card, label: percent(each.share) }))),
    );
  const left = element(
    "div",
    {},
    ...(info.game === "go" ? editor(card) : [element("div", { className: "board plaquette" }, drawing(card.board))]),
    element(
      "div",
      { className: "controls" },
      field("Pattern or node", card.pattern, "", (node) => address("patterns", { node })),
    ),
    element(
      "h2",
      {},
      card.count ? "Played " : "Never played",
      card.count > 0 && card.count,
      card.count > 0 && (card.count === 1 ? " time" : " times"),
    ),
    card.count > 0 &&
      table(
        ["Ranking", "Place"],
        Object.entries(RANKINGS).map(([key, name]) => [name, ranks[key].rank]),
      ),
    games.length > 0 && element("div", { id: "games" }, element("h2", {}, "In real games"), gameTable(info, games)),
  );
  const groups = communities.map(({ method, label, size, members }) =>
    element(
      "div",
      {},
      element("h3", {}, element("b", {}, label), ` (by ${method}; `, size, " members)"),
      counted(members),
    ),
  );
  const right = element(
    "div",
    { className: "stack" },
    linked("What leads to it", before),
    linked("What follows it", after),
    groups.length > 0 && element("div", {}, element("h2", {}, "Its communities"), ...groups),
    element("div", {}, element("h2", {}, "Pick one of the most played"), counted(commonest)),
  );
  return { content: [left, right] };
}
