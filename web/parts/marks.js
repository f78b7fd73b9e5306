import { h } from "../core/dom.js";

/** @import { View } from "../core/dom.js" */
/** @import { DiagnosticView } from "../types.js" */

/**
 * A line of text with the places of its diagnostics marked.
 * @param {string} line
 * @param {DiagnosticView[]} diagnostics
 * @returns {View}
 */
export function marked(line, diagnostics) {
  if (diagnostics.length === 0) return line;
  // Columns count characters, and a string's indices do not.
  const characters = [...line];
  /** @type {View[]} */
  const parts = [];
  let done = 0;
  for (const { column, excerpt, severity } of [...diagnostics].sort((a, b) => (a.column ?? 1) - (b.column ?? 1))) {
    const start = (column ?? 1) - 1;
    if (start < done) continue;
    const end = start + Math.max(1, [...(excerpt?.marked ?? "")].length);
    parts.push(
      characters.slice(done, start).join(""),
      h("mark", { class: severity }, characters.slice(start, end).join("") || " "),
    );
    done = end;
  }
  return [parts, characters.slice(done).join("")];
}
