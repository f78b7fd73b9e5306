// The actions of one combatant. The order is not enforced, so that may be anyone.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { matching } from "../core/words.js";
import { button, empty } from "../parts/page.js";
import { actionTitle, barredActions, buttonRow } from "../sheet/actions.js";
import { stepNow } from "../steps/changes.js";
import { actionGroups } from "./action-groups.js";

/** @import { SheetView } from "../types.js" */
/** @import { Table } from "./table.js" */

/** With more actions than this, a search and headings pay. */
const MANY = 12;

/** @param {Table} table */
export function actorCard(table) {
  const { session, world, actAs } = table;
  const { sheet, fight, combatants } = world;
  if (!sheet || combatants.length === 0) return null;
  const turn = combatants.find(({ element }) => element === fight?.turn);
  return h(
    "section.card.actor",
    { id: "actor", tabindex: -1, "aria-label": phrase("Actions") },
    h("h2", {}, phrase("Actions")),
    h(
      "select",
      { "aria-label": phrase("Act as"), value: sheet.id, onInput: (element) => actAs(element) },
      combatants.map(({ element, name }) => h("option", { key: element, value: element }, name)),
    ),
    turn &&
      turn.element !== sheet.id &&
      h(
        "p.note",
        {},
        phrase("Out of turn."),
        button(phrase("Back to {name}", { name: turn.name }), () => actAs(turn.element), { class: "quiet" }),
      ),
    actionsView(table, sheet),
    h(
      "div.buttons.actor-foot",
      {},
      fight?.order.includes(sheet.id) &&
        button(phrase("Leave the fight"), () => stepNow(session, { leaveCombat: sheet.id }), { class: "quiet" }),
      button(phrase("Remove"), () => stepNow(session, { remove: sheet.id }), {
        class: "quiet",
        "aria-label": phrase("Remove {name}", { name: sheet.name }),
      }),
    ),
  );
}

/**
 * @param {Table} table
 * @param {SheetView} sheet
 */
function actionsView({ session, world, searches }, sheet) {
  const framework = frameworkOf(sheet.framework);
  if (!framework?.actions.length) return empty(phrase("{name} has no actions.", { name: sheet.name }));
  const search = searches.get(sheet.id) ?? "";
  const found = matching(
    framework.actions.map((action) => ({ key: action.id, name: actionTitle(action) })),
    search,
  );
  const actor = { session, world, sheet, framework };
  const groups = framework.actions.length > MANY ? actionGroups(actor, found) : [];
  return [
    (framework.actions.length > MANY || search !== "") &&
      h("input.search", {
        type: "search",
        placeholder: phrase("Find an action"),
        "aria-label": phrase("Find an action"),
        value: search,
        onInput: (text) => {
          searches.set(sheet.id, text);
          redraw();
        },
      }),
    h(
      "div.actor-actions",
      { key: sheet.id },
      groups.length > 1
        ? groups.map(({ heading, members }) =>
            h(
              "div.group",
              { key: heading, role: "group", "aria-label": heading },
              h("h3.label", {}, heading),
              buttonRow(actor, members),
            ),
          )
        : buttonRow(actor, found),
      barredActions(actor, found),
      found.length === 0 && empty(phrase("Nothing has such a name.")),
    ),
  ];
}
