// The game master's override of a value that a rule works out.

import { h } from "../core/dom.js";
import { Failure } from "../core/failure.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { Answers } from "../forms/answers.js";
import { inputControl } from "../forms/controls.js";
import { button } from "../parts/page.js";
import { changeAfterAsking, changeNow } from "../steps/changes.js";
import { stepOf } from "./context.js";

/** @import { InputView, SheetView, Value } from "../types.js" */
/** @import { Actor } from "./context.js" */
/** @import { Asked, Subject } from "./why.js" */

/** @param {Subject} subject */
function pinKey({ field, row }) {
  return row ? `${row}.${field}` : field;
}

/**
 * @param {SheetView} sheet
 * @param {Subject} subject
 */
export function isPinned(sheet, subject) {
  return pinKey(subject) in sheet.pins;
}

/**
 * @param {Actor} actor
 * @param {Asked} asked
 */
export function pinButtons(actor, asked) {
  const { subject, root } = asked;
  const hasPin = isPinned(actor.sheet, subject);
  // The sheet lists only the element's own fields, so for a row's the explanation tells.
  const isDerived = subject.row ? root?.kind === "rule" : actor.sheet.derived.includes(subject.field);
  const unpin = stepOf(actor, () => ({ unpin: [pinKey(subject)] }));
  return (
    (isDerived || hasPin) &&
    h(
      "div.buttons",
      {},
      button(hasPin ? phrase("Change the pin") : phrase("Pin a value"), () => askForPin(actor, asked), {
        class: "action",
        "aria-haspopup": "dialog",
      }),
      hasPin && button(phrase("Unpin"), () => changeNow(actor.session, unpin), { class: "action" }),
    )
  );
}

/**
 * @param {Actor} actor
 * @param {Asked} asked
 */
function askForPin(actor, { subject, label, root }) {
  const now = root?.value;
  const input = inputFor(label, now);
  const answers = new Answers(redraw);
  const body = () => [
    h("p.note", {}, phrase("The value stands in for the rule until it is unpinned. All that depends on it follows.")),
    inputControl(input, answers),
  ];
  const value = () => {
    const typed = answers.values([input])[input.key];
    if (typed === undefined) throw Failure.refusing("input.missing", phrase("{label} needs a value", { label }));
    return isPlain(now) ? typed : parseJson(String(typed));
  };
  changeAfterAsking(
    actor.session,
    { title: phrase("Pin {label}", { label }), confirm: phrase("Pin"), body, labels: { [subject.field]: label } },
    stepOf(actor, () => ({ pin: { [pinKey(subject)]: value() } })),
  );
}

/**
 * @param {Value | undefined} value
 * @returns {value is boolean | number | string}
 */
function isPlain(value) {
  return value !== undefined && typeof value !== "object";
}

/**
 * A pin has the type of the value that it replaces.
 * @param {string} label
 * @param {Value | undefined} now Nothing if its rule fails.
 * @returns {InputView}
 */
function inputFor(label, now) {
  const input = { key: "pin", label, min: null, max: null, options: null, synonyms: {} };
  if (typeof now === "boolean") return { ...input, type: "boolean", default: now };
  if (typeof now === "number") return { ...input, type: "number", default: now };
  if (typeof now === "string") return { ...input, type: "text", default: now };
  return { ...input, type: "text", default: JSON.stringify(now) ?? null, description: phrase("Write it as JSON.") };
}

/**
 * What is no JSON goes as a text, for the server to take or refuse.
 * @param {string} text
 * @returns {Value}
 */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
