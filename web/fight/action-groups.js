// Sorts a long list of actions under headings, so that an attack is not lost among the errands.

import { phrase } from "../core/phrases.js";
import { leavesOf } from "../sheet/layouts.js";

/** @import { LayoutView } from "../types.js" */
/** @import { Actor } from "../sheet/context.js" */

/**
 * Those that can be aimed at a combatant come first. The others go by the sections of the sheet.
 * @template {{key: string}} Action
 * @param {Actor} actor
 * @param {Action[]} actions
 * @returns {{heading: string, members: Action[]}[]}
 */
export function actionGroups({ world, sheet, framework: { frames } }, actions) {
  const combatants = new Set(world.combatants.map(({ element }) => element));
  const layout = (frames.find((frame) => frame.default) ?? frames[0])?.layout;
  const sections = layout ? sectionsOf(layout) : [];
  const [aimed, other] = [phrase("With a target"), phrase("More actions")];
  /** @param {string} id */
  const headingOf = (id) => {
    const offers = Object.values(sheet.offers[id] ?? {}).flat();
    if (offers.some((offer) => combatants.has(offer.id))) return aimed;
    const home = sections.find((node) => leavesOf(node).some(({ type, key }) => type === "action" && key === id));
    return home?.label ?? other;
  };
  const headings = actions.map(({ key }) => headingOf(key));
  return [...new Set([aimed, ...sections.flatMap(({ label }) => label ?? []), other])]
    .map((heading) => ({ heading, members: actions.filter((_, index) => headings[index] === heading) }))
    .filter(({ members }) => members.length > 0);
}

/**
 * @param {LayoutView} node
 * @returns {LayoutView[]} The outermost.
 */
function sectionsOf(node) {
  return node.type === "section" ? [node] : node.children.flatMap(sectionsOf);
}
