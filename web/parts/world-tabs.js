import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { href } from "../core/routes.js";

/** @import { View } from "../core/dom.js" */
/** @import { Member, WorldAnswer } from "../types.js" */

/** More elements than this are folded, or they would push the page down and lengthen the keyboard's way to it. */
const MOST_TABS = 8;

/**
 * The way between a world's elements and its encounter.
 * @param {WorldAnswer} world
 * @param {string | null} element The one on show; without one, the encounter is.
 */
export function worldTabs(world, element) {
  /** @type {(label: string, address: string, isCurrent: boolean) => View} */
  const tab = (label, address, isCurrent) =>
    h("a", { href: address, "aria-current": isCurrent ? "page" : null }, label);
  /** @param {Member} member */
  const elementTab = ({ id, name }) => tab(name, href("sheet", { world: world.name, element: id }), id === element);
  const isCrowded = world.elements.length > MOST_TABS;
  const isEncounter = element === null;
  return h(
    "nav.world-tabs",
    { "aria-label": phrase("World") },
    h("span.world-name", {}, world.name),
    world.elements.filter(({ id }) => !isCrowded || id === element).map(elementTab),
    (world.combatants.length > 0 || isEncounter) &&
      tab(phrase("Encounter"), href("encounter", { world: world.name }), isEncounter),
    tab(phrase("+ Add"), href("new", { world: world.name, back: isEncounter ? "encounter" : null }), false),
    isCrowded &&
      h(
        "details.more",
        {},
        h("summary", {}, phrase("All {count} elements", { count: world.elements.length })),
        h("div.world-tabs", {}, world.elements.map(elementTab)),
      ),
  );
}
