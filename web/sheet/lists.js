import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { href } from "../core/routes.js";
import { humanize } from "../core/words.js";
import { button } from "../parts/page.js";
import { rowList } from "./rows.js";

/** @import { LayoutView } from "../types.js" */
/** @import { Context } from "./context.js" */

/**
 * @param {Context} context
 * @param {LayoutView} node
 */
export function listView(context, node) {
  const { framework, sheet, world, why } = context;
  const list = framework.lists.find(({ key }) => key === node.key);
  if (!list) return null;
  const label = node.label ?? list.label ?? humanize(list.key);
  if (list.kind === "rows") return rowList(context, list, label, node.columns?.length ? node.columns : null);

  const entries = sheet.lists[list.key];
  // A big game derives many lists, and most are empty for any one character.
  if (entries?.length === 0 && list.kind !== "added" && !context.showsEmpty) return null;
  const subject = { element: sheet.id, field: list.key };
  return h(
    "div.list",
    { key: list.key, role: "group", "aria-label": label },
    h(
      "p",
      {},
      button(label, why.opener(subject, label), {
        class: "label list-label",
        "aria-expanded": why.isAbout(subject),
      }),
      entries &&
        list.max != null &&
        h("span.note", {}, " ", phrase("{count} of {max}", { count: entries.length, max: list.max })),
    ),
    h(
      "ul.chips",
      {},
      !entries?.length && h("li.note", {}, entries ? phrase("None") : phrase("Its rule fails")),
      entries?.map(({ id, name, description }) =>
        h(
          "li",
          {},
          world.elements.some((element) => element.id === id)
            ? h("a.chip", { href: href("sheet", { world: world.name, element: id }) }, name)
            : h("span.chip", { title: description }, name),
        ),
      ),
    ),
  );
}
