// What the frame leaves out, folded away but within reach.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { textControl } from "../forms/controls.js";
import { empty, foldedCard } from "../parts/page.js";
import { actionButtons } from "./actions.js";
import { fieldView, labelOf } from "./fields.js";
import { leftOut } from "./layouts.js";
import { listView } from "./lists.js";

/** @import { LayoutView } from "../types.js" */
/** @import { Context } from "./context.js" */

/** With more fields than this, a search pays. */
const MANY = 24;

/**
 * @param {Context} context
 * @param {LayoutView} layout
 * @param {{text: string}} search
 */
export function restView(context, layout, search) {
  const { fields, modifiers, lists, actions } = leftOut(context.framework, context.sheet, layout);
  const count = fields.length + modifiers.length;
  const wanted = search.text.trim().toLowerCase();
  /** @param {LayoutView[]} nodes */
  const found = (nodes) =>
    nodes.map(({ key }) => key ?? "").filter((key) => `${key} ${labelOf(context, key)}`.toLowerCase().includes(wanted));
  /** @param {string[]} keys */
  const lines = (keys) =>
    h(
      "div.lines",
      {},
      keys.map((key) => fieldView(context, "line", key)),
    );
  const [foundFields, foundModifiers] = [found(fields), found(modifiers)];
  /** @param {string} text */
  const onSearch = (text) => {
    search.text = text;
    redraw();
  };
  return [
    actions.length > 0 && foldedCard(phrase("More actions"), { note: actions.length }, actionButtons(context, actions)),
    lists.length > 0 &&
      foldedCard(
        phrase("More lists"),
        { note: lists.length },
        lists.map((node) => listView({ ...context, showsEmpty: true }, node)),
      ),
    count > 0 &&
      foldedCard(
        phrase("More fields"),
        { note: count },
        (count > MANY || search.text !== "") &&
          textControl({ id: "field-search", label: phrase("Find a field") }, search.text, onSearch, { type: "search" }),
        foundFields.length > 0 && lines(foundFields),
        foundModifiers.length > 0 && h("div.group", {}, h("h3.label", {}, phrase("Modifiers")), lines(foundModifiers)),
        foundFields.length + foundModifiers.length === 0 && empty(phrase("No field has such a name.")),
      ),
  ];
}
