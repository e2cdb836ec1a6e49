// Requests to the server, and the types that several replies share.

/** @typedef {"black" | "white"} Color */
/**
 * @typedef {{setup_black: string[], setup_white: string[], first_player: Color, fen: string | null,
 *   back_rank: string | null, move_number: number}} StartPosition
 */
/**
 * @typedef {{game: "go" | "chess", size: number | null, games: number, reference_games: number | null,
 *   player: string | null, pattern: string | null, corner_reach: number | null, speeds: string[],
 *   variant: "standard" | "chess960" | null, starts: (StartPosition & {games: number})[]}} InfoReply
 */
/**
 * @typedef {{id: number, black: string | null, white: string | null, black_level: string | null,
 *   white_level: string | null, date: string | null, winner: Color | "draw" | null, event: string | null, file: string,
 *   game_index: number}} GameSummary
 */
/** @typedef {{game: GameSummary, move: number, full_move: number, turn: number, swapped: boolean}} GameAtMove */
/** @typedef {{node: number, pattern: string, count: number, board: string}} PatternCard */
/** @typedef {{eco: string, name: string}} OpeningName */
/** @typedef {{move: string, text: string, probability: number}} Forecast */
/** @typedef {{rows: string[], to_move: Color, fen: string | null}} Position */

/** The display of one address, which lasts until the address changes. @typedef {object} PageVisit
 * @property {InfoReply} info
 * @property {URLSearchParams} parameters
 * @property {Map<string, string>} ignored The error message for each parameter that had to be left out.
 * @property {(content: import("./dom.js").Child[], keys?: Record<string, () => void>) => void} show
 * @property {() => boolean} isOver
 * @property {AbortSignal} signal Aborted when the address changes, so that the server drops this visit's work.
 */

export class ApiError extends Error {
  /** @param {{error: string, parameter?: string}} reply */
  constructor({ error, parameter }) {
    super(error);
    this.parameter = parameter;
  }
}

/** @param {string} route @param {URLSearchParams | Record<string, string>} parameters @param {AbortSignal} [signal] */
export async function ask(route, parameters = {}, signal = undefined) {
  const reply = await fetch(`api/${route}?${new URLSearchParams(parameters)}`, { signal }).catch(() => {
    throw new Error("The server does not answer. Start `moveweave explore` again, and reload this page.");
  });
  const body = await reply.json();
  if (!reply.ok) throw new ApiError(body);
  return body;
}

/**
 * Sends a request. A refused parameter is deleted from `parameters` and the request is repeated, so that the user
 * gets a page on which to correct it.
 * @param {PageVisit} visit @param {string} route @param {URLSearchParams} parameters @param {string} [essential]
 */
export async function askLeniently(visit, route, parameters, essential) {
  for (;;) {
    try {
      return await ask(route, parameters, visit.signal);
    } catch (error) {
      const name = error instanceof ApiError && error.parameter;
      if (!name || name === essential || !parameters.has(name)) throw error;
      visit.ignored.set(name, error.message);
      parameters.delete(name);
    }
  }
}
