// Labelled controls, with their hints and problems tied to them for screen readers.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { optionLabel, optionName } from "../core/words.js";
import { prose } from "../parts/diagnostics.js";

/** @import { Properties, View } from "../core/dom.js" */
/** @import { InputView, Named } from "../types.js" */
/** @import { Answers } from "./answers.js" */

/** @typedef {{id: string, label: string, hint?: View, problems?: string[]}} Labelling */

/**
 * An id with a space would be read as two.
 * @param {string} id
 */
export function controlId(id) {
  return encodeURIComponent(id);
}

/**
 * @param {Labelling} labelling
 * @param {(properties: Properties) => View} control
 */
export function labelled({ id, label, hint, problems = [] }, control) {
  const safeId = controlId(id);
  return h(
    "div.control",
    { key: id },
    h("label", { for: safeId }, label),
    control({ id: safeId, "aria-describedby": `${safeId}-about`, "aria-invalid": problems.length > 0 || null }),
    h(
      "div",
      { id: `${safeId}-about` },
      hint && h("p.hint", {}, hint),
      problems.map((problem) => h("p.problem", {}, prose(problem))),
    ),
  );
}

/**
 * @param {Labelling} labelling
 * @param {Named[]} options
 * @param {string} value
 * @param {(value: string) => void} onInput
 */
export function selectControl(labelling, options, value, onInput) {
  return labelled(labelling, (properties) =>
    h(
      "select",
      { ...properties, value, onInput },
      options.map(({ id, name }) => h("option", { key: id, value: id }, name)),
    ),
  );
}

/**
 * @param {Labelling} labelling
 * @param {string} value
 * @param {(value: string) => void} onInput
 * @param {Properties} [extra]
 */
export function textControl(labelling, value, onInput, extra = {}) {
  return labelled(labelling, (properties) =>
    h("input", { type: "text", autocomplete: "off", ...properties, ...extra, value, onInput }),
  );
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 */
export function checkbox(label, checked, onChange) {
  return h(
    "label.checkbox",
    {},
    h("input", { type: "checkbox", checked, onInput: (value) => onChange(value === "true") }),
    label,
  );
}

/** @param {{min: number | null, max: number | null}} range */
export function rangeInWords({ min, max }) {
  if (min == null) return max == null ? null : phrase("At most {max}", { max });
  return max == null ? phrase("At least {min}", { min }) : phrase("{min} to {max}", { min, max });
}

/**
 * The control that fits a declared input.
 * @param {InputView} input
 * @param {Answers} answers
 * @param {{problems?: string[], onInput?: (text: string) => void}} [options]
 */
export function inputControl(input, answers, { problems = [], onInput = (text) => answers.set(input, text) } = {}) {
  const labelling = { id: `input-${input.key}`, label: input.label, problems };
  const text = answers.text(input);
  if (input.type === "boolean") {
    return h(
      "div.control.is-checkbox",
      { key: labelling.id },
      checkbox(input.label, text === "true", (checked) => onInput(String(checked))),
      problems.map((problem) => h("p.problem", {}, prose(problem))),
    );
  }
  if (input.options?.length) {
    const distinct = input.options.map(String).filter((option) => !(option in input.synonyms));
    const options = distinct.map((option) => ({ id: option, name: optionLabel(input, option) ?? optionName(option) }));
    return selectControl(labelling, options, input.synonyms[text] ?? text, onInput);
  }
  if (input.type === "text") return textControl(labelling, text, onInput);
  const number = { type: "number", min: input.min, max: input.max, step: input.type === "integer" ? 1 : "any" };
  return textControl({ ...labelling, hint: rangeInWords(input) }, text, onInput, number);
}
