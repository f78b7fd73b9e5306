// Checks of what callers pass. The module's own conversions would read a wrong type as garbage.

import { Digits, isPlain } from "./json.js";

/** @param {unknown} value */
function typeOf(value) {
  if (value === null) return "null";
  return typeof value === "object" ? value.constructor?.name : typeof value;
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function requireText(value, name) {
  if (typeof value !== "string") throw new TypeError(`\`${name}\` must be a string, not ${typeOf(value)}`);
  return value;
}

/**
 * @template T
 * @param {T} value
 * @param {string} name
 */
export function requireObject(value, name) {
  if (!isPlain(value)) throw new TypeError(`\`${name}\` must be a plain object, not ${typeOf(value)}`);
  return value;
}

/**
 * A misspelt option must not pass for one that was left out.
 * @template T
 * @param {T} options
 * @param {readonly string[]} known
 * @param {string} [name]
 */
export function requireOptions(options, known, name = "options") {
  for (const key of Object.keys(requireObject(options, name))) {
    if (!known.includes(key)) throw new TypeError(`\`${name}\` has no \`${key}\`, only ${known.join(", ")}`);
  }
  return options;
}

/**
 * @template T
 * @param {T} value
 * @param {string} name
 */
export function requireFunction(value, name) {
  if (typeof value !== "function") throw new TypeError(`\`${name}\` must be a function, not ${typeOf(value)}`);
  return value;
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} most
 */
export function requireCount(value, name, most) {
  if (typeof value !== "number") throw new TypeError(`\`${name}\` must be a number, not ${typeOf(value)}`);
  if (!Number.isInteger(value) || value < 0 || value > most) {
    throw new RangeError(`\`${name}\` must be an integer from 0 to ${most}, not ${value}`);
  }
  return value;
}

/**
 * Without a seed, it gives a random one that any reader of JSON keeps exact.
 * @param {number | bigint | undefined} seed
 */
export function seedOf(seed) {
  if (seed === undefined) return (crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n) >> 11n;
  if (typeof seed !== "bigint") return BigInt(requireCount(seed, "seed", Number.MAX_SAFE_INTEGER));
  if (BigInt.asUintN(64, seed) !== seed) throw new RangeError(`\`seed\` must be from 0 to 2^64 - 1, not ${seed}`);
  return seed;
}

/**
 * The same for a request in JSON.
 * @param {number | bigint | undefined} seed
 */
export function seedInJson(seed) {
  return new Digits(seedOf(seed));
}
