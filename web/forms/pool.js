// One pool of the creation form, by whichever method is chosen.

import { h } from "../core/dom.js";
import { phrase, phraseView } from "../core/phrases.js";
import { humanize } from "../core/words.js";
import { prose } from "../parts/diagnostics.js";
import { faces } from "../parts/dice.js";
import { bar, button, card, empty } from "../parts/page.js";
import { inputControl, labelled, rangeInWords, selectControl } from "./controls.js";

/** @import { InputView, MethodView, Points, PoolView, Roll } from "../types.js" */
/** @import { Answers } from "./answers.js" */

/**
 * @typedef {object} PoolForm
 * @property {PoolView} pool
 * @property {InputView[]} inputs
 * @property {InputView | undefined} methodInput
 * @property {MethodView} method
 * @property {Answers} answers
 * @property {Roll[]} rolls The latest.
 * @property {Roll[][]} log Every attempt.
 * @property {Points | undefined} points
 * @property {(key: string) => string[]} problemsOf
 * @property {(() => void) | null} roll None in an edit, which cannot roll.
 */

/**
 * The values to hand out, for the methods that have some.
 * @param {PoolForm} form
 */
function totalsOf({ method, rolls }) {
  return method.name === "roll" ? rolls.map((roll) => roll.total) : method.values;
}

/**
 * Gives a pool's inputs values that its method can start from, and keeps those that already are.
 * @param {PoolForm} form
 */
export function startPool(form) {
  const { inputs, answers, method } = form;
  const totals = totalsOf(form);
  if (totals) {
    const isHandedOut =
      inputs
        .map((input) => answers.text(input))
        .sort()
        .join() === totals.map(String).sort().join();
    if (!isHandedOut) inputs.forEach((input, index) => answers.fill(input, String(totals[index] ?? "")));
    return;
  }
  for (const input of inputs) {
    const { min, max } = rangeOf(input, method);
    answers.fill(input, String(clamp(Number(answers.text(input)), min, max)));
  }
}

/** @type {(value: number, min: number | null, max: number | null) => number} */
const clamp = (value, min, max) => Math.min(Math.max(value, min ?? -Infinity), max ?? Infinity);

/**
 * @param {InputView} input
 * @param {MethodView} method
 */
function rangeOf(input, method) {
  return {
    min: method.min == null ? input.min : clamp(method.min, input.min, null),
    max: method.max == null ? input.max : clamp(method.max, null, input.max),
  };
}

/**
 * @param {PoolForm} form
 * @param {(text: string) => void} onMethod
 */
export function poolCard(form, onMethod) {
  const { pool, methodInput, method, inputs, answers, problemsOf } = form;
  const totals = totalsOf(form);
  const isUnrolled = totals?.length === 0;
  return card(
    pool.label ?? humanize(pool.id),
    h(
      "div.pool-head",
      {},
      methodInput && inputControl(methodInput, answers, { problems: problemsOf(methodInput.key), onInput: onMethod }),
      h("div", { role: "status" }, pointsLeft(form.points)),
    ),
    method.name === "roll" && rollPanel(form),
    totals &&
      !isUnrolled &&
      h("p.hint", {}, phrase("Give each value its place. Choosing one that is taken swaps the two.")),
    !isUnrolled &&
      h(
        "div.pool-inputs",
        {},
        inputs.map((input) => (totals ? assignment(form, input, totals) : stepper(form, input))),
      ),
    h(
      "div",
      { "aria-live": "polite" },
      problemsOf(pool.id).map((problem) => h("p.problem", {}, prose(problem))),
    ),
  );
}

/** @param {Points | undefined} points */
export function pointsLeft(points) {
  if (points?.budget == null || points.spent == null) return null;
  const left = points.budget - points.spent;
  return h(
    "p.points",
    { class: left < 0 && "is-over" },
    h("span", {}, pointsInWords(left, points.budget)),
    bar(points.spent / points.budget, left < 0 ? "error" : null),
  );
}

/**
 * @param {number} left
 * @param {number} budget
 */
function pointsInWords(left, budget) {
  if (left < 0) {
    const over = left === -1 ? phrase("1 point") : phrase("{count} points", { count: -left });
    return phraseView("{points} over the budget of {budget}", { points: h("strong", {}, over), budget });
  }
  const gaps = { left: h("strong", {}, left), budget };
  return budget === 1 ? phraseView("{left} of 1 point left", gaps) : phraseView("{left} of {budget} points left", gaps);
}

/** @param {PoolForm} form */
function rollPanel({ method, rolls, log, roll }) {
  const isRolled = rolls.length > 0;
  return h(
    "div.roll-panel",
    {},
    roll &&
      h(
        "div.buttons",
        {},
        button(isRolled ? phrase("Reroll all") : phrase("Roll values"), roll, { class: !isRolled && "primary" }),
        h(
          "span.note",
          {},
          phraseView("The server rolls {dice} for each value and logs every attempt.", {
            dice: h("code", {}, method.dice),
          }),
        ),
      ),
    !roll && !isRolled && empty(phrase("Values are rolled only at creation, and these were not.")),
    h(
      "div",
      { "aria-live": "polite" },
      isRolled &&
        h(
          "ul.rolls",
          { "aria-label": phrase("Rolled totals") },
          rolls.map((one) => h("li", {}, h("strong", {}, one.total), faces(one))),
        ),
    ),
    log.length > 1 &&
      h(
        "details.more",
        {},
        h("summary", {}, phrase("Log of {count} attempts", { count: log.length })),
        h(
          "ol.roll-log",
          {},
          log.map((attempt) => h("li", {}, attempt.map((one) => one.total).join(", "))),
        ),
      ),
  );
}

/**
 * @param {PoolForm} form
 * @param {InputView} input
 * @param {number[]} totals
 */
function assignment({ inputs, answers, problemsOf }, input, totals) {
  const options = [...new Set(totals)]
    .sort((a, b) => b - a)
    .map((total) => ({ id: String(total), name: String(total) }));
  /** @param {string} total */
  const swap = (total) => {
    const holder = inputs.find((other) => other !== input && answers.text(other) === total);
    if (holder) answers.fill(holder, answers.text(input));
    answers.set(input, total);
  };
  return selectControl(
    { id: `input-${input.key}`, label: input.label, hint: input.description, problems: problemsOf(input.key) },
    options,
    answers.text(input),
    swap,
  );
}

/**
 * @param {PoolForm} form
 * @param {InputView} input
 */
function stepper({ method, answers, problemsOf }, input) {
  const { min, max } = rangeOf(input, method);
  const text = answers.text(input);
  const cost = method.costs?.[text];
  const price = cost !== undefined && phrase("costs {cost}", { cost });
  const hint = [input.description, rangeInWords({ min, max }), price].filter(Boolean).join(" · ");
  /** @type {(label: string, name: string, by: number) => ReturnType<typeof button>} */
  const step = (label, name, by) => {
    const next = String(clamp(Number(text) + by, min, max));
    // The arrow keys do the same in the field, so these need no tab stop.
    return button(label, () => answers.set(input, next), {
      "aria-label": name,
      "aria-disabled": next === text,
      tabindex: -1,
      "data-repeats": true,
    });
  };
  return labelled(
    { id: `input-${input.key}`, label: input.label, hint, problems: problemsOf(input.key) },
    (properties) =>
      h(
        "div.stepper",
        {},
        step("−", phrase("Lower {label}", { label: input.label }), -1),
        h("input", {
          ...properties,
          type: "number",
          min,
          max,
          value: text,
          onInput: (typed) => answers.set(input, typed),
        }),
        step("+", phrase("Raise {label}", { label: input.label }), 1),
      ),
  );
}
