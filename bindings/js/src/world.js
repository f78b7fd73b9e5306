import { requireCount, requireObject, requireOptions, requireText, seedInJson } from "./arguments.js";
import { play } from "./commands.js";
import { Element } from "./element.js";
import { loadedOf } from "./loading.js";

/** @import * as T from "../web/types.js" */
/** @import { Argument, Arguments, Given } from "./commands.js" */
/** @import { Project } from "./project.js" */
/** @import { Session } from "./session.js" */

/** @typedef {Record<string, T.Roll[]>} PoolRolls By pool, what `rollPool` gave. */
/**
 * A command in JSON, in which an element may stand for its id.
 * @typedef {{[Key in keyof T.Command]: T.Command[Key] | Argument}} Command
 */
/**
 * @typedef {object} Comparison How a world differs under other rules.
 * @property {T.LayerChange[]} layers
 * @property {T.ElementChanges[]} elements
 * @property {boolean} comparesDerived
 * @property {T.DiagnosticView[]} diagnostics
 */

/** Elements that live by one project's rules, and the journal of what has happened to them. */
export class World {
  #project;
  #session;

  /**
   * Worlds come from `project.newWorld` and `project.openWorld`.
   * @param {Project} project
   * @param {Session} session
   */
  constructor(project, session) {
    this.#project = project;
    this.#session = session;
  }

  get project() {
    return this.#project;
  }

  /**
   * Carries out any command, whole or not at all. The other methods that change a world are short for this.
   * @param {Command} command
   */
  execute(command) {
    // A look-up that has found nothing must not play somebody else's element.
    if ("element" in requireObject(command, "command") && (command.element ?? null) === null) {
      throw new TypeError(`\`element\` is ${command.element}; leave it out to mean the world's first`);
    }
    return this.#session.execute(command);
  }

  /**
   * @param {string} framework
   * @param {Arguments} [inputs]
   * @param {{id?: string, poolRolls?: PoolRolls}} [options]
   */
  create(framework, inputs = {}, options = {}) {
    const { id, poolRolls } = requireOptions(options, ["id", "poolRolls"]);
    // The library only keeps ids apart within a framework, but requests name an element by its id alone.
    if (id !== undefined && this.elements.some((element) => element.id === id)) {
      throw new RangeError(`the world already has an element \`${id}\``);
    }
    const command = { create: requireText(framework, "framework"), parameters: requireObject(inputs, "inputs") };
    const { created } = this.#session.execute({ ...command, element: id, poolRolls });
    return new Element(this.#session, { id: String(created), framework });
  }

  /**
   * Rolls a pool for the next `create`.
   * @param {string} framework
   * @param {string} pool
   */
  rollPool(framework, pool) {
    return this.execute({ rollPool: { framework, pool } }).rolls;
  }

  /**
   * What would come of a `create`: its problems, its points, and the pools that these inputs want rolled.
   * @param {string} framework
   * @param {Arguments} [inputs]
   * @param {{poolRolls?: PoolRolls}} [options]
   * @returns {T.FormView & {rolledPools: string[]}}
   */
  check(framework, inputs = {}, options = {}) {
    const rolls = requireOptions(options, ["poolRolls"]).poolRolls ?? {};
    const form = { framework: requireText(framework, "framework"), inputs: requireObject(inputs, "inputs"), rolls };
    const { view, rolledPools } = this.#session.query({ form });
    return { ...view, rolledPools };
  }

  /** Its living elements, oldest first. */
  get elements() {
    /** @type {T.Member[]} */
    const members = this.#session.query({ members: {} });
    const byId = new Map();
    // Of two with one id, requests reach only the first.
    for (const member of members) if (!byId.has(member.id)) byId.set(member.id, member);
    return Array.from(byId.values(), (member) => new Element(this.#session, member));
  }

  /** @param {string} id */
  element(id) {
    return new Element(this.#session, this.#session.query({ find: { element: requireText(id, "id") } }));
  }

  /**
   * @param {Element | string} element
   * @param {Given} [given]
   */
  remove(element, given) {
    return play(this.#session, { remove: element }, given);
  }

  /** @param {Given} [given] */
  startCombat(given) {
    return play(this.#session, { startCombat: true }, given);
  }

  /** @param {Given} [given] */
  nextTurn(given) {
    return play(this.#session, { nextTurn: true }, given);
  }

  /** @param {Given} [given] */
  endCombat(given) {
    return play(this.#session, { endCombat: true }, given);
  }

  /**
   * @param {Element | string} element
   * @param {Given} [given]
   */
  joinCombat(element, given) {
    return play(this.#session, { joinCombat: element }, given);
  }

  /**
   * @param {Element | string} element
   * @param {Given} [given]
   */
  leaveCombat(element, given) {
    return play(this.#session, { leaveCombat: element }, given);
  }

  /**
   * @param {number | bigint} amount
   * @param {Given} [given]
   */
  passTime(amount, given) {
    return play(this.#session, { passTime: amount }, given);
  }

  /** @returns {T.FightView | null} */
  get fight() {
    return this.#session.query({ play: {} }).fight;
  }

  /** The element whose turn it is. */
  get turn() {
    const id = this.fight?.turn;
    return id == null ? null : this.element(id);
  }

  /** @returns {number | bigint} What its clock shows. */
  get time() {
    return this.#session.query({ play: {} }).time;
  }

  /** @returns {T.Combatant[]} */
  combatants() {
    return this.#session.query({ combatants: {} });
  }

  /** @returns {T.DurationView[]} All that is going to end. */
  durations() {
    return this.#session.query({ durations: {} });
  }

  /**
   * The journal in words, oldest first.
   * @param {number} [last] Only so many of the latest entries.
   * @returns {T.EntryView[]}
   */
  journal(last) {
    return this.#session.query({
      journal: { last: last === undefined ? null : requireCount(last, "last", 2 ** 31 - 1) },
    });
  }

  /** Takes back the journal's last entry, and gives it. */
  undo() {
    return /** @type {T.Entry} */ (this.execute({ undo: true }).undone);
  }

  /** Takes back the last step, which may also be a `create`. */
  takeBack() {
    return this.execute({ takeBack: true });
  }

  redo() {
    return this.execute({ redo: true });
  }

  /** Folds the journal into the state that it has led to. */
  compact() {
    this.execute({ compact: true });
  }

  /**
   * All that a front end draws, with the sheet of an element or of the first.
   * @param {Element | string} [element]
   * @returns {T.WorldView}
   */
  view(element) {
    return this.#session.read({ show: { element } });
  }

  /**
   * Draws a text from one of the project's templates.
   * @param {string} path
   * @param {Arguments} [values]
   * @param {{element?: Element | string, seed?: number | bigint}} [options] The element's fields fill placeholders too.
   * @returns {string}
   */
  render(path, values = {}, options = {}) {
    const { element, seed } = requireOptions(options, ["element", "seed"]);
    const request = { path: requireText(path, "path"), values: requireObject(values, "values"), element };
    return this.#session.query({ render: { ...request, seed: seedInJson(seed) } });
  }

  /** @returns {string} The text that the command writes, and `project.openWorld` reads. */
  save() {
    return this.#session.read({ save: {} }).text;
  }

  /**
   * A scenario that plays the journal again, and expects the same results.
   * @param {string} id
   * @returns {string}
   */
  toScenario(id) {
    return this.#session.read({ scenario: { id: requireText(id, "id") } }).text;
  }

  /**
   * Puts the world under other rules. If it does not open with them, it keeps the old ones.
   * @param {Project} project
   * @returns {Comparison}
   */
  reload(project) {
    const comparison = this.#session.reload(loadedOf(project).handle);
    this.#project = project;
    return comparison;
  }

  /** A world of its own that goes on from here, with the same dice. */
  copy() {
    return new World(this.#project, this.#session.copy());
  }

  /** Gives back its memory at once. The garbage collector does that too, but never during a loop. */
  free() {
    this.#session.free();
  }
}
