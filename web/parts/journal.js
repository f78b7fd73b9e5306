// What has happened in a world.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { humanize } from "../core/words.js";
import { givenInWords, outcomeInWords } from "./entry-words.js";
import { card, empty } from "./page.js";

/** @import { EntryView, WorldAnswer } from "../types.js" */

/** The engine's own actions. Their lines say all that their arguments would. */
const ENGINE_ACTIONS = new Map([
  ["row.add", () => phrase("Add a row")],
  ["row.set", () => phrase("Change a row")],
  ["row.remove", () => phrase("Remove a row")],
  ["level.add", () => phrase("Level up")],
  ["level.set", () => phrase("Change a level")],
  ["level.cut", () => phrase("Cut the levels back")],
  ["choice.pick", () => phrase("Pick")],
  ["combat.start", () => phrase("Start the fight")],
]);

/**
 * An entry by the label of the button that made it.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function entryTitle({ action, element }, world) {
  if (!action) return phrase("Edit");
  const framework = frameworkOf(world.elements.find(({ id }) => id === element)?.framework);
  return (
    ENGINE_ACTIONS.get(action)?.() ?? framework?.actions.find(({ id }) => id === action)?.label ?? humanize(action)
  );
}

/** @param {EntryView} entry */
export function isEverybodys(entry) {
  return entry.action === "combat.start";
}

/**
 * Who took a step, where that is not plain.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function actorOf(entry, world) {
  const isAlone = world.elements.every(({ id }) => id === entry.element);
  return isAlone || isEverybodys(entry) ? null : (entry.names[entry.element] ?? entry.element);
}

/**
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function entryView(entry, world) {
  const actor = actorOf(entry, world);
  const isEngines = ENGINE_ACTIONS.has(entry.action ?? "");
  const lines = [!isEngines && givenInWords(entry, world), ...outcomeInWords(entry, world)];
  return h(
    "div.entry",
    {},
    h("p.entry-title", {}, entryTitle(entry, world), " ", actor && h("span.note", {}, actor)),
    entry.said.map((line) => h("p.said", {}, line)),
    lines.map((line) => line && h("p.entry-line", {}, line)),
  );
}

/** @param {WorldAnswer} world */
export function journalCard(world) {
  const entries = [...world.journal].reverse();
  return card(
    phrase("History"),
    entries.length === 0
      ? empty(phrase("Nothing has happened yet."))
      : h(
          "ol.journal",
          { reversed: true, tabindex: 0, "aria-label": phrase("Entries, the latest first") },
          entries.map((entry) =>
            h("li", { key: entry.number }, h("span.entry-number", {}, entry.number), entryView(entry, world)),
          ),
        ),
  );
}
