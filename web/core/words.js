// Values and keys as people read them.

import { phrase, spokenLanguage } from "./phrases.js";

/** @import { InputView, SlotView, Value } from "../types.js" */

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
  return capitalize(words);
}

/** @param {string} text */
export function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A frame's id or an element's type. A project has no translations for these, so the usual ones are phrases.
 * @param {string} id
 */
export function kindName(id) {
  if (id === "sheet") return phrase("Sheet");
  if (id === "card") return phrase("Card");
  if (id === "character") return phrase("Character");
  if (id === "creature") return phrase("Creature");
  if (id === "item") return phrase("Item");
  return humanize(id);
}

/**
 * @param {Value | undefined} value
 * @returns {string}
 */
export function show(value) {
  if (typeof value === "boolean") return value ? phrase("yes") : phrase("no");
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
 * As `show`, but a number has its sign, as a bonus does.
 * @param {Value | undefined} value
 */
export function showSigned(value) {
  return typeof value === "number" && value >= 0 ? `+${show(value)}` : show(value);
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
 * Those whose name has every word of a search.
 * @template {{name: string}} Thing
 * @param {Thing[]} things
 * @param {string} search
 */
export function matching(things, search) {
  const words = search.toLowerCase().split(/\s+/);
  return things.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
}

/**
 * For the authors' pages, which are in English.
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Only what looks like an id is reworded, so that "-1" and "RTW" stay.
 * @param {string} option
 */
export function optionName(option) {
  return /^\p{Ll}{2}[\p{L}\d_-]*$/u.test(option) ? humanize(option) : option;
}

/**
 * @param {InputView | undefined} input
 * @param {string} option
 * @returns {string | undefined} Its translation. A synonym has that of the option that it stands for.
 */
export function optionLabel(input, option) {
  return input?.optionLabels?.[input.synonyms[option] ?? option];
}

/**
 * Whether a player types its value freely, so that no language may change it.
 * @param {InputView | undefined} input
 */
export function isFreeText(input) {
  return (input?.type === "text" || input?.type === "tags") && !input.options?.length;
}

/**
 * A translated label is none of the rules' ids, so it keeps its hyphens and capitals. Any other gives nothing.
 * @param {SlotView} slot
 */
export function translatedSlotLabel({ path, label }) {
  return spokenLanguage() !== null && label !== path.split("/").at(-1) ? capitalize(label) : undefined;
}

/**
 * The chance of so many ways in all. It is worked out from the counts, because a float rounds the very unlikely to 0
 * and the very likely to 1, and only what is impossible or certain may read so.
 * @param {bigint} ways
 * @param {bigint} all
 */
export function percent(ways, all, decimals = 2) {
  const scale = 10 ** decimals;
  const whole = BigInt(100 * scale);
  const written = (/** @type {bigint} */ steps) => `${(Number(steps) / scale).toFixed(decimals)}%`;
  if (ways > 0n && ways * whole < all) return `< ${written(1n)}`;
  if (ways < all && (all - ways) * whole < all) return `> ${written(whole - 1n)}`;
  return written((2n * ways * whole + all) / (2n * all));
}

/**
 * The nearest name that the server takes for a world or a scenario.
 * @param {string} text
 */
export function fileName(text) {
  return [...text.replace(/[^\p{L}\p{N}_-]+/gu, " ").trim()].slice(0, 60).join("").trim();
}
