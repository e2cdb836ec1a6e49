import { board, flipButton } from "./board.js";
import { address, ask, button, choice, element, field, gameTable, go, openingName, percent, table } from "./dom.js";

/** @typedef {{games: number, black_wins: number, white_wins: number, draws: number}} Results */
/** @typedef {{first_year: number, years: number, games: number[]}} Periods */
/** @typedef {{move: string, text: string, opening: import("./dom.js").OpeningName | null, results: Results, mean_rating: string | null, games_by_period: number[], first: import("./dom.js").Headers | null, reference: Results | null}} Continuation */
/** @typedef {{moves: string[], line: string, opening: import("./dom.js").OpeningName | null, to_move: "black" | "white", board: string, legal: string[], games: number, periods: Periods, continuations: Continuation[], more_continuations: number, page: {game: import("./dom.js").Headers, move: number}[]}} Opening */

const PAGE = 20;

/** @param {Results} results */
function resultBar({ white_wins, draws, black_wins }) {
  const total = white_wins + draws + black_wins;
  const parts = Object.entries({ white: white_wins, draw: draws, black: black_wins }).map(([className, games]) => {
    const part = element("span", { className }, games / total >= 0.22 && percent(games / total));
    part.style.flex = `${games} 0 0`;
    return part;
  });
  const title = `White ${white_wins}, draws ${draws}, Black ${black_wins}`;
  return total > 0 && element("div", { className: "results", role: "img", ariaLabel: title, title }, ...parts);
}

/** The move's share of the position's games in each period. @param {number[]} games @param {Periods} periods */
function trend(games, periods) {
  const shares = games.map((count, period) => count / Math.max(periods.games[period], 1));
  const bars = shares.map((share, period) => {
    const bar = element("span", { title: `From ${periods.first_year + period * periods.years}: ${percent(share)}` });
    bar.style.height = `${(100 * share) / Math.max(...shares, 1e-9)}%`;
    return bar;
  });
  return element("div", { className: "trend" }, ...bars);
}

/** @param {import("./dom.js").Info} info @param {Opening} opening @param {(move: string) => string} after */
function continuations(info, opening, after) {
  const { periods, to_move } = opening;
  const isRenamed = (/** @type {Continuation} */ next) => next.opening?.name !== opening.opening?.name;
  /** @type {[string, boolean, (next: Continuation, place: number) => import("./dom.js").Child][]} */
  const columns = [
    [
      "Move",
      true,
      (next, place) =>
        element(
          "a",
          { href: after(next.move), className: "nowrap" },
          info.game === "go" && place < 5 && `${"abcde"[place]}: `,
          next.text,
        ),
    ],
    ["Games", true, (next) => next.results.games],
    ["White, draw, Black", true, (next) => resultBar(next.results)],
    ["Reference", info.reference_games !== null, (next) => next.reference?.games ?? 0],
    ["Its results", info.reference_games !== null, (next) => next.reference && resultBar(next.reference)],
    ["Mean level", opening.continuations.some((next) => next.mean_rating), (next) => next.mean_rating],
    [`Share since ${periods.first_year}`, periods.games.length > 1, (next) => trend(next.games_by_period, periods)],
    [
      "First here",
      periods.games.length > 0,
      ({ first }) =>
        first &&
        element(
          "a",
          { href: address("game", { id: first.id, move: opening.moves.length + 1 }), className: "nowrap" },
          `${first[to_move] ?? "?"}, ${first.date?.slice(0, 4)}`,
        ),
    ],
    ["Opening", opening.continuations.some(isRenamed), (next) => isRenamed(next) && openingName(next.opening)],
  ];
  const shown = columns.filter(([, isShown]) => isShown);
  return table(
    shown.map(([head]) => head),
    opening.continuations.map((next, place) => shown.map(([, , cell]) => cell(next, place))),
  );
}

/** @param {import("./dom.js").Info} info @param {import("./dom.js").Parameters} given @returns {Promise<import("./dom.js").View>} */
export async function openings(info, given) {
  /** @type {import("./dom.js").Parameters} */
  const parameters = { ...(info.player ? { player: info.player } : {}), ...given };
  /** @type {Opening} */
  const opening = await ask("openings", parameters);
  const { moves, games } = opening;
  const changed = (/** @type {Record<string, string | number>} */ changes) =>
    address("openings", { ...parameters, ...(parameters.offset ? { offset: 0 } : {}), ...changes });
  const setting = (/** @type {string} */ name) => (/** @type {string} */ value) =>
    changed({ [name]: value, ...(name === "player" && !value.trim() ? { color: "" } : {}) });
  const after = (/** @type {string} */ move) => changed({ moves: [...moves, move].join(",") });
  const back = moves.length ? changed({ moves: moves.slice(0, -1).join(",") }) : null;
  const [offset, popular, isGo] = [
    Number(parameters.offset ?? 0),
    opening.continuations.slice(0, 5).map((next) => next.move),
    info.game === "go",
  ];
  const filters = [
    field(isGo ? "Rank of both" : "Elo of both", parameters.level ?? "", isGo ? "6d..9d" : "2400..", setting("level")),
    field("Date", parameters.date ?? "", "1998..2007", setting("date")),
    field("Player", parameters.player ?? "", "Name, * for any text", setting("player")),
    Boolean(parameters.player) &&
      choice(
        "Playing",
        parameters.color ?? "",
        [
          ["", "Either colour"],
          ["black", "Black"],
          ["white", "White"],
        ],
        setting("color"),
      ),
    !isGo &&
      choice(
        "Transpositions",
        parameters.transpositions ?? "true",
        [
          ["true", "Merged"],
          ["false", "Apart"],
        ],
        setting("transpositions"),
      ),
  ];
  const left = element(
    "div",
    {},
    board(info, opening.board, { legal: opening.legal, popular, play: (move) => go(after(move)) }),
    element(
      "div",
      { className: "controls" },
      button("Start", back && changed({ moves: "" })),
      button("Back", back),
      isGo ? button("Pass", after("pass")) : flipButton(),
    ),
    element("p", { id: "line" }, opening.line || "Play on the board, or pick a move from the table."),
    opening.opening && element("p", { id: "opening", className: "soft" }, openingName(opening.opening)),
    element("div", { className: "controls" }, ...filters),
    isGo &&
      element(
        "p",
        { className: "soft" },
        "Games that mirror each other count as one line, turned to fit yours. Handicap games are left out.",
      ),
  );
  const paging = [
    choice(
      "Order",
      parameters.sort ?? "newest",
      [
        ["newest", "Newest first"],
        ["oldest", "Oldest first"],
        ["strongest", "Strongest first"],
      ],
      setting("sort"),
    ),
    button("Previous", offset > 0 ? changed({ offset: Math.max(offset - PAGE, 0) }) : null),
    button("Next", offset + PAGE < games ? changed({ offset: offset + PAGE }) : null),
  ];
  const right = element(
    "div",
    {},
    element("h2", {}, games || "No", games === 1 ? " game" : " games", `, ${opening.to_move} to move`),
    opening.continuations.length > 0 && continuations(info, opening, after),
    opening.more_continuations > 0 &&
      element("p", { className: "soft" }, "And ", opening.more_continuations, " rarer moves."),
    games > 0 &&
      element(
        "div",
        { id: "games" },
        element("h2", {}, "The games"),
        element("div", { className: "controls" }, ...paging),
        gameTable(info, opening.page),
      ),
  );
  return {
    content: [left, right],
    keys: { ArrowLeft: () => go(back), ArrowRight: () => go(popular.length ? after(popular[0]) : null) },
  };
}
