// An entry of the history in a player's words: labels and names in place of keys and ids.

import { frameworkOf } from "../core/project.js";
import { Vocabulary } from "../core/vocabulary.js";
import { isBlank, isMap, show } from "../core/words.js";

/** @import { EntryView, FrameworkView, Roll, Values, WorldAnswer } from "../types.js" */

/**
 * @param {string} element
 * @param {WorldAnswer} world
 */
function frameworkOfElement(element, world) {
  return frameworkOf(world.elements.find(({ id }) => id === element)?.framework);
}

/**
 * @param {FrameworkView | undefined} framework
 * @param {EntryView} entry
 */
function vocabularyOf(framework, entry) {
  return new Vocabulary(framework).withNames(Object.entries(entry.names));
}

/**
 * The answers that the player gave.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function givenInWords(entry, world) {
  const framework = frameworkOfElement(entry.element, world);
  const parameters = framework?.actions.find(({ id }) => id === entry.action)?.parameters ?? [];
  const words = vocabularyOf(framework, entry).withLabels(parameters);
  const given = Object.entries(entry.arguments ?? entry.edit ?? {});
  return given.map(([key, value]) => `${words.label(key)}: ${words.value(value)}`).join(" · ");
}

/**
 * A line for each roll, and then for each write.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function outcomeInWords(entry, world) {
  const lines = entry.rolls.map(rollInWords);
  for (const write of entry.writes) {
    const element = String(write.element ?? entry.element);
    const framework = frameworkOfElement(element, world);
    const line = writeInWords(write, framework, vocabularyOf(framework, entry));
    const isPlainWhose = element === entry.element && entry.action !== "combat.start";
    lines.push(isPlainWhose ? line : `${entry.names[element] ?? element} – ${line}`);
  }
  return lines;
}

/** @param {Roll} roll */
function rollInWords({ notation, total, dice, dropped = [] }) {
  const faces = dropped.length > 0 ? `${dice.join(" ")}, dropped ${dropped.join(" ")}` : dice.join(" ");
  return `Rolled ${notation} = ${show(total)} (${faces})`;
}

/**
 * @param {Values} write
 * @param {FrameworkView | undefined} framework
 * @param {Vocabulary} words
 */
function writeInWords({ op, key, value, row, label }, framework, words) {
  const subject = words.label(String(key));
  words.withLabels(framework?.lists.find((list) => list.key === key)?.columns ?? []);
  // A row without a name has only its id, which means nothing to a player.
  const rowName = words.value(row) === row ? "a row" : words.value(row);
  switch (op) {
    case "list.add":
      return `${subject} gains ${words.value(value)}`;
    case "row.add":
      return `${subject} gains ${rowName}: ${words.value(value)}`;
    case "list.remove":
      return `${subject} loses ${words.value(value)}`;
    case "row.set":
      return `${subject}, ${rowName}: ${words.value(value)}`;
    case "row.remove":
      return `${subject} loses ${rowName}`;
    case "effect.add":
      return `${subject} ${Number(value) < 0 ? "" : "+"}${show(value)} from ${show(label)}`;
    case "effect.remove":
      return `${show(label)} ends`;
    case "create":
      return `${words.value(value)} is created`;
    case "delete":
      return `${words.value(value)} is gone`;
    case "level.set": {
      const { level, ...decisions } = isMap(value) ? value : {};
      words.withLabels(framework?.levels?.parameters ?? []);
      return `Level ${show(level)}: ${words.value(decisions)}`;
    }
    case "level.cut":
      return `Back to level ${show(value)}`;
    case "choice.pick":
      return isBlank(value) ? `${subject} is open again` : `${subject}: ${words.value(value)}`;
    default:
      return `${subject} set to ${words.value(value)}`;
  }
}
