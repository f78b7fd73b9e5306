// Addresses such as `#/sheet?world=Ansa`, so that every page can be reloaded and bookmarked.

/** @import { View } from "./dom.js" */

/**
 * @typedef {object} Page
 * @property {() => string} title
 * @property {() => View} view
 * @property {() => unknown} refresh Called when the page opens, and whenever a file has changed.
 * @property {() => Promise<boolean>} [isBehind] Whether its world has been changed elsewhere.
 */
/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * @param {string} page
 * @param {Query} [query]
 */
export function href(page, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  return `#/${page}${pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : ""}`;
}

/**
 * @param {string} page
 * @param {Query} [query]
 */
export function go(page, query) {
  location.hash = href(page, query);
}

/**
 * Notes a page's state in its address without opening it anew.
 * @param {Query} query
 */
export function amendAddress(query) {
  const route = currentRoute();
  history.replaceState(null, "", href(route.page, { ...Object.fromEntries(route.query), ...query }));
}

export function currentRoute() {
  const [page = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { page, query: new URLSearchParams(query.join("?")) };
}
