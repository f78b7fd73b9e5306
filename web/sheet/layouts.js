// The layouts that no file declares: the default one, and what a frame leaves out.

/** @import { Framework, Layout, Sheet } from "../types.js" */

/**
 * @param {Layout} node
 * @returns {Layout[]}
 */
export function leavesOf(node) {
  return node.children?.length ? node.children.flatMap(leavesOf) : [node];
}

/**
 * All that a sheet has and a layout does not show, by kind.
 * @param {Framework} framework
 * @param {Sheet} sheet
 * @param {Layout | null} layout
 */
export function leftOut(framework, sheet, layout) {
  const shown = new Set((layout ? leavesOf(layout) : []).map(({ type, key }) => `${type} ${key}`));
  /** @type {(type: Layout["type"], keys: string[]) => Layout[]} */
  const nodes = (type, keys) => keys.filter((key) => !shown.has(`${type} ${key}`)).map((key) => ({ type, key }));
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
 * @param {Framework} framework
 * @param {Sheet} sheet
 * @returns {Layout}
 */
export function defaultLayout(framework, sheet) {
  const { fields, modifiers, lists, actions } = leftOut(framework, sheet, null);
  const isInput = (/** @type {Layout} */ node) => framework.inputs.some(({ key }) => key === node.key);
  /** @type {[string, Layout[]][]} */
  const sections = [
    ["Inputs", fields.filter(isInput)],
    ["Values", fields.filter((node) => !isInput(node))],
    ["Actions", actions],
    ["Lists", lists],
    ["Modifiers", modifiers],
  ];
  return {
    type: "stack",
    children: sections
      .filter(([, children]) => children.length > 0)
      .map(([label, children]) => ({ type: "section", label, children })),
  };
}
