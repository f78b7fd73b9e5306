import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { Vocabulary } from "../core/vocabulary.js";

/** @import { Actor } from "./context.js" */

/** So few reasons need no folding. */
const FEW = 12;

/**
 * What is not on offer, and why.
 * @param {Actor} actor
 * @param {{id?: string, name: string, reasons: string[]}[]} barred
 */
export function barredList({ world }, barred) {
  if (barred.length === 0) return null;
  const words = Vocabulary.ofWorld(world).withNames(barred.map(({ id, name }) => [id ?? name, name]));
  /** @type {Map<string, string[]>} The names that share a reason, which is then said once. */
  const byReason = new Map();
  for (const { name, reasons } of barred) {
    const reason = reasons.map((one) => words.reword(one)).join(". ");
    byReason.set(reason, [...(byReason.get(reason) ?? []), name]);
  }
  return h(
    "details.more.barred",
    { open: barred.length <= FEW },
    h("summary", {}, phrase("{count} not on offer", { count: barred.length })),
    h(
      "ul",
      {},
      [...byReason].map(([reason, names]) => h("li", {}, h("strong", {}, names.join(", ")), " ", reason)),
    ),
  );
}
