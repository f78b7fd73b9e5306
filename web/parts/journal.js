// What has happened in a world.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { rollLine } from "./dice.js";
import { givenInWords, stepOfEntry, writesInWords } from "./entry-words.js";
import { card, empty } from "./page.js";
import { answersInWords, handlersInWords } from "./play-words.js";
import { actorOf, isEngineAction, stepTitle } from "./step-words.js";

/** @import { View } from "../core/dom.js" */
/** @import { EntryView, WorldAnswer } from "../types.js" */

/** @type {WeakMap<WorldAnswer, View>} Every key press redraws the page, and 200 entries take long to put in words. */
const worded = new WeakMap();

/**
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function entryView(entry, world) {
  const step = stepOfEntry(entry, world);
  const actor = actorOf(step, world);
  // The lines of the engine's own actions say all that their arguments would.
  const given = entry.action && isEngineAction(entry.action) ? "" : givenInWords(entry, world);
  const outcome = [...answersInWords(entry), ...handlersInWords(entry), ...writesInWords(entry, world)];
  return h(
    "div.entry",
    {},
    h("p.entry-title", {}, stepTitle(step), " ", actor && h("span.note", {}, actor)),
    entry.said.map((line) => h("p.said", {}, line)),
    given !== "" && h("p.entry-line", {}, given),
    entry.rolls.map(rollLine),
    outcome.map((line) => h("p.entry-line", {}, line)),
  );
}

/**
 * @param {WorldAnswer} world
 * @param {View} tools What stands below the entries, if there are any.
 */
export function journalCard(world, tools) {
  if (world.journal.length === 0) return card(phrase("History"), empty(phrase("Nothing has happened yet.")));
  if (!worded.has(world)) worded.set(world, entryList(world));
  return card(phrase("History"), worded.get(world), h("div.buttons", {}, tools));
}

/** @param {WorldAnswer} world */
function entryList(world) {
  const entries = [...world.journal].reverse();
  return h(
    "ol.journal",
    { reversed: true, tabindex: 0, "aria-label": phrase("Entries, the latest first") },
    entries.map((entry) =>
      h("li", { key: entry.number }, h("span.entry-number", {}, entry.number), entryView(entry, world)),
    ),
  );
}
