// Views describe the page, and `patch` changes only what differs. So a refresh keeps focus, the
// caret, scrolling and opened details. A string only ever becomes a text node, never markup.

/**
 * `key` keeps an element's identity when its siblings come and go. `style` holds custom properties.
 * @typedef {object} Behaviour
 * @property {string | number} [key]
 * @property {Record<string, string | number>} [style]
 * @property {() => void} [onClick]
 * @property {() => void} [onSubmit]
 * @property {(value: string) => void} [onInput] A checkbox gives "true" or "false".
 * @property {(event: KeyboardEvent) => void} [onKey]
 * @property {(event: PointerEvent, element: HTMLElement) => void} [onPointer] Hears a press, a move and their end.
 * @property {(event: WheelEvent, element: HTMLElement) => void} [onWheel]
 */
/** @typedef {Behaviour & {[name: string]: unknown}} Properties */
/** @typedef {{tag: string, properties: Properties, children: View[]}} Tag */
/** @typedef {Tag | string | number | false | null | undefined | Views} View */
/** @typedef {View[]} Views */
/** @typedef {HTMLElement | SVGElement} Drawn */

const SVG = "http://www.w3.org/2000/svg";

/** The events that each handler hears. */
const EVENTS = new Map(
  Object.entries({
    onClick: ["click"],
    onSubmit: ["submit"],
    onInput: ["input"],
    onKey: ["keydown"],
    onPointer: ["pointerdown", "pointermove", "pointerup", "pointercancel"],
    onWheel: ["wheel"],
  }),
);

/** Properties that are no attributes. */
const SPECIAL = new Set(["key", "style", "value", "checked", ...EVENTS.keys()]);

/** @type {WeakMap<Drawn, Map<string, Text | Drawn>>} */
const drawnChildren = new WeakMap();
/** @type {WeakMap<Drawn, Properties>} */
const drawnProperties = new WeakMap();

/**
 * @param {string} tag An element's name and its classes, as in `button.primary`.
 * @param {Properties} [properties]
 * @param {...View} children
 * @returns {Tag}
 */
export function h(tag, properties = {}, ...children) {
  const [name = "div", ...classes] = tag.split(".");
  const all = [...classes, properties.class].filter(Boolean).join(" ");
  return { tag: name, properties: { ...properties, class: all || null }, children };
}

/**
 * @param {Drawn} parent
 * @param {View} view
 */
export function patch(parent, view) {
  /** @type {Map<string, Text | Drawn>} */
  const before = drawnChildren.get(parent) ?? new Map();
  const wanted = flatten(view, "", new Map());
  for (const [identity, node] of before) if (!wanted.has(identity)) node.remove();

  /** @type {Map<string, Text | Drawn>} */
  const after = new Map();
  let next = parent.firstChild;
  for (const [identity, child] of wanted) {
    const node =
      typeof child === "string" ? drawText(before.get(identity), child) : drawTag(before.get(identity), child, parent);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    after.set(identity, node);
  }
  drawnChildren.set(parent, after);
}

/**
 * Without a key, a child is known by its position. One that is left out still holds its place.
 * @param {View} view
 * @param {string} position
 * @param {Map<string, Tag | string>} into
 */
function flatten(view, position, into) {
  if (Array.isArray(view)) {
    view.forEach((child, index) => flatten(child, `${position}/${index}`, into));
  } else if (typeof view === "string" || typeof view === "number") {
    into.set(position, String(view));
  } else if (view) {
    const keyed = view.properties.key === undefined ? null : `${view.tag}#${view.properties.key}`;
    into.set(keyed && !into.has(keyed) ? keyed : `${view.tag}@${position}`, view);
  }
  return into;
}

/**
 * @param {Text | Drawn | undefined} old
 * @param {string} text
 */
function drawText(old, text) {
  const node = old instanceof Text ? old : new Text(text);
  if (node.data !== text) node.data = text;
  return node;
}

/**
 * @param {Text | Drawn | undefined} old
 * @param {Tag} tag
 * @param {Drawn} parent
 */
function drawTag(old, { tag, properties, children }, parent) {
  const element = old instanceof Element ? old : create(tag, parent);
  const before = drawnProperties.get(element) ?? {};
  drawnProperties.set(element, properties);

  // Compared with the last view and not with the element, so what the user opened stays open.
  for (const name of Object.keys({ ...before, ...properties })) {
    if (!SPECIAL.has(name) && before[name] !== properties[name]) setAttribute(element, name, properties[name]);
  }
  for (const [name, value] of Object.entries(properties.style ?? {})) element.style.setProperty(name, String(value));
  for (const name of Object.keys(properties)) {
    if (properties[name]) for (const type of EVENTS.get(name) ?? []) element.addEventListener(type, dispatch);
  }

  patch(element, children);
  // After the children, as a select needs its options first.
  setState(element, properties);
  return element;
}

/**
 * As in markup, an `svg` and all that it holds are SVG.
 * @param {string} tag
 * @param {Drawn} parent
 */
function create(tag, parent) {
  const isSvg = tag === "svg" || parent instanceof SVGElement;
  return isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/**
 * @param {Drawn} element
 * @param {string} name
 * @param {unknown} value
 */
function setAttribute(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else element.setAttribute(name, String(value));
}

/**
 * @param {Drawn} element
 * @param {Properties} properties
 */
function setState(element, { value, checked }) {
  if (element instanceof HTMLInputElement && typeof checked === "boolean") element.checked = checked;
  if (typeof value !== "string") return;
  if (element instanceof HTMLOptionElement) element.value = value;
  else if (isControl(element) && element.value !== value) element.value = value;
}

/** @param {Drawn} element */
function isControl(element) {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLSelectElement ||
    element instanceof HTMLTextAreaElement
  );
}

/** @param {Event} event */
function dispatch(event) {
  const element = event.currentTarget;
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  const { onClick, onSubmit, onInput, onKey, onPointer, onWheel } = drawnProperties.get(element) ?? {};
  if (event.type === "click") {
    if (element.getAttribute("aria-disabled") !== "true") onClick?.();
  } else if (event.type === "submit") {
    event.preventDefault();
    onSubmit?.();
  } else if (event instanceof KeyboardEvent) {
    onKey?.(event);
  } else if (element instanceof SVGElement) {
    // A shape hears only clicks and keys.
  } else if (event instanceof PointerEvent) {
    onPointer?.(event, element);
  } else if (event instanceof WheelEvent) {
    onWheel?.(event, element);
  } else if (isControl(element)) {
    onInput?.(
      element instanceof HTMLInputElement && element.type === "checkbox" ? String(element.checked) : element.value,
    );
  }
}

/** @param {string} id One of the elements in index.html. */
export function mount(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}
