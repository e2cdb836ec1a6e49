// Makes elements and updates the page. Text from game files only ever becomes text nodes.

/** @typedef {Node | string | number | null | undefined | false} Child */

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = /** @type {const} */ ([
  "onchange",
  "onclick",
  "onfocus",
  "oninput",
  "onkeydown",
  "onmousedown",
  "onpointercancel",
  "onpointerdown",
  "onpointerleave",
  "onpointermove",
  "onpointerup",
  "onwheel",
]);

/** The fields with text that has been typed and not yet sent. @type {WeakSet<EventTarget>} */
const unsent = new WeakSet();
addEventListener("input", (event) => event.target && unsent.add(event.target), true);
addEventListener("change", (event) => event.target && unsent.delete(event.target), true);

/** The function that makes the content of each element of `versioned`. @type {WeakMap<Element, () => Child[]>} */
const contents = new WeakMap();
/** The work that waits for the next `redraw`. @type {(() => void)[]} */
const waitingForRedraw = [];

/** @param {Child[]} children */
function nodes(children) {
  return children.flatMap((child) => (typeof child === "number" ? child.toLocaleString("en") : child || []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...nodes(children));
  return made;
}

/** Makes a `div` with a class. @param {string} className @param {...Child} children */
export function block(className, ...children) {
  return element("div", { className }, ...children);
}

/** Makes a paragraph in small grey type. @param {...Child} children */
export function remark(...children) {
  return element("p", { className: "soft" }, ...children);
}

/**
 * Makes an SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...nodes(children));
  return made;
}

/** Parses SVG that the server has drawn. @param {string} markup */
export function drawing(markup) {
  return document.importNode(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement, true);
}

/**
 * Makes a `div` whose content is costly, and is made only when a `redraw` shows another version of it.
 * @param {string} id @param {string} version @param {() => Child[]} content
 */
export function versioned(id, version, content) {
  const made = element("div", { id });
  made.dataset.version = version;
  contents.set(made, content);
  return made;
}

/** Does some work once the elements that are being made are on the page. @param {() => void} work */
export function afterRedraw(work) {
  waitingForRedraw.push(work);
}

/** Updates the element that holds a whole view. @param {Element} root @param {Child[]} children */
export function redraw(root, children) {
  update(root, children);
  for (const holder of root.querySelectorAll("[data-version]")) {
    const content = contents.get(holder);
    contents.delete(holder);
    if (content) update(holder, content());
  }
  waitingForRedraw.splice(0).forEach((work) => work());
}

/**
 * Replaces an element's children. Matching old elements are kept, and with them the focus, scrolling and typing.
 * @param {Element} parent @param {Child[]} children
 */
export function update(parent, children) {
  const fresh = nodes(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  const old = [...parent.childNodes];
  old.slice(fresh.length).forEach((node) => node.remove());
  fresh.forEach((node, place) => (place < old.length ? updateNode(old[place], node) : parent.append(node)));
}

/** @param {ChildNode} old @param {Node} fresh */
function updateNode(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element && old.tagName === fresh.tagName && old.id === fresh.id)) {
    return old.isEqualNode(fresh) && old instanceof Text ? undefined : old.replaceWith(fresh);
  }
  const content = contents.get(fresh);
  if (content) {
    if (old.getAttribute("data-version") !== fresh.getAttribute("data-version")) contents.set(old, content);
    return updateAttributes(old, fresh);
  }
  const value = "value" in fresh ? fresh.value : undefined;
  updateAttributes(old, fresh);
  update(old, [...fresh.childNodes]);

  const isField = old instanceof HTMLInputElement || old instanceof HTMLSelectElement;
  const isBeingTyped = old === document.activeElement && unsent.has(old);
  if (isField && !isBeingTyped && old.value !== value) old.value = String(value);
}

/** @param {Element} old @param {Element} fresh */
function updateAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name !== "style" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old instanceof HTMLElement && fresh instanceof HTMLElement) {
    // The content security policy forbids setting the `style` attribute.
    if (fresh.style.cssText) old.style.cssText = fresh.style.cssText;
    Object.assign(old, Object.fromEntries(HANDLERS.map((handler) => [handler, fresh[handler]])));
  }
}
