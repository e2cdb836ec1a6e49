// The address holds all state, so that any of it survives a reload and the back button.

/** `null` takes a parameter away. @typedef {Record<string, string | number | string[] | null | undefined>} Changes */

export const FILTERS = ["player", "color", "level", "date", "speed", "result", "where"];
/** These go along from view to view. */
const SHARED = [...FILTERS, "flip"];

/** @param {string} [hash] */
export function parse(hash = location.hash) {
  const [path, ...query] = hash.replace(/^#\/?/, "").split("?");
  return { view: path || "openings", parameters: new URLSearchParams(query.join("?")) };
}

/** @param {URLSearchParams} parameters @param {Changes} changes */
export function applied(parameters, changes) {
  const result = new URLSearchParams(parameters);
  for (const [name, value] of Object.entries(changes)) {
    result.delete(name);
    for (const each of [value ?? []].flat()) result.append(name, String(each));
  }
  return result;
}

/** Only the named ones. @param {URLSearchParams} parameters @param {string[]} names */
export function picked(parameters, names) {
  return new URLSearchParams([...parameters].filter(([name]) => names.includes(name)));
}

/** @param {string} view @param {URLSearchParams} parameters */
function written(view, parameters) {
  return `#/${view}?${parameters}`.replaceAll("%2C", ",").replaceAll("%2F", "/");
}

/** Another view, under the present filters. @param {string} view @param {Changes} [own] */
export function address(view, own = {}) {
  return written(view, applied(picked(parse().parameters, SHARED), own));
}

/** The present view, back at its first page of games. @param {Changes} changes */
export function changed(changes) {
  const { view, parameters } = parse();
  return written(view, applied(parameters, { offset: null, ...changes }));
}

/** An address that was made earlier, under the filters as they are now. @param {string} hash */
export function refiltered(hash) {
  const { view, parameters } = parse(hash);
  const now = parse().parameters;
  return written(view, applied(parameters, Object.fromEntries(SHARED.map((name) => [name, now.getAll(name)]))));
}

/** @param {string} target */
export function go(target) {
  location.hash = target;
}

/** The same without a step in the history. @param {string} target */
export function amend(target) {
  location.replace(target);
}

/** The items of a parameter such as `e4,c5`. @param {string} name */
export function listed(name) {
  return (parse().parameters.get(name) ?? "").split(",").filter(Boolean);
}

/** The inverse. An empty list leaves the address. @param {string[]} items */
export function joined(items) {
  return items.join(",") || null;
}
