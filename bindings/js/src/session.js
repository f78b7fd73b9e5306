// A world in the module, and enough of its past to make it again after a restart.

import { NativeWorld } from "../wasm/rulekeeper.js";
import { recording, repeating } from "./callbacks.js";
import { RuleError } from "./errors.js";
import { encode, isPlain } from "./json.js";
import { ask, enter, Handle, unwrap } from "./module.js";

/** @import { NativeProject } from "../wasm/rulekeeper.js" */
/** @import { Receipt } from "../web/types.js" */
/** @import { Tape } from "./callbacks.js" */

/** @typedef {Handle<NativeProject>} Rules */
/** @typedef {{request: string, tape: Tape} | {rules: Rules}} Step A command or a reload that has succeeded. */

/** After so many steps, a saved world takes their place. The number grows with the world, to keep that cheap. */
const LEAST_STEPS = 4096;
const SAVED_BYTES_FOR_A_STEP = 16;

/**
 * @param {Rules} rules
 * @param {string} text
 */
function opener(rules, text) {
  return () => {
    const project = rules.native;
    return enter(() => NativeWorld.open(project, text));
  };
}

/**
 * @param {() => NativeWorld} origin
 * @param {Step[]} steps
 */
function rebuild(origin, steps) {
  const world = origin();
  for (const step of steps) {
    if ("rules" in step) {
      const project = step.rules.native;
      ask(() => world.reload(project));
    } else {
      repeating(step.tape, () => ask(() => world.respond(step.request)));
    }
  }
  return world;
}

/** @type {WeakMap<object, Session>} The world of each element and row. */
export const homes = new WeakMap();

/**
 * Another world's element would pass for the one with the same id here.
 * @param {unknown} value One that `encode` has taken, so that it does not contain itself.
 * @param {Session} session
 */
function requireOwn(value, session) {
  if (typeof value !== "object" || value === null) return;
  if ((homes.get(value) ?? session) !== session) {
    throw new RangeError(`${encode(value)} is an element of another world; pass its id to mean this world's`);
  }
  if (Array.isArray(value) || isPlain(value)) for (const part of Object.values(value)) requireOwn(part, session);
}

export class Session {
  #rules;
  #origin;
  /** @type {Step[]} */
  #steps = [];
  #mostSteps = LEAST_STEPS;
  /** A saved world does not have the rolls for an element that is yet to be made. */
  #hasPoolRolls = false;
  #isBusy = false;
  #handle;

  /**
   * @param {Rules} rules
   * @param {() => NativeWorld} origin
   * @param {NativeWorld} first What `origin` would give.
   */
  constructor(rules, origin, first) {
    this.#rules = rules;
    this.#origin = origin;
    this.#handle = new Handle(first, () => repeating([], () => rebuild(this.#origin, this.#steps)));
  }

  /**
   * @param {Rules} rules
   * @param {bigint} seed
   */
  static empty(rules, seed) {
    const origin = () => {
      const project = rules.native;
      return enter(() => NativeWorld.empty(project, seed));
    };
    return new Session(rules, origin, origin());
  }

  /**
   * @param {Rules} rules
   * @param {string} text
   */
  static open(rules, text) {
    const origin = opener(rules, text);
    return new Session(rules, origin, origin());
  }

  /**
   * @template T
   * @param {(world: NativeWorld) => T} work
   */
  #use(work) {
    this.#requireIdle();
    const world = this.#handle.native;
    this.#isBusy = true;
    try {
      return enter(() => work(world));
    } finally {
      this.#isBusy = false;
    }
  }

  #requireIdle() {
    if (this.#isBusy) throw new Error("a function that a script calls cannot use the world in which that script runs");
  }

  /**
   * Makes a request of the library's `Session` that changes nothing.
   * @param {object} request
   */
  read(request) {
    const json = encode(request);
    requireOwn(request, this);
    return unwrap(this.#use((world) => world.respond(json)));
  }

  /**
   * The same for the requests of `native/world.rs`.
   * @param {object} request
   */
  query(request) {
    const json = encode(request);
    requireOwn(request, this);
    return unwrap(this.#use((world) => world.respondBeyondSession(json)));
  }

  /**
   * @param {string} element
   * @param {string | undefined} row
   * @param {string} field
   */
  get(element, row, field) {
    const answer = this.#use((world) => world.get(element, row, field));
    return typeof answer === "string" ? unwrap(answer) : answer;
  }

  /**
   * @param {object} command
   * @returns {Receipt}
   */
  execute(command) {
    const request = `{"execute":${encode(command)}}`;
    requireOwn(command, this);
    /** @type {Tape} */
    const tape = [];
    /** @type {Receipt} */
    const receipt = unwrap(this.#use((world) => recording(tape, () => world.respond(request))));
    if (receipt.rolls.length > 0) this.#hasPoolRolls = true;
    else if (receipt.created !== null && "create" in command) this.#hasPoolRolls = false;
    this.#steps.push({ request, tape });
    if (this.#steps.length >= this.#mostSteps) this.#forgetSteps();
    return receipt;
  }

  /** @param {Rules} rules */
  reload(rules) {
    const project = rules.native;
    const comparison = unwrap(this.#use((world) => world.reload(project)));
    this.#rules = rules;
    this.#steps.push({ rules });
    // The steps would keep all earlier rules alive.
    this.#forgetSteps();
    return comparison;
  }

  #forgetSteps() {
    if (this.#hasPoolRolls) return;
    try {
      /** @type {string} */
      const text = this.query({ history: {} });
      this.#origin = opener(this.#rules, text);
      this.#steps = [];
      this.#mostSteps = Math.max(LEAST_STEPS, text.length / SAVED_BYTES_FOR_A_STEP);
    } catch (error) {
      // A world that is too large to save keeps its steps.
      if (!(error instanceof RuleError)) throw error;
      this.#mostSteps *= 2;
    }
  }

  copy() {
    const [origin, steps] = [this.#origin, [...this.#steps]];
    const again = () => {
      const original = rebuild(origin, steps);
      return enter(() => original.draft());
    };
    const copy = new Session(
      this.#rules,
      again,
      this.#use((world) => world.draft()),
    );
    copy.#hasPoolRolls = this.#hasPoolRolls;
    return copy;
  }

  free() {
    this.#requireIdle();
    this.#handle.free();
  }
}
