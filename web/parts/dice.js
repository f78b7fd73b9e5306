import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";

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
