// An entry of the history in a player's words: labels and names in place of keys and ids.

import { phrase, spokenLanguage } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { Vocabulary } from "../core/vocabulary.js";
import { isBlank, isFreeText, isMap, optionLabel, show, translatedSlotLabel } from "../core/words.js";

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
 * @param {WorldAnswer} world
 */
function vocabularyOf(framework, entry, world) {
  const slots = (world.sheet?.slots ?? []).map((slot) => ({
    key: slot.path,
    label: translatedSlotLabel(slot) ?? null,
  }));
  return new Vocabulary(framework).withLabels(slots).withNames(Object.entries(entry.names));
}

/**
 * The answers that the player gave.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function givenInWords(entry, world) {
  const framework = frameworkOfElement(entry.element, world);
  const action = framework?.actions.find(({ id }) => id === entry.action);
  const words = vocabularyOf(framework, entry, world)
    .withTranslations(action?.choiceLabels)
    .withInputs(action?.parameters ?? []);
  const given = Object.entries(entry.arguments ?? entry.edit ?? {});
  /** @param {string} key A choice may share its key with an input, and is an element all the same. */
  const inputKey = (key) => (action?.choices.includes(key) ? undefined : key);
  return given.map(([key, value]) => `${words.label(key)}: ${words.value(value, inputKey(key))}`).join(" · ");
}

/**
 * The translations of the texts that an entry may have written: the sheet's, and those of the options that were
 * chosen. An action may also store what the player has typed, and that has none.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
function textsOf(entry, world) {
  const texts = new Map(Object.entries(world.sheet?.texts ?? {}));
  const action = frameworkOfElement(entry.element, world)?.actions.find(({ id }) => id === entry.action);
  for (const parameter of action?.parameters ?? []) {
    const given = String(entry.arguments?.[parameter.key]);
    const label = optionLabel(parameter, given);
    if (label) texts.set(given, label);
    if (isFreeText(parameter)) texts.delete(given);
  }
  return texts;
}

/**
 * A line for each roll, and then for each write.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function outcomeInWords(entry, world) {
  const lines = entry.rolls.map(rollInWords);
  const texts = textsOf(entry, world);
  for (const write of entry.writes) {
    const element = String(write.element ?? entry.element);
    const framework = frameworkOfElement(element, world);
    const line = writeInWords(write, framework, vocabularyOf(framework, entry, world).withTexts(texts));
    const isPlainWhose = element === entry.element && entry.action !== "combat.start";
    lines.push(isPlainWhose ? line : `${entry.names[element] ?? element} – ${line}`);
  }
  return lines;
}

/** @param {Roll} roll */
function rollInWords({ notation = "", total, dice, dropped = [] }) {
  const gaps = { dice: notation, total: show(total), faces: dice.join(" "), dropped: dropped.join(" ") };
  if (dropped.length === 0) return phrase("Rolled {dice} = {total} ({faces})", gaps);
  return phrase("Rolled {dice} = {total} ({faces}, dropped {dropped})", gaps);
}

/**
 * @param {Values} write
 * @param {FrameworkView | undefined} framework
 * @param {Vocabulary} words
 */
function writeInWords({ op, key, value, row, label }, framework, words) {
  const subject = words.label(String(key));
  const list = framework?.lists.find((declared) => declared.key === key);
  words.withTranslations(list?.fieldLabels).withInputs(list?.columns ?? []);
  const written = words.value(value, String(key));
  // A row without a name has only its id, which means nothing to a player.
  const rowName = words.value(row) === row ? null : words.value(row);
  const effect = (spokenLanguage() && words.name(String(label))) || show(label);
  switch (op) {
    case "list.add":
      return phrase("{list} gains {entry}", { list: subject, entry: written });
    case "row.add":
      if (rowName === null) return phrase("{list} gains a row: {values}", { list: subject, values: written });
      return phrase("{list} gains {entry}: {values}", { list: subject, entry: rowName, values: written });
    case "list.remove":
      return phrase("{list} loses {entry}", { list: subject, entry: written });
    case "row.set":
      if (rowName === null) return phrase("{list}, a row: {values}", { list: subject, values: written });
      return `${subject}, ${rowName}: ${written}`;
    case "row.remove":
      if (rowName === null) return phrase("{list} loses a row", { list: subject });
      return phrase("{list} loses {entry}", { list: subject, entry: rowName });
    case "effect.add": {
      const amount = `${Number(value) < 0 ? "" : "+"}${show(value)}`;
      return phrase("{modifier} {amount} from {effect}", { modifier: subject, amount, effect });
    }
    case "effect.remove":
      return phrase("{effect} ends", { effect });
    case "create":
      return phrase("{name} is created", { name: words.value(value) });
    case "delete":
      return phrase("{name} is gone", { name: words.value(value) });
    case "level.set": {
      const { level, ...decisions } = isMap(value) ? value : {};
      const levels = framework?.levels;
      words.withInputs(levels?.parameters ?? []);
      if (levels?.class) words.withLabels([{ key: levels.class, label: levels.classLabel ?? null }]);
      return phrase("Level {level}: {decisions}", { level: show(level), decisions: words.value(decisions) });
    }
    case "level.cut":
      return phrase("Back to level {level}", { level: show(value) });
    case "choice.pick":
      return isBlank(value) ? phrase("{choice} is open again", { choice: subject }) : `${subject}: ${written}`;
    default:
      return phrase("{field} set to {value}", { field: subject, value: written });
  }
}
