// The workbench's own words, in the language of the project's last answer. A phrase is known by its English, which
// must be written out in the call, since that is how the checks hold the calls against the German file.

/** @import { View } from "./dom.js" */

/** @typedef {{language: string | null, phrases: Record<string, string>}} Speech */

/** @type {Speech} */
const ORIGINAL = { language: null, phrases: Object.create(null) };
/** As in the engine's patterns, a doubled brace is the brace itself. */
const GAP = /(\{\{|\}\}|\{[\p{L}\p{N}_]+\})/u;

let speech = ORIGINAL;

/** @param {Speech} answer */
export function speak({ language, phrases }) {
  speech = { language, phrases };
}

/** The one that the page is in, or none for the original. */
export function spokenLanguage() {
  return speech.language;
}

/**
 * For the authors' pages, which share parts with the players'.
 * @param {() => View} view
 */
export function inEnglish(view) {
  const before = speech;
  speech = ORIGINAL;
  try {
    return view();
  } finally {
    speech = before;
  }
}

/**
 * @param {string} english A whole sentence or label, in which `{name}` is a gap.
 * @param {Record<string, string | number>} [gaps]
 */
export function phrase(english, gaps = {}) {
  return filled(english, gaps).join("");
}

/**
 * The same for a sentence with markup in its gaps.
 * @param {string} english
 * @param {Record<string, View>} gaps
 * @returns {View}
 */
export function phraseView(english, gaps) {
  return filled(english, gaps);
}

/**
 * @template Filling
 * @param {string} english
 * @param {Record<string, Filling>} gaps
 */
function filled(english, gaps) {
  return (speech.phrases[english] ?? english).split(GAP).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part === "{{" || part === "}}") return part.charAt(0);
    const name = part.slice(1, -1);
    return Object.hasOwn(gaps, name) ? gaps[name] : part;
  });
}
