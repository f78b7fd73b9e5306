// The project as last seen, which every page shares.

import { api } from "./api.js";
import { askedLanguage, offerLanguages } from "./language.js";
import { speak } from "./phrases.js";
import { Remote } from "./remote.js";

/** @import { FrameworkView, ProjectAnswer } from "../types.js" */

/** @type {Remote<ProjectAnswer>} */
export const project = new Remote(async () => {
  const asked = askedLanguage();
  let fresh = await api.project();
  offerLanguages(fresh.languages);
  if (askedLanguage() !== asked) fresh = await api.project();
  speak(fresh);
  // A half-typed rule must not take away the form or the sheet that is open.
  return fresh.loads ? fresh : { ...fresh, frameworks: frameworks() };
});

/** @returns {FrameworkView[]} */
export function frameworks() {
  return project.value?.frameworks ?? [];
}

/** @param {string | null | undefined} id */
export function frameworkOf(id) {
  return frameworks().find((framework) => framework.id === id);
}

export function isBroken() {
  return project.value?.loads === false;
}

/** A host's project has a game and nothing to play. */
export function hasOnlyAGame() {
  return project.value?.hasGame === true && frameworks().length === 0;
}

/** @param {string} path */
export function hasSource(path) {
  return project.value?.files.includes(path) ?? false;
}
