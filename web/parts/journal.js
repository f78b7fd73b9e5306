// What has happened in a world.

import { h } from "../core/dom.js";
import { card, empty } from "./page.js";

/** @import { Entry, World } from "../types.js" */

/**
 * @param {Entry} entry
 * @param {World} world
 */
export function entryView(entry, world) {
  const actor = world.elements.length > 1 && world.elements.find(({ id }) => id === entry.element)?.name;
  return h("div.entry", {},
    h("p.entry-title", {}, actor && h("span.actor", {}, actor, " · "), entry.title),
    entry.said.map((line) => h("p.said", {}, line)),
    entry.lines.map((line) => h("p.entry-line", {}, line)));
}

/** @param {World} world */
export function journalCard(world) {
  const entries = [...world.journal].reverse();
  return card("History", entries.length === 0
    ? empty("Nothing has happened yet.")
    : h("ol.journal", { reversed: true, tabindex: 0, "aria-label": "Entries, the latest first" }, entries.map((entry) =>
      h("li", { key: entry.number }, h("span.entry-number", {}, entry.number), entryView(entry, world)))));
}
