// The engine speaks of keys and ids, and a player knows labels and names.

import { frameworkOf } from "./project.js";
import { humanize, isMap, optionName, show } from "./words.js";

/** @import { FrameworkView, Value, WorldAnswer } from "../types.js" */

export class Vocabulary {
  /** @type {Map<string, string>} By key. */
  #labels = new Map();
  /** @type {Map<string, string>} By id. */
  #names = new Map();

  /** @param {FrameworkView | undefined} framework */
  constructor(framework) {
    if (!framework) return;
    for (const { id, label } of [...framework.actions, ...framework.pools]) if (label) this.#labels.set(id, label);
    this.withLabels([...framework.lists, ...framework.modifiers, ...framework.inputs]);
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
    vocabulary.withLabels(sheet.slots.map(({ path, label }) => ({ key: path, label: optionName(label) })));
    return vocabulary.withNames(named.map(({ id, name }) => [id, name]));
  }

  /** @param {{key: string, label: string | null}[]} declared They go before the labels that it has. */
  withLabels(declared) {
    for (const { key, label } of declared) if (label) this.#labels.set(key, label);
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

  /**
   * @param {Value | undefined} value
   * @returns {string}
   */
  value(value) {
    if (typeof value === "string") return show(this.#names.get(value) ?? value);
    if (Array.isArray(value) && value.length > 0) return value.map((item) => this.value(item)).join(", ");
    if (!isMap(value)) return show(value);
    return show(Object.entries(value).map(([key, item]) => `${this.label(key)} ${this.value(item)}`));
  }

  /** @param {string} message One of the engine's, which has its keys and ids in backticks. */
  reword(message) {
    const reworded = message
      .replace(/^`[^`]+` \((.+)\) needs a value$/, "$1 needs a value")
      .replace("must be an integer", "must be a whole number")
      .replace(/`([^`]+)`/g, (_, /** @type {string} */ word) => this.#word(word));
    // A message that starts with somebody's name keeps its spelling.
    const startsWithName = [...this.#names.values()].some((name) => name && reworded.startsWith(name));
    return startsWithName ? reworded : reworded.charAt(0).toUpperCase() + reworded.slice(1);
  }

  /** @param {string} word */
  #word(word) {
    return (
      this.#labels.get(word) ?? this.#names.get(word) ?? (word.includes("/") ? this.label(word) : optionName(word))
    );
  }
}
