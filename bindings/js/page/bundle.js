// A project as one JSON file, which `publish.js` writes.

import { Project } from "../src/browser.js";

/** @typedef {Record<string, string>} EncodedFiles By path, the contents in Base64. A spreadsheet may not be UTF-8. */
/**
 * @typedef {{name: string, shipped: string} | {name: string, folders: Record<string, EncodedFiles>}} Bundle
 * `folders` has the project itself at `.`, and each layer at its way from there.
 */

/** @param {EncodedFiles} files */
function decoded(files) {
  /** @param {string} text */
  const bytesOf = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, bytesOf(text)]));
}

/** @param {Bundle} bundle */
export function projectOf(bundle) {
  if ("shipped" in bundle) return Project.shipped(bundle.shipped);
  const folders = Object.entries(bundle.folders).map(([address, files]) => [address, decoded(files)]);
  const { ".": own, ...layers } = Object.fromEntries(folders);
  return Project.fromSources(own, { layers });
}
