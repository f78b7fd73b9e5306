import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { rollLine } from "../parts/dice.js";

/** @import { Roll } from "../types.js" */

/**
 * What a step has rolled and said before it stopped.
 * @param {Roll[]} rolls
 * @param {string[]} [said]
 */
export function soFar(rolls, said = []) {
  return (
    rolls.length + said.length > 0 &&
    h(
      "div.entry.so-far",
      { role: "group", "aria-label": phrase("So far") },
      said.map((line) => h("p.said", {}, line)),
      rolls.map(rollLine),
    )
  );
}
