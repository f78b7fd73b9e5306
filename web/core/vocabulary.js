// The engine speaks of keys and ids, and a player knows labels and names.

import { spokenLanguage } from "./phrases.js";
import { frameworkOf } from "./project.js";
import {
  capitalize,
  humanize,
  isFreeText,
  isMap,
  optionLabel,
  optionName,
  show,
  translatedSlotLabel,
} from "./words.js";

/** @import { FrameworkView, InputView, Value, WorldAnswer } from "../types.js" */

export class Vocabulary {
  /** @type {Map<string, string>} By key. */
  #labels = new Map();
  /** @type {Map<string, string>} By id. */
  #names = new Map();
  /** @type {Map<string, InputView>} By key. */
  #inputs = new Map();
  /** @type {Map<string, string>} The translations of texts that the rules work out. */
  #texts = new Map();

  /** @param {FrameworkView | undefined} framework */
  constructor(framework) {
    if (!framework) return;
    for (const { id, label } of [...framework.actions, ...framework.pools]) if (label) this.#labels.set(id, label);
    this.withTranslations(framework.fieldLabels);
    this.withLabels([...framework.lists, ...framework.modifiers]).withInputs(framework.inputs);
  }

  /**
   * That of the sheet on show, with all that the world has a name for.
   * @param {WorldAnswer | null} world
   */
  static ofWorld(world) {
    const sheet = world?.sheet;
    const vocabulary = new Vocabulary(frameworkOf(sheet?.framework));
    if (!world || !sheet) return vocabulary;
    const named = [
      ...sheet.classes,
      ...sheet.slots.flatMap(({ picks, options }) => [...picks, ...options]),
      ...Object.values(sheet.lists).flat(),
      ...Object.values(sheet.offers).flatMap((byChoice) => Object.values(byChoice).flat()),
      ...world.elements,
    ];
    vocabulary.withLabels(
      sheet.slots.map((slot) => ({ key: slot.path, label: translatedSlotLabel(slot) ?? optionName(slot.label) })),
    );
    return vocabulary.withNames(named.map(({ id, name }) => [id, name]));
  }

  /** @param {{key: string, label: string | null}[]} declared They go before the labels that it has. */
  withLabels(declared) {
    for (const { key, label } of declared) if (label) this.#labels.set(key, label);
    return this;
  }

  /** @param {Record<string, string>} [labels] By key, for what has a label only in a language. */
  withTranslations(labels = {}) {
    return this.withLabels(Object.entries(labels).map(([key, label]) => ({ key, label })));
  }

  /** @param {InputView[]} inputs They bring their labels, and those of their options. */
  withInputs(inputs) {
    for (const input of inputs) this.#inputs.set(input.key, input);
    return this.withLabels(inputs);
  }

  /** @param {Iterable<[string, string]>} texts */
  withTexts(texts) {
    this.#texts = new Map(texts);
    return this;
  }

  /** @param {Iterable<[string, string]>} names */
  withNames(names) {
    for (const [id, name] of names) this.#names.set(id, name);
    return this;
  }

  /** @param {string} key A key, or a slot's path. */
  label(key) {
    return this.#labels.get(key) ?? humanize(key.split("/").at(-1) ?? key);
  }

  /** @param {string} id */
  name(id) {
    return this.#names.get(id);
  }

  /**
   * @param {Value | undefined} value
   * @param {string} [key] Whose value it is.
   * @returns {string}
   */
  value(value, key = "") {
    if (typeof value === "string") return show(this.#text(value, this.#inputs.get(key)));
    if (Array.isArray(value) && value.length > 0) return value.map((item) => this.value(item, key)).join(", ");
    if (!isMap(value)) return show(value);
    return show(Object.entries(value).map(([inner, item]) => `${this.label(inner)} ${this.value(item, inner)}`));
  }

  /**
   * @param {string} text
   * @param {InputView | undefined} input
   */
  #text(text, input) {
    // What a player has typed may happen to be the original of a translated name.
    if (isFreeText(input) && spokenLanguage() !== null) return text;
    return optionLabel(input, text) ?? this.#names.get(text) ?? this.#texts.get(text) ?? text;
  }

  /**
   * The first two patterns are whole English clauses, so a translation passes them untouched.
   * @param {string} message One of the engine's, which has its keys and ids in backticks.
   */
  reword(message) {
    const reworded = message
      .replace(/^`[^`]+` \((.+)\) needs a value$/, "$1 needs a value")
      .replace("must be an integer", "must be a whole number")
      .replace(/`([^`]+)`/g, (_, /** @type {string} */ word) => this.#word(word));
    // A message that starts with somebody's name keeps its spelling.
    const startsWithName = [...this.#names.values()].some((name) => name && reworded.startsWith(name));
    return startsWithName ? reworded : capitalize(reworded);
  }

  /** @param {string} word */
  #word(word) {
    return (
      this.#labels.get(word) ?? this.#names.get(word) ?? (word.includes("/") ? this.label(word) : optionName(word))
    );
  }
}
