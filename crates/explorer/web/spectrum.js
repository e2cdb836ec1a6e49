import { address, ask, cards, choice, drawing, element, go } from "./dom.js";

/** @typedef {{matrix: string, plot: string, eigenvalues: {text: string, ipr: number}[], eigenvector: number, components: {card: import("./dom.js").Card, text: string}[]}} Spectrum */

/** @param {import("./dom.js").Info} _info @param {import("./dom.js").Parameters} parameters @returns {Promise<import("./dom.js").View>} */
export async function spectrum(_info, parameters) {
  /** @type {Spectrum} */
  const { matrix, plot, eigenvalues, eigenvector, components } = await ask("spectrum", parameters);
  const numbered = (/** @type {number} */ number) =>
    address("spectrum", { ...parameters, eigenvector: Math.min(Math.max(number, 1), eigenvalues.length) });
  const { text, ipr } = eigenvalues[eigenvector - 1];
  const controls = [
    choice(
      "Matrix",
      parameters.dual ?? "false",
      [
        ["false", "G: along the links"],
        ["true", "G*: against them"],
      ],
      (dual) => address("spectrum", { dual }),
    ),
    choice(
      "Eigenvalue",
      String(eigenvector),
      eigenvalues.map((each, index) => [String(index + 1), `${index + 1}: ${each.text}`]),
      (number) => numbered(Number(number)),
    ),
  ];
  const hint =
    "Click an eigenvalue, or use the arrow keys. The nearer it is to the circle, the longer play stays among its moves.";
  const left = element(
    "div",
    {},
    drawing(plot),
    element("div", { className: "controls" }, ...controls),
    element("p", { className: "soft" }, hint),
  );
  const right = element(
    "div",
    {},
    element("h2", {}, `Eigenvector ${eigenvector} of ${matrix}, with eigenvalue ${text}`),
    element("h3", {}, "It lies on about ", Math.round(ipr), " of the nodes. Its largest components are:"),
    cards(components.map((each) => ({ card: each.card, label: each.text }))),
  );
  return {
    content: [left, right],
    keys: { ArrowLeft: () => go(numbered(eigenvector - 1)), ArrowRight: () => go(numbered(eigenvector + 1)) },
  };
}
