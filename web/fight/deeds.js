// Damage and healing, by the actions that have those combat roles.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { button } from "../parts/page.js";
import { changeNow, stepChange } from "../steps/changes.js";
import { wholeAmount } from "./amount.js";

/** @import { Combatant } from "../types.js" */
/** @import { Table } from "./table.js" */

/**
 * @param {Table} table
 * @param {Combatant} combatant
 */
export function deedsForm({ session, world, amounts }, { element, name }) {
  const roles = frameworkOf(world.elements.find(({ id }) => id === element)?.framework)?.combat;
  const amount = () => amounts.get(element) ?? "1";
  /** @param {"damage" | "heal"} deed */
  const act = (deed) =>
    changeNow(
      session,
      stepChange(session, () => ({ element, [deed]: wholeAmount(amount()) })),
    );
  return (
    (roles?.damage || roles?.heal) &&
    h(
      "form.deeds",
      { novalidate: true, onSubmit: () => act(roles.damage ? "damage" : "heal") },
      h("input", {
        type: "number",
        min: 0,
        "aria-label": phrase("Amount for {name}", { name }),
        value: amount(),
        onInput: (text) => amounts.set(element, text),
      }),
      roles.damage && h("button", { "aria-label": phrase("Damage {name}", { name }) }, phrase("Damage")),
      roles.heal && button(phrase("Heal"), () => act("heal"), { "aria-label": phrase("Heal {name}", { name }) }),
    )
  );
}
