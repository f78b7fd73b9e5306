// What is left of a layout once `hideEmpty` has had its way.

import { isBlank } from "../core/words.js";
import { valueOf } from "./fields.js";
import { leavesOf, showsValue } from "./layouts.js";

/** @import { LayoutView } from "../types.js" */
/** @import { Context } from "./context.js" */

/**
 * @param {Context} context
 * @param {LayoutView} layout
 * @returns {LayoutView}
 */
export function withoutEmpty(context, layout) {
  if (context.showsEmpty) return layout;
  return pruned(context, layout, false)[0] ?? { ...layout, type: "stack", label: null, children: [] };
}

/**
 * A failed rule is not empty, since its error must be seen.
 * @param {Context} context
 * @param {LayoutView} leaf
 */
export function isEmptyLeaf(context, { key, list }) {
  const value = context.sheet.rows[list ?? key ?? ""] ?? valueOf(context, list ?? key ?? "");
  return value !== undefined && isBlank(value);
}

/**
 * @param {Context} context
 * @param {LayoutView} node
 * @param {boolean} isInherited
 * @returns {LayoutView[]} The node, or nothing.
 */
function pruned(context, node, isInherited) {
  const hides = isInherited || Boolean(node.hideEmpty);
  if (showsValue(node)) return hides && isEmptyLeaf(context, node) ? [] : [node];
  if (node.children.length === 0) return [node];
  const left = { ...node, children: node.children.flatMap((child) => pruned(context, child, hides)) };
  // Buttons alone do not keep a section whose values have all gone, such as the magic of someone who has none.
  const hasLostAll = hides && node.type === "section" && hasValues(node) && !hasValues(left);
  return left.children.length === 0 || hasLostAll ? [] : [left];
}

/** @param {LayoutView} node */
function hasValues(node) {
  return leavesOf(node).some(showsValue);
}
