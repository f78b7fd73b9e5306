// Errors, warnings and refusals, drawn the same way everywhere.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { hasSource } from "../core/project.js";
import { href } from "../core/routes.js";

/** @import { Failure } from "../core/failure.js" */
/** @import { Vocabulary } from "../core/vocabulary.js" */
/** @import { DiagnosticView } from "../types.js" */

/**
 * Messages put names in backticks.
 * @param {string} message
 */
export function prose(message) {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h("code", {}, part) : part));
}

/** @param {string | null | undefined} layer None for a file of the project's own. */
export function layerTag(layer) {
  return layer && h("span.tag.layer", {}, layer, " ");
}

/**
 * A place whose file cannot be shown, such as a binary one, is only named.
 * @param {{layer?: string | null, file?: string | null, line?: number | null}} place
 * @param {{short?: boolean}} [options] `short` leaves out the folders.
 */
export function sourceLink({ layer, file, line }, { short = false } = {}) {
  if (!file) return null;
  const text = `${short ? file.split("/").at(-1) : file}${line ? `:${line}` : ""}`;
  if (!hasSource(file)) return h("span.place", {}, layerTag(layer), text);
  return h(
    "a.place",
    { href: href("source", { layer, path: file, line }), title: short ? file : null },
    layerTag(layer),
    text,
  );
}

/**
 * @param {DiagnosticView} diagnostic
 * @param {{inPlace?: boolean}} [options] `inPlace` where its line is on show already.
 */
export function diagnosticView(diagnostic, { inPlace = false } = {}) {
  const { severity, code, message, excerpt, hints = [], related = [] } = diagnostic;
  return h(
    "div.diagnostic",
    { class: severity },
    h(
      "p.diagnostic-head",
      {},
      h("span.severity", {}, severity),
      h("code.code", {}, code),
      !inPlace && sourceLink(diagnostic),
    ),
    h("p", {}, prose(message)),
    !inPlace &&
      excerpt &&
      h("pre.excerpt", {}, excerpt.before.trimStart(), h("mark", {}, excerpt.marked || " "), excerpt.after),
    hints.map((hint) => h("p.hint", {}, prose(hint))),
    related.map((other) => h("p.hint", {}, prose(other.message), " ", sourceLink(other))),
  );
}

/** @param {DiagnosticView[]} diagnostics */
export function diagnosticList(diagnostics) {
  return (
    diagnostics.length > 0 &&
    h(
      "div.diagnostics",
      {},
      diagnostics.map((diagnostic) => diagnosticView(diagnostic)),
    )
  );
}

/**
 * A refusal is the rules at work and no mistake, so it reads as an answer. What only an author needs is folded away.
 * @param {Failure | null} failure
 */
export function failureView(failure) {
  if (!failure) return null;
  if (!failure.refusal && failure.status !== 409) return diagnosticList(failure.diagnostics);
  return h(
    "div.diagnostic.refusal",
    {},
    h("p.diagnostic-head", {}, h("span.severity", {}, failure.refusal ? phrase("Refused") : phrase("Not saved"))),
    failure.reasons.map((reason) => h("p", {}, prose(reason))),
    h(
      "details.more",
      {},
      h("summary", {}, phrase("Details")),
      failure.diagnostics.map((reason) => [
        h("p.diagnostic-head", {}, h("code.code", {}, reason.code), sourceLink(reason, { short: true })),
        reason.hints.map((hint) => h("p.hint", {}, prose(hint))),
      ]),
    ),
  );
}

/**
 * What a change warns of, for a player.
 * @param {DiagnosticView[]} warnings
 * @param {Vocabulary} vocabulary
 */
export function warningList(warnings, vocabulary) {
  return (
    warnings.length > 0 &&
    h(
      "div.diagnostic.warning",
      {},
      h("p.diagnostic-head", {}, h("span.severity", {}, phrase("Warning"))),
      warnings.map(({ message }) => h("p", {}, vocabulary.reword(message))),
    )
  );
}
