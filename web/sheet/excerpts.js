// The source lines that an explanation points at.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { hasSource } from "../core/project.js";
import { Remote } from "../core/remote.js";

const MOST_LINES = 8;

export class Excerpts {
  /** @type {Map<string, Remote<string[]>>} By layer and path, the lines of each file that has been asked for. */
  #files = new Map();

  refresh() {
    for (const file of this.#files.values()) void file.load();
  }

  /** @param {{layer?: string | null, file?: string | null, line?: number | null}} place */
  view({ layer, file, line }) {
    if (!file || !line || !hasSource(file)) return null;
    const lines = this.#linesOf(file, layer ?? null);
    return lines && h("pre.excerpt", {}, blockAt(lines, line - 1));
  }

  /**
   * @param {string} path
   * @param {string | null} layer
   */
  #linesOf(path, layer) {
    const key = JSON.stringify([layer, path]);
    let file = this.#files.get(key);
    if (!file) {
      file = new Remote(async () => (await api.source(path, layer)).text.split("\n"));
      this.#files.set(key, file);
      void file.load();
    }
    return file.value;
  }
}

/**
 * A line with those that are indented under it, since the first line of a function says little.
 * @param {string[]} lines
 * @param {number} first
 */
function blockAt(lines, first) {
  const indent = (/** @type {number} */ index) => lines[index]?.search(/\S/) ?? 0;
  const isUnder = (/** @type {number} */ index) => indent(index) > indent(first);
  let end = first + 1;
  // A blank line has no indent, and belongs to the block if the next line does.
  while (end < lines.length && (isUnder(end) || (indent(end) < 0 && isUnder(end + 1)))) end += 1;
  if (end > first + 1 && /^\s*[}\]]/.test(lines[end] ?? "")) end += 1;
  const block = lines.slice(first, end).map((line) => line.slice(Math.max(0, indent(first))));
  return (block.length > MOST_LINES ? [...block.slice(0, MOST_LINES), "…"] : block).join("\n");
}
