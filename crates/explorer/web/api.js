// Asking the server, and what several of its replies have.

/** @typedef {"black" | "white"} Color */
/** @typedef {{setup_black: string[], setup_white: string[], first_player: Color}} Start */
/**
 * @typedef {{game: "go" | "chess", size: number | null, games: number, reference_games: number | null,
 *   player: string | null, pattern: string | null, corner_reach: number | null, speeds: string[], starts: (Start &
 *   {games: number})[]}} Info
 */
/**
 * @typedef {{id: number, black: string | null, white: string | null, black_level: string | null,
 *   white_level: string | null, date: string | null, winner: Color | "draw" | null, event: string | null, file: string,
 *   game_index: number}} Headers
 */
/** @typedef {{game: Headers, move: number, turn: number, swapped: boolean}} Place */
/** @typedef {{node: number, pattern: string, count: number, board: string}} Card */
/** @typedef {{eco: string, name: string}} OpeningName */
/** @typedef {{move: string, text: string, probability: number}} Forecast */
/** @typedef {{rows: string[], to_move: Color, fen: string | null}} Position */

/** One showing of an address, which the next one ends. @typedef {object} Visit
 * @property {Info} info
 * @property {URLSearchParams} parameters
 * @property {Map<string, string>} ignored What is wrong with each parameter that had to be left out.
 * @property {(content: import("./dom.js").Child[], keys?: Record<string, () => void>) => void} show
 * @property {() => boolean} isOver
 */

export class Refusal extends Error {
  /** @param {{error: string, parameter?: string}} reply */
  constructor({ error, parameter }) {
    super(error);
    this.parameter = parameter;
  }
}

/** @param {string} route @param {URLSearchParams | Record<string, string>} parameters */
export async function ask(route, parameters = {}) {
  const reply = await fetch(`api/${route}?${new URLSearchParams(parameters)}`).catch(() => {
    throw new Error("The server does not answer. Start `moveweave explore` again, and reload this page.");
  });
  const body = await reply.json();
  if (!reply.ok) throw new Refusal(body);
  return body;
}

/**
 * Asks again without a parameter that is refused, so that there is a page on which to correct it. It takes that one
 * out of `parameters`.
 * @param {Visit} visit @param {string} route @param {URLSearchParams} parameters @param {string} [essential]
 */
export async function askLeniently(visit, route, parameters, essential) {
  for (;;) {
    try {
      return await ask(route, parameters);
    } catch (error) {
      const name = error instanceof Refusal && error.parameter;
      if (!name || name === essential || !parameters.has(name)) throw error;
      visit.ignored.set(name, error.message);
      parameters.delete(name);
    }
  }
}
