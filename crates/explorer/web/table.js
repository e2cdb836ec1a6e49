// Tables, which leave out their empty columns and can be sorted by the address.

import { adjusted, parse, redirect } from "./address.js";
import { block, element } from "./dom.js";

/** @import { Child } from "./dom.js" */
/**
 * @template Row
 * @typedef {object} Column
 * @property {string} head
 * @property {(row: Row) => Child} cell
 * @property {string} [title]
 * @property {(row: Row) => number | string | null | undefined} [key] What the rows are sorted by, if they can be.
 * @property {boolean} [risesFirst] Whether the first press on the heading sorts from the least value up.
 * @property {boolean} [isBelow] Whether the column shares the cells of the one before it.
 * @property {string} [className] A column of the class `minor` is hidden where room is short.
 */

/**
 * Sorts rows by the column that the address names. Rows that lack the value come last either way.
 * @template Row @param {Row[]} rows @param {Column<Row>[]} columns
 */
export function sorted(rows, columns) {
  const { parameters } = parse();
  const key = columns.find(({ head }) => head === parameters.get("order"))?.key;
  if (!key) return rows;
  const sign = parameters.has("rising") ? 1 : -1;
  const valued = rows.map((row) => ({ row, value: key(row) ?? NaN }));
  const known = valued.filter(({ value }) => !Number.isNaN(value));
  known.sort((a, b) => sign * (Number(a.value > b.value) - Number(a.value < b.value)));
  return [...known, ...valued.filter(({ value }) => Number.isNaN(value))].map(({ row }) => row);
}

/** Returns the direction in which a column is sorted, if it is. @param {string} head */
function direction(head) {
  const { parameters } = parse();
  if (parameters.get("order") !== head) return null;
  return parameters.has("rising") ? "ascending" : "descending";
}

/** @template Row @param {Column<Row>} column */
function heading({ head, title = "", key, risesFirst }) {
  if (!key) return element("div", { title }, head);
  const rises = direction(head) ? direction(head) === "descending" : risesFirst;
  const onclick = () => redirect(adjusted({ order: head, rising: rises ? "true" : null }));
  return element("button", { type: "button", className: `sort ${direction(head) ?? ""}`, title, onclick }, head);
}

/**
 * @template Row
 * @param {string} name
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {(made: HTMLElement, row: Row) => void} [finishRow]
 */
export function table(name, rows, columns, finishRow) {
  /** @type {(Column<Row> & {cells: Child[]})[][]} */
  const stacks = [];
  for (const column of columns) {
    if (!column.isBelow) stacks.push([]);
    const cells = rows.map((row) => column.cell(row));
    if (cells.some((cell) => cell || cell === 0)) stacks[stacks.length - 1].push({ ...column, cells });
  }
  const filled = stacks
    .filter((stack) => stack.length > 0)
    .map((stack) => {
      const isNumber = stack.length === 1 && stack[0].cells.some((cell) => typeof cell === "number");
      return { stack, className: stack[0].className ?? (isNumber ? "number" : "") };
    });

  const heads = filled.map(({ stack, className }) => {
    const ariaSort = stack.map(({ head }) => direction(head)).find(Boolean) ?? null;
    return element("th", { className, ariaSort }, ...stack.map(heading));
  });
  const body = rows.map((row, place) => {
    const cells = filled.map(({ stack, className }) =>
      element("td", { className }, ...stack.map(({ cells }) => block("", cells[place]))),
    );
    const made = element("tr", {}, ...cells);
    finishRow?.(made, row);
    return made;
  });
  return element(
    "div",
    { className: "scroll", tabIndex: 0, role: "group", ariaLabel: name },
    element("table", {}, element("thead", {}, element("tr", {}, ...heads)), element("tbody", {}, ...body)),
  );
}
