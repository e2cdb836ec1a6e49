// The URL's hash (the address) holds all state, so that it survives a reload and the back button.

/**
 * New values by parameter; `null` removes one.
 * @typedef {Record<string, string | number | string[] | null | undefined>} UrlChanges
 */

export const FILTERS = ["player", "color", "level", "date", "speed", "result", "where"];
/** The filters that only the views of the network have. */
export const NETWORK_FILTERS = ["phase", "opponents"];
/** The parameters that are kept from view to view. */
const SHARED = [...FILTERS, ...NETWORK_FILTERS, "flip", "analysis"];
/** The most times that the browser's address is replaced within some milliseconds. Browsers drop further ones. */
const REPLACEMENTS = { most: 20, within: 2500 };
/** The milliseconds without a step after which the browser gets the address in any case. */
const REST = 150;

/** The address that is shown. While a key is held down, the browser's own may be behind. */
let current = "";
let isBehind = false;
let recentReplacements = 0;
let rest = 0;
let listener = () => {};

export function currentAddress() {
  return current;
}

/**
 * Calls `show` at once whenever the address changes, so that the next input meets a fresh view.
 * @param {() => void} show
 */
export function watchAddress(show) {
  [listener, current] = [show, location.hash];
  addEventListener("hashchange", () => {
    [current, isBehind] = [location.hash, false];
    show();
  });
}

/** @param {string} target */
export function go(target) {
  if (target === current) return;
  catchUp();
  history.pushState(null, "", target);
  [current, isBehind] = [location.hash, false];
  listener();
}

/** Goes to an address without adding to the history. @param {string} target */
export function redirect(target) {
  if (target === current) return;
  [current, isBehind] = [target, true];
  clearTimeout(rest);
  if (recentReplacements < REPLACEMENTS.most) {
    recentReplacements += 1;
    setTimeout(() => (recentReplacements -= 1), REPLACEMENTS.within);
    catchUp();
  } else {
    rest = setTimeout(catchUp, REST);
  }
  listener();
}

function catchUp() {
  if (isBehind) history.replaceState(null, "", current);
  isBehind = false;
}

/** @param {string} [hash] */
export function parse(hash = current) {
  const [path, ...query] = hash.replace(/^#\/?/, "").split("?");
  return { view: path || "openings", parameters: new URLSearchParams(query.join("?")) };
}

/** @param {URLSearchParams} parameters @param {UrlChanges} changes */
export function withChanges(parameters, changes) {
  const result = new URLSearchParams(parameters);
  for (const [name, value] of Object.entries(changes)) {
    const values = [value ?? []].flat().map(String);
    // A single value keeps its place, so that a change to the same value gives the same address.
    if (values.length === 1) result.set(name, values[0]);
    else if (String(values) !== String(result.getAll(name)) || values.length === 0) {
      result.delete(name);
      for (const each of values) result.append(name, each);
    }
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

/** Returns the current address with changes that leave the list of games as it is. @param {UrlChanges} changes */
export function adjusted(changes) {
  const { view, parameters } = parse();
  return written(view, withChanges(parameters, changes));
}

/** Returns the current address with changes, at the first page of games. @param {UrlChanges} changes */
export function changed(changes) {
  return adjusted({ offset: null, ...changes });
}

/**
 * Returns an earlier address with the current filters in place of its own. Other filters list other games, so its
 * page number is then dropped.
 * @param {string} hash
 */
export function refiltered(hash) {
  const { view, parameters } = parse(hash);
  const now = parse().parameters;
  const differs = (/** @type {string} */ name) => String(now.getAll(name)) !== String(parameters.getAll(name));
  const shared = Object.fromEntries(SHARED.map((name) => [name, now.getAll(name)]));
  const page = [...FILTERS, ...NETWORK_FILTERS].some(differs) ? { offset: null } : {};
  return written(view, withChanges(parameters, { ...shared, ...page }));
}

/** Returns the items of a parameter such as `e4,c5`. @param {string} name */
export function listed(name) {
  return (parse().parameters.get(name) ?? "").split(",").filter(Boolean);
}

/** Joins items into a parameter's value, or into `null` if there are none. @param {string[]} items */
export function joined(items) {
  return items.join(",") || null;
}
