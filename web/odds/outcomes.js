// Draws the outcomes of one field: a few as lines with their figures, and many as columns.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { show } from "../core/words.js";
import { columnChart } from "../parts/chart.js";
import { bar } from "../parts/page.js";
import { detailOf, either, percentOf, shareOf } from "./chances.js";

/** @import { Likelihood } from "./chances.js" */

/** @typedef {{name: string, likelihood: Likelihood, number?: number}} Outcome */

const MOST_LINES = 14;
const MOST_COLUMNS = 50;

/**
 * @param {string} title
 * @param {Outcome[]} outcomes Numbers must be rising.
 */
export function outcomeChart(title, outcomes) {
  if (outcomes.length <= MOST_LINES) return outcomeLines(title, outcomes);
  const isWhole = outcomes.every(({ number }) => Number.isSafeInteger(number));
  return [
    isWhole ? columns(title, outcomes) : outcomeLines(title, likeliestFirst(outcomes).slice(0, MOST_LINES)),
    h(
      "details.more",
      {},
      h("summary", {}, phrase("All {count} outcomes", { count: outcomes.length })),
      outcomeLines(title, outcomes),
    ),
  ];
}

/**
 * @param {string} title
 * @param {Outcome[]} outcomes
 */
export function outcomeLines(title, outcomes) {
  const highest = outcomes.reduce((most, { likelihood }) => Math.max(most, shareOf(likelihood)), 0);
  return h(
    "div.outcomes",
    { role: "group", "aria-label": title, onKey: moveFocus },
    outcomes.map((outcome, index) => {
      const { name, likelihood } = outcome;
      return h(
        "div.outcome",
        barProperties(outcome, index),
        h("span.outcome-name", {}, name),
        bar(shareOf(likelihood) / highest),
        h("span.outcome-share", {}, percentOf(likelihood)),
        likelihood.isExact ? tip(outcome) : h("span.outcome-interval", {}, detailOf(likelihood)),
      );
    }),
  );
}

/**
 * @param {string} title
 * @param {Outcome[]} outcomes
 */
function columns(title, outcomes) {
  const bands = bandsOf(outcomes);
  const [highest] = likeliestFirst(bands.flatMap(({ outcome }) => outcome ?? []));
  const drawn = bands.map(({ from, outcome }, index) => ({
    label: show(from),
    share: outcome ? shareOf(outcome.likelihood) : 0,
    above: outcome && tip(outcome),
    properties: outcome ? barProperties(outcome, index) : { class: "is-impossible", "aria-hidden": true },
  }));
  return [
    columnChart(drawn, false, { role: "group", "aria-label": title, onKey: moveFocus }),
    highest &&
      h(
        "p.note",
        {},
        phrase("The likeliest is {outcome}, with {chance}.", {
          outcome: highest.name,
          chance: percentOf(highest.likelihood),
        }),
      ),
  ];
}

/**
 * Ranges of equal width. One without an outcome is kept, so that the axis stays to scale.
 * @param {Outcome[]} outcomes
 */
function bandsOf(outcomes) {
  const [lowest = 0, highest = 0] = [outcomes[0]?.number, outcomes.at(-1)?.number];
  const width = Math.ceil((highest - lowest + 1) / MOST_COLUMNS);
  return Array.from({ length: Math.floor((highest - lowest) / width) + 1 }, (_, index) => {
    const from = lowest + index * width;
    const within = outcomes.filter(({ number = 0 }) => number >= from && number < from + width);
    const [first, last] = [within[0], within.at(-1)];
    if (!first || !last || first === last) return { from, outcome: first };
    const name = phrase("{min} to {max}", { min: first.name, max: last.name });
    return { from, outcome: { name, likelihood: within.map(({ likelihood }) => likelihood).reduce(either) } };
  });
}

/** @param {Outcome[]} outcomes */
function likeliestFirst(outcomes) {
  return [...outcomes].sort((one, other) => shareOf(other.likelihood) - shareOf(one.likelihood));
}

/** @param {Outcome} outcome */
function inWords({ name, likelihood }) {
  const detail = detailOf(likelihood);
  return `${name}: ${percentOf(likelihood)}${detail ? ` (${detail})` : ""}`;
}

/** @param {Outcome} outcome */
function tip(outcome) {
  return h("span.outcome-tip", {}, inWords(outcome));
}

/**
 * A chart is one stop for the Tab key, however many bars it has.
 * @param {Outcome} outcome
 * @param {number} index
 */
function barProperties(outcome, index) {
  return { role: "img", "aria-label": inWords(outcome), tabindex: index === 0 ? 0 : -1 };
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  if (!(event.currentTarget instanceof Element) || event.altKey || event.ctrlKey || event.metaKey) return;
  const bars = [...event.currentTarget.querySelectorAll("[role=img]")];
  const at = bars.findIndex((one) => one === event.target);
  /** @type {Record<string, number>} */
  const places = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0 };
  const place = event.key === "End" ? bars.length - 1 : places[event.key];
  if (place === undefined) return;
  event.preventDefault();
  const next = bars[place];
  if (next instanceof HTMLElement) next.focus();
}
