// Where the fight stands, and the steps that move it on.

import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { show } from "../core/words.js";
import { textControl } from "../forms/controls.js";
import { button } from "../parts/page.js";
import { changeAfterAsking, stepChange, stepNow } from "../steps/changes.js";
import { realDiceSwitch } from "../steps/dice-switch.js";
import { undoButtons } from "../steps/undo.js";
import { wholeAmount } from "./amount.js";

/** @import { Session } from "../core/session.js" */
/** @import { WorldAnswer } from "../types.js" */
/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function fightBar({ session, world }) {
  const { fight, combatants, time } = world;
  return h(
    "header.fight-bar",
    {},
    h(
      "div.fight-state",
      {},
      h("h1.unseen", {}, phrase("Encounter")),
      h("p.turn", { role: "status" }, turnInWords(world)),
      h("p.note", {}, phrase("The clock shows {time}", { time: show(time) })),
    ),
    h(
      "div.buttons.fight-tools",
      {},
      realDiceSwitch(),
      button(phrase("Pass time"), () => askForTime(session), { "aria-haspopup": "dialog" }),
      fight && button(phrase("End fight"), () => stepNow(session, { endCombat: true })),
    ),
    undoButtons(session, world),
    // One button does both, so that the focus stays on it when the fight begins.
    button(
      fight ? phrase("Next turn") : phrase("Start fight"),
      () => stepNow(session, fight ? { nextTurn: true } : { startCombat: true }),
      { class: "primary", "aria-disabled": combatants.length === 0 },
    ),
  );
}

/** @param {WorldAnswer} world */
function turnInWords({ fight, elements }) {
  if (!fight) return phrase("No fight is running.");
  const { round } = fight;
  const name = elements.find(({ id }) => id === fight.turn)?.name;
  return name === undefined
    ? phrase("Round {round}", { round })
    : phrase("Round {round}: {name}’s turn", { round, name });
}

/** @param {Session} session */
function askForTime(session) {
  let amount = "";
  const labelling = { id: "time", label: phrase("Amount"), hint: phrase("In the game’s own unit of time") };
  const body = () => textControl(labelling, amount, (text) => (amount = text), { type: "number", min: 0 });
  changeAfterAsking(
    session,
    { title: phrase("Pass time"), confirm: phrase("Do it"), body },
    stepChange(session, () => ({ passTime: wholeAmount(amount) })),
  );
}
