// What has happened in a world.

import { h } from "../core/dom.js";
import { frameworkOf } from "../core/project.js";
import { humanize, show } from "../core/words.js";
import { card, empty } from "./page.js";

/** @import { EntryView, WorldAnswer } from "../types.js" */

/** The engine's own actions. Their lines say all that their arguments would. */
const ENGINE_ACTIONS = new Map([
  ["row.add", "Add a row"],
  ["row.set", "Change a row"],
  ["row.remove", "Remove a row"],
  ["level.add", "Level up"],
  ["level.set", "Change a level"],
  ["level.cut", "Cut the levels back"],
  ["choice.pick", "Pick"],
  ["combat.start", "Start the fight"],
]);

/**
 * An entry by the label of the button that made it.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function entryTitle({ action, element }, world) {
  if (!action) return "Edit";
  const framework = frameworkOf(world.elements.find(({ id }) => id === element)?.framework);
  return ENGINE_ACTIONS.get(action) ?? framework?.actions.find(({ id }) => id === action)?.label ?? humanize(action);
}

/**
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function entryView(entry, world) {
  /** @param {unknown} id */
  const nameOf = (id) => world.elements.find((element) => element.id === id)?.name;
  const hasActor = world.elements.length > 1 && entry.action !== "combat.start";
  const given = Object.entries(ENGINE_ACTIONS.has(entry.action ?? "") ? {} : (entry.arguments ?? entry.edit ?? {}));
  return h(
    "div.entry",
    {},
    h(
      "p.entry-title",
      {},
      entryTitle(entry, world),
      " ",
      hasActor && h("span.note", {}, nameOf(entry.element) ?? entry.element),
    ),
    entry.said.map((line) => h("p.said", {}, line)),
    given.length > 0 &&
      h("p.entry-line", {}, given.map(([key, value]) => `${key} ${nameOf(value) ?? show(value)}`).join(" · ")),
    entry.lines.map((line) => h("p.entry-line", {}, line)),
  );
}

/** @param {WorldAnswer} world */
export function journalCard(world) {
  const entries = [...world.journal].reverse();
  return card(
    "History",
    entries.length === 0
      ? empty("Nothing has happened yet.")
      : h(
          "ol.journal",
          { reversed: true, tabindex: 0, "aria-label": "Entries, the latest first" },
          entries.map((entry) =>
            h("li", { key: entry.number }, h("span.entry-number", {}, entry.number), entryView(entry, world)),
          ),
        ),
  );
}
