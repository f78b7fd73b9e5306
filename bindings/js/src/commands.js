// What the methods that make commands have in common.

import { requireOptions } from "./arguments.js";

/** @import { Entry } from "../web/types.js" */
/** @import { Session } from "./session.js" */

/**
 * What can be passed to the rules. An element stands for its id.
 * @typedef {null | boolean | number | bigint | string | {toJSON(): string} | ArgumentList | {[key: string]: Argument | undefined}} Argument
 */
/** @typedef {readonly Argument[]} ArgumentList */
/** @typedef {Record<string, Argument | undefined>} Arguments */
/**
 * @typedef {object} Given What players have decided or rolled for a request.
 * @property {Arguments} [answers] By question, its answer, or an array with one for each time that it is asked.
 * @property {readonly number[]} [rolls] The faces of real dice, in order.
 */

const NEEDS_A_VALUE = new Set(["remove", "removeRow", "joinCombat", "leaveCombat", "passTime", "damage", "heal"]);

/**
 * Carries out a command that always adds an entry to the journal.
 * @param {Session} session
 * @param {object} command
 * @param {Given} [given]
 */
export function play(session, command, given = {}) {
  const [missing] =
    Object.entries(command).find(([key, value]) => NEEDS_A_VALUE.has(key) && (value ?? null) === null) ?? [];
  if (missing) throw new TypeError(`\`${missing}\` needs a value`);
  const { entry } = session.execute({ ...command, ...requireOptions(given, ["answers", "rolls"], "given") });
  return /** @type {Entry} */ (entry);
}
