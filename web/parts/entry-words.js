// An entry of the history in a player's words: labels and names in place of keys and ids.

import { phrase, spokenLanguage } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { Vocabulary } from "../core/vocabulary.js";
import { isBlank, isFreeText, isMap, optionLabel, show, showSigned, translatedSlotLabel } from "../core/words.js";
import { fightWriteInWords } from "./play-words.js";

/** @import { EntryView, FrameworkView, StepView, Value, Values, WorldAnswer } from "../types.js" */

/** The element of an entry that is about no element. */
const WHOLE_WORLD = "world";

/**
 * Of an element that has gone, only the write that deleted it knows the framework.
 * @param {string} element
 * @param {WorldAnswer} world
 */
function frameworkIdOf(element, world) {
  const member = world.elements.find(({ id }) => id === element);
  if (member || element === WHOLE_WORLD) return member?.framework ?? null;
  const writes = world.journal.flatMap((entry) => entry.writes);
  const deletion = writes.find(({ op, value }) => op === "delete" && value === element);
  return deletion ? String(deletion.key) : null;
}

/**
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 * @returns {StepView}
 */
export function stepOfEntry({ element, action, names }, world) {
  const framework = frameworkIdOf(element, world);
  const name = element === WHOLE_WORLD && framework === null ? null : (names[element] ?? element);
  return { element, name, framework, action: action ?? "edit" };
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
  const framework = frameworkOf(frameworkIdOf(entry.element, world));
  const action = framework?.actions.find(({ id }) => id === entry.action);
  const words = vocabularyOf(framework, entry, world)
    .withTranslations(action?.choiceLabels)
    .withInputs(action?.parameters ?? []);
  /** @type {(key: string, value: Value) => boolean} A zero, a no or a blank that is the default tells nothing. */
  const isIdle = (key, value) =>
    isBlank(value) &&
    Boolean(
      action?.choices.includes(key) || action?.parameters.some((input) => input.key === key && input.default === value),
    );
  const given = Object.entries(entry.arguments ?? entry.edit ?? {}).filter(
    ([key, value]) => value !== null && !isIdle(key, value),
  );
  // The arguments are saved by the alphabet, and read better in the order in which they were asked.
  const asked = action ? [...action.choices, ...action.parameters.map(({ key }) => key)] : [];
  given.sort(([one], [other]) => asked.indexOf(one) - asked.indexOf(other));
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
  const action = frameworkOf(frameworkIdOf(entry.element, world))?.actions.find(({ id }) => id === entry.action);
  for (const parameter of action?.parameters ?? []) {
    const given = String(entry.arguments?.[parameter.key]);
    const label = optionLabel(parameter, given);
    if (label) texts.set(given, label);
    if (isFreeText(parameter)) texts.delete(given);
  }
  return texts;
}

/**
 * A line for each write.
 * @param {EntryView} entry
 * @param {WorldAnswer} world
 */
export function writesInWords(entry, world) {
  const texts = textsOf(entry, world);
  return entry.writes.map((write) => {
    const element = String(write.element ?? entry.element);
    const name = entry.names[element] ?? element;
    const sentence = fightWriteInWords(write, name);
    if (sentence) return sentence;
    const framework = frameworkOf(frameworkIdOf(element, world));
    const line = writeInWords(write, framework, vocabularyOf(framework, entry, world).withTexts(texts));
    // Creating and deleting name their element themselves, and are filed under whoever did it.
    const isPlainWhose = element === entry.element && entry.action !== "combat.start";
    return isPlainWhose || write.op === "create" || write.op === "delete" ? line : `${name} – ${line}`;
  });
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
  const lasting = typeof value === "string" ? (words.name(value) ?? value) : "";
  const field = rowName && row ? `${rowName}, ${subject}` : subject;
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
      const amount = showSigned(value);
      return phrase("{modifier} {amount} from {effect}", { modifier: subject, amount, effect });
    }
    case "effect.remove":
      return phrase("{effect} ends", { effect });
    case "timer":
      return phrase("{effect} lasts for a while", { effect: lasting });
    case "expire":
      return phrase("{effect} runs out", { effect: lasting });
    case "pin":
      return phrase("{field} is pinned at {value}", { field, value: written });
    case "unpin":
      return phrase("{field} is no longer pinned", { field });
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
      if (value === null) return phrase("{field} is cleared", { field: subject });
      return phrase("{field} set to {value}", { field: subject, value: written });
  }
}
