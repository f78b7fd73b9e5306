// Values and keys as people read them.

/** @import { Value } from "../types.js" */

/**
 * `max_hp` and `pointBuy` become "Max hp" and "Point buy".
 * @param {string} key
 */
export function humanize(key) {
  const words = key
    .replace(/[_-]+/g, " ")
    .replace(
      /(\p{Ll})(\p{Lu})(?=\p{Ll})/gu,
      (_, /** @type {string} */ end, /** @type {string} */ start) => `${end} ${start.toLowerCase()}`,
    );
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * @param {Value | undefined} value
 * @returns {string}
 */
export function show(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  // Twelve digits hide the noise of floats; integers stay whole.
  if (typeof value === "number")
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(12))).replace(/^-/, "−");
  if (!value || isBlank(value)) return "–";
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map((item) => (isMap(item) ? `(${show(item)})` : show(item))).join(", ");
  return Object.entries(value)
    .map(([key, item]) => `${key}: ${show(item)}`)
    .join(", ");
}

/**
 * @param {Value | undefined} value
 * @returns {value is Record<string, Value>}
 */
export function isMap(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Whether a value says nothing: zero, no, or empty.
 * @param {Value | undefined} value
 * @returns {boolean}
 */
export function isBlank(value) {
  if (Array.isArray(value)) return value.every((item) => item === "");
  return isMap(value) ? Object.keys(value).length === 0 : !value;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.0001) return "< 0.01%";
  return `${(share * 100).toFixed(2)}%`;
}

/**
 * The nearest name that the server takes for a world or a scenario.
 * @param {string} text
 */
export function fileName(text) {
  return [...text.replace(/[^\p{L}\p{N}_-]+/gu, " ").trim()].slice(0, 60).join("").trim();
}
