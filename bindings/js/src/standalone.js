// What needs no project.

import * as native from "../wasm/rulekeeper.js";
import { requireObject, requireOptions, requireText, seedOf } from "./arguments.js";
import { encode } from "./json.js";
import { ask, enter } from "./module.js";

/** @import { Odds, Roll } from "../web/types.js" */
/** @import { Arguments } from "./commands.js" */

/**
 * The exact odds of each total of some dice, such as `4d6kh3`.
 * @param {string} dice
 * @returns {Odds}
 */
export function odds(dice) {
  requireText(dice, "dice");
  return ask(() => native.odds(dice));
}

/**
 * @param {string} dice
 * @param {{seed?: number | bigint}} [options]
 * @returns {Roll}
 */
export function roll(dice, options = {}) {
  requireText(dice, "dice");
  const seed = seedOf(requireOptions(options, ["seed"]).seed);
  return ask(() => native.roll(dice, seed));
}

/**
 * Draws a text from a template, such as `(Hello|Hi) {name}`.
 * @param {string} template
 * @param {Arguments} [values]
 * @param {{seed?: number | bigint}} [options]
 * @returns {string}
 */
export function render(template, values = {}, options = {}) {
  requireText(template, "template");
  const json = encode(requireObject(values, "values"));
  const seed = seedOf(requireOptions(options, ["seed"]).seed);
  return ask(() => native.render(template, json, seed));
}

/** The names of the rule sets that come with the package. */
export function shippedSets() {
  // Those rules need their plugin, which the package does not have.
  return enter(native.shippedSets).filter((name) => name !== "qvs");
}
