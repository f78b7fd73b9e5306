// What a track or a clock reads, and the step that sets it.

import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { Answers } from "../forms/answers.js";
import { inputControl } from "../forms/controls.js";
import { changeAfterAsking, stepQuietly } from "../steps/changes.js";
import { askToAct } from "./actions.js";
import { latestSheet, stepOf } from "./context.js";

/** @import { Session } from "../core/session.js" */
/** @import { ActionView, Command, InputView, LayoutView, SheetView } from "../types.js" */
/** @import { Actor } from "./context.js" */
/** @import { Level } from "./gauge-shapes.js" */

/** @typedef {{node: LayoutView, label: string, row?: string}} Gauge A track or a clock, of the element or of a row. */
/** @typedef {{input: InputView, step: (value: number) => Command, action?: ActionView}} Setter */

/** @type {WeakMap<Session, Promise<boolean>>} The last wish, which gives whether it went through. */
const waiting = new WeakMap();

/**
 * Nothing if the rule of the value or of its maximum fails, or gives no number.
 * @param {SheetView} sheet
 * @param {Gauge} gauge
 * @returns {Level | null}
 */
export function levelOf(sheet, { node, row }) {
  const cells = sheet.rows[node.list ?? ""]?.find(({ id }) => id === row);
  const read = (/** @type {string} */ key) => (row ? cells?.[key] : (sheet.values[key] ?? sheet.modifiers[key]));
  const [value, max] = [read(node.key ?? ""), typeof node.max === "string" ? read(node.max) : node.max];
  return typeof value === "number" && typeof max === "number" ? { value, max: Math.max(0, Math.floor(max)) } : null;
}

/**
 * Nothing if the gauge can only be read.
 * @param {Actor} actor
 * @param {Gauge} gauge
 * @returns {Setter | undefined}
 */
export function setterOf({ framework }, { node, row }) {
  if (node.action) {
    const action = framework.actions.find(({ id }) => id === node.action);
    const [input, choice] = [action?.parameters[0], action?.choices[0]];
    if (!action || !input) return undefined;
    const choose = row && choice ? { [choice]: row } : {};
    return { input, action, step: (value) => ({ action: action.id, parameters: { [input.key]: value }, choose }) };
  }
  const list = framework.lists.find(({ key }) => key === node.list);
  const input = (row ? list?.columns : framework.inputs)?.find(({ key }) => key === node.key);
  if (!input) return undefined;
  if (!row) return { input, step: (value) => ({ edit: { [input.key]: value } }) };
  if (!list?.editable || list.fixed?.includes(input.key)) return undefined;
  return { input, step: (value) => ({ setRow: row, parameters: { [input.key]: value } }) };
}

/**
 * Keys come faster than answers, so each wish waits for the one before and starts from what the rules made of that.
 * A refusal drops those that wait, or they would hide it.
 * @param {Actor} actor
 * @param {Gauge} gauge
 * @param {Setter} setter
 * @param {(level: Level) => number} wish
 */
export function setGauge(actor, gauge, setter, wish) {
  const { session } = actor;
  const send = async () => {
    const level = levelOf(latestSheet(actor), gauge);
    if (!level) return false;
    const value = wish(level);
    if (value === level.value) return true;
    const step = setter.step(value);
    if (setter.action && needsMore(setter.action, step)) {
      askToAct(actor, setter.action, gauge.label, step);
      return false;
    }
    return stepQuietly(session, { element: actor.sheet.id, ...step });
  };
  const turn = (waiting.get(session) ?? Promise.resolve(true)).then((goesOn) => goesOn && send());
  waiting.set(session, turn);
  void turn.finally(() => waiting.get(session) === turn && waiting.delete(session));
}

/**
 * For a gauge whose parts are too many to click, and for a value beyond the last part.
 * @param {Actor} actor
 * @param {Gauge} gauge
 * @param {Setter} setter
 */
export function askForValue(actor, gauge, { input, action, step }) {
  const value = levelOf(actor.sheet, gauge)?.value ?? 0;
  if (action) return askToAct(actor, action, gauge.label, step(value));
  const answers = new Answers(redraw, { [input.key]: value });
  const body = () => inputControl(input, answers);
  changeAfterAsking(
    actor.session,
    { title: gauge.label, confirm: phrase("Save"), body, inputs: [input] },
    (version) => {
      const typed = answers.changes([input])[input.key];
      if (typed === undefined) return Promise.resolve(phrase("Nothing was changed."));
      return stepOf(actor, () => step(Number(typed)))(version);
    },
  );
}

/**
 * Whether the action asks for something that the gauge does not give.
 * @param {ActionView} action
 * @param {Command} step
 */
function needsMore({ parameters, choices, choiceCounts }, { choose = {} }) {
  return (
    parameters.slice(1).some((input) => input.default === null) ||
    choices.some((key) => !Object.hasOwn(choose, key) && !choiceCounts?.[key]?.optional)
  );
}
