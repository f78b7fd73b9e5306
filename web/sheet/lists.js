import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { href } from "../core/routes.js";
import { Vocabulary } from "../core/vocabulary.js";
import { humanize, optionName, show } from "../core/words.js";
import { button } from "../parts/page.js";
import { rowList } from "./rows.js";

/** @import { LayoutView, Named, Value } from "../types.js" */
/** @import { Context } from "./context.js" */

/**
 * @param {Context} context
 * @param {LayoutView} node
 */
export function listView(context, node) {
  const { framework, sheet, why } = context;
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
        list.max > 1 &&
        h("span.note", {}, " ", phrase("{count} of {max}", { count: entries.length, max: list.max })),
    ),
    node.groupBy && entries?.length
      ? groupsOf(context, node, entries).map(({ heading, members }) =>
          h(
            "div.list-group",
            { role: "group", "aria-label": heading },
            h("span.note", {}, heading),
            chips(context, members),
          ),
        )
      : chips(context, entries),
  );
}

/**
 * @param {Context} context
 * @param {Named[] | undefined} entries
 */
function chips({ world }, entries) {
  return h(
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
  );
}

/**
 * Numbers go by size and texts by the alphabet, as they do in a terminal.
 * @param {Context} context
 * @param {LayoutView} node
 * @param {Named[]} entries
 */
function groupsOf({ sheet, world }, { key, groupBy, groupLabels }, entries) {
  /** @type {Map<string, {value: Value, members: Named[]}>} */
  const groups = new Map();
  for (const entry of entries) {
    const value = sheet.entryFields[key ?? ""]?.[entry.id]?.[groupBy ?? ""] ?? null;
    const text = typeof value === "object" ? show(value) : String(value);
    const group = groups.get(text) ?? { value, members: [] };
    group.members.push(entry);
    groups.set(text, group);
  }
  const size = (/** @type {Value} */ value) => (typeof value === "number" ? value : 0);
  const words = Vocabulary.ofWorld(world);
  return [...groups]
    .sort(
      ([oneText, one], [otherText, other]) => size(one.value) - size(other.value) || oneText.localeCompare(otherText),
    )
    .map(([text, { value, members }]) => ({ heading: groupLabels?.[text] ?? optionName(words.value(value)), members }));
}
