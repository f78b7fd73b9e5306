// Labelled controls, with their hints and problems tied to them for screen readers.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { optionLabel, optionName } from "../core/words.js";
import { prose } from "../parts/diagnostics.js";
import { splitTags } from "./answers.js";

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
export function labelled(labelling, control) {
  const { id, label, problems = [] } = labelling;
  const safeId = controlId(id);
  return h(
    "div.control",
    { key: id },
    h("label", { for: safeId }, label),
    control({ id: safeId, "aria-describedby": `${safeId}-about`, "aria-invalid": problems.length > 0 || null }),
    about(labelling),
  );
}

/** @param {Labelling} labelling */
function about({ id, hint, problems = [] }) {
  return h(
    "div",
    { id: `${controlId(id)}-about` },
    hint && h("p.hint", {}, hint),
    problems.map((problem) => h("p.problem", {}, prose(problem))),
  );
}

/**
 * @param {Labelling} labelling
 * @param {Named[]} options
 * @param {string} value
 * @param {(value: string) => void} onInput
 */
export function selectControl(labelling, options, value, onInput) {
  const hint = options.find(({ id }) => id === value)?.description ?? labelling.hint;
  return labelled({ ...labelling, hint }, (properties) =>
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
 * @param {View} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 * @param {Properties} [extra]
 */
export function checkbox(label, checked, onChange, extra = {}) {
  return h(
    "label.checkbox",
    { key: extra.key },
    h("input", { type: "checkbox", ...extra, checked, onInput: (value) => onChange(value === "true") }),
    label,
  );
}

/**
 * @param {Labelling} labelling
 * @param {Named[]} options
 * @param {string[]} chosen
 * @param {(chosen: string[]) => void} onChange
 * @param {{isFull?: boolean, above?: View}} [more] When it is full, no further option can be checked.
 */
export function checkboxGroup(labelling, options, chosen, onChange, { isFull = false, above } = {}) {
  /** @param {Named} option */
  const box = ({ id, name, description }) =>
    checkbox(
      h("span", {}, name, description && [" ", h("span.note", {}, description)]),
      chosen.includes(id),
      (checked) => onChange(checked ? [...chosen, id] : chosen.filter((other) => other !== id)),
      { key: id, disabled: isFull && !chosen.includes(id) },
    );
  return h(
    "fieldset.control",
    { key: labelling.id, "aria-describedby": `${controlId(labelling.id)}-about` },
    h("legend", {}, labelling.label),
    above,
    h("div.checkboxes", {}, options.map(box)),
    about(labelling),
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
  const labelling = { id: `input-${input.key}`, label: input.label, hint: input.description, problems };
  const text = answers.text(input);
  if (input.type === "boolean") {
    return h(
      "div.control.is-checkbox",
      { key: labelling.id },
      checkbox(input.label, text === "true", (checked) => onInput(String(checked)), {
        "aria-describedby": `${controlId(labelling.id)}-about`,
      }),
      about(labelling),
    );
  }
  if (input.options?.length) {
    const distinct = input.options.map(String).filter((option) => !(option in input.synonyms));
    const options = distinct.map((option) => ({ id: option, name: optionLabel(input, option) ?? optionName(option) }));
    if (input.type === "tags") {
      const chosen = splitTags(text).map((tag) => input.synonyms[tag] ?? tag);
      return checkboxGroup(labelling, options, chosen, (tags) => onInput(tags.join(", ")));
    }
    return selectControl(labelling, options, input.synonyms[text] ?? text, onInput);
  }
  /** @param {string | null} more */
  const hinting = (more) => ({ ...labelling, hint: [input.description, more].filter(Boolean).join(" · ") });
  if (input.type === "tags") return textControl(hinting(phrase("Put commas between them.")), text, onInput);
  if (input.type === "text") return textControl(labelling, text, onInput);
  const number = { type: "number", min: input.min, max: input.max, step: input.type === "integer" ? 1 : "any" };
  return textControl(hinting(rangeInWords(input)), text, onInput, number);
}
