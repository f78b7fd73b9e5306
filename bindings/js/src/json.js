// JSON in which no number changes: an integer beyond 2^53 is a `bigint`, in both directions.

/** Deeper than any limit that makes sense, so that a value which contains itself gets a clear message. */
const DEEPEST = 100;

/** An integer that is written as it is, whatever its size. */
export class Digits {
  /** @param {bigint} integer */
  constructor(integer) {
    this.text = String(integer);
  }
}

/**
 * Unlike `JSON.stringify`, it throws for whatever it would have to change or drop. Only a property that is `undefined`
 * counts as left out.
 * @param {unknown} value
 * @param {string} [name] What a message calls the value.
 * @param {number} [depth]
 * @returns {string}
 */
export function encode(value, name = "a value", depth = 0) {
  if (typeof value === "string") return encodeText(value, name);
  if (typeof value === "number") return encodeNumber(value, name);
  if (typeof value === "boolean" || value === null) return String(value);
  if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) !== value) throw new RangeError(`${name} is ${value}, which needs more than 64 bits`);
    return String(value);
  }
  if (typeof value !== "object") throw new TypeError(`${name} cannot be of the type ${typeof value}`);
  if (depth > DEEPEST) throw new RangeError(`${name} contains itself, or is nested more than ${DEEPEST} deep`);
  if (Array.isArray(value)) return `[${Array.from(value, (item) => encode(item, name, depth + 1)).join()}]`;
  if (isPlain(value)) {
    let members = "";
    for (const key of Object.keys(value)) {
      if (value[key] === undefined) continue;
      members += `${members && ","}${encodeText(key, name)}:${encode(value[key], `\`${key}\``, depth + 1)}`;
    }
    return `{${members}}`;
  }
  if (value instanceof Digits) return value.text;
  if ("toJSON" in value && typeof value.toJSON === "function") return encode(value.toJSON(), name, depth + 1);
  throw new TypeError(`${name} cannot be an instance of ${value.constructor.name}`);
}

/**
 * Whether it is an object such as `{}` makes, in any realm.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isPlain(value) {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * @param {string} text
 * @param {string} name
 */
function encodeText(text, name) {
  if (/\p{Surrogate}/u.test(text)) throw new TypeError(`${name} has half of a surrogate pair, which is no Unicode`);
  return JSON.stringify(text);
}

/**
 * @param {number} number
 * @param {string} name
 */
function encodeNumber(number, name) {
  const size = Math.abs(number);
  if (size <= Number.MAX_SAFE_INTEGER) return String(number);
  if (!Number.isFinite(number)) throw new RangeError(`${name} cannot be ${number}`);
  // No integer of the rules is this large, so a float is meant.
  if (size > 2 ** 64) return number.toExponential();
  throw new RangeError(`${name} is beyond 2^53, where a number may have been rounded: give it as a bigint`);
}

const LONG_INTEGER = /[:,[]-?\d{16,}[,\]}]/;
const TEXT_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** No text from Rust has half of a surrogate pair. */
const MARK = "\ud800";

/**
 * @param {string} json An object or an array, without spaces.
 * @returns {any}
 */
export function decode(json) {
  if (!LONG_INTEGER.test(json)) return JSON.parse(json);
  const marked = json.replace(TEXT_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token,
  );
  return JSON.parse(marked, (_key, value) =>
    typeof value === "string" && value.startsWith(MARK) && /^-?\d+$/.test(value.slice(1))
      ? BigInt(value.slice(1))
      : value,
  );
}
