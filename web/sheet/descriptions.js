// What an author has written about a field, or about the entries of a list.

import { h } from "../core/dom.js";

/** @import { Actor } from "./context.js" */
/** @import { Subject } from "./why.js" */

/**
 * @param {Actor} actor
 * @param {Subject} subject
 */
export function descriptionOf({ framework, sheet }, { field, row }) {
  const list = row ? framework.lists.find(({ key }) => sheet.rows[key]?.some(({ id }) => id === row)) : undefined;
  const declared = row ? (list?.columns ?? []) : [...framework.inputs, ...framework.modifiers];
  return declared.find(({ key }) => key === field)?.description;
}

/**
 * The sheet has these only as tooltips, which neither a keyboard nor a finger reaches.
 * @param {Actor} actor
 * @param {Subject} subject
 */
export function descriptionView(actor, subject) {
  const own = descriptionOf(actor, subject);
  const entries = subject.row ? [] : (actor.sheet.lists[subject.field] ?? []);
  const described = new Map(entries.filter(({ description }) => description).map((entry) => [entry.id, entry]));
  return [
    own && h("p.note", {}, own),
    [...described.values()].map(({ name, description }) => h("p.note", {}, h("strong", {}, name), " ", description)),
  ];
}
