// The layouts that no file declares: the default one, and what a frame leaves out.

import { phrase } from "../core/phrases.js";

/** @import { FrameworkView, LayoutView, SheetView } from "../types.js" */

/**
 * @param {LayoutView} node
 * @returns {LayoutView[]}
 */
export function leavesOf(node) {
  return node.children?.length ? node.children.flatMap(leavesOf) : [node];
}

/** @param {LayoutView} node */
export function isGauge({ type, max }) {
  // Without a maximum, these are types of the author's own.
  return (type === "track" || type === "clock") && max != null;
}

/** @param {LayoutView} node */
export function showsValue(node) {
  return node.type === "field" || node.type === "list" || isGauge(node);
}

/**
 * All that a sheet has and a layout does not show, by kind.
 * @param {FrameworkView} framework
 * @param {SheetView} sheet
 * @param {LayoutView | null} layout
 */
export function leftOut(framework, sheet, layout) {
  const leaves = layout ? leavesOf(layout) : [];
  const shown = new Set(leaves.map((node) => `${isGauge(node) && !node.list ? "field" : node.type} ${node.key}`));
  /** @type {(type: LayoutView["type"], keys: string[]) => LayoutView[]} */
  const nodes = (type, keys) => keys.filter((key) => !shown.has(`${type} ${key}`)).map((key) => nodeOf(type, { key }));
  return {
    fields: nodes("field", Object.keys(sheet.values)),
    modifiers: nodes("field", Object.keys(sheet.modifiers)),
    lists: nodes(
      "list",
      framework.lists.map(({ key }) => key),
    ),
    actions: nodes(
      "action",
      framework.actions.map(({ id }) => id),
    ),
  };
}

/**
 * @param {FrameworkView} framework
 * @param {SheetView} sheet
 * @returns {LayoutView}
 */
export function defaultLayout(framework, sheet) {
  const { fields, modifiers, lists, actions } = leftOut(framework, sheet, null);
  const isInput = (/** @type {LayoutView} */ node) => framework.inputs.some(({ key }) => key === node.key);
  /** @type {[string, LayoutView[]][]} */
  const sections = [
    [phrase("Inputs"), fields.filter(isInput)],
    [phrase("Values"), fields.filter((node) => !isInput(node))],
    [phrase("Actions"), actions],
    [phrase("Lists"), lists],
    [phrase("Modifiers"), modifiers],
  ];
  const filled = sections.filter(([, children]) => children.length > 0);
  return nodeOf("stack", { children: filled.map(([label, children]) => nodeOf("section", { label, children })) });
}

/**
 * @param {string} type
 * @param {Partial<LayoutView>} parts
 * @returns {LayoutView}
 */
function nodeOf(type, parts) {
  return { type, key: null, label: null, columns: [], children: [], ...parts };
}
