// Draws the server's answer: the refusals, and a chart for each field.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { show } from "../core/words.js";
import { empty } from "../parts/page.js";
import { likelihoodOf } from "./chances.js";
import { outcomeChart, outcomeLines } from "./outcomes.js";

/** @import { ActionOdds, FieldOdds } from "../types.js" */

/** @typedef {{title: string, valueName: (value: string) => string}} FieldWords */

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/;

/**
 * @param {ActionOdds} odds
 * @param {(path: string) => FieldWords} wordsOf
 * @param {(message: string) => string} reword
 */
export function reportView(odds, wordsOf, reword) {
  // What the dice decide comes before what is certain.
  const isCertain = (/** @type {FieldOdds} */ field) => Number(Object.keys(field.odds).length === 1);
  const fields = Object.entries(odds.of).sort(([, one], [, other]) => isCertain(one) - isCertain(other));
  const refusals = Object.entries(odds.refusals).map(([code, chance]) => ({
    name: reword(odds.reasons?.[code] ?? code),
    likelihood: likelihoodOf(chance, odds.refusalIntervals?.[code]),
  }));
  return [
    refusals.length > 0 &&
      h("div.odds-field.refusals", {}, h("h4", {}, phrase("Refusals")), outcomeLines(phrase("Refusals"), refusals)),
    fields.map(([path, field]) => fieldView(path, field, wordsOf(path))),
    fields.length + refusals.length === 0 && empty(phrase("It changes no field that can be charted.")),
  ];
}

/**
 * @param {string} path
 * @param {FieldOdds} field
 * @param {FieldWords} words
 */
function fieldView(path, field, { title, valueName }) {
  const outcomes = Object.entries(field.odds).map(([value, chance]) => ({
    name: valueName(value),
    number: NUMBER.test(value) ? Number(value) : undefined,
    likelihood: likelihoodOf(chance, field.intervals?.[value]),
  }));
  // An object lists its keys from 0 upward first, and only then the negative ones and those with a point.
  outcomes.sort(({ number: one = Infinity }, { number: other = Infinity }) => (one === other ? 0 : one - other));
  return h(
    "div.odds-field",
    { key: path },
    h("header", {}, h("h4", {}, title), h("span.note", {}, meanInWords(field))),
    outcomeChart(title, outcomes),
  );
}

/** @param {FieldOdds} field */
function meanInWords({ mean, meanInterval }) {
  if (mean == null) return null;
  const [min, max] = (meanInterval ?? []).map(rounded);
  if (!min || !max) return phrase("Mean {mean}", { mean: rounded(mean) });
  return phrase("Mean ≈ {mean} ({min} to {max})", { mean: rounded(mean), min, max });
}

/**
 * A small mean keeps two digits, so that it does not read 0.
 * @param {number} value
 */
function rounded(value) {
  return show(Number(Math.abs(value) < 0.1 ? value.toPrecision(2) : value.toFixed(2)));
}
