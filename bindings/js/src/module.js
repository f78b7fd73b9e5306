// The one way into the WebAssembly module.
//
// Rhai copies and frees nested values by a recursion that no limit can stop, and a module cannot catch a panic. Either
// ends a call halfway and leaves the module's memory in doubt. So the module is then started anew, and each `Handle`
// makes its object again when it is next used.

import { __wbg_reset_state as reset } from "../wasm/rulekeeper.js";
import { errorOf, RuleError } from "./errors.js";
import { decode } from "./json.js";
import { takePanic } from "./panic.js";

/** How often the module has been started anew. */
let restarts = 0;
/** A function that a script calls may itself use the package, so calls nest. */
let depth = 0;
/** @type {{error: unknown} | null} What has broken off a call, until the outermost one has ended. */
let breakdown = null;
/** @type {{error: unknown} | null} What a function of the caller has thrown during the current call. */
let thrown = null;

/**
 * Makes a call of the module. `work` must throw nothing of its own.
 * @template T
 * @param {() => T} work
 * @returns {T}
 */
export function enter(work) {
  requireIntact();
  thrown = null;
  depth += 1;
  try {
    return work();
  } catch (error) {
    // A text is a reply, from a function of the module that has returned as it should.
    if (typeof error === "string") return unwrap(error);
    breakdown ??= { error };
    throw depth > 1 ? error : restart(breakdown.error);
  } finally {
    depth -= 1;
  }
}

/**
 * Gives the answer in a reply, or throws its error.
 * @param {string} reply
 * @returns {any}
 */
export function unwrap(reply) {
  const cause = thrown;
  thrown = null;
  const { ok, error } = decode(reply);
  if (error === undefined) return ok;
  throw cause ? cause.error : errorOf(error);
}

/**
 * Makes a call that gives a reply, and gives its answer.
 * @param {() => string} work
 */
export function ask(work) {
  return unwrap(enter(work));
}

/**
 * Keeps an exception, so that it comes out as itself once the module has taken the transaction back.
 * @param {unknown} error
 */
export function keepThrown(error) {
  thrown = { error };
}

/** After a nested call has broken down, the outer ones must not go on. */
export function requireIntact() {
  if (breakdown) throw breakdown.error;
}

/** @param {unknown} cause */
function restart(cause) {
  reset();
  restarts += 1;
  breakdown = null;
  const [code, message] = diagnosis(cause, takePanic());
  const place = { file: null, line: null, column: null };
  return new RuleError(
    { diagnostics: [{ code, severity: "error", message, ...place, hints: [], related: [] }] },
    { cause },
  );
}

/**
 * @param {unknown} cause
 * @param {string | null} panic
 * @returns {[string, string]}
 */
function diagnosis(cause, panic) {
  if (panic !== null) return ["script.internal", `the engine failed: ${panic}`];
  // Rust aborts without a panic only when an allocation fails.
  if (/unreachable/i.test(String(cause))) return ["limit.memory", "the WebAssembly module has run out of memory"];
  // The module's own stack ends at the start of its memory, so its overflow is an access out of bounds.
  if (/call stack|recursion|out of bounds/i.test(String(cause))) {
    return ["limit.nesting", "a value or a call is nested too deeply for the stack"];
  }
  return ["script.internal", `the engine failed: ${cause}`];
}

/**
 * An object in the module's memory, with the way to make it again.
 * @template {{free(): void}} Native
 */
export class Handle {
  #make;
  /** @type {Native | null} */
  #native;
  #restarts = restarts;

  /**
   * @param {Native} native
   * @param {() => Native} make
   */
  constructor(native, make) {
    this.#native = native;
    this.#make = make;
  }

  /** Read this before `enter`, since making the object may throw. */
  get native() {
    if (this.#native === null || this.#restarts !== restarts) {
      this.#native = this.#make();
      this.#restarts = restarts;
    }
    return this.#native;
  }

  free() {
    const native = this.#restarts === restarts ? this.#native : null;
    this.#native = null;
    if (native) enter(() => native.free());
  }
}
