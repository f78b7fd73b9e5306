import { Failure } from "../core/failure.js";
import { phrase } from "../core/phrases.js";

/** @import { InputView, Value, Values } from "../types.js" */

/** What the user has typed into a form. It stays text until it is sent, so that a redraw never rewrites "1." or "-". */
export class Answers {
  /** @type {Map<string, string>} */
  #typed = new Map();
  #onChange;

  /**
   * @param {() => void} onChange
   * @param {Values} [given] What the form starts from, in place of the defaults. It may be replaced later.
   */
  constructor(onChange, given = Object.create(null)) {
    this.#onChange = onChange;
    this.given = given;
  }

  /** @param {InputView} input */
  text(input) {
    const typed = this.#typed.get(input.key);
    if (typed !== undefined && !isWithdrawn(input, typed)) return typed;
    return asText(this.given[input.key] ?? input.default ?? firstValue(input));
  }

  allTyped() {
    return [...this.#typed];
  }

  /** @param {[string, string][]} typed From `allTyped`. */
  restore(typed) {
    this.#typed = new Map(typed);
  }

  /** @param {InputView} input */
  isTouched(input) {
    return this.#typed.has(input.key);
  }

  /**
   * @param {InputView} input
   * @param {string} text
   */
  set(input, text) {
    this.fill(input, text);
    this.#onChange();
  }

  /**
   * As `set`, for a caller that changes several and then reports once.
   * @param {InputView} input
   * @param {string} text
   */
  fill(input, text) {
    this.#typed.set(input.key, text);
  }

  /**
   * A blank answer is left out, so that the server says what is missing.
   * @param {InputView[]} inputs
   * @returns {Values}
   */
  values(inputs) {
    const isAnswered = (/** @type {InputView} */ input) => this.text(input).trim() !== "" || mayBeBlank(input);
    return Object.fromEntries(inputs.filter(isAnswered).map((input) => [input.key, parse(input, this.text(input))]));
  }

  /**
   * Those that have been made blank, and need a value.
   * @param {InputView[]} inputs
   */
  blanked(inputs) {
    return inputs.filter((input) => this.#isChanged(input) && this.text(input).trim() === "" && !mayBeBlank(input));
  }

  /** @param {InputView} input */
  #isChanged(input) {
    return this.text(input) !== asText(this.given[input.key]);
  }

  /**
   * Only what differs from the given values, so that an edit leaves the rest alone. Leaving a blank answer out
   * would keep the old value, so it is refused here.
   * @param {InputView[]} inputs
   * @returns {Values}
   */
  changes(inputs) {
    const changed = inputs.filter((input) => this.#isChanged(input));
    const [blank] = this.blanked(inputs);
    if (blank) throw Failure.refusing("input.missing", phrase("{label} needs a value", { label: blank.label }));
    return Object.fromEntries(changed.map((input) => [input.key, parse(input, this.text(input))]));
  }
}

/**
 * Options may change behind an open form, and what is no longer on show must not be sent unseen.
 * @param {InputView} input
 * @param {string} text
 */
function isWithdrawn({ type, options }, text) {
  return type !== "tags" && text !== "" && options !== null && !options.some((option) => String(option) === text);
}

/**
 * What an input without a default starts from.
 * @param {InputView} input
 */
function firstValue({ type, options }) {
  if (type === "boolean") return false;
  return type === "tags" ? [] : (options?.[0] ?? "");
}

/** @param {Value | undefined} value */
function asText(value) {
  return Array.isArray(value) ? value.join(", ") : String(value);
}

/** @param {string} text */
export function splitTags(text) {
  const tags = text.split(",").map((tag) => tag.trim());
  return [...new Set(tags)].filter((tag) => tag !== "");
}

/** @param {InputView} input */
function mayBeBlank(input) {
  if (input.type === "tags") return true;
  return input.type === "text" && (input.default !== null || Boolean(input.options?.includes("")));
}

/**
 * What is no number goes as it is, for the server to refuse.
 * @param {InputView} input
 * @param {string} text
 * @returns {Value}
 */
function parse(input, text) {
  if (input.type === "boolean") return text === "true";
  if (input.type === "tags") return splitTags(text);
  if (input.type === "text" || text.trim() === "" || !Number.isFinite(Number(text))) return text;
  return Number(text);
}
