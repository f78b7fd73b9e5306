import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { href } from "../core/routes.js";

/** @import { View } from "../core/dom.js" */
/** @import { WorldAnswer } from "../types.js" */

/**
 * The way between a world's elements and its encounter.
 * @param {WorldAnswer} world
 * @param {string | null} element The one on show; without one, the encounter is.
 */
export function worldTabs(world, element) {
  /** @type {(label: string, address: string, isCurrent: boolean) => View} */
  const tab = (label, address, isCurrent) =>
    h("a", { href: address, "aria-current": isCurrent ? "page" : null }, label);
  return h(
    "nav.world-tabs",
    { "aria-label": phrase("World") },
    h("span.world-name", {}, world.name),
    world.elements.map(({ id, name }) => tab(name, href("sheet", { world: world.name, element: id }), id === element)),
    world.combatants.length > 0 && tab(phrase("Encounter"), href("encounter", { world: world.name }), element === null),
    tab(phrase("+ Add"), href("new", { world: world.name }), false),
  );
}
