// Row lists, such as an inventory. Each row is a record whose fields wrap, since a table of them fits no phone.

import { h } from "../core/dom.js";
import { distinctNames } from "../core/namesakes.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { humanize, isBlank, optionName, show } from "../core/words.js";
import { Answers } from "../forms/answers.js";
import { inputControl } from "../forms/controls.js";
import { pointsLeft } from "../forms/pool.js";
import { changeAfterAsking, changeNow } from "../steps/changes.js";
import { button } from "../parts/page.js";
import { latestSheet, stepOf } from "./context.js";
import { readable, valueButton } from "./fields.js";

/** @import { View } from "../core/dom.js" */
/** @import { ListView, SheetView, Values } from "../types.js" */
/** @import { Context } from "./context.js" */

/**
 * @param {Context} context
 * @param {ListView} list
 * @param {string} label
 * @param {string[] | null} columns The fields that the frame wants to see first.
 */
export function rowList(context, list, label, columns) {
  const records = titledRows(context, list).map(({ row, title }) => record(context, list, row, title, columns));
  return rowListFrame(context, list, label, h("ul.records", {}, records));
}

/**
 * @param {Context} context
 * @param {ListView} list
 */
export function titledRows(context, list) {
  const rows = context.sheet.rows[list.key] ?? [];
  const titles = distinctNames(rows.map((row) => ({ id: String(row.id), name: titleOf(context, list, row) })));
  return rows.map((row) => ({ row, title: titles.get(String(row.id)) ?? "" }));
}

/**
 * What stands around a list's rows, however those are drawn.
 * @param {Context} context
 * @param {ListView} list
 * @param {string} label
 * @param {View} drawnRows
 */
export function rowListFrame(context, list, label, drawnRows) {
  const rows = context.sheet.rows[list.key] ?? [];
  return h(
    "div.list.row-list",
    { key: list.key, role: "group", "aria-label": label, tabindex: -1 },
    h(
      "div.row-list-head",
      {},
      h(
        "p",
        {},
        h("span.label", {}, label),
        list.max != null && h("span.note", {}, " ", phrase("{count} of {max}", { count: rows.length, max: list.max })),
      ),
      list.editable &&
        button(phrase("+ Add"), () => askToAdd(context, list, label), {
          class: "quiet",
          "aria-label": phrase("Add to {name}", { name: label }),
        }),
    ),
    points(context, context.sheet, list),
    rows.length === 0 ? h("p.note", {}, phrase("None")) : drawnRows,
  );
}

/**
 * @param {Context} context
 * @param {ListView} list
 * @param {Values} row
 * @param {string} title
 */
export function rowButtons(context, list, row, title) {
  const remove = () =>
    changeNow(
      context.session,
      stepOf(context, () => ({ removeRow: String(row.id) })),
    );
  return (
    list.editable && [
      button(phrase("Edit"), () => askToChange(context, list, row, title), {
        class: "quiet",
        "aria-label": phrase("Edit {name}", { name: title }),
      }),
      button(phrase("Remove"), remove, { class: "quiet", "aria-label": phrase("Remove {name}", { name: title }) }),
    ]
  );
}

/**
 * @param {Context} context
 * @param {SheetView} sheet
 * @param {ListView} list
 */
function points({ framework }, sheet, list) {
  return framework.pools.filter((pool) => pool.rows === list.key).map((pool) => pointsLeft(sheet.pools[pool.id]));
}

/**
 * @param {ListView} list
 * @param {Values} row
 */
function titleKeyOf(list, row) {
  return "name" in row ? "name" : (list.columns?.find(({ type }) => type === "text")?.key ?? "id");
}

/**
 * @param {Context} context
 * @param {ListView} list
 * @param {Values} row
 * @param {string} key
 */
function cellOf(context, list, row, key) {
  return readable(context, { inputs: list.columns ?? [], values: row }, key);
}

/**
 * @param {Context} context
 * @param {ListView} list
 * @param {Values} row
 */
function titleOf(context, list, row) {
  const key = titleKeyOf(list, row);
  const title = cellOf(context, list, row, key);
  return key === "name" || title !== row[key] ? show(title) : optionName(show(title));
}

/**
 * @param {Context} context
 * @param {ListView} list
 * @param {Values} row
 * @param {string} title
 * @param {string[] | null} columns
 */
function record(context, list, row, title, columns) {
  const id = String(row.id);
  const titleKey = titleKeyOf(list, row);
  const keys = Object.keys(row).filter((key) => key !== "id" && key !== titleKey);
  const isTelling = (/** @type {string} */ key) =>
    context.showsEmpty || typeof row[key] === "number" || !isBlank(row[key]);
  const first = columns?.filter((key) => key !== titleKey) ?? keys.filter(isTelling);
  const rest = columns ? keys.filter((key) => !columns.includes(key)) : [];
  /** @param {string} field */
  const pair = (field) => {
    const label = list.columns?.find(({ key }) => key === field)?.label ?? list.fieldLabels?.[field] ?? humanize(field);
    return valueButton(context, "pair", {
      field,
      row: id,
      label,
      within: title,
      value: cellOf(context, list, row, field),
    });
  };
  return h(
    "li",
    { key: id },
    h("div.record-head", {}, h("strong", {}, title), rowButtons(context, list, row, title)),
    h("div.pairs", {}, first.map(pair)),
    rest.length > 0 &&
      h(
        "details.more",
        {},
        h("summary", {}, phrase("{count} more", { count: rest.length })),
        h("div.pairs", {}, rest.map(pair)),
      ),
  );
}

/**
 * @param {Context} context
 * @param {ListView} list
 * @param {string} label
 */
function askToAdd(context, list, label) {
  const columns = list.columns ?? [];
  const answers = new Answers(redraw);
  const body = () => [
    columns.map((column) => inputControl(column, answers)),
    points(context, latestSheet(context), list),
  ];
  changeAfterAsking(
    context.session,
    { title: phrase("Add to {name}", { name: label }), confirm: phrase("Add"), body, inputs: columns },
    stepOf(context, () => ({ addRow: list.key, parameters: answers.values(columns) })),
  );
}

/**
 * @param {Context} context
 * @param {ListView} list
 * @param {Values} row
 * @param {string} title
 */
function askToChange(context, list, row, title) {
  const columns = (list.columns ?? []).filter(({ key }) => !list.fixed?.includes(key));
  const answers = new Answers(redraw, row);
  const body = () => {
    const sheet = latestSheet(context);
    answers.given = sheet.rows[list.key]?.find(({ id }) => id === row.id) ?? row;
    return [columns.map((column) => inputControl(column, answers)), points(context, sheet, list)];
  };
  changeAfterAsking(
    context.session,
    { title: phrase("Edit {name}", { name: title }), confirm: phrase("Save"), body, inputs: columns },
    async (version) => {
      const parameters = answers.changes(columns);
      if (Object.keys(parameters).length === 0) return phrase("Nothing was changed.");
      return stepOf(context, () => ({ setRow: String(row.id), parameters }))(version);
    },
  );
}
