// The combatants, in the order of their turns.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { href } from "../core/routes.js";
import { show } from "../core/words.js";
import { durationList } from "../parts/durations.js";
import { healthBar, healthInWords } from "../parts/health.js";
import { button, card, empty } from "../parts/page.js";
import { stepNow } from "../steps/changes.js";
import { deedsForm } from "./deeds.js";

/** @import { Combatant } from "../types.js" */
/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function rosterView(table) {
  const { combatants, fight } = table.world;
  if (combatants.length === 0) return h("div.card", {}, empty(phrase("There are no combatants to show.")));
  if (!fight) return listView(table, phrase("Combatants"), combatants);
  const fighting = fight.order.flatMap((id) => combatants.filter(({ element }) => element === id));
  const others = combatants.filter((combatant) => !fighting.includes(combatant));
  return [
    listView(table, phrase("Order of initiative"), fighting),
    others.length > 0 && listView(table, phrase("Not in the fight"), others),
  ];
}

/**
 * @param {Table} table
 * @param {string} title
 * @param {Combatant[]} combatants
 */
function listView(table, title, combatants) {
  return card(
    title,
    h(
      "ol.combatants",
      {},
      combatants.map((combatant) => combatantView(table, combatant)),
    ),
  );
}

/**
 * @param {Table} table
 * @param {Combatant} combatant
 */
function combatantView(table, combatant) {
  const { session, world, actAs } = table;
  const { element, name, initiative, defence, health, defeated } = combatant;
  const hasTurn = world.fight?.turn === element;
  const isOutside = world.fight !== null && !world.fight.order.includes(element);
  return h(
    "li.combatant",
    { key: element, class: defeated && "is-defeated", "aria-label": name, "aria-current": hasTurn || null },
    h(
      "p.initiative",
      { title: phrase("Initiative") },
      h("span.unseen", {}, phrase("Initiative"), " "),
      show(initiative),
    ),
    h(
      "div.combatant-body",
      {},
      h(
        "p.combatant-head",
        {},
        h("a", { href: href("sheet", { world: world.name, element }) }, name),
        hasTurn && h("span.tag.accent", {}, phrase("Acting")),
        defeated && h("span.tag.error", {}, phrase("Defeated")),
      ),
      h(
        "p.combatant-figures",
        {},
        health !== null && h("span.health", {}, healthInWords(combatant)),
        defence !== null && h("span.note", {}, phrase("Defence"), " ", h("strong", {}, show(defence))),
      ),
      healthBar(combatant),
    ),
    h(
      "div.combatant-tools",
      {},
      deedsForm(table, combatant),
      isOutside
        ? button(phrase("Join"), () => stepNow(session, { joinCombat: element }), {
            class: "quiet",
            "aria-label": phrase("Let {name} join", { name }),
          })
        : button(phrase("Act"), () => actAs(element, { goesThere: true }), {
            class: "quiet",
            "aria-label": phrase("Act as {name}", { name }),
          }),
    ),
    durationList(world, element),
  );
}

/**
 * What is running out on elements that have no line in the order, such as a torch.
 * @param {Table} table
 */
export function otherDurations({ world }) {
  const holders = world.elements.filter(
    ({ id }) =>
      world.durations.some(({ holder }) => holder === id) && !world.combatants.some(({ element }) => element === id),
  );
  return (
    holders.length > 0 &&
    card(
      phrase("Running out"),
      holders.map(({ id, name }) => h("div", { key: id }, h("h3", {}, name), durationList(world, id))),
    )
  );
}
