// Fields. Each is a button that asks why it has its value.

import { h } from "../core/dom.js";
import { humanize, isBlank, isMap, show } from "../core/words.js";
import { button } from "../parts/page.js";

/** @import { Value } from "../types.js" */
/** @import { Context } from "./context.js" */

/** Longer values would burst a tile at the size of a number. */
const SHORT = 6;

/**
 * Nothing if the field's rule fails.
 * @param {Context} context
 * @param {string} key
 */
export function valueOf({ sheet }, key) {
  if (key in sheet.values) return sheet.values[key];
  return key in sheet.modifiers ? sheet.modifiers[key] : sheet.lists[key]?.map(({ name }) => name);
}

/**
 * @param {Context} context
 * @param {string} key
 */
export function labelOf({ framework }, key) {
  return [...framework.inputs, ...framework.modifiers].find((declared) => declared.key === key)?.label ?? humanize(key);
}

/**
 * @param {Context} context
 * @param {"tile" | "line" | "pair"} look
 * @param {{field: string, row?: string, label: string, within?: string | null, value: Value | undefined}} shown
 *   `within` names the group, without which a label such as "Score" says little.
 */
export function valueButton({ sheet, why }, look, { field, row, label, within, value }) {
  const subject = { element: sheet.id, field, row };
  const fullLabel = within ? `${within}: ${label}` : label;
  const text = value === undefined ? "error" : show(value);
  const classes = [
    look,
    value === undefined ? "is-failed" : isBlank(value) && "is-blank",
    text.length > SHORT && "is-long",
  ];
  const content =
    isMap(value) && !isBlank(value)
      ? Object.entries(value).map(([key, item]) =>
          h("span.map-entry", {}, humanize(key), " ", h("strong", {}, show(item))),
        )
      : text;
  return button(
    [h("span.field-label", {}, label), h("span.field-value", {}, content)],
    () => why.open(subject, fullLabel),
    {
      key: field,
      class: ["field", ...classes].filter(Boolean).join(" "),
      "aria-label": `${fullLabel} ${text}`,
      "aria-expanded": why.isAbout(subject),
    },
  );
}

/**
 * @param {Context} context
 * @param {"tile" | "line"} look
 * @param {string} key
 * @param {{label?: string | null, within?: string | null}} [options]
 */
export function fieldView(context, look, key, { label, within } = {}) {
  return valueButton(context, look, {
    field: key,
    label: label ?? labelOf(context, key),
    within,
    value: valueOf(context, key),
  });
}
