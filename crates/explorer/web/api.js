// Requests to the server, and the types that several replies share.

/** @typedef {"black" | "white"} Color */
/**
 * @typedef {{setup_black: string[], setup_white: string[], first_player: Color, fen: string | null,
 *   back_rank: string | null, move_number: number}} StartPosition
 */
/**
 * @typedef {{game: "go" | "chess", size: number | null, games: number, reference_games: number | null,
 *   player: string | null, pattern: string | null, corner_reach: number | null, speeds: string[],
 *   variant: "standard" | "chess960" | null, starts: (StartPosition & {games: number})[], eigenvectors: number,
 *   engine: string | null, has_model: boolean}} InfoReply
 */
/**
 * @typedef {{id: number, black: string | null, white: string | null, black_level: string | null,
 *   white_level: string | null, date: string | null, winner: Color | "draw" | null, event: string | null, file: string,
 *   game_index: number, link: string | null}} GameSummary
 */
/** @typedef {{game: GameSummary, move: number, full_move: number, turn: number, swapped: boolean}} GameAtMove */
/** @typedef {{node: number, pattern: string, count: number, board: string}} PatternCard */
/** @typedef {{eco: string, name: string}} OpeningName */
/** @typedef {{move: string, text: string, probability: number}} Forecast */
/** @typedef {{text: string, white_chance: number | null, black_lead: number | null}} Evaluation */

/** The display of one address, which lasts until the address changes. @typedef {object} PageVisit
 * @property {InfoReply} info
 * @property {URLSearchParams} parameters
 * @property {Map<string, string>} problems The message on each parameter that had to be left out, or on the engine.
 * @property {(target: string) => void} correct Replaces the address, and keeps the messages of `problems` in sight.
 * @property {(content: import("./controls.js").ViewParts, keys?: Record<string, (() => void) | false>) => void} show
 * @property {() => boolean} isOver
 * @property {AbortSignal} signal Aborted when the address changes, so that the server drops this visit's work.
 */

/** The number of replies that are kept, so that going back shows them at once. */
const REPLIES_KEPT = 200;
/** The latest replies by their requests, the oldest first. @type {Map<string, any>} */
const replies = new Map();

export class ApiError extends Error {
  /** @param {{error: string, parameter?: string, usable?: string[]}} reply */
  constructor({ error, parameter, usable }) {
    super(error);
    this.parameter = parameter;
    this.usable = usable;
  }
}

/** @param {string} route @param {URLSearchParams | Record<string, string>} parameters @param {AbortSignal} [signal] */
export async function askAfresh(route, parameters = {}, signal = undefined) {
  const reply = await fetch(`api/${route}?${new URLSearchParams(parameters)}`, { signal }).catch(() => {
    throw new Error("The server is not responding. Start `moveweave explore` again, and reload this page.");
  });
  const body = await reply.json();
  if (!reply.ok) throw new ApiError(body);
  return body;
}

/**
 * Returns the reply to a request, which is sent only if no reply to it is kept. Throws once `signal` is aborted.
 * @param {string} route @param {URLSearchParams | Record<string, string>} parameters @param {AbortSignal} [signal]
 */
export async function ask(route, parameters = {}, signal = undefined) {
  const request = `${route}?${new URLSearchParams(parameters)}`;
  const body = await (replies.get(request) ?? askAfresh(route, parameters, signal));
  replies.delete(request);
  replies.set(request, body);
  if (replies.size > REPLIES_KEPT) replies.delete([...replies.keys()][0]);
  signal?.throwIfAborted();
  return body;
}

/** The names of settings for people, where the name in the address is not plain. */
const SETTING_NAMES = new Map([
  ["level", "rating or rank"],
  ["where", "conditions"],
  ["color", "colour"],
]);

/**
 * Says that a setting was ignored, and why. The server's `message` starts with the name of the parameter.
 * @param {string} name @param {string} message @param {boolean} isPartlyUsed
 */
function ignoredSetting(name, message, isPartlyUsed) {
  const reason = message.startsWith(`${name}: `) ? message.slice(name.length + 2) : message;
  return `Ignored ${isPartlyUsed ? "part of " : ""}the ${SETTING_NAMES.get(name) ?? `setting “${name}”`}: ${reason}.`;
}

/**
 * Sends a request. The part of a parameter that is refused is deleted from `parameters` and the request is repeated,
 * so that the user gets a page on which to correct it.
 * @param {PageVisit} visit @param {string} route @param {URLSearchParams} parameters @param {string} [essential]
 */
export async function askLeniently(visit, route, parameters, essential) {
  for (;;) {
    try {
      return await ask(route, parameters, visit.signal);
    } catch (error) {
      const name = error instanceof ApiError && error.parameter;
      if (!name || name === essential || !parameters.has(name)) throw error;
      const usable = String(error.usable) === String(parameters.getAll(name)) ? [] : (error.usable ?? []);
      visit.problems.set(name, ignoredSetting(name, error.message, usable.length > 0));
      parameters.delete(name);
      for (const value of usable) parameters.append(name, value);
    }
  }
}

/** Turns a refusal by the server into a value, and throws any other error again. @param {unknown} error */
export function refusal(error) {
  if (error instanceof ApiError) return error;
  throw error;
}
