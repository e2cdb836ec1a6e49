// The URL's hash (the address) holds all state, so that it survives a reload and the back button.

/**
 * New values by parameter; `null` removes one.
 * @typedef {Record<string, string | number | string[] | null | undefined>} UrlChanges
 */

export const FILTERS = ["player", "color", "level", "date", "speed", "result", "where"];
/** The parameters that are kept from view to view. */
const SHARED = [...FILTERS, "flip"];

/** @param {string} [hash] */
export function parse(hash = location.hash) {
  const [path, ...query] = hash.replace(/^#\/?/, "").split("?");
  return { view: path || "openings", parameters: new URLSearchParams(query.join("?")) };
}

/** @param {URLSearchParams} parameters @param {UrlChanges} changes */
export function withChanges(parameters, changes) {
  const result = new URLSearchParams(parameters);
  for (const [name, value] of Object.entries(changes)) {
    result.delete(name);
    for (const each of [value ?? []].flat()) result.append(name, String(each));
  }
  return result;
}

/** Returns only the named parameters. @param {URLSearchParams} parameters @param {string[]} names */
export function picked(parameters, names) {
  return new URLSearchParams([...parameters].filter(([name]) => names.includes(name)));
}

/** @param {string} view @param {URLSearchParams} parameters */
function written(view, parameters) {
  return `#/${view}?${parameters}`.replaceAll("%2C", ",").replaceAll("%2F", "/");
}

/** Returns the address of a view under the current filters. @param {string} view @param {UrlChanges} [own] */
export function address(view, own = {}) {
  return written(view, withChanges(picked(parse().parameters, SHARED), own));
}

/** Returns the current address with changes, at the first page of games. @param {UrlChanges} changes */
export function changed(changes) {
  const { view, parameters } = parse();
  return written(view, withChanges(parameters, { offset: null, ...changes }));
}

/** Returns an earlier address with the current filters in place of its own. @param {string} hash */
export function refiltered(hash) {
  const { view, parameters } = parse(hash);
  const now = parse().parameters;
  return written(view, withChanges(parameters, Object.fromEntries(SHARED.map((name) => [name, now.getAll(name)]))));
}

/** @param {string} target */
export function go(target) {
  location.hash = target;
}

/** Goes to an address without adding to the history. @param {string} target */
export function redirect(target) {
  location.replace(target);
}

/** Returns the items of a parameter such as `e4,c5`. @param {string} name */
export function listed(name) {
  return (parse().parameters.get(name) ?? "").split(",").filter(Boolean);
}

/** Joins items into a parameter's value, or into `null` if there are none. @param {string[]} items */
export function joined(items) {
  return items.join(",") || null;
}
