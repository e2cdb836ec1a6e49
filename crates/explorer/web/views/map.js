// The map of the network in a window that zooms and pans.

import { adjusted, changed, parse, redirect } from "../address.js";
import { button } from "../controls.js";
import { afterRedraw, drawing, element, versioned } from "../dom.js";

const ZOOM = { least: 1, most: 4, step: 1.5 };
/** The pixels that the mouse must move for a press to be a drag. */
const LEAST_DRAG = 5;
/** The turn of a wheel, in pixels, that zooms by a factor of e. */
const WHEEL_PIXELS = 300;

/** How far the mouse has moved since its button went down on the map. */
let dragged = 0;

function zoom() {
  return Math.min(Math.max(Number(parse().parameters.get("zoom")) || 1, ZOOM.least), ZOOM.most);
}

/**
 * Zooms, and keeps a point of the map where it is: that under the pointer, or else the middle of the window.
 * @param {number} factor @param {MouseEvent} [pointer]
 */
function zoomBy(factor, pointer) {
  const frame = /** @type {HTMLElement} */ (document.getElementById("map"));
  const { x, y, width, height } = frame.getBoundingClientRect();
  const [across, down] = pointer ? [pointer.clientX - x, pointer.clientY - y] : [width / 2, height / 2];
  const wanted = Number(Math.min(Math.max(zoom() * factor, ZOOM.least), ZOOM.most).toFixed(2));
  const growth = wanted / zoom();
  const [left, top] = [(frame.scrollLeft + across) * growth - across, (frame.scrollTop + down) * growth - down];
  if (growth !== 1) afterRedraw(() => frame.scrollTo(left, top));
  redirect(adjusted({ zoom: wanted === 1 ? null : wanted }));
}

export function zoomButtons() {
  return [
    button("Zoom in", zoom() < ZOOM.most && (() => zoomBy(ZOOM.step))),
    button("Zoom out", zoom() > ZOOM.least && (() => zoomBy(1 / ZOOM.step))),
  ];
}

export const ZOOM_KEYS = {
  "+": () => zoomBy(ZOOM.step),
  "=": () => zoomBy(ZOOM.step),
  "-": () => zoomBy(1 / ZOOM.step),
};

/** Gives each pattern its address under the current settings, and the window the map's shape. */
function finishMap() {
  const frame = document.getElementById("map");
  const box = frame?.querySelector("svg")?.viewBox.baseVal;
  if (!frame || !box) return;
  frame.style.setProperty("--shape", String(box.width / box.height));
  for (const link of frame.querySelectorAll("a")) {
    link.setAttribute("href", changed({ node: parse(link.getAttribute("href") ?? "").parameters.get("node") }));
  }
}

/** @param {string} svg @param {string} version A text that differs for each drawing. */
export function mapWindow(svg, version) {
  const content = versioned("map-content", version, () => [drawing(svg)]);
  content.style.width = `${100 * zoom()}%`;
  afterRedraw(finishMap);
  /** @param {PointerEvent} event */
  const pan = (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    /** @type {HTMLElement} */ (event.currentTarget).scrollBy(-event.movementX, -event.movementY);
  };
  /** Zooms at a pinch on a touchpad, which browsers report as the wheel with Ctrl. @param {WheelEvent} event */
  const pinch = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY / WHEEL_PIXELS), event);
  };
  return element(
    "div",
    {
      id: "map",
      tabIndex: 0,
      role: "group",
      ariaLabel: "The map",
      onpointerdown: () => (dragged = 0),
      onmousedown: (event) => event.preventDefault(),
      onpointermove: pan,
      onclick: (event) => void (event.detail > 0 && dragged > LEAST_DRAG && event.preventDefault()),
      onwheel: pinch,
    },
    content,
  );
}
