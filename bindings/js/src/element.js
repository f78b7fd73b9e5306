import { requireCount, requireObject, requireOptions, requireText } from "./arguments.js";
import { play } from "./commands.js";
import { Row } from "./row.js";
import { homes } from "./session.js";

/** @import * as T from "../web/types.js" */
/** @import { Argument, Arguments, Given } from "./commands.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} BuildOptions
 * @property {Arguments} [picks] By slot, all its picks.
 * @property {boolean} [dropInvalid] Gives up other picks that no longer fit.
 */
/**
 * @typedef {object} OddsOptions
 * @property {string | readonly string[]} [of] The fields to watch, such as `self.hp`. By default, all that change.
 * @property {number} [times] How often the action is taken.
 * @property {string} [until] A field that ends the repetition once it is true.
 * @property {{key: string, values: readonly Argument[]}} [vary] What to try several values for.
 * @property {number} [samples] Estimates from so many tries, in place of exact odds.
 * @property {number} [seed] That of the samples.
 * @property {Arguments} [answers]
 */

const ODDS_OPTIONS = ["of", "times", "until", "vary", "samples", "seed", "answers"];
const LARGEST_LEVEL = 2 ** 31 - 1;

/** A character, a monster, a ship: one element of a world. It holds no values, so it is never out of date. */
export class Element {
  #session;

  /**
   * Elements come from `world.create` and `world.element`.
   * @param {Session} session
   * @param {{id: string, framework: string}} identity
   */
  constructor(session, { id, framework }) {
    this.#session = session;
    homes.set(this, session);
    /** @readonly */
    this.id = id;
    /** @readonly */
    this.framework = framework;
  }

  /** @returns {string} What messages call it. */
  get name() {
    return this.#session.query({ find: { element: this.id } }).name;
  }

  /**
   * A field's value. An element in it is given as its id, and an integer beyond 2^53 as a `bigint`.
   * @param {string} field
   * @returns {T.Value}
   */
  get(field) {
    return this.#session.get(this.id, undefined, requireText(field, "field"));
  }

  /**
   * Why a field has its value.
   * @param {string} field
   * @returns {T.Explanation}
   */
  explain(field) {
    return this.#session.read({ explain: { element: this.id, field: requireText(field, "field") } });
  }

  /** @returns {T.SheetView} Its values, lists, slots, and what its actions offer. */
  sheet() {
    return this.#session.read({ show: { element: this.id } }).sheet;
  }

  /**
   * Takes an action.
   * @param {string} action
   * @param {Arguments} [values] Its parameters and choices alike.
   * @param {Given} [given]
   */
  act(action, values = {}, given) {
    return play(this.#session, this.#action(action, values), given);
  }

  /**
   * What an action may lead to. Nothing changes.
   * @param {string} action
   * @param {Arguments} [values]
   * @param {OddsOptions} [options]
   * @returns {T.ActionOdds}
   */
  odds(action, values = {}, options = {}) {
    const { of, ...others } = requireOptions(options, ODDS_OPTIONS);
    const query = { ...this.#action(action, values), ...others, of: typeof of === "string" ? [of] : of };
    return this.#session.read({ odds: query });
  }

  /**
   * @param {string} action
   * @param {Arguments} values
   */
  #action(action, values) {
    return { element: this.id, action: requireText(action, "action"), parameters: requireObject(values, "values") };
  }

  /**
   * Gives inputs new values.
   * @param {Arguments} inputs
   */
  edit(inputs) {
    return this.#change({ edit: requireObject(inputs, "inputs") });
  }

  /**
   * What would come of that edit.
   * @param {Arguments} inputs
   * @returns {T.FormView}
   */
  check(inputs) {
    return this.#session.read({ check: { element: this.id, inputs: requireObject(inputs, "inputs") } });
  }

  /**
   * @param {number | bigint} amount
   * @param {Given} [given]
   */
  damage(amount, given) {
    return play(this.#session, { element: this.id, damage: amount }, given);
  }

  /**
   * @param {number | bigint} amount
   * @param {Given} [given]
   */
  heal(amount, given) {
    return play(this.#session, { element: this.id, heal: amount }, given);
  }

  /**
   * Holds derived fields at these values, whatever their rules say.
   * @param {Arguments} values
   */
  pin(values) {
    return this.#change({ pin: requireObject(values, "values") });
  }

  /** @param {string[]} fields */
  unpin(...fields) {
    return this.#change({ unpin: fields });
  }

  /** @param {string} id */
  row(id) {
    const found = this.#session.query({ find: { element: this.id, row: requireText(id, "id") } });
    return new Row(this.#session, this.id, found.id);
  }

  /**
   * @param {string} list
   * @param {Arguments} [columns]
   */
  addRow(list, columns = {}) {
    const command = { addRow: requireText(list, "list"), parameters: requireObject(columns, "columns") };
    return new Row(this.#session, this.id, String(this.#session.execute({ element: this.id, ...command }).created));
  }

  /**
   * @param {Row | string} row
   * @param {Given} [given]
   */
  removeRow(row, given) {
    return play(this.#session, { element: this.id, removeRow: row }, given);
  }

  /**
   * Adds a level.
   * @param {Arguments} [decisions] Such as `{ class: "monk" }`.
   * @param {BuildOptions} [options]
   */
  levelUp(decisions = {}, options = {}) {
    return this.#build({ levelUp: requireObject(decisions, "decisions") }, options);
  }

  /**
   * Changes the decisions of an earlier level.
   * @param {number} level
   * @param {Arguments} decisions
   * @param {BuildOptions} [options]
   */
  changeLevel(level, decisions, options = {}) {
    return this.#build({ rebuild: { level: levelOf(level), with: requireObject(decisions, "decisions") } }, options);
  }

  /**
   * Gives up all levels above one.
   * @param {number} level
   * @param {BuildOptions} [options]
   */
  cutTo(level, options = {}) {
    return this.#build({ rebuild: { to: levelOf(level) } }, options);
  }

  /**
   * @param {Arguments} picks By slot, all its picks.
   * @param {{dropInvalid?: boolean}} [options]
   */
  pick(picks, options = {}) {
    return this.#change({ picks: requireObject(picks, "picks"), dropInvalid: dropsInvalid(options) });
  }

  /** The choices that its build has opened. */
  slots() {
    return this.sheet().slots;
  }

  /**
   * What a slot can take, and why it cannot take the rest.
   * @param {string} slot
   * @param {{dropInvalid?: boolean}} [options]
   * @returns {T.SlotAlternatives}
   */
  options(slot, options = {}) {
    const request = { element: this.id, slot: requireText(slot, "slot"), dropInvalid: dropsInvalid(options) };
    return this.#session.query({ slotAlternatives: request });
  }

  /** Each legal set of decisions for its next level. */
  levelOptions() {
    return this.sheet().nextLevel;
  }

  /**
   * The decisions for a level, which may be the next, with the reasons against those that are not legal.
   * @param {number} level
   * @param {{dropInvalid?: boolean}} [options]
   * @returns {T.LevelAlternative[]}
   */
  levelAlternatives(level, options = {}) {
    const request = { element: this.id, level: levelOf(level), dropInvalid: dropsInvalid(options) };
    return this.#session.query({ levelAlternatives: request });
  }

  /**
   * @param {object} command
   * @param {BuildOptions} options
   */
  #build(command, options) {
    return this.#change({ ...command, ...requireOptions(options, ["picks", "dropInvalid"]) });
  }

  /**
   * @param {object} command
   * @returns {T.Entry | null} There is none if nothing has changed.
   */
  #change(command) {
    return this.#session.execute({ element: this.id, ...command }).entry;
  }

  toJSON() {
    return this.id;
  }
}

/** @param {number} level */
function levelOf(level) {
  return requireCount(level, "level", LARGEST_LEVEL);
}

/** @param {{dropInvalid?: boolean}} options */
function dropsInvalid(options) {
  return requireOptions(options, ["dropInvalid"]).dropInvalid ?? false;
}
