// Fields. Each is a button that asks why it has its value.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { humanize, isBlank, isFreeText, isMap, optionLabel, show, showSigned } from "../core/words.js";
import { button } from "../parts/page.js";
import { descriptionOf } from "./descriptions.js";
import { isPinned } from "./pins.js";

/** @import { InputView, Value, Values } from "../types.js" */
/** @import { Context } from "./context.js" */

/** Longer values would burst a tile at the size of a number. */
const SHORT = 6;
/** Longer values are read as running text, and need the whole width. */
const LONG = 48;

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
  const declared = [...framework.inputs, ...framework.modifiers].find((one) => one.key === key);
  return declared?.label ?? framework.fieldLabels?.[key] ?? humanize(key);
}

/**
 * A field of an element or of a row, with elements by their names and texts in the page's language.
 * @param {Context} context
 * @param {{inputs: InputView[], values: Values}} holder The element or the row.
 * @param {string} key
 * @returns {Value | undefined}
 */
export function readable({ sheet, world }, { inputs, values }, key) {
  const input = inputs.find((one) => one.key === key);
  // A rule may pass on what the player has typed, so that is left alone in every field but one with options.
  const typed = inputs.filter(isFreeText).flatMap((one) => values[one.key]);
  /** @type {(value: Value) => Value} */
  const translated = (value) => {
    if (Array.isArray(value)) return value.map(translated);
    if (typeof value !== "string") return value;
    const label = optionLabel(input, value);
    if (label !== undefined || typed.includes(value)) return label ?? value;
    // An element arrives as its id. An input holds none, whatever its text looks like.
    const element = input ? undefined : world.elements.find(({ id }) => id === value);
    return element?.name ?? sheet.texts?.[value] ?? value;
  };
  const value = values[key];
  return value === undefined ? value : translated(value);
}

/**
 * @param {Context} context
 * @param {"tile" | "line" | "pair"} look
 * @param {{field: string, row?: string, label: string, within?: string | null, format?: string | null, value: Value | undefined}} shown
 *   `within` names the group, without which a label such as "Score" says little.
 */
export function valueButton(context, look, { field, row, label, within, format, value }) {
  const { sheet, why } = context;
  const subject = { element: sheet.id, field, row };
  const fullLabel = within ? `${within}: ${label}` : label;
  const text = value === undefined ? phrase("error") : format === "signed" ? showSigned(value) : show(value);
  const hasPin = isPinned(sheet, subject);
  const classes = [
    look,
    hasPin && "is-pinned",
    value === undefined ? "is-failed" : isBlank(value) && "is-blank",
    text.length > SHORT && "is-long",
    text.length > LONG && "is-prose",
  ];
  const content =
    isMap(value) && !isBlank(value)
      ? Object.entries(value).map(([key, item]) =>
          h("span.map-entry", {}, humanize(key), " ", h("strong", {}, show(item))),
        )
      : text;
  return button(
    [
      h("span.field-label", {}, label),
      h("span.field-value", {}, content, hasPin && h("span.pin-mark", {}, phrase("pinned"))),
    ],
    why.opener(subject, fullLabel),
    {
      key: field,
      class: ["field", ...classes].filter(Boolean).join(" "),
      title: descriptionOf(context, subject),
      "aria-label": hasPin ? `${fullLabel} ${text}, ${phrase("pinned")}` : `${fullLabel} ${text}`,
      "aria-expanded": why.isAbout(subject),
    },
  );
}

/**
 * @param {Context} context
 * @param {"tile" | "line"} look
 * @param {string} key
 * @param {{label?: string | null, within?: string | null, format?: string | null}} [options]
 */
export function fieldView(context, look, key, { label, within, format } = {}) {
  const { sheet, framework } = context;
  return valueButton(context, look, {
    field: key,
    label: label ?? labelOf(context, key),
    within,
    format,
    value: readable(context, { inputs: framework.inputs, values: sheet.values }, key) ?? valueOf(context, key),
  });
}
