// What most pages are made of.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { isBroken } from "../core/project.js";
import { failureView } from "./diagnostics.js";

/** @import { Properties, View } from "../core/dom.js" */
/** @import { Failure } from "../core/failure.js" */

/**
 * @param {string} title
 * @param {View} subtitle
 * @param {...View} tools
 */
export function pageHead(title, subtitle, ...tools) {
  return h(
    "header.page-head",
    {},
    h("div", {}, h("h1", {}, title), h("p.subtitle", {}, subtitle)),
    h("div.buttons", {}, tools),
  );
}

/**
 * @param {string} title
 * @param {...View} children
 */
export function card(title, ...children) {
  return h("section.card", { "aria-label": title, tabindex: -1 }, h("h2", {}, title), children);
}

/**
 * @param {string} title
 * @param {{note?: View, open?: boolean}} options
 * @param {...View} children
 */
export function foldedCard(title, { note, open = false }, ...children) {
  // No tabindex here: on a details element, -1 takes all that it holds out of the tab order.
  return h(
    "details.card",
    { key: title, open, "aria-label": title },
    h("summary", {}, h("h2", {}, title), h("span.note", {}, note)),
    h("div.card-body", {}, children),
  );
}

/**
 * @param {View} label
 * @param {() => void} onClick
 * @param {Properties} [properties]
 */
export function button(label, onClick, properties = {}) {
  return h("button", { type: "button", onClick, ...properties }, label);
}

/** @param {...View} text */
export function empty(...text) {
  return h("p.empty", {}, text);
}

/**
 * Why something is not there yet, or is out of date.
 * @param {{value: unknown, failure: Failure | null}} remote
 */
export function loadState({ value, failure }) {
  if (!failure) return value === null && h("p.empty.loading", {}, phrase("Loading…"));
  // The shell already says that the server is gone, or why the project does not load.
  const isToldAbove = failure.status === 0 || (failure.status === 422 && isBroken());
  return !isToldAbove && h("div", { role: "alert" }, failureView(failure));
}

/**
 * A bar for the eye. Its figure must stand beside it as text.
 * @param {number} share
 * @param {string | null} [tone]
 */
export function bar(share, tone = null) {
  return h("span.bar", {
    class: tone,
    "aria-hidden": true,
    style: { "--share": Math.min(1, Math.max(0, share || 0)) },
  });
}
