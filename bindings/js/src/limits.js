// How much a project's files and scripts may ask for.

import { libraryLimits } from "../wasm/rulekeeper.js";
import { requireCount, requireOptions } from "./arguments.js";
import { ask } from "./module.js";

/**
 * @typedef {object} Limits
 * @property {number} operations For one action or one read.
 * @property {number | null} time The milliseconds for one action or one read; `null` for any time.
 * @property {number} memoryBytes What one action or one read may add.
 * @property {number} ledgerDepth Derived fields that depend on each other in a chain.
 * @property {number} callDepth Functions that call each other within one rule.
 * @property {number} expressionDepth The nesting of expressions and blocks.
 * @property {number} nesting That of JSON or a template. A stored value may have half of it.
 * @property {number} collectionItems The items in one value.
 * @property {number} textBytes The text in one value.
 * @property {number} listedOutputs The outputs of a template that are listed.
 * @property {number} jsonBytes The size of a JSON file.
 * @property {number} scriptBytes The size of a script or a template.
 * @property {number} saveBytes The size of a saved world.
 */

const OWN_DEFAULTS = {
  // A runaway script blocks a page or a server's one thread, so its time is limited as in the command.
  time: 5000,
  // JavaScript engines have about 1 MB of stack, and it cannot grow.
  ledgerDepth: 500,
};
const LARGEST_SIZE = 2 ** 31 - 1;

/**
 * @param {Partial<Limits>} given
 * @returns {Readonly<Limits>}
 */
export function limitsOf(given) {
  const limits = { ...ask(libraryLimits), ...OWN_DEFAULTS };
  for (const [name, value] of Object.entries(requireOptions(given, Object.keys(limits), "limits"))) {
    if (value === undefined) continue;
    const most = name === "operations" ? Number.MAX_SAFE_INTEGER : LARGEST_SIZE;
    limits[name] = name === "time" && value === null ? null : requireCount(value, name, most);
  }
  return Object.freeze(limits);
}
