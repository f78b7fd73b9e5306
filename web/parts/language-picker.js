import { h } from "../core/dom.js";
import { askedLanguage, chooseLanguage, ownName } from "../core/language.js";
import { phrase } from "../core/phrases.js";
import { project } from "../core/project.js";
import { clearNotice } from "./notice.js";

/** @param {() => void} onChange Called once the project has come in the new language. */
export function languagePicker(onChange) {
  if (!project.value?.languages.length) return null;
  const value = askedLanguage() ?? project.value.language ?? "";
  // `serve --locale` may name one that has no file.
  const languages = new Set(["", ...project.value.languages, value]);

  /** @param {string} language */
  async function choose(language) {
    chooseLanguage(language);
    // It was worded when it was told.
    clearNotice();
    await project.load();
    onChange();
  }

  return h(
    "select.language",
    { "aria-label": phrase("Language"), value, onInput: (language) => void choose(language) },
    [...languages].map((language) =>
      h(
        "option",
        { key: language, value: language, lang: language || null },
        language ? ownName(language) : phrase("Original"),
      ),
    ),
  );
}
