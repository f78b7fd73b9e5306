import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { show } from "../core/words.js";

/** @import { Roll } from "../types.js" */

/**
 * The faces that the server rolled.
 * @param {Roll} roll
 */
export function faces({ dice = [], dropped = [] }) {
  return h(
    "span.faces",
    {},
    dice.map((face) => h("span.die", {}, face)),
    dropped.map((face) =>
      h("s.die.dropped", { title: phrase("Dropped") }, h("span.unseen", {}, phrase("dropped"), " "), face),
    ),
  );
}

/**
 * A roll as a line of the history.
 * @param {Roll} roll
 */
export function rollLine(roll) {
  const { label, typed } = roll;
  return h(
    "p.entry-line",
    {},
    label && [h("strong", {}, label), " · "],
    rollInWords(roll),
    typed && [" ", h("span.tag", {}, phrase("typed"))],
  );
}

/** @param {Roll} roll */
function rollInWords({ notation = "", total, dice, dropped = [], thrown = [] }) {
  // Where dice explode or are rolled again, only the throws tell what lay on the table.
  const shown = thrown.length > 0 ? thrown : dice;
  const gaps = { dice: notation, total: show(total), faces: shown.join(" "), dropped: dropped.join(" ") };
  if (dropped.length === 0) return phrase("Rolled {dice} = {total} ({faces})", gaps);
  return phrase("Rolled {dice} = {total} ({faces}, dropped {dropped})", gaps);
}
