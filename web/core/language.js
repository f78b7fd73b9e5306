// The language that the user has chosen. The empty text stands for the original.

import { spokenLanguage } from "./phrases.js";

const KEY = "language";

let chosen = localStorage.getItem(KEY);
/** @type {string[] | null} The project's languages, once they are known. */
let offered = null;

/** @param {string} language */
export function chooseLanguage(language) {
  chosen = language;
  localStorage.setItem(KEY, language);
}

/** @param {string[]} languages */
export function offerLanguages(languages) {
  offered = languages;
}

/**
 * What to ask the server for. With none, `serve --locale` decides. The choice may come from another project that was
 * served at this address, and counts only where the picker could take it back.
 */
export function askedLanguage() {
  if (chosen === null || offered === null) return chosen;
  const isOffered = chosen === "" ? offered.length > 0 : offered.includes(chosen);
  return isOffered ? chosen : null;
}

/**
 * A language is named by its file, and `Intl` throws at a name that is no language tag.
 * @param {string} language
 */
function tagOf(language) {
  try {
    return Intl.getCanonicalLocales(language.replaceAll("_", "-"))[0];
  } catch {
    return undefined;
  }
}

/** That of the page, for the browser to sort, hyphenate and pronounce by. */
export function pageTag() {
  return tagOf(spokenLanguage() ?? "en") ?? "en";
}

/**
 * A language's name in that language, so that its speakers find it on a page that they cannot read.
 * @param {string} language
 */
export function ownName(language) {
  const tag = tagOf(language);
  return (tag && new Intl.DisplayNames([tag], { type: "language", fallback: "none" }).of(tag)) || language;
}
