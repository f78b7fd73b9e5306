// Upright bars side by side, for the odds of dice and of actions.

import { h } from "../core/dom.js";

/** @import { Properties, View } from "../core/dom.js" */

const MOST_LABELS = 10;

/**
 * @typedef {object} Column
 * @property {number} share
 * @property {string} label What stands below it, if there is room.
 * @property {View} [above]
 * @property {Properties} [properties]
 */

/**
 * The highest column fills the chart's height.
 * @param {Column[]} columns
 * @param {boolean} isRoomy Whether every column has room for its label.
 * @param {Properties} properties
 */
export function columnChart(columns, isRoomy, properties) {
  const highest = Math.max(...columns.map(({ share }) => share));
  const labelEvery = isRoomy ? 1 : Math.ceil(columns.length / MOST_LABELS);
  return h(
    "div.chart",
    { class: isRoomy && "is-roomy", ...properties },
    columns.map((column, index) =>
      h(
        "div.column",
        { ...column.properties, style: { "--share": column.share / highest } },
        column.above,
        h("span.column-bar"),
        h("span.column-total", {}, index % labelEvery === 0 && column.label),
      ),
    ),
  );
}
