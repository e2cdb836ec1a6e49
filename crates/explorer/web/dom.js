// What the views share. Text from game files only ever becomes text nodes.

/** @typedef {{game: "go" | "chess", size: number | null, games: number, opening_games: number, reference_games: number | null, player: string | null, pattern: string | null}} Info */
/** @typedef {{id: number, black: string | null, white: string | null, black_level: string | null, white_level: string | null, date: string | null, winner: string | null, event: string | null, file: string, game_index: number}} Headers */
/** @typedef {{node: number, pattern: string, count: number, board: string}} Card */
/** @typedef {Record<string, string>} Parameters */
/** @typedef {Node | string | number | null | false} Child */
/** @typedef {{content: Child[], keys?: Record<string, () => void>}} View */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(
    ...children.flatMap((child) =>
      child === null || child === false ? [] : typeof child === "number" ? child.toLocaleString("en") : child,
    ),
  );
  return made;
}

/** A drawing made by the server. @param {string} markup */
export function drawing(markup) {
  return document.importNode(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement, true);
}

/** @param {string} route @param {Parameters} parameters */
export async function ask(route, parameters = {}) {
  const reply = await fetch(`/api/${route}?${new URLSearchParams(parameters)}`);
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

/** @param {string} view @param {Record<string, string | number>} parameters */
export function address(view, parameters) {
  return `#/${view}?${new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, String(value)]))}`;
}

/** A button that is disabled where it would lead nowhere. @param {string} label @param {string | null} target */
export function button(label, target) {
  return element(
    "button",
    { type: "button", id: `button-${label}`, disabled: target === null, onclick: () => go(target) },
    label,
  );
}

/** @param {string | null} target */
export function go(target) {
  if (target !== null) location.hash = target;
}

/** @param {string} label @param {string} value @param {string} example @param {(value: string) => string} target */
export function field(label, value, example, target) {
  const input = element("input", {
    id: `field-${label}`,
    value,
    placeholder: example,
    onchange: () => go(target(input.value)),
  });
  return element("label", {}, label, input);
}

/** @param {string} label @param {string} value @param {string[][]} options Each as its value and text. @param {(value: string) => string} target */
export function choice(label, value, options, target) {
  const items = options.map(([each, text]) => element("option", { value: each, selected: each === value }, text));
  const select = element(
    "select",
    { id: `field-${label}`, ariaLabel: label, onchange: () => go(target(select.value)) },
    ...items,
  );
  return element("label", {}, label, select);
}

/** @param {number} share */
export function percent(share) {
  return `${(100 * share).toFixed(share < 0.095 ? 1 : 0)}%`;
}

/** @param {string[]} heads @param {Child[][]} rows */
export function table(heads, rows) {
  const kind = (/** @type {Child} */ cell) => (typeof cell === "number" ? "number" : "");
  const head = element(
    "tr",
    {},
    ...heads.map((text, column) => element("th", { className: kind(rows[0]?.[column]) }, text)),
  );
  const body = rows.map((row) =>
    element("tr", {}, ...row.map((cell) => element("td", { className: kind(cell) }, cell))),
  );
  return element(
    "div",
    { className: "scroll", tabIndex: 0 },
    element("table", {}, element("thead", {}, head), element("tbody", {}, ...body)),
  );
}

/** Boards that each lead to their pattern. @param {{card: Card, label: string}[]} items */
export function cards(items) {
  const item = (/** @type {{card: Card, label: string}} */ { card, label }) => {
    const name = !card.pattern.includes("*") && element("span", {}, card.pattern);
    return element(
      "li",
      {},
      element(
        "a",
        { href: address("patterns", { node: card.node }), title: card.pattern },
        drawing(card.board),
        name,
        element("span", {}, label),
      ),
    );
  };
  return element("ul", { className: "cards" }, ...items.map(item));
}

/** The side that usually opens comes first. @param {Info} info @param {Headers} game */
export function players(info, game) {
  const sides = [
    [game.black, game.black_level],
    [game.white, game.white_level],
  ].map(([name, level]) => `${name ?? "?"}${level ? ` (${level})` : ""}`);
  return (info.game === "chess" ? sides.reverse() : sides).join(" – ");
}

/** Games that each open at a move. @param {Info} info @param {{game: Headers, move: number}[]} items */
export function gameTable(info, items) {
  const rows = items.map(({ game, move }) => [
    element("a", { href: address("game", { id: game.id, move }) }, players(info, game)),
    element("span", { className: "nowrap" }, game.date),
    game.winner,
    move,
  ]);
  return table(["Players", "Date", "Winner", "At move"], rows);
}

/** @typedef {{eco: string, name: string}} OpeningName */

/** @param {OpeningName | null} opening */
export function openingName(opening) {
  return opening && `${opening.eco} ${opening.name}`;
}
