// Tracks and clocks: a number drawn as so many filled parts of a whole.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { Vocabulary } from "../core/vocabulary.js";
import { humanize, show } from "../core/words.js";
import { button } from "../parts/page.js";
import { reasonAgainst } from "./actions.js";
import { descriptionOf } from "./descriptions.js";
import { labelOf } from "./fields.js";
import { gaugeShape, hasParts } from "./gauge-shapes.js";
import { askForValue, levelOf, setGauge, setterOf } from "./gauge-steps.js";
import { isPinned } from "./pins.js";
import { rowButtons, rowListFrame, titledRows } from "./rows.js";

/** @import { View } from "../core/dom.js" */
/** @import { LayoutView } from "../types.js" */
/** @import { Context } from "./context.js" */
/** @import { Level } from "./gauge-shapes.js" */
/** @import { Gauge } from "./gauge-steps.js" */

/** @param {Level} level */
const more = ({ value, max }) => (value < max ? Math.floor(value) + 1 : value);
/** @param {Level} level */
const less = ({ value }) => (value > 0 ? Math.ceil(value) - 1 : value);

/** @type {Map<string, (level: Level) => number>} The keys of a slider. */
const KEYS = new Map([
  ["ArrowRight", more],
  ["ArrowUp", more],
  ["ArrowLeft", less],
  ["ArrowDown", less],
  ["Home", () => 0],
  ["End", ({ max }) => max],
]);

/**
 * @param {Context} context
 * @param {LayoutView[]} nodes Neighbours of one type.
 * @param {string | null} within
 */
export function gaugesView(context, nodes, within) {
  return h(
    "div.gauges",
    // A gauge keeps the focus when its change makes something above it appear.
    { key: nodes[0]?.key ?? "" },
    nodes.map((node) =>
      node.list
        ? rowGauges(context, node)
        : gaugeView(context, { node, label: node.label ?? labelOf(context, node.key ?? "") }, { within }),
    ),
  );
}

/**
 * @param {Context} context
 * @param {LayoutView} node
 */
function rowGauges(context, node) {
  const list = context.framework.lists.find(({ key }) => key === node.list);
  if (!list) return null;
  const gauges = titledRows(context, list).map(({ row, title }) =>
    gaugeView(context, { node, label: title, row: String(row.id) }, { tools: rowButtons(context, list, row, title) }),
  );
  return rowListFrame(context, list, node.label ?? list.label ?? humanize(list.key), h("div.gauges", {}, gauges));
}

/**
 * @param {Context} context
 * @param {Gauge} gauge
 * @param {{within?: string | null, tools?: View}} options
 */
function gaugeView(context, gauge, { within, tools }) {
  const { sheet, why } = context;
  const { node, label, row } = gauge;
  const subject = { element: sheet.id, field: node.key ?? "", row };
  const fullLabel = within ? `${within}: ${label}` : label;
  const level = levelOf(sheet, gauge);
  const text = level ? phrase("{count} of {max}", { count: show(level.value), max: level.max }) : phrase("error");
  return h(
    "div.gauge",
    { key: row ?? subject.field, class: node.type === "clock" ? "is-clock" : "is-track" },
    button(label, why.opener(subject, fullLabel), {
      class: "gauge-label",
      title: descriptionOf(context, subject),
      "aria-label": `${fullLabel} ${text}`,
      "aria-expanded": why.isAbout(subject),
    }),
    level && control(context, gauge, level, { name: fullLabel, text }),
    h(
      "span.gauge-count",
      { class: !level && "error" },
      text,
      isPinned(sheet, subject) && h("span.pin-mark", {}, phrase("pinned")),
    ),
    tools && h("div.gauge-tools", {}, tools),
  );
}

/**
 * A slider if the value can be set, and else a meter.
 * @param {Context} context
 * @param {Gauge} gauge
 * @param {Level} level
 * @param {{name: string, text: string}} spoken
 */
function control(context, gauge, level, { name, text }) {
  const { type } = gauge.node;
  const setter = setterOf(context, gauge);
  const reason = setter?.action && reasonAgainst(context, setter.action);
  const usable = reason ? undefined : setter;
  const ask = () => usable && askForValue(context, gauge, usable);
  /** @param {number} part */
  const onPart = (part) => usable && setGauge(context, gauge, usable, () => (part === level.value ? part - 1 : part));
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const wish = KEYS.get(event.key);
    if (!usable || (!wish && event.key !== "Enter") || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // Each change is a step in the history, which a held key would flood.
    if (event.repeat) return;
    if (wish) setGauge(context, gauge, usable, wish);
    else ask();
  };
  return h(
    "div.gauge-shape",
    {
      class: usable && "is-usable",
      role: setter ? "slider" : "meter",
      tabindex: setter ? 0 : null,
      title: reason && Vocabulary.ofWorld(context.world).reword(reason),
      "aria-label": name,
      "aria-valuemin": 0,
      "aria-valuemax": level.max,
      "aria-valuenow": Math.max(0, Math.min(level.value, level.max)),
      "aria-valuetext": text,
      "aria-disabled": reason ? true : null,
      onClick: hasParts(type, level.max) ? undefined : ask,
      onKey,
    },
    gaugeShape(type, level, onPart),
  );
}
