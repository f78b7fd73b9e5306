// Draws a layout tree. A layout says only what belongs together, so the look follows from its shape.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { show } from "../core/words.js";
import { foldedCard } from "../parts/page.js";
import { actionButtons } from "./actions.js";
import { fieldView, valueOf } from "./fields.js";
import { gaugesView } from "./gauges.js";
import { isGauge, leavesOf, showsValue } from "./layouts.js";
import { listView } from "./lists.js";
import { isEmptyLeaf } from "./pruning.js";

/** @import { View } from "../core/dom.js" */
/** @import { LayoutView } from "../types.js" */
/** @import { Context } from "./context.js" */

/** More fields than this, one below the other, read better as lines than as tiles. */
const MOST_TILES = 6;

/**
 * @param {Context} context
 * @param {LayoutView} layout
 */
export function frameView(context, layout) {
  const nodes = layout.type === "stack" && !layout.label ? (layout.children ?? []) : [layout];
  return runsOf(nodes, (node) => node.type === "section").map((run) => {
    if (run[0]?.type === "section") return columns(run.map((node) => section(context, node)));
    const content = stack(context, run, null);
    return isSomething(content) && h("div.card.loose", {}, content);
  });
}

/**
 * Halved by count and not by height, so that no section jumps across when another grows or folds.
 * @param {View[]} sections
 */
function columns(sections) {
  const half = Math.ceil(sections.length / 2);
  return h(
    "div.sections",
    {},
    [sections.slice(0, half), sections.slice(half)].map((column) => column.length > 0 && h("div.stack", {}, column)),
  );
}

/**
 * @param {View} view
 * @returns {boolean}
 */
function isSomething(view) {
  return Array.isArray(view) ? view.some(isSomething) : Boolean(view);
}

/**
 * Splits nodes into runs of neighbours of one kind.
 * @param {LayoutView[]} nodes
 * @param {(node: LayoutView) => unknown} kindOf
 */
function runsOf(nodes, kindOf) {
  /** @type {LayoutView[][]} */
  const runs = [];
  for (const node of nodes) {
    const run = runs.at(-1);
    if (run?.[0] && kindOf(run[0]) === kindOf(node)) run.push(node);
    else runs.push([node]);
  }
  return runs;
}

/**
 * A section with nothing in it, like a fighter's magic, starts folded.
 * @param {Context} context
 * @param {LayoutView} node
 */
function section(context, node) {
  const values = leavesOf(node).filter(showsValue);
  // Folding would take away the boxes that the player is about to tick.
  const isIdle = values.length > MOST_TILES && values.every((leaf) => !isGauge(leaf) && isEmptyLeaf(context, leaf));
  return foldedCard(
    node.label ?? "",
    { open: !isIdle || context.showsEmpty, note: isIdle && phrase("Nothing yet") },
    stack(context, node.children ?? [], null),
  );
}

/**
 * A labelled row of one or two fields, such as a score and its modifier.
 * @param {LayoutView} node
 */
function isStat({ type, label, children }) {
  return (
    type === "row" &&
    Boolean(label) &&
    (children ?? []).length <= 2 &&
    (children ?? []).every((child) => child.type === "field")
  );
}

/**
 * @param {Context} context
 * @param {LayoutView[]} nodes
 * @param {string | null} within
 * @param {{inRow?: boolean}} [options]
 * @returns {View}
 */
function stack(context, nodes, within, { inRow = false } = {}) {
  // The page's heading already is the name.
  const isHeading = context.sheet.name.startsWith(show(valueOf(context, "name")));
  const shown = nodes.filter(({ type, key }) => !(type === "field" && key === "name" && isHeading));
  return runsOf(shown, (node) => (isStat(node) ? "stat" : node.type)).map((run) => {
    const [first] = run;
    if (first && isStat(first))
      return h(
        "div.stats",
        {},
        run.map((node) => group(context, node)),
      );
    if (first && isGauge(first)) return gaugesView(context, run, within);
    switch (first?.type) {
      case "field":
        return fields(context, run, within, inRow);
      case "action":
        return actionButtons(context, run);
      case "list": {
        const lists = run.map((node) => listView(context, node));
        return isSomething(lists) && h(inRow ? "div.lists" : "div.stack", {}, lists);
      }
      case "text":
        return run.map(({ label }) => h("p.frame-text", {}, label));
      default:
        return run.map((node) => group(context, node));
    }
  });
}

/**
 * @param {Context} context
 * @param {LayoutView[]} nodes
 * @param {string | null} within
 * @param {boolean} inRow
 */
function fields(context, nodes, within, inRow) {
  const look = inRow || nodes.length <= MOST_TILES ? "tile" : "line";
  return h(
    `div.${look}s`,
    {},
    nodes.map(({ key, label, format }) => fieldView(context, look, key ?? "", { label, within, format })),
  );
}

/**
 * @param {Context} context
 * @param {LayoutView} node
 */
function group(context, { type, label = null, children }) {
  const content = stack(context, children ?? [], label, { inRow: type === "row" });
  return (
    isSomething(content) &&
    h(
      "div.group",
      { class: type === "row" && "is-row", role: label ? "group" : null, "aria-label": label },
      label && h("h3.label", {}, label),
      content,
    )
  );
}
