// The server calls a field `WHO.FIELD` or `WHO.ROW.COLUMN`, and a player knows names and labels.

import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { Vocabulary } from "../core/vocabulary.js";
import { humanize } from "../core/words.js";
import { isGauge, leavesOf } from "../sheet/layouts.js";

/** @import { Command, FrameworkView, SheetView, Value, WorldAnswer } from "../types.js" */

/**
 * @param {string} path
 * @param {Command} step The one whose odds were asked for.
 * @param {WorldAnswer} world
 * @param {SheetView} sheet That of the element which takes the step.
 * @returns {{title: string, valueName: (value: string) => string}}
 */
export function fieldWords(path, step, world, sheet) {
  const [who = "", ...rest] = path.split(".");
  const key = rest.pop() ?? "";
  const id = who === "self" ? sheet.id : String(step.choose?.[who] ?? who);
  const element = world.elements.find((one) => one.id === id);
  const framework = frameworkOf(element?.framework);
  // What was chosen may be a row itself.
  const rowId = rest[0] ?? (element ? undefined : id);
  const row = rowId !== undefined && (!element || element.id === sheet.id) ? rowOf(sheet, rowId) : undefined;

  const words = new Vocabulary(rowId === undefined ? framework : undefined);
  words.withNames(world.elements.map((one) => [one.id, one.name])).withTexts(Object.entries(sheet.texts ?? {}));
  if (rowId === undefined && framework) words.withLabels(shownLabels(framework));
  words.withTranslations(row?.list?.fieldLabels).withInputs(row?.list?.columns ?? []);

  const rowName = rowId && (row?.name ?? Vocabulary.ofWorld(world).name(rowId) ?? humanize(rowId));
  return {
    title: phrase("{name}: {field}", {
      name: [element?.name, rowName].filter(Boolean).join(", "),
      field: words.label(key),
    }),
    valueName: (value) => (value === "deleted" ? phrase("Removed") : words.value(parsed(value), key)),
  };
}

/**
 * @param {SheetView} sheet
 * @param {string} id
 */
function rowOf(sheet, id) {
  for (const [key, rows] of Object.entries(sheet.rows)) {
    const row = rows.find((one) => one.id === id);
    const list = frameworkOf(sheet.framework)?.lists.find((one) => one.key === key);
    if (row) return { list, name: typeof row.name === "string" && row.name !== "" ? row.name : undefined };
  }
  return undefined;
}

/**
 * The labels that a sheet shows. One that several fields share, such as "Score", says too little outside its group.
 * @param {FrameworkView} framework
 */
function shownLabels({ frames, combat }) {
  const leaves = frames.flatMap(({ layout }) => (layout ? leavesOf(layout) : []));
  const labelled = leaves.flatMap((leaf) =>
    leaf.key && (leaf.type === "field" || isGauge(leaf)) ? [{ key: leaf.key, label: leaf.label }] : [],
  );
  const own = labelled.filter(({ key, label }) => !labelled.some((one) => one.label === label && one.key !== key));
  // Of two labels the later one holds, and that should be the first frame's.
  return [...own.reverse(), ...(combat?.health ? [{ key: combat.health, label: phrase("Health") }] : [])];
}

/**
 * Every value arrives as a text, since it is the key of an object.
 * @param {string} text
 * @returns {Value}
 */
function parsed(text) {
  if (/^-?\d{16,}$/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
